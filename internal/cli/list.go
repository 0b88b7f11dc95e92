package cli

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/mcpserver"
)

type listCommand struct {
	CardPaths
	config.Listing `group:"Cards:"`
	JSON           bool `name:"json" help:"Print the tools exactly as clients get them."`
}

func (*listCommand) Help() string {
	return `Example:

  hookcard list cards --json`
}

func (c *listCommand) Run(a *app) error {
	runner, err := a.load(c.CardPaths, c.Listing)
	if err != nil {
		return err
	}
	if len(runner.Tools(nil).Tools) == 0 { // a warning may say why
		a.printProblems(runner.Problems())
	} else {
		a.printProblems(faultsOf(runner))
	}
	listing := mcpserver.New(runner, mcpserver.Options{Version: a.version}).ListJSON(nil)
	if c.JSON {
		_, err := fmt.Fprintf(a.stdout, "%s\n", listing)
		return err
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TOOL\tMETHOD\tARGUMENTS\tDESCRIPTION")
	for _, listed := range gjson.GetBytes(listing, "tools").Array() {
		name, method := listed.Get("name").Str, "-"
		if tool := runner.Tools(nil).Find(name); tool != nil && !tool.BuiltIn {
			method = cmp.Or(tool.Source.Method, "steps")
		}
		summary, _, _ := strings.Cut(listed.Get("description").Str, "\n\n")
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", name, method, clip(argumentNames(listed.Get("inputSchema")), 48), clip(oneLine(summary), 72))
	}
	return table.Flush()
}

// argumentNames lists a schema's properties, with ? after the optional ones.
func argumentNames(schema gjson.Result) string {
	required := map[string]bool{}
	for _, name := range schema.Get("required").Array() {
		required[name.Str] = true
	}
	var names []string
	for _, key := range schema.Get("properties.@keys").Array() {
		names = append(names, key.Str)
		if !required[key.Str] {
			names[len(names)-1] += "?"
		}
	}
	return strings.Join(names, ", ")
}

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
