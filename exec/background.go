package exec

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hookcard/hookcard/exec/wire"
)

const (
	// longestCall is over 11 attempts of 300 s and the waits between them.
	longestCall = 2 * time.Hour
	// A running call renews its lease, so that other replicas can tell when its own has died.
	leaseLife    = 6 * time.Second
	leaseRenewal = 2 * time.Second
	// triesAtExit is how often a result is offered to a store that is down, before a server that is stopping gives up.
	triesAtExit = 3
)

func (r *Runner) renewLease(ctx context.Context, call *Call, id string) error {
	return r.options.Store.Put(ctx, call.caller.share(), leaseKey(call.caller, id), []byte{1}, leaseLife)
}

func (r *Runner) markRunning(ctx context.Context, call *Call, id string) *wire.Failure {
	err := r.renewLease(ctx, call, id)
	if err == nil {
		err = r.putKept(ctx, call, id, kept{State: keptRunning}, longestCall)
	}
	if err != nil {
		return unavailable("the result could not be kept, so nothing was sent", err)
	}
	return nil
}

func (r *Runner) runInBackground(ctx context.Context, call *Call, id string) {
	storeCtx, done := context.WithCancel(context.WithoutCancel(ctx))
	defer done()
	go func() {
		for sleep(storeCtx, leaseRenewal) {
			_ = r.renewLease(storeCtx, call, id) // if it lapses, the call is reported as lost
		}
	}()

	res := r.execute(ctx, call, id)
	k := kept{State: keptResult, IsError: res.IsError, IsPart: res.IsPart, data: res.Text}
	if res.Media != nil {
		k.MediaType = res.Media.Type
		k.data = res.Media.Data
	}
	if err := r.keepResult(storeCtx, call, id, k); err != nil {
		r.options.Log.Warn("a background result could not be kept", "tool", call.tool.Name, "error", err)
	}
}

// keepResult waits out a store that is down for as long as the result would be kept, since it cannot be had again.
func (r *Runner) keepResult(ctx context.Context, call *Call, id string, k kept) error {
	deadline := time.Now().Add(keptLife)
	for tries := 1; ; tries++ {
		err := r.putKept(ctx, call, id, k, keptLife)
		mustExit := tries >= triesAtExit && r.detached.isClosed()
		if err == nil || errors.Is(err, ErrTooLargeToKeep) || mustExit || time.Now().After(deadline) {
			return err
		}
		time.Sleep(time.Second)
	}
}

// awaitKept polls, as the call may be running on another replica.
func (r *Runner) awaitKept(ctx context.Context, caller *Caller, id string) (k kept, lost bool, err error) {
	began := time.Now()
	leaseSeen := began
	for {
		// The lease is read first: it outlives the moment at which the result is stored.
		lease, err := r.options.Store.Get(ctx, leaseKey(caller, id))
		if err != nil {
			return k, false, err
		}
		k, err = r.getKept(ctx, caller, id)
		if lease != nil {
			leaseSeen = time.Now()
			k.State = cmp.Or(k.State, keptRunning) // the store may have restarted empty
		}
		if err != nil || k.State != keptRunning {
			return k, false, err
		}
		// A lease also lapses while the store is down, and is renewed soon after.
		lost = time.Since(leaseSeen) > 2*leaseRenewal
		if lost || time.Since(began) > resultWait || !sleep(ctx, resultPoll) {
			return k, lost, nil
		}
	}
}
