package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

// pager looks for the way in which one read goes on over pages. Wrong paging gives a wrong count,
// which is worse than none, so each kind asks for evidence beyond a parameter's name.
type pager struct {
	reply
	page
	parameters []member // of the query, by their names in the card
}

// queryParameters returns those that the model can fill, each with the description that the document gave it.
func (b *builder) queryParameters() []member {
	var all []member
	for i, in := range b.inputs {
		if in.In != cards.InQuery || in.schema == nil {
			continue
		}
		s := *in.schema
		s.description = cmp.Or(in.Description, s.description)
		s.example = cmp.Or(in.Example, s.example)
		all = append(all, member{schema: &s, name: b.route.Parameters[i].Name, folded: fold(in.Key)})
	}
	return all
}

// findPaging returns nil where the document shows no paging. What the API says comes next is surer than counting, so it is tried first.
func findPaging(r reply, parameters []member) *cards.Paging {
	found, hasList := r.findPage()
	p := pager{reply: r, page: found, parameters: parameters}
	if !hasList {
		if !p.impliesList() {
			return nil
		}
		p.list.schema = r.body
	}
	paging := cmp.Or(p.byCursor(), p.byURL(), p.byLastItem(), p.byPage(), p.byOffset(), p.byNextValue(), p.byBareNext(), p.byLink())
	if paging == nil {
		return nil
	}
	paging.Items = p.list.path
	paging.Total = p.total()
	paging.Largest = p.largest(paging)
	if *paging == (cards.Paging{}) {
		return nil
	}
	return paging
}

// impliesList reports whether a reply that the document leaves undescribed is a list, as it has a page size.
func (p pager) impliesList() bool {
	isUndescribed := p.body.isAny() || p.body.kind == cards.TypeObject && p.body.values == nil && len(p.membersOf(p.body)) == 0
	size, hasSize := p.size()
	return p.mayBeJSON && isUndescribed && hasSize && !vagueSizes.Has(size.folded)
}

// parameter returns the query parameter that has the earliest of the names.
func (p pager) parameter(names draft.Vocabulary) (member, bool) {
	known := filter(p.parameters, func(m member) bool {
		return names.Has(m.folded) && m.kind != cards.TypeArray && m.kind != cards.TypeObject
	})
	if len(known) == 0 {
		return member{}, false
	}
	return slices.MinFunc(known, func(a, b member) int { return names.Index(a.folded) - names.Index(b.folded) }), true
}

const (
	cursorParameters draft.Vocabulary = "cursor pagecursor nextcursor startcursor paginationcursor pagetoken nextpagetoken nexttoken " +
		"paginationtoken pagingtoken continuationtoken continuation continue starttoken marker skiptoken pagekey nextpagekey scrollid bookmark nextpage next"
	// positionParameters take a cursor in some APIs, and a count or a date in others.
	positionParameters draft.Vocabulary = "after pageafter startingafter startafter page offset start from"
	nextCursors        draft.Vocabulary = "nextcursor nextpagecursor cursornext nextpagetoken nexttoken nextcontinuationtoken nextmarker endcursor aftercursor"
	nextLinks          draft.Vocabulary = "next nextpage nexturl nexturi nextlink nexthref nextpageurl nextpageuri nextpagelink odatanextlink nextrecordsurl"
	moreFlags          draft.Vocabulary = "hasmore hasnext hasnextpage hasmorepages hasmoreitems hasmoreresults more moreresults moreitems istruncated"
	lastFlags          draft.Vocabulary = "islast islastpage lastpage last endofstream"
)

var (
	// saysUnusable matches a cursor that does nothing yet, or that comes back only if the first request asks for it.
	saysUnusable = phrase("future use|^reserved|[>\"'`=]initial\\b")
	saysFlag     = phrase(`^(true|whether|indicates (if|whether))\b`)
)

// byCursor finds a member of the reply that a parameter takes to give the next page.
func (p pager) byCursor() *cards.Paging {
	for name := range strings.SplitSeq(string(cursorParameters+" "+positionParameters), " ") {
		parameter, ok := p.parameter(draft.Vocabulary(name))
		if !ok || parameter.isTime() || saysUnusable().MatchString(parameter.description) {
			continue
		}
		if next, ok := p.cursorFor(parameter); ok {
			return &cards.Paging{Parameter: parameter.name, Next: p.nextCursor(next)}
		}
	}
	return nil
}

func (p pager) cursorFor(parameter member) (field, bool) {
	isCursor := cursorParameters.Has(parameter.folded)
	isText := !parameter.isNumber()
	takesCursor := isCursor || isText && (strings.HasSuffix(parameter.folded, "after") || mentions(parameter.description, "cursor token"))
	// Text that nothing explains is a cursor only if the reply plainly has one. A from is too often a date or a sender.
	mayTakeCursor := takesCursor || !parameter.holdsNumbers() && parameter.description == "" && parameter.folded != "from"
	tests := []func(field) bool{
		func(f field) bool { return f.folded == "next"+parameter.folded && (isText || isCursor) },
		func(f field) bool { return f.folded == parameter.folded && strings.HasPrefix(f.parent, "next") },
		func(f field) bool { return mayTakeCursor && nextCursors.Has(f.folded) },
		func(f field) bool {
			return takesCursor && (f.folded == "next" || f.folded == "nextpage" && !f.isNumber() || f.folded == "after")
		},
		func(f field) bool { return takesCursor && f.folded == parameter.folded && !p.isEcho(f) },
		// An offset that is text on both sides is a cursor by another name.
		func(f field) bool {
			return isText && f.folded == parameter.folded && f.kind == cards.TypeString && mentions(f.description, "next")
		},
	}
	for _, test := range tests {
		if next, ok := p.fact(func(f field) bool { return test(f) && p.mayBeCursor(f) }); ok {
			return next, true
		}
	}
	return field{}, false
}

func (p pager) mayBeCursor(f field) bool {
	return f.kind != cards.TypeBoolean && !saysFlag().MatchString(f.description) && !p.isURL(f)
}

// byNextValue finds a cursor under any name, such as max_id, where the reply has a next_max_id.
func (p pager) byNextValue() *cards.Paging {
	for _, parameter := range p.parameters {
		next, ok := p.fact(func(f field) bool { return f.folded == "next"+parameter.folded && p.mayBeCursor(f) })
		isPlace := mentions(parameter.folded, "since max min") || strings.HasSuffix(parameter.folded, "token") || strings.HasSuffix(parameter.folded, "cursor")
		if ok && isPlace && !p.isInItem && !parameter.isTime() && !mentions(parameter.folded, "sync") {
			return &cards.Paging{Parameter: parameter.name, Next: p.nextCursor(next)}
		}
	}
	return nil
}

// isEcho reports whether a member that is named as the cursor's parameter may only repeat what was sent.
func (p pager) isEcho(f field) bool {
	if strings.HasPrefix(f.folded, "next") || mentions(f.description, "next subsequent following further more") {
		return false
	}
	_, hasOtherNext := p.fact(func(other field) bool { return strings.HasPrefix(other.folded, "next") })
	return hasOtherNext || !strings.HasPrefix(f.folded, "continu") && mentions(f.description, "current request echo sent used")
}

// nextCursor returns the program that gives the cursor. One that is a number ends the list with 0.
func (p pager) nextCursor(cursor field) string {
	if cursor.isNumber() {
		return p.untilLast(fmt.Sprintf("if %s == 0 then null else %[1]s end", cursor.path))
	}
	return p.untilLast(cursor.path)
}

// untilLast ends the list where a flag says so, as many APIs give a cursor on the last page too.
func (p pager) untilLast(next string) string {
	if flag, ok := p.flag(moreFlags); ok {
		return fmt.Sprintf("if %s == false then null else %s end", flag.path, next)
	}
	if flag, ok := p.flag(lastFlags); ok {
		return fmt.Sprintf("if %s then null else %s end", flag.path, next)
	}
	return next
}

func (p pager) flag(names draft.Vocabulary) (field, bool) {
	return p.fact(func(f field) bool { return f.kind == cards.TypeBoolean && names.Has(f.folded) })
}

// byURL finds the next page's address in the reply.
func (p pager) byURL() *cards.Paging {
	next, ok := p.fact(func(f field) bool {
		isNext := nextLinks.Has(f.folded) || nextLinks.Has(f.parent) && linkEndings.Has(f.folded)
		// The next of one thing is another thing, such as the next chapter.
		return isNext && p.isURL(f) && (!p.isInItem || strings.Contains(f.parent+f.folded, "page") || strings.HasSuffix(f.folded, "nextlink"))
	})
	if !ok {
		return nil
	}
	return &cards.Paging{Next: p.untilLast(next.path)}
}

func (p pager) isURL(f field) bool {
	if f.kind != cards.TypeString && f.kind != "" {
		return false
	}
	example := f.example.String()
	switch {
	case linkEndings.Has(f.lastWord()), strings.HasSuffix(f.folded, "link"):
		return true
	case strings.HasPrefix(f.format, "ur"), strings.HasPrefix(example, "http"), strings.HasPrefix(example, "/"):
		return true
	case !nextLinks.Has(f.folded) || example != "":
		return false
	case mentions(f.description, "url uri link"):
		return !mentions(f.description, "token cursor") || !mentions(f.description, "param")
	}
	return f.parent == "links" || f.path == ".next" && p.isDjango() && !mentions(f.description, "token cursor value")
}

// isDjango reports whether the reply is laid out as Django's are, where next is a URL and count is the total.
func (p pager) isDjango() bool {
	_, hasPrevious := p.fact(func(f field) bool { return f.path == ".previous" })
	return hasPrevious && (p.list.path == ".results" || p.list.path == ".data")
}

// byBareNext takes a next that the document does not explain for a URL, where no parameter could take it.
func (p pager) byBareNext() *cards.Paging {
	next, ok := p.fact(func(f field) bool {
		return nextLinks.Has(f.folded) && f.kind == cards.TypeString && f.description == "" && f.example == nil && !f.isTime()
	})
	_, isTaken := p.parameter(cursorParameters + " " + positionParameters + " since before")
	if !ok || isTaken || p.isInItem {
		return nil
	}
	return &cards.Paging{Next: p.untilLast(next.path)}
}

// byLastItem finds the kind in which the id of a page's last item asks for the next page.
func (p pager) byLastItem() *cards.Paging {
	parameter, ok := p.parameter("startingafter startafter afterid after")
	if !ok || parameter.isTime() {
		return nil
	}
	_, hasFlag := p.flag(moreFlags)
	if last, ok := p.fact(func(f field) bool { return f.folded == "lastid" }); ok && hasFlag {
		return &cards.Paging{Parameter: parameter.name, Next: p.untilLast(last.path)}
	}
	members := p.membersOf(p.resolve(p.list.items))
	hasID := slices.ContainsFunc(members, func(m member) bool { return m.name == "id" })
	takesID := parameter.folded == "afterid" || saysID().MatchString(parameter.description) || parameter.description == "" && !p.hasLink
	if parameter.folded == "startingafter" { // Stripe's name, which APIs copy with its meaning
		ok = hasID && takesID || hasFlag && (hasID || len(members) == 0)
	} else {
		ok = hasID && takesID && hasFlag
	}
	if !ok {
		return nil
	}
	return &cards.Paging{Parameter: parameter.name, Next: p.untilLast(cmp.Or(p.list.path, ".") + "[-1].id")}
}

// byLink leaves the next page to the Link header, which needs no setting. Only the list and the page's size are added.
func (p pager) byLink() *cards.Paging {
	if !p.hasLink {
		return nil
	}
	return &cards.Paging{}
}

const totalNames draft.Vocabulary = "total totalcount totalresults totalitems totalelements totalrecords totalentries totalrows totalhits " +
	"totalitemcount totalrecordcount totalresultcount totalentrycount odatacount"

// total returns the path of the number of items on all pages. Counting stops there, so one that may be too low is not taken.
func (p pager) total() string {
	_, hasPlainTotal := p.fact(func(f field) bool { return totalNames.Has(f.folded) })
	total, ok := p.fact(func(f field) bool {
		// Beside a total, a count is that of the page.
		countsAll := !hasPlainTotal && (mentions(f.description, "total") || f.description == "" && p.isDjango())
		isNamed := totalNames.Has(f.folded) || f.folded == "count" && countsAll
		isWhole := f.kind == cards.TypeInteger || f.kind == cards.TypeNumber && (f.folded != "total" || saysResults().MatchString(f.description))
		return isNamed && isWhole && f.parent != "pages" && !saysOtherTotal().MatchString(f.description)
	})
	if !ok || p.isInItem {
		return ""
	}
	return total.path
}

func (s *schema) isNumber() bool { return s.kind == cards.TypeInteger || s.kind == cards.TypeNumber }

func (s *schema) isTime() bool {
	return strings.Contains(s.format, "date") || strings.Contains(s.format, "time")
}
