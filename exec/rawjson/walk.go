package rawjson

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// nextSpecial returns the position of the next quote, backslash or control character, or len(text).
// It tests eight bytes at a time, since strings are most of any reply.
func nextSpecial(text []byte, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		// Subtracting sets the high bit of the first ASCII byte that is below what is subtracted.
		quotes := word ^ ones*'"' - ones
		backslashes := word ^ ones*'\\' - ones
		controls := word - ones*' '
		found := (quotes | backslashes | controls) &^ word & highs
		if found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] != '"' && text[at] != '\\' && text[at] >= ' ' {
		at++
	}
	return at
}

// stringEnd returns the position after the string that starts at json[at].
func stringEnd(json []byte, at int) int {
	at = nextSpecial(json, at+1)
	for json[at] != '"' {
		at = nextSpecial(json, at+2)
	}
	return at + 1
}

// valueEnd returns the position after the value that starts at json[at].
func valueEnd(json []byte, at int) int {
	for depth := 0; at < len(json); at++ {
		switch json[at] {
		case '"':
			at = stringEnd(json, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return at
			}
			depth--
		case ',', ':':
			if depth == 0 {
				return at
			}
		}
	}
	return at
}

// Children yields the quoted name and the value of each member of an object, or nil and each
// item of an array. Other values have none.
func Children(json []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		if json[0] != '{' && json[0] != '[' {
			return
		}
		for at := 1; at < len(json)-1; {
			var name []byte
			if json[0] == '{' {
				end := valueEnd(json, at)
				name = json[at:end:end]
				at = end + 1
			}
			end := valueEnd(json, at)
			if !yield(name, json[at:end:end]) {
				return
			}
			at = end + 1
		}
	}
}

// Member returns an object's last member of this name, as decoders take it, or nil.
func Member(json []byte, name string) (found []byte) {
	if json[0] != '{' {
		return nil
	}
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, 64), name) // compact JSON has one spelling for a name
	for name, value := range Children(json) {
		if bytes.Equal(name, quoted) {
			found = value
		}
	}
	return found
}

// Items returns the items of an array, and none for any other value.
func Items(json []byte) [][]byte {
	items, _ := itemsAt(json, 0)
	return items
}

// MemberItems returns what [Member] does for an object, and its [Items], in one pass over a long list.
func MemberItems(object []byte, name string) (member []byte, items [][]byte) {
	quoted := Quote(name)
	for at := 1; at < len(object)-1; {
		start := stringEnd(object, at) + len(":")
		var end int
		if bytes.HasPrefix(object[at:], quoted) {
			items, end = itemsAt(object, start)
			member = object[start:end:end]
		} else {
			end = valueEnd(object, start)
		}
		at = end + 1
	}
	return member, items
}

// itemsAt returns the items of the value that starts at json[at], and the position after it.
func itemsAt(json []byte, at int) (items [][]byte, end int) {
	if json[at] != '[' || json[at+1] == ']' {
		return nil, valueEnd(json, at)
	}
	for json[at] != ']' {
		end = valueEnd(json, at+1)
		items = append(items, json[at+1:end:end])
		at = end
	}
	return items, at + 1
}

// Unquote returns the text of a JSON string.
func Unquote(quoted []byte) string { return string(UnquoteBytes(quoted)) }

// UnquoteBytes is Unquote without a copy, where the string has no escape.
func UnquoteBytes(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // its only error is having replaced bad UTF-8
	return text
}

// Indent returns json indented by two spaces, unless that takes more than limit characters.
func Indent(json []byte, limit int) (indented []byte, ok bool) {
	if len(json) > limit*utf8.UTFMax {
		return nil, false
	}
	limit += len(json) - utf8.RuneCount(json) // now in bytes
	if len(json) > limit {
		return nil, false
	}
	out := make([]byte, 0, min(limit, 2*len(json)))
	depth := 0
	newLine := func() {
		out = append(out, '\n')
		for range depth {
			out = append(out, ' ', ' ')
		}
	}
	for at := 0; at < len(json) && len(out) <= limit; at++ {
		switch c := json[at]; c {
		case '{', '[':
			out = append(out, c)
			if json[at+1] == '}' || json[at+1] == ']' {
				at++
				out = append(out, json[at])
			} else {
				depth++
				newLine()
			}
		case '}', ']':
			depth--
			newLine()
			out = append(out, c)
		case ',':
			out = append(out, c)
			newLine()
		case ':':
			out = append(out, ':', ' ')
		default:
			end := valueEnd(json, at)
			out = append(out, json[at:end]...)
			at = end - 1
		}
	}
	return out, len(out) <= limit
}
