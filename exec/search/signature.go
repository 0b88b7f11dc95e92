package search

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
)

// Sizes in a signature, in characters.
const (
	maxArguments = 1200 // even of required ones
	requiredType = 300
	optionalType = 70
	unlimited    = math.MaxInt32
)

// Signature returns the tool's name and arguments on one line, as in list_orders(customer: int, status?: open|paid).
func Signature(tool Tool) string {
	arguments := allArguments(tool)
	return tool.Source.Name + "(" + joinArguments(arguments, fitArguments(arguments, maxArguments)) + ")"
}

// An argument is one of a tool's, or a member of one that is an object.
type argument struct {
	name     string
	schema   gjson.Result
	required bool
	place    int // among the arguments, as declared

	parameter *cards.Parameter // nil for a member
	room      int              // for its type; when set, it is shown even if optional
}

func membersOf(schema gjson.Result) []argument {
	required := map[string]bool{}
	for _, name := range schema.Get("required").Array() {
		required[name.Str] = true
	}
	var members []argument
	for name, member := range schema.Get("properties").ForEach {
		members = append(members, argument{name: name.Str, schema: member, required: required[name.Str], place: len(members)})
	}
	return members
}

// allArguments returns the published arguments, and then those that the schema leaves out but the model may send.
func allArguments(tool Tool) []argument {
	arguments := membersOf(gjson.ParseBytes(tool.Schema))
	var unlisted []cards.Parameter
	for _, p := range tool.Source.Route.Parameters {
		if !p.IsListed() && (tool.Accepts == nil || tool.Accepts(p.Name)) {
			p.Listed = nil
			unlisted = append(unlisted, p)
		}
	}
	rest := cards.NewTool(tool.Source.Card, &cards.Route{Parameters: unlisted})
	for _, a := range membersOf(gjson.ParseBytes(rest.InputSchema(func(string) bool { return false }))) {
		a.place = len(arguments)
		arguments = append(arguments, a)
	}
	for i, a := range arguments {
		arguments[i].parameter = tool.Source.Route.Parameter(a.name)
	}
	return arguments
}

// fitArguments returns the arguments that must be shown, and the others that fit in room, in their declared order.
func fitArguments(arguments []argument, room int) []argument {
	sizes := make([]int, len(arguments))
	for i, a := range arguments {
		sizes[i] = length(a.short()) + len(", ")
	}
	var shown []argument
	total := maxArguments
	take := func(isPicked func(a argument, size int) bool) {
		for i, a := range arguments {
			size := sizes[i]
			if size > total || !isPicked(a, size) {
				continue
			}
			total -= size
			if !a.required {
				room -= size
			}
			shown = append(shown, a)
		}
	}
	take(func(a argument, _ int) bool { return a.required })
	take(func(a argument, _ int) bool { return !a.required && a.room > 0 })
	take(func(a argument, size int) bool { return !a.required && a.room == 0 && size <= room })
	slices.SortFunc(shown, func(a, b argument) int { return a.place - b.place })
	return shown
}

// joinArguments ends in an ellipsis unless all are shown.
func joinArguments(all, shown []argument) string {
	var parts []string
	for _, a := range shown {
		parts = append(parts, a.short())
	}
	if len(shown) < len(all) {
		parts = append(parts, ellipsis)
	}
	return strings.Join(parts, ", ")
}

// allowed returns the only values that the argument may have, if it is so bound.
func (a argument) allowed() []string { return append(valuesOf(a.schema), a.unpublishedValues()...) }

// unpublishedValues returns the validValues that are not of a string, which a published schema cannot hold.
func (a argument) unpublishedValues() []string {
	if a.parameter == nil || a.parameter.Kind() == cards.TypeString {
		return nil
	}
	var values []string
	for _, value := range a.parameter.ValidValues {
		values = append(values, value.String())
	}
	return values
}

func (a argument) short() string {
	switch {
	case a.room > 0:
		return a.text(a.room)
	case a.required:
		return a.text(requiredType)
	case a.schema.Get("properties").Exists():
		return a.text(0) // a whole object would crowd out several other arguments
	}
	return a.text(optionalType)
}

// text returns the name and about room characters of the type. A plain string's type goes without saying.
func (a argument) text(room int) string {
	text := a.name
	if !a.required {
		text += "?"
	}
	kind := typeOf(a.schema, room)
	if values := a.unpublishedValues(); values != nil {
		kind = joinWithin(values, "|", room)
		if a.parameter.Kind() == cards.TypeArray {
			kind = "[" + kind + "]"
		}
	}
	if kind != cards.TypeString {
		text += ": " + kind
	}
	return oneLine(text)
}

func typeOf(schema gjson.Result, room int) string {
	if values := valuesOf(schema); values != nil {
		return joinWithin(values, "|", room)
	}
	if members := membersOf(schema); members != nil {
		return objectType(members, room)
	}
	if choices := choicesOf(schema); len(choices) > 0 {
		var kinds []string
		for _, choice := range choices {
			if kind := typeOf(choice, share(room-len(choices)*len("{…}|"), min(len(choices), 4))); !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
		return joinWithin(kinds, "|", room)
	}
	switch kind := schema.Get("type").Str; kind {
	case cards.TypeArray:
		return "[" + typeOf(schema.Get("items"), room-len("[]")) + "]"
	case cards.TypeInteger:
		return "int"
	case cards.TypeBoolean:
		return "bool"
	case cards.TypeString:
		return cmp.Or(schema.Get("format").Str, kind)
	default:
		return cmp.Or(kind, cards.TypeAny)
	}
}

// choicesOf returns the alternatives of a schema. One that only adds a rule has no type to show.
func choicesOf(schema gjson.Result) []gjson.Result {
	choices := append(schema.Get("anyOf").Array(), schema.Get("oneOf").Array()...)
	return slices.DeleteFunc(choices, func(choice gjson.Result) bool {
		return !choice.Get("type").Exists() && !choice.Get("properties").Exists() && valuesOf(choice) == nil && len(choicesOf(choice)) == 0
	})
}

// objectType puts the required members first, so that a cut spares them.
func objectType(members []argument, room int) string {
	const leastRoom = 12
	if room < leastRoom {
		return "{" + ellipsis + "}"
	}
	var required, optional []string
	for _, m := range members {
		if m.required {
			required = append(required, m.text(share(room, min(len(members), 2))))
		} else {
			optional = append(optional, m.text(share(room, min(len(members), 8))))
		}
	}
	return "{" + joinWithin(append(required, optional...), ", ", room) + "}"
}

// share divides room among parts. What has no limit stays so at any depth.
func share(room, parts int) int {
	if room > unlimited/2 {
		return room
	}
	return room / parts
}

// valuesOf returns the only values that a schema allows. One that would blur the notation is quoted.
func valuesOf(schema gjson.Result) []string {
	var values []string
	for _, value := range append(schema.Get("enum").Array(), schema.Get("const").Array()...) {
		text := value.String()
		if value.Type == gjson.String && (text == "" || text != oneLine(text) || strings.ContainsAny(text, ` ,|(){}[]"`)) {
			text = strconv.Quote(text)
		}
		values = append(values, text)
	}
	return values
}

// joinWithin joins the first parts that fit in room, and an ellipsis for the rest.
func joinWithin(parts []string, separator string, room int) string {
	for i, part := range parts {
		room -= length(part) + len(separator)
		if room < 0 {
			return strings.Join(append(parts[:i:i], ellipsis), separator)
		}
	}
	return strings.Join(parts, separator)
}
