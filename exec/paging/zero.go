package paging

import (
	"context"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/wire"
)

// checkPageZero finds an API whose pages start at 0 where the card counts from 1.
func (g *gathering) checkPageZero(ctx context.Context) error {
	if !g.mayLackPageZero() {
		return nil
	}
	// An API that starts at 1 may well refuse page 0.
	if page, err := g.get(ctx, g.at(0)); err == nil && g.isMissingPage(page.items) {
		return wire.Failf(wire.BadReply, "the API's pages start at 0, so the card's paging needs first: 0")
	}
	return nil
}

// mayLackPageZero is true when exactly one page of the total is missing. Without a total, only the card can raise the doubt.
func (g *gathering) mayLackPageZero() bool {
	switch {
	case g.by != cards.ByPage || g.first != 1:
		return false
	case g.total == unknown:
		return g.tryZero && !g.Mocked
	}
	missing := g.total - g.listed
	return !g.hasEnough() && missing > 0 && (g.listed == 0 || missing == len(g.firstList.items))
}

// isMissingPage tells a real page 0 from an API that takes 0 for page 1, for the last page or for all pages.
func (g *gathering) isMissingPage(items [][]byte) bool {
	if g.seenPages[g.hash(items)] > 0 {
		return false
	}
	if g.total != unknown {
		return len(items) == g.total-g.listed
	}
	return len(items) >= max(len(g.firstList.items), 1) && !shareAnItem(items, g.firstList.items)
}

func shareAnItem(a, b [][]byte) bool {
	inA := make(map[string]bool, len(a))
	for _, item := range a {
		inA[string(item)] = true
	}
	for _, item := range b {
		if inA[string(item)] {
			return true
		}
	}
	return false
}
