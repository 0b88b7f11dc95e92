package examples

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/internal/cardtest"
)

// privateHosts are those that the cards' comments say to allow.
const privateHosts = "homeassistant.local:8123,localhost:2379,localhost:7700,localhost:9093"

// load reads cards as a user who has followed their comments would, and fails on any fault or warning.
func load(t *testing.T, paths ...string) *exec.Runner {
	t.Helper()
	guard, err := egress.New(egress.Options{Allow: privateHosts, Getenv: func(string) string { return "" }})
	if err != nil {
		t.Fatal(err)
	}
	getenv := func(name string) string {
		if strings.HasSuffix(name, "_URL") {
			return "" // these have defaults
		}
		return "value-of-" + name
	}
	runner, err := exec.New(exec.Options{
		Sources: exec.Sources{Paths: paths, Getenv: getenv},
		Guard:   guard, Limiter: cardtest.NoLimits{}, Mock: true, Blocking: true, Log: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(runner.Close)
	for _, problem := range runner.Problems() {
		t.Error(problem)
	}
	return runner
}

func TestEveryRoutePassesItsTests(t *testing.T) {
	runner := load(t, "apis", "applications")
	tested := map[string]bool{}
	for outcome := range cardtest.Run(t.Context(), runner, cardtest.Options{}) {
		tested[outcome.Tool] = true
		for _, difference := range outcome.Differences {
			t.Errorf("%s: %s: %v", outcome.Tool, outcome.Test.Name, difference)
		}
	}
	for _, tool := range runner.Catalog() {
		if tool.Source.Listed && !tested[tool.Name] {
			t.Errorf("%s has no test", tool.Name)
		}
	}
	if len(tested) == 0 {
		t.Error("no card was found")
	}
}

func TestTheCardForEchoNovaUsersSendsWhatEchoNovaDoes(t *testing.T) {
	page, err := os.ReadFile("../docs/platforms.md")
	if err != nil {
		t.Fatal(err)
	}
	_, card, _ := strings.Cut(string(page), "```yaml")
	card, _, _ = strings.Cut(card, "```")
	path := filepath.Join(t.TempDir(), "card.yaml")
	if err := os.WriteFile(path, []byte(card+"      responseExample: {}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	call, err := load(t, path).Prepare(nil, "refund_order", []byte(`{"orderId":"4512","reason":"late"}`))
	if err != nil || call.Failure() != nil {
		t.Fatal(err, call)
	}
	sent := call.Preview()
	if sent.URL.String() != "https://api.example.com/orders/4512?locale=en" || string(sent.Body) != `{"reason":"late"}` || sent.Header.Get("X-Api-Key") == "" {
		t.Errorf("got %s with %v and %s", &sent.URL, sent.Header, sent.Body)
	}
}
