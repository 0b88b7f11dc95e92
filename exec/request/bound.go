package request

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/wire"
)

// Bound is a plan with a value for each slot.
type Bound struct {
	plan   *Plan
	input  Input
	note   string
	values []value
}

// Argument returns a parameter's value, converted and with its default. It does not exist when unfilled.
func (b Bound) Argument(name string) gjson.Result {
	for _, s := range b.plan.slots {
		if s.name == name {
			return b.values[s.index].plain
		}
	}
	return gjson.Result{}
}

// Arguments returns the values for a card's jq programs, as one compact JSON object: the arguments, converted and with
// their defaults, the computed values, and the constants and variables. It holds no credential and nothing that is unfilled.
// A nullable parameter's null is there, and so is what clear_fields sends.
func (b Bound) Arguments() []byte {
	var object []byte
	for _, s := range b.plan.slots {
		v := b.values[s.index].body
		if !v.Exists() {
			v = b.values[s.index].plain
		}
		switch {
		case !v.Exists() || s.holdsCredential(b.values):
		case b.plan.isExtra(s):
			for name, member := range v.ForEach {
				object = appendMember(object, name.Str, member.Raw)
			}
		default:
			object = appendMember(object, s.name, compact(v).Raw)
		}
	}
	return closeObject(object)
}

// Note returns what the model should be told of its arguments beside the result, or "".
func (b Bound) Note() string { return b.note }

// Request renders the request into req, and adds the call's own credentials to req.Redactor.
func (b Bound) Request(req *wire.Request) *wire.Failure {
	r := rendering{input: &b.input, values: b.values}
	b.plan.render(&r, req)
	req.HasCredential = b.plan.HasCredential() || len(r.secrets) > 0
	if len(r.secrets) > 0 {
		req.Redactor = req.Redactor.With(r.secrets...)
	}
	return r.problems.failure()
}

// Masked renders the request to be shown: without credentials, ${…} values or the bytes of files.
func (b Bound) Masked() *wire.Request {
	req := new(wire.Request)
	b.plan.render(b.maskedRendering(), req)
	return req
}

func (b Bound) maskedRendering() *rendering {
	r := &rendering{input: &b.input, values: slices.Clone(b.values), masked: true}
	for _, s := range b.plan.slots {
		if s.isMasked(b.values) {
			mask := cards.StringValue(wire.Mask)
			r.values[s.index] = value{plain: mask, body: mask, isSecret: true}
		}
	}
	return r
}

// Abridged returns b with each long argument cut short, to be shown where one must not crowd out the others.
func (b Bound) Abridged() Bound {
	b.values = slices.Clone(b.values)
	for _, s := range b.plan.slots {
		v := &b.values[s.index]
		if s.source != argument || s.part.isFile || len(textOf(v.plain)) <= maxShownBytes {
			continue
		}
		if b.plan.isExtra(s) {
			v.plain = abridgeMembers(v.plain)
		} else {
			v.plain = abridge(v.plain)
		}
		v.body = v.plain
	}
	return b
}

const maxShownBytes = 1000

func abridge(v gjson.Result) gjson.Result {
	text := textOf(v)
	if len(text) <= maxShownBytes {
		return v
	}
	return cards.StringValue(fmt.Sprintf("%s… [and %d more bytes]", strings.ToValidUTF8(text[:maxShownBytes], ""), len(text)-maxShownBytes))
}

func abridgeMembers(v gjson.Result) gjson.Result {
	var object []byte
	for name, member := range v.ForEach {
		object = appendMember(object, name.Str, abridge(member).Raw)
	}
	return gjson.ParseBytes(closeObject(object))
}
