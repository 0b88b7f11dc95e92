package request

import (
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

// Beside letters, digits and -._~ (RFC 3986), these stay as the card typed them.
const (
	keptInPath  = "/!$&'()*+,;=:@"
	keptInQuery = keptInPath + "?[]"
)

func appendPercent(dst []byte, text, kept string) []byte {
	const hex = "0123456789ABCDEF"
	for _, c := range []byte(text) {
		switch {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9', c == '-', c == '.', c == '_', c == '~',
			strings.IndexByte(kept, c) >= 0:
			dst = append(dst, c)
		default:
			dst = append(dst, '%', hex[c>>4], hex[c&15])
		}
	}
	return dst
}

func escapeComponent(dst []byte, text string) []byte { return appendPercent(dst, text, "") }

func escapeSegments(dst []byte, text string) []byte { return appendPercent(dst, text, "/") }

// escapeCookie keeps what RFC 6265 allows in a value, except the % of its own escapes.
func escapeCookie(dst []byte, text string) []byte {
	return appendPercent(dst, text, "!#$&'()*+/:<=>?@[]^`{|}")
}

// asTyped escapes what cannot stand in a URL, and leaves the escapes that are there.
func asTyped(text, kept string) string {
	var escaped []byte
	for i, run := range strings.Split(text, "%") {
		if i > 0 {
			escaped = append(escaped, '%')
			if len(run) < 2 || strings.Trim(run[:2], "0123456789abcdefABCDEF") != "" {
				escaped = append(escaped, "25"...)
			}
		}
		escaped = appendPercent(escaped, run, kept)
	}
	return string(escaped)
}

// escapeJSON writes the inside of a JSON string.
func escapeJSON(dst []byte, text string) []byte {
	start := len(dst)
	dst = document.AppendQuoted(dst, text)
	return append(dst[:start], dst[start+1:len(dst)-1]...)
}
