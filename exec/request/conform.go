package request

import (
	"slices"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
)

// scalarKinds are tried in turn for a schema that lists its values and gives no type.
var scalarKinds = []string{cards.TypeInteger, cards.TypeNumber, cards.TypeBoolean, cards.TypeString}

// conform does at every depth of a value what is done to an argument: it converts what loses nothing,
// leaves out an optional's null, and resolves relative times. What still does not fit is left for check to refuse.
func (s *schema) conform(v gjson.Result, now time.Time) (conformed gjson.Result, problem string) {
	if s == nil {
		return v, ""
	}
	c := conformer{now: now}
	conformed = c.value(s.compiled, v)
	return conformed, c.problem
}

type conformer struct {
	now     time.Time
	problem string
}

func (c *conformer) value(s *jsonschema.Schema, v gjson.Result) gjson.Result {
	if s == nil || v.Type == gjson.Null {
		return v
	}
	v = convertFor(s, v)
	switch {
	case v.Type == gjson.String && takesRelativeTime(s):
		v = c.time(v)
	case v.IsObject() && (s.Properties != nil || s.PatternProperties != nil || s.AdditionalProperties != nil):
		v = c.object(s, v)
	case v.IsArray() && (s.Items2020 != nil || s.PrefixItems != nil):
		v = c.array(s, v)
	}
	for _, part := range s.AllOf {
		v = c.value(part, v)
	}
	v = c.union(s.AnyOf, v)
	v = c.union(s.OneOf, v)
	switch {
	case s.If == nil:
		return v
	case fits(s.If, v):
		return c.value(s.Then, v)
	}
	return c.value(s.Else, v)
}

// convertFor returns a value in the type that a schema asks for, or as it is when that would lose something.
func convertFor(s *jsonschema.Schema, v gjson.Result) gjson.Result {
	if s.Types != nil {
		kind := s.Types.ToStrings()[0] // a list of types is a fault
		if converted, ok := cards.Convert(kind, v); ok && kind != "null" {
			return converted
		}
	} else if (s.Enum != nil || s.Const != nil) && !fits(s, v) {
		for _, kind := range scalarKinds {
			if converted, ok := cards.Convert(kind, v); ok && fits(s, converted) {
				return converted
			}
		}
	}
	return v
}

// union conforms a value to the first alternative that takes it as it is, or else to the first that takes it converted.
func (c *conformer) union(alternatives []*jsonschema.Schema, v gjson.Result) gjson.Result {
	if v.Type == gjson.String && slices.ContainsFunc(alternatives, takesRelativeTime) {
		trial := conformer{now: c.now} // what is no relative time may suit another alternative
		v = trial.time(v)
	}
	if i := slices.IndexFunc(alternatives, func(s *jsonschema.Schema) bool { return fits(s, v) }); i >= 0 {
		alternatives = alternatives[i:]
	}
	for _, alternative := range alternatives {
		trial := conformer{now: c.now}
		if conformed := trial.value(alternative, v); trial.problem == "" && fits(alternative, conformed) {
			return conformed
		}
	}
	return v
}

func (c *conformer) object(s *jsonschema.Schema, v gjson.Result) gjson.Result {
	var object []byte
	for name, member := range v.ForEach {
		declared := s.Properties[name.Str]
		if member.Type == gjson.Null && declared != nil && !slices.Contains(s.Required, name.Str) && !fits(declared, member) {
			continue
		}
		object = appendMember(object, name.Str, c.value(memberSchema(s, name.Str), member).Raw)
	}
	return gjson.ParseBytes(closeObject(object))
}

func memberSchema(s *jsonschema.Schema, name string) *jsonschema.Schema {
	if declared := s.Properties[name]; declared != nil {
		return declared
	}
	var first jsonschema.Regexp // by its text, so that the choice does not vary from call to call
	for pattern := range s.PatternProperties {
		if pattern.MatchString(name) && (first == nil || pattern.String() < first.String()) {
			first = pattern
		}
	}
	if first != nil {
		return s.PatternProperties[first]
	}
	additional, _ := s.AdditionalProperties.(*jsonschema.Schema)
	return additional
}

func (c *conformer) array(s *jsonschema.Schema, v gjson.Result) gjson.Result {
	var items []string
	for _, item := range v.ForEach {
		itemSchema := s.Items2020
		if len(items) < len(s.PrefixItems) {
			itemSchema = s.PrefixItems[len(items)]
		}
		items = append(items, c.value(itemSchema, item).Raw)
	}
	return gjson.Parse("[" + strings.Join(items, ",") + "]")
}

// takesRelativeTime is false of a schema that lists its values, since a resolved time would not be among them.
func takesRelativeTime(s *jsonschema.Schema) bool {
	return s.Title == dateTimeTitle && s.Enum == nil && s.Const == nil
}

func (c *conformer) time(v gjson.Result) gjson.Result {
	resolved, err := resolveTime(v.Str, c.now)
	if err != nil {
		c.problem = err.Error()
	}
	if resolved == v.Str {
		return v
	}
	return cards.StringValue(resolved)
}

func fits(s *jsonschema.Schema, v gjson.Result) bool {
	return !hasHugeNumber(v) && validate(s, v) == nil
}
