package request

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/wire"
)

const holdsRedacted = "holds " + wire.Redacted + ", which stands for a hidden credential and would overwrite it; leave that part out"

var typeNames = map[string]string{
	cards.TypeString: "a string", cards.TypeNumber: "a number", cards.TypeInteger: "an integer", cards.TypeBoolean: "true or false",
	cards.TypeArray: "an array", cards.TypeObject: "an object", cards.TypeFile: "a string of base64",
}

func (b *binding) bindArgument(s *slot, given gjson.Result) value {
	switch {
	case given.Raw == "null" && s.param.Nullable:
		return b.bindNull(s, given)
	case given.Type == gjson.Null && s.required:
		b.problems.add(s, "is required")
		return value{}
	case given.Type == gjson.Null:
		return b.unfilled(s)
	case given.Raw == `""` && !s.required:
		// Models fill the optionals that they do not use with blanks.
		v := b.unfilled(s)
		if b.plan.isWrite && s.isBodyValue && b.plan.isClearable(s) && !v.body.Exists() {
			b.blanks = append(b.blanks, s.name)
		}
		return v
	}
	if b.plan.isWrite && (s.isSent || b.plan.passesArguments) && hasRedaction(given) {
		b.problems.add(s, holdsRedacted)
	}
	return b.filled(s, given)
}

// bindNull gives the body a nullable parameter's null. Elsewhere there is no way to write one.
func (b *binding) bindNull(s *slot, null gjson.Result) value {
	v := b.unfilled(s)
	if s.isMissed() {
		b.problems.add(s, "cannot be null, as the request would then be sent without it")
	}
	v.body = null
	b.countFilled(s)
	return v
}

// unfilled returns a slot's default, if it has one.
func (b *binding) unfilled(s *slot) value {
	v := value{plain: s.fallback}
	if s.fallback.Exists() && s.schema != nil {
		v.plain, _ = s.schema.conform(s.fallback, b.input.Now) // it was checked at load
	}
	if b.plan.method != http.MethodPatch { // there a default would overwrite what is stored
		v.body = v.plain
	}
	return v
}

func (b *binding) filled(s *slot, given gjson.Result) value {
	converted, problem := s.accept(given, b.input.Now)
	if problem != "" {
		b.problems.add(s, "%s", problem)
	} else if s.requiredFilter && s.isBlank(converted) {
		b.problems.add(s, "cannot be empty, as the request would then be sent without it")
	}
	b.countFilled(s)
	return value{plain: converted, body: converted, isGiven: true}
}

func (b *binding) countFilled(s *slot) {
	b.anyFilled = true
	b.anyBodyFilled = b.anyBodyFilled || s.inBody
}

// accept returns a value in the slot's type and as compact JSON, or what is wrong with it.
func (s *slot) accept(given gjson.Result, now time.Time) (v gjson.Result, problem string) {
	typed, ok := cards.Convert(s.kind, given)
	if !ok {
		return typed, fmt.Sprintf("must be %s, not %s", typeNames[s.kind], brief(given.Raw))
	}
	v, problem = s.schema.conform(typed, now)
	switch {
	case problem != "":
		return v, problem
	case !s.param.Allows(v) && !s.param.Allows(typed): // validValues may list relative times
		return v, fmt.Sprintf("must be one of %s, not %s", cards.ListValues(s.param.ValidValues), brief(v.Raw))
	}
	return compact(v), s.schema.check(v)
}

func compact(v gjson.Result) gjson.Result {
	if v.Type == gjson.JSON {
		text := jsontext.Value(v.Raw)
		_ = text.Compact() // it is valid
		v.Raw = string(text)
	}
	return v
}

// hasRedaction finds the marker that a reply had in place of a credential, as it was or escaped for JSON or a URL.
func hasRedaction(v gjson.Result) bool {
	text := textOf(v)
	if strings.Contains(text, `\u`) {
		if unescaped, err := jsontext.AppendFormat(nil, []byte(text)); err == nil {
			text = string(unescaped)
		}
	}
	return strings.Contains(text, wire.Redacted) || strings.Contains(text, "%5Bredacted%5D") || strings.Contains(text, "%5bredacted%5d")
}
