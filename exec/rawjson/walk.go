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
		if found := ((word ^ ones*'"' - ones) | (word ^ ones*'\\' - ones) | (word - ones*' ')) &^ word & highs; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] != '"' && text[at] != '\\' && text[at] >= ' ' {
		at++
	}
	return at
}

// valueEnd returns the position after the value that starts at json[at].
func valueEnd(json []byte, at int) int {
	for depth := 0; at < len(json); at++ {
		switch json[at] {
		case '"':
			for at = nextSpecial(json, at+1); json[at] != '"'; {
				at = nextSpecial(json, at+2)
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return at
			}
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
				name, at = json[at:end:end], end+1
			}
			end := valueEnd(json, at)
			if !yield(name, json[at:end:end]) {
				return
			}
			at = end + 1
		}
	}
}

// Unquote returns the text of a JSON string.
func Unquote(quoted []byte) string {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return string(quoted[1 : len(quoted)-1])
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // Compact has checked it
	return string(text)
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
	out, depth := make([]byte, 0, min(limit, 2*len(json))), 0
	newLine := func() {
		out = append(out, '\n')
		for range depth {
			out = append(out, ' ', ' ')
		}
	}
	for at := 0; at < len(json) && len(out) <= limit; at++ {
		switch c := json[at]; c {
		case '{', '[':
			if out = append(out, c); json[at+1] == '}' || json[at+1] == ']' {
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
			out, at = append(out, json[at:end]...), end-1
		}
	}
	return out, len(out) <= limit
}

// Decoder turns JSON into the maps and slices that query libraries work on.
type Decoder struct {
	Number func(digits string) any
	Object func(names []string) // optional; sees each object's names in order, and must not keep the slice

	names []string
}

// Decode returns the value of json. Of two members with one name, the last counts.
func (d *Decoder) Decode(json []byte) any {
	value, _ := d.decode(json, 0)
	return value
}

func (d *Decoder) decode(json []byte, at int) (value any, end int) {
	switch json[at] {
	case '[':
		items := []any{}
		for json[at] != ']' && json[at+1] != ']' {
			value, at = d.decode(json, at+1)
			items = append(items, value)
		}
		if len(items) == 0 {
			at++
		}
		return items, at + 1
	case '{':
		members, outer := map[string]any{}, len(d.names)
		for json[at] != '}' && json[at+1] != '}' {
			colon := valueEnd(json, at+1)
			name := Unquote(json[at+1 : colon])
			d.names = append(d.names, name)
			members[name], at = d.decode(json, colon+1)
		}
		if len(members) == 0 {
			at++
		} else if d.Object != nil {
			d.Object(d.names[outer:])
		}
		d.names = d.names[:outer]
		return members, at + 1
	}
	end = valueEnd(json, at)
	switch json[at] {
	case '"':
		return Unquote(json[at:end]), end
	case 't', 'f':
		return json[at] == 't', end
	case 'n':
		return nil, end
	}
	return d.Number(string(json[at:end])), end
}
