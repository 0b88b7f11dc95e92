package console

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// cardOutline is a card as the form shows it: with its keys in their usual spelling, and where to edit it.
type cardOutline struct {
	Path   []string       `json:"path"`
	Line   int            `json:"line"`
	Value  jsontext.Value `json:"value"` // less its routes
	Routes []routeOutline `json:"routes"`
	// Foreign is set for a Fish Audio tool, whose fields are not the form's.
	Foreign bool `json:"foreign"`
}

type routeOutline struct {
	Path  []string       `json:"path"`
	Line  int            `json:"line"`
	Value jsontext.Value `json:"value"`
}

// outlineOf returns the cards in a masked text, in whatever they are wrapped. A text that does not parse has none.
func outlineOf(masked string) (outlines []cardOutline) {
	documents, _ := document.Parse("", []byte(masked))
	var search func(n *document.Node, path []string)
	search = func(n *document.Node, path []string) {
		switch config := n.Field("config"); {
		case strings.HasPrefix(n.Key, "x-"): // it only holds anchors
		case config.Field("baseUrl") != nil || config.Field("routes") != nil:
			outlines = append(outlines, outlineCard(n, path))
		case n.Field("tool_type") != nil || n.Field("url") != nil && n.Field("arguments") != nil:
			name := document.Encode(&cards.Card{Name: n.Field("name").String()}).AppendJSON(nil)
			outlines = append(outlines, cardOutline{Path: path, Line: n.At.Line, Value: name, Foreign: true, Routes: []routeOutline{{path, n.At.Line, name}}})
		default:
			for i, child := range n.Children {
				step := child.Key
				if n.Kind == document.List {
					step = strconv.Itoa(i)
				}
				search(child, append(slices.Clip(path), step))
			}
		}
	}
	search(&document.Node{Kind: document.List, Children: documents}, nil)
	return outlines
}

func outlineCard(n *document.Node, path []string) cardOutline {
	var card cards.Card
	document.Decode(n, &card, new(document.Report)) // the faults come from the Runner
	outline := cardOutline{Path: path, Line: n.At.Line}
	for i := range card.Config.Routes {
		route := &card.Config.Routes[i]
		outline.Routes = append(outline.Routes, routeOutline{
			Path:  slices.Concat(path, []string{"config", "routes", strconv.Itoa(i)}),
			Line:  route.Node.At.Line,
			Value: document.Encode(route).AppendJSON(nil),
		})
	}
	card.Config.Routes = nil
	outline.Value = document.Encode(&card).AppendJSON(nil)
	return outline
}

// formField is what the form needs to know of one key of a card.
type formField struct {
	Key    string      `json:"key"`
	Doc    string      `json:"doc"`
	Kind   string      `json:"kind"` // text, number, boolean, value, pairs, list, group or groups
	Enum   []string    `json:"enum,omitempty"`
	Secret bool        `json:"secret,omitzero"`
	Fields []formField `json:"fields,omitempty"`
}

func formFields(context.Context, struct{}) ([]formField, error) {
	return fieldsOf(reflect.TypeFor[cards.Card]()), nil
}

func fieldsOf(t reflect.Type) (fields []formField) {
	for _, declared := range document.Fields(t) {
		field := formField{Key: declared.Key, Doc: declared.Doc, Kind: "text", Enum: declared.Enum, Secret: declared.Secret}
		t := declared.Type
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		switch {
		case t == reflect.TypeFor[document.Node]():
			field.Kind = "value"
		case t == reflect.TypeFor[document.Pairs]():
			field.Kind = "pairs"
		case t.Kind() == reflect.Struct:
			field.Kind, field.Fields = "group", fieldsOf(t)
		case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
			field.Kind, field.Fields = "groups", fieldsOf(t.Elem())
		case t.Kind() == reflect.Slice:
			field.Kind = "list"
		case t.Kind() == reflect.Bool:
			field.Kind = "boolean"
		case t.Kind() != reflect.String:
			field.Kind = "number"
		}
		fields = append(fields, field)
	}
	return fields
}
