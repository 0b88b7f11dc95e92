package exec

import (
	"slices"
	"sync"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// catalog is a load as callers see it. It does not change, and a reload swaps it whole.
type catalog struct {
	options  *Options
	load     *load
	routes   []*Tool
	problems []document.Problem

	whole *View
	views sync.Map // scopeKey to *View
}

// newCatalog checks a load's tools against each other.
func newCatalog(load *load, options *Options) *catalog {
	c := &catalog{options: options, load: load, routes: slices.Clone(load.tools)}
	var report document.Report
	report.Add(load.problems...)
	named := c.checkNames(&report)
	c.checkReferences(named, &report)
	c.problems = report.Sorted()
	c.whole = c.newView(Scope{})
	return c
}

// checkNames withholds the tools whose name is taken. It returns the index of the first route of each name.
func (c *catalog) checkNames(report *document.Report) map[string]int {
	named := make(map[string]int, len(c.routes))
	reserved := []string{GetResultName, SearchName, CallToolName}
	if c.options.Scope.Search || slices.ContainsFunc(c.routes, offersQuery) {
		reserved = append(reserved, QueryName)
	}
	for i, tool := range c.routes {
		twin, taken := named[tool.Name]
		switch {
		case !tool.Source.Enabled || !tool.Source.Listed || tool.Name == "":
		case slices.Contains(reserved, tool.Name):
			report.Fault(tool.Source.Route.At("name"), "%s is the name of a built-in tool; rename the route", tool.Name)
			c.withhold(i)
		case taken:
			reportSharedName(tool.Source, c.routes[twin].Source, report)
			reportSharedName(c.routes[twin].Source, tool.Source, report)
			c.withhold(i)
			c.withhold(twin)
		default:
			named[tool.Name] = i
		}
	}
	return named
}

func reportSharedName(tool, twin *cards.Tool, report *document.Report) {
	at := tool.Route.At("name")
	if tool.Card.Extends != "" && twin.Card.Extends != "" && at.File != tool.Card.Node.At.File {
		// One fault a card, and not one for each route of the base.
		report.Fault(tool.Card.At("extends"), "the card at %s gives tools of the same names, so those are not served; give one of the two a toolPrefix", twin.Card.At("extends"))
		return
	}
	report.Fault(at, "tool name %s is also that of the route at %s, so neither is served; rename one, or give its card a toolPrefix", tool.Name, twin.Route.At("name"))
}

// withhold changes a copy, since the load's own tool outlives this catalog.
func (c *catalog) withhold(i int) {
	withheld := *c.routes[i]
	withheld.Withheld = true
	c.routes[i] = &withheld
}

// checkReferences warns of a dependsOn or triggers that names no tool.
func (c *catalog) checkReferences(named map[string]int, report *document.Report) {
	for _, tool := range c.routes {
		route := tool.Source.Route
		check := func(field string, references []string) {
			for _, name := range tool.Source.Card.ToolNames(references) {
				if _, exists := named[name]; !exists && tool.Source.Enabled {
					report.Warn(route.At(field), "%s names %q, which is no tool; correct or remove it", field, name)
				}
			}
		}
		check("dependsOn", route.DependsOn)
		check("triggers", route.Triggers)
	}
}
