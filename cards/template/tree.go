package template

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

// Tree is a JSON value with slots. As it is a tree, no value can leave its place.
type Tree struct {
	Kind document.Kind // Null, Bool and Number are fixed, and their JSON is the one part
	// Bare marks a String of one slot that takes the value's own type, as {{x}} without quotes does.
	Bare     bool
	Key      []Part // of a member
	Parts    []Part
	Children []*Tree
	At       document.Position
}

// FromNode returns the tree of a mapping or list, in which "{{x}}" alone is bare. Its error is a [document.Problem].
func FromNode(n *document.Node) (*Tree, error) {
	return build(n, func(text string) ([]Part, bool, error) {
		parts, err := Parse(text)
		return parts, len(parts) == 1 && parts[0].Kind == Placeholder, err
	})
}

func build(n *document.Node, split func(string) (parts []Part, bare bool, err error)) (*Tree, error) {
	tree := &Tree{Kind: n.Kind, At: n.At}
	var keyErr, err error
	tree.Key, _, keyErr = split(n.Key)
	switch n.Kind {
	case document.String:
		tree.Parts, tree.Bare, err = split(n.Text)
	case document.List, document.Map:
	default:
		tree.Parts = []Part{{Text: string(n.AppendJSON(nil))}}
	}
	if err := errors.Join(keyErr, err); err != nil {
		return nil, document.Problem{Position: n.At, Message: err.Error()}
	}
	for _, child := range n.Children {
		subtree, err := build(child, split)
		if err != nil {
			return nil, err
		}
		tree.Children = append(tree.Children, subtree)
	}
	return tree, nil
}

// FromJSON returns the tree of JSON text with slots, in or out of quotes.
// Its error is a [document.Problem]. Positions are within the text.
func FromJSON(text string) (*Tree, error) {
	start := document.Position{Line: 1, Column: 1}
	parts, rest, err := parse(text)
	if err != nil {
		start.Line += strings.Count(strings.TrimSuffix(text, rest), "\n")
		return nil, document.Problem{Position: start, Message: err.Error()}
	}
	slots := numberedSlots{parts: parts, mark: markFor(text)}
	nodes, err := document.ParseJSON("", []byte(QuoteSlots(parts, slots.encode)))
	if err != nil {
		return nil, err
	}
	if len(nodes) != 1 {
		return nil, document.Problem{Position: start, Message: "not one JSON value; put the whole in { } or [ ]"}
	}
	var checked *document.Node
	var report document.Report
	document.Decode(nodes[0], &checked, &report)
	if report.Faults() > 0 {
		return nil, report.Problems[0]
	}
	return build(checked, slots.decode)
}

// QuoteSlots joins parts into text that a JSON parser can read. Each slot is written as encode returns it,
// given its index and whether it is bare, which is outside any string. A bare slot is put in quotes.
func QuoteSlots(parts []Part, encode func(index int, bare bool) string) string {
	var text strings.Builder
	var inString, escaped bool
	for i, part := range parts {
		switch {
		case part.Kind == Literal:
			text.WriteString(part.Text)
			for _, c := range []byte(part.Text) {
				if c == '"' && !escaped {
					inString = !inString
				}
				escaped = c == '\\' && !escaped
			}
		case inString:
			text.WriteString(encode(i, false))
		default:
			text.WriteString(`"` + encode(i, true) + `"`)
		}
	}
	return text.String()
}

// numberedSlots carries slots through a JSON parser, each as its number between two marks.
type numberedSlots struct {
	parts []Part
	mark  string
}

const bareSuffix = "b"

// markFor returns a private-use character that the text does not hold, plainly or as an escape.
func markFor(text string) string {
	lower := strings.ToLower(text)
	for r := '\uE000'; ; r++ {
		if !strings.ContainsRune(text, r) && !strings.Contains(lower, fmt.Sprintf(`\u%x`, r)) {
			return string(r)
		}
	}
}

func (s numberedSlots) encode(index int, bare bool) string {
	number := strconv.Itoa(index)
	if bare {
		number += bareSuffix
	}
	return s.mark + number + s.mark
}

func (s numberedSlots) decode(text string) (parts []Part, bare bool, err error) {
	for i, piece := range strings.Split(text, s.mark) {
		if i%2 == 0 {
			if piece != "" {
				parts = append(parts, Part{Text: piece})
			}
			continue
		}
		piece, bare = strings.CutSuffix(piece, bareSuffix)
		index, err := strconv.Atoi(piece)
		if err != nil {
			return nil, false, err
		}
		parts = append(parts, s.parts[index])
	}
	return parts, bare, nil
}
