package draft

import (
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// takeSharedHeaders removes the headers that every route has, and returns them.
func takeSharedHeaders(routes []cards.Route) (shared document.Pairs) {
	users := map[document.Pair]int{}
	for _, route := range routes {
		for _, header := range route.Headers {
			users[header]++
		}
	}
	isShared := func(h document.Pair) bool { return users[h] == len(routes) && !strings.Contains(h.Value, "{{") }
	for _, header := range routes[0].Headers {
		if isShared(header) {
			shared = append(shared, header)
		}
	}
	for i := range routes {
		routes[i].Headers = slices.DeleteFunc(routes[i].Headers, isShared)
		if len(routes[i].Headers) == 0 {
			routes[i].Headers = nil
		}
	}
	return shared
}

// takeSharedPaging removes the paging that most of a card's routes have, and returns it.
// On config it binds every read that has its parameter, so it stays on the routes if such a read has no pages.
func takeSharedPaging(card *cards.Card) *cards.Paging {
	routes := card.Config.Routes
	users := map[string][]*cards.Route{}
	var most []*cards.Route
	for i := range routes {
		route := &routes[i]
		if route.Paging == nil || route.Paging.Parameter == "" {
			continue
		}
		written := document.Encode(route.Paging).String()
		users[written] = append(users[written], route)
		if len(users[written]) > len(most) {
			most = users[written]
		}
	}
	if len(most) < 2 {
		return nil
	}
	shared := most[0].Paging
	isBoundWrongly := func(route cards.Route) bool {
		return route.Paging == nil && route.Parameter(shared.Parameter) != nil && cards.NewTool(card, &route).ReadOnly
	}
	if slices.ContainsFunc(routes, isBoundWrongly) {
		return nil
	}
	for _, route := range most {
		route.Paging = nil
	}
	return shared
}
