package paging

import (
	"context"
	"errors"
	"hash/maphash"
	"sync/atomic"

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
	// Streams is set when the reducer is a program such as .[] | {id}, which gives a list only when it has several outputs.
	Streams bool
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
	previous  fetched // the page that was added last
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
	s, err := g.read(ctx, page, g.firstList)
	// A reducer's list will do where hookcard finds none, but it would also make an empty one of a page that failed.
	takesReducers := page.Reduced != nil && g.by == "" && g.firstList == nil && !errors.Is(s.listErr, errReportsError)
	if err == nil && !takesReducers {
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
	if err := g.checkAgainstPrevious(page); err != nil {
		return err
	}
	if page.total != unknown {
		g.total = page.total
	}
	g.previous = page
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
		g.Streams = true // or it would not make an object of another page
		return rawjson.Items(reduced), nil
	case page.listErr == nil && len(page.items) == 0:
		items, _ := Items(reduced) // of an empty page, a reducer need not make a list
		return items, nil
	case reduced[0] == 'n':
		return nil, errNoList
	case g.Streams:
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
	var fix string
	if !g.declared {
		fix = "; the card must say how it pages, as in paging: {parameter: page, by: page}"
	}
	return wire.Failf(wire.BadReply, "the API counts %d items, but names no next page after %d of them%s", g.total, g.listed, fix)
}
