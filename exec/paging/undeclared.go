package paging

import (
	"slices"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// pageParameters are folded names that mean that a route gives its list in pages.
var pageParameters = []string{"page", "pagenumber", "offset", "skip", "cursor", "startingafter", "pagetoken", "nexttoken", "continuationtoken", "marker"}

// MayGoOn reports whether a list seems to have more pages, though neither the card nor a header says how to reach them.
func (p *Plan) MayGoOn(route *cards.Route, page *Page) bool {
	if p.off || p.MayPage(page.Header) || page.Input.JSON == nil {
		return false
	}
	tellsOfMore := slices.ContainsFunc(signsIn(page.Input.JSON), func(s sign) bool { return s.isSet })
	return tellsOfMore || slices.ContainsFunc(route.Parameters, func(parameter cards.Parameter) bool {
		return slices.Contains(pageParameters, document.Fold(parameter.Name))
	})
}
