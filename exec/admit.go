package exec

import (
	"cmp"
	"context"
	"math"
	"sync/atomic"
	"time"

	"github.com/hookcard/hookcard/exec/wire"
)

// admitFirst charges the rate windows for a call's first request, and does not wait for room.
func (r *Runner) admitFirst(ctx context.Context, call *Call) *wire.Failure {
	if call.batch != nil {
		return nil // each of its calls waits for its own
	}
	return cmp.Or(r.admit(ctx, call, time.Time{}), call.checkAccess(call.tool))
}

// admit charges the rate windows for a further request, and waits for room while the call has time.
func (x *execution) admit(ctx context.Context, call *Call) *wire.Failure {
	if x.prepaid.Swap(false) {
		return nil
	}
	return cmp.Or(call.runner.admit(ctx, call, x.deadline(ctx)), x.root.call.checkAccess(x.call.tool))
}

// checkAccess refuses a tool that the caller has lost since the call was prepared.
// One that has left the cards is another matter: a call in flight finishes on the old card.
func (c *Call) checkAccess(tool *Tool) *wire.Failure {
	if c.Review == nil {
		return nil
	}
	if caller, admitted := c.Review(); admitted && (tool.BuiltIn || caller.Scope.allows(tool)) {
		return nil
	}
	return wire.Failf(wire.NotApproved, "this client no longer has the tool, so nothing was sent")
}

func (r *Runner) admit(ctx context.Context, call *Call, waitUntil time.Time) *wire.Failure {
	windows := call.tool.windows
	if limit := call.caller.MaxRequestsPerMinute; limit > 0 && call.tool.sendsRequest() {
		windows = append(windows, Window{Key: "caller:" + call.caller.Name, Limit: limit})
	}
	for len(windows) > 0 {
		wait, err := r.options.Limiter.Admit(ctx, windows)
		switch {
		case err != nil:
			return unavailable("the rate limit cannot be checked, so nothing was sent", err)
		case wait <= 0:
			return nil
		case time.Now().Add(wait).After(waitUntil):
			return wire.Failf(wire.RateLimited, "nothing was sent; try again in %.0f seconds", math.Ceil(wait.Seconds()))
		case !sleep(ctx, wait):
			return stopped(ctx)
		}
	}
	return nil
}

// sleep reports whether the whole time passed.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

// maxReadBytes bounds the replies that one query or batch holds.
const maxReadBytes = 64 << 20

// allowance counts what a query or a batch of reads has used. nil allows everything.
type allowance struct {
	maxRequests     int64
	requests, bytes atomic.Int64
}

func (a *allowance) spendRequest() *wire.Failure {
	if a != nil && a.requests.Add(1) > a.maxRequests {
		return wire.Failf(wire.OverLimit, "one call may make %d requests; filter in the arguments, or split the work", a.maxRequests)
	}
	return nil
}

func (a *allowance) spendBytes(size int) *wire.Failure {
	if a != nil && a.bytes.Add(int64(size)) > maxReadBytes {
		return wire.Failf(wire.OverLimit, "one call may read %d MiB; filter in the arguments, or split the work", maxReadBytes>>20)
	}
	return nil
}
