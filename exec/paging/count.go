package paging

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/wire"
)

// count reads pages by their number or offset, until an empty one or the total.
func (g *gathering) count(ctx context.Context) error {
	position := g.first
	size := 0
	for {
		positions := g.expected(position, size)
		if g.pages+len(positions) > g.maxPages && g.total != unknown {
			return g.tooManyPages()
		}
		pages, err := g.getAll(ctx, positions)
		if err != nil {
			return err
		}
		var last fetched
		for i, page := range pages {
			if positions[i] != position { // an earlier page had another size, so this offset would skip or repeat items
				break
			}
			// Without a total, only the empty page after the last one shows where the list ends.
			if g.pages >= g.maxPages && len(page.items) > 0 {
				return g.tooManyPages()
			}
			if err := g.add(page); err != nil {
				return err
			}
			last = page
			position = g.after(position, len(page.items))
		}
		if g.pages == 1 || g.by == cards.ByOffset {
			size = len(last.items)
		}
		// A link to a next page outweighs a total that is too low.
		reachedTotal := g.total != unknown && g.listed >= g.total && last.next.isZero()
		switch {
		case g.hasEnough() || reachedTotal:
			return nil
		case len(last.items) == 0:
			return g.checkPageZero(ctx)
		}
	}
}

// checkPageZero finds an API whose pages start at 0 where the card counts from 1. Exactly one page of its total is then missing.
func (g *gathering) checkPageZero(ctx context.Context) error {
	missing := g.total - g.listed
	if g.by != cards.ByPage || g.first != 1 || missing <= 0 || g.listed > 0 && missing != len(g.firstList.items) {
		return nil
	}
	page, err := g.get(ctx, g.at(0))
	if err == nil && len(page.items) == missing && g.seenPages[g.hash(page.items)] == 0 {
		return wire.Failf(wire.BadReply, "the API's pages start at 0, so the card's paging needs first: 0")
	}
	return nil // an API that starts at 1 may well refuse page 0
}

func (g *gathering) after(position, count int) int {
	if g.by == cards.ByOffset {
		return position + count
	}
	return position + 1
}

// expected returns the positions that are sure to be needed next: as many as the total tells, or else one.
func (g *gathering) expected(position, size int) []int {
	if g.Mocked {
		return []int{position}
	}
	wanted := g.total - g.listed
	if g.Max > 0 {
		wanted = min(wanted, g.Max-len(g.items))
	}
	positions := []int{position}
	for wanted -= size; wanted > 0 && size > 0 && len(positions) <= g.maxPages; wanted -= size {
		position = g.after(position, size)
		positions = append(positions, position)
	}
	return positions
}

func (g *gathering) getAll(ctx context.Context, positions []int) ([]fetched, error) {
	pages := make([]fetched, len(positions))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(SideBySide)
	for i, position := range positions {
		group.Go(func() (err error) {
			pages[i], err = g.get(ctx, g.at(position))
			return err
		})
	}
	return pages, group.Wait()
}
