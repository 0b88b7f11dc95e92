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

// body returns nil for an operation that has none.
func (b *builder) body(op operation, parameters []parameter) (*body, error) {
	node, err := b.follow(op.node.Member("requestBody"))
	if err != nil {
		return nil, err
	}
	chosen := b.swaggerBody(op, parameters)
	if content := tree.Members(node.Member("content")); len(content) > 0 {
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
			fields, hasFile = append(fields, tree.Named(p.name, p.node)), hasFile || b.fileKind(b.get(p.node)) != ""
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
	s, mediaType := body.schema, draft.MediaType(body.contentType)
	whole := input{schema: s, Parameter: cards.Parameter{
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
	default:
		whole.Type, whole.schema = cards.TypeFile, &schema{description: s.description}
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

func (b *builder) addForm(body *body, whole input) error {
	s := *body.schema
	// A form is flat, so the fields of all its variants can stand side by side.
	s.properties = b.allProperties(&s)
	s.variants = nil
	switch {
	case len(s.properties) > 0 || s.isEmpty():
		s.properties = slices.DeleteFunc(slices.Clone(s.properties), func(p property) bool { return p.name == "" })
		return b.addFields(body, &s)
	case body.contentType == draft.Multipart && b.fileKind(&s) != "":
		b.route.Note(`the document does not name the upload's field, so it is sent as "file"; if the API differs, set key`)
		b.addFile(input{schema: &s, Parameter: cards.Parameter{Key: "file"}}, "")
		return nil
	case s.kind != "" && s.kind != cards.TypeObject:
		b.route.Note("the document does not name the form's fields, so the model must")
		s = schema{description: s.description}
	}
	s.kind, whole.schema = cards.TypeObject, &s
	b.addWhole(whole)
	return nil
}

func (b *builder) addFields(body *body, s *schema) error {
	// Most documents that need a body do not say so, so only one that denies it is believed.
	isOptional := tree.IsFalse(body.node, "required")
	required := map[string]bool{}
	var undeclared []property
	for _, name := range s.required {
		if required[name] = true; name != "" {
			undeclared = append(undeclared, property{name: name})
		}
	}
	for _, p := range union(s.properties, undeclared, func(p property) string { return p.name }, func(declared, _ property) property { return declared }) {
		if b.work++; b.isCopyOfToken(p.name, b.get(p.schema).description) {
			continue
		}
		field := input{schema: b.get(p.schema), Parameter: cards.Parameter{Key: p.name, In: cards.InBody, Required: new(required[p.name] && !isOptional)}}
		if required[p.name] && isOptional {
			field.Description = sentences("Required whenever a body is sent.", field.schema.description)
		}
		if draft.IsJSON(body.contentType) {
			field.Nullable = field.schema.nullable
			b.add(field)
		} else if err := b.addFormField(field, body.encoding.Member(p.name), body.contentType == draft.Multipart); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) addFormField(field input, encoding *document.Node, isMultipart bool) error {
	s := field.schema
	partType, _, _ := strings.Cut(tree.Text(encoding, "contentType"), ",")
	if !draft.IsMediaType(partType) || strings.Contains(partType, "*") {
		partType = ""
	}
	if isMultipart && (b.fileKind(s) != "" || s.isAny() && partType != "" && !draft.IsText(partType)) {
		b.addFile(field, partType)
		return nil
	}
	hasStyle := encoding.Member("style") != nil || encoding.Member("explode") != nil || b.isSwagger && encoding != nil
	switch {
	case hasStyle:
		if err := b.setStyle(&field, encoding); err != nil {
			return err
		}
	case draft.IsJSON(partType) && !isScalar(s.kind),
		s.isAny() && strings.Contains(s.description, "JSON"), // all that Twilio says of such a field
		!isMultipart && b.mayBe(s, cards.TypeObject) && !b.mayBe(s, cards.TypeString):
		field.Style = cards.StyleJSON
	case !isMultipart && s.items != nil && !isScalar(b.get(s.items).kind):
		field.Style = cards.StyleRepeat // each item as JSON
	case isMultipart && (s.kind == cards.TypeObject || s.items != nil && !isScalar(b.get(s.items).kind)):
		partType = cmp.Or(partType, "application/json") // OpenAPI's default for such a part
	}
	if isMultipart && partType != "text/plain" {
		field.MediaType = partType
	}
	b.add(field)
	return nil
}

// fileKind returns the parameter type for a file or a list of files, and "" for anything else.
func (b *builder) fileKind(s *schema) string {
	isFile := func(n *document.Node) bool { return b.get(n).format == formatBinary }
	switch {
	case s.items != nil && isFile(s.items):
		return cards.TypeArray
	case s.format == formatBinary || slices.ContainsFunc(s.variants, isFile):
		return cards.TypeFile
	}
	return ""
}

func (b *builder) addFile(field input, partType string) {
	field.MediaType, field.Description = partType, b.prose(field.schema.description, details[1].top)
	b.route.AddFile(field.Parameter, b.fileKind(field.schema) == cards.TypeArray, field.Key)
	b.inputs = append(b.inputs, input{}, input{}) // the file and its name are complete
}
