package template_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/internal/property"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"plain $${A} {{'{{'}}":        "",
		"/a/{{ id }}/${B:-c}":         "{{ id }}=id|${B:-c}=B:c",
		"{{a} then ${file:k.pem}":     "broken {{a=a|${file:k.pem}=k.pem",
		"{{first name}} ${ {{last}}":  "broken {{first=first|broken ${ =|{{last}}=last",
		`{"n": {{{n}}}, "p": ${{p}}}`: "{{n}}=n|{{p}}=p",
	} {
		var found []string
		for _, slot := range template.Find(text) {
			shown := text[slot.Start:slot.End] + "=" + slot.Text
			if start, end := slot.DefaultSpan(); start < end {
				shown += ":" + text[start:end]
			}
			if slot.Broken {
				shown = "broken " + shown
			}
			found = append(found, shown)
		}
		if got := strings.Join(found, "|"); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestFindAgreesWithParse(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"{{", "}}", "${", "}", "{", "$", "a", ":-", " ", "'"}))
	property.Check(t, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "pieces"), "")
		var found []template.Part
		isBroken := false
		for _, slot := range template.Find(text) {
			found = append(found, slot.Part)
			isBroken = isBroken || slot.Broken
		}
		parts, err := template.Parse(text)
		parts = slices.DeleteFunc(parts, func(part template.Part) bool { return part.Kind == template.Literal })
		if isBroken != (err != nil) || err == nil && !slices.Equal(found, parts) {
			t.Fatalf("%q: found %v, parsed %v, %v", text, found, parts, err)
		}
	})
}
