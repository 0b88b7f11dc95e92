package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/mcpserver/access"
)

// missingVariables warns of each client that has a tool, but no value for a variable in it.
// One client's variable is hidden from every model, so it can break a tool for all the others.
func missingVariables(gate *access.Gate, runner *exec.Runner, loading config.Loading) []document.Problem {
	var report document.Report
	variables := gate.Variables()
	namesOf := map[*exec.Tool]map[string]bool{}
	for _, client := range gate.Clients() {
		for _, variable := range variables {
			if hasValue(client, variable, loading) {
				continue
			}
			var failing []string
			for _, tool := range runner.Tools(&client.Caller).Tools {
				if namesOf[tool] == nil {
					namesOf[tool] = namesIn(tool.Source)
				}
				if namesOf[tool][variable] {
					failing = append(failing, tool.Name)
				}
			}
			if len(failing) > 0 {
				report.Warn(client.At, "client %q has no value for the variable %s, so its calls of %s fail; "+
					"add %[2]s to its variables or give --var %[2]s=VALUE, or for the model to choose it, take it from every client and restart",
					client.Caller.Name, variable, firstFew(failing))
			}
		}
	}
	return report.Sorted()
}

func hasValue(client access.Client, variable string, loading config.Loading) bool {
	if value, own := client.Caller.Variables[variable]; own {
		return value != ""
	}
	return loading.Var[variable] != "" || loading.VarHeader[variable] != "" || client.ByClaims && loading.VarClaim[variable] != ""
}

// namesIn returns the names that a variable would fill: a route's parameters, and its and its card's placeholders.
func namesIn(tool *cards.Tool) map[string]bool {
	names := map[string]bool{}
	for i := range tool.Route.Parameters {
		if parameter := &tool.Route.Parameters[i]; !parameter.IsFixed() {
			names[parameter.Name] = true
		}
	}
	for _, route := range append(tool.Card.Reaches(tool.Route), tool.Route) {
		addPlaceholders(names, route.Node)
	}
	if shared := tool.Card.Config.Node; shared != nil {
		routes := shared.Field("routes")
		for _, member := range shared.Children {
			if member != routes {
				addPlaceholders(names, member)
			}
		}
	}
	return names
}

func addPlaceholders(names map[string]bool, node *document.Node) {
	if node == nil {
		return
	}
	for _, slot := range template.Find(node.Text) {
		if slot.Kind == template.Placeholder {
			names[slot.Text] = true
		}
	}
	for _, child := range node.Children {
		addPlaceholders(names, child)
	}
}

func firstFew(names []string) string {
	const most = 3
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// logMissingVariables logs the warnings of missingVariables now, and the new ones after each reload of the cards or the clients.
func (a *app) logMissingVariables(gate *access.Gate, runner *exec.Runner, loading config.Loading) {
	logNew := a.newWarnings(func() []string {
		var warnings []string
		for _, problem := range missingVariables(gate, runner, loading) {
			warnings = append(warnings, problem.Error())
		}
		return warnings
	})
	gate.OnReload(logNew)
	runner.OnReload(logNew)
	logNew()
}

// readClients returns a gate that knows the clients file, for a command that serves no one.
func (a *app) readClients(loading config.Loading) (*access.Gate, error) {
	return access.New(a.ctx, access.Options{ClientsFile: loading.Clients})
}

// callerVariables returns the names that callers over HTTP can supply. Every command that loads cards needs them.
func (a *app) callerVariables(loading config.Loading) ([]string, error) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(loading.VarClaim)), maps.Keys(loading.VarHeader))
	if loading.Clients == "" {
		return names, nil
	}
	gate, err := a.readClients(loading)
	if err != nil {
		return nil, err
	}
	return append(names, gate.Variables()...), nil
}
