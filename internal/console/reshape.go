package console

import (
	"context"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

type reshapeRequest struct {
	Call      string `json:"call"`
	Transform string `json:"transform"`
}

// reshape returns what the model would get for a kept reply under another transform. It sends nothing.
// A new transform takes the place of a responseMapping, which was written for the reply and not for the transform's output.
func (c *Console) reshape(ctx context.Context, in reshapeRequest) (modelResult, error) {
	call, err := c.kept.find(in.Call)
	if err != nil || !call.canTransform() {
		return modelResult{}, errNotKept
	}
	runner := c.options.Runner
	exchange := call.exchanges[0]
	tool := runner.Tools(nil).Find(call.tool.Name)
	if tool != nil && len(tool.Source.Route.ResponseMapping) > 0 && strings.TrimSpace(in.Transform) != strings.TrimSpace(tool.Source.Route.Transform) {
		return resultOf(shapeWithoutMapping(ctx, tool.Source, in.Transform, exchange)), nil
	}
	return resultOf(runner.Reshape(ctx, call.tool.Name, in.Transform, exchange)), nil
}

// shapeWithoutMapping is [exec.Runner.Reshape] for a route that is about to lose its responseMapping.
func shapeWithoutMapping(ctx context.Context, tool *cards.Tool, transform string, exchange exec.Exchange) wire.Result {
	route := *tool.Route
	route.Transform = strings.TrimSpace(transform)
	route.ResponseMapping = nil
	var report document.Report
	plan := result.Compile(cards.NewTool(tool.Card, &route), &report)
	if report.Faults() > 0 {
		return result.Errorf(wire.BadArguments, "%s", report.Problems[0].Message).Result
	}
	var env result.Env // the exchange is redacted already
	value, failure := plan.Read(ctx, wire.Reply{Status: exchange.Status, Header: exchange.Header, Body: exchange.Body}, env, false)
	if failure == nil {
		value, failure = plan.Reduce(ctx, value, env)
	}
	if failure != nil {
		return failure.Result
	}
	return plan.Present(value, env, result.Delivery{})
}
