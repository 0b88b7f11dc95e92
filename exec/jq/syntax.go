package jq

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
)

// syntax is what a program's text says of the members that it builds and reads.
type syntax struct {
	objects [][]string // the names in each {…}
	reads   []string   // members that it reads before it has built one of that name
	// computesNames is set when it can make members out of text, as from_entries does.
	computesNames bool
	literals      []string

	built         map[string]bool
	computesIndex bool
}

// membersOf holds the members in the results of jq's own functions.
var membersOf = map[string][]string{
	"to_entries":   {"key", "value"},
	"with_entries": {"key", "value"},
	"match":        {"offset", "length", "string", "captures", "name"},
}

var nameMakers = []string{"from_entries", "with_entries", "fromjson", "INDEX", "setpath", "capture", "sub", "gsub"}

func readSyntax(query *gojq.Query) *syntax {
	s := &syntax{built: map[string]bool{}}
	s.visit(reflect.ValueOf(query))
	return s
}

// visit goes through the program in the order in which it runs. gojq has no visitor for its syntax tree.
func (s *syntax) visit(node reflect.Value) {
	switch node.Kind() {
	case reflect.Slice:
		for _, item := range node.Seq2() {
			s.visit(item)
		}
	case reflect.Pointer:
		if !node.IsNil() {
			s.visitNode(node)
		}
	default:
	}
}

func (s *syntax) visitFields(node reflect.Value) {
	for _, field := range node.Elem().Fields() {
		s.visit(field)
	}
}

func (s *syntax) visitNode(node reflect.Value) {
	switch n := node.Interface().(type) {
	case *gojq.Query:
		s.visitQuery(n)
		return
	case *gojq.Object:
		s.visitObject(n)
		return
	case *gojq.Func:
		s.visitFunc(n)
		return
	case *gojq.Index:
		name := indexName(n)
		s.read(name)
		s.computesIndex = s.computesIndex || name == ""
	case *gojq.PatternObject:
		s.read(keyName(n.Key, n.KeyString))
	case *gojq.String:
		s.literals = append(s.literals, n.Str)
	}
	s.visitFields(node)
}

func (s *syntax) read(name string) {
	if name != "" && !s.built[name] && !slices.Contains(s.reads, name) {
		s.reads = append(s.reads, name)
	}
}

func (s *syntax) visitQuery(query *gojq.Query) {
	s.visit(reflect.ValueOf(query.Term))
	switch query.Op {
	case gojq.OpAssign, gojq.OpUpdateAdd, gojq.OpUpdateAlt:
		s.visit(reflect.ValueOf(query.Right))
		target := readSyntax(query.Left)
		s.build(target.reads)
		s.computesNames = s.computesNames || target.computesIndex
	default:
		s.visit(reflect.ValueOf(query.Left))
		s.visit(reflect.ValueOf(query.Patterns))
		s.visit(reflect.ValueOf(query.Right))
	}
	// Last, as a function may be called on anything that the rest has built.
	s.visit(reflect.ValueOf(query.FuncDefs))
}

func (s *syntax) build(names []string) {
	for _, name := range names {
		s.built[name] = true
	}
}

func (s *syntax) visitObject(object *gojq.Object) {
	var names []string
	for _, member := range object.KeyVals {
		name := keyName(member.Key, member.KeyString)
		names = append(names, name)
		s.computesNames = s.computesNames || name == ""
		if member.Val == nil && !strings.HasPrefix(member.Key, "$") { // {id} is {id: .id}
			s.read(name)
		}
		s.visitFields(reflect.ValueOf(member))
	}
	s.objects = append(s.objects, names)
	s.build(names)
}

func (s *syntax) visitFunc(function *gojq.Func) {
	s.build(membersOf[function.Name])
	s.computesNames = s.computesNames || slices.Contains(nameMakers, function.Name)
	if function.Name == FunctionCall || function.Name == FunctionCallAll {
		before := maps.Clone(s.built)
		defer func() { s.built = before }() // a call's arguments are not in its result
	}
	s.visit(reflect.ValueOf(function.Args))
}

// indexName returns the name in .a, ."a" or .["a"], and "" for any other index.
func indexName(index *gojq.Index) string {
	if start := index.Start; start != nil && start.Term != nil && start.Term.Type == gojq.TermTypeString {
		return keyName("", start.Term.Str)
	}
	return keyName(index.Name, index.Str)
}

// keyName returns "" for a name that is computed.
func keyName(bare string, quoted *gojq.String) string {
	if quoted != nil {
		return quoted.Str
	}
	return strings.TrimPrefix(bare, "$")
}
