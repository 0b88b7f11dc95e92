package exec

import (
	"slices"
	"strings"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/result"
)

// maxSteps counts those of nested routes too, so that a person can read them all in one question.
const maxSteps = 100

// step is a compiled cards.Step.
type step struct {
	tool *Tool
	name string // of its result, or ""

	with, condition, until jq.Program // empty for none
	every                  time.Duration
}

// compileArguments returns a plan that only binds a tool's arguments, for a tool that sends no request of its own.
func compileArguments(source *cards.Tool, env *request.Environment, report *document.Report) *request.Plan {
	route := cards.Route{Origin: source.Route.Origin, Name: source.Route.Name, Parameters: slices.Clone(source.Route.Parameters), ReadOnly: &source.ReadOnly}
	for i := range route.Parameters {
		route.Parameters[i].In = cards.InNone
	}
	return request.Compile(cards.NewTool(&cards.Card{StartVariables: source.Card.StartVariables}, &route), env, report)
}

// compileSteps compiles a tool's programs. linkSteps then gives each step its tool.
func compileSteps(tool *Tool, env *request.Environment, report *document.Report) {
	var names []string
	for _, declared := range tool.Source.Route.Steps {
		name := strings.TrimPrefix(declared.As, "$")
		s := step{
			name:      name,
			with:      jq.ProgramAt(declared.At("with"), "with", declared.With, report, names...),
			condition: jq.ConditionAt(declared.At("if"), "if", declared.If, report, names...),
			until:     jq.ConditionAt(declared.At("until"), "until", declared.Until, report, names...),
		}
		if declared.Every != nil {
			s.every = time.Duration(*declared.Every)
		}
		switch {
		case name == "":
		case !jq.IsName(name) || strings.HasPrefix(name, "__") || name == "ENV":
			report.Fault(declared.At("as"), "as is %q, which jq cannot take for a variable; use letters, digits and _, starting with a letter", name)
		case slices.Contains(names, name):
			report.Fault(declared.At("as"), "an earlier step's result is named %s too; give each its own name", name)
		default:
			names = append(names, name)
		}
		tool.steps = append(tool.steps, s)
	}
	tool.run = (*execution).runSteps
	tool.request = compileArguments(tool.Source, env, report)
	tool.result = result.Compile(tool.Source, report, names...)
}

// linkSteps joins the steps of a card's tools to the tools that they call. A fault in one of those withholds the caller too.
func linkSteps(tools []*Tool, report *document.Report) {
	linked := map[*Tool]int{} // to the number of its steps, nested ones included
	var link func(tool *Tool) (size int)
	link = func(tool *Tool) (size int) {
		if known, done := linked[tool]; done || tool.Withheld || tool.steps == nil {
			return max(known, 1)
		}
		before := report.Faults()
		for i := range tool.steps {
			declared := &tool.Source.Route.Steps[i]
			route := tool.Source.Card.Route(declared.Call)
			called := tools[slices.IndexFunc(tools, func(t *Tool) bool { return t.Source.Route == route })]
			size = min(size+link(called), maxSteps+1)
			tool.steps[i].tool = called
			checkStep(tool, called, declared, report)
		}
		if size > maxSteps {
			report.Fault(tool.Source.Route.At("steps"), "the route has over %d steps, counting those of the routes that it calls; split it", maxSteps)
		}
		tool.Withheld = report.Faults() > before
		linked[tool] = size
		return size
	}
	for _, tool := range tools {
		link(tool)
	}
}

func checkStep(tool, called *Tool, declared *cards.Step, report *document.Report) {
	if called.Withheld {
		report.Fault(declared.At("call"), "the step calls %q, which has a fault; fix that route", declared.Call)
		return
	}
	if declared.With != "" {
		return
	}
	for i := range called.Source.Route.Parameters {
		p := &called.Source.Route.Parameters[i]
		if p.IsRequired() && called.request.TakesArgument(p.Name) && tool.Source.Route.Parameter(p.Name) == nil {
			report.Fault(declared.At("call"), "%q needs %s, and this route has no parameter of that name; add one, or give the step a with", declared.Call, p.Name)
		}
	}
}
