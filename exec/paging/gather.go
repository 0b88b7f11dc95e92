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
}

// Gather returns the items of every page in order, or an error: that of Fetch, or a [*wire.Failure].
func (p *Plan) Gather(ctx context.Context, request Request) ([][]byte, error) {
	g := &gathering{Plan: p, Request: request, seed: maphash.MakeSeed(), seenPages: map[uint64]int{}}
	var err error
	if p.by != "" {
		err = g.count(ctx)
	} else {
		err = g.follow(ctx)
	}
	if err != nil {
		return nil, err
	}
	if g.hasEnough() {
		return g.items[:g.Max], nil
	}
	return g.items, nil
}

type gathering struct {
	*Plan
	Request

	items     [][]byte
	listed    int // items as the API sent them, before any reducer
	pages     int
	firstPage []byte
	bytes     atomic.Int64
	seed      maphash.Seed
	seenPages map[uint64]int // the hash of a page's items, to its number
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
	s, err := g.read(ctx, page)
	// Only counting needs the API's own list. Otherwise a reducer's will do.
	if err == nil && s.listErr != nil && (page.Reduced == nil || g.by != "") {
		err = s.listErr
	}
	if errors.Is(err, errNoList) && g.lostItsList(page.Input.JSON) {
		err = nil // some APIs leave the list out of an empty last page
		s.listErr = nil
	}
	if err != nil {
		return fetched{}, wire.Failf(wire.BadReply, "its pages cannot be gathered: %v", err)
	}
	return fetched{page, s}, nil
}

// lostItsList reports whether a page has no member that the first page lacked. An error sent with status 200 has.
func (g *gathering) lostItsList(json []byte) bool {
	if g.firstPage == nil || json[0] != '{' {
		return false
	}
	for name, value := range rawjson.Children(json) {
		if value[0] == '[' || rawjson.Member(g.firstPage, rawjson.Unquote(name)) == nil {
			return false
		}
	}
	return true
}

// add takes the next page's items.
func (g *gathering) add(page fetched) error {
	if g.pages == 0 {
		g.firstPage = page.Input.JSON
	}
	g.pages++
	g.listed += len(page.items)
	if len(page.items) > 0 {
		hash := g.hash(page.items)
		if earlier := g.seenPages[hash]; earlier > 0 {
			return wire.Failf(wire.BadReply, "page %d repeats page %d, so the API does not page as the card says", g.pages, earlier)
		}
		g.seenPages[hash] = g.pages
	}
	items := page.items
	if page.Reduced != nil {
		var err error
		if items, err = Items(page.Reduced); err != nil {
			return wire.Failf(wire.BadReply, "its pages cannot be gathered: the route's own transform or mapping gives no list")
		}
	}
	g.items = append(g.items, items...)
	return nil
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
			return wire.Failf(wire.BadReply, "page %d leads back to an earlier page, so the list has no end", g.pages)
		case g.pages >= g.maxPages:
			return g.tooManyPages()
		}
		seen[key] = true
	}
}

func (g *gathering) checkTotal(last fetched) error {
	if last.listErr != nil || g.HasCursor || g.listed >= last.total {
		return nil
	}
	return wire.Failf(wire.BadReply, "the API counts %d items, but names no next page after %d of them", last.total, g.listed)
}

// count reads pages by their number or offset, until an empty one or the total.
func (g *gathering) count(ctx context.Context) error {
	position, size, total := g.first, 0, unknown
	for {
		positions := g.expected(position, size, total)
		if g.pages+len(positions) > g.maxPages && total != unknown {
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
		total = last.total
		if g.pages == 1 || g.by == cards.ByOffset {
			size = len(last.items)
		}
		// A link to a next page outweighs a total that is too low.
		reachedTotal := total != unknown && g.listed >= total && last.next.isZero()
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
func (g *gathering) expected(position, size, total int) []int {
	wanted := total - g.listed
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
