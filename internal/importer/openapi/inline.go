package openapi

import (
	"cmp"
	"slices"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// minParameterBytes is what a parameter takes in a schema beside its name.
const minParameterBytes = len(`"":{"type":"boolean"},`)

// detail is how much of its schemas a tool shows.
type detail struct {
	depth      int // levels below a parameter
	top, inner int // bytes of a parameter's description, and of one below it
	enum       int // values of an enum; a longer one is left to the API
}

// input is a parameter whose place is settled, and whose type and description are still to come from its schema.
type input struct {
	cards.Parameter
	schema       *schema
	isMergePatch bool // null removes any member of it
}

// inliner writes schemas out at one level of detail, and gives up once they pass its budget.
type inliner struct {
	*reader
	detail
	budget    int
	open      []*schema        // those being written, to cut recursion
	described map[*schema]bool // a schema that repeats in a tool is described where it first stands
	takesNull bool             // within the objects of a merge patch
	broken    error            // the first reference that led nowhere
}

func (r *reader) newInliner(level detail, budget int) *inliner {
	return &inliner{reader: r, detail: level, budget: budget, described: map[*schema]bool{}}
}

func (in *inliner) spend(bytes int) { in.budget -= bytes }

// fill gives a parameter its type, description and schema.
func (in *inliner) fill(p *cards.Parameter, from input) {
	defer func() { in.spend(ownSize(p)) }()
	s := from.schema
	if s == nil { // the parameter is complete
		return
	}
	showable := func(value *document.Node) *document.Node { return showable(from.Key, from.In, value) }
	p.Type = cmp.Or(p.Type, s.kind, cards.TypeAny)
	p.Description = in.describe(cmp.Or(p.Description, s.description), s, in.top, showable(s.fallback))
	if len(s.enum) <= in.enum {
		p.ValidValues = s.enum
	}
	p.Example = showable(as(s.kind, cmp.Or(p.Example, s.example)))
	if in.top < 200 || s.enum != nil || s.kind == cards.TypeBoolean {
		p.Example = nil
	}
	before := in.budget
	in.takesNull = from.isMergePatch
	if keywords := in.keywords(s, 0); len(keywords) > 0 {
		p.Schema = tree.Mapping(keywords...)
	}
	const worthRemembering = 200
	key := sizing{s, in.detail, from.isMergePatch}
	if spent := before - in.budget; spent > max(worthRemembering, in.leastBytes[key]) {
		in.leastBytes[key] = spent
	}
}

// ownSize estimates what a parameter takes in its tool's schema, apart from its keywords.
func ownSize(p *cards.Parameter) int {
	size := minParameterBytes + len(p.Name)
	add := func(applies bool, bytes int) {
		if applies {
			size += bytes
		}
	}
	add(p.IsRequired(), len(p.Name)+len(`"",`))
	add(p.Description != "", quotedSize(p.Description)+len(`,"description":`))
	add(p.Example != nil, quotedSize(p.Example.String())+len(`,"description": Example: `))
	add(p.ValidValues != nil, len(tree.List(p.ValidValues...).String())+len(p.ValidValues)+len(`,"description": One of: `))
	add(p.Type == cards.TypeArray, len(`,"items":{}`))
	add(p.Nullable || p.Filename != "", 60) // the sentence that explains it
	return size
}

// node writes a schema that stands below a parameter.
func (in *inliner) node(key string, n *document.Node, depth int) *document.Node {
	s := in.get(n)
	out := tree.Named(key, tree.Mapping())
	add := func(key string, value *document.Node) {
		out.Children = append(out.Children, tree.Named(key, value))
		in.spend(len(key) + quotedSize(value.String()) + 6)
	}
	in.spend(quotedSize(key) + 6)
	if in.budget < 0 {
		return out
	}
	if s.kind != "" {
		add("type", document.Text(s.kind))
	}
	if in.inner > 0 && !in.described[s] {
		in.described[s] = true
		if description := in.describe(s.description, s, in.inner, showable(key, "", s.fallback)); description != "" {
			add("description", document.Text(description))
		}
	}
	if s.enum != nil && len(s.enum) <= in.enum {
		add("enum", tree.List(s.enum...))
	}
	if (s.nullable || in.takesNull) && !s.isAny() {
		add("nullable", &document.Node{Kind: document.Bool, Text: "true"})
	}
	out.Children = append(out.Children, in.keywords(s, depth)...)
	if s.kind == cards.TypeArray && out.Member("items") == nil {
		add("items", tree.Mapping())
	}
	return out
}

// keywords returns what a schema says beyond its type, description and enum.
func (in *inliner) keywords(s *schema, depth int) []*document.Node {
	in.broken = cmp.Or(in.broken, s.err)
	var out []*document.Node
	if in.top > 0 {
		out = slices.Clone(s.limits)
	}
	if s.kind == cards.TypeString && (isStandardFormat(s.format) && in.top > 0 || s.format == formatDateTime) {
		out = append(out, tree.Named("format", document.Text(s.format)))
	}
	if s.format == formatDateTime {
		in.spend(40) // the sentence that offers relative times
	}
	for _, keyword := range out {
		in.spend(len(keyword.Key) + quotedSize(keyword.Text) + 6)
	}
	// The items of a plain list cost little, and are worth showing at any depth.
	if slices.Contains(in.open, s) || depth >= in.depth && !in.holdsScalars(s) {
		return append(out, in.outline(s)...)
	}
	in.open = append(in.open, s)
	defer func() { in.open = in.open[:len(in.open)-1] }()

	add := func(key string, value *document.Node) {
		out = append(out, tree.Named(key, value))
		in.spend(len(key) + 8)
	}
	if s.items != nil {
		takesNull := in.takesNull
		in.takesNull = false // a patch replaces a list whole
		add("items", in.node("", s.items, depth+1))
		in.takesNull = takesNull
	}
	if properties := in.properties(s, depth+1); properties != nil {
		add("properties", tree.Mapping(properties...))
	}
	if required := in.required(s); required != nil {
		add("required", tree.List(required...))
	}
	if s.values != nil && s.variants == nil {
		add("additionalProperties", in.node("", s.values, depth+1))
	}
	if variants := in.variants(s, depth+1); variants != nil {
		add("anyOf", tree.List(variants...))
	}
	return out
}

// outline stands for variants that are cut: it keeps their types, so that the value is not just "anything".
func (in *inliner) outline(s *schema) []*document.Node {
	const worthScanning = 32
	if s.kind != "" || len(s.variants) == 0 || len(s.variants) > worthScanning || in.top == 0 {
		return nil
	}
	var kinds []string
	variants := tree.List()
	for _, n := range s.variants {
		kind := in.get(n).kind
		if kind == "" {
			return nil
		} else if slices.Contains(kinds, kind) {
			continue
		}
		variant := tree.Mapping(tree.Named("type", document.Text(kind)))
		if kind == cards.TypeArray {
			variant.Children = append(variant.Children, tree.Named("items", tree.Mapping()))
		}
		kinds = append(kinds, kind)
		variants.Children = append(variants.Children, variant)
	}
	in.spend(len(variants.String()) + len(`"anyOf":,`))
	return []*document.Node{tree.Named("anyOf", variants)}
}

func (in *inliner) properties(s *schema, depth int) (properties []*document.Node) {
	for _, p := range s.properties {
		if in.budget < 0 {
			break
		}
		properties = append(properties, in.node(p.name, p.schema, depth))
	}
	return properties
}

// required leaves out the names that have no property, which some clients refuse.
func (in *inliner) required(s *schema) (names []*document.Node) {
	for _, name := range s.required {
		if in.budget >= 0 && slices.ContainsFunc(s.properties, func(p property) bool { return p.name == name }) {
			names = append(names, document.Text(name))
			in.spend(quotedSize(name) + 2)
		}
	}
	return names
}

// variants are all written as anyOf: once cut, those of a oneOf may overlap, and would then refuse a right value.
func (in *inliner) variants(s *schema, depth int) (variants []*document.Node) {
	seen := map[string]bool{}
	for _, n := range s.variants {
		if in.budget < 0 {
			break
		}
		variant := in.node("", n, depth)
		if written := variant.String(); !seen[written] {
			seen[written] = true
			variants = append(variants, variant)
		}
	}
	if len(variants) == 1 && len(variants[0].Children) <= 1 {
		return nil // all that is left of each is the type that they share
	}
	return variants
}

// quotedSize is the length of text in JSON.
func quotedSize(text string) int {
	size := len(text) + len(`""`)
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\' || c == '\n':
			size++
		case c < ' ':
			size += len(`u0000`)
		}
	}
	return size
}
