package mcpserver

import (
	"slices"
	"unicode/utf8"

	"github.com/hookcard/hookcard/cards/document"
)

// escapes holds the letter that follows a backslash, for the bytes that results commonly need one for.
var escapes = [256]byte{'"': '"', '\\': '\\', '\n': 'n', '\r': 'r', '\t': 't'}

// appendText is [document.AppendQuoted] for a result, which is mostly JSON. A general encoder copies the runs
// between escapes, and with a quote in every few bytes that took a third of a large call's time.
func appendText(dst, text []byte) []byte {
	if !utf8.Valid(text) {
		return document.AppendQuoted(dst, text)
	}
	out := slices.Grow(dst, 2*len(text)+2)
	n := len(out)
	out = out[:cap(out)]
	out[n] = '"'
	n++
	for _, c := range text {
		if letter := escapes[c]; letter != 0 {
			out[n] = '\\'
			n++
			c = letter
		} else if c < ' ' {
			return document.AppendQuoted(dst, text)
		}
		out[n] = c
		n++
	}
	return append(out[:n], '"')
}
