package send

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/oauth2"

	"github.com/hookcard/hookcard/exec/auth"
	"github.com/hookcard/hookcard/exec/wire"
)

// person stands for someone at a browser, which comes back with each of the answers. STATE is the login's own.
type person struct {
	answers  []string
	asked    url.Values
	code     string
	warnings atomic.Int32
}

func (p *person) Visit(address, code string) {
	parsed, _ := url.Parse(address)
	p.asked = parsed.Query()
	p.code = code
	for _, answer := range p.answers {
		resp, err := http.Get(p.asked.Get("redirect_uri") + "?" + strings.ReplaceAll(answer, "STATE", p.asked.Get("state")))
		if err == nil {
			_ = resp.Body.Close()
		}
	}
}

func (p *person) Warn(error) { p.warnings.Add(1) }

const consent = "code=the-code&state=STATE"

// account is a card that signs in as a person, with its API, its provider and its vault.
type account struct {
	t           *testing.T
	api, tokens *api
	vault       Vault
	fields      string
}

func newAccount(t *testing.T, script ...http.HandlerFunc) *account {
	tokens := newAPI(t, script...)
	fields := fmt.Sprintf("authUrl: '%s/auth', tokenUrl: '%[1]s/token', deviceUrl: '%[1]s/device', scopes: [read]", tokens.URL)
	return &account{t: t, api: newAPI(t, ok), tokens: tokens, vault: NewFileVault(t.TempDir()), fields: fields}
}

// process shares only the vault with others.
func (a *account) process() *loadedTool {
	return loadCard(a.t, newSender(a.t, "127.0.0.1", a.vault), a.api, "auth: {type: oauth2_login, clientId: app, "+a.fields+"}\nroutes: [{name: t}]")
}

func (a *account) command() *auth.Login {
	tool := a.process()
	values, failure := tool.rendering.Auth(nil)
	if failure != nil {
		a.t.Fatal(failure)
	}
	login, err := tool.Login(values, "127.0.0.1")
	if err != nil {
		a.t.Fatal(err)
	}
	return login
}

func (a *account) signIn() *person {
	a.t.Helper()
	p := &person{answers: []string{consent}}
	if _, err := a.command().InBrowser(a.t.Context(), p); err != nil {
		a.t.Fatal(err)
	}
	return p
}

func (a *account) signOut() {
	if _, err := a.command().Logout(a.t.Context()); err != nil {
		a.t.Fatal(err)
	}
}

func TestRunningServerNoticesLoginAndLogout(t *testing.T) {
	dir := t.TempDir()
	a := newAccount(t, issue(3600))
	a.vault = NewFileVault(dir)
	server := a.process()
	server.sender.LoginFlags = []string{"--state-dir", "/state"}
	server.mustFail(wire.NotSignedIn, "shop.yaml' t --state-dir /state")
	for range 2 {
		a.signIn()
		server.mustSend()
	}
	a.signOut()
	server.mustFail(wire.NotSignedIn, "hookcard login '")
	same(t, "tokens", bearers(a.api), "1 2")
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		same(t, file+" holds a token", strings.Contains(string(data), "-token-"), false)
	}
}

func TestBrowserFlowFollowsRFC7636And8252(t *testing.T) {
	a := newAccount(t, issue(3600))
	a.fields += ", params: {access_type: offline, resource: 'https://api.test'}"
	asked, exchanged := a.signIn().asked, a.tokens.requests()[0].form()

	back, _ := url.Parse(asked.Get("redirect_uri"))
	same(t, "loopback address", back.Scheme+" "+back.Hostname()+back.Path, "http 127.0.0.1/callback")
	same(t, "request", asked.Get("response_type")+" "+asked.Get("scope")+" "+asked.Get("access_type")+" "+asked.Get("code_challenge_method"), "code read offline S256")
	verifier := exchanged.Get("code_verifier")
	same(t, "challenge", asked.Get("code_challenge"), oauth2.S256ChallengeFromVerifier(verifier))
	same(t, "the verifier's length is allowed", len(verifier) >= 43 && len(verifier) <= 128, true)
	exchanged.Del("code_verifier")
	same(t, "exchange", exchanged.Encode(), url.Values{
		"grant_type": {"authorization_code"}, "code": {"the-code"}, "client_id": {"app"}, "redirect_uri": {back.String()}, "resource": {"https://api.test"},
	}.Encode())
	if conn, err := net.Dial("tcp", back.Host); err == nil {
		_ = conn.Close()
		t.Error("the port is still open")
	}
	again := a.signIn().asked
	same(t, "fresh values", again.Get("state") != asked.Get("state") && again.Get("code_challenge") != asked.Get("code_challenge"), true)
}

func TestForgedStateIsIgnored(t *testing.T) {
	a := newAccount(t, issue(3600))
	p := &person{answers: []string{"code=forged&state=other", "error=access_denied", consent}}
	_, err := a.command().InBrowser(t.Context(), p)
	same(t, "error", err, nil)
	same(t, "warnings", p.warnings.Load(), 2)
	same(t, "code", a.tokens.requests()[0].form().Get("code"), "the-code")
}

func TestFailedLoginKeepsTheSavedTokens(t *testing.T) {
	busy := newAPI(t, ok)
	for want, c := range map[string]struct {
		answer, fields string
		provider       http.HandlerFunc
	}{
		"consent was refused":        {answer: "error=access_denied&state=STATE"},
		"no code (invalid_scope no)": {answer: "error=invalid_scope&error_description=no&state=STATE"},
		"close the program":          {fields: ", redirectUrl: '" + busy.URL + "/back'"},
		"HTTP 503":                   {provider: answer(503, "")},
		"ended before a reply came":  {provider: hangUp},
		"check auth.clientId":        {provider: answer(401, `{"error":"invalid_client"}`)},
	} {
		a := newAccount(t, issue(3600), c.provider)
		a.signIn()
		a.fields += c.fields
		_, err := a.command().InBrowser(t.Context(), &person{answers: []string{cmp.Or(c.answer, consent)}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		a.process().mustSend()
	}
}

func TestOnlyADeadGrantAsksForANewLogin(t *testing.T) {
	rotate := issue(-1)
	a := newAccount(t, rotate, answer(503, ""), answer(400, `{"error":"invalid_grant"}`), rotate)
	a.signIn()
	a.process().mustFail(wire.TokenFailed, "HTTP 503")
	a.process().mustFail(wire.NotSignedIn, "revoked", "hookcard login")
	a.process().mustSend()
	a.process().mustSend()
	same(t, "spent", spent(a.tokens), " 1 1 1 2")
	same(t, "tokens", bearers(a.api), "2 3")
}

func TestLoginWithoutARefreshToken(t *testing.T) {
	a := newAccount(t, answer(200, `{"access_token":"access-token-1"}`), answer(200, `{"access_token":"access-token-2","expires_in":-1}`))
	a.api = newAPI(t, answer(401, ""), ok)
	server := a.process()
	a.signIn()
	server.mustFail(wire.NotSignedIn, "no refresh token")
	server.mustSend()
	a.signIn()
	server.mustFail(wire.NotSignedIn, "expired")
	same(t, "tokens", bearers(a.api), "1 1")
}

func TestLoginBelongsToItsScopesButOutlastsANewSecret(t *testing.T) {
	a := newAccount(t, issue(3600))
	a.signIn()
	a.fields += ", clientSecret: new-secret"
	a.process().mustSend()
	same(t, "spent", spent(a.tokens), " 1")
	a.fields = strings.Replace(a.fields, "[read]", "[read, write]", 1)
	a.process().mustFail(wire.NotSignedIn)
}

func TestLogoutOutlastsALostOrRestoredVault(t *testing.T) {
	vault := &flakyVault{}
	a := newAccount(t, issue(3600))
	a.vault = vault
	server := a.process()
	a.signIn()
	server.mustSend()
	backup := vault.value
	vault.value = nil
	a.signOut()
	server.mustFail(wire.NotSignedIn)
	vault.value = backup
	server.mustFail(wire.NotSignedIn)
}

func TestIssuersMetadata(t *testing.T) {
	for _, c := range []struct{ path, issuer, iss, want string }{
		{"/tenant/.well-known/openid-configuration", "/tenant", "", "<nil>"},
		{"/.well-known/oauth-authorization-server/tenant", "/tenant/", "", "<nil>"},
		{"/tenant/.well-known/openid-configuration", "/another", "", "is for the issuer"},
		{"/elsewhere", "/tenant", "", "no OpenID or OAuth"},
		{"/tenant/.well-known/openid-configuration", "/tenant", "&iss=https://other.test", "is not auth.issuer"},
	} {
		a := newAccount(t, issue(3600))
		issuer := newAPI(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != c.path {
				http.NotFound(w, r)
				return
			}
			fmt.Fprintf(w, `{"issuer":"http://%s%s","authorization_endpoint":%q,"token_endpoint":%[3]q}`, r.Host, c.issuer, a.tokens.URL)
		})
		a.fields = "issuer: '" + issuer.URL + "/tenant'"
		_, err := a.command().InBrowser(t.Context(), &person{answers: []string{consent + c.iss}})
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestDeviceFlowFollowsRFC8628(t *testing.T) {
	t.Parallel()
	offer := answer(200, `{"device_code":"device-1","user_code":"ABCD","verification_uri":"https://login.test/device","expires_in":"600","interval":1}`)
	pending := answer(400, `{"error":"authorization_pending"}`)
	a := newAccount(t, offer, pending, issue(3600), offer, answer(400, `{"error":"access_denied"}`))
	a.fields += ", clientSecret: secret"
	p := new(person)
	_, err := a.command().WithDeviceCode(t.Context(), p)
	same(t, "error", err, nil)
	same(t, "code", p.code, "ABCD")
	same(t, "requests", trail(a.tokens, "Authorization"), "/device Basic YXBwOnNlY3JldA==, /token Basic YXBwOnNlY3JldA==, /token Basic YXBwOnNlY3JldA==")
	same(t, "poll", a.tokens.requests()[1].body, "device_code=device-1&grant_type=urn%3Aietf%3Aparams%3Aoauth%3Agrant-type%3Adevice_code")

	_, err = a.command().WithDeviceCode(t.Context(), p)
	same(t, "refused", strings.Contains(fmt.Sprint(err), "access_denied"), true)
	a.process().mustSend()
}
