//go:build linux

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	slowCalls = 200
	callLimit = 30 * time.Second // how long the last calls of a window may take
)

var lastToken atomic.Int64

// caller returns a function that makes one call of the workload and checks its reply.
func (s *server) caller(workload string) (func(context.Context) error, error) {
	call, ok := s.subject.Calls[workload]
	if !ok {
		return nil, fmt.Errorf("the subject has no %q call", workload)
	}
	encoded, err := json.Marshal(call)
	params := string(encoded)
	return func(ctx context.Context) error {
		token := "n" + strconv.FormatInt(lastToken.Add(1), 10)
		r, err := s.request(ctx, "tools/call", strings.ReplaceAll(params, "$ID", token))
		if err != nil {
			return err
		}
		if want := marker(workload, token); !bytes.Contains(r.raw, []byte(want)) {
			return fmt.Errorf("reply lacks %q: %.300s", want, r.raw)
		}
		return nil
	}, err
}

// A sample is what one window of load measured.
type sample struct {
	latencies []time.Duration // sorted, one per call
	wall, cpu time.Duration
	conns     int64 // new connections to the upstream
}

// load keeps the given number of calls in flight for one window.
func (s *server) load(up *upstream, workload string, concurrency int, window time.Duration) (sample, error) {
	call, err := s.caller(workload)
	if err != nil {
		return sample{}, err
	}
	ctx, cancel := context.WithTimeout(s.ctx, window+callLimit)
	defer cancel()
	cpuBefore, err := cpuTime(s.pid)
	if err != nil {
		return sample{}, err
	}
	requests := up.requests.Load()
	conns := up.conns.Load()
	began := time.Now()

	latencies := make([][]time.Duration, concurrency)
	errs := make([]error, concurrency)
	var workers sync.WaitGroup
	for i := range concurrency {
		workers.Go(func() {
			for {
				sent := time.Now()
				errs[i] = call(ctx)
				latencies[i] = append(latencies[i], time.Since(sent))
				if errs[i] != nil || time.Since(began) >= window {
					return
				}
			}
		})
	}
	workers.Wait()
	wall := time.Since(began)
	cpuAfter, err := cpuTime(s.pid)
	if err := cmp.Or(cmp.Or(errs...), err); err != nil {
		return sample{}, err
	}

	all := slices.Concat(latencies...)
	slices.Sort(all)
	return sample{all, wall, cpuAfter - cpuBefore, up.conns.Load() - conns}, up.expectRequests(requests, len(all))
}

// burst sends all the slow calls at once and says how many were answered within the limit.
func (s *server) burst(up *upstream, limit time.Duration) (done int, wall time.Duration, err error) {
	call, err := s.caller("slow")
	if err != nil {
		return 0, 0, err
	}
	ctx, cancel := context.WithTimeout(s.ctx, limit)
	defer cancel()
	requests := up.requests.Load()
	began := time.Now()
	answers := make(chan error, slowCalls)
	for range slowCalls {
		go func() { answers <- call(ctx) }()
	}
	for ; done < slowCalls; done++ {
		err := <-answers
		if errors.Is(err, context.DeadlineExceeded) {
			return done, limit, nil
		}
		if err != nil {
			return done, 0, err
		}
	}
	return done, time.Since(began), up.expectRequests(requests, done)
}

// expectRequests checks how many requests have arrived since the count was taken.
func (u *upstream) expectRequests(before int64, want int) error {
	if got := u.requests.Load() - before; got != int64(want) {
		return fmt.Errorf("the API got %d requests, want %d", got, want)
	}
	return nil
}
