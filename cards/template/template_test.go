package template_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
)

func show(parts []template.Part) string {
	var shown strings.Builder
	for _, part := range parts {
		fmt.Fprintf(&shown, [...]string{"'%s'", "<%s>", "env(%s)", "file(%s)"}[part.Kind], part.Text)
		if part.HasDefault {
			shown.WriteString("or(" + part.Default + ")")
		}
	}
	return shown.String()
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "",
		"/a/{{ id }}/{b}":           "'/a/'<id>'/{b}'",
		"${A}${B:-x:-y}${C:-}":      "env(A)env(B)or(x:-y)env(C)or()",
		"${file:../k.pem}":          "file(../k.pem)",
		"$${A} $5 $$":               "'${A} $5 $$'",
		"${{price}}":                "'$'<price>",
		`{"a":{"b":{{x}}}}`:         `'{"a":{"b":'<x>'}}'`,
		"{{{x}}}":                   "'{'<x>'}'",
		"{{'{{'}} states('sun') }}": "'{{ states('sun') }}'",
	} {
		if parts, err := template.Parse(text); err != nil || show(parts) != want {
			t.Errorf("%q: got %s, %v; want %s", text, show(parts), err, want)
		}
	}
	for _, text := range []string{"{{a", "{{}}", "{{first name}}", "${", "${}", "pa${ss word}", "${A:-${B}}", "${file:}"} {
		if _, err := template.Parse(text); err == nil || strings.Contains(err.Error(), "word") {
			t.Errorf("%q: got %v; want an error that quotes nothing", text, err)
		}
	}
}

func escapedIsLiteral(text string) error {
	parts, err := template.Parse(template.Escape(text))
	if err != nil || text != "" && show(parts) != "'"+text+"'" {
		return fmt.Errorf("%q came back as %s: %w", text, show(parts), err)
	}
	return nil
}

func TestEscapedTextStaysText(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		if err := escapedIsLiteral(rapid.StringOf(rapid.SampledFrom([]rune("${}'a:-"))).Draw(t, "text")); err != nil {
			t.Fatal(err)
		}
	})
}

func showTree(tree *template.Tree) string {
	shown := show(tree.Parts)
	if tree.Bare {
		shown = "bare" + shown
	}
	if tree.Kind >= document.List {
		var children []string
		for _, child := range tree.Children {
			children = append(children, showTree(child))
		}
		shown = "[" + strings.Join(children, " ") + "]"
	}
	if tree.Key != nil {
		return show(tree.Key) + "=" + shown
	}
	return shown
}

func TestFromJSON(t *testing.T) {
	for text, want := range map[string]string{
		`{"a": "{{s}}", "b": {{n}}, "c": [1.10, "x\"{{s}}\\"]}`: `['a'=<s> 'b'=bare<n> 'c'=['1.10' 'x"'<s>'\']]`,
		`{"{{k}}": ${N}}`:          "[<k>=bareenv(N)]",
		"[\"\uE000\\ue001{{s}}\"]": "['\uE000\uE001'<s>]",
	} {
		if tree, err := template.FromJSON(text); err != nil || showTree(tree) != want {
			t.Errorf("%s: got %v; want %s", text, err, want)
		}
	}
	for text, want := range map[string]string{
		"{\n\"a\": {{a}},\n}":   ":2:",
		`{"a": {{a}}{{b}}}`:     "not valid JSON",
		`{"a": "\{{a}}"}`:       "not valid JSON",
		`{"a": 1, "a": {{a}}}`:  "given twice",
		`{"a": 1} {"b": {{b}}}`: "not one JSON value",
	} {
		if _, err := template.FromJSON(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want %q", text, err, want)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add(`{"a": "{{s}} ${B:-c}", "n": [{{n}}, "$${x}"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if err := escapedIsLiteral(text); err != nil {
			t.Fatal(err)
		}
		tree, err := template.FromJSON(text)
		if err != nil {
			return
		}
		parts, _ := template.Parse(text)
		if got, want := slotsInTree(tree), slots(parts); got != want {
			t.Fatalf("the tree has %d slots, and the text %d", got, want)
		}
	})
}

func slots(parts []template.Part) (n int) {
	for _, part := range parts {
		if part.Kind != template.Literal {
			n++
		}
	}
	return n
}

func slotsInTree(tree *template.Tree) int {
	n := slots(tree.Key) + slots(tree.Parts)
	for _, child := range tree.Children {
		n += slotsInTree(child)
	}
	return n
}
