package cli

import (
	"context"
	"io"
	"log/slog"
	"os"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/internal/demo"
	"github.com/hookcard/hookcard/mcpserver"
)

type demoCommand struct{}

func (*demoCommand) Help() string {
	return `Needs no network and leaves nothing behind. To try the same card in your own client, use serve --demo.

Example:

  hookcard demo`
}

func (*demoCommand) Run(a *app) error {
	sample, err := demo.Start()
	if err != nil {
		return err
	}
	defer sample.Stop()
	var c CardPaths
	if err := pointAt(sample, &c); err != nil {
		return err
	}
	options, err := a.runnerOptions(c.Paths, c.Loading)
	if err != nil {
		return err
	}
	options.Log = slog.New(slog.DiscardHandler)
	runner, err := exec.New(options)
	if err != nil {
		return err
	}
	defer runner.Close()
	server := mcpserver.New(runner, mcpserver.Options{Version: a.version})
	ctx, cancel := context.WithCancel(a.ctx)
	defer cancel()
	go runner.Watch(ctx)
	return sample.Tour(ctx, a.stdout, func(in io.Reader, out io.Writer) error { return server.ServeStdio(ctx, in, out) })
}

// useSample starts the sample API, and adds its card to a command's.
func useSample(c *CardPaths) (stop func(), err error) {
	sample, err := demo.Start()
	if err != nil {
		return nil, err
	}
	if err := pointAt(sample, c); err != nil {
		sample.Stop()
		return nil, err
	}
	return sample.Stop, nil
}

func pointAt(sample *demo.Sample, c *CardPaths) error {
	c.Paths = append(c.Paths, sample.Dir)
	c.EgressAllow += "," + sample.Address
	for name, value := range sample.Variables() {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}
