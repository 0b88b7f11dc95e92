//go:build linux

package main

import (
	"errors"
	"io"
	"testing"
)

func TestVersusHoldsMediansAgainstTheBestPeer(t *testing.T) {
	for _, c := range []struct {
		name, label string
		samples     []float64
		failing     string
		met         bool
	}{
		{"at the target", "stdio get c=32", []float64{900, 111, 1}, "", true},
		{"just short", "stdio get c=32", []float64{111, 113}, "", false},
		{"HTTP's lower target", "http post c=32", []float64{119}, "", true},
		{"a large reply's higher target", "stdio report c=32", []float64{100}, "", false},
		{"no figure", "http get c=1", nil, "", false},
		{"our check failed", "http get c=1", []float64{1}, ours, false},
		{"a peer's check failed", "http get c=1", []float64{1}, "slow", true},
	} {
		var r results
		r.add("slow", c.label, "CPU us/call", 3000)
		r.add("fast", c.label, "CPU us/call", 300)
		for _, sample := range c.samples {
			r.add(ours, c.label, "CPU us/call", sample)
		}
		r.ok(c.failing, c.label, errors.New("wrong reply"))
		if err := r.printVersus(io.Discard); (err == nil) != c.met {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestEverySubjectRenders(t *testing.T) {
	for _, name := range []string{ours, "toolbox", "ivotoby", "fastmcp"} {
		s, err := loadSubject(name)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, jobs := range []bool{false, true} {
			if err := s.writeFiles(vars{Dir: t.TempDir(), Extra: 2, Jobs: jobs}); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
