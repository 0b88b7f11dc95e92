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
	arguments := membersOf(gjson.ParseBytes(tool.Schema))
	return tool.Source.Name + "(" + joinArguments(arguments, fitArguments(arguments, maxArguments)) + ")"
}

// An argument is one of a tool's, or a member of one that is an object.
type argument struct {
	name     string
	schema   gjson.Result
	required bool
	place    int // among the arguments, as declared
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
func allArguments(tool Tool) (arguments []argument, published int) {
	arguments = membersOf(gjson.ParseBytes(tool.Schema))
	published = len(arguments)
	var unlisted []cards.Parameter
	for _, p := range tool.Source.Route.Parameters {
		isPublished := func(a argument) bool { return a.name == p.Name }
		if p.Listed != nil && !*p.Listed && !slices.ContainsFunc(arguments, isPublished) {
			p.Listed = nil
			unlisted = append(unlisted, p)
		}
	}
	if unlisted == nil {
		return arguments, published
	}
	rest := cards.NewTool(tool.Source.Card, &cards.Route{Parameters: unlisted})
	for _, a := range membersOf(gjson.ParseBytes(rest.InputSchema(func(string) bool { return false }))) {
		a.place = len(arguments)
		arguments = append(arguments, a)
	}
	return arguments, published
}

// fitArguments returns the required arguments, and the first optional ones that fit in room, in their declared order.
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
				break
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

func (a argument) short() string {
	if a.required {
		return a.text(requiredType)
	}
	return a.text(optionalType)
}

// text returns the name and about room characters of the type. A plain string's type goes without saying.
func (a argument) text(room int) string {
	text := a.name
	if !a.required {
		text += "?"
	}
	if kind := typeOf(a.schema, room); kind != cards.TypeString {
		text += ": " + kind
	}
	return oneLine(text)
}

func typeOf(schema gjson.Result, room int) string {
	if values := valuesOf(schema); values != nil {
		return joinWithin(values, "|", room)
	}
	if choices := cmp.Or(schema.Get("anyOf").Raw, schema.Get("oneOf").Raw); choices != "" && !schema.Get("properties").Exists() {
		var kinds []string
		for _, choice := range gjson.Parse(choices).Array() {
			if kind := typeOf(choice, room/2); !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
		return joinWithin(kinds, "|", room)
	}
	if members := membersOf(schema); members != nil {
		return objectType(members, room)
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
