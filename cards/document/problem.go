package document

import (
	"cmp"
	"fmt"
	"slices"
)

// Position is a place in a file. Lines and columns start at 1, and a column counts characters.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Problem is a fault or a warning. Its message reads "what is wrong; how to fix it".
type Problem struct {
	Position
	Warning bool   `json:"warning"`
	Message string `json:"message"`
}

func (p Problem) Error() string {
	if p.Warning {
		return fmt.Sprintf("%s: warning: %s", p.Position, p.Message)
	}
	return fmt.Sprintf("%s: %s", p.Position, p.Message)
}

// Report collects problems, so that one run shows them all. Its zero value is ready.
type Report struct {
	Problems []Problem
	faults   int
}

// Fault records something that keeps a route, card or file from being used.
func (r *Report) Fault(at Position, format string, args ...any) {
	r.Add(Problem{Position: at, Message: fmt.Sprintf(format, args...)})
}

// Warn records something that is probably a mistake.
func (r *Report) Warn(at Position, format string, args ...any) {
	r.Add(Problem{Position: at, Warning: true, Message: fmt.Sprintf(format, args...)})
}

// Add records problems that were found elsewhere.
func (r *Report) Add(problems ...Problem) {
	for _, p := range problems {
		if !p.Warning {
			r.faults++
		}
	}
	r.Problems = append(r.Problems, problems...)
}

// Faults counts the faults so far. Compare it before and after a step to see whether the step failed.
func (r *Report) Faults() int { return r.faults }

// Sorted returns the problems in file order. A problem that was reported several times appears once.
func (r *Report) Sorted() []Problem {
	sorted := slices.Clone(r.Problems)
	slices.SortFunc(sorted, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(sorted)
}

// Origin ties a decoded struct to the mapping that it came from. Embed it to get it filled.
type Origin struct {
	Node   *Node // nil for a value that was built in code
	Faulty bool  // Decode reported a fault in it
}

// At returns where the named field stands, or where the whole does when that field is absent.
func (o Origin) At(field string) Position {
	if member := o.Node.Field(field); member != nil {
		return member.At
	}
	if o.Node == nil {
		return Position{}
	}
	return o.Node.At
}
