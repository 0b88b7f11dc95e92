package console

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/wire"
)

type callRequest struct {
	Tool      string  `json:"tool"`
	Arguments string  `json:"arguments"` // JSON as it was typed, for the Runner to judge
	Mock      *string `json:"mock"`      // nil is live, and "" the first that matches
	// Confirmed is the state of the question that the person said yes to.
	Confirmed string `json:"confirmed"`
	// Again is where a call of the history went. One that would now go elsewhere is refused.
	Again *destination `json:"again"`
}

type destination struct {
	Card   string `json:"card"`
	Method string `json:"method"`
	Host   string `json:"host"`
	Path   string `json:"path"` // "" in a brief history
}

func (d destination) String() string {
	return fmt.Sprintf("%s %s%s of the card %q", d.Method, d.Host, d.Path, d.Card)
}

type preview struct {
	Request string `json:"request"`
	Curl    string `json:"curl"`
	Failure string `json:"failure"`
}

func (c *Console) preview(_ context.Context, in callRequest) (preview, error) {
	req, failure, err := c.options.Runner.PrepareDry(c.callerOf(in.Tool), in.Tool, []byte(in.Arguments))
	var shown preview
	if failure != nil {
		shown.Failure = failure.Detail
	}
	if req != nil {
		shown.Request = request.Show(req)
		shown.Curl = curlCommand(req)
		call, _ := c.options.Runner.PrepareMock(c.callerOf(in.Tool), in.Tool, []byte(in.Arguments), "")
		if call != nil && call.Plan() != "" {
			shown.Request = strings.TrimSpace(shown.Request) + "\n\nThat is the first of these steps:\n" + call.Plan()
		}
	}
	return shown, err
}

// outcome holds a question to confirm, or else the result and the requests that led to it.
type outcome struct {
	Question *question `json:"question"`
	// ID names the call for as long as its replies are kept.
	ID        string            `json:"id"`
	Exchanges []exchangeSummary `json:"exchanges"`
	Result    modelResult       `json:"result"`
	// CanTransform says that the reply is what the route's transform reads.
	CanTransform bool `json:"canTransform"`
}

type question struct {
	Text  string `json:"text"`
	State string `json:"state"`
}

// exchangeSummary is an [exec.Exchange] without its body, which the page asks for when it shows it.
type exchangeSummary struct {
	Tool         string      `json:"tool"`
	Method       string      `json:"method"`
	URL          string      `json:"url"` // from the path on
	Request      string      `json:"request"`
	Status       int         `json:"status"` // 0 when no reply came
	StatusText   string      `json:"statusText"`
	Milliseconds float64     `json:"ms"`
	Attempts     int         `json:"attempts"`
	Headers      http.Header `json:"headers"`
	Bytes        int         `json:"bytes"`
	TooLarge     bool        `json:"tooLarge"`
}

// modelResult is a [wire.Result].
type modelResult struct {
	Text    string   `json:"text"`
	Picture string   `json:"picture"`
	IsError bool     `json:"isError"`
	Detail  string   `json:"detail"`
	Hints   []string `json:"hints"`
}

func (c *Console) call(ctx context.Context, in callRequest) (outcome, error) {
	call, err := c.prepare(in)
	if err != nil {
		return outcome{}, err
	}
	if err := checkDestination(call, in.Again); err != nil {
		return outcome{}, err
	}
	if asked := c.approve(ctx, call, in); asked != nil {
		return outcome{Question: asked}, nil
	}
	// A single write that the page no longer waits for still gets its outcome into the history. Steps and batches stop by themselves.
	if !call.Tool().ReadOnly && call.Plan() == "" && in.Tool != exec.CallToolName {
		ctx = context.WithoutCancel(ctx)
	}
	var out outcome
	kept := &keptCall{tool: call.Tool()}
	call.Inspect = func(exchange exec.Exchange) {
		kept.exchanges = append(kept.exchanges, exchange)
		out.Exchanges = append(out.Exchanges, summarise(exchange))
	}
	out.Result = resultOf(c.options.Runner.Do(ctx, call))
	out.ID = c.kept.add(kept)
	out.CanTransform = kept.canTransform() && call.Tool().Name == in.Tool
	return out, nil
}

// approve returns the question that a live write must first get a yes to. The yes holds for that request alone, and once.
func (c *Console) approve(ctx context.Context, call *exec.Call, in callRequest) *question {
	if !call.Tool().ReadOnly {
		call.RequireApproval()
	}
	switch {
	case in.Mock != nil:
		call.Approve()
	case in.Confirmed != "":
		c.options.Runner.Answer(ctx, call, in.Confirmed, true)
	case call.NeedsApproval():
		if state, text, ok := c.options.Runner.Ask(ctx, call); ok {
			return &question{Text: text, State: state}
		}
	}
	return nil
}

func (c *Console) prepare(in callRequest) (*exec.Call, error) {
	if in.Mock != nil {
		return c.options.Runner.PrepareMock(c.callerOf(in.Tool), in.Tool, []byte(in.Arguments), *in.Mock)
	}
	return c.options.Runner.Prepare(c.callerOf(in.Tool), in.Tool, []byte(in.Arguments))
}

// checkDestination keeps a call of the history from going to another API that has a tool of the same name.
func checkDestination(call *exec.Call, was *destination) error {
	req := call.Preview()
	if was == nil || req == nil || call.Tool().BuiltIn {
		return nil
	}
	now := destination{Card: call.Tool().Source.Card.Name, Method: req.Method, Host: req.URL.Host, Path: req.URL.RawPath}
	if strings.Contains(now.Host, wire.Mask) {
		now.Host = wire.Mask // as the history has it
	}
	was.Path = cmp.Or(was.Path, now.Path)
	if now != *was {
		return fmt.Errorf("nothing was sent: that call went to %s, and here it would go to %s; press Send if you mean that", was, now)
	}
	return nil
}

func summarise(exchange exec.Exchange) exchangeSummary {
	return exchangeSummary{
		Tool: exchange.Tool, Method: exchange.Request.Method, URL: exchange.Request.URL.RequestURI(), Request: request.Show(exchange.Request),
		Status: exchange.Status, StatusText: http.StatusText(exchange.Status), Attempts: exchange.Attempts, Headers: exchange.Header,
		Milliseconds: float64(exchange.Duration.Microseconds()) / 1000, Bytes: len(exchange.Body), TooLarge: exchange.TooLarge,
	}
}

func resultOf(res wire.Result) modelResult {
	shown := modelResult{Text: string(res.Text), IsError: res.IsError, Detail: string(res.Detail), Hints: res.Hints}
	if media := res.Media; media != nil {
		shown.Text = fmt.Sprintf("[%s, %d bytes, as an attachment]", media.Type, len(media.Data))
		shown.Picture = pictureURL(media.Type, media.Data)
	}
	return shown
}
