package paging

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	"github.com/hookcard/hookcard/cards"
)

// More is what lies beyond one page.
type More struct {
	// Extent says how much of the list the page is, as in "10 of 95 items".
	Extent string
	// Next is zero on the last page, and when nothing tells how to go on.
	Next Position
	// OnlyTotal is set when the total is all that tells the page from the whole.
	OnlyTotal bool
}

// MayPage reports whether a reply with these headers is worth giving to [Plan.Beyond].
func (p *Plan) MayPage(header http.Header) bool {
	return !p.off && (p.declared || header["Link"] != nil || header[TotalHeaders[0]] != nil || header[TotalHeaders[1]] != nil)
}

// Beyond returns nil when the page is the whole list, or its end as far as anyone can tell.
// given is the call's value for the paging parameter, or "".
func (p *Plan) Beyond(ctx context.Context, page *Page, given string) *More {
	s, err := p.read(ctx, page, nil)
	if err != nil {
		return &More{Extent: "there may be more (" + err.Error() + ")"}
	}
	more := &More{Next: s.next, Extent: s.extent()}
	certain := !s.next.isZero()
	if p.by != "" && s.listErr != nil && !certain && !s.hasLinks && mayHoldItems(page.Input.JSON) {
		more.Extent = "one page, and there may be more"
		if p.by == cards.ByPage {
			more.Next = p.at(p.positionOf(given) + 1)
		}
		return more
	}
	if p.by != "" && s.listErr == nil {
		var hasNext bool
		hasNext, certain = p.countOn(s, given, more)
		if !hasNext && s.total > len(s.items) {
			more.Extent += ", and no later page"
		}
	}
	switch {
	case certain:
	case !more.Next.isZero():
		more.Extent += ", and there may be more"
	case s.listErr == nil && s.total > len(s.items), s.listErr != nil && s.total > 1:
		more.OnlyTotal = true
	default:
		return nil
	}
	return more
}

// mayHoldItems is true of a body in which no list was found, unless it plainly has none.
func mayHoldItems(json []byte) bool { return json == nil || holdsObjectList(json) }

func (p *Plan) positionOf(given string) int {
	position, err := strconv.Atoi(given)
	if err != nil {
		return p.first
	}
	return position
}

// countOn sets more.Next to the page after this one, unless there is none.
func (p *Plan) countOn(s summary, given string, more *More) (hasNext, certain bool) {
	position := p.positionOf(given)
	count := len(s.items)
	next := position + count
	seenAtLeast := next - p.first
	isExact := true
	if p.by == cards.ByPage {
		next = position + 1
		// Earlier pages may have been larger than this one.
		seenAtLeast = max(next-p.first, 1) * count
		isExact = position <= p.first
	}
	linked := !s.next.isZero()
	if !linked && (count == 0 || s.hasLinks || s.total != unknown && seenAtLeast >= s.total) {
		return false, false
	}
	more.Next = p.at(next)
	return true, linked || s.total != unknown && isExact
}

func (s *summary) extent() string {
	switch {
	case s.total == unknown:
		return "one page"
	case s.listErr != nil && !s.next.isZero():
		return fmt.Sprintf("one page of %d items in all", s.total)
	case s.listErr != nil:
		return fmt.Sprintf("some or all of %d items", s.total)
	}
	return fmt.Sprintf("%d of %d items", len(s.items), s.total)
}
