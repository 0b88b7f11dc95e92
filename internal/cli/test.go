package cli

import (
	"cmp"
	"fmt"

	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/internal/cardtest"
)

type testCommand struct {
	CardPaths
	Live         bool `help:"Send the requests to the real API."`
	Yes          bool `short:"y" help:"With --live, send writes too."`
	config.State `group:"State:"`
}

func (*testCommand) Help() string {
	return `Mocks answer unless --live is given. Exits with 1 when a test fails or a card has a fault.

Example:

  hookcard test cards`
}

func (c *testCommand) Run(a *app) error {
	if c.Live && c.Mock {
		return usagef("--live sends requests, and --mock (or HOOKCARD_MOCK) forbids that; give one of them")
	}
	options, err := a.runnerOptions(c.Paths, c.Loading)
	if err != nil {
		return err
	}
	options.Blocking = true
	options.Attended = true
	options.Mock = !c.Live
	if options.Mock {
		options.Limiter = cardtest.NoLimits{}
		c.History = "off"
		c.Redis = ""
	}
	runner, closeAll, err := a.open(options, c.Loading, c.State)
	if err != nil {
		return err
	}
	defer closeAll()
	faults := faultsOf(runner)
	a.printProblems(faults)

	passed, failed := 0, 0
	for outcome := range cardtest.Run(a.ctx, runner, cardtest.Options{Live: c.Live, Writes: c.Yes}) {
		name := outcome.Tool + ": " + oneLine(cmp.Or(outcome.Test.Name, "unnamed"))
		if len(outcome.Differences) == 0 {
			passed++
			fmt.Fprintf(a.stdout, "ok    %s\n", name)
			continue
		}
		failed++
		fmt.Fprintf(a.stdout, "FAIL  %s\n", name)
		for _, difference := range outcome.Differences {
			fmt.Fprintf(a.stdout, "      %s\n", oneLine(difference.Error()))
		}
	}
	if passed+failed == 0 {
		fmt.Fprintln(a.stdout, "No route has tests; add them under tests.")
	}
	fmt.Fprintf(a.stdout, "%d passed, %d failed\n", passed, failed)
	if failed > 0 || len(faults) > 0 {
		return errReported
	}
	return nil
}
