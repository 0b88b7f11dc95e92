//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"
	"path"
	"text/tabwriter"
)

// A target is how many times better than the best peer hookcard must be. Every metric here is a cost.
type target struct {
	cases, metric string // cases is a path.Match pattern
	ratio         float64
}

var targets = []target{
	{"* report c=*", "CPU us/call", 4},
	{"* c=1", "CPU us/call", 1.4},
	{"stdio * c=32", "CPU us/call", 2.7},
	{"http * c=32", "CPU us/call", 2.5},
	{"* slow x200", "wall ms", 0.9},
	{"* 10 tools", "start ms", 2},
	{"* 10 tools", "peak RSS MiB", 2.3},
	{"* 1000 tools", "start ms", 4},
	{"* 1000 tools", "tools/list ms", 2},
	{"*", "CPU ms/job", 4},
	// Against a slow API, a peer that sends every request at once waits less than hookcard, which sends six.
	// Those rows are shown, and have no target for their time.
	{"* count, gathered", "ms/job", 2},
	{"*, in a loop", "ms/job", 2},
}

// target returns the ratio of the first target that covers the row, or 0.
func (w *row) target() float64 {
	for _, t := range targets {
		if matches, _ := path.Match(t.cases, w.Case); matches && t.metric == w.Metric {
			return t.ratio
		}
	}
	return 0
}

// bestPeer returns the peer with the least median, or "" if none has a figure.
func (w *row) bestPeer() string {
	var best string
	for name, value := range w.Median {
		if name != ours && (best == "" || value < w.Median[best]) {
			best = name
		}
	}
	return best
}

// printVersus holds each figure against the best peer's. The error lists hookcard's failed checks and missed targets.
func (r *results) printVersus(out io.Writer) error {
	var short []error
	for _, f := range r.Failures {
		if f.Subject == ours {
			short = append(short, fmt.Errorf("%s: a check failed", f.Case))
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if len(r.Subjects) > 1 {
		fmt.Fprint(table, "\ncase\tmetric\thookcard\tbest peer\ttimes better\ttarget\n")
	}
	for _, w := range r.Rows {
		peer := w.bestPeer()
		target := w.target()
		if peer == "" || target == 0 {
			continue
		}
		var ratio float64 // stays 0 when hookcard has no figure
		if w.Median[ours] > 0 {
			ratio = w.Median[peer] / w.Median[ours]
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s %s\t%.2fx\t%gx\n", w.Case, w.Metric, number(w.Median[ours]), peer, number(w.Median[peer]), ratio, target)
		if ratio < target {
			short = append(short, fmt.Errorf("%s, %s: %.2fx is short of %gx", w.Case, w.Metric, ratio, target))
		}
	}
	return errors.Join(append(short, table.Flush())...)
}
