package exec

import (
	"context"
	"slices"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/paging"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/search"
	"github.com/hookcard/hookcard/exec/send"
)

// Tool is a compiled route, or a built-in tool. It must not be changed.
type Tool struct {
	Name, Description string
	Schema            []byte // the JSON Schema of its arguments, compact

	ReadOnly, Destructive, Idempotent bool
	Pinned, NeedsApproval             bool
	Withheld                          bool // for a fault
	BuiltIn                           bool
	// Source is the route as it was declared. A built-in tool is declared as a route too.
	Source *cards.Tool

	run     runFunc
	request *request.Plan // binds the arguments, and renders the request if the tool sends one
	result  *result.Plan
	windows []Window

	// These are nil unless the tool sends a request of its own.
	send   *send.Plan
	paging *paging.Plan

	steps []step
}

// runFunc takes a prepared call to its value.
type runFunc func(x *execution, ctx context.Context, call *Call) (result.Value, *result.Failure)

func newTool(source *cards.Tool, isVariable func(name string) bool) *Tool {
	return &Tool{
		Name: source.Name, Description: source.Description(), Schema: source.InputSchema(isVariable),
		ReadOnly: source.ReadOnly, Destructive: source.Destructive, Idempotent: source.Idempotent,
		Pinned: source.Route.Pinned, NeedsApproval: source.RequireApproval, Source: source,
	}
}

func (t *Tool) sendsRequest() bool { return t.send != nil }

func (t *Tool) searchEntry() search.Tool {
	return search.Tool{
		Source: t.Source, Schema: t.Schema, Accepts: t.request.Accepts, ReadOnly: t.ReadOnly, NeedsApproval: t.NeedsApproval,
		Paged: t.sendsRequest() && t.paging.Declared() && !t.Source.Route.AllPages,
	}
}

// secretArguments returns the arguments that the tool or its steps send as credentials.
func (t *Tool) secretArguments() []string {
	if t.request == nil {
		return nil
	}
	names := t.request.SecretArguments()
	for i := range t.steps {
		names = slices.Concat(names, t.steps[i].tool.secretArguments())
	}
	return names
}
