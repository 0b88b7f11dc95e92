package history

import (
	"bytes"

	"github.com/tidwall/gjson"
)

const maxNameLength = 64

// namedValue is the place of a value in a text: of a JSON member, a name=value pair or an XML element.
type namedValue struct {
	start, end int
	// quote is how a quotation mark is written there: " in JSON, \" in JSON within a string, and empty elsewhere.
	quote []byte
}

// nameBefore returns the name that the separator at text[at] closes: "name": or name= or <name>,
// or within a string name: before a quotation mark, as a jq program writes it.
func nameBefore(text []byte, at int) (name, quote []byte) {
	before := text[:at]
	if text[at] == ':' {
		quoted := bytes.TrimRight(before, " ")
		inside, isQuoted := bytes.CutSuffix(quoted, []byte(`"`))
		if isQuoted {
			before = bytes.TrimRight(inside, `\`)
			quote = quoted[len(before):]
		} else {
			before = quoted
			quote = escapedQuoteAt(text[at+1:])
		}
		if quote == nil {
			return nil, nil
		}
	}
	start := len(before)
	for start > 0 && len(before)-start < maxNameLength && isNameByte(before[start-1]) {
		start--
	}
	if text[at] == '>' && (start == 0 || before[start-1] != '<' && before[start-1] != ':') {
		return nil, nil
	}
	if start < len(before) && startsWithEscapedSpace(before, start) {
		start++
	}
	return before[start:], quote
}

// escapedQuoteAt returns the quotation mark within a string that text starts with, after any spaces, or nil.
func escapedQuoteAt(text []byte) []byte {
	text = bytes.TrimLeft(text, " ")
	backslashes := len(text) - len(bytes.TrimLeft(text, `\`))
	if backslashes%2 == 0 || !bytes.HasPrefix(text[backslashes:], []byte(`"`)) {
		return nil
	}
	return text[:backslashes+1]
}

// startsWithEscapedSpace reports whether the letter at text[at] is that of \n or \t, and so no part of a name.
func startsWithEscapedSpace(text []byte, at int) bool {
	if text[at] != 'n' && text[at] != 't' {
		return false
	}
	backslashes := at - len(bytes.TrimRight(text[:at], `\`))
	return backslashes%2 == 1
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '-' || c == '.'
}

// valueAfter returns the value that follows the separator at text[at]. One that was cut short runs to the text's end.
// It is empty for what can hold no secret, such as true, null and "".
func valueAfter(text []byte, at int, quote []byte) namedValue {
	rest := text[at+1:]
	var length int
	switch text[at] {
	case '=':
		length = lengthBefore(rest, "&;\"'\\<> \t\r\n")
	case '>':
		length = len(bytes.TrimSpace(rest[:lengthBefore(rest, `<"`)]))
		rest = bytes.TrimLeft(rest, " \t\r\n")
	default:
		rest = bytes.TrimLeft(rest, " \t\r\n")
		length = jsonLength(rest, quote)
	}
	start := len(text) - len(rest)
	return namedValue{start, start + length, quote}
}

func lengthBefore(text []byte, stops string) int {
	if length := bytes.IndexAny(text, stops); length >= 0 {
		return length
	}
	return len(text)
}

func jsonLength(text, quote []byte) int {
	switch {
	case len(text) == 0:
	case bytes.HasPrefix(text, quote):
		if length := stringLength(text, quote); length != 2*len(quote) {
			return length
		}
	case opensContainer(text):
		return containerLength(text, quote)
	case '0' <= text[0] && text[0] <= '9':
		return lengthBefore(text, ",}]\\ \t\r\n")
	}
	return 0
}

// stringLength returns the length of the string that starts text, with its quotes.
func stringLength(text, quote []byte) int {
	backslashes := 0
	for at := len(quote); at < len(text); at++ {
		// Each level of quoting doubles the string's own backslashes.
		if text[at] == '"' && backslashes%(2*len(quote)) == len(quote)-1 {
			return at + 1
		}
		if text[at] == '\\' {
			backslashes++
		} else {
			backslashes = 0
		}
	}
	return len(text)
}

func containerLength(text, quote []byte) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case bytes.HasPrefix(text[at:], quote):
			at += stringLength(text[at:], quote) - 1
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
		if depth == 0 {
			return at + 1
		}
	}
	return len(text)
}

func opensContainer(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r\n")
	return len(text) > 0 && (text[0] == '{' || text[0] == '[')
}

// scalars returns the strings and numbers that the value is or holds, without their quotes and escapes.
func (v namedValue) scalars(text []byte) []string {
	written := string(text[v.start:v.end])
	if len(v.quote) == 0 {
		return []string{written}
	}
	for size := len(v.quote); size > 1; size /= 2 {
		written = gjson.Parse(`"` + written + `"`).Str
	}
	return appendScalars(nil, gjson.Parse(written), 0)
}

func appendScalars(scalars []string, value gjson.Result, depth int) []string {
	const maxDepth = 8
	switch {
	case value.Type == gjson.String:
		return append(scalars, value.Str)
	case value.Type == gjson.Number:
		return append(scalars, value.Raw)
	case value.Type == gjson.JSON && depth < maxDepth:
		for _, member := range value.ForEach {
			scalars = appendScalars(scalars, member, depth+1)
		}
	}
	return scalars
}
