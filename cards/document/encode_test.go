package document_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"

	"github.com/hookcard/hookcard/cards/document"
)

func TestWrittenYAMLReadsBackTheSame(t *testing.T) {
	pieces := []string{
		"a", "é", "😀", " ", "\t", "\n", "\r", "\x01", "\u0085", "\u2028", "\uFEFF", ": ", " #", "- ", ",", "?", "!", "&", "*", "|", "'", `"`, `\`,
		"{{", "}", "[", "<<", "---", "~", "null", "TRUE", "tRue", "no", "007", "1e999", "1.10", "2026-01-02",
	}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6), func(p []string) string { return strings.Join(p, "") })
	property.Check(t, func(t *rapid.T) {
		root := &document.Node{Kind: document.Map}
		for _, key := range rapid.SliceOfNDistinct(text, 1, 12, rapid.ID).Draw(t, "keys") {
			value := document.Text(text.Draw(t, "value"))
			if rapid.Bool().Draw(t, "in a list") {
				value = &document.Node{Kind: document.List, Children: []*document.Node{value, {Kind: document.Number, Text: "1e999"}, {}}}
			}
			value.Key, root.Children = key, append(root.Children, value)
		}
		written, err := document.MarshalYAML(root.YAML())
		if err != nil {
			t.Fatal(err)
		}
		read, err := document.Parse("card.yaml", written)
		if err != nil || read[0].String() != root.String() {
			t.Fatalf("wrote %s as\n%s\nand read %v, %v", root, written, read, err)
		}
	})
}
