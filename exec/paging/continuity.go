package paging

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/exec/wire"
)

// checkAgainstPrevious finds a page that does not continue the one before it.
func (g *gathering) checkAgainstPrevious(page fetched) error {
	switch {
	case g.pages == 0 || len(page.items) == 0 || g.Mocked:
	case page.IgnoresLabel && len(g.previous.items) > 0 && mediaTypeOf(page.Page) != mediaTypeOf(g.previous.Page): // an error would pass for a row
		return wire.Failf(wire.BadReply, "page %d has another Content-Type than the one before it, so it is no part of the list", g.pages+1)
	case g.hasShifted(page):
		return wire.Failf(wire.BadReply, "the list went from %d to %d items while it was read, so one may be missed or repeated; try again. "+
			`If the API's total is a guess, the card's paging needs total: "null"`, g.previous.total, page.total)
	}
	return nil
}

func mediaTypeOf(page *Page) string {
	mediaType, _, _ := strings.Cut(page.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// hasShifted reports whether items have moved across the edge between two pages. A cursor holds its place, and a number does not.
func (g *gathering) hasShifted(page fetched) bool {
	before := g.previous
	usesCursor := g.by == "" && g.parameter != ""
	if usesCursor || before.total == unknown || page.total == unknown {
		return false
	}
	if page.total > before.total {
		return slices.ContainsFunc(before.items, func(item []byte) bool { return bytes.Equal(item, page.items[0]) })
	}
	// Some APIs count what remains, or only the page itself.
	countsTheList := page.total != before.total-len(before.items) && page.total != len(page.items)
	return page.total < before.total && countsTheList
}
