package exec

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	getResultName = "get_result"
	resultWait    = 20 * time.Second
	resultPoll    = 50 * time.Millisecond
)

// getResultTool is declared as a route, so that its arguments are described and checked like any other's.
var getResultTool = sync.OnceValue(func() *Tool {
	source := cards.NewTool(&cards.Card{}, &cards.Route{
		Name: getResultName,
		Description: "Fetches the result of a background call, waiting up to 20 seconds for it, " +
			"or reads more of a reply that was truncated. It sends no request.",
		Parameters: []cards.Parameter{
			{Name: "id", In: cards.InNone, Description: "The id that the call's answer gave."},
			{Name: "path", In: cards.InNone, Required: new(false), Description: "JSONPath of the part to read.", Example: document.Text("$.items")},
			{Name: "offset", In: cards.InNone, Required: new(false), Type: cards.TypeInteger, Description: "Items of a list, or characters of text, to skip."},
		},
	})
	noVariable := func(string) bool { return false }
	return &Tool{
		Name: source.Name, Description: source.Description(), Schema: source.InputSchema(noVariable),
		ReadOnly: true, Idempotent: true, Pinned: true,
		request: request.Compile(source, &request.Environment{IsVariable: noVariable}, new(document.Report)),
	}
})

func (r *Runner) getResult(ctx context.Context, call *Call) wire.Result {
	id, path, offset := call.bound.Argument("id").Str, call.bound.Argument("path").Str, int(call.bound.Argument("offset").Int())
	k, lost, err := r.awaitKept(ctx, call.caller, id)
	if err == nil && (k.State == "" || k.State == keptResult && (path != "" || offset != 0)) {
		if whole, wholeErr := r.getKept(ctx, call.caller, id+wholeSuffix); whole.State != "" || wholeErr != nil {
			k, err = whole, wholeErr
		}
	}
	switch {
	case ctx.Err() != nil:
		call.failure = wire.Failf(wire.Cancelled, "the wait was ended")
	case err != nil:
		call.failure = unavailable("the result cannot be read now", err)
	case k.State == "":
		call.failure = wire.Failf(wire.BadArguments, "no result has this id; one is kept for 15 minutes")
	case lost:
		return wire.Result{IsError: true, Text: []byte("Error: the call was lost with the server that ran it, and its outcome is unknown. " +
			"It may have been carried out; check before sending it again.")}
	case k.State == keptRunning:
		return wire.Result{Text: fmt.Appendf(nil, "The request is still running, id: %s\nDo not guess its result. Call %s again.", id, getResultName)}
	case k.MediaType != "":
		return wire.Result{Media: &wire.Media{Type: k.MediaType, Data: k.data}}
	case k.State == keptWhole:
		return result.Page(k.data, k.IsJSON, id, path, offset, k.MaxChars)
	case k.IsError || path == "" && offset == 0:
		return wire.Result{Text: k.data, IsError: k.IsError}
	default:
		return result.Page(k.data, jsontext.Value(k.data).IsValid(), id, path, offset, k.MaxChars)
	}
	return wire.Result{}
}

// awaitKept polls, as the call may be running on another replica.
func (r *Runner) awaitKept(ctx context.Context, caller *Caller, id string) (k kept, lost bool, err error) {
	for deadline := time.Now().Add(resultWait); ; {
		// The lease is read first: it outlives the moment at which the result is stored.
		lease, err := r.options.Store.Get(ctx, leaseKey(caller, id))
		if err != nil {
			return k, false, err
		}
		if k, err = r.getKept(ctx, caller, id); err != nil || k.State != keptRunning {
			return k, false, err
		}
		if lease == nil || time.Now().After(deadline) || !sleep(ctx, resultPoll) {
			return k, lease == nil, nil
		}
	}
}
