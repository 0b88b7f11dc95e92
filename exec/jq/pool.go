package jq

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/hookcard/hookcard/exec/fair"
)

const (
	idleTime = 30 * time.Second
	// maxQueries bounds the processes that queries hold, most of which only wait for an API.
	maxQueries = 48
)

// pool bounds the workers and keeps idle ones for the next job.
type pool struct {
	// running is held while a program computes. There are more slots than cores, so that a few stuck programs hold up no other.
	running *fair.Slots
	queries *fair.Slots

	mu   sync.Mutex
	idle []*worker
}

var workers = newPool()

func newPool() *pool {
	return &pool{running: fair.NewSlots(runtime.GOMAXPROCS(0) + 4), queries: fair.NewSlots(maxQueries)}
}

// ask runs a job to its end. host may be nil.
func (p *pool) ask(ctx context.Context, j *job, host Host) (answer, error) {
	owner := j.Input.Owner
	if host != nil {
		if err := p.queries.Take(ctx, owner); err != nil {
			return answer{}, err
		}
		defer p.queries.Release(owner)
	}
	w, a, err := p.start(ctx, j)
	for err == nil && a.Request != nil {
		var response Response
		response, err = host(ctx, *a.Request)
		if err == nil {
			err = p.running.Take(ctx, owner)
		}
		if err != nil {
			w.end() // the program is not told, so it cannot catch this
			break
		}
		w.bytesGiven += len(response.JSON)
		a, err = exchange(ctx, w, &response)
		p.running.Release(owner)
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

// start gives a job to a worker, and returns its first answer.
func (p *pool) start(ctx context.Context, j *job) (*worker, answer, error) {
	if err := p.running.Take(ctx, j.Input.Owner); err != nil {
		return nil, answer{}, err
	}
	defer p.running.Release(j.Input.Owner)
	if w := p.takeIdle(); w != nil {
		w.bytesGiven = j.Input.size()
		a, err := exchange(ctx, w, j)
		if !errors.Is(err, errCrashed) { // it may have died while it stood idle
			return w, a, err
		}
	}
	w, err := startWorker()
	if err != nil {
		return nil, answer{}, fmt.Errorf("no process could be started for it: %w", err)
	}
	w.bytesGiven = j.Input.size()
	a, err := exchange(ctx, w, j)
	return w, a, err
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
