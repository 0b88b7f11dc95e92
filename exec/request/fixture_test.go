package request_test

import (
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/wire"
)

var (
	environment = map[string]string{
		"API_TOKEN": "tok/en+123456", "ROOM": "room 4711", "N": "5", "BROKEN": "a\nb", "JIRA_PROJECT_KEY": "PLATFORM", "MAPS_KEY": "3f2b8c1e-9a4d-4e7b-8c21-5d6e7f8a9b0c", "SHOP_KEY": "Zx8Qp3Lm9Vt2Rk7W",
		"HOOK_URL": "https://hooks.test/services/T1/abcdefgh?sig=s%2Bx&v=1",
	}
	variables = map[string]string{"tenant": "ac/me", "crm": "crm-secret-1", "absent": "", "project_key": "PLATFORM", "shop_key": "9f8e7d6c5b4a3928"}
	now       = time.Date(2030, 1, 2, 3, 4, 5, 678, time.FixedZone("", 3600))
)

// compile reads a card with one route. Both arguments are the inside of a YAML flow mapping.
func compile(t testing.TB, config, route string) (*request.Plan, []document.Problem) {
	t.Helper()
	if !strings.Contains(config, "baseUrl") {
		config = "baseUrl: 'https://api.test', " + config
	}
	var report document.Report
	text := "config: {routes: [{name: t, description: d, whenToUse: w, " + route + "}], " + config + "}"
	found, _ := cards.Read("card.yaml", []byte(text), cards.ReadOptions{}, &report)
	if len(found) != 1 {
		t.Fatal(report.Problems)
	}
	tool := cards.NewTool(found[0], &found[0].Config.Routes[0])
	tool.Check(&report)
	plan := request.Compile(tool, newEnvironment(), &report)
	return plan, report.Sorted()
}

func newEnvironment() *request.Environment {
	return &request.Environment{
		Getenv:     func(name string) string { return environment[name] },
		IsVariable: func(name string) bool { _, ok := variables[name]; return ok },
		ReadFile: func(path string) ([]byte, error) {
			if strings.HasSuffix(path, ".txt") {
				return []byte("\uFEFFfrom-a-file\r\n"), nil
			}
			return nil, fs.ErrNotExist
		},
		UserAgent: "test",
	}
}

func mustCompile(t testing.TB, config, route string) *request.Plan {
	t.Helper()
	plan, problems := compile(t, config, route)
	for _, problem := range problems {
		if !problem.Warning {
			t.Fatal(problem)
		}
	}
	return plan
}

func render(plan *request.Plan, arguments string) (*wire.Request, request.Bound, *wire.Failure) {
	req := &wire.Request{Redactor: (*wire.Redactor)(nil).With(plan.Secrets()...)}
	bound, failure := plan.Bind(request.Input{Arguments: []byte(arguments), Variables: [2]map[string]string{variables}, Now: now})
	if failure == nil {
		failure = bound.Request(req)
	}
	return req, bound, failure
}

// oneLine shows a request without what most have in common.
func oneLine(req *wire.Request) string {
	shown := strings.NewReplacer(
		"https://api.test", "", "User-Agent: test\n", "", "Accept: application/json\n", "", "Content-Type: application/json\n", "",
	).Replace(request.Show(req))
	return strings.Join(strings.FieldsFunc(shown, func(r rune) bool { return r == '\n' }), " | ")
}

// requestCase wants a request, or with "Error: " the detail of a failure.
type requestCase struct{ name, config, route, arguments, want string }

func runCases(t *testing.T, cases []requestCase) {
	t.Helper()
	for _, tt := range cases {
		t.Run(tt.name, func(t *testing.T) {
			req, bound, failure := render(mustCompile(t, tt.config, tt.route), tt.arguments)
			got := oneLine(req)
			if bound.Note() != "" {
				got += " | Note: " + bound.Note()
			}
			if failure != nil {
				got = "Error: " + failure.Detail
			}
			if got != tt.want {
				t.Errorf("\n got %s\nwant %s", got, tt.want)
			}
		})
	}
}
