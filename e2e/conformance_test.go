package e2e

import (
	"crypto/rand"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The scenarios of the official conformance suite that a server with only tools can meet.
// The rest need resources, prompts, sampling, logging, tasks, or tools whose schema, question or content no card can make.
var scenarios = map[string][]string{
	handshakeRevision: {
		"server-initialize", "server-session-lifecycle", "ping",
	},
	sessionlessRevision: {
		"server-stateless", "http-header-validation", "caching",
		"input-required-result-request-state", "input-required-result-result-type", "input-required-result-missing-input-response",
		"input-required-result-unsupported-methods", "input-required-result-ignore-extra-params", "input-required-result-validate-input",
		"input-required-result-tampered-state",
	},
}

var scenariosOfBothRevisions = []string{
	"tools-list", "tools-call-simple-text", "tools-call-image", "tools-call-audio", "tools-call-embedded-resource", "tools-call-error",
	"server-sse-multiple-streams", "dns-rebinding-protection",
}

// The checks of those scenarios that cannot apply, and why.
var inapplicable = map[string]string{
	"sep-2575-server-rejects-undeclared-capability":   "it wants the missing capability to be sampling; ours is elicitation",
	"sep-2549-prompts-list-caching-hints":             "no prompts",
	"sep-2549-resources-list-caching-hints":           "no resources",
	"sep-2549-resources-templates-list-caching-hints": "no resources",
}

func TestConformance(t *testing.T) {
	node(t) // skip once, not for each scenario
	for revision, own := range scenarios {
		for _, scenario := range append(own, scenariosOfBothRevisions...) {
			t.Run(revision+"/"+scenario, func(t *testing.T) {
				if scenario != "server-stateless" { // which gives the server only half a second for some replies
					t.Parallel()
				}
				passed := 0
				for _, check := range runScenario(t, revision, scenario) {
					switch {
					case check.Status == "SUCCESS":
						passed++
					case check.Status == "FAILURE" && inapplicable[check.ID] == "":
						t.Errorf("%+v", check)
					case check.Status != "INFO":
						t.Logf("%+v", check)
					}
				}
				if t.Logf("%d checks passed", passed); passed == 0 {
					t.Fail()
				}
			})
		}
	}
}

type conformanceCheck struct{ ID, Status, ErrorMessage string }

func runScenario(t *testing.T, revision, scenario string) (checks []conformanceCheck) {
	results := t.TempDir()
	suite := node(t, "node_modules/.bin/conformance", "server", "--spec-version", revision, "--scenario", scenario, "--output-dir", results)
	suite.Args = append(suite.Args, "--url", serveFixtures(t))
	output, err := suite.CombinedOutput()
	saved, _ := filepath.Glob(filepath.Join(results, "*", "checks.json"))
	if len(saved) != 1 {
		t.Fatalf("the suite saved no checks: %v\n%s", err, output)
	}
	decode(t, readFile(t, saved[0]), &checks)
	return checks
}

// serveFixtures serves testdata/conformance.yaml, and returns the MCP endpoint.
func serveFixtures(t *testing.T) string {
	cards := t.TempDir()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{type}/{subtype}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.URL.Path[1:])
		switch r.PathValue("type") {
		case "text":
			fmt.Fprint(w, "some text")
		case "image":
			_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 1, 1)))
		default:
			fmt.Fprint(w, "\x00\x01\xff")
		}
	})
	stock := strings.ReplaceAll(readFile(t, "testdata/stock.yaml"), "${SHOP_URL}", "https://example.com")
	mux.HandleFunc("POST /cards", func(http.ResponseWriter, *http.Request) {
		renamed := strings.Replace(stock, "Count Stock", rand.Text(), 1)
		if err := os.WriteFile(filepath.Join(cards, "stock.yaml"), []byte(renamed), 0o600); err != nil {
			t.Error(err)
		}
	})
	api := httptest.NewServer(mux)
	t.Cleanup(api.Close)
	writeFile(t, filepath.Join(cards, "conformance.yaml"), strings.ReplaceAll(readFile(t, "testdata/conformance.yaml"), "${FIXTURE_URL}", api.URL))
	return serveHTTP(t, cards)
}
