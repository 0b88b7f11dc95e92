package cards_test

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/property"
)

// folder is a set of card files, by their paths with slashes.
type folder map[string]string

func (f folder) open(path string) *cards.File {
	text, exists := f[filepath.ToSlash(path)]
	if !exists {
		return &cards.File{Path: path, Err: fs.ErrNotExist}
	}
	return cards.Parse(path, []byte(text))
}

// read returns the tools of card.yaml that a model would be given, and the faults.
func (f folder) read() ([]*cards.Tool, string) {
	var report document.Report
	found := f.open("card.yaml").Cards(cards.ReadOptions{OpenBase: f.open}, &report)
	tools := slices.DeleteFunc(soundTools(found, &report), func(tool *cards.Tool) bool { return !tool.Enabled || !tool.Listed })
	var faults []string
	for _, problem := range report.Sorted() {
		if !problem.Warning {
			faults = append(faults, filepath.ToSlash(problem.Error()))
		}
	}
	return tools, strings.Join(faults, "\n")
}

const tracker = `config:
  baseUrl: https://a.test/v1
  routes:
    - {name: issue_list, path: "/{{owner}}", parameters: [{name: owner}], transform: .items}
    - {name: issue_delete, method: DELETE}
    - {name: Admin Users}
`

func extending(config string) string { return "extends: base.yaml\nconfig: {" + config + "}" }

func TestExtendsChoosesRoutes(t *testing.T) {
	const twoCards = tracker + "---\nconfig: {baseUrl: 'https://b.test', routes: [{name: page_get}]}"
	const withSteps = `config: {baseUrl: 'https://a.test', auth: {type: login, route: sign_in}, routes: [{name: sign_in}, {name: other},
		{name: outer, steps: [{call: inner}]}, {name: inner, steps: [{call: Leaf}]}, {name: leaf}]}`
	tests := []struct{ name, base, card, served, fault string }{
		{"nothing but extends", tracker, "extends: base.yaml", "issue_list issue_delete admin_users", ""},
		{"only", tracker, extending("only: ['issue_*']"), "issue_list issue_delete", ""},
		{"only as people spell it", tracker, extending("only: ['Admin *', Issue-List]"), "issue_list admin_users", ""},
		{"only keeps what is named", tracker, extending("only: [], routes: [{name: admin users}, {name: new, path: /n}]"), "admin_users new", ""},
		{"only ignores toolPrefix", tracker, extending("toolPrefix: admin, only: admin_*"), "admin_admin_users", ""},
		{"a blank only", tracker, "extends: base.yaml\nconfig:\n  only:\n", "", "card.yaml:3:3: only has no value"},
		{"a blank routes", tracker, "extends: base.yaml\nconfig:\n  routes:\n", "issue_list issue_delete admin_users", ""},
		{"only without a base", "", card("only: [a]", "name: a"), "", "this card has none"},
		{"a misspelt only", tracker, extending("onyl: [issue_list]"), "", `card.yaml:2:10: unknown key "onyl"`},
		{"only matches nothing", tracker, extending("only: [issue_list, repo_*]"), "issue_list", `card.yaml:2:29: only names "repo_*"`},
		{"a route switched off", tracker, extending("routes: [{name: issue_delete, enabled: false}]"), "issue_list admin_users", ""},
		{"a lost description", tracker, extending("routes: [{name: gone, whenToUse: w}]"), "issue_list issue_delete admin_users", `no route "gone"`},
		{"a lost restriction", tracker, extending("routes: [{name: issue_delet, enabled: false}, {name: issue_list}]"), "issue_list", "write issue_delete if you mean that"},
		{"a slip in a restricted name", tracker, extending("only: [issue_list, issue_delete], routes: [{name: remove, requireApproval: true}, {name: issue_list}]"), "issue_list", `no route "remove"`},
		{"a restricted route that is gone", tracker, extending("only: [issue_list, gone, 'admin*'], routes: [{name: gone, requireApproval: true}]"), "issue_list", `no route "gone"`},
		{"a route changed twice", tracker, extending("routes: [{name: issue_delete}, {name: issue_delete, enabled: false}]"), "issue_list admin_users", "join the two"},
		{"a misspelt parameter", tracker, extending("routes: [{name: issue_list, parameters: [{name: ownr, value: a}]}]"), "issue_delete admin_users", `did you mean "owner"?`},
		{"a blank removes nothing", tracker, extending("routes: [{name: issue_list, transform: }]"), "issue_delete admin_users", "transform has no value"},
		{"a misspelt null", tracker, extending("routes: [{name: issue_list, transfrm: null}]"), "issue_delete admin_users", `unknown key "transfrm"`},
		{"a fault in the base", tracker + "    - {name: bad, methd: GET}", extending("only: [bad, issue_list]"), "issue_list", `base.yaml:7:19: unknown key "methd"`},
		{"a fault that only drops", tracker + "    - {name: bad, methd: GET}", extending("only: [issue_list]"), "issue_list", ""},
		{"a fault that the card fixes", tracker + "    - {name: bad, maxRetries: 99}", extending("only: [], routes: [{name: bad, maxRetries: 1}]"), "bad", ""},
		{"steps and logins", withSteps, extending("only: [outer]"), "outer", ""},
		{"several cards", twoCards, extending("toolPrefix: x, only: ['*_get', '*_list'], routes: [{name: n, path: /}, {name: page_get, requireApproval: true}]"), "x_issue_list x_n x_page_get?", ""},
		{"a workflow", "nodes: [{id: h, type: webhook, data: " + card("", "name: a", "name: b, method: POST") + "}, {type: approval}]", extending("only: [b]"), "b?", ""},
		{"a Fish Audio tool", "{tool_type: webhook, name: t, url: 'https://a.test/t'}", extending("requireApproval: true"), "t?", ""},

		{"a missing base", tracker, "name: x\nextends: other.yaml", "", "card.yaml:2:1: the base other.yaml does not exist"},
		{"a broken base", "config: [", extending(""), "", "card.yaml:1:1: the base base.yaml cannot be read"},
		{"an empty base", "", extending(""), "", "card.yaml:1:1: the base base.yaml holds no card"},
		{"an OpenAPI base", "openapi: 3.1.0", extending(""), "", "hookcard import"},
		{"a list of bases", tracker, "extends: [base.yaml]", "", "write the path of one"},
		{"a URL", tracker, "extends: https://a.test/base.yaml", "", "write the path of one"},
		{"a circle", "extends: card.yaml", extending(""), "", "base.yaml:1:1: extends goes in a circle (card.yaml → base.yaml → card.yaml)"},
		{"itself", "", "extends: ./card.yaml", "", "goes in a circle"},
		{"too many bases", strings.Repeat("---\nextends: leaf.yaml\n", 100), extending(""), "", "over 100 bases"},
		{"a chain", "extends: leaf.yaml\nconfig: {only: ['issue_*'], requireApproval: true}", extending("only: ['*_list', '*_users']"), "issue_list?", `only names "*_users"`},
	}
	for _, tt := range tests {
		tools, faults := folder{"card.yaml": tt.card, "base.yaml": tt.base, "leaf.yaml": tracker}.read()
		if names(tools) != tt.served || (faults == "") != (tt.fault == "") || !strings.Contains(faults, tt.fault) {
			t.Errorf("%s:\n got %q, %s\nwant %q, %s", tt.name, names(tools), faults, tt.served, tt.fault)
		}
	}
}

func TestExtendsMergesFields(t *testing.T) {
	tools, faults := folder{
		"team/api/base.yaml": `config:
  base_url: https://a.test
  timeout: 5s
  auth: {type: api_key, apiKey: k, apiKeyName: n}
  tls: {caFile: ca.pem}
  defaultHeaders: {X-A: "${file:a.txt:-none} $${file:text}", X-B: b}
  routes:
    - name: list
      queryParams: {q: "1", r: "2"}
      transform: .items
      parameters: [{name: owner, description: Who, value: old}, {name: page, in: query}]`,
		"team/team.yaml": "extends: api/base.yaml\nconfig: {signing: {secret: '${file:key}'}}",
		"card.yaml": `extends: team/team.yaml
config:
  baseUrl: https://A.test:443/v2
  timeout: null
  auth: {type: bearer, token: "${file:token}"}
  defaultHeaders: {x-b: null, X-C: c}
  routes:
    - {name: list, queryParams: {Q: "3", r: "4"}, transform: ~, parameters: [{name: page, value: 2}, {name: owner, value: null}, {name: more, in: query}]}`,
	}.read()
	if faults != "" {
		t.Fatal(faults)
	}
	want := `{"baseUrl":"https://A.test:443/v2","auth":{"type":"bearer","token":"${file:token}"},"tls":{"caFile":"team/api/ca.pem"},` +
		`"signing":{"secret":"${file:team/key}"},"defaultHeaders":{"X-A":"${file:team/api/a.txt:-none} $${file:text}","X-C":"c"},` +
		`"routes":[{"name":"list","queryParams":{"q":"1","r":"4","Q":"3"},` +
		`"parameters":[{"name":"owner","description":"Who"},{"name":"page","in":"query","value":2},{"name":"more","in":"query"}]}]}`
	if got := document.Encode(&tools[0].Card.Config).String(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	page := tools[0].Route.Parameter("page")
	if got := filepath.ToSlash(fmt.Sprint(page.At("in"), page.At("value"))); got != "team/api/base.yaml:11:78 card.yaml:8:91" {
		t.Errorf("the fields stand at %s", got)
	}
}

func TestNoCredentialIsInheritedByAnotherOrigin(t *testing.T) {
	const moved = "baseUrl: 'https://b.test', "
	const bearer = "auth: {type: bearer, token: '${T}'}"
	tests := []struct {
		config, route, over string
		refused             bool
	}{
		{bearer, "", moved, true},
		{bearer, "", "baseUrl: 'http://a.test'", true},
		{bearer, "", "baseUrl: 'https://a.test:8443'", true},
		{bearer, "", "baseUrl: 'https://a.test${SUFFIX}'", true},
		{bearer, "", "baseUrl: '${URL:-https://a.test/}'", true},
		{bearer, "", "baseUrl: 'https://a.test/${VERSION}'", false},
		{bearer, "", moved + bearer, false},
		{bearer, "", moved + "auth: null", false},
		{"auth: {type: none}", "", moved, false},
		{"signing: {secret: '${S}'}", "", moved + bearer, true},
		{"tls: {certFile: c.pem, keyFile: k.pem}", "", moved, true},
		{"tls: {caFile: ca.pem}", "", moved, false},
		{"defaultHeaders: {X-Api-Key: abc}", "", moved + bearer, true},
		{"defaultHeaders: {X-Api-Key: abc}", "", moved + "defaultHeaders: {x-api-key: def}", false},
		{"defaultHeaders: {Authorization: 'Bearer {{caller}}'}", "", moved, true},
		{"defaultHeaders: {X-Region: '${REGION}'}", "", moved, false},
		{"", "queryParams: {k: '${SHOP_TOKEN}'}", moved, true},
		{"", "queryParams: {k: '${SHOP_TOKEN}'}", moved + "routes: [{name: a, enabled: false}]", false},
		{"", "queryParams: {token: '{{token}}'}, parameters: [{name: token}]", moved, false},
		{"", "method: POST, bodyTemplate: {user: {password: '${P}'}}", moved, true},
		{"", "parameters: [{name: p, in: header, secret: '${P}'}]", moved, true},
		{"", "parameters: [{name: api_key, value: abc}]", moved, true},
	}
	for _, tt := range tests {
		tools, faults := folder{"base.yaml": card(tt.config, "name: a, "+tt.route), "card.yaml": extending(tt.over)}.read()
		refused := strings.Contains(faults, "card.yaml:2:10: baseUrl has another origin") && len(tools) == 0
		if refused != tt.refused || !refused && faults != "" {
			t.Errorf("%q over %q %q: got %q", tt.over, tt.config, tt.route, faults)
		}
	}
}

func TestBasesAreFoundInDamagedText(t *testing.T) {
	for name, texts := range map[string][]string{
		"card.yaml": {
			"extends: my base.yaml # why\nconfig: [", "\ufeffExtends: 'my base.yaml'\r\n\tx", "extends:my base.yaml", "extends: \"my base.yaml",
			"extnds: my base.yaml\n" + tracker, "config:\n  extends: my base.yaml", "extends: [my base.yaml]", "# extends: my base.yaml\nconfig: {only: [a]}",
			"extends:\n  my base.yaml\nconfig: [", "extends: “my base.yaml”\nconfig: [", "- {extends: ./my base.yaml}",
		},
		"card.json": {`{"config": {}, "extends" : ".\/my base.yaml", `, `{'extends': 'my base.yaml'}`},
	} {
		for _, text := range texts {
			if bases := cards.Parse(name, []byte(text)).Bases; !slices.Contains(bases, "my base.yaml") {
				t.Errorf("%q names %q", text, bases)
			}
		}
	}
	if bases := cards.Parse("card.yaml", []byte("# Tune it in a card with extends: other.yaml\n"+tracker)).Bases; bases != nil {
		t.Errorf("a comment in a whole card names %q", bases)
	}
}

// The merge of nodes agrees with a merge of maps, and leaves the base as it was.
func TestMergeProperty(t *testing.T) {
	routeNames := []string{"a_get", "a_put", "b_get", "b_put"}
	headers := func(values ...string) *rapid.Generator[map[string]string] {
		return rapid.MapOf(rapid.SampledFrom([]string{"X-1", "X-2", "X-3"}), rapid.SampledFrom(values))
	}
	write := func(routes map[string]map[string]string) string {
		var items []string
		for _, name := range slices.Sorted(maps.Keys(routes)) {
			var pairs []string
			for _, key := range slices.Sorted(maps.Keys(routes[name])) {
				pairs = append(pairs, key+": "+routes[name][key])
			}
			items = append(items, fmt.Sprintf("{name: %s, headers: {%s}}", name, strings.Join(pairs, ", ")))
		}
		return "routes: [" + strings.Join(items, ", ") + "]"
	}
	property.Check(t, func(t *rapid.T) {
		want := map[string]map[string]string{}
		for _, name := range routeNames {
			want[name] = headers("old").Draw(t, name)
		}
		base := cards.Parse("base.yaml", []byte("config: {baseUrl: 'https://a.test', "+write(want)+"}"))
		changes := rapid.MapOf(rapid.SampledFrom(routeNames), headers("new", "null")).Draw(t, "changes")
		pattern := rapid.SampledFrom([]string{"*", "a_*", "?_put", "b_get"}).Draw(t, "only")
		for _, name := range routeNames {
			maps.Copy(want[name], changes[name])
			maps.DeleteFunc(want[name], func(_, value string) bool { return value == "null" })
			if matches, _ := filepath.Match(pattern, name); !matches && changes[name] == nil {
				delete(want, name)
			}
		}

		var report document.Report
		before := base.Cards(cards.ReadOptions{}, &report)[0].Node.String()
		options := cards.ReadOptions{OpenBase: func(string) *cards.File { return base }}
		merged, _ := cards.Read("card.yaml", []byte(extending("only: ['"+pattern+"'], "+write(changes))), options, &report)
		got := map[string]map[string]string{}
		for _, route := range merged[0].Config.Routes {
			got[route.Name] = map[string]string{}
			for _, header := range route.Headers {
				got[route.Name][header.Key] = header.Value
				if (header.At.File == "base.yaml") != (header.Value == "old") {
					t.Errorf("%s: %s stands at %s", header.Key, header.Value, header.At)
				}
			}
		}
		if write(got) != write(want) || report.Faults() > 0 {
			t.Errorf("got %s, %v; want %s", write(got), report.Problems, write(want))
		}
		if after := base.Cards(cards.ReadOptions{}, &report)[0].Node.String(); after != before {
			t.Errorf("the base became %s", after)
		}
	})
}

func FuzzExtends(f *testing.F) {
	f.Add(tracker, "config: {only: ['issue_*'], routes: [{name: issue_list, headers: {A: null}, parameters: [{name: owner, value: a}]}]}")
	f.Add(card("auth: {type: login, route: a}, tls: {caFile: c}", "name: a", "name: b, steps: [{call: a}], path: '${file:x}'"), "config: {baseUrl: x, only: b}")
	f.Add("- config: {routes: {}}\n- extends: ../card.yaml", "config: {routes: null}")
	f.Fuzz(func(t *testing.T, base, over string) {
		files := folder{"api/base.yaml": base, "card.yaml": "extends: api/base.yaml\n" + over}
		var report document.Report
		soundTools(files.open("card.yaml").Cards(cards.ReadOptions{OpenBase: files.open}, &report), &report)
		for _, problem := range report.Problems {
			if _, exists := files[filepath.ToSlash(problem.File)]; !exists || problem.Line == 0 {
				t.Errorf("a problem has no place: %v", problem)
			}
		}
	})
}

func TestAnyCardAboveAChangeOfOriginMayStateTheCredential(t *testing.T) {
	files := folder{
		"leaf.yaml": "config: {baseUrl: 'https://a.test', auth: {type: bearer, token: '${A}'}, routes: [{name: get}]}",
		"base.yaml": "extends: leaf.yaml\nconfig: {baseUrl: 'https://b.test'}",
	}
	for config, isRefused := range map[string]bool{"": true, "auth: {type: bearer, token: '${B}'}": false, "baseUrl: 'https://a.test'": false} {
		files["card.yaml"] = extending(config)
		if tools, faults := files.read(); (len(tools) == 0) != isRefused || (faults != "") != isRefused {
			t.Errorf("%q: got %d tools, %s", config, len(tools), faults)
		}
	}
}

func TestAConstantPageSizeOverridesTheInheritedLargest(t *testing.T) {
	tools, faults := folder{
		"base.yaml": card("", "name: list, parameters: [{name: limit, in: query}], paging: {largest: {limit: 100}}"),
		"card.yaml": extending("routes: [{name: list, parameters: [{name: limit, value: 5}]}]"),
	}.read()
	if faults != "" || tools[0].Route.Paging.Largest.String() != "{}" {
		t.Errorf("got %s, %s", tools[0].Route.Paging.Largest, faults)
	}
}
