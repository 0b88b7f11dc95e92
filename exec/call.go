package exec

import (
	"cmp"
	"net/http"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/wire"
)

// Call is a prepared call. It is for one goroutine, and for one [Runner.Do].
type Call struct {
	// Session is the MCP session that the call belongs to, or "".
	Session string
	// Inspect, when set, is shown what the API answered.
	Inspect func(Exchange)

	caller    *Caller
	tool      *Tool
	mode      string
	arguments []byte
	bound     request.Bound
	request   wire.Request
	rendered  bool
	mock      *wire.Reply
	failure   *wire.Failure
	approved  bool
}

// Exchange is a reply before it is shaped for the model. It holds no credential.
type Exchange struct {
	Status   int // 0 without a reply
	Header   http.Header
	Body     []byte
	TooLarge bool
	Attempts int
	Duration time.Duration
}

// Prepare checks the arguments and renders the request. A nil caller is the local user.
// The error is for a tool that is unknown or disabled; all else is the call's [Call.Failure].
// arguments must not change until Do has returned.
func (r *Runner) Prepare(caller *Caller, tool string, arguments []byte) (*Call, error) {
	if r.options.Mock {
		return r.PrepareMock(caller, tool, arguments, "")
	}
	return r.prepare(caller, tool, arguments, false)
}

// PrepareMock is Prepare for a call that a mock answers: the named one, or with "" the first that matches.
// It needs no credential.
func (r *Runner) PrepareMock(caller *Caller, tool string, arguments []byte, mock string) (*Call, error) {
	call, err := r.prepare(caller, tool, arguments, true)
	if err == nil && call.failure == nil && call.tool.Source != nil {
		call.mock, call.failure = mockReply(call.tool.Source, call.bound, mock)
	}
	return call, err
}

// PrepareDry is Prepare for a call that will only be shown. It needs no credential, and cannot be sent.
func (r *Runner) PrepareDry(caller *Caller, tool string, arguments []byte) (preview *wire.Request, failure *wire.Failure, err error) {
	call, err := r.prepare(caller, tool, arguments, true)
	if err != nil {
		return nil, nil, err
	}
	return call.Preview(), call.failure, nil
}

func (r *Runner) prepare(caller *Caller, name string, arguments []byte, offline bool) (*Call, error) {
	caller = cmp.Or(caller, localUser)
	view := r.Tools(caller)
	tool := view.Find(name)
	if tool == nil {
		return nil, view.missing(name)
	}
	call := &Call{caller: caller, tool: tool, mode: cards.ModeBlocking, arguments: arguments}
	call.request.Redactor = tool.redactor
	call.bound, call.failure = tool.request.Bind(request.Input{
		Arguments: arguments,
		Variables: [2]map[string]string{caller.Variables, r.options.Variables},
		Offline:   offline,
	})
	if tool.Source == nil {
		return call, nil
	}
	if !r.options.Blocking {
		call.mode = tool.Source.Mode
	}
	if call.failure == nil {
		call.failure = call.bound.Request(&call.request)
		call.rendered = call.failure == nil
	}
	return call, nil
}

// Tool returns the tool that is called.
func (c *Call) Tool() *Tool { return c.tool }

// Failure returns what keeps the call from being sent, or nil. Do makes it the result.
func (c *Call) Failure() *wire.Failure { return c.failure }

// Request returns the request, credentials and all, or nil when there is none. Show only its [Call.Preview].
func (c *Call) Request() *wire.Request {
	if !c.rendered {
		return nil
	}
	return &c.request
}

// Preview returns the request with its credentials masked, or nil when there is none.
func (c *Call) Preview() *wire.Request {
	if !c.rendered {
		return nil
	}
	return c.preview(c.bound)
}

func (c *Call) preview(bound request.Bound) *wire.Request {
	preview := bound.Masked()
	// The model may have been told a credential in some other way.
	redact := func(text string) string { return string(c.request.Redactor.Redact([]byte(text))) }
	preview.Body = c.request.Redactor.Redact(preview.Body)
	preview.URL.Path, preview.URL.RawPath, preview.URL.RawQuery = redact(preview.URL.Path), redact(preview.URL.RawPath), redact(preview.URL.RawQuery)
	for _, values := range preview.Header {
		values[0] = redact(values[0])
	}
	return preview
}
