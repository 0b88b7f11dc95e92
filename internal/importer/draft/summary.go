package draft

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Summary is what a person must know about an import.
type Summary struct {
	Routes    int        `json:"routes"`
	LeftOut   []Omission `json:"leftOut"`
	Variables []Variable `json:"variables"`
	Notes     []string   `json:"notes"`
}

// Omission is an operation that got no route.
type Omission struct {
	Operation string `json:"operation"`
	Reason    string `json:"reason"`
}

// Variable is a value that the cards need.
type Variable struct {
	Name    string `json:"name"`
	Purpose string `json:"purpose"`
	IsFlag  bool   `json:"isFlag"` // given with --var, not in the environment
}

// String returns the summary for a terminal.
func (s *Summary) String() string {
	var text strings.Builder
	if s.Routes == 1 {
		text.WriteString("Imported 1 route.\n")
	} else {
		fmt.Fprintf(&text, "Imported %d routes.\n", s.Routes)
	}
	text.WriteString(s.Omissions())
	if len(s.Variables) > 0 {
		text.WriteString("Variables to set:\n")
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, v := range s.Variables {
		if v.IsFlag {
			v.Name = "--var " + v.Name + "=VALUE"
		}
		fmt.Fprintf(table, "  %s\t%s\n", v.Name, printable(v.Purpose))
	}
	table.Flush()
	for _, note := range s.Notes {
		fmt.Fprintf(&text, "Note: %s\n", printable(note))
	}
	return text.String()
}

// Omissions returns the part of String that lists what was left out.
func (s *Summary) Omissions() string {
	if len(s.LeftOut) == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Left out %d:\n", len(s.LeftOut))
	for _, o := range s.LeftOut {
		fmt.Fprintf(&text, "  %s: %s\n", printable(o.Operation), printable(o.Reason))
	}
	return text.String()
}

// printable keeps a source's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, Redact(text))
}
