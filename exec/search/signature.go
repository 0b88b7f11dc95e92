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
	place    int      // among the arguments, as declared
	values   []string // a parameter's validValues, which its schema holds only if they are strings
	isAsked  bool     // the query mentions it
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
		isPublished := func(a argument) bool { return a.name == p.Name }
		if p.Listed != nil && !*p.Listed && !slices.ContainsFunc(arguments, isPublished) {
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
		if p := tool.Source.Route.Parameter(a.name); p != nil && p.Kind() != cards.TypeString {
			for _, value := range p.ValidValues {
				arguments[i].values = append(arguments[i].values, value.String())
			}
		}
	}
	return arguments
}

// fitArguments returns the required arguments, and the optional ones that fit in room, in their declared order.
func fitArguments(arguments []argument, room int) []argument {
	var shown []argument
	total := maxArguments
	for _, required := range []bool{true, false} {
		for _, a := range arguments {
			if a.required != required {
				continue
			}
			size := length(a.short()) + len(", ")
			if size > total || !required && size > room {
				continue
			}
			total -= size
			if !required {
				room -= size
			}
			shown = append(shown, a)
		}
	}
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
func (a argument) allowed() []string { return append(valuesOf(a.schema), a.values...) }

func (a argument) short() string {
	if a.required {
		return a.text(requiredType)
	}
	if a.isAsked || isUsual(a.name) {
		return a.text(2 * optionalType)
	}
	if a.schema.Get("properties").Exists() {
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
	if a.values != nil {
		kind = joinWithin(a.values, "|", room)
		if a.schema.Get("type").Str == cards.TypeArray {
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
			if kind := typeOf(choice, room/2); !slices.Contains(kinds, kind) {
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
	memberRoom := room
	if room < unlimited/2 {
		memberRoom = room / min(len(members), 3)
	}
	var required, optional []string
	for _, m := range members {
		if m.required {
			required = append(required, m.text(memberRoom))
		} else {
			optional = append(optional, m.text(memberRoom))
		}
	}
	return "{" + joinWithin(append(required, optional...), ", ", room) + "}"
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
