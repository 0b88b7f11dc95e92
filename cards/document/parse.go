package document

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxDepth      = 100
	maxAliasBytes = 16 << 20
)

const (
	fence    = "```"
	fenceFix = "remove the lines of ``` that came with the text from Markdown"
)

var tooDeep = fmt.Sprintf("nesting is over the limit of %d levels; flatten the value", maxDepth)

// Parse returns the documents of a YAML or JSON file, less the empty ones. Its error is a [Problem].
func Parse(file string, data []byte) ([]*Node, error) {
	text, err := UTF8(file, data)
	switch {
	case err != nil:
		return nil, err
	case len(bytes.TrimSpace(text)) == 0:
		return nil, nil
	// JSON is YAML too, but the YAML parser refuses JSON's surrogate pairs.
	case strings.EqualFold(filepath.Ext(file), ".json") || jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true)):
		return ParseJSON(file, text)
	default:
		return parseYAML(file, text)
	}
}

// UTF8 returns a file's text without its byte-order mark. Its error is a [Problem].
func UTF8(file string, data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err == nil && utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
		return text, nil
	}
	at := newCursor(file, string(text))
	offset := bytes.IndexFunc(text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
	return nil, Problem{Position: at.moveTo(max(offset, 0)), Message: "the text is not UTF-8; save the file as UTF-8"}
}

// cursor turns byte offsets, given in rising order, into positions.
type cursor struct {
	text   string
	offset int
	at     Position
}

func newCursor(file, text string) cursor {
	return cursor{text: text, at: Position{File: file, Line: 1, Column: 1}}
}

func (c *cursor) moveTo(offset int) Position {
	end := min(offset, len(c.text))
	for ; c.offset < end; c.offset++ {
		switch b := c.text[c.offset]; {
		case b == '\n':
			c.at.Line++
			c.at.Column = 1
		case utf8.RuneStart(b):
			c.at.Column++
		}
	}
	return c.at
}
