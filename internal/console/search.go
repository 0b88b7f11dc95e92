package console

import (
	"context"

	"github.com/hookcard/hookcard/exec"
)

// mostRanked is how many tools a search of the list takes from the server's ranking.
const mostRanked = 20

// searcher sees the tools as a model does under --search, with the built-in ones.
var searcher = &exec.Caller{Scope: exec.Scope{Search: true}}

func builtInRow(name string) toolRow { return toolRow{ID: name, Name: name, State: "served"} }

func (c *Console) builtInRows() (rows []toolRow) {
	for _, tool := range c.options.Runner.Tools(searcher).Listed {
		if tool.BuiltIn {
			rows = append(rows, builtInRow(tool.Name))
		}
	}
	return rows
}

// callerOf returns who can call a tool: the local user, or for a built-in one the searcher.
func (c *Console) callerOf(tool string) *exec.Caller {
	if found := c.options.Runner.Tools(searcher).Find(tool); found != nil && found.BuiltIn {
		return searcher
	}
	return nil
}

type searchRequest struct {
	Query string `json:"query"`
}

// search returns the names of the tools that a model's search would find, the best first.
func (c *Console) search(_ context.Context, in searchRequest) (names []string, _ error) {
	for _, tool := range c.options.Runner.Tools(searcher).Rank(in.Query, mostRanked) {
		names = append(names, tool.Name)
	}
	return names, nil
}
