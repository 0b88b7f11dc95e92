package elevenlabs

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// field is a property of a path, a query or a body.
type field struct {
	name     string
	required bool
	node     *document.Node
}

// fields returns the properties of a schema, or of a bare list or mapping of them, less those that are never sent.
func fields(schema *document.Node) (found []field) {
	properties := schema
	if nested := schema.Member("properties"); nested != nil && !nested.Member("type").IsScalar() || schema.Member("type").IsScalar() {
		properties = nested
	}
	required := map[string]bool{}
	seen := map[string]bool{"": true}
	for _, name := range tree.Texts(schema, "required") {
		required[name] = true
	}
	for _, node := range cmp.Or(properties, tree.List()).Children {
		name := cmp.Or(node.Key, tree.Text(node, "id"), tree.Text(node, "name"))
		if node.Kind == document.Map && !seen[name] && !tree.IsTrue(node, "is_omitted") {
			found = append(found, field{name, tree.IsTrue(node, "required") || required[name], node})
			seen[name] = true
		}
	}
	return found
}

func (f field) kind() string {
	for _, kind := range tree.Texts(f.node, "type") {
		if slices.Contains([]string{cards.TypeString, cards.TypeNumber, cards.TypeInteger, cards.TypeBoolean, cards.TypeArray, cards.TypeObject}, kind) {
			return kind
		}
	}
	switch {
	case f.node.Member("properties").String() != "":
		return cards.TypeObject
	case f.node.Member("items").String() != "":
		return cards.TypeArray
	}
	return cards.TypeString
}

// source returns a member that says where the value comes from. The dashboard keeps those that value_type has overruled.
func (f field) source(key, valueType string) *document.Node {
	if chosen := tree.Text(f.node, "value_type"); f.node.Member(key).String() == "" || chosen != "" && chosen != valueType {
		return nil
	}
	return f.node.Member(key)
}

func (f field) constant() *document.Node { return f.source("constant_value", "constant") }

func (f field) variable() string {
	if name := f.source("dynamic_variable", "dynamic_variable"); name != nil || !tree.IsTrue(f.node, "is_system_provided") {
		return name.String()
	}
	return f.name
}

func (f field) isFixed() bool { return f.constant() != nil || f.variable() != "" }

func (f field) children() []field {
	if f.kind() != cards.TypeObject || f.node.Member("properties") == nil {
		return nil
	}
	return fields(f.node)
}

func (f field) item() field { return field{name: f.name, node: f.node.Member("items")} }

// holdsFixed reports whether the field is fixed, or is an object with a fixed member at any depth.
func (f field) holdsFixed() bool {
	return f.isFixed() || slices.ContainsFunc(f.children(), field.holdsFixed)
}

// hidesVariable reports whether a variable stands in the items of a list, which are all the model's to write.
func (f field) hidesVariable(inList bool) bool {
	if f.isFixed() {
		return inList && (f.constant() == nil || draft.HoldsCredential(tree.Mapping(tree.Named(f.name, f.constant()))))
	}
	return f.node.Member("items") != nil && f.item().hidesVariable(true) ||
		slices.ContainsFunc(f.children(), func(child field) bool { return child.hidesVariable(inList) })
}

func (c *converter) parameter(f field, in string) cards.Parameter {
	p := cards.Parameter{Key: f.name, In: in, Type: f.kind()}
	if f.isFixed() {
		p.Value = c.fixedValue(f)
		if _, fits := cards.ConvertNode(p.Type, p.Value); !fits && f.constant().String() == p.Value.String() {
			p.Type = "" // it is sent as it is written
		}
		return p
	}
	p.Required = &f.required
	for _, keyword := range schemaOf(f).Children {
		switch keyword.Key {
		case "type":
		case "description":
			p.Description = keyword.Text
		case "enum":
			p.ValidValues = keyword.Children
		default:
			p.Schema = tree.Mapping(append(p.Schema.Members(), keyword)...)
		}
	}
	return p
}

func (c *converter) fixedValue(f field) *document.Node {
	if f.constant() == nil {
		return c.Constant(c.variable(f.variable(), false, draft.IsCredentialField(f.name, "")))
	}
	return c.constantValue(f.name, inType(f.kind(), f.constant()))
}

func (c *converter) constantValue(name string, value *document.Node) *document.Node {
	if value.Kind == document.String {
		isCredential := draft.IsCredentialField(name, value.Text)
		marked := c.Conceal(c.markVariables(value.Text, false, isCredential), name)
		if isCredential {
			marked = c.ConcealNamed(name, marked, name)
		}
		return c.Constant(marked)
	}
	copied := &document.Node{Kind: value.Kind, Text: value.Text}
	for _, child := range value.Children {
		copied.Children = append(copied.Children, tree.Named(c.Template(child.Key), c.constantValue(child.Key, child)))
	}
	return copied
}

// inType returns a value in the field's type, as the dashboard stores each as text.
func inType(kind string, value *document.Node) *document.Node {
	if converted, ok := cards.ConvertNode(kind, value); ok {
		if parsed, err := document.ParseJSON("", []byte(converted.Raw)); err == nil && len(parsed) == 1 {
			return parsed[0]
		}
	}
	return value
}

// schemaOf returns the JSON Schema of what the model writes. There, a constant can only be the one value allowed.
func schemaOf(f field) *document.Node {
	schema := tree.Mapping()
	add := func(key string, value *document.Node) {
		if value.Text != "" || len(value.Children) > 0 {
			schema.Children = append(schema.Children, tree.Named(key, value))
		}
	}
	add("type", document.Text(f.kind()))
	add("description", document.Text(draft.Redact(strings.TrimSpace(tree.Text(f.node, "description")))))
	enum := tree.List()
	for _, value := range tree.Items(cmp.Or(f.constant(), f.node.Member("enum"))) {
		if _, ok := cards.ConvertNode(f.kind(), value); ok && value.String() != "" {
			enum.Children = append(enum.Children, inType(f.kind(), value))
		}
	}
	add("enum", enum)
	if f.kind() == cards.TypeArray && len(f.node.Member("items").Members()) > 0 {
		add("items", schemaOf(f.item()))
	}
	properties := tree.Mapping()
	required := tree.List()
	for _, child := range f.children() {
		properties.Children = append(properties.Children, tree.Named(child.name, schemaOf(child)))
		if child.required || child.isFixed() {
			required.Children = append(required.Children, document.Text(child.name))
		}
	}
	add("properties", properties)
	add("required", required)
	return schema
}

func (c *converter) addBody() error {
	body := field{name: "body", required: true, node: c.api.Member("request_body_schema")}
	if len(body.node.Members()) == 0 || c.Method == http.MethodGet {
		c.SetBody("")
		return nil
	}
	if body.hidesVariable(false) {
		return errors.New("a dynamic variable or a credential stands in the items of a list, and a card cannot put it among what the model writes")
	}
	contentType := cmp.Or(tree.Text(c.api, "content_type"), c.ContentType, draft.JSON)
	if err := c.AddHeader("Content-Type", contentType); err != nil {
		return err
	}
	if !draft.IsJSON(c.ContentType) && draft.MediaType(c.ContentType) != draft.Form {
		return fmt.Errorf("its body is %s, and ElevenLabs tools send JSON or a form", c.ContentType)
	}
	c.SetBody(c.ContentType)
	members := body.children()
	isNested := func(f field) bool { return f.holdsFixed() && !f.isFixed() }
	switch {
	case body.kind() == cards.TypeArray || slices.ContainsFunc(members, isNested):
		c.BodyTemplate = c.template(body)
	default:
		for _, f := range members {
			c.Reserve(f.name)
		}
		for _, f := range members {
			c.Add(c.parameter(f, cards.InBody))
		}
	}
	return nil
}

// template opens up the objects that hold a fixed value, so that the model sees only the rest of them.
func (c *converter) template(f field) *document.Node {
	if !f.holdsFixed() || f.isFixed() {
		return c.Constant(c.Placeholder(c.parameter(f, "")))
	}
	object := tree.Mapping()
	for _, child := range f.children() {
		child.required = child.required && f.required
		object.Children = append(object.Children, tree.Named(c.Template(child.name), c.template(child)))
	}
	return object
}
