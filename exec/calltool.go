package exec

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/search"
	"github.com/hookcard/hookcard/exec/wire"
)

// maxBatch is the most calls that each may make.
const maxBatch = 100

// declareCallTool has no run, since [unwrap] replaces its call with that of the tool that it names.
func declareCallTool() *Tool {
	optional := new(false)
	return newBuiltIn(cards.Route{
		Name:        CallToolName,
		Description: "Runs one tool. A long reply comes shortened.",
		Parameters: []cards.Parameter{
			{Name: "name"},
			{Name: "arguments", Type: cards.TypeObject, Required: optional, Schema: schemaOf(`{"additionalProperties":true}`)},
			{
				Name: "each", Type: cards.TypeArray, Required: optional, Schema: schemaOf(`{"items":{"type":"object","additionalProperties":true}}`),
				Description: "Up to 100 objects: one call for each, merged over arguments",
			},
			{Name: "jq", Required: optional, Description: "Picks what to return of each reply, as in .id"},
			{
				Name: "base64", Type: cards.TypeArray, Required: optional, Schema: schemaOf(`{"items":{"type":"string"}}`),
				Description: "Names of arguments given as plain text, to be sent as base64",
			},
		},
	}, result.DefaultJSONChars, nil)
}

// newCallTool returns call_tool with the effects of the tools that it can run.
func newCallTool(tools []*Tool) *Tool {
	caller := *builtIns().callTool
	for _, tool := range tools {
		caller.ReadOnly = caller.ReadOnly && tool.ReadOnly
		caller.Idempotent = caller.Idempotent && tool.Idempotent
		caller.Destructive = caller.Destructive || tool.Destructive
	}
	return &caller
}

// unwrap returns the call that a call of call_tool stands for, or that call itself, refused.
func unwrap(outer *Call) *Call {
	name := outer.bound.Argument("name").Str
	tool := outer.view.Find(name)
	if tool == nil || tool.Name == CallToolName {
		outer.refusal = wire.Failf(wire.BadArguments, "%v", outer.view.missing(name, mostNearest))
		return outer
	}
	pick := jq.Query(strings.TrimSpace(outer.bound.Argument("jq").Str))
	list, problem := argumentsOfEach(outer, tool)
	if problem == nil && pick != "" {
		if err := pick.Check(context.Background(), outer.caller.share()); err != nil {
			problem = wire.Failf(wire.BadArguments, "jq does not compile, so nothing was sent: %v", err)
		}
	}
	if problem != nil {
		outer.refusal = problem
		return outer
	}

	calls := make([]*Call, len(list))
	for i, arguments := range list {
		calls[i] = outer.prepare(tool, arguments)
		calls[i].forProgram = pick != ""
	}
	call := calls[0]
	if outer.bound.Argument("each").Exists() {
		call = newBatch(outer, calls)
	}
	call.short = !tool.BuiltIn
	call.pick = pick
	if refusal := call.refusal; refusal != nil && refusal.Kind == wire.BadArguments {
		call.refusal = wire.Failf(wire.BadArguments, "%s. Signature: %s", refusal.Detail, search.Signature(tool.searchEntry()))
	}
	return call
}

// argumentsOfEach returns the arguments of every call that call_tool makes.
func argumentsOfEach(outer *Call, tool *Tool) ([][]byte, *wire.Failure) {
	shared := asObject([]byte(outer.bound.Argument("arguments").Raw))
	list := [][]byte{shared}
	if each := outer.bound.Argument("each"); each.Exists() {
		if tool.BuiltIn {
			return nil, wire.Failf(wire.BadArguments, "each is not for %s; call that by itself", tool.Name)
		}
		items := each.Array()
		if len(items) == 0 || len(items) > maxBatch {
			return nil, wire.Failf(wire.BadArguments, "each has %d objects, so nothing was sent; give 1 to %d, or leave it out for one call", len(items), maxBatch)
		}
		list = nil
		for _, item := range items {
			list = append(list, rawjson.Merge(shared, asObject([]byte(item.Raw))))
		}
	}
	var encoded []string
	for _, name := range outer.bound.Argument("base64").Array() {
		if slices.Contains(encoded, name.Str) {
			continue
		}
		encoded = append(encoded, name.Str)
		if problem := encodeBase64(list, name.Str, tool); problem != nil {
			return nil, problem
		}
	}
	return list, nil
}

// pickFrom runs call_tool's jq over a call's value.
func (c *Call) pickFrom(ctx context.Context, pick jq.Query, value result.Value, env result.Env) (jq.Output, error) {
	whole := c.tool.result.Whole(value, env)
	return pick.Run(ctx, env.Input(whole.JSON()), nil)
}

// presentPick returns what call_tool's jq picks. If that fails, the reply is kept, so that no request need be made again.
func (x *execution) presentPick(ctx context.Context, value result.Value) (wire.Result, *result.Failure) {
	call := x.call
	env := x.env(call)
	output, err := call.pickFrom(ctx, call.pick, value, env)
	if err != nil {
		problem := fmt.Sprintf("jq failed: %s", env.Redactor.Redact([]byte(jq.Explain(err))))
		if id := x.keepShort(ctx, value)(value.Content); id != "" {
			problem += ". The reply is in result(id), id: " + id
		}
		if call.tool.ReadOnly {
			return wire.Result{}, result.Errorf(wire.BadReply, "%s", problem)
		}
		text := fmt.Sprintf("OK (HTTP %d). The API accepted the request, so do not send it again. Only %s\n%s", value.Status, problem, value.Note)
		return wire.Result{Text: []byte(strings.TrimSpace(text))}, nil
	}
	picked := outputValue(output, env.Redactor)
	picked.More = value.More
	picked.AddNote(value.Note)
	if value.Kind == format.Empty {
		picked.AddNote(fmt.Sprintf("OK (HTTP %d), with no body.", value.Status))
	}
	return call.showPicked(picked, env), nil
}

// showPicked fits what jq picked to the model. If it is cut, a write must not be sent again with a narrower jq.
func (c *Call) showPicked(picked result.Value, env result.Env) wire.Result {
	advice := selectLess
	if !c.tool.ReadOnly {
		advice = "What was done stays done, so do not send it again."
	}
	return builtIns().query.result.Present(picked, env, result.Delivery{Advice: advice})
}
