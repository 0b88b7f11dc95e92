package exec

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/send"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	defaultPause = time.Second
	// shortestPause keeps a Retry-After of 0 from flooding the API.
	shortestPause = 50 * time.Millisecond
)

// runSteps is the run of a route with steps. A failure names the writes that came before it.
func (x *execution) runSteps(ctx context.Context, call *Call) (result.Value, *result.Failure) {
	var writes []string
	value, failure := newStepsRun(x, call, &writes).run(ctx)
	if failure == nil || !failure.IsError || len(writes) == 0 {
		return value, failure
	}
	failure = failure.Within("", strings.Join(writes, "; ")+", so do not start again.")
	failure.Fate = result.Unknown // part of the job is done
	return value, failure
}

// stepsRun is one pass through a route's steps.
type stepsRun struct {
	x         *execution // nil for a preview
	call      *Call
	arguments []byte
	env       result.Env // its variables are the results so far
	writes    *[]string  // shared with nested steps
}

func newStepsRun(x *execution, call *Call, writes *[]string) *stepsRun {
	return &stepsRun{x: x, call: call, arguments: call.bound.Arguments(), env: call.env(), writes: writes}
}

func (r *stepsRun) run(ctx context.Context) (result.Value, *result.Failure) {
	tool := r.call.tool
	ctx, cancel := r.x.withTimeLimit(ctx, tool.Source.Timeout)
	defer cancel()
	if failure := r.x.admit(ctx, r.call); failure != nil {
		return result.Value{}, r.call.fail(failure)
	}
	if r.call.offline && chooseMock(r.call) != nil {
		return r.runOwnMock(ctx)
	}
	last := result.JSONValue([]byte("null"))
	for i := range tool.steps {
		s := &tool.steps[i]
		place := fmt.Sprintf("step %d (%s)", i+1, s.tool.Name)
		r.x.report("step %d of %d: %s", i+1, len(tool.steps), s.tool.Name)
		value, ran, failure := r.runStep(ctx, s, place)
		if failure != nil {
			return value, tool.result.Hidden(failure).Within(place, "")
		}
		r.remember(s, value.JSON())
		if ran {
			last = value
		}
	}
	return r.conclude(r.call.afterSending(ctx), last)
}

func (r *stepsRun) remember(s *step, json []byte) {
	if s.name != "" {
		r.env.Variables = append(r.env.Variables, jq.Variable{Name: s.name, JSON: json})
	}
}

// runOwnMock lets a mock of the route itself stand for the whole job's result.
func (r *stepsRun) runOwnMock(ctx context.Context) (result.Value, *result.Failure) {
	for i := range r.call.tool.steps {
		r.remember(&r.call.tool.steps[i], []byte("null"))
	}
	r.x.countMock()
	reply, _ := mockReply(r.call) // one matches
	value, failure := r.call.tool.result.Read(ctx, reply, r.env, true)
	if failure != nil {
		return value, failure
	}
	return r.call.tool.result.Reduce(ctx, value, r.env)
}

// conclude gives the last result to the route's own errorWhen and reducers.
func (r *stepsRun) conclude(ctx context.Context, last result.Value) (result.Value, *result.Failure) {
	plan := r.call.tool.result
	r.env.Redactor = r.x.env(r.call).Redactor
	refused, failure := plan.Judge(ctx, last, r.env)
	if refused {
		failure = r.call.fail(wire.Failf(wire.Rejected, "%s", result.Excerpt(last.Data)))
	}
	if failure != nil {
		return last, failure
	}
	return plan.Reduce(ctx, last, r.env)
}

// prepare returns a step's call, or nil when the step is skipped.
func (r *stepsRun) prepare(ctx context.Context, s *step) (*Call, *wire.Failure) {
	in := r.env.Input(r.arguments)
	if s.condition != "" {
		if holds, err := s.condition.Holds(ctx, in); err != nil || !holds {
			return nil, programFailure(ctx, "if", err)
		}
	}
	arguments := r.sameNamed(s.tool)
	if s.with != "" {
		var err error
		if arguments, err = s.with.Run(ctx, in); err != nil {
			return nil, programFailure(ctx, "with", err)
		}
	}
	call := r.call.prepare(s.tool, arguments)
	call.forProgram = true
	return call, nil
}

// programFailure returns nil for a nil error.
func programFailure(ctx context.Context, field string, err error) *wire.Failure {
	if err == nil {
		return nil
	}
	return cmp.Or(stopped(ctx), wire.Failf(wire.BadReply, "its %s failed: %v", field, err))
}

// sameNamed returns the arguments that a step's route has by the same name.
func (r *stepsRun) sameNamed(tool *Tool) []byte {
	arguments := []byte{'{'}
	for name, value := range rawjson.Children(r.arguments) {
		if tool.request.TakesArgument(rawjson.Unquote(name)) {
			arguments = rawjson.AppendChild(arguments, name, value)
		}
	}
	return append(arguments, '}')
}

// firstStep returns the call of the first step that would run, or a refused call when that cannot be prepared.
func (c *Call) firstStep(ctx context.Context) *Call {
	r := newStepsRun(nil, c, nil)
	for i := range c.tool.steps {
		call, failure := r.prepare(ctx, &c.tool.steps[i])
		switch {
		case failure != nil:
			return &Call{origin: c.origin, tool: c.tool, refusal: failure}
		case call != nil:
			return call.first()
		}
		r.remember(&c.tool.steps[i], []byte("null"))
	}
	return c
}

func (r *stepsRun) runStep(ctx context.Context, s *step, place string) (value result.Value, ran bool, _ *result.Failure) {
	call, unprepared := r.prepare(ctx, s)
	switch {
	case unprepared != nil:
		return value, false, r.call.fail(unprepared)
	case call == nil:
		return value, false, nil
	case s.until != "":
		value, failure := r.poll(ctx, s, call)
		return value, true, failure
	}
	value, failure := r.runOnce(ctx, call)
	accepted := failure == nil || failure.Fate == result.Done
	if accepted && call.tool.sendsRequest() && !call.tool.ReadOnly {
		*r.writes = append(*r.writes, fmt.Sprintf("The write of %s was carried out", place))
	}
	return value, true, failure
}

// runOnce returns what the step's route would give, as a value.
func (r *stepsRun) runOnce(ctx context.Context, call *Call) (value result.Value, failure *result.Failure) {
	switch {
	case call.refusal != nil:
		return value, call.fail(call.refusal)
	case call.tool.steps != nil:
		value, failure = newStepsRun(r.x, call, r.writes).run(ctx)
	default:
		value, failure = call.run(r.x, ctx, call)
	}
	if failure != nil {
		return value, failure
	}
	return call.tool.result.Whole(value, call.env()), nil
}

// poll repeats a read until the step's condition holds of its result.
func (r *stepsRun) poll(ctx context.Context, s *step, call *Call) (result.Value, *result.Failure) {
	var last []byte
	gaveUp := func(why *wire.Failure) *result.Failure {
		detail := fmt.Sprintf("%s, and until did not hold yet", why.Detail)
		if last != nil {
			detail += "; the last result was " + result.Excerpt(last)
		}
		return r.call.tool.result.Hidden(call.fail(&wire.Failure{Kind: why.Kind, Detail: detail}))
	}
	for {
		value, failure := r.runOnce(ctx, call)
		if failure != nil && ctx.Err() == nil {
			return value, failure
		}
		if failure != nil {
			return value, gaveUp(stopped(ctx))
		}
		last = value.JSON()
		holds, err := s.until.Holds(ctx, r.env.Input(last))
		switch {
		case holds:
			return value, nil
		case err != nil && ctx.Err() == nil:
			return value, r.call.fail(programFailure(ctx, "until", err))
		case call.offline:
			return value, gaveUp(wire.Failf(wire.NotConfigured, "a mock never changes"))
		}
		r.x.root.memory.releaseAll()
		if !sleep(ctx, s.pause(value)) {
			return value, gaveUp(stopped(ctx))
		}
		call = r.call.prepare(s.tool, call.arguments)
		call.forProgram = true
	}
}

func (s *step) pause(value result.Value) time.Duration {
	if asked, ok := send.RetryAfter(value.Header); ok {
		return max(asked, s.every, shortestPause)
	}
	return cmp.Or(s.every, defaultPause)
}
