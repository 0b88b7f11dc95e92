package draft

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

const jsonLines = "application/x-ndjson"

// jsonSlot matches what may stand for a value in a sample's JSON: a mark, {{qty}} or <id>.
var jsonSlot = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(mark().String() + `|\{\{[^{}"\\\n]+\}\}|<[\w. -]+>`)
})

// barePrefix opens the string that carries a slot without quotes through the JSON parser.
const barePrefix = "\uFDD2"

// parseJSON reads JSON values with slots. One that stands outside quotes becomes a node of the kind Unquoted.
func parseJSON(data string) ([]*document.Node, error) {
	var parts []template.Part
	done := 0
	for _, at := range jsonSlot().FindAllStringIndex(data, -1) {
		parts = append(parts, template.Part{Text: data[done:at[0]]}, template.Part{Kind: template.Placeholder, Text: data[at[0]:at[1]]})
		done = at[1]
	}
	parts = append(parts, template.Part{Text: data[done:]})
	quoted := template.QuoteSlots(parts, func(index int, bare bool) string {
		if bare {
			return barePrefix + parts[index].Text
		}
		return parts[index].Text
	})
	values, err := document.ParseJSON("", []byte(quoted))
	if syntax, ok := errors.AsType[document.Problem](err); ok {
		return nil, fmt.Errorf("at line %d, column %d of this data: %s", syntax.Line, syntax.Column, syntax.Message)
	}
	for _, value := range values {
		restoreBareSlots(value)
	}
	return values, err
}

func restoreBareSlots(value *document.Node) {
	value.Key = strings.TrimPrefix(value.Key, barePrefix)
	if text, ok := strings.CutPrefix(value.Text, barePrefix); ok {
		value.Kind = document.Unquoted
		value.Text = text
	}
	for _, child := range value.Children {
		restoreBareSlots(child)
	}
}

func (r *Request) setJSON(data string) error {
	values, err := parseJSON(data)
	switch {
	case err != nil:
		return err
	case len(values) == 0:
		return errors.New("the data is not one JSON value; send one, or give its real Content-Type")
	case len(values) > 1: // Elasticsearch documents its bulk requests so
		r.Note("the data is several JSON values, so it is sent as " + jsonLines)
		r.ContentType = jsonLines
		r.setText(data)
		return nil
	}
	r.SetBody(r.ContentType)
	body := values[0]
	if CutMark(data) == data { // curl -d "$BODY"
		r.setWholeBody(anyJSON)
		return nil
	}
	r.markJSON(body, "")
	switch {
	case body.Kind == document.Map && len(body.Children) == 0:
		r.BodyTemplate = document.Text("{}")
	case r.hasPlainFields(body):
		r.addFields(body)
	case !hasSlot(body):
		r.setWholeBody(r.parameter("", "", body))
	default:
		r.setJSONTemplate(r.open(body, "body"))
	}
	return nil
}

// SetGraphQL makes the body of a GraphQL request. The query is fixed, and the model fills its variables, which are sample JSON.
func (r *Request) SetGraphQL(query, operationName, variables string) error {
	values, err := parseJSON(variables)
	if err != nil {
		return fmt.Errorf("its GraphQL variables: %w", err)
	}
	r.SetBody(cmp.Or(r.ContentType, JSON))
	marked := r.Conceal(r.MarkVariables(query, false), "the query")
	for _, mark := range mark().FindAllString(marked, -1) {
		if p := r.Variable(mark); p != nil {
			p.Escape = "backslash" // a value must not end its string and rewrite the query
		}
	}
	body := tree.Mapping(tree.Named("query", document.Text(marked)))
	if operationName != "" {
		body.Children = append(body.Children, tree.Named("operationName", document.Text(operationName)))
	}
	switch {
	case len(values) > 0 && len(values[0].Children)+len(values[0].Text) > 0:
		r.markJSON(values[0], "")
		body.Children = append(body.Children, tree.Named("variables", r.open(values[0], "variables")))
	case strings.Contains(marked, "$"):
		all := r.Placeholder(cards.Parameter{Key: "variables", Type: cards.TypeObject, Required: new(false), Description: "The variables of the query."})
		body.Children = append(body.Children, tree.Named("variables", document.Text(all)))
	}
	r.setJSONTemplate(body)
	return nil
}

// markJSON marks the variables and credentials in a value, whose name is its list's if it is an item.
// Of a key that is given twice, it keeps the first.
func (r *Request) markJSON(value *document.Node, name string) {
	const shortestPIN = 4 // a shorter number is a count or a flag
	value.Key = r.MarkVariables(value.Key, false)
	switch {
	case value.Kind == document.String:
		value.Text = r.markField(name, value.Text)
	case value.Kind == document.Unquoted:
		value.Text = r.markField(name, value.Text)
		r.typeAsBare(r.Variable(value.Text))
	case value.Kind == document.Number && len(value.Text) >= shortestPIN && IsCredentialField(name, value.Text):
		value.Kind = document.Unquoted
		value.Text = r.markField(name, value.Text)
	case value.Kind == document.Map:
		seen := map[string]bool{}
		value.Children = slices.DeleteFunc(value.Children, func(member *document.Node) bool {
			isRepeat := seen[member.Key]
			seen[member.Key] = true
			return isRepeat
		})
	}
	for _, child := range value.Children {
		r.markJSON(child, cmp.Or(child.Key, name))
	}
}

// typeAsBare gives a variable that stands without quotes the type that its sample value spells in JSON.
func (r *Request) typeAsBare(p *cards.Parameter) {
	if p == nil || p.Type != "" {
		return
	}
	p.Type = cards.TypeAny
	p.Nullable = true
	p.DefaultValue = asJSON(p.DefaultValue)
	p.Example = asJSON(p.Example)
	if sample := cmp.Or(p.DefaultValue, p.Example); sample != nil {
		p.Type = broadTypeOf(sample)
		p.Nullable = false
	}
}

// asJSON returns the value that text spells, or the text itself if it is not JSON. For null it returns nil.
func asJSON(text *document.Node) *document.Node {
	values, err := document.ParseJSON("", []byte(text.String()))
	if err != nil {
		return text
	}
	return cmp.Or(values...)
}

// hasSlot reports whether a value has a mark, or a blank without quotes. Either keeps it from being an example.
func hasSlot(value *document.Node) bool {
	return IsMarked(value.Key) || IsMarked(value.Text) || value.Kind == document.Unquoted || slices.ContainsFunc(value.Children, hasSlot)
}

// hasPlainFields reports whether each member of an object is wholly the model's, or a constant string.
func (r *Request) hasPlainFields(body *document.Node) bool {
	const maxFields = 100
	needsTemplate := func(field *document.Node) bool {
		return field.Key == "" || IsMarked(field.Key) || slices.ContainsFunc(field.Children, hasSlot) ||
			IsMarked(field.Text) && (field.Kind == document.Unquoted || r.holdsParameter(field.Text))
	}
	return body.Kind == document.Map && len(body.Children) <= maxFields && !slices.ContainsFunc(body.Children, needsTemplate)
}

func (r *Request) addFields(body *document.Node) {
	for _, field := range body.Children {
		r.Reserve(field.Key)
	}
	for _, field := range body.Children {
		if IsMarked(field.Text) {
			r.Add(cards.Parameter{Key: field.Key, In: cards.InBody, Value: r.Constant(field.Text)})
		} else {
			r.Add(r.member(field.Key, cards.InBody, field))
		}
	}
}

// member returns the parameter for a part of a JSON body. A null or "" of the sample is never dropped in silence.
func (r *Request) member(key, in string, value *document.Node) cards.Parameter {
	p := r.parameter(key, in, value)
	p.Nullable = value.Kind == document.Null
	switch {
	case p.Nullable && r.Method != http.MethodPatch: // there a null erases what is stored, so the model must give it
		p.Description = "Sent as null unless given."
		p.Required = new(false)
		r.OmitUnfilled = new(false)
	case p.Nullable:
		p.Description = "May be null."
	case value.Kind == document.String && value.Text == "":
		p.Description = `May be "".`
		p.Example = value
	}
	return p
}

// open keeps the marks of a value where they stand, and makes a parameter of each of its members that has none.
func (r *Request) open(value *document.Node, name string) *document.Node {
	if IsMarked(value.Text) {
		return value
	}
	if len(value.Children) == 0 {
		return r.slotFor(value, name)
	}
	for i, child := range value.Children {
		childName := cmp.Or(mark().ReplaceAllString(child.Key, ""), fmt.Sprintf("%s_%d", name, i+1))
		if IsMarked(child.Text) || slices.ContainsFunc(child.Children, hasSlot) {
			value.Children[i] = r.open(child, childName)
		} else {
			value.Children[i] = tree.Named(child.Key, r.slotFor(child, childName))
		}
	}
	return value
}

func (r *Request) slotFor(value *document.Node, name string) *document.Node {
	return &document.Node{Kind: document.Unquoted, Text: r.Placeholder(r.member(name, "", value))}
}

// setJSONTemplate writes a marked value as a tree, which is easier to read, or as text where quotes decide a slot's type.
func (r *Request) setJSONTemplate(body *document.Node) {
	if r.needsText(body) {
		r.BodyTemplate = document.Text(string(r.unmarkJSON(body, document.Number).AppendJSON(nil)))
	} else {
		r.BodyTemplate = r.unmarkJSON(body, document.String)
	}
}

// needsText reports whether a reference stands without quotes, or a variable that is no string stands between them.
func (r *Request) needsText(value *document.Node) bool {
	if value.Kind == document.Unquoted {
		return !r.holdsParameter(value.Text)
	}
	if p := r.Variable(value.Text); p != nil {
		return p.Kind() != cards.TypeString
	}
	return slices.ContainsFunc(value.Children, r.needsText)
}

// unmarkJSON returns a marked value as a template, with each bare slot as a node of this kind. A Number is written without quotes.
func (r *Request) unmarkJSON(value *document.Node, bare document.Kind) *document.Node {
	node := &document.Node{Kind: value.Kind, Key: r.Template(value.Key), Text: r.Template(value.Text)}
	if value.Kind == document.Unquoted {
		node.Kind = bare
	}
	for _, child := range value.Children {
		node.Children = append(node.Children, r.unmarkJSON(child, bare))
	}
	return node
}
