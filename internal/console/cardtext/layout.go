// Package cardtext works on the text of a card file without disturbing it: it hides and restores
// the credentials written in it, and changes one value while every other byte stays.
package cardtext

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/hookcard/hookcard/cards/document"
)

// span is a range of bytes.
type span struct{ start, end int }

// inner returns the range at these offsets from the start of s.
func (s span) inner(start, end int) span { return span{s.start + start, s.start + end} }

// part is a YAML or JSON value and where it is written, less its anchor and tag.
type part struct {
	span
	node      *yaml.Node
	key       *part // when it is a member of a mapping
	children  []*part
	target    *part // of an alias
	inFlow    bool  // it stands between brackets
	isAliased bool
}

func (p *part) isMap() bool { return p.node.Kind == yaml.MappingNode }

func (p *part) isFlow() bool { return p.node.Style&yaml.FlowStyle != 0 }

func (p *part) isBlockText() bool { return p.node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

func (p *part) isQuoted() bool {
	return p.node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
}

// prefersQuotes is false of "", which has no choice.
func (p *part) prefersQuotes() bool { return p.isQuoted() && p.node.Value != "" }

// first is where the part starts, with its key.
func (p *part) first() int {
	if p.key != nil {
		return p.key.start
	}
	return p.start
}

type layout struct {
	text     string
	lines    []int // the offset of each
	anchored map[*yaml.Node]*part
}

// parse returns the documents of a text, less the empty ones.
func parse(text string) ([]*part, error) {
	l := layout{text: text, lines: []int{0}, anchored: map[*yaml.Node]*part{}}
	for i := range len(text) {
		if text[i] == '\n' {
			l.lines = append(l.lines, i+1)
		}
	}
	decoder := yaml.NewDecoder(strings.NewReader(ascii(text)))
	var documents []*part
	for {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		for _, content := range root.Content {
			if content.ShortTag() != "!!null" {
				documents = append(documents, l.place(content, false))
			}
		}
	}
}

// ascii returns a text of the same length and structure in which a column is a byte.
// It also defuses JSON's surrogate pairs, which the YAML parser refuses.
func ascii(text string) string {
	plain := []byte(text)
	for i, b := range plain {
		if b > '~' || b == '\r' {
			plain[i] = 'x'
		} else if b == '\\' && i+2 < len(plain) && bytes.EqualFold(plain[i+1:i+3], []byte("ud")) {
			plain[i+2] = '0'
		}
	}
	return string(plain)
}

func (l *layout) place(node *yaml.Node, inFlow bool) *part {
	p := &part{node: node, inFlow: inFlow}
	p.start = min(l.lines[min(node.Line, len(l.lines))-1]+node.Column-1, len(l.text))
	if node.Kind == yaml.AliasNode {
		p.end = p.start + len("*") + len(node.Value)
		p.target = l.anchored[node.Alias]
		if p.target != nil {
			p.target.isAliased = true
		}
		return p
	}
	if node.Anchor != "" {
		l.anchored[node] = p
	}
	isEmpty := node.Kind == yaml.ScalarNode && node.Value == "" && !p.isQuoted() && !p.isBlockText()
	for !isEmpty && p.start < len(l.text) && strings.IndexByte("&!", l.text[p.start]) >= 0 {
		p.start = l.skip(p.start+strings.IndexAny(l.text[p.start:]+" ", " \t\n[{"), "")
	}
	if node.Kind == yaml.ScalarNode {
		p.end = l.scalarEnd(p)
		return p
	}
	p.end = p.start + 1
	for i, content := range node.Content {
		child := l.place(content, inFlow || p.isFlow())
		p.end = max(p.end, child.end)
		if p.isMap() && i%2 == 1 {
			child.key = p.children[i/2]
			p.children[i/2] = child
		} else {
			p.children = append(p.children, child)
		}
	}
	if p.isFlow() && strings.IndexByte("[{", l.text[p.start]) >= 0 {
		p.end = min(l.skip(p.end, ",:")+1, len(l.text))
	}
	return p
}

// commentsOf returns the comments of a text, in order: each # that stands outside its scalars starts one.
func commentsOf(text string, documents []*part) (comments []span) {
	at := 0
	collectUntil := func(end int) {
		for ; at < end; at++ {
			if text[at] == '#' {
				comments = append(comments, span{at, lineEnd(text, at)})
				at = lineEnd(text, at)
			}
		}
	}
	var pass func(parts ...*part)
	pass = func(parts ...*part) {
		for _, p := range parts {
			if p.key != nil {
				pass(p.key)
			}
			switch {
			case p.node.Kind != yaml.ScalarNode:
				pass(p.children...)
				continue
			case p.isBlockText():
				collectUntil(lineEnd(text, p.start))
			default:
				collectUntil(p.start)
			}
			at = max(at, p.end)
		}
	}
	pass(documents...)
	collectUntil(len(text))
	return comments
}

// skip passes over white space, comments and these characters.
func (l *layout) skip(at int, also string) int {
	for ; at < len(l.text); at++ {
		if c := l.text[at]; c == '#' {
			at = lineEnd(l.text, at) - 1
		} else if !isSpace(c) && strings.IndexByte(also, c) < 0 {
			break
		}
	}
	return at
}

func (l *layout) scalarEnd(p *part) int {
	at := p.start
	if p.isQuoted() {
		return quoteEnd(l.text, at)
	}
	if p.isBlockText() {
		at = lineEnd(l.text, at)
	}
	// Without quotes there are no escapes, so only the white space differs from the value's.
	for _, c := range []byte(p.node.Value) {
		if !isSpace(c) {
			for at < len(l.text) && isSpace(l.text[at]) {
				at++
			}
			at++
		}
	}
	return min(at, len(l.text))
}

// quoteEnd returns the offset after the quote that closes the one at start, or the text's length.
func quoteEnd(text string, start int) int {
	quote := text[start]
	for at := start + 1; at < len(text); at++ {
		switch {
		case quote == '"' && text[at] == '\\', quote == '\'' && strings.HasPrefix(text[at:], "''"):
			at++
		case text[at] == quote:
			return at + 1
		}
	}
	return len(text)
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns the offset of the next line break, or the text's length.
func lineEnd(text string, at int) int {
	if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length
	}
	return len(text)
}

// indentAt returns the white space that starts the line of this offset.
func indentAt(text string, at int) string {
	line := text[lineStart(text, at):at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func startsLine(text string, at int) bool { return lineStart(text, at)+len(indentAt(text, at)) == at }

// member returns the member of a mapping with this field name, spelled in any way that cards allow.
func (p *part) member(name string) *part {
	i := slices.IndexFunc(p.children, func(child *part) bool { return child.key != nil && document.Fold(child.key.node.Value) == name })
	if i < 0 {
		return nil
	}
	return p.children[i]
}
