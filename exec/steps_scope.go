package exec

import (
	"bytes"
	"cmp"
	"context"

	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

// stepScope is what the programs of a route's steps can read. It makes each step's call, and sends nothing.
type stepScope struct {
	call      *Call
	arguments []byte
	env       result.Env // its variables are the results so far
}

func newStepScope(call *Call) *stepScope {
	return &stepScope{call: call, arguments: call.bound.Arguments(), env: call.env()}
}

func (scope *stepScope) remember(s *step, value result.Value) {
	if s.name != "" {
		scope.env.Variables = append(scope.env.Variables, jq.Variable{Name: s.name, JSON: value.JSON()})
	}
}

// prepare returns a step's call, or nil when the step is skipped. If a program fails, the call is a refused one.
func (scope *stepScope) prepare(ctx context.Context, s *step) *Call {
	input := scope.env.Input(scope.arguments)
	if s.condition != "" {
		holds, err := s.condition.Holds(ctx, input)
		if err != nil {
			return scope.refused(programFailure(ctx, "if", err))
		}
		if !holds {
			return nil
		}
	}
	if s.with == "" {
		return scope.callOf(s, scope.call.withCleared(scope.sameNamed(s.tool), s.mayClear))
	}
	arguments, err := s.with.Run(ctx, input)
	if err != nil {
		return scope.refused(programFailure(ctx, "with", err))
	}
	if marker := []byte(wire.Redacted); s.tool.ReadOnly && bytes.Contains(arguments, marker) && !bytes.Contains(scope.arguments, marker) { // a write checks for itself
		return scope.refused(wire.Failf(wire.BadReply, "its with gave %s, which stands for a credential in an earlier reply, so nothing was sent", marker))
	}
	return scope.callOf(s, scope.withoutStrayNulls(s.tool, arguments))
}

// withoutStrayNulls drops the null that a program such as {note} gives for an unfilled argument, which would erase a nullable field.
// It keeps one that the tool itself was given under the same name.
func (scope *stepScope) withoutStrayNulls(tool *Tool, arguments []byte) []byte {
	if arguments[0] != '{' {
		return arguments // the step refuses them
	}
	kept := []byte{'{'}
	for quotedName, value := range rawjson.Children(arguments) {
		name := rawjson.Unquote(quotedName)
		p := tool.Source.Route.Parameter(name)
		wouldErase := string(value) == "null" && p != nil && p.Nullable && !p.IsRequired()
		if !wouldErase || string(rawjson.Member(scope.arguments, name)) == "null" {
			kept = rawjson.AppendChild(kept, quotedName, value)
		}
	}
	return append(kept, '}')
}

func (scope *stepScope) callOf(s *step, arguments []byte) *Call {
	call := scope.call.prepare(s.tool, arguments)
	call.forProgram = true
	return call
}

func (scope *stepScope) refused(failure *wire.Failure) *Call {
	refused := *scope.call
	refused.refusal = failure
	return &refused
}

func programFailure(ctx context.Context, field string, err error) *wire.Failure {
	return cmp.Or(stopped(ctx), wire.Failf(wire.BadReply, "its %s failed: %v", field, err))
}

// sameNamed returns the arguments that a step's route has by the same name.
func (scope *stepScope) sameNamed(tool *Tool) []byte {
	arguments := []byte{'{'}
	for name, value := range rawjson.Children(scope.arguments) {
		if tool.request.Accepts(rawjson.Unquote(name)) {
			arguments = rawjson.AppendChild(arguments, name, value)
		}
	}
	return append(arguments, '}')
}

// checkAhead finds, before anything is written, a step that is sure to be refused.
// It can judge those that have no program, since no earlier result bears on them.
func (scope *stepScope) checkAhead(ctx context.Context, prefix string) *result.Failure {
	tool := scope.call.tool
	for i := range tool.steps {
		s := &tool.steps[i]
		if s.with != "" || s.condition != "" {
			continue
		}
		call := scope.prepare(ctx, s)
		var failure *result.Failure
		if call.refusal != nil {
			failure = call.fail(call.refusal)
		} else if s.tool.steps != nil {
			failure = newStepScope(call).checkAhead(ctx, s.innerPrefix(prefix))
		}
		if failure != nil {
			return tool.result.Hidden(failure).Within(s.place(prefix), "")
		}
	}
	return nil
}

// firstStep returns the call of the first step that would run, which may be a refused one. It returns c when all are skipped.
func (c *Call) firstStep(ctx context.Context) *Call {
	scope := newStepScope(c)
	for i := range c.tool.steps {
		s := &c.tool.steps[i]
		if call := scope.prepare(ctx, s); call != nil {
			return call.first()
		}
		scope.remember(s, result.Value{})
	}
	return c
}
