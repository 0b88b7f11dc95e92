package exec

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

// Exchange is one request and its reply, for a person to look at. It holds no credential.
type Exchange struct {
	Tool     string
	Request  *wire.Request // masked
	Status   int           // 0 without a reply
	Header   http.Header
	Body     []byte // as UTF-8, unless it is binary
	TooLarge bool
	Attempts int
	Duration time.Duration

	// These let [Runner.Reshape] read the reply again.
	call  *Call
	reply wire.Reply
}

func (x *execution) inspect(call *Call, reply wire.Reply, attempts int, took time.Duration) {
	show := x.root.call.Inspect
	if show == nil {
		return
	}
	header := reply.Header.Clone()
	for name, values := range header {
		for i, value := range values {
			values[i] = call.redact(value)
			if name == "Set-Cookie" {
				values[i] = wire.Mask
			}
		}
	}
	exchange := Exchange{
		Tool: call.tool.Name, Request: call.masked(call.bound),
		Status: reply.Status, Header: header, Body: result.Body(reply, call.request.Redactor), TooLarge: reply.TooLarge,
		Attempts: attempts, Duration: took, call: call, reply: reply,
	}
	if call.followed != nil {
		call.bound.FollowMasked(exchange.Request, call.followed)
		call.redactURL(&exchange.Request.URL)
	}
	x.root.inspecting.Lock()
	defer x.root.inspecting.Unlock()
	show(exchange)
}

// Reshape returns what the model would get for a reply, if the tool had this transform. It sends nothing.
// An empty transform is none. A new one takes the place of a responseMapping, which was written for another input.
func (r *Runner) Reshape(ctx context.Context, tool, transform string, exchange Exchange) wire.Result {
	current := r.Tools(nil).Find(tool)
	if current == nil || !current.sendsRequest() || exchange.call == nil || exchange.Status == 0 {
		return result.Errorf(wire.BadArguments, "there is no reply of %s to reshape; send a call first", tool).Result
	}
	route := *current.Source.Route
	if strings.TrimSpace(transform) != strings.TrimSpace(route.Transform) {
		route.Transform = strings.TrimSpace(transform)
		route.ResponseMapping = nil
	}
	var report document.Report
	draft := *current
	draft.result = result.Compile(cards.NewTool(current.Source.Card, &route), &report)
	if report.Faults() > 0 {
		return result.Errorf(wire.BadArguments, "%s", report.Problems[0].Message).Result
	}
	call := *exchange.call
	call.tool = &draft
	value, failure := call.valueOf(ctx, exchange.reply)
	if failure != nil {
		return failure.Result
	}
	return draft.result.Present(value, call.env(), result.Delivery{})
}
