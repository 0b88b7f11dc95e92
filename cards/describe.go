package cards

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hookcard/hookcard/cards/document"
)

const relativeTimeHint = "Or now, now+2h, now-7d."

// Description returns what the model reads of the tool.
func (t *Tool) Description() string {
	route := t.Route
	return joinGiven("\n\n",
		labelled("", route.Description, ""),
		labelled("WHEN TO USE:\n", route.WhenToUse, ""),
		labelled("RESPONSE:\n", route.ResponseDescription, ""),
		labelled("DEPENDS ON: call first: ", strings.Join(t.Card.ToolNames(route.DependsOn), ", "), ""),
		labelled("AFTER THIS: consider calling: ", strings.Join(t.Card.ToolNames(route.Triggers), ", "), ""),
	)
}

// ToolNames returns the tools that these names refer to. A name of one of the card's own routes
// gets the card's prefix; any other is taken as a tool's full name.
func (c *Card) ToolNames(references []string) []string {
	names := make([]string, len(references))
	for i, reference := range references {
		names[i] = ToolName(reference)
		if c.prefixed[slug(reference)] {
			names[i] = c.ToolName(reference)
		}
	}
	return names
}

func (p *Parameter) description() string {
	var file, choices, null string
	if p.Kind() == TypeFile {
		file = "The file's content, in base64."
	}
	if p.Kind() != TypeString {
		choices = oneOf(p.ValidValues)
	}
	if p.Nullable {
		null = "Send null to clear the value."
	}
	return joinGiven(" ",
		labelled("", cmp.Or(p.Description, p.Schema.Member("description").String()), ""),
		labelled("(", p.HowToObtain, ")"),
		file, null,
		labelled("Example: ", p.Example.String(), ""),
		choices,
	)
}

// oneOf stands in for an enum that is not of strings, which Gemini rejects.
func oneOf(values []*document.Node) string { return labelled("One of: ", ListValues(values), "") }

// ListValues returns values as typed, separated by commas.
func ListValues(values []*document.Node) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = value.String()
	}
	return joinGiven(", ", texts...)
}

func labelled(before, text, after string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return ""
	}
	return before + text + after
}

// withFullStop ends a text that another sentence will follow.
func withFullStop(text string) string {
	text = strings.TrimSpace(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	if text == "" || unicode.Is(unicode.Sentence_Terminal, last) {
		return text
	}
	return text + "."
}

func joinGiven(separator string, texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), separator)
}
