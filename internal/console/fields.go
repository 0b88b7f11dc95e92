package console

import (
	"context"
	"reflect"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// formField is what the form needs to know of one key of a card.
type formField struct {
	Key    string      `json:"key"`
	Doc    string      `json:"doc"`
	Kind   string      `json:"kind"` // text, number, boolean, value, pairs, list, group or groups
	Enum   []string    `json:"enum,omitempty"`
	Secret bool        `json:"secret,omitzero"`
	Fields []formField `json:"fields,omitempty"`
	// Switch says that the group may be written as false.
	Switch bool `json:"switch,omitzero"`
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
			field.Kind = "group"
			field.Fields = fieldsOf(t)
			field.Switch = document.HasSwitch(t)
		case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
			field.Kind = "groups"
			field.Fields = fieldsOf(t.Elem())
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
