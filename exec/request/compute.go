package request

import (
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/exec/jq"
)

// computeFrame goes round a parameter's program. No output is null, and several are a list.
// The formats keep null as it is, where jq would encode the word "null" and so fill the parameter with garbage.
const computeFrame = `def _tobase64: if . == null then . else format("base64") end;
def _tobase64d: if . == null then . else format("base64d") end;
def _touri: if . == null then . else format("uri") end;
[%s
] | if length > 1 then . else .[0] end`

func (c *compiler) compileComputed(s *slot) {
	s.program = jq.Program(fmt.Sprintf(computeFrame, s.param.Compute))
	if _, err := jq.Compile(s.param.Compute); err != nil {
		c.report.Fault(s.param.At("compute"), "compute is not a valid jq program: %v; see https://jqlang.org/manual/ for the syntax", err)
	}
	// A parameter is required by default, but a program may give null unless the card says required: true.
	s.isIndispensable = s.required && s.param.Required != nil
	c.plan.computed = append(c.plan.computed, s)
	c.plan.passesArguments = true
}

// compute fills the computed slots. Every program reads the same arguments, so none sees another's result.
func (b *binding) compute() {
	if len(b.plan.computed) == 0 || !b.problems.isEmpty() {
		return
	}
	input := jq.Input{JSON: b.Arguments(), Now: b.input.Now}
	for _, s := range b.plan.computed {
		output, err := s.program.Run(context.Background(), input) // a program has its own time limit
		result := gjson.ParseBytes(output)
		switch {
		case err != nil:
			b.problems.add(s, "cannot be worked out: %v", err)
		case result.Type != gjson.Null:
			b.values[s.index] = b.filled(s, result)
		case s.isMissed():
			b.problems.add(s, "is null for these arguments, and the request needs it")
		default:
			b.values[s.index] = b.unfilled(s)
		}
	}
}
