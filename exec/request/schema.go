package request

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// schema enforces a parameter's schema field. nil allows everything.
type schema struct{ compiled *jsonschema.Schema }

// dateTimeTitle marks the strings that take a relative time. The validator keeps a title, but drops a format.
const dateTimeTitle = "date-time"

// annotations are shown to the model, and constrain nothing.
var annotations = []string{
	"title", "description", "default", "example", "examples", "format", "deprecated", "readOnly", "writeOnly", "$comment",
	"contentEncoding", "contentMediaType", "nullable",
}

func (c *compiler) compileSchema(s *slot) *schema {
	node := s.param.Schema
	if node == nil || node.Kind != document.Map {
		return nil
	}
	if s.kind == cards.TypeString && node.Member("enum") != nil && node.Member("type") == nil {
		typed := *node
		typed.Children = append(slices.Clip(node.Children), &document.Node{Kind: document.String, Key: "type", Text: s.kind})
		node = &typed
	}
	source := string(appendEnforced(nil, node))
	compiled, known := c.env.schemas[source]
	if !known && source != "{}" {
		var err error
		compiled, err = newSchema(source)
		if err != nil {
			c.report.Fault(node.At, "the schema of %s is not valid: %s; correct it", s.name, explain(err))
			return nil
		}
		if c.env.schemas == nil {
			c.env.schemas = map[string]*schema{}
		}
		c.env.schemas[source] = compiled
	}
	if s.fallback.Exists() {
		fallback, problem := compiled.conform(s.fallback, time.Now())
		problem = cmp.Or(problem, compiled.check(fallback))
		if problem != "" {
			c.report.Fault(s.param.At("defaultValue"), "defaultValue %s; correct it or the schema", problem)
		}
	}
	return compiled
}

// appendEnforced writes a schema as the validator needs it: without annotations, and with nullable in JSON Schema's terms.
func appendEnforced(dst []byte, node *document.Node) []byte {
	if node.Kind != document.Map {
		return node.AppendJSON(dst)
	}
	nullable, _ := document.ParseBool(node.Member("nullable").String())
	if nullable {
		dst = append(dst, `{"if":{"type":"null"},"else":`...)
	}
	constraints := *node
	constraints.Children = slices.DeleteFunc(slices.Clone(node.Children), func(keyword *document.Node) bool {
		return slices.Contains(annotations, keyword.Key) || strings.HasPrefix(keyword.Key, "x-")
	})
	if cards.TakesRelativeTime(node) {
		constraints.Children = append(constraints.Children, &document.Node{Kind: document.String, Key: "title", Text: dateTimeTitle})
	}
	dst = constraints.AppendContainer(dst, func(dst []byte, keyword *document.Node) []byte {
		if keyword.Key == "enum" && node.Member("type").String() == cards.TypeString {
			return keyword.AppendContainer(dst, func(dst []byte, value *document.Node) []byte { return document.AppendQuoted(dst, value.Text) })
		}
		return cards.AppendKeyword(dst, keyword, appendEnforced)
	})
	if nullable {
		dst = append(dst, '}')
	}
	return dst
}

func newSchema(source string) (*schema, error) {
	const name = "urn:parameter"
	parsed, err := jsonschema.UnmarshalJSON(strings.NewReader(source))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default one reads local files
	if err := compiler.AddResource(name, parsed); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(name)
	return &schema{compiled}, err
}

func (s *schema) check(v gjson.Result) (problem string) {
	if s == nil {
		return ""
	}
	if hasHugeNumber(v) {
		return "holds a number that is too large or too small to check"
	}
	if err := validate(s.compiled, v); err != nil {
		return "does not fit its schema: " + explain(err)
	}
	return ""
}

func validate(s *jsonschema.Schema, v gjson.Result) error {
	parsed, err := jsonschema.UnmarshalJSON(strings.NewReader(v.Raw))
	if err != nil {
		return err
	}
	return s.Validate(parsed)
}

// hasHugeNumber finds a number such as 1e999999, on which the validator would spend minutes.
func hasHugeNumber(v gjson.Result) bool {
	if v.Type == gjson.String {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBufferString(v.Raw))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return false
		}
		if token.Kind() == '0' {
			if digits, exponent, _ := strings.Cut(strings.ToLower(token.String()), "e"); len(strings.TrimLeft(exponent, "+-0")) > 3 || len(digits) > 1000 {
				return true
			}
		}
	}
}

// explain lists the innermost causes, each with where in the value it lies.
func explain(err error) string {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = invalid.Err
	}
	root, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err.Error()
	}
	var causes []string
	var walk func(e *jsonschema.ValidationError)
	walk = func(e *jsonschema.ValidationError) {
		if len(e.Causes) == 0 && len(causes) < maxProblems {
			causes = appendOnce(causes, fmt.Sprintf("%.300s", strings.TrimPrefix(e.Error(), "at '': ")))
		}
		for _, cause := range e.Causes {
			walk(cause)
		}
	}
	walk(root)
	return strings.Join(causes, ", ")
}
