package paging

import (
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/rawjson"
)

// pageParameters are folded names that mean that a route gives its list in pages.
var pageParameters = []string{"page", "pagenumber", "offset", "skip", "cursor", "startingafter", "pagetoken", "nexttoken", "continuationtoken", "marker"}

// MayGoOn reports whether a list seems to have more pages, though neither the card nor a header says how to reach them.
func (p *Plan) MayGoOn(route *cards.Route, page *Page) bool {
	hasPagingHeader := page.Header["Link"] != nil || slices.ContainsFunc(TotalHeaders[:], func(name string) bool { return page.Header[name] != nil })
	if p.declared || p.off || hasPagingHeader || page.Input.JSON == nil {
		return false
	}
	const wrappers = 1 // such as meta, links or pagination
	return tellsOfMore(page.Input.JSON, wrappers) || slices.ContainsFunc(route.Parameters, func(parameter cards.Parameter) bool {
		return slices.Contains(pageParameters, document.Fold(parameter.Name))
	})
}

// tellsOfMore looks for a member such as has_more or next_cursor, down to a depth of objects.
func tellsOfMore(json []byte, depth int) bool {
	if json[0] != '{' {
		return false
	}
	for quotedName, value := range rawjson.Children(json) {
		name := document.Fold(rawjson.Unquote(quotedName))
		isSign := name == "hasmore" || strings.HasPrefix(name, "hasnext") || strings.HasPrefix(name, "next") || strings.HasSuffix(name, "nextlink")
		if isSign && !isBlank(value) || depth > 0 && tellsOfMore(value, depth-1) {
			return true
		}
	}
	return false
}
