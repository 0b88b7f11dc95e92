package cards

import (
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/cards/document"
)

// JSONSchema returns the schema of a card file, for editors. It describes the spelling that the docs use; [Read] accepts more.
func JSONSchema() []byte {
	card := `{"$ref":"#/definitions/card"}`
	schema := jsontext.Value(`{"$schema":"http://json-schema.org/draft-07/schema#","title":"hookcard card",` +
		`"anyOf":[` + card + `,{"type":"array","items":` + card + `}],"definitions":{"card":{`)
	schema = append(appendTypeKeywords(schema, reflect.TypeFor[Card](), document.Field{}), "}}}"...)
	_ = schema.Indent(jsontext.WithIndent("  ")) // a test compiles the result
	return append(schema, '\n')
}

// appendTypeKeywords adds to an open schema what it takes to describe a Go type.
func appendTypeKeywords(dst []byte, t reflect.Type, field document.Field) []byte {
	keyword := func(key, json string) { dst = append(appendKey(dst, key), json...) }
	switch {
	case t == reflect.TypeFor[*document.Node]():
	case t == reflect.TypeFor[document.Pairs]():
		keyword("type", `"object"`)
		keyword("additionalProperties", `{"type":["string","number","boolean","array"]}`)
	case t == reflect.TypeFor[document.Duration]():
		keyword("type", `["integer","string"]`)
	case t.Kind() == reflect.Pointer:
		return appendTypeKeywords(dst, t.Elem(), field)
	case t.Kind() == reflect.Struct:
		return appendStructKeywords(dst, t)
	case t.Kind() == reflect.Slice:
		keyword("type", map[reflect.Kind]string{
			reflect.String: `["array","string"]`, reflect.Int: `["array","integer"]`, reflect.Struct: `"array"`, reflect.Pointer: `"array"`,
		}[t.Elem().Kind()])
		keyword("items", "{")
		return append(appendTypeKeywords(dst, t.Elem(), field), '}')
	case t.Kind() == reflect.Bool:
		keyword("type", `"boolean"`)
	case t.Kind() == reflect.Int:
		keyword("type", `"integer"`)
		if field.Min != nil {
			keyword("minimum", strconv.Itoa(*field.Min))
		}
		if field.Max != nil {
			keyword("maximum", strconv.Itoa(*field.Max))
		}
	case field.Enum != nil:
		return appendStrings(appendKey(dst, "enum"), field.Enum)
	default:
		keyword("type", `"string"`)
	}
	return dst
}

func appendStructKeywords(dst []byte, t reflect.Type) []byte {
	kind := `"object"`
	if document.HasSwitch(t) {
		kind = `["object","boolean"]`
	}
	dst = append(appendKey(dst, "type"), kind+`,"additionalProperties":false,"patternProperties":{"^(id|\\$schema|x-.*)$":{}},"properties":{`...)
	var required []string
	for _, field := range document.Fields(t) {
		dst = document.AppendQuoted(append(appendKey(dst, field.Key), `{"description":`...), field.Doc)
		dst = append(appendTypeKeywords(dst, field.Type, field), '}')
		if field.Required {
			required = append(required, field.Key)
		}
	}
	if dst = append(dst, '}'); required == nil {
		return dst
	}
	return appendStrings(appendKey(dst, "required"), required)
}

func appendStrings(dst []byte, texts []string) []byte {
	list := document.Node{Kind: document.List}
	for _, text := range texts {
		list.Children = append(list.Children, document.Text(text))
	}
	return list.AppendJSON(dst)
}
