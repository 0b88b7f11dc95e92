package exec

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/result"
)

// clearFields is the argument by which a write empties optionals. A tool with steps has no body, so it hands the names on.
const clearFields = request.ClearFieldsArgument

// takeCleared returns a call's arguments without the clear_fields that its steps will get, and notes the names.
// Any other is left for the binding to refuse.
func (c *Call) takeCleared() []byte {
	if c.tool.steps == nil || c.tool.request.Accepts(clearFields) {
		return c.arguments
	}
	arguments := asObject(c.arguments)
	names, isList := cards.Convert(cards.TypeArray, gjson.ParseBytes(rawjson.Member(arguments, clearFields)))
	if !isList || slices.ContainsFunc(names.Array(), func(name gjson.Result) bool { return !c.tool.handsOn(name.Str) }) {
		return c.arguments
	}
	c.cleared = nil
	for _, name := range names.Array() {
		c.cleared = append(c.cleared, name.Str)
	}
	return rawjson.Merge(arguments, rawjson.Object(clearFields, []byte("[]")))
}

// handsOn reports whether an optional argument goes under its own name to a write step that is sure to run.
func (t *Tool) handsOn(name string) bool {
	p := t.Source.Route.Parameter(name)
	clears := func(s step) bool { return s.condition == "" && s.mayClear(name) }
	return p != nil && !p.IsRequired() && t.request.Accepts(name) && slices.ContainsFunc(t.steps, clears)
}

func (s *step) mayClear(name string) bool {
	return s.with == "" && !s.tool.ReadOnly && s.tool.request.Accepts(name)
}

// withCleared adds to an object of arguments the names to be cleared that pass a test.
func (c *Call) withCleared(arguments []byte, passes func(name string) bool) []byte {
	var names [][]byte
	for _, name := range c.cleared {
		if passes(name) {
			names = append(names, rawjson.Quote(name))
		}
	}
	if names == nil {
		return arguments
	}
	return rawjson.Merge(arguments, rawjson.Object(clearFields, rawjson.Array(names)))
}

// stepArguments returns all that a person approves of a call with steps.
func (c *Call) stepArguments(bound request.Bound) []byte {
	return c.withCleared(bound.Arguments(), c.tool.handsOn)
}

// blanks returns the optionals of a write with steps that are unfilled for being "".
func (c *Call) blanks() (names []string) {
	if c.tool.ReadOnly {
		return nil
	}
	for quotedName, value := range rawjson.Children(asObject(c.arguments)) {
		name := rawjson.Unquote(quotedName)
		if string(value) == `""` && c.tool.request.Accepts(name) && !c.bound.Argument(name).Exists() && !slices.Contains(c.cleared, name) {
			names = append(names, name)
		}
	}
	return names
}

// checkBlanks refuses a job whose writes would each be refused for carrying only blanks, since its success would be taken for an erasure.
// What a step with a program carries is not known ahead.
func (scope *stepScope) checkBlanks(prefix string) (failure *result.Failure) {
	blanks := scope.call.blanks()
	if blanks == nil {
		return nil
	}
	tool := scope.call.tool
	for i := range tool.steps {
		s := &tool.steps[i]
		if s.tool.ReadOnly {
			continue
		}
		if s.with != "" || s.condition != "" {
			return nil
		}
		arguments := scope.call.withCleared(scope.sameNamed(s.tool), s.mayClear)
		for _, name := range blanks {
			if s.mayClear(name) {
				arguments = rawjson.Merge(arguments, rawjson.Object(name, []byte(`""`)))
			}
		}
		call := scope.callOf(s, arguments)
		failure = nil
		if call.refusal != nil {
			failure = call.fail(call.refusal)
		} else if s.tool.steps != nil {
			failure = newStepScope(call).checkBlanks(s.innerPrefix(prefix))
		}
		if failure == nil {
			return nil
		}
		failure = failure.Within(s.place(prefix), "")
	}
	return failure
}
