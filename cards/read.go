package cards

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

// File is a parsed card file. It does not change, so any number of cards may extend it at once.
type File struct {
	Path string
	// Err says why the file could not be read or parsed. [File.Fault] words it.
	Err error
	// Bases are the paths that its text names as extends, even if it does not parse.
	Bases []string
	// Foreign marks a file that is plainly something else, such as a package.json.
	Foreign bool

	items []*document.Node // its documents, and the items of those that are lists
}

// Open reads and parses a card file.
func Open(path string) *File {
	data, err := ReadFile(path)
	if err != nil {
		return &File{Path: path, Err: err}
	}
	return Parse(path, data)
}

// Parse parses the text of a card file.
func Parse(path string, data []byte) *File {
	if len(data) > MaxFileBytes {
		return &File{Path: path, Err: ErrTooLarge}
	}
	documents, err := document.Parse(path, data)
	file := &File{Path: path, Err: err}
	for _, root := range documents {
		if root.Kind == document.List {
			file.items = append(file.items, root.Children...)
		} else {
			file.items = append(file.items, root)
		}
	}
	file.Foreign = isForeign(file, data)
	if !file.Foreign {
		file.Bases = namedBases(file, data)
	}
	return file
}

// IsEmpty reports whether nothing could be read from the file: it is blank, or it has an Err.
func (f *File) IsEmpty() bool { return len(f.items) == 0 }

// IsMissing reports whether there is no such file.
func (f *File) IsMissing() bool { return errors.Is(f.Err, fs.ErrNotExist) }

// Fault returns the problem of a file that has an Err.
func (f *File) Fault() document.Problem {
	if problem, ok := errors.AsType[document.Problem](f.Err); ok {
		return problem
	}
	fix := "check that it exists and may be read"
	if errors.Is(f.Err, ErrTooLarge) {
		fix = "split it into several files"
	}
	return document.Problem{Position: f.start(), Message: "cannot read the file: " + f.Err.Error() + "; " + fix}
}

// ExtendsAt returns where the file's first extends stands, or the file's start if it has none.
func (f *File) ExtendsAt() document.Position {
	for _, item := range f.items {
		if extends := item.Field("extends"); extends != nil {
			return extends.At
		}
	}
	return f.start()
}

func (f *File) start() document.Position { return document.Position{File: f.Path, Line: 1, Column: 1} }

// ReadOptions choose among the contents of a file, and say where its bases come from.
type ReadOptions struct {
	// Agent is the id or name of the agent whose view of a HINOW workflow is wanted.
	Agent string
	// OpenBase returns the file that a card extends. nil is [Open].
	OpenBase func(path string) *File
	// OnLostBase, when set, is called for each card that needs a base and has none that can be used.
	OnLostBase func(LostBase)
}

// Read parses a file and returns its [File.Cards]. parsed is false when the file is not YAML or JSON.
func Read(path string, data []byte, options ReadOptions, report *document.Report) (cards []*Card, parsed bool) {
	file := Parse(path, data)
	return file.Cards(options, report), file.Err == nil
}

// Cards returns the cards of the file, whatever its shape: cards, HINOW nodes and workflows, Fish Audio tools.
// A card or route with a fault is returned too, marked Faulty. What concerns a single route is found by [Tool.Check].
func (f *File) Cards(options ReadOptions, report *document.Report) []*Card {
	if f.Err != nil {
		report.Add(f.Fault())
	}
	var cards []*Card
	for _, item := range f.items {
		cards = append(cards, readItem(item, options, report)...)
	}
	return cards
}

// shape is the kind of thing that an item of a file is.
type shape int

const (
	shapeCard shape = iota
	shapeFishTool
	shapeWorkflow
	shapeWorkflowNode
	shapeAnchors // nothing but x-… keys
	shapeOpenAPI
	shapeClients
	shapeNoMapping
)

func shapeOf(n *document.Node) shape {
	switch {
	case n.Kind != document.Map:
		return shapeNoMapping
	case n.Field("tool_type") != nil || n.Field("url") != nil && n.Field("arguments") != nil:
		return shapeFishTool
	case n.Field("workflow") != nil || n.Field("nodes") != nil:
		return shapeWorkflow
	case n.Field("type") != nil && n.Field("data") != nil:
		return shapeWorkflowNode
	case n.Field("openapi") != nil || n.Field("swagger") != nil:
		return shapeOpenAPI
	case n.Field("clients") != nil:
		return shapeClients
	case hasOnlyAnchors(n):
		return shapeAnchors
	}
	return shapeCard
}

func hasOnlyAnchors(n *document.Node) bool {
	for _, member := range n.Children {
		if !strings.HasPrefix(member.Key, "x-") {
			return false
		}
	}
	return len(n.Children) > 0
}

func readItem(n *document.Node, options ReadOptions, report *document.Report) []*Card {
	switch shapeOf(n) {
	case shapeCard:
		if n.Field("extends") != nil {
			return readExtendingCard(n, options, report)
		}
		if n.Field("config").Field("only") != nil {
			options.loseBase(n)
		}
		return []*Card{readCard(n, report)}
	case shapeFishTool:
		return readFishTool(n, report)
	case shapeWorkflow:
		return readWorkflow(n, options.Agent, report)
	case shapeWorkflowNode:
		if isNodeOfType(n, "webhook") {
			return []*Card{readWebhookNode(n, report)}
		}
		report.Warn(n.At, "a node of type %q makes no tool; only webhook nodes do", n.Field("type"))
	case shapeOpenAPI:
		report.Fault(n.At, "this is an OpenAPI document, not a card; make one from it with hookcard import")
	case shapeClients:
		report.Fault(n.At, "this is a clients file, not a card; keep it outside the cards folder")
	case shapeNoMapping:
		report.Fault(n.At, "this is not a card; a card is a mapping with name and config (hookcard init writes one)")
	}
	return nil
}

func readCard(n *document.Node, report *document.Report) *Card {
	card := new(Card)
	document.Decode(n, card, report)
	card.check(report)
	card.warnOfMissingText(report)
	if card.Config.ToolPrefix != "" {
		card.prefixed = map[string]bool{}
		for i := range card.Config.Routes {
			card.prefixed[slug(card.Config.Routes[i].Name)] = true
		}
	}
	return card
}
