//go:build linux

// Command bench measures hookcard beside other MCP servers that turn HTTP routes into tools. See README.md.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/alecthomas/kong"
)

const ours = "hookcard"

type options struct {
	Binary     string        `type:"existingfile" help:"The hookcard to measure. Without it, this checkout is built."`
	Peers      []string      `default:"toolbox,ivotoby" help:"Subjects to compare with: toolbox, ivotoby, fastmcp, or '' for none."`
	Workloads  []string      `default:"get,post,report,slow,start,jobs" enum:"get,post,report,slow,start,jobs" help:"Any of ${enum}."`
	Transports []string      `default:"stdio,http" enum:"stdio,http" help:"Any of ${enum}."`
	Rounds     int           `default:"5" help:"Rounds; the subjects take turns within each."`
	Window     time.Duration `default:"1s" help:"How long one subject is loaded in one round."`
	SlowLimit  time.Duration `default:"3s" help:"How long to wait for the 200 slow calls."`
	JSON       string        `placeholder:"FILE" help:"Also write every sample to this file."`
}

func main() {
	var o options
	command := kong.Parse(&o, kong.Name("bench"), kong.Description("Measures hookcard beside its peers."))
	command.FatalIfErrorf(run(o))
}

func run(o options) error {
	if o.Rounds < 1 {
		return fmt.Errorf("--rounds is %d; it must be at least 1", o.Rounds)
	}
	up, err := startUpstream()
	if err != nil {
		return err
	}
	defer up.close()
	if o.Binary == "" {
		o.Binary = filepath.Join(up.dir, ours)
		// As releases are built.
		if err := prepare("env", "CGO_ENABLED=0", "go", "build", "-trimpath", "-ldflags=-s -w", "-o", o.Binary, "github.com/hookcard/hookcard"); err != nil {
			return err
		}
	}

	b := bench{options: o, upstream: up}
	for _, name := range append([]string{ours}, o.Peers...) {
		if err := b.addSubject(name); err != nil {
			return err
		}
	}
	for _, transport := range o.Transports {
		b.run(transport)
	}

	b.results.printTable(os.Stdout)
	if o.JSON != "" {
		if err := b.results.writeJSON(o.JSON); err != nil {
			return err
		}
	}
	return b.results.printVersus(os.Stdout)
}

func (b *bench) addSubject(name string) error {
	if slices.Contains(b.results.Subjects, name) {
		return fmt.Errorf("%s is named twice", name)
	}
	s, err := loadSubject(name)
	if err != nil {
		return err
	}
	if name == ours {
		s.Command = b.Binary
	}
	b.subjects = append(b.subjects, s)
	b.results.Subjects = append(b.results.Subjects, name)
	return s.locate()
}
