package wire

import (
	"bytes"
	"encoding/hex"
	"html"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// decoded is a character that the next size bytes of a text may stand for.
type decoded struct {
	char rune
	size int
}

// appendDecodings appends each way to read the start of text as an escape. Escapes may be nested,
// as when a URL is a value in another URL, or JSON is a string in other JSON.
func appendDecodings(decodings []decoded, text []byte) []decoded {
	if len(text) == 0 {
		return decodings
	}
	first := decoded{rune(text[0]), 1}
	if first.char == '\\' {
		for size := 2; size <= 4 && bytes.HasPrefix(text, []byte(`\\\\`)[:size]); size *= 2 {
			decodings = append(decodings, decoded{'\\', size})
		}
		first = backslashEscape(text)
		if first.size > 0 {
			decodings = append(decodings, first)
		}
	}
	switch first.char {
	case '+':
		decodings = append(decodings, decoded{' ', first.size})
	case '"', '\'': // CSV, SQL and YAML double them
		if bytes.HasPrefix(text[first.size:], text[:first.size]) {
			decodings = append(decodings, decoded{first.char, 2 * first.size})
		}
	case '%':
		for _, opener := range [...]string{"%", "%25"} {
			if escape := percentEscape(text, opener); escape.size > 0 {
				decodings = append(decodings, escape)
				if escape.char == '+' {
					decodings = append(decodings, decoded{' ', escape.size})
				}
			}
		}
	case '&':
		name := text[first.size:min(len(text), first.size+len("#x10FFFF;"))]
		if end := bytes.IndexByte(name, ';'); end > 0 {
			char, _ := utf8.DecodeRuneInString(html.UnescapeString("&" + string(name[:end+1])))
			decodings = append(decodings, decoded{char, first.size + end + 1})
		}
	}
	return decodings
}

// backslashEscape reads a JSON escape other than "\\". Its size is 0 when there is none.
func backslashEscape(text []byte) decoded {
	escape := backslashUnit(text)
	if utf16.IsSurrogate(escape.char) {
		low := backslashUnit(text[escape.size:])
		return decoded{utf16.DecodeRune(escape.char, low.char), escape.size + low.size}
	}
	return escape
}

func backslashUnit(text []byte) decoded {
	const mostBackslashes = 7 // a quote, escaped three times
	at := 0
	for at < min(len(text), mostBackslashes) && text[at] == '\\' {
		at++
	}
	if at == 0 || at == len(text) {
		return decoded{}
	}
	if i := strings.IndexByte(`"/'bfnrt`, text[at]); i >= 0 {
		return decoded{rune("\"/'\b\f\n\r\t"[i]), at + 1}
	}
	var unit [2]byte
	if text[at] != 'u' || len(text) < at+5 {
		return decoded{}
	}
	if _, err := hex.Decode(unit[:], text[at+1:at+5]); err != nil {
		return decoded{}
	}
	return decoded{rune(unit[0])<<8 | rune(unit[1]), at + 5}
}

// percentEscape reads one character whose bytes are each written as opener and two hex digits.
// Its size is 0 when there is none.
func percentEscape(text []byte, opener string) decoded {
	var encoded [utf8.UTFMax]byte
	var latin1 decoded
	at := 0
	for n := range encoded {
		var written [len("%25FF")]byte
		for i := range len(opener) + 2 {
			if at == len(text) {
				return latin1
			}
			next := decoded{rune(text[at]), 1}
			if next.char == '\\' {
				next = backslashUnit(text[at:])
			}
			written[i] = byte(min(next.char, utf8.RuneSelf))
			at += next.size
		}
		digits := written[len(opener) : len(opener)+2]
		if _, err := hex.Decode(encoded[n:], digits); err != nil || string(written[:len(opener)]) != opener {
			break
		}
		if n == 0 {
			latin1 = decoded{rune(encoded[0]), at}
		}
		if utf8.Valid(encoded[:n+1]) {
			char, _ := utf8.DecodeRune(encoded[:n+1])
			return decoded{char, at}
		}
	}
	return latin1
}
