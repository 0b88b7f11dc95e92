package search

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
)

const defaultLimit = 5

// Tool is one entry of a catalogue.
type Tool struct {
	Source *cards.Tool // never nil
	Schema []byte      // the published input schema: only what the model may fill

	ReadOnly, Paged, NeedsApproval bool
}

// Catalog finds and describes tools. It never changes, so it is safe for concurrent use.
type Catalog struct {
	tools []Tool
	index *Index
}

// NewCatalog indexes the tools, and keeps the slice.
func NewCatalog(tools []Tool) *Catalog {
	documents := make([]Document, len(tools))
	for i, tool := range tools {
		route := tool.Source.Route
		var parameters []string
		for _, parameter := range route.Parameters {
			parameters = append(parameters, parameter.Name, parameter.Description, cards.ListValues(parameter.ValidValues))
		}
		documents[i] = Document{Name: tool.Source.Name, Description: route.Description, WhenToUse: route.WhenToUse, Parameters: strings.Join(parameters, " ")}
	}
	return &Catalog{tools: tools, index: New(documents)}
}

// Rank returns the indexes of the tools that Search describes, the best first.
func (c *Catalog) Rank(query string, limit int) []int {
	for i, tool := range c.tools {
		if tool.Source.Name == query {
			return []int{i}
		}
	}
	return c.index.Find(query, cmp.Or(limit, defaultLimit))
}

// Search returns the text that the model reads. A limit of 0 is the default.
func (c *Catalog) Search(query string, limit int) string {
	var lines []string
	for place, i := range c.Rank(query, limit) {
		route := c.tools[i].Source.Route
		summary, _, _ := strings.Cut(route.Description, "\n")
		lines = append(lines, Signature(c.tools[i])+" "+summary)
		if place == 0 && route.Returns != "" {
			lines = append(lines, "  returns "+route.Returns)
		}
	}
	if lines == nil {
		return "[No tool matches. Try other words.]"
	}
	return strings.Join(lines, "\n")
}

// Signature returns the tool's name and arguments on one line.
func Signature(tool Tool) string {
	required := map[string]bool{}
	for _, name := range gjson.GetBytes(tool.Schema, "required").Array() {
		required[name.Str] = true
	}
	var arguments []string
	for name, schema := range gjson.GetBytes(tool.Schema, "properties").ForEach {
		text := name.Str
		if !required[name.Str] {
			text += "?"
		}
		if kind := schema.Get("type").Str; kind != "" && kind != cards.TypeString {
			text += ": " + kind
		}
		arguments = append(arguments, text)
	}
	return tool.Source.Name + "(" + strings.Join(arguments, ", ") + ")"
}
