package cardtext

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/property"
)

func value(t testing.TB, json string) *document.Node {
	t.Helper()
	if json == "" {
		return nil
	}
	nodes, err := document.ParseJSON("", []byte(json))
	if err != nil {
		t.Fatal(err)
	}
	return nodes[0]
}

func TestApply(t *testing.T) {
	for _, c := range []struct{ name, text, path, value, after, want string }{
		{name: "scalar keeps comment and spacing", text: "# é\na:   old  # why\nb: 1\n", path: "a", value: `"new"`, want: "# é\na:   new  # why\nb: 1\n"},
		{name: "after other letters", text: "a: {é: ü, b: old}\n", path: "a/b", value: `"x, y"`, want: "a: {é: ü, b: \"x, y\"}\n"},
		{name: "keeps quotes", text: "a: 'old'\n", path: "a", value: `"it's"`, want: "a: 'it''s'\n"},
		{name: "but not those of an empty text", text: "a: \"\"\n", path: "a", value: `"b"`, want: "a: b\n"},
		{name: "quotes a placeholder", text: "a: b\n", path: "a", value: `"{{x}}"`, want: "a: \"{{x}}\"\n"},
		{name: "other spelling", text: "when_to_use: a\n", path: "whenToUse", value: `"b"`, want: "when_to_use: b\n"},
		{name: "header names are exact", text: "headers:\n  a_b: 1\n", path: "headers", value: `{"a_b":1,"a-b":"x"}`, want: "headers:\n  a_b: 1\n  a-b: x\n"},
		{name: "to a block", text: "- a: b\n  c: d\n", path: "0/a", value: `"x\n\ny"`, want: "- a: |-\n    x\n\n    y\n  c: d\n"},
		{name: "lines before a comment", text: "a: b # c\n", path: "a", value: `"x\ny"`, want: "a: \"x\\ny\" # c\n"},
		{name: "a block stays one", text: "a: >\n  one\n  two\n\n# c\nb: 1\n", path: "a", value: `"x"`, want: "a: >-\n  x\n\n# c\nb: 1\n"},
		{name: "a folded block keeps its breaks", text: "a: >\n  öne two\n  three four\n  five\n", path: "a", value: `"öne two three, and four five\n"`, want: "a: >\n  öne two\n  three, and four\n  five\n"},
		{name: "a literal block gets a line", text: "a: |\n    {\n      x\n    }\n", path: "a", value: `"{\n  x\n\n  y \n}\n"`, want: "a: |\n    {\n      x\n\n      y \n    }\n"},
		{name: "a block ends in a space", text: "a: |\n  x\n  y\n", path: "a", value: `"x\ny "`, want: "a: |-\n  x\n  y \n"},
		{name: "a wrapped text keeps its breaks", text: "a: one\n  two\n", path: "a", value: `"one two three"`, want: "a: one\n  two three\n"},
		{name: "an equal value changes nothing", text: "a: {b:   'x', c: [ 1 ]}\n", path: "a", value: `{"b":"x","c":[1]}`, want: "a: {b:   'x', c: [ 1 ]}\n"},
		{name: "only what differs in a mapping", text: "a:\n  b: 'x' # c\n  d:\n    - 1\n  e: 2\n", path: "a", value: `{"b":"y","n":0,"d":[1,2]}`, want: "a:\n  b: 'y' # c\n  \"n\": 0\n  d:\n    - 1\n    - 2\n"},
		{name: "brackets stay brackets", text: "a: {b: 1, c: 2}\n", path: "a", value: `{"c":2,"b":1}`, want: "a: {c: 2, b: 1}\n"},
		{name: "folded plain", text: "a: one\n  two\nb: 1\n", path: "a", value: `"x"`, want: "a: x\nb: 1\n"},
		{name: "empty value", text: "a: # c\nb: 1\n", path: "a", value: `"x"`, want: "a: x # c\nb: 1\n"},
		{name: "new key in order", text: "- name: a # n\n  # about path\n  path: /\n", path: "0/enabled", value: `false`, after: "name", want: "- name: a # n\n  enabled: false\n  # about path\n  path: /\n"},
		{name: "no last line break", text: "a: 1", path: "b/c", value: `2`, want: "a: 1\nb:\n  c: 2"},
		{name: "new key in brackets", text: "a: {b: 1} # c\n", path: "a/d", value: `"e"`, want: "a: {b: 1, d: e} # c\n"},
		{name: "new item", text: "a:\n- {b: 1} # c\nd: 2\n", path: "a/-", value: `{"b":2}`, want: "a:\n- {b: 1} # c\n- {b: 2}\nd: 2\n"},
		{name: "first item", text: "a: []\n", path: "a/-", value: `{"b":2}`, want: "a:\n  - {b: 2}\n"},
		{name: "digits stay", text: "a: 1\n", path: "a", value: `12345678901234567890.10`, want: "a: 12345678901234567890.10\n"},
		{name: "second document", text: "---\n---\na: 1\n---\na: 2\n", path: "1:a", value: `3`, want: "---\n---\na: 1\n---\na: 3\n"},
		{name: "override a merge", text: "x: &x {a: 1}\nb:\n  <<: *x\n", path: "b/a", value: `2`, want: "x: &x {a: 1}\nb:\n  <<: *x\n  a: 2\n"},
		{name: "replace an alias", text: "x: &x 1\nb: *x\n", path: "b", value: `2`, want: "x: &x 1\nb: 2\n"},
		{name: "rename", text: "h:\n  a: 1 # c\n", path: "h", value: `{"X-B":"1"}`, want: "h:\n  X-B: 1 # c\n"},
		{name: "remove a line", text: "a: 1\n# keep\nb: 2\nc: 3\n", path: "b", want: "a: 1\n# keep\nc: 3\n"},
		{name: "remove before a comment", text: "a: 1\nb: 2 # keep\n", path: "b", want: "a: 1\n# keep\n"},
		{name: "remove after a dash", text: "- a: 1\n  b: 2\n", path: "0/a", want: "- b: 2\n"},
		{name: "remove an item", text: "- a: 1\n\n- a: 2\n  b: 3\n\n- a: 4\n", path: "1", want: "- a: 1\n\n- a: 4\n"},
		{name: "remove what is left empty", text: "a: 1\nh:\n  b: 2\n", path: "h/b", want: "a: 1\n"},
		{name: "remove in brackets", text: "a: {b: 1, c: 2}\n", path: "a/b", want: "a: {c: 2}\n"},
		{name: "remove what is absent", text: "a: 1\n", path: "b/c", want: "a: 1\n"},
		{name: "keys in other letters", text: "名前: 1\n'住所': 2\n", path: "住所", value: `3`, want: "名前: 1\n'住所': 3\n"},
		{name: "comment on a block's header", text: "a: | # c\n  #x\n", path: "a", value: `"y"`, want: "a: |- # c\n  y\n"},
		{name: "comments in a list that is replaced", text: "a:\n  b:\n    - x # c\n    - z # d\n", path: "a/b", value: `"w"`, want: "a:\n  # c\n  # d\n  b: w\n"},
		{name: "comment in brackets stays with its key", text: "a: {\n  b: 1 # c\n}\n", path: "a/d", value: `2`, want: "a: {\n  b: 1, # c\n  d: 2,\n}\n"},
		{name: "remove a line in brackets", text: "a: [\n  1, # c\n  2 # d\n]\n", path: "a/1", want: "a: [\n  1, # c\n]\n"},
		{name: "an item takes only its own comments", text: "- a: 1 # c\n  b: 2 # d\n# keep\n- a: 3\n", path: "0", want: "# keep\n- a: 3\n"},
		{name: "JSON on lines", text: "{\n  \"a\": 1,\n  \"b\": 2\n}", path: "b", want: "{\n  \"a\": 1\n}"},
		{name: "JSON", text: "{\n\t\"a\": \"\\ud83d\\ude00\",\n\t\"b\": 1.0\n}", path: "c/-", value: `"x"`, after: "a", want: "{\n\t\"a\": \"\\ud83d\\ude00\",\n\t\"c\": [\n\t\t\"x\"\n\t],\n\t\"b\": 1.0\n}"},
		{name: "JSON on one line", text: `{"a":{"b":1,"c":2}}`, path: "a/c", want: `{"a":{"b":1}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			number, path, numbered := strings.Cut(c.path, ":")
			if !numbered {
				number, path = "0", c.path
			}
			edit := Edit{Path: strings.Split(number+"/"+path, "/"), Value: value(t, c.value), After: strings.Fields(c.after)}
			if got, err := Apply("card.yaml", c.text, edit); err != nil || got != c.want {
				t.Errorf("got %q, %v\nwant %q", got, err, c.want)
			}
		})
	}
}

func TestApplyRefusesToChangeWhatAnAnchorShares(t *testing.T) {
	for _, path := range [][]string{{"0", "x", "a"}, {"0", "y", "a"}} {
		if got, err := Apply("card.yaml", "x: &x {a: 1}\ny: *x\n", Edit{Path: path, Value: value(t, "2")}); !errors.Is(err, errNotEditable) {
			t.Errorf("%v: got %q, %v", path, got, err)
		}
	}
}

func TestAnyTextCanBeSetAnywhere(t *testing.T) {
	const text = "# top\na: plain # one\nb: {c: 'x', d: [1]} # two\ne:\n  - f: |\n      block\n    g: \"q\"\n# end\n"
	paths := []string{"a", "b/c", "b/d/-", "b/new", "e/0/f", "e/0/g", "e/0/new", "e/-", "new/deep"}
	property.Check(t, func(t *rapid.T) {
		path := strings.Split("0/"+rapid.SampledFrom(paths).Draw(t, "path"), "/")
		typed := rapid.StringOf(rapid.SampledFrom([]rune("a1 \n\t#:-{}[],'\"\\&*|>é😀"))).Draw(t, "typed")
		got, err := Apply("card.yaml", text, Edit{Path: path, Value: document.Text(typed)})
		for _, comment := range []string{"# top\n", "# one\n", "# two\n", "# end\n"} {
			if err != nil || !strings.Contains(got, comment) {
				t.Fatalf("%v, or %q is gone from\n%s", err, comment, got)
			}
		}
	})
}

func TestNoChangeToAFieldLosesAComment(t *testing.T) {
	const text = `#1
a: #2
  #3
  text #4
b: { #5
  c: 1, #6
  #7
  d: [1, #8
    2] #9
}
e: #10
  - f: | #11
      block
    #12
    g: "q" #13
    h: #14
      #15
      i: 1 #16
  - j: 1
    #17
    k:
      - 1 #18
      - 2 #19
`
	for path := range strings.FieldsSeq("a b b/c b/d b/d/- b/new e e/- e/0/f e/0/g e/0/h e/0/h/i e/0/new e/1/j e/1/k e/1/k/-") {
		for _, json := range []string{"", `"x"`, `"x\ny"`, `{"m":[1]}`} {
			got, err := Apply("card.yaml", text, Edit{Path: strings.Split("0/"+path, "/"), Value: value(t, json)})
			if err != nil || strings.Count(got, "#") != strings.Count(text, "#") {
				t.Errorf("%s = %s: %v\n%s", path, json, err, got)
			}
		}
	}
}

func TestAppend(t *testing.T) {
	for _, c := range [][3]string{
		{"a.yaml", "", "name: b\n"},
		{"a.yaml", "name: a # c", "name: a # c\n---\nname: b\n"},
		{"a.json", `{"name": "a"}`, "[\n{\"name\": \"a\"},\n{\n  \"name\": \"b\"\n}\n]\n"},
		{"a.json", "", "[\n  {\n    \"name\": \"b\"\n  }\n]\n"},
	} {
		if got, err := Append(c[0], c[1], "name: b\n"); err != nil || got != c[2] {
			t.Errorf("%q: got %q, %v", c[1], got, err)
		}
	}
}

func TestEncodingSurvives(t *testing.T) {
	for _, c := range [][2]string{
		{"a: 1\r\nb: 2\r\n", "a: 1\r\nb: 3\r\n"},
		{"a: 1\r\nc: 0\nb: 2\nd: 4\r\n", "a: 1\r\nc: 0\nb: 3\nd: 4\r\n"},
		{"\xef\xbb\xbfb: 2\n", "\xef\xbb\xbfb: 3\n"},
		{"\xff\xfe2\x00\r\x00\n\x00", "\xff\xfe3\x00\r\x00\n\x00"},
		{"\xfe\xff\x002", "\xfe\xff\x003"},
	} {
		text, err := Decode("card.yaml", []byte(c[0]))
		if err != nil || strings.Contains(text, "\r") {
			t.Fatalf("%q: %q, %v", c[0], text, err)
		}
		if got, err := Encode(strings.Replace(text, "2", "3", 1), []byte(c[0])); err != nil || string(got) != c[1] {
			t.Errorf("%q: got %q, %v", c[0], got, err)
		}
	}
}

func FuzzApply(f *testing.F) {
	f.Add("a: [b: c, {d}]\n? e\n: &f !!str g\n", "a", 1, "x")
	f.Fuzz(func(t *testing.T, text, key string, item int, typed string) {
		for _, edit := range []Edit{{Value: document.Text(typed)}, {newKey: typed}, {}} {
			edit.Path = []string{"0", key, strconv.Itoa(item)}
			if got, err := Apply("card.yaml", text, edit); err == nil {
				if _, err := document.Parse("card.yaml", []byte(got)); err != nil {
					t.Fatalf("%q no longer parses: %v", got, err)
				}
			}
		}
	})
}

func TestAnyMappingCanReplaceAnother(t *testing.T) {
	mapping := rapid.Custom(func(t *rapid.T) string {
		var members []string
		for _, key := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "a_b", "ab", "0"}), rapid.ID).Draw(t, "keys") {
			members = append(members, strconv.Quote(key)+":"+rapid.SampledFrom([]string{`1`, `"x"`, `null`, `[1]`, `[1,2]`, `{"a":1}`, `{"b":{}}`}).Draw(t, "value"))
		}
		return "{" + strings.Join(members, ",") + "}"
	})
	property.Check(t, func(rt *rapid.T) {
		text := "top: 1\n"
		for range 2 {
			wanted := value(t, mapping.Draw(rt, "mapping"))
			want := value(t, wanted.String())
			var err error
			text, err = Apply("card.yaml", text, Edit{Path: []string{"0", "body"}, Value: wanted})
			if err != nil {
				rt.Fatal(err)
			}
			if root, _ := Tree("card.yaml", text); !equal(Find(root, []string{"0", "body"}), want) {
				rt.Fatalf("got\n%s", text)
			}
		}
	})
}

func TestSharedPaths(t *testing.T) {
	got := SharedPaths("a: &a x\nb: *a\nc: &c {d: [1], e: 2}\nf: *c\ng: {<<: *c}\nh: &unused 1\n")
	if want := "[[0 a] [0 c] [0 f] [0 g d]]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestMerge(t *testing.T) {
	lines := func(letters string) string { return strings.Join(strings.Split(letters, ""), "\n") + "\n" }
	for _, c := range [][3]string{
		{"Xbcdefghijk", "abcdefghijY", "XbcdefghijY"},
		{"aXcdefghijk", "abYcdefghijk", "aXYcdefghijk"},
		{"acdefghijk", "abcdefghijkY", "acdefghijkY"},
		{"aXcdefghijk", "aXcdefghijk", "aXcdefghijk"},
		{"aXcdefghijk", "aYcdefghijk", ""},
		{"abXcdefghijk", "abYcdefghijk", ""},
		{"aefghijk", "abXdefghijk", ""},
	} {
		got, ok := Merge(lines("abcdefghijk"), lines(c[0]), lines(c[1]))
		if ok != (c[2] != "") || ok && got != lines(c[2]) {
			t.Errorf("%s and %s: got %q, %v", c[0], c[1], got, ok)
		}
	}
}
