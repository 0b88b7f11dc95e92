package jq

import "github.com/hookcard/hookcard/cards/document"

// ProgramAt compiles a card's field, and reports a fault at its line. An empty field gives an empty Program.
func ProgramAt(at document.Position, field, source string, report *document.Report, variables ...string) Program {
	if source == "" {
		return ""
	}
	program, err := Compile(source, variables...)
	if err != nil {
		report.Fault(at, "%s is not a valid jq program: %v; see https://jqlang.org/manual/ for the syntax", field, err)
	}
	return program
}

// ConditionAt is [ProgramAt] for a condition.
func ConditionAt(at document.Position, field, source string, report *document.Report, variables ...string) Program {
	if isAssignment(source) {
		report.Fault(at, "%s assigns with =, which always holds; compare with ==", field)
	}
	return ProgramAt(at, field, source, report, variables...)
}
