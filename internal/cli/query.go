package cli

import (
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/rawjson"
)

type searchCommand struct {
	Words          []string `arg:"" name:"path words" help:"The cards (unless HOOKCARD_CARDS names them), and what you want to do."`
	Limit          int      `placeholder:"N" help:"The most tools to show."`
	config.Loading `group:"Cards:"`
}

func (*searchCommand) Help() string {
	return `Prints what search_tools would give a model. Sends nothing.

Example:

  hookcard search cards close an issue`
}

func (c *searchCommand) Run(a *app) error {
	paths, words, err := cutPath(c.Words, c.Cards, "hookcard search cards close an issue")
	if err != nil {
		return err
	}
	runner, err := a.load(CardPaths{Paths: paths, Loading: c.Loading}, config.Listing{Search: true})
	if err != nil {
		return err
	}
	query := rawjson.Object("query", rawjson.Quote(strings.Join(words, " ")))
	return a.runBuiltIn(runner, exec.SearchName, rawjson.Merge(query, rawjson.Object("limit", []byte(strconv.Itoa(c.Limit)))))
}

type queryCommand struct {
	Words          []string `arg:"" name:"path program" help:"The cards (unless HOOKCARD_CARDS names them), and a jq program, or - to read one from standard input."`
	config.Loading `group:"Cards:"`
	config.State   `group:"State:"`
}

func (*queryCommand) Help() string {
	return `Prints what jq_query would give a model. A program can only read.

Example:

  hookcard query cards 'call_all("list_orders"; {status: "open"}) | length'`
}

func (c *queryCommand) Run(a *app) error {
	const example = `hookcard query cards 'call("check_order"; {order_id: "7"}).status'`
	paths, words, err := cutPath(c.Words, c.Cards, example)
	if err != nil {
		return err
	}
	if len(words) > 1 {
		return usagef("put the program in quotes, as in: %s", example)
	}
	program := []byte(words[0])
	if words[0] == "-" {
		program, err = io.ReadAll(a.stdin)
		if err != nil {
			return err
		}
	}
	options, err := a.runnerOptions(paths, c.Loading)
	if err != nil {
		return err
	}
	options.Scope.Search = true
	runner, closeAll, err := a.open(options, c.Loading, c.State)
	if err != nil {
		return err
	}
	defer closeAll()
	return a.runBuiltIn(runner, exec.QueryName, rawjson.Object("program", rawjson.Quote(program)))
}

// cutPath returns PATH and the words after it. With HOOKCARD_CARDS, a first word that names no file is not PATH.
func cutPath(words []string, defaultCards, example string) (paths, rest []string, err error) {
	_, statErr := os.Stat(words[0])
	switch {
	case defaultCards != "" && (statErr != nil || len(words) == 1):
		return nil, words, nil
	case len(words) == 1:
		return nil, nil, usagef("name the cards first, as in: %s", example)
	}
	return words[:1], words[1:], nil
}

func (a *app) runBuiltIn(runner *exec.Runner, name string, arguments []byte) error {
	a.printProblems(faultsOf(runner))
	call, err := runner.Prepare(nil, name, arguments)
	if err != nil {
		return err
	}
	return a.printResult(runner.Do(a.ctx, call))
}
