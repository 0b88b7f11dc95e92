package exec

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// reservedNames are those of the built-in tools, the two that stand for all others under --search included.
var reservedNames = []string{getResultName, "search_tools", "call_tool"}

// catalog is the outcome of one load. It does not change, and a reload swaps it whole.
type catalog struct {
	paths    []string
	routes   []*Tool
	problems []document.Problem
	blocking bool

	allowed []*Tool // by the server's own scope, the disabled included
	whole   *View
	views   sync.Map // scopeKey to *View
}

func newCatalog(files []*cardFile, options *Options) *catalog {
	c := &catalog{blocking: options.Blocking}
	var report document.Report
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
		c.paths, c.routes = append(c.paths, file.path), append(c.routes, file.tools...)
		if file.broken != nil { // the lines of the last good text are no longer there
			report.Add(file.broken...)
		} else {
			report.Add(file.problems...)
		}
	}
	c.checkNames(&report)
	c.problems = report.Sorted()
	c.allowed = slices.DeleteFunc(slices.Clone(c.routes), func(tool *Tool) bool {
		return tool.Withheld || !options.Scope.allows(tool.Name, tool.ReadOnly)
	})
	c.whole = c.newView(Scope{})
	return c
}

// checkNames finds what only all the files together can show.
func (c *catalog) checkNames(report *document.Report) {
	first := make(map[string]int, len(c.routes))
	withhold := func(i int) {
		withheld := *c.routes[i] // the file's own outlives this catalog
		withheld.Withheld = true
		c.routes[i] = &withheld
	}
	at := func(i int) document.Position { return c.routes[i].Source.Route.At("name") }
	for i, tool := range c.routes {
		twin, taken := first[tool.Name]
		switch {
		case tool.isDisabled() || tool.Name == "":
		case slices.Contains(reservedNames, tool.Name):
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
				if _, exists := first[name]; !exists && !tool.isDisabled() {
					report.Warn(route.At(field), "%s names %q, which is no tool; correct or remove it", field, name)
				}
			}
		}
		warn("dependsOn", route.DependsOn)
		warn("triggers", route.Triggers)
	}
}

// View is the tools of one scope, in the order of the files.
type View struct {
	Tools    []*Tool
	byName   map[string]*Tool
	disabled map[string]bool
}

func (c *catalog) view(scope Scope) *View {
	if scope.Tools == nil && !scope.ReadOnly {
		return c.whole
	}
	key := scope.key()
	cached, known := c.views.Load(key)
	if !known {
		cached, _ = c.views.LoadOrStore(key, c.newView(scope))
	}
	view, _ := cached.(*View)
	return view
}

func (c *catalog) newView(scope Scope) *View {
	v := &View{byName: make(map[string]*Tool, len(c.allowed)), disabled: map[string]bool{}}
	keepsResults := false
	for _, tool := range c.allowed {
		switch {
		case !scope.allows(tool.Name, tool.ReadOnly):
		case tool.isDisabled():
			v.disabled[tool.Name] = true
		default:
			v.Tools, v.byName[tool.Name] = append(v.Tools, tool), tool
			keepsResults = keepsResults || tool.Source.Route.KeepResult || tool.Source.Mode == cards.ModeBackground && !c.blocking
		}
	}
	if keepsResults {
		tool := getResultTool()
		v.Tools, v.byName[tool.Name] = append(v.Tools, tool), tool
	}
	return v
}

// Find returns the tool of this name, or nil.
func (v *View) Find(name string) *Tool { return v.byName[name] }

// missing words the error for a name that Find does not know. It suggests only this view's tools.
func (v *View) missing(name string) error {
	const mostListed = 20
	if v.disabled[name] {
		return fmt.Errorf("Route '%s' is disabled", name) //nolint:staticcheck // HINOW's wording, which prompts rely on
	}
	names := make([]string, len(v.Tools))
	for i, tool := range v.Tools {
		names[i] = tool.Name
	}
	available := "There are no routes."
	if len(names) > 0 {
		available = "Available routes: " + strings.Join(document.Nearest(name, names)[:min(len(names), mostListed)], ", ")
	}
	if len(names) > mostListed {
		available += fmt.Sprintf(" and %d more", len(names)-mostListed)
	}
	return fmt.Errorf("Route '%.100s' not found. %s", name, available) //nolint:staticcheck // as above
}
