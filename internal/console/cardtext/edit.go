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
	// Value is what to put there. Without it or Rename, the value is removed, with what that leaves empty.
	Value *document.Node
	// Rename is a new key for the value.
	Rename string
	// After are keys that a new one should follow. Without any of them it goes last.
	After []string
}

// errNotEditable is the error for a change that would alter more than was asked.
var errNotEditable = errors.New("the form cannot change this part without changing others, as with a YAML anchor; change it under Text")

// Apply returns text with the edit made, and no other line changed.
func Apply(file, text string, edit Edit) (string, error) {
	documents, err := document.Parse(file, []byte(text))
	if err != nil { // its message may quote a credential
		return "", errors.New(file + " does not parse; mend it under Text first")
	}
	parts, err := parse(text)
	if err != nil || len(edit.Path) < 2 {
		return "", errNotEditable
	}
	want := &document.Node{Kind: document.List, Children: documents}
	change, err := edit.resolve(want)
	if err != nil || change.path == nil {
		return text, err
	}
	// Writing YAML by hand has many corners, so each result is read back, and the plainer way is the fallback.
	for _, inline := range []bool{false, true} {
		w := writer{text: text, comments: commentsOf(text, parts), isJSON: isJSON(text), inline: inline}
		edited, ok := w.apply(parts, change)
		if !ok {
			continue
		}
		got, err := document.Parse(file, []byte(edited))
		if err == nil && equal(want, &document.Node{Kind: document.List, Children: got}) {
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
		child := childOf(parent, step)
		if child == nil {
			return c.create(parent, e.Path[i:])
		}
		if parent.Kind == document.Map {
			step = child.Key
		}
		c.path, trail = append(c.path, step), append(trail, child)
	}
	last := len(trail) - 1
	switch node := trail[last]; {
	case e.Rename != "":
		if taken := trail[last-1].Member(e.Rename); taken != nil && taken != node {
			return c, errors.New(strconv.Quote(e.Rename) + " is there already; choose another name")
		}
		node.Key = e.Rename
	case e.Value != nil:
		node.Kind, node.Text, node.Children = e.Value.Kind, e.Value.Text, e.Value.Children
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
		if inner.Key, c.Value = step, (&document.Node{Kind: document.Map, Children: []*document.Node{&inner}}); step == "-" {
			inner.Key, c.Value.Kind = "", document.List
		}
	}
	switch {
	case len(parent.Children) == 0 && parent.Text == "" || parent.Kind == document.Null:
		parent.Kind, parent.Children = c.Value.Kind, c.Value.Children
	case parent.Kind == c.Value.Kind:
		c.Value, c.path = c.Value.Children[0], append(c.path, steps[0])
		parent.Children = append(parent.Children, c.Value)
	default:
		return c, errNotEditable
	}
	return c, nil
}

func childOf(parent *document.Node, step string) *document.Node {
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(parent.Items()) {
		return parent.Children[i]
	}
	// The names of headers and query entries are as written; only a card's own fields have several spellings.
	isFree := slices.Contains([]string{"headers", "defaultheaders", "queryparams", "params", "responsemapping"}, document.Fold(parent.Key))
	if member := parent.Member(step); member != nil || isFree {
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
