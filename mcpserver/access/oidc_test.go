package access

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/go-json-experiment/json"
)

type provider struct {
	*httptest.Server
	key     *ecdsa.PrivateKey
	current atomic.Pointer[oidctest.Server]
}

func newProvider(t *testing.T) *provider {
	p := new(provider)
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.current.Load().ServeHTTP(w, r) }))
	t.Cleanup(p.Close)
	p.rotate()
	return p
}

func (p *provider) rotate() {
	p.key, _ = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	next := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: p.key.Public(), KeyID: "k", Algorithm: oidc.ES256}}}
	next.SetIssuer(p.URL)
	p.current.Store(next)
}

type fields = map[string]any

func (p *provider) token(changes fields) string {
	claims := fields{"iss": p.URL, "aud": "https://tools.example/mcp", "sub": "ana", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changes)
	text, _ := json.Marshal(claims)
	return oidctest.SignIDToken(p.key, "k", oidc.ES256, string(text))
}

func (p *provider) options() Options {
	return Options{OIDCIssuer: p.URL, PublicURL: "https://tools.example/"}
}

func TestOnlyTheIssuersTokensForThisServerAreAccepted(t *testing.T) {
	t.Parallel()
	p, forger := newProvider(t), newProvider(t)
	g := newGate(t, p.options())
	if visitor, response := show(g, p.token(nil)); visitor.Caller == nil || visitor.Caller.Name != "ana" || visitor.Expires.IsZero() {
		t.Fatalf("a good token got %+v: %s", visitor, response.Body)
	}
	for name, token := range map[string]string{
		"another audience": p.token(fields{"aud": "other"}),
		"another issuer":   p.token(fields{"iss": forger.URL}),
		"expired":          p.token(fields{"exp": time.Now().Unix() - 1}),
		"no expiry":        p.token(fields{"exp": nil}),
		"no subject":       p.token(fields{"sub": ""}),
		"forged":           forger.token(fields{"iss": p.URL}),
		"unsigned":         base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + strings.Split(p.token(nil), ".")[1] + ".",
		"absent":           "",
	} {
		_, response := show(g, token)
		const where = `resource_metadata="https://tools.example/.well-known/oauth-protected-resource/mcp"`
		if challenge := response.Header().Get("WWW-Authenticate"); response.Code != http.StatusUnauthorized || !strings.Contains(challenge, where) {
			t.Errorf("%s: status %d, challenge %s", name, response.Code, challenge)
		}
	}

	response := httptest.NewRecorder()
	g.ServeMetadata(response, httptest.NewRequest(http.MethodGet, "/", nil))
	want := fmt.Sprintf(`{"resource":"https://tools.example/mcp","authorization_servers":[%q],"bearer_methods_supported":["header"]}`, p.URL)
	if response.Body.String() != want {
		t.Errorf("the metadata is %s", response.Body)
	}
}

func TestScopesAreInTheMetadataAndInEachChallenge(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	o := p.options()
	o.OIDCScopes = []string{"api://tools/use offline_access", " openid"}
	o.ClientsFile = clientsWith(t, "clients: []")
	g := newGate(t, o)
	for _, token := range []string{"", "wrong", p.token(nil)} {
		_, response := show(g, token)
		if challenge := response.Header().Get("WWW-Authenticate"); !strings.Contains(challenge, `, scope="api://tools/use offline_access openid"`) {
			t.Errorf("status %d has the challenge %s", response.Code, challenge)
		}
	}
	response := httptest.NewRecorder()
	g.ServeMetadata(response, httptest.NewRequest(http.MethodGet, "/", nil))
	if !strings.Contains(response.Body.String(), `"scopes_supported":["api://tools/use","offline_access","openid"]`) {
		t.Errorf("the metadata is %s", response.Body)
	}
}

func TestTheFirstMatchGivesATokenItsClient(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	o := p.options()
	o.VarClaims, o.VarHeaders = map[string]string{"org": "org.id"}, map[string]string{"org": "X-Org"}
	o.ClientsFile = clientsWith(t, `clients:
  - {name: fixed, match: {groups: staff, email_verified: true}, variables: {org: ours}}
  - {name: staff, match: {groups: staff}}
  - {name: scoped, match: {scope: tools}}
  - {name: linked, match: {"https://tools.example/role": x}}`)
	g := newGate(t, o)
	for _, test := range []struct {
		claims    fields
		name, org string
	}{
		{fields{"groups": []string{"x", "staff"}, "email_verified": true, "org": fields{"id": 1}}, "fixed/ana", "ours"},
		{fields{"groups": "staff", "org": fields{"id": int64(9007199254740993)}}, "staff/ana", "9007199254740993"},
		{fields{"scope": "openid tools", "sub": "bo"}, "scoped/bo", "header"},
		{fields{"https://tools.example/role": "x"}, "linked/ana", "header"},
		{fields{"groups": "not staff"}, "", ""},
	} {
		visitor, response := show(g, p.token(test.claims), "X-Org", "header")
		if test.name == "" && response.Code == http.StatusForbidden && strings.Contains(response.Header().Get("WWW-Authenticate"), `error="insufficient_scope"`) {
			continue
		}
		if visitor.Caller == nil || visitor.Caller.Name != test.name || visitor.Caller.Variables["org"] != test.org {
			t.Errorf("%v: status %d, caller %+v", test.claims, response.Code, visitor.Caller)
		}
	}
}

func TestKeysRotate(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	g := newGate(t, p.options())
	accepted := func(token string) bool {
		_, response := show(g, token)
		return response.Code == http.StatusOK
	}
	first := p.token(nil)
	if !accepted(first) {
		t.Fatal("the first key is refused")
	}
	p.rotate()
	g.issuer.refresh(t.Context())
	if accepted(first) {
		t.Error("a withdrawn key is accepted")
	}
	p.rotate()
	if !accepted(p.token(nil)) {
		t.Error("a new key is refused")
	}
	p.Close()
	g.issuer.refresh(t.Context())
	if !accepted(p.token(fields{"sub": "bo"})) {
		t.Error("a known key is refused while the issuer is down")
	}
}

func TestAnIssuerOffThisMachineNeedsHTTPS(t *testing.T) {
	for issuer, ok := range map[string]bool{"https://login.example/realm": true, "http://localhost:8080": true, "http://login.example": false, "login.example": false} {
		if err := checkIssuerURL(issuer); (err == nil) != ok {
			t.Errorf("%s: %v", issuer, err)
		}
	}
}
