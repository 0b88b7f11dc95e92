package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/exec/rawjson"
)

func startsContainer(text []byte) bool {
	text = bytes.TrimSpace(text)
	return len(text) > 0 && (text[0] == '{' || text[0] == '[')
}

func isOneLine(text []byte) bool {
	return bytes.IndexByte(bytes.TrimSpace(text), '\n') < 0
}

// explainJSON returns the error for text that rawjson.Compact has refused.
func explainJSON(text []byte) error {
	offset, cause := findJSONFault(text)
	return unreadable("JSON", lineAt(text, offset), cause)
}

func findJSONFault(text []byte) (offset int, cause string) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		_, err := decoder.ReadToken()
		offset = int(decoder.InputOffset())
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			offset = min(int(syntax.ByteOffset), len(text))
		}
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return offset, "it ends too soon"
		case err != nil:
			return offset, "there is something that JSON does not allow, such as NaN, a comment or other text"
		case decoder.StackDepth() > rawjson.MaxDepth:
			return offset, fmt.Sprintf("it is nested over %d deep", rawjson.MaxDepth)
		case decoder.StackDepth() == 0:
			rest := bytes.TrimSpace(text[offset:])
			if startsContainer(rest) {
				return offset, "a second value follows; for a value a line, set responseType: ndjson"
			}
			return offset, "other text follows the value"
		}
	}
}

// readNDJSON returns the list of the values on text's lines.
func readNDJSON(text []byte) ([]byte, error) {
	list := append(make([]byte, 0, len(text)+len("[]")), '[')
	number := 0
	for line := range bytes.Lines(text) {
		number++
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			continue
		}
		value, ok := rawjson.Compact(line)
		if !ok {
			return nil, unreadable("NDJSON", number, fmt.Sprintf("it is not one whole JSON value, nested at most %d deep", rawjson.MaxDepth))
		}
		list = rawjson.AppendChild(list, nil, value)
	}
	return append(list, ']'), nil
}
