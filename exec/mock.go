package exec

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

func mockReply(call *Call) (wire.Reply, *wire.Failure) {
	tool := call.tool.Source
	mock := chooseMock(call)
	if mock == nil {
		return wire.Reply{}, wire.Failf(wire.NotConfigured, "no mock of %s matches this call; add one under mocks, or a responseExample", tool.Name)
	}
	reply := wire.Reply{
		Status: cmp.Or(mock.StatusCode, http.StatusOK),
		Header: http.Header{"Content-Type": {cmp.Or(mock.ContentType, "application/json")}},
		Body:   []byte(mock.Body.String()),
	}
	for _, header := range mock.Headers {
		reply.Header.Set(header.Key, header.Value)
	}
	if len(reply.Body) > tool.MaxResponseBytes {
		reply.Body = nil
		reply.TooLarge = true
	}
	return reply, nil
}

// chooseMock returns the named mock if the route has it, as it may be that of another step, and else the first that matches.
func chooseMock(call *Call) *cards.Mock {
	route := call.tool.Source.Route
	if named := route.Mock(call.mock); named != nil && call.mock != "" {
		return named
	}
	differs := func(condition *document.Node) bool {
		argument := call.mockArgument(condition.Key)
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

// mockArgument returns the argument that a mock's when is compared with. For a next page, its URL gives it.
func (c *Call) mockArgument(name string) gjson.Result {
	if c.followed != nil {
		for entry, values := range c.followed.Query() {
			if argument, _ := c.tool.request.QueryArgument(entry); argument == name {
				return cards.StringValue(values[0])
			}
		}
	}
	return c.bound.Argument(name)
}
