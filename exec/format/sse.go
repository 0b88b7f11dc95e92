package format

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/tmaxmax/go-sse"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/rawjson"
)

// readSSE returns a list of {event, data}, with data parsed where it is JSON.
func readSSE(text []byte, limit valueLimit) ([]byte, error) {
	// The body is whole, so its last event counts even without the blank line that should end it.
	const blankLine = "\n\n"
	stream := io.MultiReader(bytes.NewReader(text), strings.NewReader(blankLine))
	list := append(make([]byte, 0, len(text)), '[')
	for event, err := range sse.Read(stream, &sse.ReadConfig{MaxEventSize: len(text) + 2*len(blankLine)}) {
		if err != nil {
			return nil, err
		}
		if event.Type == "" && event.Data == "" {
			continue // it only sets an id
		}
		list = append(rawjson.AppendComma(list), `{"event":`...)
		list = document.AppendQuoted(list, cmp.Or(event.Type, "message"))
		list = append(list, `,"data":`...)
		if value, ok := rawjson.Compact([]byte(event.Data)); ok {
			list = append(list, value...)
		} else {
			list = document.AppendQuoted(list, event.Data)
		}
		list = append(list, '}')
		if err := limit.check(len(list)); err != nil {
			return nil, err
		}
	}
	if len(list) == len("[") {
		// Unknown lines are skipped, so any other text would pass for a stream without events.
		if line := firstForeignLine(text); line > 0 {
			return nil, unreadable("SSE", line, "it is neither a field nor a comment")
		}
	}
	return append(list, ']'), nil
}

// firstForeignLine returns the number of the first line that is no part of an event stream, or 0.
func firstForeignLine(text []byte) int {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		name, _, _ := bytes.Cut(bytes.TrimSpace(line), []byte(":"))
		if !slices.Contains([]string{"", "data", "event", "id", "retry"}, string(name)) {
			return number
		}
	}
	return 0
}
