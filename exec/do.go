package exec

import (
	"context"
	"math/rand/v2"
	"strconv"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

// Do runs a call in its route's execution mode, and returns what the model gets.
func (r *Runner) Do(ctx context.Context, call *Call) wire.Result {
	refusal := call.claim(ctx)
	if refusal != nil {
		return r.refuse(ctx, call, refusal)
	}
	if r.inFlight != nil {
		owner := call.caller.share()
		if !r.inFlight.TryTake(owner, call.caller.isOnly()) {
			return r.refuse(ctx, call, wire.Failf(wire.Busy, "too many calls are in flight; nothing was sent, so try again shortly"))
		}
		defer r.inFlight.Release(owner)
	}
	if call.mode != cards.ModeBlocking {
		return r.detach(ctx, call)
	}
	if refusal := r.admitFirst(ctx, call); refusal != nil {
		return r.refuse(ctx, call, refusal)
	}
	return r.execute(ctx, call, newCallID())
}

// claim marks the call as run, so that a second Do sends nothing. It returns why the call must not run, or nil.
func (c *Call) claim(ctx context.Context) *wire.Failure {
	spent := c.spent
	c.spent = true
	switch {
	case spent:
		return wire.Failf(wire.NotConfigured, "this call has already run")
	case c.refusal != nil:
		return c.refusal
	case c.needsApproval:
		return wire.Failf(wire.ApprovalRequired, "a person must approve this request, and this client cannot ask; nothing was sent")
	case ctx.Err() != nil: // or a call that runs on by itself would be sent, and its client not told
		return wire.Failf(wire.Cancelled, "nothing was sent")
	}
	return nil
}

// newCallID names a call in the history. Nothing depends on its being hard to guess.
func newCallID() string { return strconv.FormatUint(rand.Uint64()|1<<63, 36) }

func unavailable(consequence string, err error) *wire.Failure {
	return wire.Failf(wire.Unavailable, "%s: %v", consequence, err)
}

// refuse gives a call that does not run its result and its record.
func (r *Runner) refuse(ctx context.Context, call *Call, refusal *wire.Failure) wire.Result {
	x := newExecution(call, newCallID())
	failure := call.fail(refusal)
	x.finish(x.start(ctx), failure.Result, failure)
	return failure.Result
}

// execute takes a call that was admitted to its result.
func (r *Runner) execute(ctx context.Context, call *Call, id string) wire.Result {
	x := newExecution(call, id)
	x.prepaid.Store(call.batch == nil)
	defer x.memory.releaseAll()
	ctx = x.start(ctx)
	value, failure := call.run(x, ctx, call)
	var res wire.Result
	if failure == nil {
		res, failure = x.present(ctx, value)
	}
	if failure != nil {
		res = failure.Result
	}
	x.finish(ctx, res, failure)
	return res
}

// present fits a call's value to the model.
func (x *execution) present(ctx context.Context, value result.Value) (wire.Result, *result.Failure) {
	call := x.call
	if !call.tool.ReadOnly { // what a write gave must not be lost to a late cancel
		ctx = context.WithoutCancel(ctx)
	}
	if call.batch != nil {
		return x.presentBatch(ctx, value), nil
	}
	if call.pick != "" {
		return x.presentPick(ctx, value)
	}
	var delivery result.Delivery
	if call.tool.Source.Route.KeepResult && call.mode != cards.ModeFireAndForget {
		delivery.KeepCut = x.keepCut(ctx, value)
	}
	if call.short && call.mode != cards.ModeFireAndForget {
		delivery.KeepShort = x.keepShort(ctx, value)
	}
	if call.mode == cards.ModeBackground {
		x.keepCut(ctx, value)(value.Content) // so that result(id) is the reply itself, and not the notes round it
	}
	if call.tool.BuiltIn {
		delivery.Advice = selectLess
	}
	return call.tool.result.Present(value, x.env(call), delivery), nil
}
