package cards

import (
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
)

// The JSON Schema keywords that a parameter's schema may use, by what they hold.
var (
	schemaKeywords     = []string{"items", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else", "unevaluatedItems", "unevaluatedProperties", "contentSchema"}
	schemaListKeywords = []string{"anyOf", "oneOf", "allOf", "prefixItems"}
	schemaMapKeywords  = []string{"properties", "patternProperties", "dependentSchemas"}
	valueKeywords      = []string{
		"type", "enum", "const", "required", "dependentRequired", "pattern", "format", "nullable",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
		"minItems", "maxItems", "uniqueItems", "minContains", "maxContains", "minProperties", "maxProperties",
		"title", "description", "default", "example", "examples", "deprecated", "readOnly", "writeOnly", "$comment", "contentEncoding", "contentMediaType",
	}
	knownKeywords = slices.Concat(valueKeywords, schemaKeywords, schemaListKeywords, schemaMapKeywords)
)

// TakesRelativeTime reports whether a schema is that of a string which may be written as now, now+2h or now-7d.
func TakesRelativeTime(schema *document.Node) bool {
	kind := schema.Member("type").String()
	return schema.Member("format").String() == "date-time" && (kind == "" || kind == TypeString)
}

// isUnionBeyondStrings reports whether a schema's anyOf or oneOf offers a type that is no string.
func isUnionBeyondStrings(schema *document.Node) bool {
	isOtherType := func(alternative *document.Node) bool {
		kind := alternative.Member("type").String()
		return kind != "" && kind != TypeString && kind != "null"
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if union := schema.Member(keyword); union != nil && slices.ContainsFunc(union.Children, isOtherType) {
			return true
		}
	}
	return false
}

// goOnlySyntax is the part of Go's regular expressions that JSON Schema's, which are JavaScript's, lack.
var goOnlySyntax = lazyregexp.New(`\(\?[imsUP-]|\\[AzQ]|\\[pP][A-Z]|\[:\^?[a-z]+:\]`)

// hasGoOnlyPattern reports whether a schema has a pattern that hookcard enforces, but that clients would reject or misread.
func hasGoOnlyPattern(schema *document.Node) bool {
	pattern := schema.Member("pattern")
	return pattern != nil && goOnlySyntax().MatchString(pattern.Text)
}

// subschemas returns the schemas that a keyword holds.
func subschemas(keyword *document.Node) []*document.Node {
	switch {
	case slices.Contains(schemaKeywords, keyword.Key):
		return []*document.Node{keyword}
	case slices.Contains(schemaListKeywords, keyword.Key), slices.Contains(schemaMapKeywords, keyword.Key):
		return keyword.Children
	}
	return nil
}

// AppendKeyword appends the value of a schema's keyword as JSON, and leaves the schemas in it to appendSchema.
func AppendKeyword(dst []byte, keyword *document.Node, appendSchema func([]byte, *document.Node) []byte) []byte {
	schemas := subschemas(keyword)
	switch {
	case len(schemas) == 0:
		return keyword.AppendJSON(dst)
	case schemas[0] == keyword:
		return appendSchema(dst, keyword)
	}
	return keyword.AppendContainer(dst, appendSchema)
}

func (p *Parameter) checkSchema(report *document.Report) {
	if p.Schema.Kind != document.Map {
		report.Fault(p.At("schema"), "schema is not a mapping; write JSON Schema keywords, such as minimum: 1")
		return
	}
	declared := p.Schema.Member("type")
	if declared.IsScalar() && p.Type != "" && p.Type != TypeFile && declared.Text != p.Type {
		report.Fault(declared.At, "the schema's type is %s but the parameter's is %s; keep one of them", declared.Text, p.Type)
	}
	for _, keyword := range p.Schema.Children {
		if kind := impliedType(keyword.Key); kind != "" && p.Type == "" && declared == nil && !isUnionBeyondStrings(p.Schema) {
			report.Fault(keyword.At, "%s does nothing for a string, which the parameter is by default; add type: %s", keyword.Key, kind)
			break
		}
	}
	checkKeywords(p.Schema, report)
}

func checkKeywords(schema *document.Node, report *document.Report) {
	if schema.Kind != document.Map {
		return
	}
	for _, keyword := range schema.Children {
		switch key := keyword.Key; {
		case key == "type" && keyword.Kind == document.List:
			report.Fault(keyword.At, "a list of types is rejected by some clients; write one type, with nullable: true or anyOf for more")
		case key == "x-mcp-header":
			report.Fault(keyword.At, "x-mcp-header is not supported; to send the value as a header to the API, write in: header")
		case slices.Contains(knownKeywords, key):
			checkKeywordValue(keyword, report)
		case strings.HasPrefix(key, "x-"):
		case strings.HasPrefix(key, "$") || key == "definitions":
			report.Fault(keyword.At, "%s is rejected by some clients; write the schema in place, or share it with a YAML anchor", key)
		default:
			report.Fault(keyword.At, "unknown schema keyword %q; did you mean %q?", key, document.Nearest(key, knownKeywords)[0])
		}
		for _, subschema := range subschemas(keyword) {
			checkKeywords(subschema, report)
		}
	}
}

// checkKeywordValue checks what is published but never reaches the validator, which checks all the rest.
// Clients drop a tool whose schema is not valid.
func checkKeywordValue(keyword *document.Node, report *document.Report) {
	switch keyword.Key {
	case "title", "format", "$comment", "contentEncoding", "contentMediaType":
		if keyword.Kind != document.String {
			report.Fault(keyword.At, "%s must be a string in JSON Schema; write %[1]s: %q", keyword.Key, keyword.Text)
		}
	case "deprecated", "readOnly", "writeOnly":
		if keyword.Kind != document.Bool {
			report.Fault(keyword.At, "%s must be a boolean in JSON Schema; write true or false, without quotes", keyword.Key)
		}
	case "examples":
		if keyword.Kind != document.List {
			report.Fault(keyword.At, "examples must be a list in JSON Schema; write examples: [%s]", keyword.AppendJSON(nil))
		}
	case "enum":
		if keyword.Kind != document.List || len(keyword.Children) == 0 {
			report.Fault(keyword.At, "enum must be a list of at least one value; write enum: [a, b]")
		}
	}
}

func impliedType(keyword string) string {
	switch keyword {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		return TypeNumber
	case "items", "minItems", "maxItems", "uniqueItems":
		return TypeArray
	case "properties", "additionalProperties":
		return TypeObject
	}
	return ""
}
