package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

type callCommand struct {
	Words          []string `arg:"" name:"path tool name=value" help:"The cards (unless HOOKCARD_CARDS names them), the tool, and its arguments."`
	Args           string   `placeholder:"JSON" help:"Arguments as a JSON object, or - to read one from standard input."`
	DryRun         bool     `help:"Print the request, credentials masked, and send nothing."`
	Yes            bool     `short:"y" help:"Approve a route that requires approval."`
	config.Loading `group:"Cards:"`
	config.State   `group:"State:"`
}

func (*callCommand) Help() string {
	return `Prints what the model would get, and exits with 1 when that is an error.

Examples:

  hookcard call cards check_order order_id=PED-10492 --dry-run
  hookcard call cards open_ticket --args '{"subject": "Late", "priority": 2}'`
}

func (c *callCommand) Run(a *app) error {
	paths, tool, pairs, err := c.split()
	if err != nil {
		return err
	}
	options, err := a.runnerOptions(paths, c.Loading)
	if err != nil {
		return err
	}
	options.Blocking = true
	options.Attended = true
	runner, closeAll, err := a.open(options, c.Loading, c.State)
	if err != nil {
		return err
	}
	defer closeAll()
	arguments, err := c.arguments(a, runner.Tools(nil).Find(tool), pairs)
	if err != nil {
		return err
	}
	a.printProblems(problemsOf(runner, tool))
	if c.DryRun {
		return a.dryRun(runner, tool, arguments)
	}
	call, err := runner.Prepare(nil, tool, arguments)
	if err != nil {
		return a.printResult(errorResult(err))
	}
	if call.NeedsApproval() {
		c.approve(a, runner, call)
	}
	res := runner.Do(a.ctx, call)
	if slices.Contains(res.Hints, "followRedirects") {
		defer fmt.Fprintln(a.stderr, "To follow redirects, add followRedirects: true to the route or its card.")
	}
	return a.printResult(res)
}

// problemsOf returns every fault, and the warnings that concern one tool: those of its routes, and of its card as a whole.
func problemsOf(runner *exec.Runner, name string) []document.Problem {
	concerns := map[document.Position]bool{}
	if tool := runner.Tools(nil).Find(name); tool != nil && !tool.BuiltIn {
		card := tool.Source.Card
		markPositions(concerns, card.Node, card.Config.Node.Field("routes"))
		for _, route := range append(card.Reaches(tool.Source.Route), tool.Source.Route) {
			markPositions(concerns, route.Node, nil)
		}
	}
	return slices.DeleteFunc(slices.Clone(runner.Problems()), func(problem document.Problem) bool {
		return problem.Warning && !concerns[problem.Position]
	})
}

func markPositions(positions map[document.Position]bool, node, except *document.Node) {
	if node == nil || node == except {
		return
	}
	positions[node.At] = true
	for _, child := range node.Children {
		markPositions(positions, child, except)
	}
}

func errorResult(err error) wire.Result {
	return wire.Result{Text: []byte("Error: " + err.Error()), IsError: true}
}

// split returns PATH, unless HOOKCARD_CARDS stands for it, then TOOL and the arguments.
func (c *callCommand) split() (paths []string, tool string, pairs []string, err error) {
	switch {
	case len(c.Words) > 1 && !strings.Contains(c.Words[1], "="):
		return c.Words[:1], c.Words[1], c.Words[2:], nil
	case c.Cards != "":
		return nil, c.Words[0], c.Words[1:], nil
	}
	return nil, "", nil, usagef("name the cards and then the tool, as in: hookcard call cards check_order order_id=7")
}

// arguments joins --args and the name=value pairs. tool is nil when it is unknown.
func (c *callCommand) arguments(a *app, tool *exec.Tool, pairs []string) (arguments []byte, err error) {
	given := jsontext.Value(cmp.Or(c.Args, "{}"))
	if c.Args == "-" {
		given, err = io.ReadAll(a.stdin)
		if err != nil {
			return nil, err
		}
	}
	if err := given.Compact(); err != nil || given.Kind() != '{' {
		return nil, usagef(`--args is not a JSON object; write one such as '{"order_id": "7"}'`)
	}
	arguments = given[:len(given)-1]
	seen := map[string]bool{}
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			return nil, usagef("%q is no argument; write name=value", pair)
		} else if seen[name] {
			return nil, usagef(`%s is given twice; write a list as JSON, as in %[1]s='["a","b"]'`, name)
		}
		seen[name] = true
		if len(arguments) > 1 {
			arguments = append(arguments, ',')
		}
		arguments = append(document.AppendQuoted(arguments, name), ':')
		if isJSONFor(tool, name, value) {
			arguments = append(arguments, value...)
		} else { // it becomes the parameter's type as a model's string would
			arguments = document.AppendQuoted(arguments, value)
		}
	}
	return append(arguments, '}'), nil
}

// isJSONFor reports whether a value means JSON that a string would not be converted to.
func isJSONFor(tool *exec.Tool, name, value string) bool {
	if tool == nil {
		return false
	}
	p := tool.Source.Route.Parameter(name)
	return p != nil && (p.Nullable && value == "null" || p.Kind() == cards.TypeAny && jsontext.Value(value).IsValid())
}

func (c *callCommand) approve(a *app, runner *exec.Runner, call *exec.Call) {
	switch {
	case c.Yes:
		call.Approve()
	case !isTerminal(a.stdin):
		fmt.Fprintln(a.stderr, "There is no terminal to ask on; --yes approves the request.")
	default:
		fmt.Fprint(a.stderr, printable(call.Question()), "\nSend it? [y/N] ")
		answers := make(chan string, 1)
		go func() {
			answer, _ := bufio.NewReader(a.stdin).ReadString('\n')
			answers <- strings.ToLower(strings.TrimSpace(answer))
		}()
		var answer string
		select {
		case answer = <-answers:
		case <-a.ctx.Done():
		}
		if answer == "y" || answer == "yes" {
			call.Approve()
		} else {
			runner.Answer(a.ctx, call, "", false)
		}
	}
}

// dryRun prints the first request, and then the plan of any steps.
func (a *app) dryRun(runner *exec.Runner, tool string, arguments []byte) error {
	preview, failure, err := runner.PrepareDry(nil, tool, arguments)
	if err != nil {
		return a.printResult(errorResult(err))
	}
	if failure != nil {
		return a.printResult((*result.Plan)(nil).Fail(failure, nil).Result)
	}
	var shown []string
	if preview != nil {
		shown = append(shown, request.Show(preview))
	}
	if call, _ := runner.PrepareMock(nil, tool, arguments, ""); call.Plan() != "" {
		shown = append(shown, "Steps:\n"+call.Plan())
	}
	if shown == nil {
		return fmt.Errorf("%s sends no request of its own", tool)
	}
	return a.printResult(wire.Result{Text: []byte(strings.TrimSuffix(strings.Join(shown, "\n"), "\n"))})
}

func (a *app) printResult(res wire.Result) (err error) {
	switch onTerminal := isTerminal(a.stdout); {
	case res.Media != nil && onTerminal:
		_, err = fmt.Fprintf(a.stdout, "%s, %d bytes; redirect the output to save it\n", oneLine(res.Media.Type), len(res.Media.Data))
	case res.Media != nil:
		_, err = a.stdout.Write(res.Media.Data)
	case onTerminal:
		_, err = fmt.Fprintln(a.stdout, printable(string(res.Text)))
	default:
		_, err = fmt.Fprintf(a.stdout, "%s\n", res.Text)
	}
	if err == nil && res.IsError {
		return errReported
	}
	return err
}
