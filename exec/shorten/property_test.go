package shorten_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/shorten"
	"github.com/hookcard/hookcard/internal/property"
)

func TestShortIsTrueOfTheWhole(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		checkShort(t, drawValue(t, 3), rapid.IntRange(3, 600).Draw(t, "room"))
	})
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"data":[{"id":1,"name":"a\u0001\n","tags":[1,2,3,4]},[],null],"next":"https://example.com/2"}`), uint16(60))
	f.Fuzz(func(t *testing.T, text []byte, room uint16) {
		if utf8.Valid(text) && !bytes.Contains(text, []byte("…")) {
			checkShort(t, text, max(3, int(room)))
		}
	})
}

func drawValue(t *rapid.T, depth int) []byte {
	var children [][]byte
	switch kind := rapid.IntRange(0, min(2*depth+1, 4)).Draw(t, "kind"); kind {
	case 0:
		scalars := []string{`null`, `false`, `0`, `1.10`, `9007199254740993`, `""`, `"https://example.com/1"`, `"2026-01-02T03:04:05Z"`}
		return []byte(rapid.SampledFrom(scalars).Draw(t, "scalar"))
	case 1:
		part := rapid.StringOfN(rapid.RuneFrom([]rune("ab é😀\"\\\n\x01")), 1, 5, -1).Draw(t, "text")
		quoted, _ := json.Marshal(strings.Repeat(part, rapid.IntRange(1, 80).Draw(t, "repeats")))
		return quoted
	case 2:
		for range rapid.IntRange(0, 8).Draw(t, "items") {
			children = append(children, drawValue(t, depth-1))
		}
		return fmt.Appendf(nil, "[%s]", bytes.Join(children, []byte(",")))
	}
	names := rapid.SampledFrom([]string{"id", "name", "state", "data", "url", "next_cursor", "errors", "body", "user", ""})
	for _, name := range rapid.SliceOfDistinct(names, rapid.ID).Draw(t, "names") {
		children = append(children, fmt.Appendf(nil, "%q:%s", name, drawValue(t, depth-1)))
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(children, []byte(",")))
}

type failer interface {
	Fatalf(format string, args ...any)
}

func checkShort(t failer, text []byte, room int) {
	whole, ok := rawjson.Compact(text)
	if !ok {
		return
	}
	short := shorten.JSON(whole, room)
	if !json.Valid(short.JSON) || !utf8.Valid(short.JSON) || utf8.RuneCount(short.JSON) > room || short.Shown > short.Items {
		t.Fatalf("in room %d, %s became %d of %d in %s", room, whole, short.Shown, short.Items, short.JSON)
	}
	if !isPartOf(short.JSON, whole, short) {
		t.Fatalf("%s is not true of %s", short.JSON, whole)
	}
}

// isPartOf reports whether part says nothing that whole does not, and owns up to every cut.
func isPartOf(part, whole []byte, short shorten.Short) bool {
	switch {
	case bytes.Equal(part, whole), string(part) == `"…"`:
		return true
	case part[0] != whole[0]:
		return false
	case part[0] == '"':
		start, isCut := bytes.CutSuffix(part, []byte(`…"`))
		return isCut && bytes.HasPrefix(whole, start)
	case part[0] == '[':
		return isPartOfList(children(part), children(whole), short)
	case part[0] == '{':
		return len(part) > len("{}") && isPartOfObject(children(part), children(whole), short)
	}
	return false
}

func isPartOfList(part, whole []child, short shorten.Short) bool {
	last := len(part) - 1
	switch {
	case last >= 0 && string(part[last].value) == fmt.Sprintf(`"… %d more"`, len(whole)-last):
		part = part[:last]
	case len(part) != len(whole) && (len(part) != short.Shown || len(whole) != short.Items):
		return false
	}
	for i, item := range part {
		if !isPartOf(item.value, whole[i].value, short) {
			return false
		}
	}
	return true
}

func isPartOfObject(part, whole []child, short shorten.Short) bool {
	for _, member := range part {
		i := slices.IndexFunc(whole, func(original child) bool {
			return original.name == member.name && isPartOf(member.value, original.value, short)
		})
		if i < 0 {
			return member.name == `"…"`
		}
		neverCut := member.name == `"id"` || member.name == `"next_cursor"`
		if neverCut && len(member.value) > len(`"…"`) && bytes.HasSuffix(member.value, []byte(`…"`)) {
			return false
		}
		whole = whole[i+1:] // the order stays
	}
	return true
}

type child struct {
	name  string
	value []byte
}

func children(json []byte) (all []child) {
	for name, value := range rawjson.Children(json) {
		all = append(all, child{string(name), value})
	}
	return all
}
