// Package rawjson works on JSON as bytes, so that key order and digits stay as the API sent them.
// Everything but [Compact] expects JSON that Compact has returned.
package rawjson

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is the deepest nesting that counts as JSON. It bounds every walk over a reply.
const MaxDepth = 256

// Compact checks that text, which must be UTF-8, is one JSON value, and returns it without spaces
// and needless escapes. It copies nothing when there is nothing to change.
//
// jsontext can do the same, but it takes twice as long on compact JSON, which most APIs send, and it has no
// depth limit that can be set. That would add a quarter to the CPU of a call with a 100 KB reply. See BenchmarkCompact.
func Compact(text []byte) (json []byte, ok bool) {
	c := compactor{text: text}
	end := c.value(c.space(0), 0)
	if end < 0 || c.space(end) != len(text) {
		return nil, false
	}
	if c.copied == 0 {
		return text, true
	}
	return append(c.out, text[c.copied:]...), true
}

// compactor's methods take a position in text and return the one after what they read, or -1.
type compactor struct {
	text    []byte
	out     []byte // what text[:copied] has become
	copied  int
	scratch []byte
}

// drop leaves text[start:end] out of the output.
func (c *compactor) drop(start, end int) {
	if c.out == nil {
		c.out = make([]byte, 0, len(c.text))
	}
	c.out = append(c.out, c.text[c.copied:start]...)
	c.copied = end
}

func (c *compactor) space(at int) int {
	if at < len(c.text) && c.text[at] > ' ' {
		return at
	}
	return c.dropSpace(at)
}

func (c *compactor) dropSpace(start int) int {
	text := c.text
	at := start
	for at < len(text) && (text[at] == ' ' || text[at] == '\n' || text[at] == '\t' || text[at] == '\r') {
		at++
	}
	if at > start {
		c.drop(start, at)
	}
	return at
}

// peek returns 0 at the end of the text, and at -1.
func peek(text []byte, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}

func (c *compactor) value(at, depth int) int {
	switch peek(c.text, at) {
	case '"':
		return c.string(at)
	case '{':
		return c.container(at, depth, '}')
	case '[':
		return c.container(at, depth, ']')
	case 't':
		return literal(c.text, at, "true")
	case 'f':
		return literal(c.text, at, "false")
	case 'n':
		return literal(c.text, at, "null")
	}
	return number(c.text, at)
}

func (c *compactor) container(at, depth int, closer byte) int {
	if depth == MaxDepth {
		return -1
	}
	text := c.text
	at = c.space(at + 1)
	if peek(text, at) == closer {
		return at + 1
	}
	for {
		if closer == '}' {
			at = c.name(at)
		}
		at = c.value(at, depth+1)
		if at < 0 {
			return -1
		}
		at = c.space(at)
		switch peek(text, at) {
		case ',':
			at = c.space(at + 1)
		case closer:
			return at + 1
		default:
			return -1
		}
	}
}

// name reads a member's name and its colon.
func (c *compactor) name(at int) int {
	if peek(c.text, at) != '"' {
		return -1
	}
	at = c.string(at)
	if at < 0 {
		return -1
	}
	at = c.space(at)
	if peek(c.text, at) != ':' {
		return -1
	}
	return c.space(at + 1)
}

func (c *compactor) string(start int) int {
	text := c.text
	needless := false
	for at := start + 1; ; at += 2 {
		at = nextSpecial(text, at)
		switch peek(text, at) {
		case '"':
			if needless {
				return c.requote(start, at+1)
			}
			return at + 1
		case '\\':
			switch peek(text, at+1) {
			case '"', '\\', 'b', 'f', 'n', 'r', 't':
			case 'u', '/':
				needless = true
			default:
				return -1
			}
		default:
			return -1
		}
	}
}

// requote writes the string text[start:end] with the fewest escapes.
func (c *compactor) requote(start, end int) int {
	quoted := c.text[start:end]
	var err error
	c.scratch, err = jsontext.AppendUnquote(c.scratch[:0], quoted)
	// Half a surrogate pair, from an API that cut an emoji in two, has become U+FFFD.
	if err != nil && !jsontext.Value(quoted).IsValid(jsontext.AllowInvalidUTF8(true)) {
		return -1
	}
	c.drop(start, end)
	c.out, _ = jsontext.AppendQuote(c.out, c.scratch) // scratch is UTF-8
	return end
}

func literal(text []byte, at int, word string) int {
	if !bytes.HasPrefix(text[at:], []byte(word)) {
		return -1
	}
	return at + len(word)
}

func number(text []byte, at int) int {
	if peek(text, at) == '-' {
		at++
	}
	if peek(text, at) == '0' {
		at++
	} else {
		at = digits(text, at)
	}
	if peek(text, at) == '.' {
		at = digits(text, at+1)
	}
	if peek(text, at)|0x20 == 'e' {
		at++
		if peek(text, at) == '+' || peek(text, at) == '-' {
			at++
		}
		at = digits(text, at)
	}
	return at
}

func digits(text []byte, start int) int {
	at := start
	for peek(text, at)-'0' <= 9 {
		at++
	}
	if at == start {
		return -1
	}
	return at
}
