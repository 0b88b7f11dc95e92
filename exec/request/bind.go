package request

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/wire"
)

// Input is what one call brings.
type Input struct {
	Arguments []byte // a JSON object, or nothing
	// Variables holds the sources of variables, strongest first. An empty value is a missing one.
	Variables [2]map[string]string
	// Offline is set when nothing will be sent, so that no credential is needed.
	Offline bool
	// Now is the call's one reading of the clock, for relative times and computed values.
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

// Bind checks a call's arguments, and names all their problems at once.
func (p *Plan) Bind(in Input) (Bound, *wire.Failure) {
	if len(p.unresolved) > 0 && !in.Offline {
		return Bound{}, wire.Failf(wire.NotConfigured, "%s", strings.Join(p.unresolved, ". "))
	}
	arguments, failure := parseArguments(in.Arguments)
	if failure != nil {
		return Bound{}, failure
	}
	values := make([]value, len(p.slots))
	var unknown []string
	arguments.ForEach(func(name, given gjson.Result) bool {
		if s := p.byName[name.Str]; s != nil {
			values[s.index].plain = given
		} else if len(unknown) < maxProblems {
			unknown = append(unknown, brief(name.Raw))
		}
		return true
	})
	var found problems
	for _, s := range p.slots {
		switch v := &values[s.index]; s.source {
		case argument:
			*v = s.bindArgument(v.plain, p.method, &found)
		case variable:
			*v = s.bindVariable(&in, &found)
		case constant:
			*v = s.bindConstant(values, &found)
		}
	}
	if unknown != nil {
		found.arguments = append(found.arguments, fmt.Sprintf("unknown argument %s (accepted: %s)", strings.Join(unknown, ", "), p.accepted()))
	}
	return Bound{plan: p, input: in, values: values}, found.failure()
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

func (p *Plan) accepted() string {
	var names []string
	for _, s := range p.slots {
		if s.source == argument {
			names = append(names, s.name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func (s *slot) bindArgument(given gjson.Result, method string, found *problems) value {
	unfilled := value{plain: s.fallback}
	if method != http.MethodPatch { // a default would overwrite what is stored
		unfilled.body = s.fallback
	}
	switch {
	case given.Type == gjson.Null && given.Exists() && s.param.Nullable:
		unfilled.body = given
		return unfilled
	case given.Type == gjson.Null:
		if s.required {
			found.add(s, "is required")
		}
		return unfilled
	case !s.required && given.Raw == `""`:
		if s.kind == cards.TypeString && s.check(given) == "" {
			unfilled.body = given
		}
		return unfilled
	}
	converted, ok := cards.Convert(s.kind, given)
	if !ok {
		found.add(s, "must be %s, not %s", typeNames[s.kind], brief(given.Raw))
		return value{}
	}
	if problem := s.check(converted); problem != "" {
		found.add(s, "%s", problem)
	}
	if converted.Type == gjson.JSON {
		compact := jsontext.Value(converted.Raw)
		_ = compact.Compact() // it is valid
		converted.Raw = string(compact)
	}
	return value{converted, converted}
}

var typeNames = map[string]string{
	cards.TypeString: "a string", cards.TypeNumber: "a number", cards.TypeInteger: "an integer", cards.TypeBoolean: "true or false",
	cards.TypeArray: "an array", cards.TypeObject: "an object", cards.TypeFile: "a string of base64",
}

func (s *slot) check(v gjson.Result) (problem string) {
	if !s.param.Allows(v) {
		return fmt.Sprintf("must be one of %s, not %s", cards.ListValues(s.param.ValidValues), brief(v.Raw))
	}
	return s.schema.check(v)
}

// A variable is needed even for an optional parameter: a filter by customer that fell away would show everyone's data.
func (s *slot) bindVariable(in *Input, found *problems) value {
	text := in.variable(s.name)
	if text == "" && s.credential && in.Offline {
		text = wire.Mask
	}
	converted, ok := cards.Convert(s.kind, cards.StringValue(text))
	switch {
	case text == "":
		found.add(s, "has no value for this caller, and the model cannot supply it")
	case !ok:
		found.add(s, "must be %s", typeNames[s.kind])
	}
	return value{converted, converted}
}

func (s *slot) bindConstant(values []value, found *problems) value {
	if s.isStatic() {
		return *s.fixed
	}
	v, ok := s.evaluate(values)
	if !ok && len(found.configuration) == 0 {
		found.add(s, "must be %s", typeNames[s.kind])
	}
	return v
}

const maxProblems = 20

// problems is what keeps a call from being sent, by who can mend it.
type problems struct{ arguments, configuration []string }

func (p *problems) add(s *slot, format string, args ...any) {
	list, subject := &p.arguments, s.name
	if s.source != argument {
		list, subject = &p.configuration, map[source]string{variable: "variable ", constant: "constant "}[s.source]+s.name
	}
	if problem := subject + " " + fmt.Sprintf(format, args...); !slices.Contains(*list, problem) {
		*list = append(*list, problem)
	}
}

func (p *problems) failure() *wire.Failure {
	switch {
	case p.configuration != nil:
		return wire.Failf(wire.NotConfigured, "%s", strings.Join(p.configuration, "; "))
	case p.arguments != nil:
		return wire.Failf(wire.BadArguments, "%s", strings.Join(p.arguments, "; "))
	}
	return nil
}

// brief keeps a huge argument from coming back whole.
func brief(text string) string {
	const most = 80
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
