package exec

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

// runSteps is the run of a route with steps. An error names the writes that came before it.
func (x *execution) runSteps(ctx context.Context, call *Call) (result.Value, *result.Failure) {
	job := &stepsJob{x: x}
	value, failure := job.run(ctx, call, "")
	if failure == nil {
		value.AddNote(call.blanksNote())
		return value, nil
	}
	if failure.Fate == result.Done && len(job.writes) == 0 && !call.hasOwnMock() {
		unwritten := result.Errorf(wire.BadReply, "its transform or mapping failed, and no step that writes was run")
		unwritten.Detail = failure.Detail
		unwritten.Hints = failure.Hints
		return value, call.tool.result.Hidden(unwritten)
	}
	if !failure.IsError || len(job.writes) == 0 {
		return value, failure
	}
	failure = failure.Within("", "The write of "+strings.Join(job.writes, " was carried out, and that of ")+" was carried out. Starting again would repeat that.")
	failure.Fate = result.Unknown // part of the job is done
	return value, failure
}

// blanksNote names the arguments that no step got for being "", as the model may have meant them to erase something.
func (c *Call) blanksNote() string {
	blanks := c.blanks()
	if blanks == nil {
		return ""
	}
	note := "Left out for being blank: " + strings.Join(blanks, ", ")
	if i := slices.IndexFunc(blanks, c.tool.handsOn); i >= 0 {
		note += fmt.Sprintf("; to empty a field, pass %s: [%q]", clearFields, blanks[i])
	}
	return note + "."
}

// stepsJob is one call of a route with steps, with those of the routes that they call.
type stepsJob struct {
	x           *execution
	writes      []string // the steps that were carried out
	hidesErrors bool     // set once any route with steps that it has entered says so
}

// run takes a call through its steps. Their numbers start with prefix, as in "2." for those inside step 2.
func (j *stepsJob) run(ctx context.Context, call *Call, prefix string) (result.Value, *result.Failure) {
	tool := call.tool
	ctx, cancel := j.x.withTimeLimit(ctx, tool.Source.Timeout)
	defer cancel()
	if failure := j.x.admit(ctx, call); failure != nil {
		return result.Value{}, call.fail(failure)
	}
	j.hidesErrors = j.hidesErrors || tool.Source.HideErrors
	scope := newStepScope(call)
	if call.hasOwnMock() {
		return j.runOwnMock(ctx, scope)
	}
	if failure := scope.checkAhead(ctx, prefix); failure != nil {
		return result.Value{}, failure
	}
	if failure := scope.checkBlanks(prefix); failure != nil {
		return result.Value{}, failure
	}

	last := result.JSONValue([]byte("null"))
	var lastUnusable *result.Failure // set when the last step was a write whose reply cannot be used
	earlierPage := ""                // says that a result that a program reads is one page of several
	endsInWrite := false
	for i := range tool.steps {
		s := &tool.steps[i]
		stepCall := scope.prepare(ctx, s)
		if stepCall == nil {
			scope.remember(s, result.Value{})
			continue
		}
		j.x.report("step %s%d of %[1]s%[3]d: %s", prefix, s.number, len(tool.steps), s.tool.Name)
		value, failure := j.runStep(ctx, scope, s, stepCall, prefix)
		endsInWrite = s.tool.sendsRequest() && !s.tool.ReadOnly
		// A reply that nothing reads is no reason to leave the job half done.
		isNeeded := s.name != "" && s.number < len(tool.steps)
		if failure != nil && (failure.IsError || isNeeded) {
			return value, failedAt(s.place(prefix), tool.result.Hidden(failure))
		}
		scope.remember(s, value)
		last = s.forCaller(tool, value)
		if last.More != "" && s.isReadBy(tool) && s.number < len(tool.steps) {
			earlierPage = s.place(prefix) + " read " + extentOf(value.More)
		}
		lastUnusable = failure
	}
	if tool.ReadOnly {
		last.More = cmp.Or(last.More, earlierPage)
	} else if earlierPage != "" {
		last.AddNote("Only one page was used: " + earlierPage + ".")
	}
	switch {
	case lastUnusable == nil:
		value, failure := j.conclude(call.afterSending(ctx), scope, last)
		if failure != nil && failure.Kind == wire.Rejected && endsInWrite && tool.judgesLastReply() {
			j.writes = j.writes[:len(j.writes)-1] // the API turned it down
		}
		return value, failure
	case tool.Source.ErrorWhen != "":
		return last, lastUnusable.Within("errorWhen cannot tell whether it succeeded", "")
	}
	return last, lastUnusable
}

// failedAt opens a failure with where it happened. A missing login concerns the whole card, so its error keeps its own opening.
func failedAt(place string, failure *result.Failure) *result.Failure {
	if failure.Kind == wire.NotSignedIn {
		return failure
	}
	return failure.Within(place, "")
}

// runStep runs a step that is not skipped, and notes a write that the API accepted.
func (j *stepsJob) runStep(ctx context.Context, scope *stepScope, s *step, call *Call, prefix string) (result.Value, *result.Failure) {
	if s.until != "" {
		return j.poll(ctx, scope, s, call, prefix)
	}
	value, failure := j.runOnce(ctx, s, call, prefix)
	accepted := failure == nil || failure.Fate == result.Done
	if accepted && s.tool.sendsRequest() && !s.tool.ReadOnly {
		j.writes = append(j.writes, s.place(prefix))
	}
	return value, failure
}

// runOnce returns what the step's route would give, as a value.
func (j *stepsJob) runOnce(ctx context.Context, s *step, call *Call, prefix string) (value result.Value, failure *result.Failure) {
	switch {
	case call.refusal != nil:
		return value, call.fail(call.refusal)
	case call.tool.steps != nil:
		value, failure = j.run(ctx, call, s.innerPrefix(prefix))
	default:
		value, failure = call.run(j.x, ctx, call)
	}
	if failure != nil {
		return value, failure
	}
	return call.tool.result.Whole(value, j.x.env(call)), nil
}

// forCaller removes from a step's value the advice on arguments that the calling tool does not take.
func (s *step) forCaller(caller *Tool, value result.Value) result.Value {
	value.Note = ""
	if s.with != "" || !s.tool.sendsRequest() || !caller.request.Accepts(s.tool.paging.Parameter()) {
		value.More = extentOf(value.More)
	}
	return value
}

// isReadBy reports whether the tool's transform, or the with or if of a step, names the step's result.
func (s *step) isReadBy(tool *Tool) bool {
	readsIt := func(other step) bool { return s.isNamedIn(string(other.with)) || s.isNamedIn(string(other.condition)) }
	return s.isNamedIn(tool.Source.Route.Transform) || slices.ContainsFunc(tool.steps, readsIt)
}

func (s *step) isNamedIn(program string) bool {
	return s.name != "" && strings.Contains(program, "$"+s.name)
}

// judgesLastReply reports whether the tool's errorWhen goes by the last reply alone, as that route's own would.
func (t *Tool) judgesLastReply() bool {
	return !slices.ContainsFunc(t.steps[:len(t.steps)-1], func(s step) bool { return s.isNamedIn(t.Source.ErrorWhen) })
}

// conclude gives the last result to the route's own errorWhen and reducers.
func (j *stepsJob) conclude(ctx context.Context, scope *stepScope, last result.Value) (result.Value, *result.Failure) {
	call := scope.call
	plan := call.tool.result
	env := scope.env
	env.Redactor = j.x.env(call).Redactor
	// The programs may want only the named results, so they also run when the last step gave text or no body.
	asJSON := last
	asJSON.Content = format.Content{Kind: format.JSON, Data: last.JSON()}
	refused, failure := plan.Judge(ctx, asJSON, env)
	if !refused && failure == nil && j.writes != nil {
		failure = plan.JudgeText(ctx, last, env)
	}
	switch {
	case refused:
		return last, call.fail(wire.Failf(wire.Rejected, "%s", result.Excerpt(asJSON.Data)))
	case failure != nil:
		return last, failure
	case call.tool.Source.Route.Transform != "":
		return plan.Reduce(ctx, asJSON, env)
	}
	return plan.Reduce(ctx, last, env)
}

// hasOwnMock reports whether a mock of the route itself stands for all its steps. A test that names a step's mock runs them.
func (c *Call) hasOwnMock() bool {
	if !c.offline || chooseMock(c) == nil {
		return false
	}
	source := c.tool.Source
	hasNamedMock := func(route *cards.Route) bool { return c.mock != "" && route.Mock(c.mock) != nil }
	return hasNamedMock(source.Route) || !slices.ContainsFunc(source.Card.Reaches(source.Route), hasNamedMock)
}

// runOwnMock takes the mock for the last step's reply. Every named result is null.
func (j *stepsJob) runOwnMock(ctx context.Context, scope *stepScope) (result.Value, *result.Failure) {
	tool := scope.call.tool
	for i := range tool.steps {
		scope.remember(&tool.steps[i], result.Value{})
	}
	j.x.countMock()
	reply, _ := mockReply(scope.call) // one matches
	value, failure := tool.result.Read(ctx, reply, scope.env, true)
	if failure != nil {
		return value, failure
	}
	return tool.result.Reduce(ctx, value, scope.env)
}

func (s *step) place(prefix string) string {
	return fmt.Sprintf("step %s%d (%s)", prefix, s.number, s.tool.Name)
}

func (s *step) innerPrefix(prefix string) string { return fmt.Sprintf("%s%d.", prefix, s.number) }
