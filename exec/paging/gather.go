package paging

import (
	"context"
	"errors"
	"hash/maphash"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/wire"
)

// SideBySide is how many requests of one call may be in flight.
const SideBySide = 6

// Fetch gets one page. It may be called for several at once.
type Fetch func(ctx context.Context, at Position) (*Page, error)

// Request says what to gather.
type Request struct {
	Fetch Fetch
	// Max, when positive, is how many items are enough.
	Max int
	// HasCursor is set when the call starts in the middle of the list.
	HasCursor bool
	// Mocked is set when mocks answer. One that answers again has no further page, and so ends the list.
	Mocked bool
}

// Gather returns the items of every page in order, or an error: that of Fetch, or a [*wire.Failure].
func (p *Plan) Gather(ctx context.Context, request Request) ([][]byte, error) {
	g := &gathering{Plan: p, Request: request, total: unknown, seed: maphash.MakeSeed(), seenPages: map[uint64]int{}}
	var err error
	if p.by != "" {
		err = g.count(ctx)
	} else {
		err = g.follow(ctx)
	}
	if err != nil && !errors.Is(err, errMockRepeats) {
		return nil, err
	}
	if g.hasEnough() {
		return g.items[:g.Max], nil
	}
	return g.items, nil
}

var errMockRepeats = errors.New("a mock answered again")

type gathering struct {
	*Plan
	Request

	items     [][]byte
	listed    int // items as the API sent them, before any reducer
	total     int // the latest that a page gave
	pages     int
	firstList *list
	bytes     atomic.Int64
	seed      maphash.Seed
	seenPages map[uint64]int // the hash of a page's items, to its number
	// reducesToList is set once the route's reducers have made a plain list of a page.
	reducesToList bool
}

// fetched is a page that has been read.
type fetched struct {
	*Page
	summary
}

func (g *gathering) hasEnough() bool { return g.Max > 0 && len(g.items) >= g.Max }

func (g *gathering) get(ctx context.Context, at Position) (fetched, error) {
	page, err := g.Fetch(ctx, at)
	if err != nil {
		return fetched{}, err
	}
	if g.bytes.Add(int64(len(page.Input.JSON))) > int64(g.maxBytes) {
		return fetched{}, wire.Failf(wire.OverLimit, "the pages come to over %d bytes (maxResponseBytes); narrow the request", g.maxBytes)
	}
	s, err := g.read(ctx, page, g.firstList)
	// Only counting needs the API's own list. Otherwise a reducer's will do.
	if err == nil && s.listErr != nil && (page.Reduced == nil || g.by != "") {
		err = s.listErr
	}
	if err != nil {
		return fetched{}, wire.Failf(wire.BadReply, "its pages cannot be gathered: %v", err)
	}
	return fetched{page, s}, nil
}

// add takes the next page's items.
func (g *gathering) add(page fetched) error {
	if g.pages == 0 && page.listErr == nil {
		g.firstList = &page.list
	}
	if page.total != unknown {
		g.total = page.total
	}
	g.pages++
	g.listed += len(page.items)
	items, err := g.itemsOf(page)
	if err != nil {
		return wire.Failf(wire.BadReply, "its pages cannot be gathered: the route's own transform or mapping gives no list")
	}
	if len(page.items) > 0 {
		hash := g.hash(page.items)
		if earlier := g.seenPages[hash]; earlier > 0 {
			return g.repeats("page %d repeats page %d, so the API does not page as the card says", g.pages, earlier)
		}
		g.seenPages[hash] = g.pages
	}
	g.items = append(g.items, items...)
	return nil
}

// itemsOf returns what the route's reducers leave of a page, or else the API's own items.
func (g *gathering) itemsOf(page fetched) ([][]byte, error) {
	reduced := page.Reduced
	switch {
	case reduced == nil:
		return page.items, nil
	case reduced[0] == '[':
		g.reducesToList = true
		return rawjson.Items(reduced), nil
	case page.listErr == nil && len(page.items) == 0:
		items, _ := Items(reduced) // of an empty page, a reducer need not make a list
		return items, nil
	case reduced[0] == 'n':
		return nil, errNoList
	case g.reducesToList: // a program such as .[] | {id} gives a list only when it has several outputs
		return [][]byte{reduced}, nil
	}
	return Items(reduced)
}

func (g *gathering) repeats(format string, args ...any) error {
	if g.Mocked {
		return errMockRepeats
	}
	return wire.Failf(wire.BadReply, format, args...)
}

func (g *gathering) hash(items [][]byte) uint64 {
	var hash maphash.Hash
	hash.SetSeed(g.seed)
	for _, item := range items {
		_, _ = hash.Write(item) // it never fails
		_ = hash.WriteByte(',')
	}
	return hash.Sum64()
}

func (g *gathering) tooManyPages() error {
	return wire.Failf(wire.OverLimit, "the list has more than %d pages (maxPages); narrow the request", g.maxPages)
}

// follow reads pages that each name the next.
func (g *gathering) follow(ctx context.Context) error {
	var at Position
	seen := map[string]bool{}
	for {
		page, err := g.get(ctx, at)
		if err != nil {
			return err
		}
		if err := g.add(page); err != nil {
			return err
		}
		at = page.next
		key := at.URL + string(at.Arguments)
		switch {
		case g.off, g.hasEnough():
			return nil
		case at.isZero():
			return g.checkTotal(page)
		case seen[key]:
			return g.repeats("page %d leads back to an earlier page, so the list has no end", g.pages)
		case g.pages >= g.maxPages:
			return g.tooManyPages()
		}
		seen[key] = true
	}
}

func (g *gathering) checkTotal(last fetched) error {
	if last.listErr != nil || g.HasCursor || g.listed >= g.total {
		return nil
	}
	return wire.Failf(wire.BadReply, "the API counts %d items, but names no next page after %d of them", g.total, g.listed)
}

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
		if g.hasEnough() || len(last.items) == 0 || reachedTotal {
			return nil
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
