package cli

import "github.com/hookcard/hookcard/cards"

type schemaCommand struct{}

func (*schemaCommand) Help() string {
	return `Save it outside the cards folder, or under a name that starts with a dot. An editor with YAML support then
completes and checks a card whose first line is "# yaml-language-server: $schema=.schema.json".

Example:

  hookcard schema > cards/.schema.json`
}

func (*schemaCommand) Run(a *app) error {
	_, err := a.stdout.Write(cards.JSONSchema())
	return err
}
