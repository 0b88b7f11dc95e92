package jq

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/hookcard/hookcard/exec/fair"
)

const (
	idleTime = 30 * time.Second
	// maxQueries bounds the processes that queries hold. Most only wait for an API, which costs about 4 MiB each.
	maxQueries = 32
	// A job with more JSON than largeJob waits until the large jobs together have at most largeJobsAtOnce,
	// or until it is the only one. Decoded, JSON takes about ten times its size.
	largeJob        = 256 << 10
	largeJobsAtOnce = 10 << 20
	// leastWeight is what the smallest of them counts as, for the room that its garbage takes.
	leastWeight = largeJobsAtOnce / 4
)

// pool bounds the workers and keeps idle ones for the next job.
type pool struct {
	// A job holds one of these slots while it computes. Large jobs have their own, so that small ones never queue behind them.
	smallJobs, largeJobs *fair.Slots
	largeBytes           *semaphore.Weighted
	// A query holds one of these from start to end.
	queries *fair.Slots
	jobs    atomic.Int64 // under way or waiting

	mu   sync.Mutex
	idle []*worker
}

var workers = newPool()

func newPool() *pool {
	// There are more slots than cores, so that a few stuck programs hold up no other.
	// A pod may see all the cores of a large machine, and has no memory for as many workers.
	slots := min(runtime.GOMAXPROCS(0), 8) + 4
	return &pool{
		smallJobs:  fair.NewSlots(slots),
		largeJobs:  fair.NewSlots(slots),
		largeBytes: semaphore.NewWeighted(largeJobsAtOnce),
		queries:    fair.NewSlots(maxQueries),
	}
}

// ask runs a program to its end. host may be nil.
func (p *pool) ask(ctx context.Context, kind jobKind, program string, in Input, host Host) (answer, error) {
	if host != nil {
		if err := p.queries.Take(ctx, in.Owner); err != nil {
			return answer{}, err
		}
		defer p.queries.Release(in.Owner)
	}
	j, texts := in.job(kind, program)
	j.Alone = p.jobs.Add(1) == 1
	defer p.jobs.Add(-1)
	w, a, err := p.start(ctx, in.Owner, j, texts)
	for err == nil && a.Request != nil {
		a, err = p.respond(ctx, in.Owner, w, host, *a.Request)
	}
	if err != nil {
		return answer{}, err
	}
	p.putIdle(w)
	if a.Error != nil {
		return answer{}, a.Error
	}
	return a, nil
}

// awaitTurn waits until a job with this much JSON may compute.
func (p *pool) awaitTurn(ctx context.Context, owner string, size int) (release func(), err error) {
	if size <= largeJob {
		if err := p.smallJobs.Take(ctx, owner); err != nil {
			return nil, err
		}
		return func() { p.smallJobs.Release(owner) }, nil
	}
	if err := p.largeJobs.Take(ctx, owner); err != nil {
		return nil, err
	}
	weight := int64(min(max(size, leastWeight), largeJobsAtOnce))
	if err := p.largeBytes.Acquire(ctx, weight); err != nil {
		p.largeJobs.Release(owner)
		return nil, err
	}
	return func() {
		p.largeBytes.Release(weight)
		p.largeJobs.Release(owner)
	}, nil
}

// start gives a job to a worker, and returns its first answer.
func (p *pool) start(ctx context.Context, owner string, j job, texts [][]byte) (*worker, answer, error) {
	release, err := p.awaitTurn(ctx, owner, totalSize(texts))
	if err != nil {
		return nil, answer{}, err
	}
	defer release()
	if w := p.takeIdle(); w != nil {
		a, err := exchange(ctx, w, j, texts...)
		if !errors.Is(err, errCrashed) { // it may have died while it stood idle
			return w, a, err
		}
	}
	w, err := startWorker()
	if err != nil {
		return nil, answer{}, fmt.Errorf("no process could be started for it: %w", err)
	}
	a, err := exchange(ctx, w, j, texts...)
	return w, a, err
}

// respond gives a worker the host's response, and returns its next answer.
// If there is none to give, the worker is ended without being told, so that the program cannot catch the error.
func (p *pool) respond(ctx context.Context, owner string, w *worker, host Host, request Request) (answer, error) {
	reply, err := host(ctx, request)
	if err != nil {
		w.end()
		return answer{}, err
	}
	release, err := p.awaitTurn(ctx, owner, w.bytesGiven+len(reply.JSON))
	if err != nil {
		w.end()
		return answer{}, err
	}
	defer release()
	return exchange(ctx, w, response{Error: reply.Error}, reply.JSON)
}

// takeIdle returns the worker that was used last, so that the others can expire, or nil.
func (p *pool) takeIdle() *worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	w := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	w.expiry.Stop()
	return w
}

func (p *pool) putIdle(w *worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w.bytesGiven = 0
	p.idle = append(p.idle, w)
	w.expiry = time.AfterFunc(idleTime, func() {
		if p.removeIdle(w) {
			w.end()
		}
	})
}

func (p *pool) removeIdle(w *worker) (found bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.Index(p.idle, w)
	if i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
	}
	return i >= 0
}
