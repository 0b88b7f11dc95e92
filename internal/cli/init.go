package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed starter.yaml
var starterCard []byte

type initCommand struct {
	Dir string `arg:"" optional:"" default:"cards" help:"The folder to write card.yaml in."`
}

func (*initCommand) Help() string {
	return `The card works as it is, and its comments say what to change. An existing one is never overwritten.

Example:

  hookcard init cards`
}

func (c *initCommand) Run(a *app) error {
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return err
	}
	path := filepath.Join(c.Dir, "card.yaml")
	if err := createFile(path, starterCard); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is already there; name another folder", path)
	} else if err != nil {
		return err
	}
	_, err := fmt.Fprintf(a.stdout, `Wrote %[1]s. Next:

  hookcard call %[2]s get_repository owner=golang repo=go --dry-run
  hookcard console %[2]s
  hookcard install claude-desktop %[2]s
`, path, c.Dir)
	return err
}
