// Package jq runs jq programs in worker processes.
//
// One line of jq can ask for gigabytes, overflow the stack or spend hours inside a single built-in,
// and Go can neither stop a goroutine nor survive its running out of memory. So programs run in
// copies of this executable, which are started on demand with none of the server's environment, are reused,
// and end when they pass a limit or stand idle.
//
// A [Program] comes from a card, and a [Query] from a model.
package jq

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"github.com/hookcard/hookcard/exec/rawjson"
)

// Program is a card's jq source that compiles.
type Program string

// Compile checks a program. It can reach no environment variable, file or further input.
// variables are the names, without "$", that its [Input] will give.
func Compile(source string, variables ...string) (Program, error) {
	_, _, err := compile(source, variables)
	return Program(source), err
}

func compile(source string, variables []string, options ...gojq.CompilerOption) (*gojq.Query, *gojq.Code, error) {
	query, err := gojq.Parse(source)
	if err != nil {
		return nil, nil, err
	}
	names := []string{"$__now"}
	for _, name := range variables {
		names = append(names, "$"+name)
	}
	now, _ := gojq.Parse("def now: $__now; .")
	query.FuncDefs = append(now.FuncDefs, query.FuncDefs...)
	code, err := gojq.Compile(query, append(options, gojq.WithVariables(names))...)
	return query, code, err
}

// isAssignment reports whether a program is of the form a = b.
func isAssignment(source string) bool {
	query, err := gojq.Parse(source)
	return err == nil && query.Op == gojq.OpAssign
}

// Iterates reports whether the program has an output for each item of something, as .[] | {id} has.
func (p Program) Iterates() bool {
	query, err := gojq.Parse(string(p))
	return err == nil && iterates(query)
}

func iterates(query *gojq.Query) bool {
	term := query.Term
	if term == nil {
		return query.Op == gojq.OpPipe && (iterates(query.Left) || iterates(query.Right))
	}
	return term.Type == gojq.TermTypeQuery && iterates(term.Query) || slices.ContainsFunc(term.SuffixList, func(s *gojq.Suffix) bool { return s.Iter })
}

// AsCondition returns the program so that it does not hold, rather than fails, on input that is no object.
// A card's condition on .ok is thus harmless to its routes that return a list.
func (p Program) AsCondition() Program {
	if p == "" {
		return p
	}
	return "def condition: " + p + "\n; if type == \"object\" then condition else condition? end"
}

// Input is what a program runs on. All JSON in it must be compact.
type Input struct {
	JSON      []byte
	Variables []Variable
	// Now is what jq's now gives. Zero is the present.
	Now time.Time
	// Owner is whose share of the workers is used.
	Owner string
}

// job returns the job of running a program on the input, and its texts. Variables that the program never names are left out.
func (in *Input) job(kind jobKind, program string) (job, [][]byte) {
	j := job{Kind: kind, Program: program, Now: in.Now}
	texts := [][]byte{in.JSON}
	for _, variable := range in.Variables {
		if strings.Contains(program, "$"+variable.Name) {
			j.Variables = append(j.Variables, variable.Name)
			texts = append(texts, variable.JSON)
		}
	}
	return j, texts
}

// Variable is a value that a program reads as $Name.
type Variable struct {
	Name string
	JSON []byte
}

// Run returns the program's output as compact JSON: the value if there is exactly one, else a list of all.
// It may share the input's bytes. A fault of the program is an [*Error].
func (p Program) Run(ctx context.Context, in Input) ([]byte, error) {
	if value, ok := p.followPath(in.JSON); ok {
		return value, nil
	}
	answer, err := workers.ask(ctx, runJob, string(p), in, nil)
	return answer.output, err
}

// Holds reports whether any output of the program is neither false nor null.
func (p Program) Holds(ctx context.Context, in Input) (bool, error) {
	answer, err := workers.ask(ctx, conditionJob, string(p), in, nil)
	return answer.Holds, err
}

// followPath runs a program such as .meta.next, which needs neither a worker nor decoding.
func (p Program) followPath(json []byte) (value []byte, ok bool) {
	path, ok := strings.CutPrefix(string(p), ".")
	if !ok {
		return nil, false
	}
	for name := range strings.SplitSeq(path, ".") {
		if !IsName(name) || json[0] != '{' && json[0] != 'n' {
			return nil, false
		}
		json = rawjson.Member(json, name)
		if json == nil {
			json = []byte("null")
		}
	}
	return json, true
}

// Misses reports whether the program is a path such as .meta.next to a member that json does not have, not even as null.
func (p Program) Misses(json []byte) bool {
	value, isPath := p.followPath(json)
	if !isPath || string(value) != "null" {
		return false
	}
	dot := strings.LastIndexByte(string(p), '.')
	if dot > 0 {
		json, _ = p[:dot].followPath(json)
	}
	return rawjson.Member(json, string(p[dot+1:])) == nil
}

// IsName reports whether text can name a variable, or follow a dot.
func IsName(text string) bool {
	for i, c := range text {
		isLetter := c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		isDigit := '0' <= c && c <= '9'
		if !isLetter && (i == 0 || !isDigit) {
			return false
		}
	}
	return text != ""
}
