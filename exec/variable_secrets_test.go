package exec_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/egress"
)

func TestAVariableThatOneCardSignsInWithIsRedactedForAll(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "plain-words-1 plain-words-2 acme-production")
	}))
	defer api.Close()
	const cards = `
- config: {baseUrl: "%[1]s", routes: [{name: open, path: "/{{tenant}}"}]}
- config: {baseUrl: "%[1]s", auth: {type: bearer, token: "{{crm}}"}, routes: [{name: a}]}
- config:
    baseUrl: "%[1]s"
    auth: {type: login, route: enter, token: .t}
    routes: [{name: b}, {name: enter, method: POST, bodyTemplate: {password: "{{shop}}"}}]
`
	path := filepath.Join(t.TempDir(), "card.yaml")
	if err := os.WriteFile(path, fmt.Appendf(nil, cards, api.URL), 0o600); err != nil {
		t.Fatal(err)
	}
	variables := map[string]string{"crm": "plain-words-1", "shop": "plain-words-2", "tenant": "acme-production"}
	guard, err := egress.New(egress.Options{Allow: "127.0.0.1"})
	if err != nil {
		t.Fatal(err)
	}
	runner, err := exec.New(exec.Options{Sources: exec.Sources{Paths: []string{path}, Variables: variables}, Guard: guard})
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()

	call, err := runner.Prepare(nil, "open", nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := string(runner.Do(t.Context(), call).Text); !strings.Contains(got, "[redacted] [redacted] acme-production") {
		t.Errorf("got %s", got)
	}
}
