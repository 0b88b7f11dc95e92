package cards_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// read returns the tools of a file that have no fault, and its problems.
func read(text, agent string) ([]*cards.Tool, []document.Problem) {
	var report document.Report
	found, _ := cards.Read("f", []byte(text), cards.ReadOptions{Agent: agent}, &report)
	tools := soundTools(found, &report)
	return tools, report.Sorted()
}

func soundTools(found []*cards.Card, report *document.Report) []*cards.Tool {
	var tools []*cards.Tool
	for _, card := range found {
		for i := range card.Config.Routes {
			before := report.Faults()
			tool := cards.NewTool(card, &card.Config.Routes[i])
			tool.Check(report)
			if !card.Faulty && !tool.Route.Faulty && report.Faults() == before {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

func card(config string, routes ...string) string {
	return "{config: {baseUrl: 'https://a.test', routes: [{description: d, whenToUse: w, " + strings.Join(routes, "}, {description: d, whenToUse: w, ") + "}], " + config + "}}"
}

func names(tools []*cards.Tool) string {
	var all []string
	for _, tool := range tools {
		all = append(all, tool.Name)
		if tool.RequireApproval {
			all[len(all)-1] += "?"
		}
	}
	return strings.Join(all, " ")
}

func TestProblems(t *testing.T) {
	const fish = `{tool_type: webhook, name: t, url: "https://a.test", `
	tests := []struct{ text, served, want string }{
		{"{name: x, config: {}}", "", "webhook_no_config"},
		{"config: {routes: [{name: a, description: d, whenToUse: w}]}", "", "Webhook base URL not configured"},
		{"config: {baseUrl: x}\nroutes: []", "", `f:2:1: "routes" stands outside config`},
		{"just text", "", "this is not a card"},
		{"openapi: 3.1.0", "", "hookcard import"},
		{"config: {baseUrl: x, routes: [{name: a}, {name: b}]}", "a b", `warning: route "a" and 1 more lack a description`},
		{card("timeout: 30", "name: a"), "a", "warning: timeout is in milliseconds"},
		{card("toolPrefix: 注文", "name: a"), "a", "warning: toolPrefix"},
		{card("timeout: 300001", "name: a"), "", "over the limit of 300 s"},
		{card("timeout: 300s, maxRetries: 10", "name: a", "name: b, maxRetries: 11"), "a", "at most 10"},
		{card("auth: {token: x}", "name: a"), "", "auth has no type"},
		{card("auth: {type: api_key, apiKey: x}", "name: a"), "", "needs apiKeyName"},
		{card("", "name: a", "name: b, methd: POST"), "a", `did you mean "method"?`},
		{card("", "name: 注文"), "", "leaves nothing"},
		{card("", "name: "+strings.Repeat("a", 50)), strings.Repeat("a", 50), "warning: tool name"},
		{card("", "name: a, parameters: [{name: 'a b'}]"), "", "clients reject"},
		{card("", "name: a, parameters: [{name: p}, {name: p}]"), "", "give each its own name"},
		{card("", "name: a, parameters: [{name: p, type: integer, defaultValue: x}]"), "", "not of type integer"},
		{card("", "name: a, parameters: [{name: p, defaultValue: x, validValues: [y]}]"), "", "not among validValues"},
		{card("", "name: a, parameters: [{name: p, value: ''}]"), "", "needs a value"},
		{card("", "name: a, parameters: [{name: p, in: query, secret: '${K}'}]"), "", "only allowed in headers"},
		{card("", "name: a, parameters: [{name: p, in: header, secret: API_KEY}]"), "a", "warning: secret is sent as it is written"},
		{card("", "name: a, parameters: [{name: p, schema: {minimun: 1}}]"), "", `did you mean "minimum"?`},
		{card("", "name: a, parameters: [{name: p, type: array, schema: {items: {$ref: x}}}]"), "", "$ref is rejected"},
		{card("", "name: a, mocks: [{when: {p: 1}}]"), "", "no parameter of this route"},
		{card("", "name: a, tests: [{mock: m}]"), "", `no mock "m"`},
		{fish + "timeout_seconds: 121}", "", "limit of 120"},
		{fish + "description: " + strings.Repeat("é", 2001) + "}", "", "limit of 2000"},
		{fish + "headers: [{kind: authorization_bearer, value: null, has_secret: true}]}", "", "supply it"},
		{"nodes: [{id: a, type: agent}, {id: h, type: webhook}]", "", "warning: webhook node \"h\" is wired to no agent"},
		{"nodes: [{id: a, type: agent, data: {config: {tools_filter: [x]}}}]", "", "warning: tools_filter names"},
		{"{tool_type: client, name: t}", "", "warning: a tool of type"},
		{"a: " + strings.Repeat("x", cards.MaxFileBytes), "", "over the limit of 16 MiB"},
	}
	for _, tt := range tests {
		tools, problems := read(tt.text, "")
		problems = slices.DeleteFunc(problems, func(p document.Problem) bool { return p.Warning && !strings.Contains(tt.want, "warning") })
		if names(tools) != tt.served || len(problems) != 1 || !strings.Contains(problems[0].Error(), tt.want) {
			t.Errorf("%.200s:\n got %q, %v\nwant %q, %q", tt.text, names(tools), problems, tt.served, tt.want)
		}
	}
}

func TestWorkflowViews(t *testing.T) {
	flow := func(more string) string {
		return `workflow:
  edges:
    - {source: h1, target: a1, targetHandle: slot-1}
    - {source: h2, target: shape}
    - {source: shape, target: a1, targetHandle: slot-2}
    - {source: h1, target: a2, targetHandle: slot-1}
    - {source: a1, target: a3}
  nodes:
    - {id: h1, type: webhook, data: ` + card("", "name: See Order", "name: refund, method: POST") + `}
    - {id: h2, type: webhook, data: ` + card("", "name: piped") + `}
    - {id: h3, type: webhook, data: ` + card("", "name: unwired") + `}
    - {id: shape, type: transform}
    - {id: a1, type: agent, data: {name: Operator}}
` + more
	}
	const others = "    - {id: a2, type: agent, data: {name: Reader, config: {tools_filter: [See-Order]}}}\n    - {id: a3, type: agent}\n"
	tests := []struct{ text, agent, served, fault string }{
		{flow(""), "", "see_order refund piped", ""},
		{flow("    - {id: ask, type: userApproval}"), "", "see_order refund? piped", ""},
		{flow(others), "reader", "see_order", ""},
		{flow(others), "a3", "", ""},
		{flow(others), "", "", "choose with --agent one of a1 (Operator), a2 (Reader), a3"},
		{flow(""), "Reader", "", `no agent "Reader"`},
		{"{type: webhook, id: n, position: {x: 1}, data: " + card("", "name: alone") + "}", "", "alone", ""},
	}
	for _, tt := range tests {
		tools, problems := read(tt.text, tt.agent)
		problems = slices.DeleteFunc(problems, func(p document.Problem) bool { return strings.Contains(p.Message, `"h3" is wired to no agent`) })
		if names(tools) != tt.served || (len(problems) == 0) != (tt.fault == "") || !strings.Contains(fmt.Sprint(problems), tt.fault) {
			t.Errorf("agent %q: got %q, %v; want %q, %q", tt.agent, names(tools), problems, tt.served, tt.fault)
		}
	}
}

func TestFishAudioDefaults(t *testing.T) {
	tools, problems := read(`[{"tool_type": "webhook", "name": "Create ticket", "url": "https://a.test/t", "tool_id": "x"},
		{"tool_type": "webhook", "name": "find", "method": "get", "url": "https://a.test", "arguments": [{"name": "q"}],
		 "timeout_seconds": 180, "execution_mode": "background", "error_handling": "hide"}]`, "")
	if len(tools) != 2 || problems != nil {
		t.Fatal(problems)
	}
	create, find := tools[0], tools[1]
	got := fmt.Sprintln(create.Name, create.Method, create.Timeout, create.RetryOnError, find.Route.Parameters[0].In, find.Timeout, find.Mode, find.HideErrors)
	if want := "create_ticket POST 30s false query 3m0s background true\n"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"c/b.YML", "c/a/z.json", "c/notes.txt", "c/.hidden.yaml", "c/.git/x.json", "c/node_modules/p/package.json", "elsewhere/e.yaml"} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.Symlink("../elsewhere", "c/linked"), os.Symlink("b.YML", "c/twice.yaml"), os.Symlink(".", "c/loop")); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	found, err := cards.Find([]string{"c", "elsewhere/e.yaml", "c/notes.txt"})
	if got := filepath.ToSlash(strings.Join(found.Files, " ")); err != nil || got != "c/a/z.json c/b.YML c/linked/e.yaml c/notes.txt" {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := cards.Find([]string{"missing"}); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("a missing path gave %v", err)
	}
}

func TestOnlyWhatIsPlainlyNoCardIsForeign(t *testing.T) {
	for _, tt := range []struct {
		name, text string
		foreign    bool
	}{
		{"package.json", `{"name": "left-pad", "version": "1.3.0"}`, true},
		{"package.json", `{"name": "app", "config": {"port": 80}, "scripts": {}}`, true},
		{"tsconfig.json", `{"extends": "./base.json", "compilerOptions": {"baseUrl": "."}}`, true},
		{"tsconfig.json", "// with a comment\n{}", true},
		{"compose.yaml", "services: {web: {image: nginx}}", true},
		{"api.yaml", "openapi: 3.1.0\npaths: {}", true},
		{"deploy.yaml", "apiVersion: v1\nkind: Service", true},
		{"reply.json", `[{"id": 1, "total": 5}, 7]`, true},
		{"package.json", card("", "name: track"), false},
		{"compose.yaml", "config:\n  routes: [", false},
		{"compose.yaml", "extends: base.yaml\nconfig:\n  only: [", false},
		{"package.json", `{"name": "app"}`, true},
		{"package.json", `{"name": "app", "version": "1.0.0", "config": {"port": 80}}`, true},
		{"tsconfig.json", `{"extends": "./tsconfig.base.json"}`, true},
		{"renovate.json", `{"extends": ["config:base"]}`, true},
		{"a.yaml", "name: Shop\nconfgi: {baseurl: x}", false},
		{"a.yaml", "name: Shop\nsettings: {baseUrl: x, routes: []}", false},
		{"a.yaml", "name: Shop\nbaseUrl: x", false},
		{"a.yaml", "name: Shop", false},
		{"a.yaml", "extend: base.yaml", false},
		{"a.yaml", "tooltype: webhook", false},
		{"a.yaml", "services: {}\n" + tracker, false},
		{"a.yaml", "just text", false},
		{"a.yaml", "a: [", false},
		{"a.yaml", "", false},
	} {
		if got := cards.Parse(tt.name, []byte(tt.text)).Foreign; got != tt.foreign {
			t.Errorf("%s with %q: Foreign is %v", tt.name, tt.text, got)
		}
	}
}
