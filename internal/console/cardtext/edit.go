package cardtext

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// Edit changes one value of a file.
type Edit struct {
	// Path is the number of a document, then keys and list positions. "-" is the end of a list.
	// Mappings and lists on the way are made as needed.
	Path []string
	// Value is what to put there. Without it, the value is removed, with what that leaves empty.
	Value *document.Node
	// After are keys that a new one should follow. Without any of them it goes last.
	After []string

	newKey string // renames the value, in place of changing it
	exact  bool   // Path is spelled as the file spells it
}

// errNotEditable is the error for a change that would alter more than was asked.
var errNotEditable = errors.New("the form cannot change this part without changing others, as with a YAML anchor; change it under Text")

// Apply returns text with the edit made, and no other line changed.
// Of a list or mapping, only the parts that differ are written, so the rest keeps its style and comments.
func Apply(file, text string, edit Edit) (string, error) {
	root, err := Tree(file, text)
	if err != nil {
		return "", err
	}
	path, old := edit.find(root)
	if old == nil || edit.Value == nil {
		return applyOne(file, text, root, edit)
	}
	for i, smaller := range differences(path, old, edit.Value) {
		if i > 0 {
			root, _ = Tree(file, text) // applyOne has read it back
		}
		text, err = applyOne(file, text, root, smaller)
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

// Tree returns the documents of a text as one list, which is where an Edit's path starts.
func Tree(file, text string) (*document.Node, error) {
	documents, err := document.Parse(file, []byte(text))
	if err != nil { // its message may quote a credential
		return nil, errors.New(file + " does not parse; fix it under Text first")
	}
	return &document.Node{Kind: document.List, Children: documents}, nil
}

// Find returns the value at an Edit's path, or nil.
func Find(root *document.Node, path []string) *document.Node {
	_, node := Edit{Path: path}.find(root)
	return node
}

// InTree makes the edit in a tree alone.
func (e Edit) InTree(root *document.Node) error {
	_, err := e.resolve(root)
	return err
}

// find returns the value that the edit names, or nil, and its path as the file spells it.
func (e Edit) find(root *document.Node) (path []string, node *document.Node) {
	node = root
	for _, step := range e.Path {
		child := e.childOf(node, step)
		if child == nil {
			return nil, nil
		}
		if node.Kind == document.Map {
			step = child.Key
		}
		path = append(path, step)
		node = child
	}
	return path, node
}

// applyOne makes an edit in the text and in its tree, and checks that the two still agree.
func applyOne(file, text string, root *document.Node, edit Edit) (string, error) {
	parts, err := parse(text)
	if err != nil || len(edit.Path) < 2 {
		return "", errNotEditable
	}
	change, err := edit.resolve(root)
	if err != nil || change.path == nil {
		return text, err
	}
	// Writing YAML by hand has many corners, so each result is read back, and a plainer style is the fallback.
	for _, style := range []style{keepLayout, freshBlock, oneLine} {
		w := writer{text: text, comments: commentsOf(text, parts), isJSON: isJSON(text), style: style}
		edited, ok := w.apply(parts, change)
		if !ok {
			continue
		}
		got, err := Tree(file, edited)
		if err == nil && equal(root, got) {
			return edited, nil
		}
	}
	return "", errNotEditable
}

func isJSON(text string) bool {
	return jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true))
}

func equal(a, b *document.Node) bool {
	return cards.Equal(gjson.ParseBytes(a.AppendJSON(nil)), gjson.ParseBytes(b.AppendJSON(nil)))
}

// resolve makes the edit in a tree, and returns it as it must be made in the text: with keys as the
// file spells them, and at the first step that does not exist yet. Its path is nil when there is nothing to do.
func (e Edit) resolve(root *document.Node) (change, error) {
	c := change{Edit: e}
	trail := []*document.Node{root}
	for i, step := range e.Path {
		parent := trail[i]
		child := e.childOf(parent, step)
		if child == nil {
			return c.create(parent, e.Path[i:])
		}
		if parent.Kind == document.Map {
			step = child.Key
		}
		c.path = append(c.path, step)
		trail = append(trail, child)
	}
	last := len(trail) - 1
	switch node := trail[last]; {
	case e.newKey != "":
		node.Key = e.newKey
	case e.Value != nil:
		node.Kind = e.Value.Kind
		node.Text = e.Value.Text
		node.Children = e.Value.Children
	default:
		for last > 2 && len(trail[last-1].Children) == 1 && trail[last-2].Kind == document.Map {
			last--
		}
		c.path = c.path[:last]
		trail[last-1].Children = slices.DeleteFunc(trail[last-1].Children, func(child *document.Node) bool { return child == trail[last] })
	}
	return c, nil
}

// change is an Edit at the path that the text has.
type change struct {
	Edit
	path []string
}

// create adds the value below parent, by way of steps that do not exist.
func (c change) create(parent *document.Node, steps []string) (change, error) {
	if c.Value == nil {
		return change{}, nil
	}
	for _, step := range slices.Backward(steps) {
		inner := *c.Value
		c.Value = &document.Node{Kind: document.Map, Children: []*document.Node{&inner}}
		inner.Key = step
		if step == "-" {
			c.Value.Kind = document.List
			inner.Key = ""
		}
	}
	switch {
	case len(parent.Children) == 0 && parent.Text == "" || parent.Kind == document.Null:
		parent.Kind = c.Value.Kind
		parent.Children = c.Value.Children
	case parent.Kind == c.Value.Kind:
		c.Value = c.Value.Children[0]
		c.path = append(c.path, steps[0])
		parent.Children = append(parent.Children, c.Value)
	default:
		return c, errNotEditable
	}
	return c, nil
}

func (e Edit) childOf(parent *document.Node, step string) *document.Node {
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(parent.Items()) {
		return parent.Children[i]
	}
	if member := parent.Member(step); member != nil || e.exact {
		return member
	}
	return parent.Field(step)
}

// Append returns text with the cards of a YAML text added at its end, in its own format.
func Append(file, text, added string) (string, error) {
	if !isJSON(text) && !strings.HasSuffix(strings.ToLower(file), ".json") {
		if strings.TrimSpace(text) == "" {
			return added, nil
		}
		return strings.TrimSuffix(text, "\n") + "\n---\n" + added, nil
	}
	documents, err := document.Parse("", []byte(added))
	if content := strings.TrimSpace(text); !strings.HasPrefix(content, "[") {
		text = "[\n" + content + "\n]\n"
	}
	for i := 0; err == nil && i < len(documents); i++ {
		text, err = Apply(file, text, Edit{Path: []string{"0", "-"}, Value: documents[i]})
	}
	return text, err
}
