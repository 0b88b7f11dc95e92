package exec

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

// blockingBudget leaves time to answer a client that gives up after a minute.
const blockingBudget = 55 * time.Second

// Do runs a call in its route's execution mode, and returns what the model gets.
func (r *Runner) Do(ctx context.Context, call *Call) wire.Result {
	if call.NeedsApproval() {
		call.failure = wire.Failf(wire.ApprovalRequired, "a person must approve this request, and this client cannot ask; nothing was sent")
	}
	if call.failure == nil && ctx.Err() != nil { // or a call that runs on by itself would be sent, and its client not told
		call.failure = wire.Failf(wire.Cancelled, "nothing was sent")
	}
	if call.failure != nil {
		return r.run(ctx, call, newCallID())
	}
	if limit := r.options.MaxInFlight; limit > 0 {
		defer r.inFlight.Add(-1)
		if r.inFlight.Add(1) > int64(limit) {
			call.failure = wire.Failf(wire.Busy, "%d calls are in flight; nothing was sent, so try again shortly", limit)
			return r.run(ctx, call, newCallID())
		}
	}
	if call.mode != cards.ModeBlocking {
		return r.detach(ctx, call)
	}
	call.failure = r.admit(ctx, call)
	return r.run(ctx, call, newCallID())
}

// newCallID names a call in the history. Nothing depends on its being hard to guess.
func newCallID() string { return strconv.FormatUint(rand.Uint64()|1<<63, 36) }

// admit charges the call's rate windows.
func (r *Runner) admit(ctx context.Context, call *Call) *wire.Failure {
	windows := call.tool.windows
	if limit := call.caller.MaxRequestsPerMinute; limit > 0 && call.tool.Source != nil {
		windows = append(windows, Window{Key: "caller:" + call.caller.Name, Limit: limit})
	}
	if len(windows) == 0 {
		return nil
	}
	wait, err := r.options.Limiter.Admit(ctx, windows)
	switch {
	case err != nil:
		return unavailable("the rate limit cannot be checked, so nothing was sent", err)
	case wait > 0:
		return wire.Failf(wire.RateLimited, "nothing was sent; try again in %.0f seconds", math.Ceil(wait.Seconds()))
	}
	return nil
}

func unavailable(consequence string, err error) *wire.Failure {
	return wire.Failf(wire.Unavailable, "%s: %v", consequence, err)
}

// run takes a call that was admitted or has failed to its result, and tells the observers.
func (r *Runner) run(ctx context.Context, call *Call, id string) wire.Result {
	record := Record{Time: time.Now(), ID: id, Tool: call.tool.Name, Caller: call.caller.Name, Mode: call.mode, Outcome: OutcomeOK}
	var header http.Header
	if call.failure == nil {
		header = call.request.Header
	}
	for _, observer := range r.options.Observers {
		ctx = observer.Started(ctx, record.Tool, header)
	}

	var res wire.Result
	switch {
	case call.failure != nil:
	case call.tool.Source == nil:
		res = r.getResult(ctx, call)
	default:
		res = r.exchange(ctx, call, &record)
	}
	if call.failure != nil {
		res = call.tool.result.Fail(call.failure, call.request.Redactor)
	}
	r.finish(ctx, call, &record, res)
	call.failure = errSpent
	return res
}

// errSpent keeps a second Do from sending a request again.
var errSpent = wire.Failf(wire.NotConfigured, "this call has already run")

func (r *Runner) exchange(ctx context.Context, call *Call, record *Record) wire.Result {
	var reply wire.Reply
	if call.mock != nil {
		reply = *call.mock
	} else {
		var deadline time.Time
		if call.mode == cards.ModeBlocking {
			deadline = record.Time.Add(blockingBudget)
		}
		reply, record.Attempts, call.failure = call.tool.send.Send(ctx, &call.request, deadline)
	}
	record.Status = reply.Status
	if call.Inspect != nil {
		call.Inspect(inspect(reply, call.request.Redactor, record))
	}
	if call.failure != nil {
		return wire.Result{}
	}
	var keep result.Keep
	if call.tool.Source.Route.KeepResult && call.mode != cards.ModeFireAndForget {
		keep = r.keeper(ctx, call, record.ID)
	}
	return call.tool.result.Shape(ctx, reply, call.request.Redactor, keep)
}

func inspect(reply wire.Reply, redactor *wire.Redactor, record *Record) Exchange {
	header := reply.Header.Clone()
	for name, values := range header {
		for i, value := range values {
			if values[i] = string(redactor.Redact([]byte(value))); name == "Set-Cookie" {
				values[i] = wire.Mask
			}
		}
	}
	return Exchange{
		Status: reply.Status, Header: header, Body: result.Body(reply, redactor), TooLarge: reply.TooLarge,
		Attempts: record.Attempts, Duration: time.Since(record.Time),
	}
}

func (r *Runner) finish(ctx context.Context, call *Call, record *Record, res wire.Result) {
	record.Duration = time.Since(record.Time)
	record.Arguments = call.request.Redactor.Redact(call.arguments)
	switch record.Result = res.Text; {
	case res.Detail != nil:
		record.Result = res.Detail
	case res.Media != nil:
		record.Result = fmt.Appendf(nil, "%s, %d bytes", res.Media.Type, len(res.Media.Data))
	}
	record.BadArguments = call.failure != nil && call.failure.Kind == wire.BadArguments
	if call.failure != nil && call.failure.Kind == wire.Cancelled {
		record.Outcome = OutcomeCancelled
	} else if res.IsError {
		record.Outcome = OutcomeError
	}
	for _, observer := range r.options.Observers {
		observer.Finished(ctx, record)
	}
	if log := r.options.Log; log.Enabled(ctx, slog.LevelDebug) {
		log.Debug("call", "tool", record.Tool, "outcome", record.Outcome, "status", record.Status, "attempts", record.Attempts, "took", record.Duration)
	}
}
