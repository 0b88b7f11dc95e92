package cli

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/history"
	"github.com/hookcard/hookcard/exec/redis"
	"github.com/hookcard/hookcard/exec/send"
)

// CardPaths is what a command that takes PATH… embeds. It is exported, as config.Fill skips other fields.
type CardPaths struct {
	Paths          []string `arg:"" optional:"" name:"path" help:"Card files, or folders of them. Default: $HOOKCARD_CARDS."`
	config.Loading `group:"Cards:"`
}

// runnerOptions returns the options that loading needs. A command adds its own before exec.New.
func (a *app) runnerOptions(paths []string, loading config.Loading) (exec.Options, error) {
	options := exec.Options{Mock: loading.Mock, Version: a.version, Log: a.log}
	if len(paths) == 0 {
		paths = filepath.SplitList(loading.Cards)
	}
	if len(paths) == 0 {
		return options, usagef("no cards were named; give a file or folder, or set HOOKCARD_CARDS (hookcard init writes a card)")
	}
	for name := range loading.Var {
		if !template.IsName(name) {
			return options, usagef("--var cannot name %q; use letters, digits, _ . and -", name)
		}
	}
	options.Sources = exec.Sources{Paths: paths, Variables: loading.Var, Agent: loading.Agent}
	options.Scope.ReadOnly = loading.ReadOnly
	for _, glob := range loading.Tools {
		if _, err := path.Match(glob, ""); err != nil {
			return options, usagef("--tools %q is not a pattern; use * and ?, as in check_*", glob)
		}
		options.Scope.Tools = append(options.Scope.Tools, strings.ToLower(strings.TrimSpace(glob)))
	}
	var err error
	options.CallerVariables, err = a.callerVariables(loading)
	if err != nil {
		return options, err
	}
	options.Guard, err = newGuard(loading)
	return options, err
}

func newGuard(loading config.Loading) (*egress.Guard, error) {
	return egress.New(egress.Options{Allow: loading.EgressAllow, HTTPSOnly: loading.HTTPSOnly, Getenv: os.Getenv})
}

// load returns a runner for a command that sends nothing.
func (a *app) load(c CardPaths, listing config.Listing) (*exec.Runner, error) {
	options, err := a.runnerOptions(c.Paths, c.Loading)
	if err != nil {
		return nil, err
	}
	options.Blocking = listing.Blocking
	options.Scope.Search = listing.Search
	return exec.New(options)
}

// open returns a runner with its history and shared state. closeAll waits for its calls, then saves what is pending.
func (a *app) open(options exec.Options, loading config.Loading, state config.State) (runner *exec.Runner, closeAll func(), err error) {
	options.LoginFlags = loginFlags(a.envFile, loading, state)
	var closers []func()
	closeAll = func() {
		for _, closer := range slices.Backward(closers) {
			closer()
		}
	}
	if dir, err := state.Dir(); err != nil {
		a.log.Warn("the history and rotated tokens are not saved", "error", err)
	} else {
		options.Vault = send.NewFileVault(filepath.Join(dir, "tokens"))
		if state.History != "off" {
			log := history.Open(dir, history.Options{Brief: state.History == "brief", Log: a.log})
			options.Observers = append(options.Observers, log)
			closers = append(closers, log.Close)
		}
	}
	if state.Redis != "" {
		shared, err := redis.Open(state.Redis, a.log)
		if err != nil {
			closeAll()
			return nil, nil, err
		}
		options.Limiter = shared
		options.Store = shared
		options.Vault = shared
		closers = append(closers, func() { _ = shared.Close() })
	}
	runner, err = exec.New(options)
	if err != nil {
		closeAll()
		return nil, nil, err
	}
	closers = append(closers, runner.Close)
	return runner, closeAll, nil
}

func faultsOf(runner *exec.Runner) []document.Problem {
	return slices.DeleteFunc(slices.Clone(runner.Problems()), func(problem document.Problem) bool { return problem.Warning })
}

// printProblems writes to stderr, beside a command's real output.
func (a *app) printProblems(problems []document.Problem) {
	for _, problem := range problems {
		fmt.Fprintln(a.stderr, oneLine(problem.Error()))
	}
}
