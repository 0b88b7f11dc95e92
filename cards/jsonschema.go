package cards

import (
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/cards/document"
)

// editorSchema is the part of JSON Schema that describes a card file.
type editorSchema struct {
	Dialect     string   `json:"$schema,omitempty"`
	Title       string   `json:"title,omitempty"`
	Description string   `json:"description,omitempty"`
	Ref         string   `json:"$ref,omitempty"`
	Type        []string `json:"type,omitempty"`
	// Enum may hold null.
	Enum    []*string `json:"enum,omitempty"`
	Minimum *int      `json:"minimum,omitempty"`
	Maximum *int      `json:"maximum,omitempty"`

	Items                *editorSchema            `json:"items,omitzero"`
	Properties           map[string]*editorSchema `json:"properties,omitzero"`
	PatternProperties    map[string]*editorSchema `json:"patternProperties,omitzero"`
	AdditionalProperties jsontext.Value           `json:"additionalProperties,omitzero"`
	Required             []string                 `json:"required,omitempty"`

	AnyOf       []*editorSchema          `json:"anyOf,omitempty"`
	If          *editorSchema            `json:"if,omitzero"`
	Then        *editorSchema            `json:"then,omitzero"`
	Else        *editorSchema            `json:"else,omitzero"`
	Definitions map[string]*editorSchema `json:"definitions,omitempty"`
}

// JSONSchema returns the schema of a card file, for editors. It describes the spelling that the docs use; [Read] accepts more.
func JSONSchema() []byte {
	card := &editorSchema{Ref: "#/definitions/card"}
	root := editorSchema{
		Dialect: "http://json-schema.org/draft-07/schema#",
		Title:   "hookcard card",
		AnyOf:   []*editorSchema{card, {Type: []string{"array"}, Items: card}},
		Definitions: map[string]*editorSchema{"card": {
			If:   &editorSchema{Required: []string{"extends"}},
			Then: schemaWriter{extending: true}.ofStruct(reflect.TypeFor[Card]()),
			Else: schemaWriter{}.ofStruct(reflect.TypeFor[Card]()),
		}},
	}
	text, _ := json.Marshal(root, json.Deterministic(true), jsontext.WithIndent("  ")) // a test compiles the result
	return append(text, '\n')
}

type schemaWriter struct {
	// extending describes a card over a base: it needs only the names that things merge by, and null removes a field.
	extending bool
}

func (w schemaWriter) ofType(t reflect.Type, field document.Field) *editorSchema {
	switch {
	case t == reflect.TypeFor[*document.Node]():
		return &editorSchema{}
	case t == reflect.TypeFor[document.Pairs]():
		value := w.orNull(ofKinds("string", "number", "boolean", "array"))
		return &editorSchema{Type: []string{"object"}, PatternProperties: map[string]*editorSchema{"": value}}
	case t == reflect.TypeFor[document.Duration]():
		return ofKinds("integer", "string")
	case t.Kind() == reflect.Pointer:
		return w.ofType(t.Elem(), field)
	case t.Kind() == reflect.Struct:
		return w.ofStruct(t)
	case t.Kind() == reflect.Slice:
		list := &editorSchema{Type: []string{"array"}, Items: w.ofType(t.Elem(), field)}
		if kind := t.Elem().Kind(); kind == reflect.String || kind == reflect.Int { // one value may stand for a list of one
			list.Type = append(list.Type, list.Items.Type...)
		}
		return list
	case t.Kind() == reflect.Bool:
		return ofKinds("boolean")
	case t.Kind() == reflect.Int:
		return &editorSchema{Type: []string{"integer"}, Minimum: field.Min, Maximum: field.Max}
	}
	text := ofKinds("string")
	for _, value := range field.Enum {
		text.Enum = append(text.Enum, &value)
	}
	return text
}

func (w schemaWriter) ofStruct(t reflect.Type) *editorSchema {
	schema := &editorSchema{
		Type:                 []string{"object"},
		Properties:           map[string]*editorSchema{},
		PatternProperties:    map[string]*editorSchema{`^(id|\$schema|x-.*)$`: {}},
		AdditionalProperties: jsontext.Value("false"),
	}
	if document.HasSwitch(t) {
		schema.Type = append(schema.Type, "boolean")
	}
	for _, field := range document.Fields(t) {
		property := w.orNull(w.ofType(field.Type, field))
		property.Description = field.Doc
		schema.Properties[field.Key] = property
		if field.Required && (!w.extending || field.Key == "name") {
			schema.Required = append(schema.Required, field.Key)
		}
	}
	return schema
}

func (w schemaWriter) orNull(schema *editorSchema) *editorSchema {
	if w.extending && schema.Type != nil {
		schema.Type = append(schema.Type, "null")
	}
	if w.extending && schema.Enum != nil {
		schema.Enum = append(schema.Enum, nil)
	}
	return schema
}

func ofKinds(kinds ...string) *editorSchema { return &editorSchema{Type: kinds} }
