package document_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"

	"github.com/hookcard/hookcard/cards/document"
)

func asJSON(file, text string) (string, error) {
	documents, err := document.Parse(file, []byte(text))
	var all []string
	for _, n := range documents {
		all = append(all, string(n.AppendJSON(nil)))
	}
	return strings.Join(all, " "), err
}

func TestParse(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a: é\r\n")
	if err != nil {
		t.Fatal(err)
	}
	tests := []struct{ name, file, text, want string }{
		{"order and digits", "a.yaml", "z: 1.10\na: 12345678901234567890123\nm: 1e6", `{"z":1.10,"a":12345678901234567890123,"m":1e6}`},
		{"scalars as typed", "a.yaml", "[007, 0x1F, NO, 2024-01-02, True, ~, '1', !!str 2]", `["007","0x1F","NO","2024-01-02",true,null,"1","2"]`},
		{"byte-order mark", "a.yaml", "\uFEFFa: 1", `{"a":1}`},
		{"UTF-16", "a.yaml", wide, `{"a":"é"}`},
		{"several documents", "a.yaml", "---\na: 1\n---\n---\nb: 2\n", `{"a":1} {"b":2}`},
		{"only comments", "a.yaml", "# nothing\n", ""},
		{"empty JSON", "a.json", " \n", ""},
		{"merge keys", "a.yaml", "x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {<<: [*x, *y], a: 3}", `{"x":{"a":1,"b":1},"y":{"b":2,"c":2},"z":{"b":1,"c":2,"a":3}}`},
		{"tabs in JSON", "a.JSON", "\uFEFF{\r\n\t\"a\": [1.10, null]\r\n}", `{"a":[1.10,null]}`},
		{"JSON in a YAML file", "a.yml", `{"a": "\ud83d\udce6"}`, `{"a":"📦"}`},
		{"100 deep", "a.json", strings.Repeat("[", 100) + strings.Repeat("]", 100), strings.Repeat("[", 100) + strings.Repeat("]", 100)},
		{"100 deep in YAML", "a.yaml", strings.Repeat("- ", 100) + "a", strings.Repeat("[", 100) + `"a"` + strings.Repeat("]", 100)},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got, err := asJSON(tt.file, tt.text); err != nil || got != tt.want {
				t.Errorf("got %s, %v; want %s", got, err, tt.want)
			}
		})
	}
}

func TestParseErrors(t *testing.T) {
	bomb := []byte("a0: &a0 [1,1,1,1,1,1,1,1,1]\n")
	for i := 1; i < 12; i++ {
		bomb = fmt.Appendf(bomb, "a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	tests := []struct{ name, file, text, at, says string }{
		{"Latin-1", "a.yaml", "a: 1\nb: S\xe3o", "2:5", "save the file as UTF-8"},
		{"tab", "a.yaml", "a:\n\tb: 1", "2:1", "not tabs"},
		{"non-breaking space", "a.yaml", "a:\u00a0x\nb:\n  c: 1", "1:3", "non-breaking space"},
		{"fence", "a.yaml", "```yaml\na: 1\n```", "1:1", "Markdown"},
		{"two placeholders", "a.yaml", "a: 1\nq: {{a}}..{{b}}", "2:", "put the value in quotes"},
		{"placeholder in brackets", "a.yaml", "a: {b: 1,\n  c: ${C},\n  d: 2}", "2:", "put the value in quotes"},
		{"indented too far", "a.yaml", "a:\n  b: 1\n   path: /x/{{id}}", "3:", "check the indentation"},
		{"indented too little", "a.yaml", "a:\n  b: 1\n auth: {type: bearer, token: \"${T}\"}", "3:", "check the indentation"},
		{"open quote", "a.yaml", "a: \"x\nb: 1\nc: 2\n", "1:4", "close the quote"},
		{"colon in text", "a.yaml", "a: note: this", "1:8", "put the value in quotes"},
		{"tag", "a.yaml", "a: !secret token", "1:4", "tag"},
		{"alias bomb", "a.yaml", string(bomb), "6:", "aliases expand past the limit of 16 MiB"},
		{"alias cycle", "a.yaml", "a: &a [*a]", "1:", "nesting"},
		{"101 deep", "a.json", strings.Repeat("[", 101) + strings.Repeat("]", 101), "1:101", "limit of 100"},
		{"101 deep in YAML", "a.yaml", strings.Repeat("- ", 101) + "a", "1:201", "limit of 100"},
		{"trailing comma", "a.json", "{\n\"é\": 1,\n}", "2:7", "remove it"},
		{"comment", "a.json", "{\n// a\n}", "2:1", "comment"},
		{"curly quotes", "a.json", "{“a”: 1}", "1:2", "straight double quotes"},
		{"cut short", "a.json", `{"a": `, "1:7", "ends too soon"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := document.Parse(tt.file, []byte(tt.text))
			if err == nil || !strings.HasPrefix(err.Error(), tt.file+":"+tt.at) || !strings.Contains(err.Error(), tt.says) {
				t.Errorf("got %v; want %q at %s", err, tt.says, tt.at)
			}
		})
	}
}

func jsonValue(depth int) *rapid.Generator[json.RawMessage] {
	return rapid.Custom(func(t *rapid.T) json.RawMessage {
		marshal := func(data []byte, err error) json.RawMessage {
			if err != nil {
				t.Fatal(err)
			}
			return data
		}
		switch rapid.IntRange(0, min(3, 1+depth)).Draw(t, "kind") {
		case 0:
			return json.RawMessage(rapid.StringMatching(`true|false|null|-?[1-9][0-9]{0,30}(\.[0-9]{1,5})?`).Draw(t, "scalar"))
		case 1:
			return marshal(json.Marshal(rapid.String().Draw(t, "string")))
		case 2:
			return marshal(json.Marshal(rapid.SliceOfN(jsonValue(depth-1), 1, 4).Draw(t, "list")))
		}
		return marshal(json.Marshal(rapid.MapOfN(rapid.String(), jsonValue(depth-1), 0, 4).Draw(t, "map")))
	})
}

func TestAnyJSONComesBackTheSame(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		want := jsontext.Value("[" + string(jsonValue(3).Draw(t, "value")) + "]")
		got, err := asJSON("a.json", string(want))
		if formatErr := want.Format(); err != nil || formatErr != nil || got != string(want) {
			t.Fatalf("got %s, %v; want %s", got, err, want)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("a: &a {b: [1, '2']}\nc: {<<: *a}\n---\n- {{x}}", false)
	f.Add(`{"a": [1.10, "\u00e9", null]}`, true)
	f.Fuzz(func(t *testing.T, text string, isJSON bool) {
		documents, err := document.Parse(map[bool]string{true: "a.json", false: "a.yaml"}[isJSON], []byte(text))
		if problem, ok := errors.AsType[document.Problem](err); err != nil && (!ok || problem.Line < 1 || problem.Column < 1) {
			t.Fatalf("an error without a position: %v", err)
		}
		for _, n := range documents {
			if written := n.AppendJSON(nil); !json.Valid(written) {
				t.Fatalf("not JSON: %s", written)
			}
		}
	})
}
