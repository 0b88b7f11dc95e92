package request

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

// clientArgument is one that Gemini CLI adds to calls for its own use.
const clientArgument = "wait_for_previous"

// Input is what one call brings.
type Input struct {
	Arguments []byte // a JSON object, or nothing
	// Variables holds the sources of variables, strongest first. An empty value is a missing one.
	Variables [2]map[string]string
	// Offline is set when nothing will be sent, so that no credential is needed.
	Offline bool
	// Now is the call's one reading of the clock, for relative times and computed values. Zero is the present.
	Now time.Time
}

func (in *Input) variable(name string) string {
	for _, source := range in.Variables {
		if text, ok := source[name]; ok {
			return text
		}
	}
	return ""
}

// binding is the state of one call's arguments being checked.
type binding struct {
	Bound
	problems problems

	// The arguments that no parameter declares.
	unknown     []string
	extra       []byte // the start of a JSON object
	clearFields gjson.Result

	blanks        []string // the optionals that were left out of the body for being ""
	anyFilled     bool
	anyBodyFilled bool
}

// Bind checks a call's arguments, and names all their problems at once.
func (p *Plan) Bind(in Input) (Bound, *wire.Failure) {
	if len(p.unresolved) > 0 && !in.Offline {
		return Bound{}, wire.Failf(wire.NotConfigured, "%s", strings.Join(p.unresolved, ". "))
	}
	arguments, failure := parseArguments(in.Arguments)
	if failure != nil {
		return Bound{}, failure
	}
	if in.Now.IsZero() {
		in.Now = time.Now()
	}
	b := binding{Bound: Bound{plan: p, input: in, values: make([]value, len(p.slots))}}
	arguments.ForEach(func(name, given gjson.Result) bool {
		b.take(name.Str, given)
		return true
	})
	for _, s := range p.slots {
		b.values[s.index] = b.bindSlot(s)
	}
	b.reportUnknown()
	b.clear()
	b.compute()
	b.reportBlanks()
	return b.Bound, b.problems.failure()
}

// parseArguments returns a call's arguments as a JSON object.
func parseArguments(raw []byte) (gjson.Result, *wire.Failure) {
	if len(raw) == 0 || string(raw) == "null" {
		return gjson.Parse("{}"), nil
	}
	if !jsontext.Value(raw).IsValid() {
		_, err := jsontext.AppendFormat(nil, raw)
		return gjson.Result{}, wire.Failf(wire.BadArguments, "the arguments are not valid JSON: %s", strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	arguments, ok := cards.Convert(cards.TypeObject, gjson.ParseBytes(raw))
	if !ok {
		return arguments, wire.Failf(wire.BadArguments, "the arguments must be a JSON object, not %s", brief(arguments.Raw))
	}
	return arguments, nil
}

// take puts an argument where it will be checked.
func (b *binding) take(name string, given gjson.Result) {
	switch s := b.plan.byName[name]; {
	case s != nil:
		b.values[s.index].plain = given
	case name == clientArgument:
	case name == ClearFieldsArgument && (b.plan.isWrite || b.plan.body != nil):
		b.clearFields = given
	case b.plan.extra != nil:
		b.takeExtra(name, given)
	case len(b.unknown) < maxProblems:
		b.unknown = append(b.unknown, name)
	}
}

func (b *binding) bindSlot(s *slot) value {
	switch {
	case s.source == variable:
		return b.bindVariable(s)
	case s.source == constant:
		return b.bindConstant(s)
	case s.program != "":
		return value{} // it needs all the others first
	case b.plan.isExtra(s):
		return b.bindExtra()
	}
	return b.bindArgument(s, b.values[s.index].plain)
}

// reportUnknown lists what the tool accepts, or where that would be long, the names nearest to each unknown one.
func (b *binding) reportUnknown() {
	const mostListed, mostNearest = 20, 5
	if b.unknown == nil {
		return
	}
	var accepted []string
	for _, s := range b.plan.slots {
		if b.plan.byName[s.name] == s {
			accepted = append(accepted, s.name)
		}
	}
	isLong := len(accepted) > mostListed
	described := make([]string, len(b.unknown))
	for i, name := range b.unknown {
		described[i] = fmt.Sprintf("%q", brief(name))
		if isLong {
			described[i] += fmt.Sprintf(" (nearest: %s)", strings.Join(document.Nearest(name, accepted)[:mostNearest], ", "))
		}
	}
	problem := "unknown argument " + strings.Join(described, ", ")
	if !isLong {
		problem += fmt.Sprintf(" (accepted: %s)", cmp.Or(strings.Join(accepted, ", "), "none"))
	}
	b.problems.addGeneral("%s", problem)
}

// A variable is needed even for an optional parameter: a filter by customer that fell away would show everyone's data.
func (b *binding) bindVariable(s *slot) value {
	text := b.input.variable(s.name)
	if text == "" && s.verdict != credential.No && b.input.Offline {
		text = wire.Mask
	}
	converted, ok := cards.Convert(s.kind, cards.StringValue(text))
	switch {
	case text == "":
		b.problems.add(s, "has no value for this caller, and the model cannot supply it")
	case !ok:
		b.problems.add(s, "must be %s", typeNames[s.kind])
	}
	return s.supplied(converted)
}

func (b *binding) bindConstant(s *slot) value {
	if s.isStatic() {
		return *s.fixed
	}
	converted, ok := s.evaluate(b.values)
	if !ok && len(b.problems.configuration) == 0 {
		b.problems.add(s, "must be %s", typeNames[s.kind])
	}
	return s.supplied(converted)
}
