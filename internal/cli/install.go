package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	osexec "os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/kong"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/internal/install"
)

const egressVariable = "AGENT_EGRESS_ALLOW"

type installCommand struct {
	Client string `arg:"" enum:"claude-desktop,claude-code,cursor,vscode,gemini,codex" help:"One of ${enum}."`
	CardPaths
	config.Listing `group:"Cards:"`
	Print          bool `help:"Print the entry, and change no file."`
}

func (*installCommand) Help() string {
	return `Checks the cards, then adds a server named hookcard to the client's settings for this user, and keeps a backup.
The flags given here and AGENT_EGRESS_ALLOW are carried over. No secret is written: keep those in an env file.

Example:

  hookcard install claude-desktop cards --env-file .env`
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
	if c.Clients != "" || len(c.VarClaim)+len(c.VarHeader) > 0 || envFile["HOOKCARD_HTTP"] != "" {
		return usagef("a client starts hookcard on stdio; leave out HOOKCARD_HTTP, --clients, --var-claim and --var-header")
	}
	runner, paths, variables, err := c.check(a)
	if err != nil {
		return err
	}
	server := install.Server{Pass: slices.DeleteFunc(variables, func(name string) bool { return envFile[name] != "" })}
	if server.Command, err = lastingExecutable(); err != nil {
		return err
	}
	if server.Args, err = serveArguments(paths, parsed, envFile); err != nil {
		return err
	}
	if c.EgressAllow != "" && c.EgressAllow != envFile[egressVariable] {
		server.Env = map[string]string{egressVariable: c.EgressAllow}
	}
	if err := c.write(a, client, server); err != nil {
		return err
	}
	a.advise(client, server, runner.Tools(nil), c.Search)
	return nil
}

// check loads the cards as the server will, and notes which variables it reads.
func (c *installCommand) check(a *app) (runner *exec.Runner, paths, variables []string, err error) {
	options, err := a.runnerOptions(c.Paths, c.Loading)
	if err != nil {
		return nil, nil, nil, err
	}
	for _, name := range []string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy"} {
		if _, set := config.Environment()[name]; set {
			variables = append(variables, name)
		}
	}
	var loading sync.Mutex // files load side by side
	options.Getenv = func(name string) string {
		loading.Lock()
		defer loading.Unlock()
		variables = append(variables, name)
		return os.Getenv(name)
	}
	if runner, err = exec.New(options); err != nil {
		return nil, nil, nil, err
	}
	a.printProblems(runner.Problems())
	if faults := len(faultsOf(runner)); faults > 0 {
		return nil, nil, nil, fmt.Errorf("nothing was installed, as the cards have %s, which a client would not show you", count(faults, "fault"))
	}
	slices.Sort(variables)
	return runner, options.Paths, slices.Compact(variables), nil
}

// lastingExecutable prefers the name on PATH, which a package manager keeps across upgrades, to the file behind it.
func lastingExecutable() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if strings.Contains(self, string(filepath.Separator)+"go-build") {
		return "", errors.New(`this binary is one that "go run" will delete; run "go install", then "hookcard install"`)
	}
	onPath, _ := osexec.LookPath("hookcard")
	this, _ := os.Stat(self)
	if that, _ := os.Stat(onPath); os.SameFile(this, that) && filepath.IsAbs(onPath) {
		return onPath, nil
	}
	return self, nil
}

// serveArguments repeats this command's settings for serve, less those that it will read from the env file itself.
func serveArguments(paths []string, parsed *kong.Context, envFile map[string]string) ([]string, error) {
	args := []string{"serve"}
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		args = append(args, absolute)
	}
	for _, flag := range parsed.Flags() {
		variable := flag.Tag.Get(config.VariableTag)
		given := slices.ContainsFunc(parsed.Path, func(step *kong.Path) bool { return step.Flag == flag })
		if variable == "" || !given && os.Getenv(variable) == envFile[variable] {
			continue
		}
		words, err := flagWords(flag)
		if err != nil {
			return nil, err
		}
		args = append(args, words...)
	}
	return args, nil
}

func flagWords(flag *kong.Flag) (words []string, err error) {
	name := "--" + flag.Name
	switch value := flag.Target.Interface().(type) {
	case bool:
		return []string{strings.TrimSuffix(fmt.Sprintf("%s=%t", name, value), "=true")}, nil
	case []string:
		return []string{name, kong.JoinEscaped(value, ',')}, nil
	case map[string]string:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if cards.IsCredentialName(key) {
				return nil, usagef("%s %s would write a secret into the client's settings; put %s=%s=… in an env file, and give --env-file",
					name, key, flag.Tag.Get(config.VariableTag), key)
			}
			words = append(words, name, key+"="+value[key])
		}
		return words, nil
	}
	value := flag.Target.String()
	if flag.PlaceHolder == "FILE" && value != "" {
		value, err = filepath.Abs(value)
	}
	return []string{name, value}, err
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
	fmt.Fprintf(a.stdout, "Added hookcard to %s.\n", file)
	if result.Backup != "" {
		fmt.Fprintf(a.stdout, "The file as it was is at %s.\n", result.Backup)
	}
	fmt.Fprintf(a.stdout, "%s.\n", client.Restart)
	return nil
}

// advise says what this client needs for these tools.
func (a *app) advise(client install.Client, server install.Server, view *exec.View, search bool) {
	say := func(format string, args ...any) { fmt.Fprintf(a.stderr, "Note: "+format+".\n", args...) }
	if names := strings.Join(server.Pass, ", "); names != "" && client.PassesVariables() {
		say("%s must be set where %s starts. Or put the values in a file, and run this again with --env-file", names, client.Title)
	} else if names != "" {
		say("%s does not pass on your variables. Put %s in a file, and run this again with --env-file", client.Title, names)
	}
	if !client.FollowsReloads {
		say("%s needs a restart to see a new or renamed tool", client.Title)
	}
	var asking []string
	for _, tool := range view.Tools {
		if tool.NeedsApproval {
			asking = append(asking, tool.Name)
		}
	}
	if len(asking) > 0 && !client.CanAsk {
		say("%s has no way to ask for approval, so these will be refused: %s", client.Title, strings.Join(asking, ", "))
	}
	if len(view.Tools) > manyTools && !search {
		say("%d tools crowd a model's context; run this again with --search for two that stand for all", len(view.Tools))
	}
}
