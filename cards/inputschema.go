package cards

import (
	"slices"
	"strconv"

	"github.com/hookcard/hookcard/cards/document"
)

// InputSchema returns the JSON Schema of the tool's arguments, in a form that every major client accepts.
// isVariable says which parameters a variable takes away from the model.
func (t *Tool) InputSchema(isVariable func(name string) bool) []byte {
	schema := append(make([]byte, 0, 64+128*len(t.Route.Parameters)), `{"type":"object","properties":{`...)
	var required []byte
	for i := range t.Route.Parameters {
		p := &t.Route.Parameters[i]
		if p.IsFixed() || !p.IsListed() || isVariable(p.Name) {
			continue
		}
		schema = p.appendProperty(appendKey(schema, p.Name))
		if p.IsRequired() {
			required = document.AppendQuoted(append(required, ','), p.Name)
		}
	}
	schema = append(schema, '}')
	if required != nil {
		schema = append(append(append(schema, `,"required":[`...), required[1:]...), ']')
	}
	if t.Route.ExtraArguments != "" {
		schema = append(schema, `,"additionalProperties":true`...)
	}
	return append(schema, '}')
}

// appendKey begins a member of the object that dst ends in.
func appendKey(dst []byte, key string) []byte {
	if dst[len(dst)-1] != '{' {
		dst = append(dst, ',')
	}
	return append(document.AppendQuoted(dst, key), ':')
}

func (p *Parameter) appendProperty(dst []byte) []byte {
	kind := p.Kind()
	switch kind {
	case TypeAny:
		kind = ""
	case TypeFile:
		kind = TypeString
	}
	dst = appendHead(dst, kind, p.description(), p.Schema)
	written := []string{"nullable"}
	if kind == TypeString && len(p.ValidValues) > 0 {
		dst = appendStringEnum(dst, p.ValidValues)
		written = append(written, "enum")
	}
	if value := p.Default(); value.Exists() {
		dst = append(appendKey(dst, "default"), value.Raw...)
		written = append(written, "default")
	}
	return appendKeywords(dst, kind, p.Schema, written)
}

func appendSchema(dst []byte, schema *document.Node) []byte {
	if schema.Kind != document.Map {
		return schema.AppendJSON(dst)
	}
	kind := schema.Member("type").String()
	return appendKeywords(appendHead(dst, kind, schema.Member("description").String(), schema), kind, schema, nil)
}

func appendHead(dst []byte, kind, description string, schema *document.Node) []byte {
	dst = append(dst, '{')
	if kind != "" {
		dst = document.AppendQuoted(appendKey(dst, "type"), kind)
	}
	if enum := schema.Member("enum"); enum != nil && kind != TypeString {
		description = joinGiven(" ", description, oneOf(enum.Children))
	}
	if TakesRelativeTime(schema) && (kind == "" || kind == TypeString) {
		description = joinGiven(" ", withFullStop(description), relativeTimeHint)
	}
	if hasGoOnlyPattern(schema) { // last, as a full stop would read as part of the pattern
		description = joinGiven(" ", description, "Must match "+schema.Member("pattern").Text)
	}
	if description != "" {
		dst = document.AppendQuoted(appendKey(dst, "description"), description)
	}
	return dst
}

func appendStringEnum(dst []byte, values []*document.Node) []byte {
	var texts []string
	seen := make(map[string]bool, len(values)) // some validators refuse a schema that repeats a value
	for _, value := range values {
		if text := value.String(); value.Kind != document.Null && !seen[text] {
			texts = append(texts, text)
			seen[text] = true
		}
	}
	return appendStrings(appendKey(dst, "enum"), texts)
}

// appendKeywords ends a schema with the keywords that are not yet written.
func appendKeywords(dst []byte, kind string, schema *document.Node, written []string) []byte {
	if kind == TypeArray && schema.Member("items") == nil {
		dst = append(appendKey(dst, "items"), "{}"...)
	}
	if schema == nil {
		return append(dst, '}')
	}
	for _, keyword := range schema.Children {
		switch key := keyword.Key; {
		case key == "type" || key == "description" || slices.Contains(written, key):
		case key == "pattern" && hasGoOnlyPattern(schema): // it is in the description
		case key == "nullable": // the card may spell it as yes or "true"
			nullable, _ := document.ParseBool(keyword.String())
			dst = strconv.AppendBool(appendKey(dst, key), nullable)
		case key != "enum":
			dst = AppendKeyword(appendKey(dst, key), keyword, appendSchema)
		case kind == TypeString:
			dst = appendStringEnum(dst, keyword.Children)
		}
	}
	return append(dst, '}')
}

// appendStrings appends texts as a JSON list.
func appendStrings(dst []byte, texts []string) []byte {
	list := document.Node{Kind: document.List}
	for _, text := range texts {
		list.Children = append(list.Children, document.Text(text))
	}
	return list.AppendJSON(dst)
}
