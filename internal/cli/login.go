package cli

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/cli/browser"

	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/exec/auth"
)

// LoginCard is what login and logout embed. It is exported, as config.Fill skips other fields.
type LoginCard struct {
	Path           string `arg:"" optional:"" help:"A card file, or a folder of them. Default: $HOOKCARD_CARDS."`
	Card           string `arg:"" optional:"" help:"The name of the card, or of one of its tools. Needed only when several cards sign in."`
	config.Loading `group:"Cards:"`
	config.State   `group:"State:"`
}

// withLogin runs use on the login of the chosen card.
func (c *LoginCard) withLogin(a *app, use func(login *auth.Login, card string) error) error {
	var paths []string
	if c.Path != "" {
		paths = []string{c.Path}
	}
	options, err := a.runnerOptions(paths, c.Loading)
	if err != nil {
		return err
	}
	c.History = "off" // no call is made
	runner, closeAll, err := a.open(options, c.Loading, c.State)
	if err != nil {
		return err
	}
	defer closeAll()
	login, card, err := runner.Login(c.Card)
	if err != nil {
		a.printProblems(faultsOf(runner))
		return err
	}
	return use(login, oneLine(card))
}

type loginCommand struct {
	LoginCard
	Device    bool `help:"Show a code to enter on another device, for a machine without a browser."`
	NoBrowser bool `help:"Only print the address to open."`
}

func (*loginCommand) Help() string {
	return `For a card whose auth has type oauth2_login. Give the --env-file, --state-dir or --redis that the
server has. A server that is running uses the login at once.

Examples:

  hookcard login cards --env-file .env
  hookcard login cards Calendar --device`
}

func (c *loginCommand) Run(a *app) error {
	return c.withLogin(a, func(login *auth.Login, card string) error {
		flow := login.InBrowser
		if c.Device {
			flow = login.WithDeviceCode
		}
		renewable, err := flow(a.ctx, terminalPrompter{app: a, openBrowser: !c.Device && !c.NoBrowser})
		if err != nil && a.ctx.Err() != nil {
			err = errors.New("it was interrupted")
		}
		if err != nil {
			return fmt.Errorf("the login failed: %s\nNothing that was saved has changed. To try again, run this command again", oneLine(err.Error()))
		}
		fmt.Fprintf(a.stdout, "Signed in to %s.\n", card)
		if !renewable {
			fmt.Fprintln(a.stdout, "The provider gave no refresh token, so you must sign in again if this token expires. Most give one for the scope offline_access.")
		}
		return nil
	})
}

// terminalPrompter is the [auth.Prompter] of the login command.
type terminalPrompter struct {
	*app
	openBrowser bool
}

func (p terminalPrompter) Visit(address, code string) {
	fmt.Fprintf(p.stdout, "To sign in, open this address in a browser:\n\n  %s\n\n", oneLine(address))
	if code != "" {
		fmt.Fprintf(p.stdout, "and enter the code %s\n\n", oneLine(code))
	}
	if !p.openBrowser {
		return
	}
	go func() { // on Linux, the opener may run for as long as the browser does
		if err := browser.OpenURL(address); err != nil {
			p.Warn(errors.New("no browser could be opened; open the address yourself, or on a machine without one, use --device"))
		}
	}()
}

func (p terminalPrompter) Warn(problem error) { fmt.Fprintf(p.stderr, "hookcard: %v\n", problem) }

type logoutCommand struct{ LoginCard }

func (*logoutCommand) Help() string {
	return `A server that is running stops using the login at once. To withdraw your consent too, use the provider's settings.

Example:

  hookcard logout cards Calendar`
}

func (c *logoutCommand) Run(a *app) error {
	return c.withLogin(a, func(login *auth.Login, card string) error {
		wasSignedIn, err := login.Logout(a.ctx)
		switch {
		case err != nil:
			return err
		case wasSignedIn:
			fmt.Fprintf(a.stdout, "Signed out of %s.\n", card)
		default:
			fmt.Fprintf(a.stdout, "You were not signed in to %s.\n", card)
		}
		return nil
	})
}

// loginFlags returns the flags with which hookcard login, run from any folder, finds this process's values and tokens.
// A model reads them, so Redis's password and the values of variables are left for the person to fill in.
func loginFlags(envFile string, loading config.Loading, state config.State) []string {
	var flags []string
	addPath := func(flag, path string) {
		if absolute, err := filepath.Abs(path); path != "" && err == nil {
			flags = append(flags, flag, absolute)
		}
	}
	addPath("--env-file", envFile)
	if loading.Agent != "" {
		flags = append(flags, "--agent", loading.Agent)
	}
	// A card does not load without the variables that it names.
	for _, name := range slices.Sorted(maps.Keys(loading.Var)) {
		flags = append(flags, "--var", name+"=VALUE")
	}
	addPath("--clients", loading.Clients)
	for _, name := range slices.Sorted(maps.Keys(loading.VarClaim)) {
		flags = append(flags, "--var-claim", name+"="+loading.VarClaim[name])
	}
	for _, name := range slices.Sorted(maps.Keys(loading.VarHeader)) {
		flags = append(flags, "--var-header", name+"="+loading.VarHeader[name])
	}
	if address, err := url.Parse(state.Redis); state.Redis != "" && err == nil {
		return append(flags, "--redis", address.Redacted())
	}
	addPath("--state-dir", state.StateDir)
	return flags
}
