package console

import (
	"cmp"
	"context"
	"slices"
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
	Tool   string `json:"tool"`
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

func (c *Console) history(_ context.Context, in historyRequest) (list callList, err error) {
	dir, filter, limit := c.options.StateDir, history.Filter{Tool: in.Tool, Failed: in.Failed}, min(max(in.Limit, 1), chartedCalls)
	var entries []history.Entry
	switch {
	case dir == "":
	case in.After == nil:
		entries, list.Cursor, err = history.Newest(dir, filter, limit)
	default:
		list.Cursor, err = history.Read(dir, *in.After, filter, func(entry history.Entry) error {
			entries = append(entries[max(0, len(entries)+1-limit):], entry)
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
	Tools   []toolUsage `json:"tools"`   // the most called first
	Buckets []toolUsage `json:"buckets"` // equal spans of time
}

type toolUsage struct {
	Tool     string  `json:"tool,omitempty"`
	Calls    int     `json:"calls"`
	Failures int     `json:"failures"`
	Median   float64 `json:"median"`
	P95      float64 `json:"p95"`

	latencies []float64
}

func (u *toolUsage) add(entry *history.Entry) {
	u.Calls, u.latencies = u.Calls+1, append(u.latencies, entry.Milliseconds)
	if entry.Outcome != exec.OutcomeOK {
		u.Failures++
	}
}

func (u *toolUsage) finish() {
	if slices.Sort(u.latencies); u.Calls > 0 {
		u.Median, u.P95 = u.latencies[(u.Calls-1)/2], u.latencies[(u.Calls*95-1)/100]
	}
}

func (c *Console) usage(_ context.Context, in historyRequest) (usage, error) {
	if c.options.StateDir == "" {
		return usage{}, nil
	}
	entries, _, err := history.Newest(c.options.StateDir, history.Filter{Tool: in.Tool}, chartedCalls)
	if len(entries) == 0 {
		return usage{}, err
	}
	byTime := func(a, b history.Entry) int { return a.Time.Compare(b.Time) }
	sum := usage{From: slices.MinFunc(entries, byTime).Time, To: slices.MaxFunc(entries, byTime).Time, Partial: len(entries) == chartedCalls}
	span := max(sum.To.Sub(sum.From), time.Minute)
	sum.From, sum.Buckets = sum.To.Add(-span), make([]toolUsage, chartBuckets)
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
	slices.SortFunc(sum.Tools, func(a, b toolUsage) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Tool, b.Tool)) })
	return sum, nil
}
