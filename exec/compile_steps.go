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
	tool   *Tool
	number int    // from 1
	name   string // of its result, or ""

	with, condition, until jq.Program // empty for none
	every                  time.Duration
}

// compileArguments returns a plan that only binds a tool's arguments, for a tool that sends no request of its own.
// It leaves out the card's URL, headers and auth, whose placeholders only the routes with a request need to fill.
func compileArguments(source *cards.Tool, env *request.Environment, report *document.Report) *request.Plan {
	declared := source.Route
	bare := *source
	bare.Card = &cards.Card{StartVariables: source.Card.StartVariables}
	bare.Route = &cards.Route{Origin: declared.Origin, Name: declared.Name, Parameters: slices.Clone(declared.Parameters), Steps: declared.Steps}
	for i := range bare.Route.Parameters {
		bare.Route.Parameters[i].In = cards.InNone
	}
	return request.Compile(&bare, env, report)
}

// compileSteps compiles a tool's programs. linkSteps then gives each step its tool.
func compileSteps(tool *Tool, env *request.Environment, report *document.Report) {
	var names []string
	for i, declared := range tool.Source.Route.Steps {
		name := strings.TrimPrefix(declared.As, "$")
		s := step{
			number:    i + 1,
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
	l := stepLinker{tools: tools, report: report, sizes: map[*Tool]int{}}
	for _, tool := range tools {
		l.link(tool)
	}
}

type stepLinker struct {
	tools  []*Tool
	report *document.Report
	sizes  map[*Tool]int // of the tools that are linked
}

// link returns the number of steps that a call of the tool amounts to. A circle is a fault already, so it ends.
func (l *stepLinker) link(tool *Tool) (size int) {
	if known, isLinked := l.sizes[tool]; isLinked {
		return known
	}
	if tool.Withheld || tool.steps == nil {
		return 1
	}
	route := tool.Source.Route
	before := l.report.Faults()
	for i := range tool.steps {
		declared := &route.Steps[i]
		calledRoute := tool.Source.Card.Route(declared.Call)
		called := l.tools[slices.IndexFunc(l.tools, func(t *Tool) bool { return t.Source.Route == calledRoute })]
		size += l.link(called)
		tool.steps[i].tool = called
		checkStep(tool, called, declared, l.report)
	}
	if size > maxSteps {
		l.report.Fault(route.At("steps"), "the route has over %d steps, counting those of the routes that it calls; split it", maxSteps)
	}
	tool.Withheld = l.report.Faults() > before
	if tool.Withheld {
		return 1
	}
	warnOfUnusedParameters(tool, l.report)
	l.sizes[tool] = size
	return size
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
		if p.IsRequired() && called.request.Accepts(p.Name) && tool.Source.Route.Parameter(p.Name) == nil {
			report.Fault(declared.At("call"), "%q needs %s, and this route has no parameter of that name; add one, or give the step a with", declared.Call, p.Name)
		}
	}
}

// warnOfUnusedParameters finds an argument that would be lost, as when two routes spell its name differently.
func warnOfUnusedParameters(tool *Tool, report *document.Report) {
	route := tool.Source.Route
	for i := range route.Parameters {
		p := &route.Parameters[i]
		mayUse := func(s step) bool {
			return s.with != "" || s.tool.request.Accepts(p.Name) || strings.Contains(string(s.condition), p.Name)
		}
		isComputed := func(other cards.Parameter) bool { return other.Compute != "" }
		if tool.request.Accepts(p.Name) && !slices.ContainsFunc(tool.steps, mayUse) && !slices.ContainsFunc(route.Parameters, isComputed) {
			report.Warn(p.At("name"), "no step's route takes an argument named %s, so its value is lost; spell the two alike, or give a step a with", p.Name)
		}
	}
}
