package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// maxFields is the most properties that become parameters; a tool could not list many more.
const maxFields = 250

// body is a request body in the one media type that the route will use.
type body struct {
	contentType string
	schema      *schema
	node        *document.Node // says whether it is required, and describes it
	encoding    *document.Node // for each field of a form
}

// isMergePatch reports whether null removes a member, as RFC 7386 has it, whatever the schema allows.
func (body *body) isMergePatch() bool {
	return strings.Contains(draft.MediaType(body.contentType), "merge-patch")
}

// body returns nil for an operation that has none.
func (b *builder) body(op operation, parameters []parameter) (*body, error) {
	node, err := b.follow(op.node.Member("requestBody"))
	if err != nil {
		return nil, err
	}
	chosen := b.swaggerBody(op, parameters)
	if content := node.Member("content").Members(); len(content) > 0 {
		media := preferred(content)
		target, err := b.follow(media)
		if err != nil {
			return nil, err
		}
		chosen = &body{contentType: media.Key, schema: b.get(target.Member("schema")), node: node, encoding: target.Member("encoding")}
	}
	if chosen == nil {
		return nil, nil
	}
	for _, p := range parameters {
		isUsed := p.in == cards.InBody && p.node == chosen.node || p.in == inFormData && chosen.node == nil
		if (p.in == cards.InBody || p.in == inFormData) && !isUsed {
			b.route.Note("the parameter %q is left out, as the operation has another body", p.name)
		}
	}
	if chosen.schema.err != nil {
		return nil, chosen.schema.err
	}
	chosen.contentType = concreteType(chosen.contentType, chosen.schema)
	if !draft.IsMediaType(chosen.contentType) {
		chosen.contentType = draft.MediaType(chosen.contentType)
	}
	if !draft.IsMediaType(chosen.contentType) {
		return nil, fmt.Errorf("its body's media type %q is not valid", chosen.contentType)
	}
	return chosen, nil
}

// swaggerBody gathers the body that 2.0 spreads over parameters.
func (b *builder) swaggerBody(op operation, parameters []parameter) *body {
	consumes := tree.Texts(op.node, "consumes")
	if consumes == nil {
		consumes = tree.Texts(b.root, "consumes")
	}
	var fields []*document.Node
	hasFile := false
	for _, p := range parameters {
		switch p.in {
		case cards.InBody:
			contentType := draft.JSON
			if consumes != nil {
				contentType = slices.MinFunc(consumes, func(x, y string) int { return preference(x) - preference(y) })
			}
			return &body{contentType: contentType, schema: b.get(cmp.Or(p.node.Member("schema"), p.node)), node: p.node}
		case inFormData:
			fields = append(fields, tree.Named(p.name, p.node))
			hasFile = hasFile || b.fileKind(b.get(p.node)) != ""
		}
	}
	if fields == nil {
		return nil
	}
	form := &body{contentType: draft.Form, schema: b.get(tree.Mapping(tree.Named("properties", tree.Mapping(fields...)))), encoding: tree.Mapping(fields...)}
	offers := func(mediaType string) bool {
		return slices.ContainsFunc(consumes, func(c string) bool { return draft.MediaType(c) == mediaType })
	}
	if hasFile || offers(draft.Multipart) && !offers(draft.Form) {
		form.contentType = draft.Multipart
	}
	return form
}

// preferred returns the entry of a content mapping that suits a model best.
func preferred(content []*document.Node) *document.Node {
	return slices.MinFunc(content, func(x, y *document.Node) int { return preference(x.Key) - preference(y.Key) })
}

// preference is lower for a media type that a model fills better.
func preference(contentType string) int {
	switch mediaType := draft.MediaType(contentType); {
	case mediaType == draft.JSON:
		return 0
	case mediaType == "application/json-patch+json": // its schema is often that of the merge patch beside it
		return 2
	case draft.IsJSON(mediaType):
		return 1
	case mediaType == draft.Form:
		return 3
	case mediaType == draft.Multipart:
		return 4
	case mediaType == "*/*":
		return 5
	case strings.HasPrefix(mediaType, "multipart/"):
		return 7
	}
	return 6
}

// concreteType returns a media type that can be sent, for one that may be a range or a list.
func concreteType(contentType string, s *schema) string {
	contentType, _, _ = strings.Cut(strings.TrimSpace(contentType), ",")
	switch mediaType := draft.MediaType(contentType); {
	case mediaType == draft.Multipart || mediaType == draft.Form:
		return mediaType
	case !strings.Contains(mediaType, "*") && strings.Contains(mediaType, "/"):
		return contentType
	case mediaType == "text/*":
		return "text/plain"
	case s.format != formatBinary && (mediaType == "*/*" || strings.Contains(mediaType, "json") || mediaType == "application/*" || mediaType == ""):
		return draft.JSON
	}
	return draft.Binary
}

func (b *builder) addBody(body *body) error {
	// Stripe declares an empty form on each GET.
	if body == nil || !b.route.ExpectsBody() && body.schema.kind == cards.TypeObject && body.schema.isEmpty() {
		b.route.SetBody("")
		return nil
	}
	b.route.SetBody(body.contentType)
	s := body.schema
	mediaType := draft.MediaType(body.contentType)
	whole := input{schema: s, isMergePatch: body.isMergePatch(), Parameter: cards.Parameter{
		Key: "body", Description: tree.Text(body.node, "description"), Required: new(tree.IsTrue(body.node, "required")),
	}}
	switch {
	case mediaType == draft.Form || mediaType == draft.Multipart:
		return b.addForm(body, whole)
	case strings.HasPrefix(mediaType, "multipart/"):
		return fmt.Errorf("its body is %s, which a card cannot build", mediaType)
	case draft.IsJSON(mediaType) && s.format != formatBinary:
		if s.hasFields() {
			return b.addFields(body, s)
		}
		whole.Nullable = s.nullable
	case draft.IsText(mediaType) && !draft.IsJSON(mediaType):
		b.asText(&whole, mediaType)
	case s.format == formatBase64: // the API wants the base64 itself, where a file would be decoded
	default:
		whole.Type = cards.TypeFile
		whole.schema = &schema{description: s.description}
	}
	b.addWhole(whole)
	return nil
}

func (b *builder) addWhole(whole input) {
	b.route.BodyTemplate = document.Text("{{" + b.add(whole) + "}}")
}

// isEmpty reports whether an object may hold nothing at all.
func (s *schema) isEmpty() bool { return s.closed && len(s.properties) == 0 && s.variants == nil }

// hasFields reports whether each property of a body can be a parameter of its own.
func (s *schema) hasFields() bool {
	return s.kind == cards.TypeObject && s.variants == nil && (len(s.properties) > 0 || s.isEmpty()) && len(s.properties) <= maxFields &&
		!slices.ContainsFunc(s.properties, func(p property) bool { return p.name == "" })
}

// asText has the model write a body in a format that a card does not build from a value, such as XML.
func (b *builder) asText(whole *input, mediaType string) {
	s := whole.schema
	if s.kind == cards.TypeString {
		return
	}
	hint := "The whole body, as " + mediaType + " text."
	if !s.isAny() {
		b.route.Note("the model must write its body as %s text", mediaType)
	}
	var names []string
	for _, p := range s.properties[:min(len(s.properties), maxFields)] {
		names = append(names, p.name)
	}
	if names != nil {
		hint += " Its fields: " + strings.Join(names, ", ") + "."
	}
	whole.Description = sentences(hint, cmp.Or(whole.Description, s.description))
	whole.schema = &schema{kind: cards.TypeString}
}

func (b *builder) addFields(body *body, s *schema) error {
	// Most documents that need a body do not say so, so only one that denies it is believed.
	isOptional := tree.IsFalse(body.node, "required")
	required := map[string]bool{}
	var undeclared []property
	for _, name := range s.required {
		required[name] = true
		if name != "" {
			undeclared = append(undeclared, property{name: name})
		}
	}
	if s.open && !s.closed {
		b.route.ExtraArguments = cards.InBody
	}
	for _, p := range union(s.properties, undeclared, propertyName, keepFirst) {
		b.work++
		field := input{schema: b.get(p.schema), Parameter: cards.Parameter{Key: p.name, In: cards.InBody, Required: new(required[p.name] && !isOptional)}}
		if b.isCopyOfToken(p.name, field.schema.description) {
			b.noteSupplied(field, byCredential)
			continue
		}
		if required[p.name] && isOptional {
			field.Description = sentences("Required whenever a body is sent.", field.schema.description)
		}
		if draft.IsJSON(body.contentType) {
			field.isMergePatch = body.isMergePatch()
			field.Nullable = field.schema.nullable || field.isMergePatch && !field.IsRequired()
			b.add(field)
		} else if err := b.addFormField(field, body.encoding.Member(p.name), body.contentType == draft.Multipart); err != nil {
			return err
		}
	}
	return nil
}
