// Package tree reads and builds document nodes. Its readers take a node of any kind, or nil, so that
// a field of the wrong kind counts as absent and an odd source cannot make them fail.
package tree

import (
	"fmt"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

// Fault returns an error at a node's line.
func Fault(at *document.Node, format string, args ...any) error {
	return document.Problem{Position: at.At, Message: fmt.Sprintf(format, args...)}
}

// Items returns those of a list. A lone value is a list of one, as sources often leave out the brackets.
func Items(n *document.Node) []*document.Node {
	switch {
	case n == nil || n.Kind == document.Null:
		return nil
	case n.Kind == document.List:
		return n.Children
	}
	return []*document.Node{n}
}

// Text returns a member that is a scalar.
func Text(n *document.Node, key string) string {
	if member := n.Member(key); member.IsScalar() {
		return member.Text
	}
	return ""
}

// Texts returns the scalars of a member that is a list.
func Texts(n *document.Node, key string) (texts []string) {
	for _, item := range Items(n.Member(key)) {
		if item.IsScalar() {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// IsTrue reports whether a member is true, in quotes or not.
func IsTrue(n *document.Node, key string) bool { return strings.EqualFold(Text(n, key), "true") }

// IsFalse reports whether a member is given, and is false.
func IsFalse(n *document.Node, key string) bool { return strings.EqualFold(Text(n, key), "false") }

// Mapping returns one with these members.
func Mapping(members ...*document.Node) *document.Node {
	return &document.Node{Kind: document.Map, Children: members}
}

// List returns one with these items.
func List(items ...*document.Node) *document.Node {
	return &document.Node{Kind: document.List, Children: items}
}

// Named returns a copy of n for use as a member.
func Named(key string, n *document.Node) *document.Node {
	member := *n
	member.Key = key
	return &member
}
