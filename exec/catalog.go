package exec

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

// catalog is the outcome of one load. It does not change, and a reload swaps it whole.
type catalog struct {
	options  *Options
	paths    []string
	routes   []*Tool
	problems []document.Problem
	// redactor knows the credentials of every card, and those of every earlier load.
	redactor *wire.Redactor

	whole *View
	views sync.Map // scopeKey to *View
}

// newCatalog joins the files' tools. earlier may be nil.
func newCatalog(files []*cardFile, options *Options, earlier *wire.Redactor) *catalog {
	c := &catalog{options: options}
	var report document.Report
	var secrets []wire.Secret
	used := map[string]bool{}
	for _, file := range files {
		for path := range file.uses {
			used[path] = true
		}
	}
	for _, file := range files {
		if len(file.tools) == 0 && used[filepath.Clean(file.path)] { // such as a JSON key beside its card
			continue
		}
		c.paths = append(c.paths, file.path)
		c.routes = append(c.routes, file.tools...)
		secrets = append(secrets, file.secrets...)
		if file.broken != nil { // the lines of the last good text are no longer there
			report.Add(file.broken...)
		} else {
			report.Add(file.problems...)
		}
	}
	c.checkNames(&report)
	c.problems = report.Sorted()
	c.redactor = earlier.With(secrets...)
	c.whole = c.newView(Scope{})
	return c
}

// checkNames finds what only all the files together can show.
func (c *catalog) checkNames(report *document.Report) {
	first := make(map[string]int, len(c.routes))
	reserved := []string{GetResultName, SearchName, CallToolName}
	if c.options.Scope.Search || slices.ContainsFunc(c.routes, offersQuery) {
		reserved = append(reserved, QueryName)
	}
	withhold := func(i int) {
		withheld := *c.routes[i] // the file's own outlives this catalog
		withheld.Withheld = true
		c.routes[i] = &withheld
	}
	at := func(i int) document.Position { return c.routes[i].Source.Route.At("name") }
	for i, tool := range c.routes {
		twin, taken := first[tool.Name]
		switch {
		case !tool.Source.Enabled || !tool.Source.Listed || tool.Name == "":
		case slices.Contains(reserved, tool.Name):
			report.Fault(at(i), "%s is the name of a built-in tool; rename the route", tool.Name)
			withhold(i)
		case taken:
			for _, pair := range [][2]int{{i, twin}, {twin, i}} {
				report.Fault(at(pair[0]), "tool name %s is also that of the route at %s, so neither is served; rename one, or give its card a toolPrefix", tool.Name, at(pair[1]))
				withhold(pair[0])
			}
		default:
			first[tool.Name] = i
		}
	}
	for _, tool := range c.routes {
		route := tool.Source.Route
		warn := func(field string, references []string) {
			for _, name := range tool.Source.Card.ToolNames(references) {
				if _, exists := first[name]; !exists && tool.Source.Enabled {
					report.Warn(route.At(field), "%s names %q, which is no tool; correct or remove it", field, name)
				}
			}
		}
		warn("dependsOn", route.DependsOn)
		warn("triggers", route.Triggers)
	}
}
