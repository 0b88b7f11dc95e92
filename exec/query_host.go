package exec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/paging"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/search"
	"github.com/hookcard/hookcard/exec/wire"
)

// queryHost answers the functions of one query.
type queryHost struct {
	x    *execution
	call *Call

	mu      sync.Mutex
	partial []string // says which calls read one page of several
}

// answer lets the program catch a failed call. A limit ends it, or a count would come out short.
func (h *queryHost) answer(ctx context.Context, request jq.Request) (jq.Response, error) {
	json, failure := h.serve(ctx, request)
	if failure == nil {
		makeRoomForWorker(len(json))
		return jq.Response{JSON: json}, nil
	}
	endsQuery := []wire.FailureKind{wire.OverLimit, wire.RateLimited, wire.Busy, wire.Cancelled, wire.Unavailable, wire.NotApproved}
	if slices.Contains(endsQuery, failure.Kind) || ctx.Err() != nil {
		return jq.Response{}, failure
	}
	return jq.Response{Error: failure.Reason()}, nil
}

func (h *queryHost) serve(ctx context.Context, request jq.Request) ([]byte, *result.Failure) {
	if request.Arguments[0][0] != '"' {
		return nil, result.Errorf(wire.BadArguments, `%s takes a string first, and ";" between its arguments`, request.Function)
	}
	name := rawjson.Unquote(request.Arguments[0])
	if request.Function == jq.FunctionResult {
		return h.result(ctx, name)
	}
	tool, failure := h.find(name)
	if failure != nil {
		return nil, failure
	}
	run := tool.run
	if request.Function == jq.FunctionCallAll {
		run, failure = gatherRun(request.Arguments)
		if failure != nil {
			return nil, failure
		}
	}
	arguments := []byte("{}")
	if len(request.Arguments) > 1 {
		arguments = request.Arguments[1]
	}
	callOne := func(ctx context.Context, arguments []byte) ([]byte, *result.Failure) {
		return h.callOne(ctx, request.Function, tool, arguments, run)
	}
	if arguments[0] != '[' {
		return callOne(ctx, arguments)
	}
	return sideBySide(ctx, rawjson.Items(arguments), callOne)
}

func (h *queryHost) find(name string) (*Tool, *result.Failure) {
	view := h.call.view
	tool := view.Find(name)
	direct := "use call_tool"
	if !view.searches {
		direct = "call it as a tool of its own (or through call_tool, where that is offered)"
	}
	switch {
	case tool == nil:
		return nil, result.Errorf(wire.BadArguments, "%v", view.missing(name, mostNearest))
	case !tool.ReadOnly:
		return nil, result.Errorf(wire.BadArguments, "%s is a write, and a program only reads; %s", name, direct)
	case tool.NeedsApproval:
		return nil, result.Errorf(wire.BadArguments, "%s needs a person's approval, which a program cannot ask for; %s", name, direct)
	case !view.canQuery(tool):
		return nil, result.Errorf(wire.BadArguments, "%s is not offered to programs; %s", name, direct)
	}
	return tool, nil
}

func (h *queryHost) callOne(ctx context.Context, function string, tool *Tool, arguments []byte, run runFunc) ([]byte, *result.Failure) {
	call := h.call.prepare(tool, arguments)
	if call.refusal != nil && function == jq.FunctionCallAll {
		call = call.withFirstPage()
	}
	call.forProgram = true
	// A call that is refused sends nothing, but must not be free: a loop of them would fill the history.
	if call.refusal != nil {
		call.refusal = cmp.Or(h.x.root.allowance.spendRequest(), call.refusal)
	}
	value, failure := h.x.inner(ctx, call, run)
	if failure != nil {
		signature := ""
		if failure.Kind == wire.BadArguments {
			signature = "Signature: " + search.Signature(tool.searchEntry())
		}
		return nil, failure.Within(fmt.Sprintf("%s(%q; %s)", function, tool.Name, result.Excerpt([]byte(call.redact(string(arguments))))), signature)
	}
	source := fmt.Sprintf("%s(%q)", function, tool.Name)
	if function == jq.FunctionCallAll {
		h.notePartial(source, value.More, "use call with the next page's arguments")
		return value.JSON(), nil
	}
	h.notePartial(source, value.More, readAllPages)
	value = tool.result.Whole(value, call.env())
	return value.JSON(), nil
}

const readAllPages = "call_all reads all pages"

// notePartial notes, once for each source, that it gave one page of several.
func (h *queryHost) notePartial(source, more, advice string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if more != "" && !slices.ContainsFunc(h.partial, func(note string) bool { return strings.HasPrefix(note, source) }) {
		h.partial = append(h.partial, fmt.Sprintf("%s read %s; %s", source, extentOf(more), advice))
	}
}

// sideBySide returns the list of what each object of arguments gives, or the first failure.
func sideBySide(ctx context.Context, list [][]byte, call func(context.Context, []byte) ([]byte, *result.Failure)) ([]byte, *result.Failure) {
	results := make([][]byte, len(list))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(paging.SideBySide)
	for i, arguments := range list {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error {
			json, failure := call(groupCtx, arguments)
			if failure != nil {
				return failure
			}
			results[i] = json
			return nil
		})
	}
	if failure, failed := errors.AsType[*result.Failure](group.Wait()); failed {
		return nil, failure
	}
	if limit := stopped(ctx); limit != nil {
		return nil, (*result.Plan)(nil).Fail(limit, nil)
	}
	return rawjson.Array(results), nil
}

// gatherRun returns the run that call_all makes of any tool.
func gatherRun(functionArguments [][]byte) (runFunc, *result.Failure) {
	most := 0
	if len(functionArguments) > 2 {
		var err error
		most, err = strconv.Atoi(string(functionArguments[2]))
		if err != nil || most < 1 {
			return nil, result.Errorf(wire.BadArguments, "the third argument of call_all is the most items to read, a whole number from 1")
		}
	}
	return func(x *execution, ctx context.Context, call *Call) (result.Value, *result.Failure) {
		tool := call.tool
		reducesWhole := tool.Source.Route.AllPages && tool.result.Reduces()
		if tool.sendsRequest() && !reducesWhole {
			return x.gather(ctx, call, most, tool.result.Reduces())
		}
		value, failure := tool.run(x, ctx, call)
		if failure != nil {
			return value, failure
		}
		items, err := paging.Items(value.JSON())
		if err != nil || value.More != "" || string(value.Data) == "null" {
			return value, result.Errorf(wire.BadReply, "it gives no whole list; use call")
		}
		return result.JSONValue(rawjson.Array(items[:min(len(items), cmp.Or(most, len(items)))])), nil
	}, nil
}

// result returns a reply that was shortened or kept.
func (h *queryHost) result(ctx context.Context, id string) ([]byte, *result.Failure) {
	k, err := h.call.runner.getWhole(ctx, h.call.caller, id)
	switch {
	case err != nil:
		return nil, h.call.fail(unavailable("the result cannot be read now", err))
	case k.State == "":
		return nil, result.Errorf(wire.BadArguments, "no result has the id %.40q; %s", id, howLongKept)
	case k.State == keptRunning:
		return nil, result.Errorf(wire.BadArguments, "the call with this id is still running; wait for it with %s", GetResultName)
	case k.IsError:
		return nil, result.Errorf(wire.BadReply, "the call with this id failed: %s", result.Excerpt(k.data))
	case k.IsPart:
		return nil, result.Errorf(wire.BadReply, "only a part of the reply with this id is still kept; read that with %s", GetResultName)
	}
	if limit := h.x.root.allowance.spendBytes(len(k.data)); limit != nil {
		return nil, h.call.fail(limit)
	}
	h.notePartial(fmt.Sprintf("the call behind result(%q)", id), k.More, readAllPages)
	return k.json(), nil
}
