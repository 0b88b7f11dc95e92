// Package document reads YAML and JSON as people save them, into one ordered tree
// that keeps every scalar as typed and knows where each part stands.
package document

import (
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

// Kind is what a Node holds.
type Kind uint8

// The kinds are JSON's, and one for a part that could not be read.
const (
	Null Kind = iota
	Bool
	Number // only text that JSON allows as a number: 007 and 0x1F are strings
	String
	List
	Map
	// Unquoted is a {{placeholder}} that YAML took for a mapping. Decode reports it.
	Unquoted
)

// Node is one value of a document. Methods that only read accept a nil Node.
type Node struct {
	Kind     Kind
	Block    bool     // a YAML literal block, whose text starts on the line below At
	Key      string   // its name, when it is a member of a Map
	Text     string   // a scalar, as typed
	Children []*Node  // of a List or Map, in order; a key given twice is here twice
	At       Position // of the key when there is one, else of the value
}

// Text returns a string node.
func Text(text string) *Node { return &Node{Kind: String, Text: text} }

// IsScalar reports whether n is a boolean, a number or a string.
func (n *Node) IsScalar() bool { return n != nil && n.Kind >= Bool && n.Kind <= String }

// Member returns the member with exactly this key, or nil.
func (n *Node) Member(key string) *Node {
	for _, child := range n.Members() {
		if child.Key == key {
			return child
		}
	}
	return nil
}

// Field is Member for a field name, which may be in any letter case and hold "_" or "-".
func (n *Node) Field(name string) *Node {
	for _, child := range n.Members() {
		if SameName(child.Key, name) {
			return child
		}
	}
	return nil
}

// SameName reports whether two names differ only in the case of ASCII letters, and in separators.
// It compares byte by byte, since loading calls it for every field that it looks up.
func SameName(a, b string) bool {
	for {
		a = trimSeparators(a)
		b = trimSeparators(b)
		if a == "" || b == "" {
			return a == b
		}
		if lowerASCII(a[0]) != lowerASCII(b[0]) {
			return false
		}
		a = a[1:]
		b = b[1:]
	}
}

func trimSeparators(name string) string {
	for name != "" && isSeparator(rune(name[0])) {
		name = name[1:]
	}
	return name
}

func isSeparator(r rune) bool { return r == '_' || r == '-' || r == ' ' }

func lowerASCII(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + ('a' - 'A')
	}
	return c
}

// String returns a scalar as typed, a list or mapping as JSON, and null as "".
func (n *Node) String() string {
	switch {
	case n == nil || n.Kind == Null:
		return ""
	case n.IsScalar():
		return n.Text
	}
	return string(n.AppendJSON(nil))
}

// AppendJSON appends n as compact JSON, with its order and digits.
func (n *Node) AppendJSON(dst []byte) []byte {
	switch n.Kind {
	case Bool:
		return append(dst, strings.ToLower(n.Text)...)
	case Number:
		return append(dst, n.Text...)
	case String:
		return AppendQuoted(dst, n.Text)
	case List, Map:
		return n.AppendContainer(dst, func(dst []byte, child *Node) []byte { return child.AppendJSON(dst) })
	default:
		return append(dst, "null"...)
	}
}

// AppendContainer appends a List or Map as JSON, and leaves its values to appendChild.
func (n *Node) AppendContainer(dst []byte, appendChild func([]byte, *Node) []byte) []byte {
	brackets := "[]"
	if n.Kind == Map {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i, child := range n.Children {
		if i > 0 {
			dst = append(dst, ',')
		}
		if n.Kind == Map {
			dst = append(AppendQuoted(dst, child.Key), ':')
		}
		dst = appendChild(dst, child)
	}
	return append(dst, brackets[1])
}

// Items returns the children of a List, and none for anything else.
func (n *Node) Items() []*Node {
	if n == nil || n.Kind != List {
		return nil
	}
	return n.Children
}

// Members returns the children of a Map, and none for anything else.
func (n *Node) Members() []*Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	return n.Children
}

// AppendQuoted appends text as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func AppendQuoted[Text ~string | ~[]byte](dst []byte, text Text) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // its only error is that replacement
	return dst
}

// IsNumber reports whether text is a number as JSON writes one.
func IsNumber(text string) bool {
	return text != "" && (text[0] == '-' || isDigit(text[0])) && isDigit(text[len(text)-1]) && jsontext.Value(text).IsValid()
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Fold returns what all spellings of a field name share: baseUrl and base_url give baseurl.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
