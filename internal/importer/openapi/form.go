package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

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
	s.kind = cards.TypeObject
	whole.schema = &s
	b.addWhole(whole)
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
	const longestDescription = 600
	field.MediaType = partType
	field.Description = b.prose(field.schema.description, longestDescription)
	b.route.AddFile(field.Parameter, b.fileKind(field.schema) == cards.TypeArray, field.Key)
	b.inputs = append(b.inputs, input{}, input{}) // the file and its name are complete
}
