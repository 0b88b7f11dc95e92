package request

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/exec/wire"
)

// source is who gives a slot its value.
type source uint8

const (
	argument source = iota // the model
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

	placed     bool
	credential bool

	template *jsonNode // of a constant
	fixed    *value    // of a constant that holds no variable
}

// value is what a slot holds in one call. A part does not exist where the slot counts as unfilled.
type value struct {
	plain gjson.Result // for the URL and the headers
	body  gjson.Result // differs by "", null, and the default of a PATCH
}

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

// isMasked reports whether the whole value is hidden when the request is shown.
func (s *slot) isMasked() bool {
	return s.credential || s.template != nil && s.template.any(func(p piece) bool { return p.masked || p.slot != nil && p.slot.credential })
}

func (s *slot) mask(r *rendering) {
	if s.isMasked() {
		r.values[s.index] = value{cards.StringValue(wire.Mask), cards.StringValue(wire.Mask)}
	}
}

func (c *compiler) compileConstant(s *slot) {
	node, at := s.param.Value, s.param.At("value")
	if node == nil {
		node, at, s.credential = document.Text(s.param.Secret), s.param.At("secret"), true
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
	if s.fixed = &fixed; !ok && !s.template.any(func(p piece) bool { return p.unresolved }) {
		c.report.Fault(at, "the value of %s is not of type %s; correct it or the type", s.name, s.kind)
	}
}

// evaluate returns a constant in its type.
func (s *slot) evaluate(values []value) (value, bool) {
	rendered, _ := s.template.append(nil, &rendering{values: values}, false)
	converted, ok := cards.Convert(s.kind, gjson.ParseBytes(rendered))
	return value{converted, converted}, ok
}

// collectConstantSecrets runs last, as a constant is a credential by where it is used.
func (c *compiler) collectConstantSecrets() {
	for _, s := range c.plan.slots {
		if s.credential && s.template != nil {
			s.template.text = c.asCredential(s.template.text)
			if s.isStatic() && s.template.kind != document.String {
				c.plan.secrets = appendSecrets(c.plan.secrets, textOf(s.fixed.plain))
			}
		}
	}
	// Variables come before the constants that hold them.
	slices.SortStableFunc(c.plan.slots, func(a, b *slot) int { return cmp.Compare(a.source, b.source) })
}
