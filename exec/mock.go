package exec

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/wire"
)

func mockReply(tool *cards.Tool, bound request.Bound, name string) (*wire.Reply, *wire.Failure) {
	mock := chooseMock(tool.Route, bound, name)
	if mock == nil {
		return nil, wire.Failf(wire.NotConfigured, "no mock of %s matches this call; add one under mocks, or a responseExample", tool.Name)
	}
	reply := &wire.Reply{
		Status: cmp.Or(mock.StatusCode, http.StatusOK),
		Header: http.Header{"Content-Type": {cmp.Or(mock.ContentType, "application/json")}},
		Body:   []byte(mock.Body.String()),
	}
	for _, header := range mock.Headers {
		reply.Header.Set(header.Key, header.Value)
	}
	if len(reply.Body) > tool.MaxResponseBytes {
		reply.Body, reply.TooLarge = nil, true
	}
	return reply, nil
}

func chooseMock(route *cards.Route, bound request.Bound, name string) *cards.Mock {
	if name != "" {
		return route.Mock(name)
	}
	differs := func(condition *document.Node) bool {
		argument := bound.Argument(condition.Key)
		if condition.Kind == document.Null {
			return argument.Exists()
		}
		return !cards.Matches(condition, argument)
	}
	for i := range route.Mocks {
		if mock := &route.Mocks[i]; mock.When == nil || !slices.ContainsFunc(mock.When.Children, differs) {
			return mock
		}
	}
	if route.ResponseExample.String() != "" {
		return &cards.Mock{Body: route.ResponseExample}
	}
	return nil
}
