package exec

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	// blockingTime leaves time to answer a client that gives up after a minute.
	blockingTime = 55 * time.Second
	// backgroundTime bounds the pages or steps of a call that no client waits for.
	backgroundTime = 10 * time.Minute
)

// execution is a call while it runs, and becomes one entry in the history. Its requests may run side by side.
type execution struct {
	call *Call
	// root is the execution of the client's own call. Those that a query or a batch makes share its limits.
	root *execution
	// header holds what observers add to every request.
	header http.Header
	// prepaid is set until the first request has used the admission that Do made for it.
	prepaid atomic.Bool

	mu       sync.Mutex
	record   Record
	redactor *wire.Redactor // of the latest request, which knows the tokens that were fetched

	// These are used in the root only.
	memory     memoryShare
	allowance  *allowance // nil unless the number and size of replies are limited
	inspecting sync.Mutex
}

func newExecution(call *Call, id string) *execution {
	x := &execution{call: call, redactor: call.request.Redactor}
	x.root = x
	x.memory.budget = &call.runner.memory
	x.record = Record{Time: time.Now(), ID: id, Tool: call.tool.Name, Caller: call.caller.Name, Mode: call.mode, Outcome: OutcomeOK}
	x.record.SecretArguments = call.tool.secretArguments()
	if call.batch != nil {
		x.record.Tool = CallToolName // each of its calls has an entry under the tool's own name
	} else {
		x.record.Card = call.tool.Source.Card.Name
	}
	return x
}

// inner runs a call of a query or a batch. It has its own entry in the history, and always waits for its reply.
func (x *execution) inner(ctx context.Context, call *Call, run runFunc) (result.Value, *result.Failure) {
	call.mode = cards.ModeBlocking
	child := newExecution(call, newCallID())
	child.root = x.root
	ctx = child.start(ctx)
	var value result.Value
	var failure *result.Failure
	if call.refusal != nil {
		failure = call.fail(call.refusal)
	} else {
		value, failure = run(child, ctx, call)
		call.request.Redactor = child.redactor // its pages or steps may have fetched a token
	}
	if failure != nil {
		child.finish(ctx, failure.Result, failure)
	} else {
		child.finish(ctx, wire.Result{Text: value.JSON()}, nil)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.record.Requests += child.record.Requests
	x.record.Attempts += child.record.Attempts
	x.record.Mock = x.record.Mock || child.record.Mock
	x.redactor = child.redactor
	// The outer call's arguments, such as a program, hold those of the inner one.
	for _, name := range child.record.SecretArguments {
		if !slices.Contains(x.record.SecretArguments, name) {
			x.record.SecretArguments = append(slices.Clip(x.record.SecretArguments), name)
		}
	}
	return value, failure
}

// env is that of the call, with a redactor that knows the tokens of its latest request.
func (x *execution) env(call *Call) result.Env {
	x.mu.Lock()
	defer x.mu.Unlock()
	env := call.env()
	env.Redactor = x.redactor
	return env
}

// hasClientWaiting reports whether the call must end before a client gives up on it.
func (x *execution) hasClientWaiting() bool {
	call := x.root.call
	triedByPerson := call.runner.options.Attended && call.tool.Source.Mode == cards.ModeBackground
	return call.mode == cards.ModeBlocking && !triedByPerson
}

// withTimeLimit bounds a call of several requests. A positive own limit may lower that of its mode.
func (x *execution) withTimeLimit(ctx context.Context, own time.Duration) (context.Context, context.CancelFunc) {
	limit := backgroundTime
	if x.hasClientWaiting() {
		limit = blockingTime
	}
	deadline := x.root.record.Time.Add(limit)
	var hint string
	if own > 0 && time.Until(deadline) > own {
		hint = "timeout"
		limit = own
		deadline = time.Now().Add(own)
	}
	cause := wire.Failf(wire.OverLimit, "Timeout, as the whole call has %v", limit)
	cause.Hint = hint
	return context.WithDeadlineCause(ctx, deadline, cause)
}

// deadline is when waits and retries end, or zero for never.
func (x *execution) deadline(ctx context.Context) time.Time {
	deadline, bounded := ctx.Deadline()
	if !bounded && x.hasClientWaiting() {
		return x.root.record.Time.Add(blockingTime)
	}
	return deadline
}

// stopped says why ctx has ended, or returns nil.
func stopped(ctx context.Context) *wire.Failure {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= 0 {
		<-ctx.Done() // its timer is late on a busy machine, and no write may start meanwhile
	}
	if ctx.Err() == nil {
		return nil
	}
	if limit, ok := context.Cause(ctx).(*wire.Failure); ok && ctx.Err() == context.DeadlineExceeded { //nolint:errorlint // withTimeLimit set it
		return limit
	}
	return wire.Failf(wire.Cancelled, "the call was cancelled")
}

func (x *execution) report(format string, args ...any) {
	if progress := x.root.call.Progress; progress != nil {
		progress(fmt.Sprintf(format, args...))
	}
}

func (x *execution) start(ctx context.Context) context.Context {
	observers := x.call.runner.options.Observers
	if len(observers) > 0 {
		x.header = http.Header{}
	}
	for _, observer := range observers {
		ctx = observer.Started(ctx, x.record.Tool, x.header)
	}
	return ctx
}

// finish tells the observers. failure may be nil.
func (x *execution) finish(ctx context.Context, res wire.Result, failure *result.Failure) {
	record := &x.record
	record.Duration = time.Since(record.Time)
	record.Arguments = x.redactor.Redact(x.call.arguments)
	record.Result = res.Text
	switch {
	case res.Detail != nil:
		record.Result = res.Detail
	case res.Media != nil:
		record.Result = fmt.Appendf(nil, "%s, %d bytes", res.Media.Type, len(res.Media.Data))
	}
	if x.root == x && x.call.mode != cards.ModeFireAndForget {
		record.Chars = countChars(res.Text)
	}
	record.BadArguments = failure != nil && failure.Kind == wire.BadArguments
	if failure != nil && failure.Kind == wire.Cancelled {
		record.Outcome = OutcomeCancelled
	} else if res.IsError {
		record.Outcome = OutcomeError
	}
	options := &x.call.runner.options
	for _, observer := range options.Observers {
		observer.Finished(ctx, record)
	}
	if options.Log.Enabled(ctx, slog.LevelDebug) {
		options.Log.Debug("call", "tool", record.Tool, "outcome", record.Outcome, "status", record.Status, "attempts", record.Attempts, "took", record.Duration)
	}
}

// countChars counts only a short text, as counting a long one costs more than the history gains. Its bytes are near enough.
func countChars(text []byte) int {
	if len(text) > result.DefaultJSONChars {
		return len(text)
	}
	return utf8.RuneCount(text)
}
