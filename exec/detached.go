package exec

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"sync"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	maxFireAndForget = 1000
	maxBackground    = 10 // in one session, or of one caller without sessions
)

// detach answers at once, and lets the call run on.
func (r *Runner) detach(ctx context.Context, call *Call) wire.Result {
	id := rand.Text()
	background := call.mode == cards.ModeBackground
	runCtx, release, failure := r.detached.add(context.WithoutCancel(ctx), call)
	if failure != nil {
		return r.refuse(ctx, call, failure)
	}
	failure = r.admitFirst(ctx, call)
	if failure == nil && background {
		failure = r.markRunning(ctx, call, id)
	}
	if failure != nil {
		release()
		return r.refuse(ctx, call, failure)
	}

	own := *call
	own.arguments = bytes.Clone(call.arguments)
	own.Progress = nil // its request is answered
	go func() {
		defer release()
		defer func() {
			if recover() != nil { // its text may hold a credential
				r.options.Log.Error("a call ended in a panic", "tool", own.tool.Name)
			}
		}()
		if background {
			r.runInBackground(runCtx, &own, id)
		} else {
			r.execute(runCtx, &own, id)
		}
	}()
	if !background {
		const dispatched = "The request was dispatched. Its outcome will not be reported, so do not say that it succeeded. "
		return wire.Result{Text: bytes.TrimSpace([]byte(dispatched + call.bound.Note()))}
	}
	return wire.Result{Text: fmt.Appendf(nil, "The request is running in the background, id: %s\nDo not guess its result. Fetch it with %s and this id.", id, GetResultName)}
}

// detachedCalls are the calls that run on after their answer.
type detachedCalls struct {
	running sync.WaitGroup

	mu     sync.Mutex
	groups map[group]map[*Call]context.CancelFunc // nil for a call that is let finish
	closed bool
}

// group is the calls that share a limit. The zero value holds all that are fire and forget.
type group struct {
	background      bool
	session, caller string
}

func (d *detachedCalls) add(ctx context.Context, call *Call) (_ context.Context, release func(), _ *wire.Failure) {
	var key group
	limit := maxFireAndForget
	kind := "dispatched"
	if call.mode == cards.ModeBackground {
		key = group{background: true, session: call.Session, caller: call.caller.ID}
		limit = maxBackground
		kind = "background"
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.closed:
		return nil, nil, wire.Failf(wire.Busy, "it is shutting down; nothing was sent")
	case len(d.groups[key]) >= limit:
		return nil, nil, wire.Failf(wire.Busy, "%d %s calls are running; nothing was sent, so try again when one has finished", limit, kind)
	case d.groups == nil:
		d.groups = map[group]map[*Call]context.CancelFunc{}
	}
	if d.groups[key] == nil {
		d.groups[key] = map[*Call]context.CancelFunc{}
	}
	ctx, cancel := context.WithCancel(ctx)
	d.groups[key][call] = nil
	if key.background && call.tool.ReadOnly {
		d.groups[key][call] = cancel
	}
	d.running.Add(1)
	return ctx, func() {
		cancel()
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.groups[key], call)
		if len(d.groups[key]) == 0 {
			delete(d.groups, key)
		}
		d.running.Done()
	}, nil
}

// EndSession cancels the session's background reads. Its writes finish.
func (r *Runner) EndSession(id string) {
	r.detached.cancelReads(func(key group) bool { return id != "" && key.session == id })
}

func (d *detachedCalls) cancelReads(of func(group) bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for key, calls := range d.groups {
		for _, cancel := range calls {
			if cancel != nil && of(key) {
				cancel()
			}
		}
	}
}

func (d *detachedCalls) isClosed() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.closed
}

func (d *detachedCalls) close() {
	d.mu.Lock()
	d.closed = true
	d.mu.Unlock()
	d.cancelReads(func(group) bool { return true })
	d.running.Wait()
}
