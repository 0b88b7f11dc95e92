package cli

import (
	"cmp"
	"context"
	"fmt"
	"os/signal"
	"syscall"

	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/internal/pace"
	"github.com/hookcard/hookcard/mcpserver"
)

const (
	defaultMaxInFlight = 1024
	// manyTools is where a list starts to crowd a model's context.
	manyTools = 100
)

type serveCommand struct {
	CardPaths
	Demo           bool `var:"HOOKCARD_DEMO" help:"Serve the sample card, against a built-in sample API."`
	config.Listing `group:"Cards:"`
	config.State   `group:"State:"`
	config.Server  `group:"Server:"`
}

func (*serveCommand) Help() string {
	return `Cards are reloaded as they are saved. Private addresses are refused unless AGENT_EGRESS_ALLOW lists them.
With --http, HOOKCARD_TOKEN demands that bearer token.

Examples:

  hookcard serve cards --env-file .env
  hookcard serve cards --http 8080`
}

func (c *serveCommand) Run(a *app) error {
	signal.Ignore(syscall.SIGPIPE) // a client that dies must not end the writes that are in flight
	if c.MaxInFlight < 0 {
		return usagef("--max-in-flight is %d; give a number from 1 up", c.MaxInFlight)
	}
	if c.Demo {
		stop, err := useSample(&c.CardPaths)
		if err != nil {
			return err
		}
		defer stop()
	}
	if c.HTTP != "" {
		c.History = cmp.Or(c.History, "brief")
		c.MaxInFlight = cmp.Or(c.MaxInFlight, defaultMaxInFlight)
	}
	options, serve, err := c.transport(a)
	if err != nil {
		return err
	}
	options.Blocking = c.Blocking
	options.Scope.Search = c.Search
	options.MaxInFlight = c.MaxInFlight
	serverOptions := mcpserver.Options{Version: a.version, Log: a.log}

	telemetry, err := a.startTelemetry(c.Metrics, &options, &serverOptions)
	if err != nil {
		return err
	}
	defer telemetry.stop()
	runner, closeAll, err := a.open(options, c.Loading, c.State)
	if err != nil {
		return err
	}
	defer closeAll()
	telemetry.follow(runner)
	if err := c.report(a, runner); err != nil {
		return err
	}

	server := mcpserver.New(runner, serverOptions)
	watching, stopWatching := context.WithCancel(a.ctx)
	defer stopWatching()
	go runner.Watch(watching)
	go pace.FollowLoad() // it waits for any collection to end, as the first request must not
	return serve(server)
}

func (c *serveCommand) report(a *app, runner *exec.Runner) error {
	runner.LogProblems()
	if faults := len(faultsOf(runner)); faults > 0 && c.Strict {
		return fmt.Errorf("the cards have %s, and --strict allows none", count(faults, "fault"))
	}
	tools := len(runner.Tools(nil).Tools)
	a.log.Info("cards loaded", "tools", tools, "files", len(runner.Files()))
	if tools > manyTools && !c.Search {
		a.log.Info("this many tools crowd a model's context; --search offers three that stand for all")
	}
	return nil
}
