package cli

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/internal/install"
)

type installCommand struct {
	Client string `arg:"" enum:"claude-desktop,claude-code,cursor,vscode,gemini,codex" help:"One of ${enum}."`
	CardPaths
	config.Listing    `group:"Cards:"`
	config.LocalState `group:"State:"`
	Name              string `default:"hookcard" placeholder:"NAME" help:"The server's name in the client. Default: hookcard."`
	Force             bool   `help:"Replace an entry of that name which serves other cards."`
	NoSearch          bool   `help:"List every tool, even past 100."`
	Print             bool   `help:"Print the entry, and change no file."`
}

func (*installCommand) Help() string {
	return `Checks the cards, then adds a server to the client's settings for this user, and keeps a backup.
The flags given here and AGENT_EGRESS_ALLOW are carried over. No secret is written: keep those in an env file.
Past 100 tools, --search is added.

Examples:

  hookcard install claude-desktop cards --env-file .env
  hookcard install cursor billing.yaml --name billing`
}

func (c *installCommand) Run(a *app, parsed *kong.Context, line *everyCommand) error {
	client, err := install.Find(c.Client)
	if err != nil {
		return err
	}
	envFile, err := readEnvFile(line.EnvFile)
	if err != nil {
		return err
	}
	switch {
	case c.Clients != "" || len(c.VarClaim)+len(c.VarHeader) > 0 || envFile["HOOKCARD_HTTP"] != "":
		return usagef("a client starts hookcard on stdio; leave out HOOKCARD_HTTP, --clients, --var-claim and --var-header")
	case c.NoSearch && c.Search:
		return usagef("--no-search contradicts --search or HOOKCARD_SEARCH; leave one out")
	case !install.IsServerName(c.Name):
		return usagef("--name %q is not one that every client takes; use up to 64 letters, digits, _ and -", c.Name)
	}
	runner, paths, variables, err := c.check(a)
	if err != nil {
		return err
	}
	server, err := c.server(paths, variables, parsed, envFile)
	if err != nil {
		return err
	}
	view := runner.Tools(nil)
	addsSearch := len(view.Tools) > manyTools && !c.NoSearch && !isChosen(parsed, "search")
	if addsSearch {
		server.Args = append(server.Args, "--search")
	}
	if err := c.write(a, client, server); err != nil {
		return err
	}
	if addsSearch {
		a.note("%d tools would crowd a model's context, so --search was added; --no-search lists them all", len(view.Tools))
	}
	a.advise(client, server, view)
	return nil
}

// check loads the cards as the server will, and notes which variables it reads.
func (c *installCommand) check(a *app) (runner *exec.Runner, paths, variables []string, err error) {
	options, err := a.runnerOptions(c.Paths, c.Loading)
	if err != nil {
		return nil, nil, nil, err
	}
	runner, variables, err = loadNotingVariables(options)
	if err != nil {
		return nil, nil, nil, err
	}
	a.printProblems(runner.Problems())
	if faults := len(faultsOf(runner)); faults > 0 {
		return nil, nil, nil, fmt.Errorf("nothing was installed, as the cards have %s, which a client would not show you", count(faults, "fault"))
	}
	environment := config.Environment()
	for _, name := range []string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy"} {
		if _, set := environment[name]; set && !slices.Contains(variables, name) {
			variables = append(variables, name)
		}
	}
	slices.Sort(variables)
	return runner, options.Paths, variables, nil
}

func (c *installCommand) write(a *app, client install.Client, server install.Server) error {
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	file := client.File(install.Machine{OS: runtime.GOOS, Home: home, Getenv: os.Getenv})
	if c.Print {
		snippet, err := client.Snippet(server)
		if err == nil {
			fmt.Fprintf(a.stdout, "%s", snippet)
			fmt.Fprintf(a.stderr, "This belongs in %s.\n", file)
		}
		return err
	}
	result, err := client.Install(file, server)
	switch {
	case err != nil:
		return err
	case !result.Changed:
		fmt.Fprintf(a.stdout, "%s already has this entry.\n", file)
		return nil
	}
	fmt.Fprintf(a.stdout, "Added %s to %s.\n", server.Name, file)
	if result.Backup != "" {
		fmt.Fprintf(a.stdout, "The file as it was is at %s.\n", result.Backup)
	}
	fmt.Fprintf(a.stdout, "%s.\n", client.Restart)
	return nil
}

func (a *app) note(format string, args ...any) {
	fmt.Fprintf(a.stderr, "Note: "+format+".\n", args...)
}

// advise says what this client needs for these tools.
func (a *app) advise(client install.Client, server install.Server, view *exec.View) {
	if len(view.Tools) == 0 {
		a.note("there is no tool to serve yet; a folder's cards must end in .yaml, .yml or .json, and pass any filter given here")
	}
	if names := strings.Join(server.Pass, ", "); names != "" && client.PassesVariables() {
		a.note("%s must be set where %s starts. Or put the values in a file, and run this again with --env-file", names, client.Title)
	} else if names != "" {
		a.note("%s does not pass on your variables. Put %s in a file, and run this again with --env-file", client.Title, names)
	}
	if !client.FollowsReloads {
		a.note("%s needs a restart to see a new or renamed tool", client.Title)
	}
	var asking []string
	for _, tool := range view.Tools {
		if tool.NeedsApproval {
			asking = append(asking, tool.Name)
		}
	}
	if len(asking) > 0 && !client.CanAsk {
		a.note("%s has no way to ask for approval, so these will be refused: %s", client.Title, strings.Join(asking, ", "))
	}
}
