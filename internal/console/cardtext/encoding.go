package cardtext

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/hookcard/hookcard/cards/document"
)

// Decode returns a file as a browser edits it: in UTF-8, with "\n" between lines.
func Decode(file string, data []byte) (string, error) {
	text, err := document.UTF8(file, data)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

// Encode returns text with the encoding, byte-order mark and line endings of the file that it replaces.
func Encode(text string, old []byte) ([]byte, error) {
	was, err := document.UTF8("", old)
	if err != nil {
		return nil, err
	}
	scheme := encoding.Nop
	switch {
	case bytes.HasPrefix(old, []byte("\xef\xbb\xbf")):
		scheme = unicode.UTF8BOM
	case bytes.HasPrefix(old, []byte("\xff\xfe")):
		scheme = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(old, []byte("\xfe\xff")):
		scheme = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return scheme.NewEncoder().Bytes([]byte(withEndings(text, string(was))))
}

// withEndings gives each line the ending that it had, and a new line that of the line before it.
func withEndings(text, old string) string {
	if !strings.Contains(old, "\r\n") {
		return text
	}
	endings := map[string][]string{}
	for line := range strings.Lines(old) {
		if content := strings.TrimRight(line, "\r\n"); content != line {
			endings[content] = append(endings[content], line[len(content):])
		}
	}
	var out strings.Builder
	ending := "\r\n"
	for line := range strings.Lines(text) {
		content, ended := strings.CutSuffix(line, "\n")
		if had := endings[content]; len(had) > 0 {
			ending = had[0]
			endings[content] = had[1:]
		}
		out.WriteString(content)
		if ended {
			out.WriteString(ending)
		}
	}
	return out.String()
}
