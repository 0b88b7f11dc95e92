package cli

import (
	"fmt"

	"github.com/hookcard/hookcard/mcpserver/access"
)

type keyCommand struct{}

func (*keyCommand) Help() string {
	return `The client sends the key as its bearer token. The clients file holds only the hash.

Example:

  hookcard key`
}

func (*keyCommand) Run(a *app) error {
	key, hash := access.NewKey()
	_, err := fmt.Fprintf(a.stdout, "Give the client this key, which is kept nowhere:\n\n    %s\n\nAdd this line to its entry in the clients file:\n\n    keySha256: %s\n", key, hash)
	return err
}
