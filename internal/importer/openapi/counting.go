package openapi

import (
	"regexp"
	"strconv"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

const (
	pageParameters   draft.Vocabulary = "page pagenumber pagenum pageno pagenr currentpage pageindex"
	offsetParameters draft.Vocabulary = "offset pageoffset skip skipcount startindex startat firstresult start from"
	sizeParameters   draft.Vocabulary = "perpage pagesize pagelimit pagelen itemsperpage resultsperpage hitsperpage maxpagesize " +
		"limit maxresults maxresultcount maxitems size count rows take top"
	rangeEnds draft.Vocabulary = "end to stop until"
	// vagueSizes may as well be the size of a picture, or a number of things to make.
	vagueSizes draft.Vocabulary = "size count"
)

// phrase returns a function that compiles a pattern, in any letter case, when it is first needed.
func phrase(pattern string) func() *regexp.Regexp {
	return lazyregexp.New("(?i)" + pattern)
}

// countsFrom matches the ways in which a description says that counting starts at a number.
func countsFrom(number string) func() *regexp.Regexp {
	return phrase(`\b` + number + `[- ]?(based|indexed|relative|origin)|\(` + number + `\.\.|` +
		`\b((start|begin|count|index|number)\w* (at|from|with)|first (page|item|result|record) (is|has)( page| at| index| number| offset)*)\W+(page )?` + number + `\b|` +
		`\b` + number + `\W* (is|for|being) the first`)
}

var (
	saysFromZero = countsFrom("(0|zero)")
	saysFromOne  = countsFrom("(1|one)")
	saysDefault  = phrase(`\bdefault(?:s| value)?(?: is| to)?\W+(\d+)\b`)
	saysMaximum  = phrase(`\b(?:max|maximum|up to|at most|(?:no|not|cannot be|not be) (?:more|greater) than|(?:cannot|not) exceed|capped at|` +
		`between \d+ and|\d+ ?(?:-|to|\.\.))(?:\W+(?:allowed|value|page|size|limit|is|of))*\W*(\d[\d,]*)\b|\b(\d+) max`)
	saysID         = phrase(`\b(id|identifier)\b`)
	saysPagination = phrase(`pagina|paging|\bpaged\b`)
	saysResults    = phrase(`\b(results?|items?|records?|entries|rows?|elements?|objects?|list|collection|skip\w*)\b`)
	saysOtherPage  = phrase(`\b(pdf|document|book|wiki|scan|web ?page|token|cursor)\b|(items|results|records) per page$`)
	saysOtherCount = phrase(`\b(time|timestamp|timezone|zone|utc|gmt|epoch|date|(milli)?seconds|minutes|hours|days|bytes?|characters?|pixels|` +
		`id|identifier|token|cursor|page (number|index|offset)|(of|many) pages|(which|what) page|the page (to|of))\b`)
	saysOtherTotal = phrase(`\b(of pages|total pages|(this|current|the) (page|response)|estimat\w+|approximat\w+|accurate|days|amount (due|paid)|price|cost|sum)\b|^(the )?(total )?number of \w+ returned`)
)

// byPage finds a parameter that counts pages.
func (p pager) byPage() *cards.Paging {
	parameter, ok := p.parameter(pageParameters)
	if !ok || !parameter.mayCount() {
		return nil
	}
	_, hasSize := p.size()
	isConfirmed := hasSize || p.hasLink || p.total() != "" || saysPagination().MatchString(parameter.description)
	isDoubted := p.isInItem || !parameter.holdsNumbers() || saysOtherPage().MatchString(parameter.description)
	if isDoubted && !isConfirmed || !parameter.isNumber() && mentions(parameter.description, "token cursor") {
		return nil
	}
	first, isStated := parameter.firstNumber()
	_, isSpring := p.fact(func(f field) bool { return f.folded == "totalelements" })
	switch {
	case isStated:
	case isSpring:
		first = 0
	case parameter.folded == "pageindex":
		return nil // as often from 0 as from 1
	default:
		first = 1
	}
	paging := &cards.Paging{Parameter: parameter.name, By: cards.ByPage}
	if first != 1 {
		paging.First = &first
	}
	paging.TryZero = first == 1 && !isStated && p.total() == ""
	return paging
}

// byOffset finds a parameter that counts items.
func (p pager) byOffset() *cards.Paging {
	parameter, ok := p.parameter(offsetParameters)
	if !ok || !parameter.mayCount() || saysOtherCount().MatchString(parameter.description) {
		return nil
	}
	_, hasSize := p.size()
	hasPages := hasSize || p.hasLink || p.total() != ""
	isDescribed := saysPagination().MatchString(parameter.description) || saysResults().MatchString(parameter.description)
	isNumber := parameter.holdsNumbers()
	first, isStated := parameter.firstNumber()
	switch parameter.folded {
	case "start", "from": // more often the start of a range
		_, isRange := p.parameter(rangeEnds)
		isBesideTotal := parameter.description == "" && !isRange && hasSize && p.total() != ""
		ok = hasPages && (isNumber && (isDescribed || isBesideTotal) || mentions(parameter.description, "offset"))
	case "startindex": // as often from 1 as from 0
		ok = hasPages && isStated
	default:
		ok = hasPages && (isNumber || isDescribed) || isDescribed && isNumber && !p.isInItem
	}
	if !ok {
		return nil
	}
	paging := &cards.Paging{Parameter: parameter.name, By: cards.ByOffset}
	if first != 0 && !mentions(parameter.description, "skip") {
		paging.First = &first
	}
	return paging
}

// holdsNumbers looks at a parameter's default and example too, as many documents call every parameter a string.
func (s *schema) holdsNumbers() bool {
	return s.isNumber() || document.IsNumber(s.fallback.String()) || document.IsNumber(s.example.String())
}

// mayCount reports whether a parameter can take 1, 2, 3 and so on.
func (s *schema) mayCount() bool {
	return (s.isNumber() || s.kind == cards.TypeString) && s.enum == nil && !s.isTime() && s.limit("minimum") >= -1
}

// limit returns a keyword such as maximum as a whole number, or -1 if the schema does not have it.
func (s *schema) limit(keyword string) int { return wholeNumber(s.keyword(keyword)) }

// wholeNumber returns -1 for text that is no number.
func wholeNumber(text string) int {
	const largest = 1 << 30
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return -1
	}
	return int(max(min(value, largest), -largest))
}

// defaultNumber returns the API's default, from the schema or the description, or -1.
func (s *schema) defaultNumber() int {
	if match := saysDefault().FindStringSubmatch(s.description); s.fallback == nil && match != nil {
		return wholeNumber(match[1])
	}
	return wholeNumber(s.fallback.String())
}

// firstNumber returns where a parameter's counting starts, if the document says.
func (s *schema) firstNumber() (first int, isStated bool) {
	switch {
	case saysFromZero().MatchString(s.description):
		return 0, true
	case saysFromOne().MatchString(s.description), s.limit("minimum") == 1, s.limit("exclusiveMinimum") == 0, s.defaultNumber() == 1:
		return 1, true
	case s.defaultNumber() == 0, s.limit("minimum") == 0, s.example.String() == "0":
		return 0, true
	}
	return 0, false
}

// size returns the parameter that sets how many items a page has.
func (p pager) size() (member, bool) {
	size, ok := p.parameter(sizeParameters)
	if !ok {
		return member{}, false
	}
	isVague := vagueSizes.Has(size.folded)
	if isVague && size.description != "" {
		ok = saysResults().MatchString(size.description) || mentions(size.description, "pag") || size.description == size.name
	}
	return size, ok && (size.holdsNumbers() || size.kind == cards.TypeString && !isVague)
}

// largest returns the arguments that ask for the largest page.
func (p pager) largest(paging *cards.Paging) *document.Node {
	const (
		usual = 100  // nearly every API takes this, or gives fewer without complaint
		most  = 1000 // a larger page is slow, and may pass the limit on a reply
	)
	size, ok := p.size()
	// Where OData names the next page, $top bounds the whole list.
	if !ok || size.folded == "top" && paging.By != cards.ByOffset {
		return nil
	}
	count := size.maximum()
	if count <= 0 && size.enum == nil && size.limit("minimum") <= usual {
		count = usual
	}
	if size.enum == nil {
		count = min(count, most)
	}
	if count <= max(size.defaultNumber(), 0) {
		return nil
	}
	return tree.Mapping(tree.Named(size.name, as(size.kind, document.Text(strconv.Itoa(count)))))
}

// maximum returns the largest value that the schema or the description allows, or -1.
func (s *schema) maximum() int {
	largest := s.limit("maximum")
	if bound := s.limit("exclusiveMaximum"); bound > 0 {
		largest = bound - 1
	}
	for _, value := range s.enum {
		largest = max(largest, wholeNumber(value.Text))
	}
	if match := saysMaximum().FindStringSubmatch(s.description); largest < 0 && match != nil {
		return wholeNumber(fold(match[1] + match[2]))
	}
	return largest
}
