package console

import (
	"context"
	"fmt"
	"slices"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/internal/console/cardtext"
	"github.com/hookcard/hookcard/mcpserver"
)

type toolRequest struct {
	ID string `json:"id"`
}

type toolDetail struct {
	Row        toolRow   `json:"row"`
	Definition string    `json:"definition"` // JSON
	ReadOnly   bool      `json:"readOnly"`
	Examples   string    `json:"examples"` // a JSON object of arguments
	Mocks      []string  `json:"mocks"`    // those with a name
	HasMock    bool      `json:"hasMock"`
	Problems   []problem `json:"problems"`
	Transform  string    `json:"transform"`
	HasMapping bool      `json:"hasMapping"`
	// Choices are the valid values of each parameter that has some, as JSON. The definition lists only those of a string.
	Choices map[string][]string `json:"choices"`
	// Version changes with the route and with its card's settings, which tells the page that a result is out of date.
	Version string `json:"version"`
}

func (loaded *catalog) detailOf(row toolRow, tool *exec.Tool) toolDetail {
	definition := loaded.redactor.Redact(mcpserver.Definition(tool)) // before it is escaped again, as a string of the answer
	return toolDetail{Row: row, Definition: string(definition), ReadOnly: tool.ReadOnly}
}

func (c *Console) showTool(_ context.Context, in toolRequest) (toolDetail, error) {
	loaded := c.catalog()
	i := slices.IndexFunc(loaded.rows, func(row toolRow) bool { return row.ID == in.ID })
	if i < 0 {
		if tool := c.options.Runner.Tools(searcher).Find(in.ID); tool != nil {
			return loaded.detailOf(builtInRow(tool.Name), tool), nil
		}
		return toolDetail{}, fmt.Errorf("there is no tool %q", in.ID)
	}
	source := loaded.tools[i].Source
	route := source.Route
	detail := loaded.detailOf(loaded.rows[i], loaded.tools[i])
	detail.Examples = examplesOf(route)
	detail.Choices = choicesOf(route)
	detail.HasMock = len(route.Mocks) > 0 || route.ResponseExample.String() != ""
	detail.Problems = loaded.problemsOf(i)
	detail.Transform = route.Transform
	detail.HasMapping = len(route.ResponseMapping) > 0
	for _, mock := range route.Mocks {
		if mock.Name != "" {
			detail.Mocks = append(detail.Mocks, mock.Name)
		}
	}
	config := source.Card.Config
	if len(route.Steps) == 0 {
		config.Routes = []cards.Route{*route}
	}
	detail.Version = cardtext.Fingerprint(c.files.key, document.Encode(&config).AppendJSON(nil))
	return detail, nil
}

// choicesOf leaves out a list, whose valid values are those of its items.
func choicesOf(route *cards.Route) map[string][]string {
	choices := map[string][]string{}
	for i := range route.Parameters {
		p := &route.Parameters[i]
		if p.IsFixed() || p.Kind() == cards.TypeArray {
			continue
		}
		valid := p.ValidValues
		if len(valid) == 0 {
			valid = p.Schema.Member("enum").Items()
		}
		for _, value := range valid {
			if converted, ok := cards.ConvertNode(p.Kind(), value); ok && converted.Exists() {
				choices[p.Name] = append(choices[p.Name], converted.Raw)
			}
		}
	}
	return choices
}

// examplesOf takes a parameter's example, else what the route's first test gives it.
func examplesOf(route *cards.Route) string {
	examples := &document.Node{Kind: document.Map}
	for i := range route.Parameters {
		p := &route.Parameters[i]
		example := p.Example
		if example == nil && len(route.Tests) > 0 {
			example = route.Tests[0].Arguments.Member(p.Name)
		}
		if example == nil || p.IsFixed() {
			continue
		}
		member := *example
		if converted, ok := cards.ConvertNode(p.Kind(), example); ok && converted.Exists() {
			if nodes, _ := document.ParseJSON("", []byte(converted.Raw)); len(nodes) == 1 {
				member = *nodes[0]
			}
		}
		member.Key = p.Name
		examples.Children = append(examples.Children, &member)
	}
	return examples.String()
}
