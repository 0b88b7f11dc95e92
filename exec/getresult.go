package exec

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	resultWait = 20 * time.Second
	resultPoll = 50 * time.Millisecond
)

func declareGetResult() *Tool {
	return newBuiltIn(cards.Route{
		Name: GetResultName,
		Description: "Fetches the result of a background call, waiting up to 20 seconds for it, " +
			"or reads more of a reply that was truncated. It sends no request.",
		Parameters: []cards.Parameter{
			{Name: "id", Description: "The id that the call's answer gave."},
			{Name: "path", Required: new(false), Description: "JSONPath of the part to read.", Example: document.Text("$.items")},
			{Name: "offset", Required: new(false), Type: cards.TypeInteger, Description: "Items of a list, or characters of text, to skip."},
		},
	}, result.MaxChars, (*execution).getResult)
}

// getResult gives text that is already fitted to the model.
func (x *execution) getResult(ctx context.Context, call *Call) (result.Value, *result.Failure) {
	id := call.bound.Argument("id").Str
	path := call.bound.Argument("path").Str
	offset := int(call.bound.Argument("offset").Int())
	wantsPart := path != "" || offset != 0
	k, lost, err := call.runner.awaitKept(ctx, call.caller, id)
	if err == nil && (k.State == "" || k.State == keptResult && wantsPart) {
		k, err = call.runner.getWhole(ctx, call.caller, id)
	}
	var failure *result.Failure
	switch {
	case ctx.Err() != nil:
		failure = call.fail(wire.Failf(wire.Cancelled, "the wait was ended"))
	case err != nil:
		failure = call.fail(unavailable("the result cannot be read now", err))
	case k.State == "":
		failure = call.fail(wire.Failf(wire.BadArguments, "no result has this id; %s. If its call was a write, it may have been carried out; check before sending it again", howLongKept))
	case lost:
		failure = result.Errorf(wire.Unavailable, "the call was lost with the server that ran it, and its outcome is unknown. "+
			"It may have been carried out; check before sending it again.")
	case k.IsError:
		failure = &result.Failure{Kind: wire.BadReply, Result: wire.Result{Text: k.data, IsError: true}}
	case k.State == keptRunning:
		return result.TextValue(fmt.Sprintf("The request is still running, id: %s\nDo not guess its result. Call %s again.", id, GetResultName)), nil
	case k.MediaType != "":
		return result.Value{Content: format.Content{Kind: format.Media, MediaType: k.MediaType, Data: k.data}}, nil
	case k.State == keptResult && !wantsPart:
		return result.TextValue(string(k.data)), nil
	default:
		isJSON := k.IsJSON || k.State == keptResult && jsontext.Value(k.data).IsValid()
		part, err := result.Part(k.data, isJSON, id, path, offset, k.MaxChars, k.More)
		if err == nil {
			return result.TextValue(string(part)), nil
		}
		failure = call.fail(wire.Failf(wire.BadArguments, "%v", err))
	}
	return result.Value{}, failure
}
