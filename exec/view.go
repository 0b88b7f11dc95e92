package exec

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/search"
)

// View is the tools of one scope, in the order of the files.
type View struct {
	// Tools are the routes that can be called.
	Tools []*Tool
	// Listed is what a client is shown: those routes, or under search only the pinned ones, and the built-in tools.
	Listed []*Tool
	// Instructions are for the model, or "".
	Instructions string

	byName      map[string]*Tool
	unavailable map[string]*Tool // the disabled and the withheld
	unlisted    []*Tool
	searches    bool
	catalog     func() *search.Catalog
}

func (c *catalog) view(scope Scope) *View {
	if scope.Tools == nil && !scope.ReadOnly && !scope.Search {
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
	v := &View{
		byName:      make(map[string]*Tool, len(c.routes)),
		unavailable: map[string]*Tool{},
		searches:    scope.Search || c.options.Scope.Search,
	}
	for _, tool := range c.routes {
		switch {
		case !scope.allows(tool) || !c.options.Scope.allows(tool):
		case tool.Withheld || !tool.Source.Enabled:
			if tool.Source.Listed {
				v.unavailable[tool.Name] = tool
			}
		case !tool.Source.Listed:
			v.unlisted = append(v.unlisted, tool)
		default:
			v.Tools = append(v.Tools, tool)
			v.byName[tool.Name] = tool
		}
	}
	v.catalog = sync.OnceValue(func() *search.Catalog {
		entries := make([]search.Tool, len(v.Tools))
		for i, tool := range v.Tools {
			entries[i] = tool.searchEntry()
		}
		return search.NewCatalog(entries)
	})
	v.list(c.options.Blocking)
	return v
}

func (v *View) list(blocking bool) {
	if v.searches {
		cardNames := nameCards(v.Tools)
		v.Instructions = searchInstructions(cardNames)
		v.offer(newSearchTool(cardNames))
		v.offer(newCallTool(v.Tools))
		v.offer(builtIns().query)
	}
	for _, tool := range v.Tools {
		if tool.Pinned || !v.searches {
			v.Listed = append(v.Listed, tool)
		}
	}
	if !v.searches && slices.ContainsFunc(v.Tools, offersQuery) {
		v.offer(builtIns().query)
	}
	keepsResults := func(tool *Tool) bool {
		return tool.Source.Route.KeepResult || tool.Source.Mode == cards.ModeBackground && !blocking
	}
	if slices.ContainsFunc(v.Tools, keepsResults) {
		v.offer(builtIns().getResult)
	}
}

func (v *View) offer(tool *Tool) {
	if v.byName[tool.Name] == nil {
		v.Listed = append(v.Listed, tool)
		v.byName[tool.Name] = tool
	}
}

// Find returns the tool of this name, or nil.
func (v *View) Find(name string) *Tool { return v.byName[name] }

// CanTest reports whether a route's tests can run: it is in the view, or is in working order but not listed.
func (v *View) CanTest(tool *Tool) bool {
	return v.byName[tool.Name] == tool || slices.Contains(v.unlisted, tool)
}

// Rank returns the tools that search_tools would find, the best first.
func (v *View) Rank(query string, limit int) []*Tool {
	var found []*Tool
	for _, i := range v.catalog().Rank(query, limit) {
		found = append(found, v.Tools[i])
	}
	return found
}

// missing words the error for a name that Find does not know. It suggests only this view's tools.
func (v *View) missing(name string, mostSuggested int) error {
	if tool := v.unavailable[name]; tool != nil && tool.Withheld {
		return fmt.Errorf("Route '%s' has a fault in its card, so it cannot be used until a person fixes that (hookcard check shows it)", name) //nolint:staticcheck // as below
	} else if tool != nil {
		return fmt.Errorf("Route '%s' is disabled", name) //nolint:staticcheck // HINOW's wording, which prompts rely on
	}
	names := make([]string, len(v.Tools))
	for i, tool := range v.Tools {
		names[i] = tool.Name
	}
	available := "There are no routes."
	if len(names) > 0 {
		available = "Available routes: " + strings.Join(document.Nearest(name, names)[:min(len(names), mostSuggested)], ", ")
	}
	if len(names) > mostSuggested {
		available += fmt.Sprintf(" and %d more", len(names)-mostSuggested)
	}
	return fmt.Errorf("Route '%.100s' not found. %s", name, available) //nolint:staticcheck // as above
}
