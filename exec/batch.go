package exec

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/paging"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

// mostProblems is how many of a batch's calls an error explains.
const mostProblems = 3

// newBatch returns the call that makes all of call_tool's each. If one of them is refused, all are.
func newBatch(outer *Call, calls []*Call) *Call {
	tool := calls[0].tool
	batch := &Call{
		origin: outer.origin, tool: tool, run: (*execution).runBatch, mode: cards.ModeBlocking,
		arguments: outer.arguments, request: outer.request, needsApproval: tool.NeedsApproval, batch: calls,
	}
	var problems []string
	for i, call := range calls {
		if call.refusal != nil && len(problems) < mostProblems {
			problems = append(problems, fmt.Sprintf("item %d of each: %s", i+1, call.refusal.Detail))
			batch.refusal = wire.Failf(call.refusal.Kind, "%s; nothing was sent", strings.Join(problems, "; "))
		}
	}
	return batch
}

// batchItem is what became of one call of a batch.
type batchItem struct {
	started bool
	failure *result.Failure
	json    []byte // its value, or what jq picked from that
	note    string
	more    string
}

func (item *batchItem) done() bool {
	return item.started && (item.failure == nil || item.failure.Fate == result.Done)
}

// runBatch gives the list of its calls' values, with their count as the note.
func (x *execution) runBatch(ctx context.Context, batch *Call) (result.Value, *result.Failure) {
	ctx, cancel := x.withTimeLimit(ctx, 0)
	defer cancel()
	items := make([]batchItem, len(batch.batch))
	if batch.tool.ReadOnly {
		x.readAll(ctx, batch, items)
	} else {
		x.writeInOrder(ctx, batch, items)
	}

	var notes []string
	var value result.Value
	for _, item := range items {
		if item.note != "" && len(notes) < mostProblems && !slices.Contains(notes, item.note) {
			notes = append(notes, item.note)
		}
		if item.more != "" {
			value.More = "one page of several for some items; call_all in jq_query reads all pages"
		}
	}
	value.Content = format.Content{Kind: format.JSON, Data: takeValues(items)}
	if slices.ContainsFunc(items, func(item batchItem) bool { return !item.done() }) {
		return value, x.batchFailure(ctx, items, value)
	}
	value.Note = fmt.Sprintf("%d of %[1]d done", len(items))
	value.AddNote(strings.Join(notes, " "))
	return value, nil
}

// takeValues moves the items' values into one list, so that they are not held twice.
func takeValues(items []batchItem) []byte {
	values := make([][]byte, len(items))
	size := 0
	for i := range items {
		values[i] = items[i].json
		if values[i] == nil {
			values[i] = []byte("null")
		}
		items[i].json = nil
		size += len(values[i])
	}
	makeRoomToCopy(size)
	return rawjson.Array(values)
}

func (x *execution) readAll(ctx context.Context, batch *Call, items []batchItem) {
	x.allowance = &allowance{maxRequests: math.MaxInt64}
	var group errgroup.Group
	group.SetLimit(paging.SideBySide)
	for i, call := range batch.batch {
		group.Go(func() error {
			if stopped(ctx) == nil {
				items[i] = x.runItem(ctx, call)
			}
			return nil
		})
	}
	_ = group.Wait() // no task fails
}

// writeInOrder stops at the first failure. At a cancel or the deadline, the write in flight finishes.
func (x *execution) writeInOrder(ctx context.Context, batch *Call, items []batchItem) {
	heldBytes := 0
	for i, call := range batch.batch {
		if stopped(ctx) != nil {
			return
		}
		x.report("%d of %d", i+1, len(items))
		items[i] = x.runItem(ctx, call)
		if !items[i].done() {
			return
		}
		heldBytes += len(items[i].json)
		if heldBytes > maxReadBytes {
			items[i].json = nil
			items[i].note = fmt.Sprintf("Replies past %d MiB are null.", maxReadBytes>>20)
		}
	}
}

func (x *execution) runItem(ctx context.Context, call *Call) batchItem {
	value, failure := x.inner(ctx, call, call.run)
	item := batchItem{started: true, failure: failure, note: value.Note, more: value.More}
	if failure != nil {
		if item.done() {
			item.note = "Some replies cannot be shown, and are null."
		}
		return item
	}
	env := call.env()
	if x.call.pick == "" {
		whole := call.tool.result.Whole(value, env)
		item.json = whole.JSON()
		return item
	}
	output, err := call.pickFrom(call.afterSending(ctx), x.call.pick, value, env)
	switch {
	case err == nil:
		item.json = env.Redactor.Redact(output.JSON)
		item.note = strings.TrimSpace(item.note + " " + output.Warning)
	case call.tool.ReadOnly:
		item.failure = result.Errorf(wire.BadReply, "jq failed: %s", call.redact(jq.Explain(err)))
	default:
		item.note = "Where jq failed, the result is null: " + call.redact(jq.Explain(err))
	}
	return item
}

// batchFailure tells the done, the failed, the unknown and the unsent apart, by their places in each.
func (x *execution) batchFailure(ctx context.Context, items []batchItem, value result.Value) *result.Failure {
	var done, failed, unknown, unsent []int
	var reasons []string
	for i, item := range items {
		switch {
		case item.done():
			done = append(done, i+1)
			continue
		case !item.started:
			unsent = append(unsent, i+1)
			continue
		case item.failure.Fate == result.Unknown:
			unknown = append(unknown, i+1)
		default:
			failed = append(failed, i+1)
		}
		if len(reasons) < mostProblems {
			reasons = append(reasons, fmt.Sprintf("Item %d: %s", i+1, item.failure.Reason()))
		}
	}
	kind := wire.BadReply
	if limit := stopped(ctx); limit != nil {
		kind = limit.Kind
		reasons = append(reasons, "It stopped: "+limit.Detail)
	}
	summary := fmt.Sprintf("%d of %d done.", len(done), len(items)) +
		listItems("Done", done) + listItems("Failed", failed) + listItems("Unknown", unknown) + listItems("Not sent", unsent)
	lines := append([]string{summary}, reasons...)
	if len(done) > 0 {
		lines = append(lines, string(x.presentBatch(context.WithoutCancel(ctx), value).Text))
	}
	return result.Errorf(kind, "%s", strings.Join(lines, "\n"))
}

// listItems writes ascending numbers as in " Done: items 1-3, 5."
func listItems(label string, numbers []int) string {
	if len(numbers) == 0 {
		return ""
	}
	var runs []string
	for start := 0; start < len(numbers); {
		end := start
		for end+1 < len(numbers) && numbers[end+1] == numbers[end]+1 {
			end++
		}
		run := strconv.Itoa(numbers[start])
		if end > start {
			run += "-" + strconv.Itoa(numbers[end])
		}
		runs = append(runs, run)
		start = end + 1
	}
	noun := "items"
	if len(numbers) == 1 {
		noun = "item"
	}
	return fmt.Sprintf(" %s: %s %s.", label, noun, strings.Join(runs, ", "))
}

// presentBatch shows what jq picked, or the replies of reads in brief. Those of writes are only kept.
func (x *execution) presentBatch(ctx context.Context, value result.Value) wire.Result {
	keep := x.keepShort(ctx, value)
	env := x.env(x.call)
	switch {
	case x.call.pick != "":
		return x.call.showPicked(value, env)
	case x.call.tool.ReadOnly:
		return builtIns().batchOfReads.Present(value, env, result.Delivery{KeepShort: keep})
	}
	if id := keep(value.Content); id != "" {
		value.AddNote("Replies are in result(id), id: " + id)
	}
	return wire.Result{Text: []byte(value.Note)}
}
