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
	// Unredacted is the body with its credentials, in which the cursor or next URL is whole. nil stands for the same body.
	Unredacted []byte
	// Reduced, when set, is the body after the route's own reducers, and the items are taken from it.
	Reduced []byte
}

// summary is what a page says of its list.
type summary struct {
	items   [][]byte
	listErr error // why it has no list
	total   int
	next    Position // zero when the page names none
	// hasLinks is set when the API links its pages, so that a page without a next link is the last.
	hasLinks bool
}

func (p *Plan) read(ctx context.Context, page *Page) (s summary, err error) {
	link := Position{URL: nextLink(page.Header["Link"])}
	s.hasLinks = linksPages(page.Header["Link"])
	s.items, s.listErr = p.findItems(ctx, page)
	if s.total, err = p.findTotal(ctx, page); err != nil {
		return s, err
	}
	s.next, err = p.findNext(ctx, page)
	if s.next.isZero() {
		s.next = link
	}
	return s, err
}

func linksPages(headerValues []string) bool {
	all := strings.Join(headerValues, ",")
	return strings.Contains(all, `"first"`) || strings.Contains(all, `"prev"`)
}

// run gives nil for a program that is absent, or that is shared and was not meant for a reply of this shape.
func (p *Plan) run(ctx context.Context, field string, program jq.Program, in jq.Input) ([]byte, error) {
	if program == "" || in.JSON == nil {
		return nil, nil
	}
	output, err := program.Run(ctx, in)
	if _, isFault := errors.AsType[*jq.Error](err); isFault && p.shared && in.JSON[0] != '{' {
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

var errNoList = errors.New("the reply holds no list, or several")

func (p *Plan) findItems(ctx context.Context, page *Page) ([][]byte, error) {
	body := page.Input.JSON
	if body == nil {
		return nil, errors.New("the reply is not JSON, so it has no items")
	}
	list, err := p.run(ctx, "items", p.items, page.Input)
	switch {
	case err != nil:
		return nil, err
	case list == nil:
		return Items(body)
	case list[0] == '[':
		return rawjson.Items(list), nil
	case list[0] == '{':
		return [][]byte{list}, nil // XML has no list of one
	case string(list) != "null" && string(list) != `""`:
		return nil, errors.New("paging.items gave no list")
	}
	// Some APIs leave an empty list out. Where there is another list, the path is more likely wrong.
	others, _ := Items(body)
	if len(others) > 0 && !p.shared {
		return nil, errors.New("paging.items finds nothing in a reply that has a list")
	}
	return others, nil
}

// Items returns the items of a value: itself if it is a list, else its only member that is a list of objects.
func Items(json []byte) ([][]byte, error) {
	switch json[0] {
	case '[':
		return rawjson.Items(json), nil
	case 'n':
		return nil, nil
	}
	var ofObjects, ofScalars [][]byte
	hasEmpty := false
	for _, member := range rawjson.Children(json) {
		switch {
		case member[0] != '[':
		case member[1] == '{':
			ofObjects = append(ofObjects, member)
		case member[1] == ']':
			hasEmpty = true
		default:
			ofScalars = append(ofScalars, member)
		}
	}
	switch {
	case len(ofObjects) == 1:
		return rawjson.Items(ofObjects[0]), nil
	case len(ofObjects) > 1:
	case hasEmpty && len(ofScalars) == 0:
		return nil, nil
	case !hasEmpty && len(ofScalars) == 1:
		return rawjson.Items(ofScalars[0]), nil
	}
	return nil, errNoList
}
