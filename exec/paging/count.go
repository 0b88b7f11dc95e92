package paging

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/hookcard/hookcard/cards"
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
		case reachedTotal:
			return nil
		case g.hasEnough() || len(last.items) == 0:
			return g.checkPageZero(ctx)
		}
	}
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
