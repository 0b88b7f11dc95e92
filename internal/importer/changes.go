package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// Changes names the routes in which two versions of a card file differ.
type Changes struct{ Added, Removed, Changed []string }

// Compare returns the changes from one version of a file to the next. A version that does not parse has no routes.
func Compare(before, after []byte) Changes {
	oldNames, oldRoutes := definitions(before)
	newNames, newRoutes := definitions(after)
	var changes Changes
	for _, name := range newNames {
		old, existed := oldRoutes[name]
		if !existed {
			changes.Added = append(changes.Added, name)
		} else if old != newRoutes[name] {
			changes.Changed = append(changes.Changed, name)
		}
	}
	for _, name := range oldNames {
		if newRoutes[name] == "" {
			changes.Removed = append(changes.Removed, name)
		}
	}
	return changes
}

// definitions returns the names of a file's routes in order, and by name all that defines each.
func definitions(file []byte) (names []string, byName map[string]string) {
	byName = map[string]string{}
	all, _ := cards.Read("card.yaml", file, cards.ReadOptions{}, &document.Report{})
	for _, card := range all {
		config := card.Config
		config.Routes = nil
		// These three depend on a card's other routes, so each route is compared with its own share of them.
		config.DefaultHeaders = nil
		config.Paging = nil
		config.Auth.Scopes = nil
		settings := document.Encode(&config).String()
		for _, route := range card.Config.Routes {
			route.Headers = slices.Concat(card.Config.DefaultHeaders, route.Headers)
			slices.SortStableFunc(route.Headers, func(a, b document.Pair) int { return strings.Compare(a.Key, b.Key) })
			shared := card.Config.Paging
			if route.Paging == nil && shared != nil && route.Parameter(shared.Parameter) != nil {
				route.Paging = shared
			}
			name := cards.ToolName(route.Name)
			names = append(names, name)
			byName[name] = settings + document.Encode(&route).String()
		}
	}
	return names, byName
}

// String returns the changes for a terminal.
func (c Changes) String() string {
	var text strings.Builder
	list := func(label string, names []string) {
		if len(names) > 0 {
			fmt.Fprintf(&text, "%s %d: %s\n", label, len(names), strings.Join(names, ", "))
		}
	}
	list("Added", c.Added)
	list("Removed", c.Removed)
	list("Changed", c.Changed)
	if text.Len() == 0 {
		return "Every route is as it was.\n"
	}
	return text.String()
}
