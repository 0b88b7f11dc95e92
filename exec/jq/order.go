package jq

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/rawjson"
)

// keyOrder gives objects back the order that gojq's maps lose. An object with the same names as a
// literal in the program, or else as an object in the reply, gets that one's order. In any other,
// names come in the order in which they were first seen.
type keyOrder struct {
	seed   maphash.Seed
	shapes map[uint64][]string // by the sum of their names' hashes
	ranks  map[string]int      // below zero, so that a name never seen comes last
}

func newKeyOrder() *keyOrder {
	return &keyOrder{seed: maphash.MakeSeed(), shapes: map[uint64][]string{}, ranks: map[string]int{}}
}

func (o *keyOrder) shape(names iter.Seq[string]) (sum uint64) {
	for name := range names {
		sum += maphash.String(o.seed, name)
	}
	return sum
}

// learn notes an order, unless one is known for these names.
func (o *keyOrder) learn(names []string) {
	if o.shapes[o.shape(slices.Values(names))] == nil {
		o.prefer(names)
	}
}

// prefer notes an order, in place of any that is known for these names.
func (o *keyOrder) prefer(names []string) {
	const firstRank = -1 << 30
	o.shapes[o.shape(slices.Values(names))] = slices.Clone(names)
	for _, name := range names {
		if o.ranks[name] == 0 {
			o.ranks[name] = firstRank + len(o.ranks)
		}
	}
}

func (o *keyOrder) names(object map[string]any) []string {
	shape := o.shape(maps.Keys(object))
	if len(o.shapes[shape]) != len(object) {
		o.shapes[shape] = slices.SortedFunc(maps.Keys(object), func(a, b string) int {
			return cmp.Or(cmp.Compare(o.ranks[a], o.ranks[b]), strings.Compare(a, b))
		})
	}
	return o.shapes[shape]
}

// appendJSON writes one of gojq's values as compact JSON.
func (o *keyOrder) appendJSON(out []byte, value any, depth int) (_ []byte, err error) {
	if depth > rawjson.MaxDepth {
		return nil, fmt.Errorf("its output is nested more than %d deep", rawjson.MaxDepth)
	}
	switch value := value.(type) {
	case string:
		return document.AppendQuoted(out, value), nil
	case json.Number:
		return append(out, value...), nil
	case []any:
		out = append(out, '[')
		for i, item := range value {
			if i > 0 {
				out = append(out, ',')
			}
			if out, err = o.appendJSON(out, item, depth+1); err != nil {
				return nil, err
			}
		}
		return append(out, ']'), nil
	case map[string]any:
		out = append(out, '{')
		for i, name := range o.names(value) {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(document.AppendQuoted(out, name), ':')
			if out, err = o.appendJSON(out, value[name], depth+1); err != nil {
				return nil, err
			}
		}
		return append(out, '}'), nil
	}
	scalar, err := gojq.Marshal(value)
	return append(out, scalar...), err
}

// objectLiterals returns the names in each {…} of a program. gojq has no visitor for its syntax tree.
func objectLiterals(query *gojq.Query) (objects [][]string) {
	var visit func(node reflect.Value)
	visit = func(node reflect.Value) {
		switch node.Kind() {
		case reflect.Pointer:
			visit(node.Elem())
		case reflect.Slice:
			for _, item := range node.Seq2() {
				visit(item)
			}
		case reflect.Struct:
			if object, ok := reflect.TypeAssert[gojq.Object](node); ok {
				objects = append(objects, literalNames(object))
			}
			for _, field := range node.Fields() {
				visit(field)
			}
		default:
		}
	}
	visit(reflect.ValueOf(query))
	return objects
}

func literalNames(object gojq.Object) (names []string) {
	for _, member := range object.KeyVals {
		if member.KeyString != nil {
			names = append(names, member.KeyString.Str)
		} else {
			names = append(names, strings.TrimPrefix(member.Key, "$"))
		}
	}
	return names
}
