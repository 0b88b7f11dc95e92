package paging

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/hookcard/hookcard/exec/rawjson"
)

var (
	errNoList       = errors.New("the reply holds no list, or several")
	errReportsError = errors.New("the reply holds an error and no list")
)

// list is the items of one page.
type list struct {
	items [][]byte
	// body is the whole page, and member the name that the items were found under without a program, or "".
	body   []byte
	member string
}

// findList returns a page's items. first is the list of the first page, or nil for that page itself.
// Later pages must have their items in the same place, so that an error sent with status 200 passes neither for items nor for the end.
func (p *Plan) findList(ctx context.Context, page *Page, first *list) (list, error) {
	body := page.Input.JSON
	if body == nil {
		return list{}, errors.New("the reply is not JSON, so it has no items")
	}
	var found []byte
	var items [][]byte
	switch {
	case first != nil && first.member != "" && body[0] == '{':
		found, items = rawjson.MemberItems(body, first.member)
	case p.items != "":
		var err error
		found, err = p.run(ctx, "items", p.items, page.Input)
		if err != nil {
			return list{}, err
		}
		if found != nil {
			items = rawjson.Items(found)
		}
	case first == nil || body[0] != '{' || first.body[0] == '{' && len(first.items) == 0:
		return defaultList(body)
	}

	switch {
	case found == nil, string(found) == "null", string(found) == `""`:
	case found[0] == '[':
		return list{items: items, body: body}, nil
	case found[0] == '{', page.IsXML:
		return list{items: [][]byte{found}, body: body}, nil // XML has no list of one
	default:
		return list{}, errors.New("paging.items gave no list")
	}
	return p.withoutList(body, first)
}

// withoutList judges a page that has nothing where its items belong. Some APIs leave an empty list out.
func (p *Plan) withoutList(body []byte, first *list) (list, error) {
	switch {
	case reportsError(body):
		return list{}, errReportsError
	case body[0] == '[' && (p.shared || len(body) == len("[]")):
		return defaultList(body)
	case first != nil && addsMember(body, first.body):
		return list{}, errNoList
	case first != nil:
		return list{body: body}, nil
	}
	others, err := defaultList(body)
	switch {
	case p.shared && err == nil: // the card's items was not meant for this route
		return others, nil
	case len(others.items) > 0 || holdsObjectList(body):
		return list{}, errors.New("paging.items finds nothing in a reply that has a list")
	}
	return list{body: body}, nil
}

func reportsError(body []byte) bool {
	holds := func(name string, values ...string) bool {
		return slices.Contains(values, string(rawjson.Member(body, name)))
	}
	return !isBlank(rawjson.Member(body, "error")) || !isBlank(rawjson.Member(body, "errors")) ||
		holds("ok", "false") || holds("success", "false") || holds("status", `"error"`, `"fail"`)
}

// addsMember reports whether a page says something under a name that the first page lacked.
func addsMember(body, first []byte) bool {
	if body[0] != '{' {
		return !isBlank(body)
	}
	for name, value := range rawjson.Children(body) {
		if !isBlank(value) && rawjson.Member(first, rawjson.Unquote(name)) == nil {
			return true
		}
	}
	return false
}

func isBlank(json []byte) bool {
	switch string(json) {
	case "", "null", "false", "0", `""`, "[]", "{}":
		return true
	}
	return false
}

// holdsObjectList reports whether a list of objects stands at any depth, other than among what describes the page.
func holdsObjectList(json []byte) bool {
	for name, member := range rawjson.Children(json) {
		describesPage := member[0] == '{' && slices.Contains([]string{`"meta"`, `"links"`, `"_links"`, `"pagination"`}, string(name))
		if !describesPage && (bytes.HasPrefix(member, []byte("[{")) || bytes.Contains(member, []byte(`":[{`))) {
			return true
		}
	}
	return false
}

// Items returns the items of a value: itself if it is a list, else its only member that is a list of objects.
func Items(json []byte) ([][]byte, error) {
	found, err := defaultList(json)
	return found.items, err
}

func defaultList(json []byte) (list, error) {
	if json[0] == '[' || json[0] == 'n' {
		return list{items: rawjson.Items(json), body: json}, nil
	}
	type candidate struct{ quotedName, json []byte }
	var ofObjects, ofScalars []candidate
	hasEmpty := false
	for name, member := range rawjson.Children(json) {
		switch {
		case member[0] != '[':
		case member[1] == '{':
			ofObjects = append(ofObjects, candidate{name, member})
		case member[1] == ']':
			hasEmpty = true
		default:
			ofScalars = append(ofScalars, candidate{name, member})
		}
	}
	listAt := func(c candidate) list {
		return list{items: rawjson.Items(c.json), body: json, member: rawjson.Unquote(c.quotedName)}
	}
	switch {
	case hasEmpty && len(ofObjects) == 1 && slices.Contains([]string{`"links"`, `"errors"`}, string(ofObjects[0].quotedName)): // the empty one is more likely the list
	case len(ofObjects) == 1:
		return listAt(ofObjects[0]), nil
	case holdsObjectList(json): // several, or one further down, beside which an empty "errors" is not the list
	case hasEmpty && len(ofScalars) == 0:
		return list{body: json}, nil
	case !hasEmpty && len(ofScalars) == 1:
		return listAt(ofScalars[0]), nil
	}
	return list{}, errNoList
}
