package auth_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/auth"
	"github.com/hookcard/hookcard/exec/redis"
	"github.com/hookcard/hookcard/exec/send"
	"github.com/hookcard/hookcard/internal/redistest"
)

const (
	personCard   = "auth: {type: oauth2_login, clientId: app, authUrl: 'API/auth', tokenUrl: 'API/token'}, routes: [{name: t}]"
	invalidGrant = `{"error":"invalid_grant"}`
)

// refusingProvider refuses the first refresh. It always issues the same tokens, which have already expired.
type refusingProvider struct {
	status    int
	body      string
	refreshes atomic.Int32
}

func (p *refusingProvider) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch {
	case r.URL.Path != "/token":
		fmt.Fprint(w, `"served"`)
	case r.FormValue("refresh_token") == "refresh-token" && p.refreshes.Add(1) == 1:
		w.WriteHeader(p.status)
		fmt.Fprint(w, p.body)
	default:
		fmt.Fprint(w, `{"access_token":"access-token","refresh_token":"refresh-token","expires_in":-1}`)
	}
}

func (p *refusingProvider) expectRefreshes(t *testing.T, want int32) {
	t.Helper()
	if got := p.refreshes.Load(); got != want {
		t.Errorf("the provider got %d refreshes, want %d", got, want)
	}
}

type consentingPerson struct{}

func (consentingPerson) Warn(error) {}

func (consentingPerson) Visit(address, _ string) {
	parsed, _ := url.Parse(address)
	asked := parsed.Query()
	if resp, err := http.Get(asked.Get("redirect_uri") + "?code=the-code&state=" + asked.Get("state")); err == nil {
		_ = resp.Body.Close()
	}
}

func signIn(t *testing.T, runner *exec.Runner) {
	login, _, err := runner.Login("")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := login.InBrowser(t.Context(), consentingPerson{}); err != nil {
		t.Fatal(err)
	}
}

func TestRevokedLoginWaitsForANewOneInTheStateFolder(t *testing.T) {
	revokeAndSignInAgain(t, send.NewFileVault(t.TempDir()))
}

func TestRevokedLoginWaitsForANewOneInRedis(t *testing.T) {
	vault, err := redis.Open(redistest.Start(t).URL, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer vault.Close()
	revokeAndSignInAgain(t, vault)
}

func revokeAndSignInAgain(t *testing.T, vault auth.Vault) {
	provider := &refusingProvider{status: http.StatusBadRequest, body: invalidGrant}
	card := writeCard(t, provider.serve, personCard)
	server := startProcess(t, card, vault)
	signIn(t, startProcess(t, card, vault))
	for range 3 {
		expectCall(t, server, "Error: not signed in: the login has expired or was revoked")
	}
	provider.expectRefreshes(t, 1)

	signIn(t, startProcess(t, card, vault))
	expectCall(t, server, `"served"`)
}

func TestRevokedRefreshTokenOfACardIsSentOnce(t *testing.T) {
	provider := &refusingProvider{status: http.StatusBadRequest, body: invalidGrant}
	const config = "auth: {type: oauth2_refresh_token, clientId: app, tokenUrl: 'API/token', refreshToken: refresh-token}, routes: [{name: t}]"
	server := startProcess(t, writeCard(t, provider.serve, config), nil)
	for range 3 {
		expectCall(t, server, "Error: could not get an access token")
	}
	provider.expectRefreshes(t, 1)
}

func TestLoginOutlastsAProviderThatIsDown(t *testing.T) {
	for name, provider := range map[string]*refusingProvider{
		"a server error":    {status: http.StatusServiceUnavailable, body: invalidGrant},
		"a gateway's page":  {status: http.StatusBadRequest, body: "<h1>Bad Request</h1>"},
		"a code of its own": {status: http.StatusOK, body: `{"error":"internal_error"}`},
	} {
		t.Run(name, func(t *testing.T) {
			server := startProcess(t, writeCard(t, provider.serve, personCard), send.NewFileVault(t.TempDir()))
			signIn(t, server)
			expectCall(t, server, "Error: ")
			expectCall(t, server, `"served"`)
			provider.expectRefreshes(t, 2)
		})
	}
}

func TestNotSignedInOpensTheErrorOfALaterPage(t *testing.T) {
	api := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.URL.Path == "/token":
			fmt.Fprint(w, `{"access_token":"access-token"}`)
		case r.FormValue("page") == "2":
			w.WriteHeader(http.StatusUnauthorized)
		default:
			w.Header().Set("Link", `</?page=2>; rel="next"`)
			fmt.Fprint(w, "[1]")
		}
	}
	card := writeCard(t, api, strings.Replace(personCard, "name: t", "name: t, allPages: true", 1))
	server := startProcess(t, card, send.NewFileVault(t.TempDir()))
	signIn(t, server)
	expectCall(t, server, "Error: not signed in: ")
}
