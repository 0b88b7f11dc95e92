package exec

import (
	"cmp"
	"context"
	"time"

	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

// runRequest is the run of a route with one request.
func (x *execution) runRequest(ctx context.Context, call *Call) (result.Value, *result.Failure) {
	reply, failure := x.fetch(ctx, call)
	if failure != nil {
		return result.Value{}, call.fail(failure)
	}
	return call.valueOf(call.afterSending(ctx), reply)
}

// valueOf returns what the tool gives for a reply.
func (c *Call) valueOf(ctx context.Context, reply wire.Reply) (result.Value, *result.Failure) {
	tool := c.tool
	value, failure := tool.result.Read(ctx, reply, c.env(), c.forProgram || tool.paging.Declared())
	if failure != nil {
		return value, failure
	}
	if tool.paging.MayPage(reply.Header) {
		c.noteMore(ctx, reply, &value)
	}
	value.AddNote(c.bound.Note())
	return tool.result.Reduce(ctx, value, c.env())
}

// afterSending returns the context for work on a reply. A cancel must not hide what became of a write.
func (c *Call) afterSending(ctx context.Context) context.Context {
	if c.tool.ReadOnly {
		return ctx
	}
	return context.WithoutCancel(ctx)
}

// fetch is one request: the limits, then a mock or the API. A reply of any status is no failure.
func (x *execution) fetch(ctx context.Context, call *Call) (wire.Reply, *wire.Failure) {
	failure := cmp.Or(call.refusal, stopped(ctx))
	if failure == nil {
		failure = x.root.allowance.spendRequest()
	}
	if failure == nil {
		failure = x.admit(ctx, call)
	}
	if failure != nil {
		return wire.Reply{}, failure
	}

	began := time.Now()
	var reply wire.Reply
	attempts := 0
	if call.offline {
		reply, failure = mockReply(call)
	} else {
		reply, attempts, failure = x.send(ctx, call)
	}
	x.count(call, reply, attempts)
	x.inspect(call, reply, attempts, time.Since(began))
	return reply, cmp.Or(failure, x.root.allowance.spendBytes(len(reply.Body)))
}

func (x *execution) send(ctx context.Context, call *Call) (wire.Reply, int, *wire.Failure) {
	for name, values := range x.header {
		if call.request.Header[name] == nil { // a card's own header wins
			call.request.Header[name] = values
		}
	}
	call.request.Memory = &x.root.memory
	reply, attempts, failure := call.tool.send.Send(ctx, &call.request, x.deadline(ctx))
	if limit := stopped(ctx); failure != nil && limit != nil && limit.Kind == wire.OverLimit {
		failure = &wire.Failure{Kind: limit.Kind, Detail: limit.Detail, Hint: limit.Hint, MayHaveArrived: failure.MayHaveArrived}
	}
	return reply, attempts, failure
}

// count adds a request to the call's record.
func (x *execution) count(call *Call, reply wire.Reply, attempts int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	record := &x.record
	if record.Requests == 0 {
		record.Method = call.request.Method
		record.Host, record.Path = call.bound.MaskedTarget(&call.request)
		record.Path = call.redact(record.Path)
	}
	record.Requests++
	record.Attempts += attempts
	record.Status = reply.Status
	record.Mock = call.offline
	x.redactor = call.request.Redactor
}

// countMock notes that a mock stood for a whole route with steps.
func (x *execution) countMock() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.record.Mock = true
}
