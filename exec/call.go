package exec

import (
	"cmp"
	"net/url"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

// Call is a prepared call. It is for one goroutine, and for one [Runner.Do].
type Call struct {
	// Session is the MCP session that the call belongs to, or "".
	Session string
	// Inspect, when set, is shown each request and what the API answered, one at a time.
	Inspect func(Exchange)
	// Progress, when set, is told what a call of several parts is doing.
	Progress func(message string)
	// Review, when set, is asked before each request, so that access can be taken away from a call that has begun.
	Review Reviewer

	origin
	tool      *Tool
	run       runFunc
	mode      string
	arguments []byte
	bound     request.Bound
	request   wire.Request
	rendered  bool
	followed  *url.URL // the next page that the request goes to, if a reply named one
	movedTo   *url.URL // the address that answered for a page, if a redirect led there
	cleared   []string // the names in clear_fields, for a tool with steps
	// forProgram is set when a program reads the value, so that XML, CSV and the like become JSON.
	forProgram bool

	// refusal keeps the call from running, and is then its result.
	refusal       *wire.Failure
	needsApproval bool
	spent         bool

	// These come from call_tool.
	short bool
	pick  jq.Query
	batch []*Call
}

// origin is what a call hands on to the calls that it makes.
type origin struct {
	runner *Runner
	caller *Caller
	view   *View
	now    time.Time
	// offline is set when nothing will be sent, so that no credential is needed.
	offline bool
	// mock names the mock that answers an offline call. With "", the first that matches does.
	mock string
}

// mostSuggested is how many tools the error for an unknown one names.
const mostSuggested = 20

// Prepare checks the arguments and renders the request. A nil caller is the local user.
// The error is for a tool that is unknown or disabled; all else is the call's [Call.Failure].
// arguments must not change until Do has returned.
func (r *Runner) Prepare(caller *Caller, tool string, arguments []byte) (*Call, error) {
	return r.originOf(caller, r.options.Mock, "").prepareNamed(tool, arguments)
}

// PrepareMock is Prepare for a call that a mock answers: the named one, or with "" the first that matches.
// It needs no credential.
func (r *Runner) PrepareMock(caller *Caller, tool string, arguments []byte, mock string) (*Call, error) {
	return r.originOf(caller, true, mock).prepareNamed(tool, arguments)
}

// PrepareTest prepares a card's own test, which may be that of a route that is not listed.
// Unless the Runner sends real requests, the named mock answers.
func (r *Runner) PrepareTest(tool *Tool, arguments []byte, live bool, mock string) *Call {
	return r.originOf(nil, !live || r.options.Mock, mock).prepare(tool, arguments)
}

// PrepareDry is Prepare for a call that will only be shown. It needs no credential, and cannot be sent.
func (r *Runner) PrepareDry(caller *Caller, tool string, arguments []byte) (preview *wire.Request, failure *wire.Failure, err error) {
	call, err := r.PrepareMock(caller, tool, arguments, "")
	if err != nil {
		return nil, nil, err
	}
	first := call.first()
	return first.Preview(), first.refusal, nil
}

func (r *Runner) originOf(caller *Caller, offline bool, mock string) origin {
	caller = cmp.Or(caller, localUser)
	return origin{runner: r, caller: caller, view: r.Tools(caller), now: time.Now(), offline: offline, mock: mock}
}

func (o origin) prepareNamed(name string, arguments []byte) (*Call, error) {
	tool := o.view.Find(name)
	if tool == nil {
		return nil, o.view.missing(name, mostSuggested)
	}
	call := o.prepare(tool, arguments)
	if tool.BuiltIn && tool.Name == CallToolName && call.refusal == nil {
		return unwrap(call), nil
	}
	return call, nil
}

func (o origin) prepare(tool *Tool, arguments []byte) *Call {
	call := &Call{origin: o, tool: tool, run: tool.run, mode: tool.Source.Mode, arguments: arguments, needsApproval: tool.NeedsApproval}
	if o.runner.options.Blocking {
		call.mode = cards.ModeBlocking
	}
	call.bind()
	return call
}

// bind checks the arguments, and renders the request if the tool sends one.
func (c *Call) bind() {
	c.request = wire.Request{Redactor: c.runner.secrets.redactor.Load()}
	c.bound, c.refusal = c.tool.request.Bind(request.Input{
		Arguments: c.takeCleared(),
		Variables: [2]map[string]string{c.caller.Variables, c.runner.options.Variables},
		Offline:   c.offline,
		Now:       c.now,
	})
	if c.refusal == nil && c.tool.sendsRequest() {
		c.refusal = c.bound.Request(&c.request)
		c.rendered = c.refusal == nil
	}
}

// Tool returns the tool that is called. Through call_tool, that is the one that it names.
func (c *Call) Tool() *Tool { return c.tool }

// Failure returns what keeps the call from being sent, or nil. Do makes it the result.
func (c *Call) Failure() *wire.Failure { return c.refusal }

func (c *Call) fail(failure *wire.Failure) *result.Failure {
	return c.tool.result.Fail(failure, c.request.Redactor)
}

func (c *Call) env() result.Env {
	return result.Env{Redactor: c.request.Redactor, Owner: c.caller.share(), Now: c.now}
}
