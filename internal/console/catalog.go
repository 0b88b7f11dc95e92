package console

import (
	"context"
	"fmt"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/wire"
	"github.com/hookcard/hookcard/internal/console/cardtext"
	"github.com/hookcard/hookcard/mcpserver"
)

// bytesPerToken is the usual rule of thumb. Each model counts in its own way.
const bytesPerToken = 4

// slowToOutline is the size from which a file is made ready for Edit before anyone asks.
const slowToOutline = 100 << 10

// catalog is what the console derives from one load. It does not change.
type catalog struct {
	revision string
	// redactor knows every credential that a file has held, since one that has gone bad is still served as it was.
	redactor *wire.Redactor
	files    []string
	sources  map[string]*source // those of files that could be read
	problems []problem
	tools    []*exec.Tool
	rows     []toolRow // one for each of tools
}

type toolRow struct {
	ID      string `json:"id"` // its name, and a number when another has that too
	Name    string `json:"name"`
	Route   string `json:"route"`
	Method  string `json:"method"`
	Path    string `json:"path"`
	Summary string `json:"summary"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	State   string `json:"state"` // served, off, withheld, unlisted or filtered
	Tokens  int    `json:"tokens"`
}

func (c *Console) catalog() *catalog {
	c.current.Lock()
	defer c.current.Unlock()
	if revision := c.revision(); c.current.revision != revision {
		c.current.catalog = c.newCatalog(revision, c.current.redactor)
	}
	return c.current.catalog
}

func (c *Console) newCatalog(revision string, known *wire.Redactor) *catalog {
	runner := c.options.Runner
	loaded := &catalog{revision: revision, tools: runner.Catalog(), sources: map[string]*source{}}
	var secrets []wire.Secret
	for _, path := range runner.Files() {
		name := c.files.nameOf(path)
		loaded.files = append(loaded.files, name)
		if file, err := c.files.read(name); err == nil { // the Runner reports one that cannot be read
			loaded.sources[name] = file
			secrets = append(secrets, file.secrets...)
			if len(file.data) > slowToOutline {
				go file.outline()
			}
		}
	}
	// A link or a base that leaves PATH is not opened here, but its tools are shown.
	searched := map[*cards.Card]bool{}
	for _, tool := range loaded.tools {
		card := tool.Source.Card
		if !searched[card] && (card.Extends != "" || loaded.sources[c.files.nameOf(card.Node.At.File)] == nil) {
			_, found := cardtext.NewMasker(nil).Mask(string(card.Node.AppendJSON(nil)))
			secrets = append(secrets, found...)
		}
		searched[card] = true
	}
	loaded.redactor = known.With(secrets...)
	loaded.problems = c.describe(runner.Problems(), loaded.redactor, loaded.sources)

	view := runner.Tools(nil)
	seen := map[string]int{}
	for _, tool := range loaded.tools {
		row := c.rowOf(tool, view)
		seen[tool.Name]++
		if seen[tool.Name] > 1 || tool.Name == "" {
			row.ID += fmt.Sprintf("~%d", seen[tool.Name])
		}
		loaded.rows = append(loaded.rows, row)
	}
	return loaded
}

// stepsLabel stands for the method of a route with steps.
const stepsLabel = "STEPS"

func (c *Console) rowOf(tool *exec.Tool, view *exec.View) toolRow {
	card := tool.Source.Card
	route := tool.Source.Route
	path, _, _ := strings.Cut(route.Path, "?")
	summary, _, _ := strings.Cut(tool.Description, "\n")
	row := toolRow{
		ID: tool.Name, Name: tool.Name, Route: route.Name, Method: tool.Source.Method, Path: path, Summary: fmt.Sprintf("%.160s", summary),
		File: c.files.nameOf(card.Node.At.File), Line: lineIn(card.Node, route.Node),
		State: "served", Tokens: len(mcpserver.Definition(tool)) / bytesPerToken,
	}
	if len(route.Steps) > 0 {
		row.Method = stepsLabel
	}
	switch {
	case !tool.Source.Enabled:
		row.State = "off"
	case tool.Withheld:
		row.State = "withheld"
	case !tool.Source.Listed:
		row.State = "unlisted"
	case view.Find(tool.Name) == nil:
		row.State = "filtered"
	}
	return row
}

type toolList struct {
	Revision    string    `json:"revision"`
	Path        string    `json:"path"`
	Demo        bool      `json:"demo"`
	Mock        bool      `json:"mock"`
	Restart     string    `json:"restart"`
	EgressAllow string    `json:"egressAllow"`
	Given       []string  `json:"given"` // the variables that were set in the page
	Files       []string  `json:"files"`
	Tools       []toolRow `json:"tools"`
	BuiltIns    []toolRow `json:"builtIns"`
	Problems    []problem `json:"problems"`
}

func (c *Console) listTools(context.Context, struct{}) (toolList, error) {
	loaded := c.catalog()
	argument := c.files.path
	if c.options.Demo {
		argument = "--demo"
	}
	return toolList{
		Revision: loaded.revision, Path: c.files.path, Demo: c.options.Demo, Mock: c.options.Mock,
		Restart: shellCommand("hookcard", "console", argument), EgressAllow: c.options.EgressAllow, Given: c.options.Variables.names(),
		Files: loaded.files, Tools: loaded.rows, BuiltIns: c.builtInRows(), Problems: loaded.problems,
	}, nil
}
