//go:build linux

package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	fewTools  = 10
	manyTools = 1000
)

// bench is one run: which measurements are taken, and in what order.
type bench struct {
	options
	subjects []*subject
	upstream *upstream
	results  results
}

// run takes every chosen measurement on one transport.
func (b *bench) run(transport string) {
	b.measureCalls(transport)
	if slices.Contains(b.Workloads, "jobs") {
		b.measureJobs(transport)
	}
	if !slices.Contains(b.Workloads, "start") {
		return
	}
	for _, tools := range []int{fewTools, manyTools} {
		for range b.Rounds {
			for _, sub := range b.subjects {
				b.measureStart(sub, transport, tools)
			}
		}
	}
}

// startAll returns a server for each subject that starts.
func (b *bench) startAll(subjects []*subject, v vars) []*server {
	var servers []*server
	for _, sub := range subjects {
		s, err := startServer(sub, b.upstream, v)
		if b.results.ok(sub.Name, v.Transport, err) {
			servers = append(servers, s)
		}
	}
	return servers
}

func stopAll(servers []*server) {
	for _, s := range servers {
		s.stop()
	}
}

func (b *bench) measureCalls(transport string) {
	servers := b.startAll(b.subjects, vars{Transport: transport, Extra: fewTools - baseTools})
	defer stopAll(servers)
	for _, workload := range []string{"get", "post", "report"} {
		if !slices.Contains(b.Workloads, workload) {
			continue
		}
		b.measureLoad(servers, transport, workload, 1)
		b.measureLoad(servers, transport, workload, 32)
		for _, s := range servers {
			b.results.add(s.subject.Name, transport+" "+workload, "peak RSS MiB", peakRSS(s.pid))
		}
	}
	if !slices.Contains(b.Workloads, "slow") {
		return
	}
	label := fmt.Sprintf("%s slow x%d", transport, slowCalls)
	for _, s := range servers {
		name := s.subject.Name
		done, wall, err := s.burst(b.upstream, b.SlowLimit)
		s.stop() // so that calls it has not finished cannot reach the upstream later
		if b.results.ok(name, label, err) {
			b.results.add(name, label, "answered in time", float64(done))
			if done == slowCalls {
				b.results.add(name, label, "wall ms", millis(wall))
			}
		}
	}
}

// measureLoad gives the servers turns at one workload. Round 0 only warms them up.
func (b *bench) measureLoad(servers []*server, transport, workload string, concurrency int) {
	label := fmt.Sprintf("%s %s c=%d", transport, workload, concurrency)
	failed := map[*server]bool{}
	for round := range b.Rounds + 1 {
		for _, s := range servers {
			if failed[s] {
				continue
			}
			m, err := s.load(b.upstream, workload, concurrency, b.Window)
			failed[s] = !b.results.ok(s.subject.Name, label, err)
			if failed[s] || round == 0 {
				continue
			}
			name := s.subject.Name
			calls := len(m.latencies)
			b.results.add(name, label, "calls/s", float64(calls)/m.wall.Seconds())
			b.results.add(name, label, "CPU us/call", 1000*millis(m.cpu)/float64(calls))
			b.results.add(name, label, "p50 ms", millis(m.latencies[calls/2]))
			b.results.add(name, label, "p99 ms", millis(m.latencies[calls*99/100]))
			if concurrency > 1 {
				b.results.add(name, label, "dials/100 calls", 100*float64(m.conns)/float64(calls))
			}
		}
	}
}

func (b *bench) measureStart(sub *subject, transport string, tools int) {
	label := fmt.Sprintf("%s %d tools", transport, tools)
	s, err := startServer(sub, b.upstream, vars{Transport: transport, Extra: tools - baseTools})
	if !b.results.ok(sub.Name, label, err) {
		return
	}
	defer s.stop()
	b.results.add(sub.Name, label, "start ms", millis(s.startup))
	b.results.add(sub.Name, label, "peak RSS MiB", peakRSS(s.pid))
	if tools != manyTools {
		return
	}
	ctx, cancel := context.WithTimeout(s.ctx, callLimit)
	defer cancel()
	for range 3 {
		began := time.Now()
		if !b.results.ok(sub.Name, label, s.expectTools(ctx, tools)) {
			return
		}
		b.results.add(sub.Name, label, "tools/list ms", millis(time.Since(began)))
	}
}

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }
