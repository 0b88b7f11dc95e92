package curl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// bare opens the string that stands in for a variable outside quotes, as in {"count": $N}.
const bare = "\uFDD2"

const jsonLines = "application/x-ndjson"

func (r *request) addJSON(data string) error {
	r.SetBody(r.ContentType)
	if draft.CutMark(data) == data { // -d "$BODY"
		r.setWholeBody(cards.Parameter{Type: cards.TypeAny, Description: "The JSON to send."})
		return nil
	}
	values, err := document.ParseJSON("", []byte(quoteBareMarks(data)))
	if syntax, ok := errors.AsType[document.Problem](err); ok {
		return r.data[0].problem("at line %d, column %d of this data: %s", syntax.Line, syntax.Column, syntax.Message)
	} else if len(values) > 1 { // Elasticsearch documents its bulk requests so
		r.Note("the data is several JSON values, so it is sent as " + jsonLines)
		r.ContentType = jsonLines
		r.addText(data)
		return nil
	} else if err != nil || len(values) != 1 {
		return r.data[0].problem("the data is not one JSON value; send one, or give its real Content-Type")
	}
	body := values[0]
	r.concealJSON(body, "")
	switch {
	case hasPlainFields(body) && !hasBare(body):
		r.addFields(body)
	case !isMarked(body):
		r.setWholeBody(r.parameter("", "", body))
	case !hasBare(body):
		r.BodyTemplate = r.template(body, "body", document.String)
	default:
		r.BodyTemplate = document.Text(string(r.template(body, "body", document.Number).AppendJSON(nil)))
	}
	return nil
}

func quoteBareMarks(data string) string {
	var out strings.Builder
	inString := false
	for i := 0; i < len(data); i++ {
		switch mark := draft.CutMark(data[i:]); {
		case mark != "" && !inString:
			out.WriteString(`"` + bare + mark + `"`)
			i += len(mark) - 1
		case data[i] == '\\' && i+1 < len(data):
			out.WriteString(data[i : i+2])
			i++
		default:
			inString = inString != (data[i] == '"')
			out.WriteByte(data[i])
		}
	}
	return out.String()
}

// concealJSON marks the credentials in a value, whose name is its list's if it is an item. Of a key that is given twice, it keeps the first.
func (r *request) concealJSON(value *document.Node, name string) {
	const shortestPIN = 4 // a shorter number is a count or a flag
	switch {
	case value.Kind == document.String:
		value.Text = r.concealField(name, value.Text)
	case value.Kind == document.Number && len(value.Text) >= shortestPIN && draft.IsCredentialField(name, value.Text):
		value.Kind, value.Text = document.String, bare+r.concealField(name, value.Text)
	case value.Kind == document.Map:
		seen := map[string]bool{}
		value.Children = slices.DeleteFunc(value.Children, func(member *document.Node) (isRepeat bool) {
			isRepeat, seen[member.Key] = seen[member.Key], true
			return isRepeat
		})
	}
	for _, child := range value.Children {
		r.concealJSON(child, cmp.Or(child.Key, name))
	}
}

func hasBare(value *document.Node) bool {
	return strings.HasPrefix(value.Text, bare) || slices.ContainsFunc(value.Children, hasBare)
}

func isMarked(value *document.Node) bool {
	return draft.IsMarked(value.Key) || draft.IsMarked(value.Text) || slices.ContainsFunc(value.Children, isMarked)
}

// hasPlainFields reports whether each member of an object is wholly the model's or wholly fixed.
func hasPlainFields(body *document.Node) bool {
	const maxFields = 100
	return body.Kind == document.Map && len(body.Children) <= maxFields && !slices.ContainsFunc(body.Children, func(field *document.Node) bool {
		return field.Key == "" || draft.IsMarked(field.Key) || !field.IsScalar() && isMarked(field)
	})
}

func (r *request) addFields(body *document.Node) {
	for _, field := range body.Children {
		r.Reserve(field.Key)
	}
	for _, field := range body.Children {
		if isMarked(field) {
			r.Add(cards.Parameter{Key: field.Key, In: cards.InBody, Value: r.Constant(field.Text)})
		} else {
			r.Add(r.parameter(field.Key, cards.InBody, field))
		}
	}
}

// template keeps the variables of a value where they stand, and gives each part without one to the model.
// A slot is a node of the given kind: a String for a template that stays a tree, a Number for one that becomes text.
func (r *request) template(value *document.Node, name string, slot document.Kind) *document.Node {
	switch {
	case strings.HasPrefix(value.Text, bare) && draft.CutMark(value.Text[len(bare):]) == value.Text[len(bare):]:
		return &document.Node{Kind: slot, Text: r.Template(value.Text[len(bare):])}
	case draft.IsMarked(value.Text):
		return r.Constant(value.Text)
	case !slices.ContainsFunc(value.Children, isMarked):
		return &document.Node{Kind: slot, Text: r.Template(r.Placeholder(r.parameter(name, "", value)))}
	}
	branch := &document.Node{Kind: value.Kind}
	for i, child := range value.Children {
		childName := cmp.Or(child.Key, fmt.Sprintf("%s_%d", name, i+1))
		branch.Children = append(branch.Children, tree.Named(r.Template(child.Key), r.template(child, childName, slot)))
	}
	return branch
}
