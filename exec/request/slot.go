package request

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/exec/jq"
)

// source is who gives a slot its value.
type source uint8

const (
	argument source = iota // the model, or a program over what the model sent
	variable               // the operator, or the caller's identity
	constant               // the card
)

// slot is a parameter, or a variable that a placeholder names.
type slot struct {
	name     string
	index    int
	source   source
	param    *cards.Parameter
	kind     string
	required bool
	fallback gjson.Result // its defaultValue
	schema   *schema
	part     partPlan

	placed      bool // a placeholder names it
	isSent      bool
	inHeader    bool
	inBody      bool
	isBodyValue bool // it is a whole member of the body, which is left out when it is unfilled
	// requiredFilter is set on a required value in a write's query or headers, which must not be empty.
	requiredFilter bool
	// isIndispensable is set where being unfilled would take other text out of the request.
	isIndispensable bool

	verdict credential.Verdict // the strongest of the names that it stands under
	// isSentAsSecret is set for an argument that stands under the name of a credential.
	isSentAsSecret bool

	program  jq.Program // of a computed value
	template *jsonNode  // of a constant
	fixed    *value     // of a constant that holds no variable
}

// value is what a slot holds in one call. A part does not exist where the slot counts as unfilled.
type value struct {
	plain gjson.Result // for the URL and the headers
	body  gjson.Result // differs by null, a cleared field, and the default of a PATCH

	isGiven  bool // by the model, and not as a blank
	isSecret bool
}

// supplied returns the value of a variable or a constant.
func (s *slot) supplied(v gjson.Result) value {
	return value{plain: v, body: v, isSecret: s.verdict.Holds(textOf(v))}
}

// suspect notes what a name says of the slot's value. An argument is never a credential.
func (s *slot) suspect(verdict credential.Verdict) {
	if s.source != argument {
		s.verdict = max(s.verdict, verdict)
	} else if verdict == credential.Yes {
		s.isSentAsSecret = true
	}
}

func (s *slot) isCredential() bool { return s.verdict == credential.Yes }

func (s *slot) isStatic() bool { return s.fixed != nil }

func (s *slot) mayBeUnfilled() bool {
	return s.source == argument && !s.required && !s.fallback.Exists()
}

func (s *slot) mayBeContainer() bool {
	return s.kind == cards.TypeObject || s.kind == cards.TypeArray || s.kind == cards.TypeAny
}

func (s *slot) hasPrefixStyle() bool {
	return s.param.Style == cards.StyleLabel || s.param.Style == cards.StyleMatrix
}

// holdsCredential reports whether the slot's value in a call is a credential, or has one within it.
func (s *slot) holdsCredential(values []value) bool {
	return values[s.index].isSecret || s.template != nil && s.template.any(func(p piece) bool {
		return p.secret || p.slot != nil && values[p.slot.index].isSecret
	})
}

// isMasked reports whether the whole value is hidden when the request is shown.
func (s *slot) isMasked(values []value) bool {
	return s.holdsCredential(values) || s.template != nil && s.template.any(func(p piece) bool { return p.masked })
}

func (c *compiler) compileConstant(s *slot) {
	node := s.param.Value
	at := s.param.At("value")
	if node == nil {
		node = document.Text(s.param.Secret)
		at = s.param.At("secret")
		s.suspect(credential.Yes)
	} else if node.IsScalar() && s.kind == cards.TypeString {
		node = document.Text(node.Text)
	}
	tree, err := template.FromNode(node)
	if problem, ok := errors.AsType[document.Problem](err); ok {
		c.report.Fault(at, "%s", problem.Message)
		tree = &template.Tree{Kind: document.String}
	}
	s.template = c.jsonNode(tree, func(*template.Tree) document.Position { return at })
	if s.template.any(func(p piece) bool { return p.slot != nil && p.slot.source != variable }) {
		c.report.Fault(at, "a constant can hold variables and ${…}, but no parameter; put the placeholder where the value is sent")
		return
	}
	if s.template.any(func(p piece) bool { return p.slot != nil }) {
		return
	}
	fixed, ok := s.evaluate(nil)
	s.fixed = &value{plain: fixed, body: fixed}
	if !ok && !s.template.any(func(p piece) bool { return p.unresolved }) {
		c.report.Fault(at, "the value of %s is not of type %s; correct it or the type", s.name, s.kind)
	}
}

// evaluate returns a constant in its type.
func (s *slot) evaluate(values []value) (gjson.Result, bool) {
	rendered, _ := s.template.append(nil, &rendering{values: values}, false)
	return cards.Convert(s.kind, gjson.ParseBytes(rendered))
}

// collectConstantSecrets runs last, as a constant is a credential by where it is used.
func (c *compiler) collectConstantSecrets() {
	for _, s := range c.plan.slots {
		if s.isStatic() {
			*s.fixed = s.supplied(s.fixed.plain)
			if s.fixed.isSecret {
				s.suspect(credential.Yes)
			}
		}
		if s.isCredential() && s.template != nil {
			s.template.text = c.asCredential(s.template.text)
			if s.isStatic() && s.template.kind != document.String {
				c.plan.secrets = appendSecrets(c.plan.secrets, textOf(s.fixed.plain))
			}
		}
	}
	// Variables come before the constants that hold them.
	slices.SortStableFunc(c.plan.slots, func(a, b *slot) int { return cmp.Compare(a.source, b.source) })
}
