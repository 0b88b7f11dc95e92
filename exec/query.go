package exec

import (
	"context"
	"errors"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	maxQueryRequests = 200
	// mostNearest is how many tools the error for an unknown one names, where the model can search for more.
	mostNearest = 5
	selectLess  = "Select less in the program."
)

func declareQuery() *Tool {
	return newBuiltIn(cards.Route{
		Name: QueryName,
		Description: `Runs a jq program over read tools and returns only its output: use it to pick fields, count, filter and join in one step. ` +
			`call("tool";{args}) gives a reply. call_all("tool";{args}) gives the items of all pages (a third argument caps them). ` +
			`A list of {args} runs in parallel and gives a list of results. result("id") is a shortened reply in full. ` +
			`Example: call_all("list_orders";{state:"open"})|map(select(.total>99).id). ` +
			`Output only what the answer needs; of a text reply, pick lines with [scan(".*word.*")].`,
		Parameters: []cards.Parameter{{Name: "program"}},
	}, result.DefaultJSONChars, (*execution).runQuery)
}

func offersQuery(tool *Tool) bool { return tool.Source.Card.Config.Query && tool.ReadOnly }

// canQuery reports whether a program may call the tool.
func (v *View) canQuery(tool *Tool) bool {
	return !tool.BuiltIn && tool.ReadOnly && !tool.NeedsApproval && (v.searches || offersQuery(tool))
}

func (x *execution) runQuery(ctx context.Context, call *Call) (result.Value, *result.Failure) {
	ctx, cancel := x.withTimeLimit(ctx, 0)
	defer cancel()
	x.root.allowance = &allowance{maxRequests: maxQueryRequests}
	host := &queryHost{x: x, call: call}
	env := call.env()
	output, err := jq.Query(call.bound.Argument("program").Str).Run(ctx, env.Input([]byte("null")), host.answer)

	redactor := x.env(call).Redactor
	if limit := stopped(ctx); err != nil && limit != nil {
		return result.Value{}, call.fail(limit)
	}
	if failure, ok := errors.AsType[*result.Failure](err); ok {
		return result.Value{}, failure
	}
	if err != nil {
		return result.Value{}, result.Errorf(wire.BadReply, "the program failed: %s", redactor.Redact([]byte(jq.Explain(err))))
	}
	value := outputValue(output, redactor)
	value.More = strings.Join(host.partial, ". ")
	return value, nil
}

// outputValue returns what a model's program gave. A string comes without its quotes.
func outputValue(output jq.Output, redactor *wire.Redactor) result.Value {
	json := redactor.Redact(output.JSON) // the program may have decoded a credential
	value := result.JSONValue(json)
	if json[0] == '"' && len(json) > len(`""`) {
		value = result.TextValue(rawjson.Unquote(json))
	}
	value.Note = output.Warning
	return value
}
