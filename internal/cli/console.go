package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/internal/console"
	"github.com/hookcard/hookcard/internal/importer"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

const defaultCardFolder = "cards"

type consoleCommand struct {
	Path           string `arg:"" optional:"" help:"A card file, or a folder of them, which is made if it is new. Default: $HOOKCARD_CARDS, else cards."`
	HTTP           string `name:"http" placeholder:"ADDR" help:"The port or loopback address of the page. Default: 7447, else any free port."`
	Demo           bool   `help:"Open the sample card, against a built-in sample API."`
	config.Loading `group:"Cards:"`
	config.State   `group:"State:"`
}

func (*consoleCommand) Help() string {
	return `Prints a link to a page that works on the card files themselves. Keep the link to yourself:
whoever can edit a card can make it send your secrets anywhere.

Examples:

  hookcard console cards --env-file .env
  hookcard console --demo`
}

func (c *consoleCommand) Run(a *app) error {
	cards, stop, err := c.cards()
	if err != nil {
		return err
	}
	defer stop()
	options, err := a.runnerOptions(cards.Paths, cards.Loading)
	if err != nil {
		return err
	}
	variables := new(console.Variables)
	options.Getenv = variables.Getenv
	options.Blocking = true
	options.Attended = true
	runner, closeAll, err := a.open(options, c.Loading, c.State)
	if err != nil {
		return err
	}
	defer closeAll()
	stateDir, _ := c.Dir() // open has warned
	page, err := console.Listen(c.HTTP, console.Options{
		Runner: runner, Path: cards.Paths[0], Variables: variables, StateDir: stateDir, Import: importPasted,
		Redact: draft.RedactValue, EgressAllow: c.EgressAllow, Demo: c.Demo, Mock: c.Mock,
	})
	if err != nil {
		return err
	}
	watching, stopWatching := context.WithCancel(a.ctx)
	defer stopWatching()
	go runner.Watch(watching)
	fmt.Fprintf(a.stdout, "Open this link in a browser (Ctrl+C stops the console):\n\n  %s\n\n", page.Link())
	return page.Serve(a.ctx)
}

// cards returns the one PATH that the console works on.
func (c *consoleCommand) cards() (cards CardPaths, stop func(), err error) {
	cards = CardPaths{Loading: c.Loading}
	stop = func() {}
	switch {
	case c.Demo && c.Path != "":
		err = usagef("--demo opens the sample card; leave out either it or PATH")
	case c.Demo:
		stop, err = useSample(&cards)
	case c.Path == "" && len(filepath.SplitList(c.Cards)) > 1:
		err = usagef("HOOKCARD_CARDS names several paths, and the console works on one; give it as PATH")
	default:
		path := cmp.Or(c.Path, c.Cards, defaultCardFolder)
		cards.Paths = []string{path}
		err = makeFolderIfNew(path)
	}
	return cards, stop, err
}

// makeFolderIfNew leaves a path with an extension alone, since that is more likely a mistyped file.
func makeFolderIfNew(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || filepath.Ext(path) != "" {
		return nil
	}
	return os.MkdirAll(path, 0o755)
}

// forPage names the page's field in place of import's flag.
func forPage(message string) string { return strings.ReplaceAll(message, "--base-url", "Base URL") }

func importPasted(ctx context.Context, source []byte, options console.ImportOptions) (console.Imported, error) {
	result, err := importer.Import(ctx, source, importer.Options{Source: "pasted text", Name: options.Name, BaseURL: options.BaseURL})
	if err != nil {
		return console.Imported{}, errors.New(forPage(err.Error()))
	}
	imported := console.Imported{Cards: result.Cards}
	for _, variable := range result.Variables {
		note := fmt.Sprintf("The card uses the variable %s (%s). If it is not set, Test asks for it.", variable.Name, variable.Purpose)
		if variable.IsFlag {
			note = fmt.Sprintf("Start hookcard with --var %s=VALUE: %s", variable.Name, variable.Purpose)
		}
		imported.Notes = append(imported.Notes, note)
	}
	for _, note := range result.Notes {
		imported.Notes = append(imported.Notes, forPage(note))
	}
	for _, omission := range result.LeftOut {
		imported.Notes = append(imported.Notes, fmt.Sprintf("Left out %s: %s", omission.Operation, omission.Reason))
	}
	return imported, nil
}
