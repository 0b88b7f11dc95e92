// Package cli holds the commands, a file each. It is the only place where the parts are wired together.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/hookcard/hookcard/config"
)

type command struct {
	name    string
	grammar interface{ Help() string } // its flags, and a Run method
	summary string
}

func commands() []command {
	return []command{
		{"serve", new(serveCommand), "Serve cards as MCP tools, over stdio or HTTP."},
		{"check", new(checkCommand), "Report the faults and warnings of cards. Sends nothing."},
		{"list", new(listCommand), "List the tools that cards make."},
		{"call", new(callCommand), "Make one call, or show its request."},
		{"login", new(loginCommand), "Sign in to a card's API as a person."},
		{"logout", new(logoutCommand), "Forget the tokens of that login."},
		{"search", new(searchCommand), "Find tools as a model would."},
		{"query", new(queryCommand), "Run a jq program over read tools, as a model would."},
		{"test", new(testCommand), "Run the tests that routes have."},
		{"history", new(historyCommand), "Show recent calls, or follow them."},
		{"console", new(consoleCommand), "Build, test and watch tools in a browser."},
		{"demo", new(demoCommand), "Watch an MCP client list, call and reload a sample card."},
		{"init", new(initCommand), "Write a starter card."},
		{"import", new(importCommand), "Make a card from OpenAPI, a Postman collection, a curl command or an ElevenLabs tool."},
		{"install", new(installCommand), "Add hookcard to an MCP client's settings."},
		{"key", new(keyCommand), "Print a new client key, and its line for the clients file."},
		{"schema", new(schemaCommand), "Print the JSON Schema of cards, for editors."},
		{"completion", new(completionCommand), "Print the script that completes commands and flags in a shell."},
		{"version", new(versionCommand), "Print the version."},
	}
}

// everyCommand holds the flags that all commands take.
type everyCommand struct {
	config.Process `group:"Flags of every command:"`
}

// app is what every command is given.
type app struct {
	ctx            context.Context // ends on SIGINT or SIGTERM
	version        string
	envFile        string
	stdin          *os.File
	stdout, stderr io.Writer
	log            *slog.Logger
}

// usageError makes the process exit with 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported makes the process exit with 1, when the command has already said why.
var errReported = errors.New("reported")

// Main runs a command line, and returns the exit code.
func Main(version string, args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second signal kills

	a := &app{ctx: ctx, version: resolveVersion(version), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	err := a.run(args)
	switch _, wrongUsage := errors.AsType[usageError](err); {
	case err == nil:
		return 0
	case wrongUsage:
		fmt.Fprintf(a.stderr, "hookcard: %v\n", err)
		return 2
	case !errors.Is(err, errReported):
		fmt.Fprintf(a.stderr, "hookcard: %v\n", err)
	}
	return 1
}

// newParser knows only the named command, if there is one, as reading the flags of all would slow every start.
func newParser(shared *everyCommand, name string) *kong.Kong {
	options := []kong.Option{
		kong.Name("hookcard"),
		kong.Description("hookcard turns the routes of an HTTP API, described in a card file, into MCP tools."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, WrapUpperBound: 120}),
		kong.ValueFormatter(helpWithVariable),
	}
	known := commands()
	if i := slices.IndexFunc(known, func(c command) bool { return c.name == name }); i >= 0 {
		known = known[i : i+1]
	}
	for _, c := range known {
		options = append(options, kong.DynamicCommand(c.name, c.summary, "", c.grammar))
	}
	return kong.Must(shared, options...)
}

func (a *app) run(args []string) error {
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(args[1:], "--help")
	case args[0] == "--version":
		args = []string{"version"}
	}
	var line everyCommand
	parser := newParser(&line, args[0])
	parsed, err := parser.Parse(flagsLast(parser.Model.Node, args))
	if err != nil {
		return explainParseError(args[0], err)
	}
	if err := applyEnvironment(parsed, &line.Process); err != nil {
		return err
	}
	a.envFile = line.EnvFile
	a.log = newLogger(line.Process)
	return parsed.Run(a)
}

// flagsLast moves a command's flags behind its other words, as kong ends a list of words at the first flag.
func flagsLast(root *kong.Node, args []string) []string {
	i := slices.IndexFunc(root.Children, func(command *kong.Node) bool { return command.Name == args[0] })
	if i < 0 || slices.Contains(args, "--") {
		return args
	}
	known := slices.Concat(root.Flags, root.Children[i].Flags)
	var words, flags []string
	for isValue := false; len(args) > 0; args = args[1:] {
		arg := args[0]
		if !isValue && (arg == "-" || !strings.HasPrefix(arg, "-")) {
			words = append(words, arg)
			continue
		}
		flags = append(flags, arg)
		isValue = !isValue && slices.ContainsFunc(known, func(flag *kong.Flag) bool {
			return !flag.IsBool() && (arg == "--"+flag.Name || arg == "-"+string(flag.Short))
		})
	}
	return append(words, flags...)
}
