package request

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
)

// ClearFieldsArgument names the optionals that a write is to empty. So may a read that has a body. No schema lists it.
const ClearFieldsArgument = "clear_fields"

// isClearable is true of an optional in the body that the model fills.
func (p *Plan) isClearable(s *slot) bool {
	return s != nil && p.byName[s.name] == s && s.inBody && !s.required && !s.part.isFile
}

// clear empties the parameters that clear_fields names.
func (b *binding) clear() {
	if textOf(b.clearFields) == "" {
		return
	}
	names, isList := cards.Convert(cards.TypeArray, b.clearFields)
	if !isList {
		b.problems.addGeneral("%s must be an array of names, not %s", ClearFieldsArgument, brief(b.clearFields.Raw))
		return
	}
	for _, name := range names.Array() {
		s := b.plan.byName[name.Str]
		switch {
		case b.problems.isFull():
			return
		case !b.plan.isClearable(s):
			b.problems.addGeneral("%s cannot clear %s (it takes: %s)", ClearFieldsArgument, brief(name.Raw), b.plan.clearableNames())
			continue
		case b.values[s.index].isGiven:
			b.problems.add(s, "is both filled and in %s; choose one", ClearFieldsArgument)
		case s.param.Nullable && b.plan.hasJSONBody():
			b.values[s.index].body = gjson.Parse("null")
		default:
			b.values[s.index].body = cards.StringValue("")
		}
		b.blanks = slices.DeleteFunc(b.blanks, func(blank string) bool { return blank == s.name })
		b.countFilled(s)
	}
}

func (p *Plan) clearableNames() string {
	const most = 300
	var names []string
	for _, s := range p.slots {
		if p.isClearable(s) {
			names = append(names, s.name)
		}
	}
	return fmt.Sprintf("%.*s", most, cmp.Or(strings.Join(names, ", "), "none"))
}

func (p *Plan) hasJSONBody() bool {
	switch p.body.(type) {
	case jsonBody, linesBody:
		return true
	}
	return false
}

// reportBlanks tells the model of the blanks that were left out, as it may have meant them to erase something.
// A write that would carry nothing else is refused, since its success would be taken for that erasure.
func (b *binding) reportBlanks() {
	if len(b.blanks) == 0 || !b.problems.isEmpty() {
		return
	}
	names := strings.Join(b.blanks, ", ")
	advice := fmt.Sprintf(`to empty a field, pass %s: ["%s"]`, ClearFieldsArgument, b.blanks[0])
	// In an update, an argument outside the body only says what is to be updated.
	isUpdate := b.plan.method == http.MethodPatch || b.plan.method == http.MethodPut
	if b.anyBodyFilled || b.anyFilled && !isUpdate {
		b.note = fmt.Sprintf("Left out for being blank: %s; %s.", names, advice)
	} else {
		b.problems.addGeneral("a blank is left out (%s), and nothing else was filled; %s, or else omit it", names, advice)
	}
}

// isBlank reports whether a value would put nothing into a query or a header.
func (s *slot) isBlank(v gjson.Result) bool {
	if s.param.Style == cards.StyleJSON {
		return false
	}
	if s.inHeader && v.Type == gjson.String {
		return strings.TrimSpace(v.Str) == "" // a header loses the spaces round its value
	}
	return holdsNothing(v, 0)
}

func holdsNothing(v gjson.Result, depth int) bool {
	if v.Type != gjson.JSON || depth > maxNesting {
		return textOf(v) == ""
	}
	for _, member := range v.ForEach {
		if !holdsNothing(member, depth+1) {
			return false
		}
	}
	return true
}
