// Package cardtest runs the tests that stand on routes.
package cardtest

import (
	"context"
	"iter"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec"
)

// Options say how far the tests may go. With the zero value, mocks answer.
type Options struct {
	Live   bool // send to the real API
	Writes bool // with Live, send writes and what requires approval too
}

// Outcome is one test's. It passed if it has no differences.
type Outcome struct {
	Tool        string
	Test        *cards.Test
	Differences []document.Problem
}

// NoLimits is the limiter for tests on mocks, which are not to fail for their number.
type NoLimits struct{}

// Admit implements [exec.Limiter].
func (NoLimits) Admit(context.Context, []exec.Window) (time.Duration, error) { return 0, nil }

// Run runs the tests of every tool, in order.
func Run(ctx context.Context, runner *exec.Runner, options Options) iter.Seq[Outcome] {
	return func(yield func(Outcome) bool) {
		view := runner.Tools(nil)
		for _, tool := range runner.Catalog() {
			if !view.CanTest(tool) {
				continue
			}
			for i := range tool.Source.Route.Tests {
				test := &tool.Source.Route.Tests[i]
				var report document.Report
				run(ctx, runner, tool, test, options, &report)
				if !yield(Outcome{tool.Name, test, report.Problems}) {
					return
				}
			}
		}
	}
}

func run(ctx context.Context, runner *exec.Runner, tool *exec.Tool, test *cards.Test, options Options, report *document.Report) {
	if options.Live && !options.Writes && (!tool.ReadOnly || tool.NeedsApproval) {
		report.Fault(test.At("name"), "not run, as it would change real data or needs approval; add --yes to send it")
		return
	}
	arguments := typedArguments(tool.Source.Route, test.Arguments)
	call := runner.PrepareTest(tool, arguments, options.Live, test.Mock)
	c := comparison{test: test, report: report}
	c.request(call.Request(), call.Preview())
	call.Approve()
	c.result(runner.Do(ctx, call))
}

// typedArguments lets a card write a string argument without quotes, as it can everywhere else.
func typedArguments(route *cards.Route, arguments *document.Node) []byte {
	if arguments == nil {
		return nil
	}
	if arguments.Kind != document.Map {
		return arguments.AppendJSON(nil)
	}
	return arguments.AppendContainer(nil, func(dst []byte, argument *document.Node) []byte {
		if p := route.Parameter(argument.Key); p != nil && p.Kind() == cards.TypeString && argument.IsScalar() {
			return document.AppendQuoted(dst, argument.Text)
		}
		return argument.AppendJSON(dst)
	})
}
