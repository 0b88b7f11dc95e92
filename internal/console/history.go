package console

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/history"
)

const (
	// chartedCalls keeps the chart quick, as a full history holds ten times as many.
	chartedCalls = 10_000
	chartBuckets = 60
)

type historyRequest struct {
	Tool   string `json:"tool"` // any part of its name
	Failed bool   `json:"failed"`
	Limit  int    `json:"limit"`
	// After asks only for what has come since an earlier answer.
	After *history.Cursor `json:"after"`
}

type callList struct {
	Calls  []recordedCall `json:"calls"` // newest first
	Cursor history.Cursor `json:"cursor"`
}

type recordedCall struct {
	history.Entry
	// Arguments is text, so that the page keeps the digits of its numbers.
	Arguments string `json:"arguments"`
	Whole     bool   `json:"whole"`
}

func (in historyRequest) takes(entry history.Entry) bool {
	return strings.Contains(entry.Tool, strings.ToLower(in.Tool))
}

// newest looks for part of a name only among the charted calls, since each must be parsed. A whole name is found at any age.
func (in historyRequest) newest(dir string, limit int) ([]history.Entry, history.Cursor, error) {
	filter := history.Filter{Failed: in.Failed}
	if in.Tool != "" {
		entries, cursor, err := history.Newest(dir, filter, chartedCalls)
		entries = slices.DeleteFunc(entries, func(entry history.Entry) bool { return !in.takes(entry) })
		if len(entries) > 0 {
			return entries[:min(len(entries), limit)], cursor, err
		}
		filter.Tool = in.Tool
	}
	return history.Newest(dir, filter, limit)
}

func (c *Console) history(_ context.Context, in historyRequest) (list callList, err error) {
	dir := c.options.StateDir
	limit := min(max(in.Limit, 1), chartedCalls)
	var entries []history.Entry
	switch {
	case dir == "":
	case in.After == nil:
		entries, list.Cursor, err = in.newest(dir, limit)
	default:
		list.Cursor, err = history.Read(dir, *in.After, history.Filter{Failed: in.Failed}, func(entry history.Entry) error {
			if in.takes(entry) {
				entries = append(entries[max(0, len(entries)+1-limit):], entry)
			}
			return nil
		})
		slices.Reverse(entries)
	}
	for _, entry := range entries {
		list.Calls = append(list.Calls, recordedCall{Entry: entry, Arguments: string(entry.Arguments), Whole: entry.ArgumentsWhole()})
	}
	return list, err
}

// usage sums up the newest calls.
type usage struct {
	From    time.Time   `json:"from"`
	To      time.Time   `json:"to"`
	Partial bool        `json:"partial"` // older calls are left out
	All     toolUsage   `json:"all"`
	Tools   []toolUsage `json:"tools"`   // those that gave the model most come first
	Buckets []toolUsage `json:"buckets"` // equal spans of time
}

type toolUsage struct {
	Tool     string  `json:"tool,omitempty"`
	Calls    int     `json:"calls"`
	Failures int     `json:"failures"`
	Chars    int     `json:"chars"` // that the model got
	Median   float64 `json:"median"`
	P95      float64 `json:"p95"`

	latencies []float64
}

func (u *toolUsage) add(entry *history.Entry) {
	u.Calls++
	u.Chars += entry.Chars
	u.latencies = append(u.latencies, entry.Milliseconds)
	if entry.Outcome != exec.OutcomeOK {
		u.Failures++
	}
}

func (u *toolUsage) finish() {
	slices.Sort(u.latencies)
	if u.Calls > 0 {
		u.Median = u.latencies[(u.Calls-1)/2]
		u.P95 = u.latencies[(u.Calls*95-1)/100]
	}
}

func (c *Console) usage(_ context.Context, in historyRequest) (usage, error) {
	if c.options.StateDir == "" {
		return usage{}, nil
	}
	entries, _, err := in.newest(c.options.StateDir, chartedCalls)
	if len(entries) == 0 {
		return usage{}, err
	}
	byTime := func(a, b history.Entry) int { return a.Time.Compare(b.Time) }
	sum := usage{From: slices.MinFunc(entries, byTime).Time, To: slices.MaxFunc(entries, byTime).Time, Partial: len(entries) == chartedCalls}
	span := max(sum.To.Sub(sum.From), time.Minute)
	sum.From = sum.To.Add(-span)
	sum.Buckets = make([]toolUsage, chartBuckets)
	tools := map[string]*toolUsage{}
	for i := range entries {
		entry := &entries[i]
		if tools[entry.Tool] == nil {
			tools[entry.Tool] = &toolUsage{Tool: entry.Tool}
		}
		sum.All.add(entry)
		tools[entry.Tool].add(entry)
		sum.Buckets[min(max(entry.Time.Sub(sum.From)/(span/chartBuckets), 0), chartBuckets-1)].add(entry)
	}
	sum.All.finish()
	for i := range sum.Buckets {
		sum.Buckets[i].finish()
	}
	for _, tool := range tools {
		tool.finish()
		sum.Tools = append(sum.Tools, *tool)
	}
	slices.SortFunc(sum.Tools, func(a, b toolUsage) int { return cmp.Or(b.Chars-a.Chars, b.Calls-a.Calls, cmp.Compare(a.Tool, b.Tool)) })
	return sum, nil
}
