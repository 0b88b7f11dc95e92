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
	s, err := p.read(ctx, page)
	if err != nil {
		return &More{Extent: "there may be more (" + err.Error() + ")"}
	}
	more := &More{Next: s.next, Extent: s.extent()}
	certain := !s.next.isZero()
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

// countOn sets more.Next to the page after this one, unless there is none.
func (p *Plan) countOn(s summary, given string, more *More) (hasNext, certain bool) {
	position, err := strconv.Atoi(given)
	if err != nil {
		position = p.first
	}
	count := len(s.items)
	next := position + count
	seenAtLeast := next - p.first
	isExact := true
	if p.by == cards.ByPage {
		next = position + 1
		// Earlier pages may have been larger than this one.
		seenAtLeast = (next - p.first) * count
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
	case s.listErr != nil:
		return fmt.Sprintf("one page of %d items in all", s.total)
	}
	return fmt.Sprintf("%d of %d items", len(s.items), s.total)
}
