package cards

import (
	"errors"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

// ReadOptions choose among the contents of a file.
type ReadOptions struct {
	// Agent is the id or name of the agent whose view of a HINOW workflow is wanted.
	Agent string
}

// Read returns the cards of one file, whatever its shape: cards, HINOW nodes and workflows, Fish Audio tools.
// A card or route with a fault is returned too, marked Faulty. parsed is false when the file is not YAML or JSON.
// What concerns a single route is found by [Tool.Check].
func Read(file string, data []byte, options ReadOptions, report *document.Report) (cards []*Card, parsed bool) {
	if len(data) > MaxFileBytes {
		report.Add(Unreadable(file, ErrTooLarge))
		return nil, false
	}
	documents, err := document.Parse(file, data)
	if err != nil {
		report.Add(Unreadable(file, err))
		return nil, false
	}
	for _, root := range documents {
		items := []*document.Node{root}
		if root.Kind == document.List {
			items = root.Children
		}
		for _, item := range items {
			cards = append(cards, readItem(item, options, report)...)
		}
	}
	return cards, true
}

// Unreadable returns the fault of a file that could not be read or parsed.
func Unreadable(file string, err error) document.Problem {
	if problem, ok := errors.AsType[document.Problem](err); ok {
		return problem
	}
	cure := "check that it exists and may be read"
	if errors.Is(err, ErrTooLarge) {
		cure = "split it into several files"
	}
	return document.Problem{Position: document.Position{File: file, Line: 1, Column: 1}, Message: "cannot read the file: " + err.Error() + "; " + cure}
}

func readItem(n *document.Node, options ReadOptions, report *document.Report) []*Card {
	switch {
	case n.Kind != document.Map:
		report.Fault(n.At, "this is not a card; a card is a mapping with name and config (hookcard init writes one)")
	case n.Field("tool_type") != nil || n.Field("url") != nil && n.Field("arguments") != nil:
		return readFishTool(n, report)
	case n.Field("workflow") != nil:
		return readWorkflow(n.Field("workflow"), options.Agent, report)
	case n.Field("nodes") != nil:
		return readWorkflow(n, options.Agent, report)
	case n.Field("type") != nil && n.Field("data") != nil:
		if isNodeOfType(n, "webhook") {
			return []*Card{readWebhookNode(n, report)}
		}
		report.Warn(n.At, "a node of type %q makes no tool; only webhook nodes do", n.Field("type"))
	case n.Field("openapi") != nil || n.Field("swagger") != nil:
		report.Fault(n.At, "this is an OpenAPI document, not a card; make one from it with hookcard import")
	case n.Field("clients") != nil:
		report.Fault(n.At, "this is a clients file, not a card; keep it outside the cards folder")
	case !onlyAnchors(n):
		return []*Card{readCard(n, report)}
	}
	return nil
}

// onlyAnchors is true of a document that holds nothing but x-… keys.
func onlyAnchors(n *document.Node) bool {
	for _, member := range n.Children {
		if !strings.HasPrefix(member.Key, "x-") {
			return false
		}
	}
	return len(n.Children) > 0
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
