package rawjson

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"
)

func TestCompact(t *testing.T) {
	deep := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for text, want := range map[string]string{
		" {\"z\" : 1.10 ,\r\n\t\"a\": [ 9007199254740993, 1E+6, -0 ] } ": `{"z":1.10,"a":[9007199254740993,1E+6,-0]}`,
		`"\u00e9\/\ud83d\ude00\u003c\u0022\u0001\n"`:                     `"é/😀<\"\u0001\n"`,
		`"cut \ud83d"`:     "\"cut \uFFFD\"",
		`{"a":1,"a":2}`:    `{"a":1,"a":2}`,
		deep(MaxDepth):     deep(MaxDepth),
		deep(MaxDepth + 1): "",
	} {
		if got, _ := Compact([]byte(text)); string(got) != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

// agreesWithEncodingJSON checks the whole package against the standard library.
func agreesWithEncodingJSON(t interface{ Fatalf(string, ...any) }, text string) {
	compact, ok := Compact([]byte(text))
	if ok != json.Valid([]byte(text)) {
		t.Fatalf("%q: valid is %t", text, ok)
	}
	if !ok {
		return
	}
	var want any
	standard := json.NewDecoder(strings.NewReader(text))
	standard.UseNumber()
	_ = standard.Decode(&want)
	decoder := Decoder{Number: func(digits string) any { return json.Number(digits) }}
	if got := decoder.Decode(compact); !reflect.DeepEqual(got, want) {
		t.Fatalf("%q decodes to %#v, want %#v", text, got, want)
	}

	var indented bytes.Buffer
	_ = json.Indent(&indented, compact, "", "  ")
	chars := utf8.RuneCount(indented.Bytes())
	if got, ok := Indent(compact, chars); !ok || string(got) != indented.String() {
		t.Fatalf("%q indents to %q, want %q", text, got, indented.String())
	}
	if _, ok := Indent(compact, chars-1); ok {
		t.Fatalf("%q was indented past the limit", text)
	}

	var children []string
	for name, value := range Children(compact) {
		children = append(children, strings.TrimPrefix(string(name)+":"+string(value), ":"))
	}
	if (compact[0] == '[' || compact[0] == '{') && strings.Join(children, ",") != string(compact[1:len(compact)-1]) {
		t.Fatalf("%q has the children %q", text, children)
	}

	object, _ := want.(map[string]any)
	for name, value := range object {
		list, isList := value.([]any)
		member, items := MemberItems(compact, name)
		if !bytes.Equal(member, Member(compact, name)) || len(items) != len(list) || isList && !bytes.Equal(Array(items), member) {
			t.Fatalf("%q has under %q the member %s, with the items %q", text, name, member, items)
		}
	}
}

func TestAgreesWithEncodingJSON(t *testing.T) {
	const sample = `{"a b":[1,-0.5e+3,true,false,null,[],{}], "é\n\"":{"long enough for a word":"\u00e9\\\/,:]}"},"":[[0]],"rows":[{"a":1,"b":[1]},{"a":1,"b":[1]},{"a":12,"b":[1,2]},{"a":{"a":12}}]}`
	property.Check(t, func(t *rapid.T) {
		agreesWithEncodingJSON(t, sample)
		for range 20 {
			chars := []rune(sample)
			at := rapid.IntRange(0, len(chars)-1).Draw(t, "at")
			put := rapid.SampledFrom([]string{"", " ", "\n", "\x00", `"`, `\`, ",", ":", "0", "-", ".", "e", "u", "[", "]", "{", "}"}).Draw(t, "put")
			agreesWithEncodingJSON(t, string(chars[:at])+put+string(chars[at+1:]))
			agreesWithEncodingJSON(t, string(chars[:at])+put+string(chars[at:]))
			agreesWithEncodingJSON(t, string(chars[:at]))
		}
	})
}

func FuzzCompact(f *testing.F) {
	for _, seed := range []string{`{"a":[1,"\u00e9",{}]}`, `{"a":[1],"ab":[],"a":2}`, "-", "1.", "1e", "01", "-.5", "1.e3", `"\ud83d\u12"`, `"\`, "tru", "[1,]", "", " 0 "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) && strings.Count(text, "[")+strings.Count(text, "{") <= MaxDepth {
			agreesWithEncodingJSON(t, text)
		}
	})
}

// BenchmarkCompact shows whether Compact still earns its place beside jsontext, on 100 KB.
func BenchmarkCompact(b *testing.B) {
	const row = `{"id":"row-0001-ok","region":"north-west","product":"Fountain pen","units":100,"revenue":10000.25}`
	compact := []byte("[" + strings.Repeat(row+",", 999) + row + "]")
	indented, _ := Indent(compact, 10*len(compact))
	for name, text := range map[string][]byte{"compact": compact, "indented": indented} {
		b.Run(name+"/Compact", func(b *testing.B) {
			for b.Loop() {
				Compact(text)
			}
		})
		b.Run(name+"/jsontext", func(b *testing.B) {
			for b.Loop() {
				_, _ = jsontext.AppendFormat(nil, text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
			}
		})
	}
}
