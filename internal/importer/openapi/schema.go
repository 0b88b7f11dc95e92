package openapi

import (
	"cmp"
	"slices"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// schema is one level of a schema, with its references followed and its allOf merged. What lies
// below stays as nodes until it is asked for, so recursion and size cost nothing here.
type schema struct {
	kind        string // a JSON type; empty for any
	format      string
	description string
	enum        []*document.Node
	limits      []*document.Node // keywords such as minimum, by their Key
	example     *document.Node
	fallback    *document.Node // the API's default
	properties  []property
	required    []string
	items       *document.Node
	values      *document.Node // additionalProperties
	variants    []*document.Node

	discriminator string // the property that selects one of the subtypes
	subtypes      []subtype

	nullable   bool
	deprecated bool
	omitted    bool  // as a property, it is never in this direction's messages
	closed     bool  // it allows no other properties
	open       bool  // it says that it allows others
	err        error // a reference in it leads nowhere
}

type property struct {
	name   string
	schema *document.Node
}

const (
	kindNull       = "null"
	formatBinary   = "binary"
	formatBase64   = "byte"
	formatDateTime = "date-time"
)

// maxWork bounds schemas.work, and with it the memory that merged schemas take.
const maxWork = 4_000_000

// direction is the keyword that marks a property as absent from one direction's messages.
type direction string

const (
	requests direction = "readOnly"
	replies  direction = "writeOnly"
)

// schemas reads schema nodes, each once, as requests or replies see them.
type schemas struct {
	*resolver
	direction direction
	// hidesSubtypes saves room in a very large card: a base then takes any member, and does not show those of its subtypes.
	hidesSubtypes bool
	heirs         map[*document.Node][]*document.Node // by the schema that their allOf names
	merged        map[*document.Node]*schema
	reduced       map[*schema]*schema
	hops          int // of references and allOf being merged
	work          int // parts copied by merging, which a document can make grow by the square
}

func newSchemas(r *resolver, d direction) *schemas {
	return &schemas{resolver: r, direction: d, merged: map[*document.Node]*schema{}, reduced: map[*schema]*schema{}}
}

// merge returns a node's own keywords over those of its $ref and allOf.
func (ss *schemas) merge(n *document.Node) *schema {
	if s := ss.merged[n]; s != nil {
		return s
	}
	s := &schema{}
	if ss.hops >= maxHops || ss.work > maxWork {
		s.err = tree.Fault(cmp.Or(n, tree.Mapping()), "its references are nested over %d deep", maxHops)
		return s
	}
	ss.hops++
	defer func() { ss.hops-- }()
	ss.merged[n] = s // an allOf that leads back here adds nothing

	parts := tree.Items(n.Member("allOf"))
	if ref := n.Member("$ref"); ref.IsScalar() {
		target, err := ss.target(ref)
		s.err = err
		if err == nil && len(n.Children) == 1 {
			ss.merged[n] = ss.merge(target)
			return ss.merged[n]
		}
		parts = append([]*document.Node{target}, parts...)
	}
	var whole schema
	for _, part := range parts {
		inherited := *ss.merge(part)
		if ss.isVariant(n, inherited.variants) { // a Cat is a Pet, but not "a Cat or a Dog"
			inherited.variants = nil
		}
		ss.overlay(&whole, &inherited)
	}
	ss.overlay(&whole, ss.ownKeywords(n))
	if whole.discriminator != "" && ss.direction == requests {
		whole.subtypes = ss.subtypesOf(n, whole.subtypes)
	}
	whole.err = cmp.Or(s.err, whole.err)
	*s = whole
	return s
}

func (ss *schemas) isVariant(n *document.Node, variants []*document.Node) bool {
	ss.work += len(variants)
	return slices.ContainsFunc(variants, func(variant *document.Node) bool {
		target, _ := ss.follow(variant)
		return target == n
	})
}

// overlay adds what over says to s. Where both speak, over wins.
func (ss *schemas) overlay(s, over *schema) {
	if s.kind != cards.TypeInteger || over.kind != cards.TypeNumber {
		s.kind = cmp.Or(over.kind, s.kind)
	}
	s.format = cmp.Or(over.format, s.format)
	s.description = cmp.Or(over.description, s.description)
	s.example = cmp.Or(over.example, s.example)
	s.fallback = cmp.Or(over.fallback, s.fallback)
	s.items = both(s.items, over.items)
	s.values = both(s.values, over.values)
	s.nullable = s.nullable || over.nullable
	s.omitted = s.omitted || over.omitted
	s.deprecated = s.deprecated || over.deprecated
	s.closed = s.closed || over.closed
	s.open = s.open || over.open
	s.discriminator = cmp.Or(over.discriminator, s.discriminator)
	s.err = cmp.Or(s.err, over.err)
	if over.subtypes != nil {
		s.subtypes = over.subtypes
	}
	if over.enum != nil {
		s.enum = over.enum
	}
	if over.variants != nil {
		s.variants = over.variants
	}
	s.limits = union(s.limits, over.limits, func(n *document.Node) string { return n.Key }, keepLast)
	s.required = union(s.required, over.required, func(name string) string { return name }, keepFirst)
	s.properties = union(s.properties, over.properties, propertyName, func(a, b property) property {
		return property{a.name, both(a.schema, b.schema)}
	})
	ss.work += len(s.properties) + len(s.required)
}

// union returns a and then b, with the elements that share a key joined into one.
func union[T any](a, b []T, key func(T) string, join func(earlier, later T) T) []T {
	if len(b) == 0 {
		return a
	}
	all := make([]T, 0, len(a)+len(b))
	place := make(map[string]int, cap(all))
	for _, element := range slices.Concat(a, b) {
		if i, ok := place[key(element)]; ok {
			all[i] = join(all[i], element)
		} else {
			place[key(element)] = len(all)
			all = append(all, element)
		}
	}
	return all
}

func propertyName(p property) string { return p.name }

func keepFirst[T any](first, _ T) T { return first }

func keepLast[T any](_, last T) T { return last }

// both returns a schema node that asks what a and b ask.
func both(a, b *document.Node) *document.Node {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	return tree.Mapping(tree.Named("allOf", tree.List(a, b)))
}
