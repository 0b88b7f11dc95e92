package exec

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/paging"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

// runAllPages is the run of a route with allPages.
func (x *execution) runAllPages(ctx context.Context, call *Call) (result.Value, *result.Failure) {
	value, failure := x.gather(ctx, call, 0, false)
	if failure != nil {
		return value, failure
	}
	return call.tool.result.Reduce(ctx, value, x.env(call))
}

// gather returns the items of all of a call's pages as one list, or the first most of them if that is positive.
// With reduceEach, they are those that the route's reducers leave of each page.
func (x *execution) gather(ctx context.Context, call *Call, most int, reduceEach bool) (result.Value, *result.Failure) {
	ctx, cancel := x.withTimeLimit(ctx, 0)
	defer cancel()
	plan := call.tool.paging
	var list result.Value
	var mayGoOn bool
	var first sync.Once
	previous := call // links are followed one at a time, and each is relative to the page that gave it
	isCounted := plan.Start().Arguments != nil
	fetch := func(ctx context.Context, at paging.Position) (*paging.Page, error) {
		pageCall := call.pageCall(at)
		if at.URL != "" {
			pageCall.follow(previous, at.URL)
		}
		if !isCounted { // counted pages come side by side, and follow no link
			previous = pageCall
		}
		page, value, failure := x.fetchPage(ctx, pageCall, reduceEach)
		if failure != nil {
			return nil, failure
		}
		first.Do(func() {
			list = value
			mayGoOn = plan.MayGoOn(call.tool.Source.Route, page)
		})
		return page, nil
	}
	hasCursor := plan.Parameter() != "" && call.bound.Argument(plan.Parameter()).Exists()
	streams := reduceEach && call.tool.result.Streams()
	items, err := plan.Gather(ctx, paging.Request{Fetch: fetch, Max: most, HasCursor: hasCursor, Mocked: call.offline, Streams: streams})
	if err != nil {
		return result.Value{}, x.gatherFailure(ctx, call, err, list.Status != 0)
	}
	if mayGoOn && len(items) > 0 && len(items) != most {
		list.More = "one reply, which may be one page of several, as the card has no paging for this tool"
	}
	list.Content = format.Content{Kind: format.JSON, Data: rawjson.Array(items)}
	return list, nil
}

func (x *execution) gatherFailure(ctx context.Context, call *Call, err error, readAny bool) *result.Failure {
	if limit := stopped(ctx); limit != nil {
		return call.fail(limit)
	}
	if unworded, ok := errors.AsType[*wire.Failure](err); ok {
		return call.tool.result.Fail(unworded, x.env(call).Redactor)
	}
	failure, _ := errors.AsType[*result.Failure](err)
	if !readAny {
		return failure
	}
	return failedAt("a later page failed, so the list is not given", failure)
}

func (x *execution) fetchPage(ctx context.Context, call *Call, reduce bool) (*paging.Page, result.Value, *result.Failure) {
	reply, failure := x.fetch(ctx, call)
	if failure != nil {
		return nil, result.Value{}, call.fail(failure)
	}
	call.movedTo = reply.RedirectedTo
	value, unread := call.tool.result.Read(ctx, reply, call.env(), true)
	if unread != nil {
		return nil, value, unread
	}
	if reply.Status == http.StatusAccepted && value.Kind == format.Empty {
		return nil, value, call.fail(wire.Failf(wire.BadReply, "the API answered 202, so the page is not ready; try again"))
	}
	page := call.pageOf(reply, value)
	if reduce {
		reduced, failure := call.tool.result.Reduce(ctx, value, call.env())
		if failure != nil {
			return nil, value, failure
		}
		page.Reduced = reduced.JSON()
	}
	return page, value, nil
}

// pageCall returns the call for one of all pages.
func (c *Call) pageCall(at paging.Position) *Call {
	arguments := asObject(c.arguments)
	if largest := c.tool.paging.Largest(); largest != nil {
		arguments = withFallbacks(arguments, largest)
	}
	if at.Arguments != nil {
		arguments = rawjson.Merge(arguments, at.Arguments)
	}
	return c.prepare(c.tool, arguments)
}

// withFirstPage returns a refused call with the first page's number filled in, if that is all it lacks. Counting sets it anyway.
func (c *Call) withFirstPage() *Call {
	if !c.tool.sendsRequest() || !bytes.HasPrefix(c.arguments, []byte("{")) {
		return c
	}
	first := c.prepare(c.tool, withFallbacks(asObject(c.arguments), asObject(c.tool.paging.Start().Arguments)))
	if first.refusal != nil {
		return c
	}
	return first
}

// withFallbacks adds to an object of arguments those that it leaves unfilled: absent, null or "".
func withFallbacks(arguments, fallbacks []byte) []byte {
	for quotedName, value := range rawjson.Children(fallbacks) {
		name := rawjson.Unquote(quotedName)
		switch string(rawjson.Member(arguments, name)) {
		case "", "null", `""`:
			arguments = rawjson.Merge(arguments, rawjson.Object(name, value))
		}
	}
	return arguments
}

// asObject returns arguments that have been bound once as a compact object. A model may have sent none, or JSON as text.
func asObject(arguments []byte) []byte {
	object, _ := cards.Convert(cards.TypeObject, gjson.ParseBytes(arguments))
	if compact, ok := rawjson.Compact([]byte(object.Raw)); ok && compact[0] == '{' {
		return compact
	}
	return []byte("{}")
}

// follow points the call's request at a next page. Credentials must not leave the card's origin.
func (c *Call) follow(previous *Call, link string) {
	current := &previous.request.URL
	next, err := previous.resolve(link)
	switch {
	case c.refusal != nil:
	case err != nil:
		c.refusal = wire.Failf(wire.BadReply, "the next page's address is not a URL")
	// A server behind a proxy often names the wrong host. With the same path, only the query is taken.
	case next.Path != current.Path && !egress.SameOrigin(current, next):
		c.refusal = wire.Failf(wire.BadReply, "the next page is at another origin (%s), where the card's credentials must not go", next.Host)
	case next.Path != current.Path && previous.movedTo != nil && !egress.SameOrigin(current, previous.movedTo):
		c.refusal = wire.Failf(wire.BadReply, "a redirect led to another origin (%s), which must not choose where the card's credentials go", previous.movedTo.Host)
	default:
		c.bound.Follow(&c.request, next)
		c.followed = next
	}
}

// resolve returns the address that a link in the call's reply names. A path is relative to the address that answered.
func (c *Call) resolve(link string) (*url.URL, error) {
	reference, err := url.Parse(link)
	switch {
	case err != nil:
		return nil, err
	case c.movedTo != nil && reference.Path != "":
		return c.movedTo.ResolveReference(reference), nil
	}
	return c.request.URL.ResolveReference(reference), nil
}

func (c *Call) pageOf(reply wire.Reply, value result.Value) *paging.Page {
	env := c.env()
	page := &paging.Page{Header: reply.Header, Input: env.Input(nil), IgnoresLabel: c.tool.Source.Route.ResponseType != ""}
	page.IsXML = bytes.HasPrefix(bytes.TrimLeft(reply.Body, "\uFEFF \t\r\n"), []byte("<"))
	if value.Kind == format.JSON || value.Kind == format.Empty {
		page.Input.JSON = value.JSON()
	}
	if c.tool.paging.Declared() && bytes.Contains(page.Input.JSON, []byte(wire.Redacted)) {
		whole, _ := c.tool.result.Decode(reply, nil, true) // it has been decoded once
		page.Unredacted = whole.Data
	}
	return page
}
