package auth_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/auth"
	"github.com/hookcard/hookcard/exec/egress"
)

// writeCard starts an API, and returns the path of a card for it. API in config stands for its address.
func writeCard(t *testing.T, api http.HandlerFunc, config string) string {
	server := httptest.NewServer(api)
	t.Cleanup(server.Close)
	path := filepath.Join(t.TempDir(), "card.yaml")
	text := strings.ReplaceAll("config: {baseUrl: 'API', responseFormat: compact, "+config+"}", "API", server.URL)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// startProcess returns a Runner that shares only the vault with others.
func startProcess(t *testing.T, card string, vault auth.Vault) *exec.Runner {
	guard, err := egress.New(egress.Options{Allow: "127.0.0.1"})
	if err != nil {
		t.Fatal(err)
	}
	runner, err := exec.New(exec.Options{Sources: exec.Sources{Paths: []string{card}}, Guard: guard, Vault: vault})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { runner.Close() })
	return runner
}

// expectCall calls the tool t, whose result must start with want.
func expectCall(t *testing.T, runner *exec.Runner, want string) {
	t.Helper()
	call, err := runner.Prepare(nil, "t", nil)
	if err != nil {
		t.Fatal(err, runner.Problems())
	}
	if got := string(runner.Do(t.Context(), call).Text); !strings.HasPrefix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}
