package paging

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/rawjson"
)

// TotalHeaders hold the number of items on all pages.
var TotalHeaders = [...]string{"X-Total-Count", "X-Total"}

// unknown stands for a number that a page does not give.
const unknown = -1

// Page is one reply.
type Page struct {
	Header http.Header
	// Input holds the body, redacted, for the card's programs. Its JSON is nil when the body is not JSON.
	Input jq.Input
	// IsXML is set when the body was XML, where one element of any kind is a list of one.
	IsXML bool
	// IgnoresLabel is set when the body is read as the route's responseType, whatever its Content-Type.
	IgnoresLabel bool
	// Unredacted is the body with its credentials, in which the cursor or next URL is whole. nil stands for the same body.
	Unredacted []byte
	// Reduced, when set, is the body after the route's own reducers, and the items are taken from it.
	Reduced []byte
}

// summary is what a page says of its list.
type summary struct {
	list
	listErr error // why it has no list
	total   int
	next    Position // zero when the page names none
	// hasLinks is set when the API links its pages, so that a page without a next link is the last.
	hasLinks bool
}

// read sums a page up. first is as for findList.
func (p *Plan) read(ctx context.Context, page *Page, first *list) (s summary, err error) {
	s.hasLinks = linksPages(page.Header["Link"])
	s.list, s.listErr = p.findList(ctx, page, first)
	if len(s.items) == 0 && page.Input.JSON != nil && reportsError(page.Input.JSON) {
		s.listErr = errReportsError
	}
	s.total, err = p.findTotal(ctx, page)
	if err != nil {
		return s, err
	}
	s.next, err = p.findNext(ctx, page)
	if s.next.isZero() {
		s.next.URL = nextLink(page.Header["Link"])
	}
	if err == nil && s.next.isZero() && first == nil {
		err = p.checkNext(page.Input.JSON)
	}
	return s, err
}

func linksPages(headerValues []string) bool {
	all := strings.Join(headerValues, ",")
	return strings.Contains(all, `"first"`) || strings.Contains(all, `"prev"`)
}

// run gives nil for a program that is absent, that is shared and was not meant for a reply of this shape,
// or whose path leads through an empty XML element, which is a string.
func (p *Plan) run(ctx context.Context, field string, program jq.Program, in jq.Input) ([]byte, error) {
	if program == "" || in.JSON == nil {
		return nil, nil
	}
	output, err := program.Run(ctx, in)
	if fault, ok := errors.AsType[*jq.Error](err); ok && (p.shared && in.JSON[0] != '{' || strings.HasSuffix(fault.WithValues, `string ("")`)) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("paging.%s failed: %w", field, err)
	}
	return output, nil
}

func (p *Plan) findNext(ctx context.Context, page *Page) (Position, error) {
	in := page.Input
	if page.Unredacted != nil {
		in.JSON = page.Unredacted
	}
	next, err := p.run(ctx, "next", p.next, in)
	switch string(next) {
	case "", "null", "false", `""`, "[]": // [] is no output
		return Position{}, err
	}
	switch {
	case p.parameter != "":
		return Position{Arguments: rawjson.Object(p.parameter, next)}, nil
	case next[0] == '"':
		return Position{URL: rawjson.Unquote(next)}, nil
	}
	return Position{}, errors.New("paging.next gave no URL; for a cursor, the card must name its parameter in paging.parameter")
}

func (p *Plan) findTotal(ctx context.Context, page *Page) (int, error) {
	output, err := p.run(ctx, "total", p.total, page.Input)
	text := strings.Trim(string(output), `"`)
	for _, name := range TotalHeaders {
		if text == "" {
			text = page.Header.Get(name)
		}
	}
	total, parseErr := strconv.Atoi(strings.TrimSpace(text))
	if parseErr != nil || total < 0 {
		return unknown, err
	}
	return total, nil
}
