package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// get returns a schema in its simplest form: with a type wherever one can be told, and with
// variants only where there is a real choice. A nil node allows any value.
func (ss *schemas) get(n *document.Node) *schema {
	merged := ss.merge(n)
	if s := ss.reduced[merged]; s != nil {
		return s
	}
	s := new(*merged)
	if ss.hops >= maxHops {
		s.variants = nil
		return s
	}
	ss.hops++
	defer func() { ss.hops-- }()
	ss.reduced[merged] = s
	ss.addSubtypeFields(s)
	ss.reduceVariants(s)
	s.inferKind()
	ss.tidy(s)
	return s
}

func (ss *schemas) reduceVariants(s *schema) {
	var nodes []*document.Node
	var choices []*schema
	ss.work += len(s.variants)
	for _, node := range s.variants {
		choice := ss.get(node)
		s.nullable = s.nullable || choice.nullable
		s.err = cmp.Or(s.err, choice.err)
		if choice.isAny() && choice.nullable || choice == s {
			continue
		}
		nodes = append(nodes, node)
		choices = append(choices, choice)
	}
	s.variants = nil
	switch {
	case len(choices) == 0 || slices.ContainsFunc(choices, (*schema).isAny):
	case len(choices) == 1:
		only := *choices[0]
		ss.overlay(&only, s)
		*s = only
	case !slices.ContainsFunc(choices, func(c *schema) bool { return c.kind != choices[0].kind }):
		s.kind = cmp.Or(s.kind, choices[0].kind)
		ss.joinAlike(s, nodes, choices)
	default:
		s.variants = nodes
	}
}

// joinAlike reduces variants of one type: scalars need none, as their enums can be joined.
func (ss *schemas) joinAlike(s *schema, nodes []*document.Node, choices []*schema) {
	if !isScalar(s.kind) {
		s.variants = nodes
		return
	}
	if !slices.ContainsFunc(choices, func(c *schema) bool { return c.format != choices[0].format }) {
		s.format = cmp.Or(s.format, choices[0].format)
	}
	if s.enum != nil || slices.ContainsFunc(choices, func(c *schema) bool { return c.enum == nil }) {
		return
	}
	for _, choice := range choices {
		ss.work += len(choice.enum)
		if ss.work <= maxWork {
			s.enum = append(s.enum, choice.enum...)
		}
	}
}

func (s *schema) isAny() bool { return s.kind == "" && s.variants == nil && s.enum == nil }

// holdsScalars reports whether s is a plain list.
func (ss *schemas) holdsScalars(s *schema) bool {
	return s.items != nil && s.variants == nil && isScalar(ss.get(s.items).kind) && ss.get(s.items).variants == nil
}

func isScalar(kind string) bool {
	return kind != "" && kind != cards.TypeArray && kind != cards.TypeObject
}

func (s *schema) inferKind() {
	switch {
	case s.kind != "":
	case s.properties != nil || s.values != nil:
		s.kind = cards.TypeObject
	case s.items != nil:
		s.kind = cards.TypeArray
	case s.format == formatBinary:
		s.kind = cards.TypeString
	case s.enum != nil:
		for _, kind := range []string{cards.TypeString, cards.TypeInteger, cards.TypeNumber, cards.TypeBoolean} {
			if !slices.ContainsFunc(s.enum, func(v *document.Node) bool { return as(kind, v) == nil || as(kind, v).Kind != v.Kind }) {
				s.kind = kind
				break
			}
		}
	}
}

// tidy drops what does not fit the schema's type, and the properties that this direction's messages never hold.
func (ss *schemas) tidy(s *schema) {
	if s.kind == cards.TypeArray && s.enum != nil && s.enum[0].IsScalar() { // meant for the items
		s.items = both(s.items, tree.Mapping(tree.Named("enum", tree.List(s.enum...))))
	}
	var enum []*document.Node
	for _, value := range s.enum {
		value = as(s.kind, value)
		if !value.IsScalar() {
			enum = nil // the document contradicts itself, and the API is the better judge
			break
		}
		enum = append(enum, value)
	}
	s.enum = union(nil, enum, (*document.Node).String, keepFirst)
	if s.kind == cards.TypeBoolean && len(s.enum) == 2 {
		s.enum = nil
	}
	s.limits = slices.DeleteFunc(slices.Clone(s.limits), func(limit *document.Node) bool {
		return limitKind(limit.Key) != strings.Replace(s.kind, cards.TypeInteger, cards.TypeNumber, 1)
	})
	if s.kind != cards.TypeArray {
		s.items = nil
	}
	if s.kind != cards.TypeObject {
		s.properties = nil
		s.values = nil
		s.required = nil
		return
	}
	omitted := map[string]bool{}
	s.properties = slices.DeleteFunc(slices.Clone(s.properties), func(p property) bool {
		omitted[p.name] = ss.merge(p.schema).omitted
		return omitted[p.name]
	})
	s.required = slices.DeleteFunc(slices.Clone(s.required), func(name string) bool {
		isOmitted, isDeclared := omitted[name]
		return isOmitted || !isDeclared && s.closed
	})
	ss.work += len(s.properties) + len(s.required)
}

// as returns a value in the given type, or nil if it is not one. Documents often quote numbers, or fail to quote text.
func as(kind string, value *document.Node) *document.Node {
	if value == nil || value.Kind == document.Null {
		return nil
	}
	converted := document.Node{Kind: value.Kind, Text: value.Text, Children: value.Children}
	var ok bool
	switch kind {
	case cards.TypeString:
		converted.Kind = document.String
		ok = value.IsScalar()
	case cards.TypeNumber, cards.TypeInteger:
		converted.Kind = document.Number
		ok = document.IsNumber(value.Text) && (kind == cards.TypeNumber || !strings.ContainsAny(value.Text, ".eE"))
	case cards.TypeBoolean:
		converted.Kind = document.Bool
		converted.Text = strings.ToLower(value.Text)
		ok = converted.Text == "true" || converted.Text == "false"
	case cards.TypeArray:
		ok = value.Kind == document.List
	case cards.TypeObject:
		ok = value.Kind == document.Map
	default:
		ok = value.Kind != document.Unquoted
	}
	if !ok {
		return nil
	}
	return &converted
}
