package exec

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/paging"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/send"
	"github.com/hookcard/hookcard/exec/wire"
)

// compiler turns the text of card files into tools.
type compiler struct {
	Sources
	guard     *egress.Guard
	sender    *send.Sender
	userAgent string
	offline   bool
}

// compiled is what one file gives.
type compiled struct {
	tools    []*Tool
	problems []document.Problem
	secrets  []wire.Secret
	filters  int // the only lists that its cards have passed
	// lostBases has an item for each of its cards that needs a base, and has none that can be used.
	lostBases []cards.LostBase

	// These are what it was made from, so that a change to one compiles it again.
	own   *input
	bases map[string]*input
	uses  map[string]*input // secrets and certificates

	checkedOnly bool // its tools were thrown away
}

func (c *compiler) isVariable(name string) bool {
	_, given := c.Variables[name]
	return given || slices.Contains(c.CallerVariables, name)
}

// compileFile compiles the cards of one file. open gives it the other files that it needs.
func (c *compiler) compileFile(own *input, open func(path string) *input) *compiled {
	file := &compiled{own: own, bases: map[string]*input{}, uses: map[string]*input{}}
	openBase := func(path string) *cards.File {
		base := open(path)
		file.bases[path] = base
		if base.parse().IsMissing() {
			return base.parse()
		}
		return base.served()
	}
	readFile := func(path string) ([]byte, error) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(own.path), path)
		}
		used := open(path)
		file.uses[filepath.Clean(path)] = used
		return used.data, used.err
	}
	env := &request.Environment{Getenv: c.Getenv, IsVariable: c.isVariable, UserAgent: c.userAgent, Offline: c.offline, ReadFile: readFile}
	noteLost := func(lost cards.LostBase) { file.lostBases = append(file.lostBases, lost) }
	var report document.Report
	found := own.served().Cards(cards.ReadOptions{Agent: c.Agent, OpenBase: openBase, OnLostBase: noteLost}, &report)
	file.filters = countFilters(found)
	for _, card := range found {
		file.tools = append(file.tools, c.compileCard(card, env, &report)...)
	}
	file.secrets = secretsOf(file.tools)
	file.problems = report.Sorted()
	return file
}

func (c *compiler) compileCard(card *cards.Card, env *request.Environment, report *document.Report) []*Tool {
	tools := make([]*Tool, len(card.Config.Routes))
	for i := range tools {
		route := &card.Config.Routes[i]
		before := report.Faults()
		tools[i] = c.compileRoute(cards.NewTool(card, route), env, report)
		tools[i].Withheld = card.Faulty || route.Faulty || report.Faults() > before
	}
	checkUnlistedNames(tools, report)
	linkSteps(tools, report)
	return tools
}

// checkUnlistedNames finds a name that a step or a login cannot tell from another. The catalogue checks those that are listed.
func checkUnlistedNames(tools []*Tool, report *document.Report) {
	named := make(map[string]*Tool, len(tools))
	for _, tool := range tools {
		twin := named[tool.Name]
		if twin == nil || !tool.Source.Listed {
			named[tool.Name] = tool
		}
		if twin == nil || tool.Source.Listed && twin.Source.Listed {
			continue
		}
		report.Fault(tool.Source.Route.At("name"), "the route at %s has this name too; rename one", twin.Source.Route.At("name"))
		tool.Withheld = true
		twin.Withheld = true
	}
}

func (c *compiler) compileRoute(source *cards.Tool, env *request.Environment, report *document.Report) *Tool {
	tool := newTool(source, c.isVariable)
	route := source.Route
	switch {
	case route.Node.Kind != document.Map:
		return tool
	case !source.Enabled && !route.Faulty:
		tool.request = request.Compile(source, env, new(document.Report)) // only to learn its credentials
		return tool
	}
	source.Check(report)
	c.checkVariableSpelling(route, report)
	if route.HasSteps() {
		compileSteps(tool, env, report)
	} else {
		c.compileRequest(tool, env, report)
	}
	tool.windows = windowsOf(tool)
	return tool
}

func (c *compiler) compileRequest(tool *Tool, env *request.Environment, report *document.Report) {
	source := tool.Source
	tool.request = request.Compile(source, env, report)
	tool.send = c.sender.Compile(source, env.ReadFile, report)
	tool.result = result.Compile(source, report)
	tool.paging = paging.Compile(source, tool.request.Accepts, report)
	tool.run = (*execution).runRequest
	if source.Route.AllPages {
		tool.run = (*execution).runAllPages
	}

	config := &source.Card.Config
	if secret, known := tool.request.SigningSecret(); known {
		if err := send.CheckSigningSecret(secret); err != nil {
			report.Fault(config.Signing.At("secret"), "%v", err)
		}
	}
	if !c.offline {
		if err := c.guard.CheckLiteral(tool.request.Destination(), tool.request.HasCredential()); err != nil {
			report.Warn(config.At("baseUrl"), "calls will be refused: %v", err)
		}
	}
}

// secretsOf returns the credentials of these tools, each once.
func secretsOf(tools []*Tool) []wire.Secret {
	var secrets []wire.Secret
	for _, tool := range tools {
		if tool.request != nil {
			secrets = append(secrets, tool.request.Secrets()...)
		}
	}
	slices.Sort(secrets)
	return slices.Compact(secrets)
}

// checkVariableSpelling finds a parameter that stays with the model only because a variable is spelt another way.
func (c *compiler) checkVariableSpelling(route *cards.Route, report *document.Report) {
	for _, variable := range slices.AppendSeq(slices.Clip(c.CallerVariables), maps.Keys(c.Variables)) {
		for i := range route.Parameters {
			if p := &route.Parameters[i]; document.SameName(p.Name, variable) && !c.isVariable(p.Name) {
				report.Warn(p.At("name"), "the model chooses %s, though there is a variable %s; spell the two alike for the variable to fill it", p.Name, variable)
			}
		}
	}
}

// windowsOf returns a route's rate windows, under keys that stay the same over a reload.
// The card's window counts requests, so a route with steps is charged through them.
func windowsOf(tool *Tool) []Window {
	var windows []Window
	card := tool.Source.Card
	host := tool.request.Destination().Host
	if limit := card.Config.MaxRequestsPerMinute; limit > 0 && tool.sendsRequest() {
		windows = append(windows, Window{Key: hashKey("card", card.Name, card.Config.BaseURL, host), Limit: limit})
	}
	if limit := tool.Source.Route.MaxRequestsPerMinute; limit > 0 {
		windows = append(windows, Window{Key: hashKey("route", card.Name, card.Config.BaseURL, host, tool.Name), Limit: limit})
	}
	return slices.Clip(windows)
}

// hashKey makes a key for the limiter or the store that is short and gives away no part.
func hashKey(kind string, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return kind + ":" + hex.EncodeToString(sum[:16])
}
