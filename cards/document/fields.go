package document

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Field is what a struct's tags say of one key:
//
//	key       its name in a file; a struct field without one is not in files
//	doc       a sentence for editors and the reference
//	enum      the values that it takes, separated by commas
//	like      what other tools call it, for suggestions only
//	min, max  bounds of a number
//	required  for editors; the package that owns the struct words the fault
//	secret    it holds a credential
//	isolate   a fault in one item does not make the whole Faulty
//
// The fields of an embedded struct count as the outer one's.
type Field struct {
	Key, Doc                  string
	Enum, Like                []string
	Min, Max                  *int
	Required, Secret, Isolate bool
	Type                      reflect.Type
	Index                     []int
}

type structInfo struct {
	fields []Field
	byKey  map[string]int // as declared, and folded
	origin []int          // the index of the embedded Origin, or nil
	off    []int          // the index of Switch.Off, or nil
}

var structs sync.Map // reflect.Type to *structInfo

// Fields returns the keys of a struct type, in order.
func Fields(t reflect.Type) []Field { return infoOf(t).fields }

// HasSwitch reports whether a struct type may be written as false.
func HasSwitch(t reflect.Type) bool { return infoOf(t).off != nil }

func infoOf(t reflect.Type) *structInfo {
	cached, _ := structs.Load(t)
	if info, ok := cached.(*structInfo); ok {
		return info
	}
	info := &structInfo{byKey: map[string]int{}}
	for _, f := range reflect.VisibleFields(t) {
		if f.Type == reflect.TypeFor[Origin]() {
			info.origin = f.Index
		}
		if f.Type == reflect.TypeFor[Switch]() {
			info.off = append(slices.Clip(f.Index), 0)
		}
		if key := f.Tag.Get("key"); key != "" {
			info.byKey[key] = len(info.fields)
			info.byKey[Fold(key)] = len(info.fields)
			info.fields = append(info.fields, fieldOf(key, f))
		}
	}
	structs.Store(t, info)
	return info
}

func fieldOf(key string, f reflect.StructField) Field {
	field := Field{Key: key, Doc: f.Tag.Get("doc"), Type: f.Type, Index: f.Index, Min: intTag(f, "min"), Max: intTag(f, "max")}
	if enum := f.Tag.Get("enum"); enum != "" {
		field.Enum = strings.Split(enum, ",")
	}
	if like := f.Tag.Get("like"); like != "" {
		field.Like = strings.Split(like, ",")
	}
	_, field.Required = f.Tag.Lookup("required")
	_, field.Secret = f.Tag.Lookup("secret")
	_, field.Isolate = f.Tag.Lookup("isolate")
	return field
}

func intTag(f reflect.StructField, name string) *int {
	if n, err := strconv.Atoi(f.Tag.Get(name)); err == nil {
		return &n
	}
	return nil
}

func (s *structInfo) find(key string) (int, bool) {
	if i, ok := s.byKey[key]; ok {
		return i, true
	}
	i, ok := s.byKey[Fold(key)]
	return i, ok
}

func (s *structInfo) keys() []string {
	keys := make([]string, len(s.fields))
	for i, field := range s.fields {
		keys[i] = field.Key
	}
	return keys
}

// suggest returns the key that an unknown one probably stands for, or "".
func (s *structInfo) suggest(key string) string {
	for _, field := range s.fields {
		if slices.Contains(field.Like, Fold(key)) {
			return field.Key
		}
	}
	return Suggest(key, s.keys())
}
