package request_test

import (
	"slices"
	"testing"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/request"
)

// compileRoutes compiles every route of a card in one environment, and returns each one's request, or "fault".
func compileRoutes(t *testing.T, config string) []string {
	t.Helper()
	var report document.Report
	found, _ := cards.Read("card.yaml", []byte("config: {"+config+"}"), cards.ReadOptions{}, &report)
	if len(found) != 1 {
		t.Fatal(report.Problems)
	}
	env := newEnvironment()
	var plans []*request.Plan
	for i := range found[0].Config.Routes {
		before := report.Faults()
		plan := request.Compile(cards.NewTool(found[0], &found[0].Config.Routes[i]), env, &report)
		if report.Faults() > before {
			plan = nil
		}
		plans = append(plans, plan)
	}
	var requests []string
	for _, plan := range plans {
		if plan == nil {
			requests = append(requests, "fault")
			continue
		}
		req, _, failure := render(plan, "{}")
		if failure != nil {
			t.Fatal(failure)
		}
		requests = append(requests, string(req.Redactor.Redact([]byte(oneLine(req)))))
	}
	return requests
}

func TestRoutesOfOneCardDoNotAffectEachOther(t *testing.T) {
	for _, tt := range []struct {
		name, config string
		want         []string
	}{
		{
			"a fixed base and key",
			"baseUrl: 'https://api.test/v1/?v=2', auth: {type: api_key, apiKeyName: k, apiKeyLocation: query, apiKey: '${API_TOKEN}'}, " +
				"routes: [{name: a, path: '/a?x=1'}, {name: b}, {name: c, path: c}]",
			[]string{"GET /v1/a?v=2&x=1&k=[redacted]", "GET /v1/?v=2&k=[redacted]", "GET /v1/c?v=2&k=[redacted]"},
		},
		{
			"variables",
			"baseUrl: 'https://api.test/{{tenant}}', auth: {type: bearer, token: '{{crm}}'}, " +
				"routes: [{name: a, path: /a, parameters: [{name: n, in: query, defaultValue: x}]}, {name: b, path: /b}]",
			[]string{"GET /ac%2Fme/a?n=x | Authorization: Bearer [redacted]", "GET /ac%2Fme/b | Authorization: Bearer [redacted]"},
		},
		{
			"a parameter in the base",
			"baseUrl: 'https://api.test/{n}', routes: [{name: a}, {name: b, parameters: [{name: n, in: path, defaultValue: x}]}]",
			[]string{"fault", "GET /x"},
		},
		{
			"a header that one route also fills",
			"baseUrl: 'https://api.test', auth: {type: api_key, apiKeyName: X-K, apiKey: k}, routes: [{name: a, path: /a}, {name: b, idempotencyHeader: X-K}]",
			[]string{"GET /a | X-K: k", "fault"},
		},
		{"a fault in the base", "baseUrl: 'ftp://api.test', routes: [{name: a}, {name: b}]", []string{"fault", "fault"}},
	} {
		if got := compileRoutes(t, tt.config); !slices.Equal(got, tt.want) {
			t.Errorf("%s:\n got %q\nwant %q", tt.name, got, tt.want)
		}
	}
}
