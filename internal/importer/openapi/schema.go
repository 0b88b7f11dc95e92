package openapi

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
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

	nullable   bool
	deprecated bool
	omitted    bool  // as a property, it is never in this direction's messages
	closed     bool  // it allows no other properties
	err        error // a reference in it leads nowhere
}

type property struct {
	name   string
	schema *document.Node
}

const (
	kindNull     = "null"
	formatBinary = "binary"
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
	merged    map[*document.Node]*schema
	reduced   map[*schema]*schema
	hops      int // of references and allOf being merged
	work      int // parts copied by merging, which a document can make grow by the square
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
		s.err = problem(cmp.Or(n, tree.Mapping()), "its references are nested over %d deep", maxHops)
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
	s.err = cmp.Or(s.err, over.err)
	if over.enum != nil {
		s.enum = over.enum
	}
	if over.variants != nil {
		s.variants = over.variants
	}
	s.limits = union(s.limits, over.limits, func(n *document.Node) string { return n.Key }, func(_, later *document.Node) *document.Node { return later })
	s.required = union(s.required, over.required, func(name string) string { return name }, func(name, _ string) string { return name })
	s.properties = union(s.properties, over.properties, func(p property) string { return p.name }, func(a, b property) property {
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

// both returns a schema node that asks what a and b ask.
func both(a, b *document.Node) *document.Node {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	return tree.Mapping(tree.Named("allOf", tree.List(a, b)))
}

func (ss *schemas) ownKeywords(n *document.Node) *schema {
	s := &schema{
		format:      tree.Text(n, "format"),
		description: tree.Text(n, "description"),
		example:     n.Member("example"),
		fallback:    n.Member("default"),
		required:    tree.Texts(n, "required"),
		variants:    tree.Items(cmp.Or(n.Member("oneOf"), n.Member("anyOf"))),
		nullable:    tree.IsTrue(n, "nullable") || tree.IsTrue(n, "x-nullable"),
		omitted:     tree.IsTrue(n, string(ss.direction)),
		deprecated:  tree.IsTrue(n, "deprecated"),
		closed:      tree.IsFalse(n, "additionalProperties"),
		limits:      limits(n),
	}
	if n.Member("required").IsScalar() && (tree.IsTrue(n, "required") || tree.IsFalse(n, "required")) {
		s.required = nil // it speaks of this schema, to its parent
	}
	if examples := n.Member("examples"); s.example == nil && examples != nil && examples.Kind == document.List && len(examples.Children) > 0 {
		s.example = examples.Children[0]
	}
	for _, value := range tree.Items(cmp.Or(n.Member("enum"), wrap(n.Member("const")))) {
		if value.Kind == document.Null {
			s.nullable = true
		} else {
			s.enum = append(s.enum, value)
		}
	}
	for _, member := range tree.Members(n.Member("properties")) {
		s.properties = append(s.properties, property{member.Key, member})
		if tree.IsTrue(member, "required") {
			s.required = append(s.required, member.Key)
		}
	}
	if len(tree.Members(n.Member("items"))) > 0 && n.Member("prefixItems") == nil {
		s.items = n.Member("items")
	}
	if len(tree.Members(n.Member("additionalProperties"))) > 0 && n.Member("patternProperties") == nil {
		s.values = n.Member("additionalProperties")
	}
	s.readType(n)
	return s
}

func wrap(n *document.Node) *document.Node {
	if n == nil {
		return nil
	}
	return tree.List(n)
}

func (s *schema) readType(n *document.Node) {
	var kinds []string
	for _, name := range tree.Items(n.Member("type")) {
		switch kind := kindOf(name.Text); {
		case name.Kind == document.Null || kind == kindNull:
			s.nullable = true
		case kind == cards.TypeFile:
			kinds, s.format = append(kinds, cards.TypeString), formatBinary
		case kind != "" && !slices.Contains(kinds, kind):
			kinds = append(kinds, kind)
		}
	}
	switch {
	case len(kinds) == 1:
		s.kind = kinds[0]
	case len(kinds) > 1 && s.variants == nil:
		s.splitByKind(n, kinds)
	}
	if tree.Text(n, "contentEncoding") == "base64" {
		s.format = "byte"
	} else if mediaType := tree.Text(n, "contentMediaType"); mediaType != "" && !draft.IsText(mediaType) {
		s.format = formatBinary
	}
}

// splitByKind turns a type list into one variant a type, each with the keywords that say what it holds.
func (s *schema) splitByKind(n *document.Node, kinds []string) {
	shared := slices.DeleteFunc(slices.Clone(n.Children), func(member *document.Node) bool {
		return !slices.Contains([]string{"items", "properties", "required", "additionalProperties"}, member.Key) && limitKind(member.Key) == ""
	})
	for _, kind := range kinds {
		s.variants = append(s.variants, tree.Mapping(append([]*document.Node{tree.Named("type", document.Text(kind))}, shared...)...))
	}
	s.items, s.values, s.properties, s.required, s.limits = nil, nil, nil, nil, nil
}

// kindOf returns the JSON type that a name stands for, with the spellings of hand-written documents.
func kindOf(name string) string {
	switch name = strings.ToLower(name); name {
	case cards.TypeString, cards.TypeNumber, cards.TypeInteger, cards.TypeBoolean, cards.TypeArray, cards.TypeObject, cards.TypeFile, kindNull:
		return name
	case "int", "long", "int32", "int64":
		return cards.TypeInteger
	case "float", "double", "decimal":
		return cards.TypeNumber
	case "bool":
		return cards.TypeBoolean
	case "date", "datetime", "date-time", "uuid", "text":
		return cards.TypeString
	}
	return ""
}

// limitKind returns the type that a keyword limits, or "" for a keyword that is not carried over.
func limitKind(keyword string) string {
	switch keyword {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		return cards.TypeNumber
	case "minLength", "maxLength", "pattern":
		return cards.TypeString
	case "minItems", "maxItems", "uniqueItems":
		return cards.TypeArray
	case "minProperties", "maxProperties":
		return cards.TypeObject
	}
	return ""
}

// limits returns the keywords that a validator can enforce, as JSON Schema 2020-12 spells them.
func limits(n *document.Node) (kept []*document.Node) {
	for _, member := range tree.Members(n) {
		if limitKind(member.Key) == "" || !member.IsScalar() {
			continue
		}
		limit := &document.Node{Kind: document.Number, Key: member.Key, Text: member.Text}
		var ok bool
		switch member.Key {
		case "pattern":
			limit.Kind, ok = document.String, isEnforceable(member.Text)
		case "uniqueItems":
			limit.Kind, limit.Text, ok = document.Bool, "true", tree.IsTrue(n, member.Key)
		case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
			if exclusive := "exclusiveM" + member.Key[1:]; tree.IsTrue(n, exclusive) {
				limit.Key = exclusive
			}
			value, err := strconv.ParseFloat(member.Text, 64)
			ok = err == nil && document.IsNumber(member.Text) && (member.Key != "multipleOf" || value > 0)
		default:
			count, err := strconv.ParseInt(member.Text, 10, 32)
			ok = err == nil && count > 0 && document.IsNumber(member.Text)
		}
		if ok {
			kept = append(kept, limit)
		}
	}
	return kept
}

// isEnforceable refuses a pattern that Go cannot compile, and one in JavaScript's /slashes/, which nothing would match.
func isEnforceable(pattern string) bool {
	const longest = 500
	inSlashes := strings.HasPrefix(pattern, "/") && strings.HasSuffix(strings.TrimRight(pattern, "gimsu"), "/")
	if pattern == "" || len(pattern) > longest || inSlashes {
		return false
	}
	_, err := regexp.Compile(pattern)
	return err == nil
}
