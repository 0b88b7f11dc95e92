package exec_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/send"
)

func TestLoginChoosesItsCard(t *testing.T) {
	dir := t.TempDir()
	for name, fields := range map[string]string{
		"Mail":     "type: oauth2_login, issuer: 'https://login.test', clientId: app",
		"Calendar": "type: oauth2_login, issuer: 'https://login.test', clientId: '${UNSET_CLIENT}'",
		"Tenant":   "type: oauth2_login, issuer: 'https://login.test/{{tenant}}', clientId: app",
		"Shop":     "type: none",
	} {
		// The route's own missing reference and argument do not keep a person from signing in.
		card := fmt.Sprintf("name: %s\nconfig:\n  baseUrl: https://api.test\n  auth: {%s}\n  routes: [{name: read %[1]s, path: '/{{id}}/${UNSET}', parameters: [{name: id}]}]", name, fields)
		if err := os.WriteFile(filepath.Join(dir, name+".yaml"), []byte(card), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sources := exec.Sources{Paths: []string{dir}, CallerVariables: []string{"tenant"}, Getenv: func(string) string { return "" }}
	runner, err := exec.New(exec.Options{Sources: sources, Vault: send.NewFileVault(t.TempDir())})
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	for card, want := range map[string]string{
		"mail":      "Mail <nil>",
		"read_mail": "Mail <nil>",
		"":          `several cards sign in; after PATH, give the name of one, or of one of its tools: "Calendar" (tool read_calendar), "Mail"`,
		"Shop":      `no card or tool named "Shop" signs in`,
		"Calendar":  "${UNSET_CLIENT} is not set",
		"Tenant":    "give --var tenant=VALUE",
	} {
		_, name, err := runner.Login(card)
		if got := fmt.Sprint(name, " ", err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", card, got, want)
		}
	}
	if warnings := runner.SharedLogins(); len(warnings) != 3 || !strings.Contains(warnings[1], "Mail signs in as a person") {
		t.Errorf("got the warnings %q", warnings)
	}
}

func TestNotSignedInOpensTheErrorOfSteps(t *testing.T) {
	f := withSteps(t, exec.Options{Vault: send.NewFileVault(t.TempDir())}, "auth: {type: oauth2_login, issuer: 'https://login.test', clientId: app}",
		"name: t, "+steps(startStep), "name: nested, "+steps("{call: t}"))
	for _, tool := range []string{"t", "nested"} {
		if got := f.call(nil, tool, "{}"); !strings.HasPrefix(got, "Error: not signed in: ") {
			t.Errorf("%s: got %s", tool, got)
		}
	}
	f.equal(f.sent(), "")
}
