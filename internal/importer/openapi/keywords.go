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

// ownKeywords reads what a node says itself, apart from its $ref and allOf.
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

		discriminator: discriminatorOf(n),
	}
	others := n.Member("additionalProperties")
	s.open = others != nil && others.Kind == document.Map || tree.IsTrue(n, "additionalProperties") || n.Member("patternProperties") != nil
	s.closed = s.closed && !s.open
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
	for _, member := range n.Member("properties").Members() {
		s.properties = append(s.properties, property{member.Key, member})
		if tree.IsTrue(member, "required") {
			s.required = append(s.required, member.Key)
		}
	}
	if len(n.Member("items").Members()) > 0 && n.Member("prefixItems") == nil {
		s.items = n.Member("items")
	}
	if len(n.Member("additionalProperties").Members()) > 0 && n.Member("patternProperties") == nil {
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
			kinds = append(kinds, cards.TypeString)
			s.format = formatBinary
		case kind != "" && !slices.Contains(kinds, kind):
			kinds = append(kinds, kind)
		}
		if fold(name.Text) == "datetime" {
			s.format = formatDateTime
		}
	}
	if s.format == "int-or-string" || tree.IsTrue(n, "x-kubernetes-int-or-string") {
		kinds = []string{cards.TypeInteger, cards.TypeString}
	}
	switch {
	case len(kinds) == 1:
		s.kind = kinds[0]
	case len(kinds) > 1 && s.variants == nil:
		s.splitByKind(n, kinds)
	}
	if tree.Text(n, "contentEncoding") == "base64" {
		s.format = formatBase64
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
	s.items = nil
	s.values = nil
	s.properties = nil
	s.required = nil
	s.limits = nil
}

// kindOf returns the JSON type that a name stands for, with the spellings of hand-written documents.
func kindOf(name string) string {
	name = strings.ToLower(name)
	switch name {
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
	for _, member := range n.Members() {
		if limitKind(member.Key) == "" || !member.IsScalar() {
			continue
		}
		limit := &document.Node{Kind: document.Number, Key: member.Key, Text: member.Text}
		var ok bool
		switch member.Key {
		case "pattern":
			limit.Kind = document.String
			ok = isEnforceable(member.Text)
		case "uniqueItems":
			limit.Kind = document.Bool
			limit.Text = "true"
			ok = tree.IsTrue(n, member.Key)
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

// keyword returns the value of one of a schema's limits, or "".
func (s *schema) keyword(key string) string { return tree.Text(tree.Mapping(s.limits...), key) }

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
