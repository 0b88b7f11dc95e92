package jq

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"iter"
	"maps"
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
	ranked int

	learnt       [][]string // each shape in the data once
	learntShapes map[uint64]bool
	inData       map[string]bool
	// recent holds the last shape of each length. The items of a list are alike, and comparing is faster than hashing.
	recent [64][]string
}

const (
	firstDataRank    = -1 << 30
	firstLiteralRank = -1 << 29
)

func newKeyOrder() *keyOrder {
	return &keyOrder{seed: maphash.MakeSeed(), shapes: map[uint64][]string{}, ranks: map[string]int{},
		learntShapes: map[uint64]bool{}, inData: map[string]bool{}}
}

func (o *keyOrder) shape(names iter.Seq[string]) (sum uint64) {
	for name := range names {
		sum += maphash.String(o.seed, name)
	}
	return sum
}

// learn notes the names of an object in the data, and their order unless one is known for them.
func (o *keyOrder) learn(names []string) {
	recent := &o.recent[len(names)%len(o.recent)]
	if slices.Equal(*recent, names) {
		return
	}
	*recent = append((*recent)[:0], names...)
	shape := o.shape(slices.Values(names))
	if o.learntShapes[shape] {
		return
	}
	o.learntShapes[shape] = true
	names = slices.Clone(names)
	o.learnt = append(o.learnt, names)
	if o.shapes[shape] == nil {
		o.shapes[shape] = names
	}
	for _, name := range names {
		o.inData[name] = true
		o.rank(name, firstDataRank)
	}
}

// prefer notes the order of a literal in the program.
func (o *keyOrder) prefer(names []string) {
	o.shapes[o.shape(slices.Values(names))] = names
	for _, name := range names {
		o.rank(name, firstLiteralRank)
	}
}

// rank places a name after those of its kind that were seen before it.
func (o *keyOrder) rank(name string, first int) {
	if known := o.ranks[name]; known == 0 || first == firstDataRank && known >= firstLiteralRank {
		o.ranked++
		o.ranks[name] = first + o.ranked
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
			out, err = o.appendJSON(out, item, depth+1)
			if err != nil {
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
			out, err = o.appendJSON(out, value[name], depth+1)
			if err != nil {
				return nil, err
			}
		}
		return append(out, '}'), nil
	}
	scalar, err := gojq.Marshal(value)
	return append(out, scalar...), err
}
