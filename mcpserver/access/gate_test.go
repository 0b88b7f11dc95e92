package access

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func hashOf(name string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte("key-of-"+name))) }

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// clientsWith writes a clients file in which #a and #b are the hashes of those clients' keys.
func clientsWith(t *testing.T, text string) string {
	return writeFile(t, filepath.Join(t.TempDir(), "clients.yaml"), withHashes(text))
}

var withHashes = strings.NewReplacer("#a", hashOf("a"), "#b", hashOf("b")).Replace

func newGate(t *testing.T, o Options) *Gate {
	t.Helper()
	g, err := New(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// visit takes headers as name, value, … The response has status 200 when the request is let in.
func visit(g *Gate, method string, header ...string) (Visitor, *httptest.ResponseRecorder) {
	request := httptest.NewRequest(method, "http://127.0.0.1:8080/mcp", nil)
	for i := 0; i < len(header); i += 2 {
		request.Header.Add(header[i], header[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response := httptest.NewRecorder()
	visitor, _ := g.Admit(response, request)
	return visitor, response
}

func show(g *Gate, token string, header ...string) (Visitor, *httptest.ResponseRecorder) {
	return visit(g, http.MethodPost, append(header, "Authorization", "Bearer "+token)...)
}

func TestSettingsThatRefuseStartUp(t *testing.T) {
	everywhere := &net.TCPAddr{Port: 8080}
	for _, test := range []struct {
		o    Options
		want string // "" when it starts
	}{
		{Options{Listening: everywhere}, "HOOKCARD_TOKEN"},
		{Options{Listening: everywhere, NoAuth: true}, ""},
		{Options{Listening: everywhere, Token: "t"}, ""},
		{Options{Listening: &net.TCPAddr{IP: net.IPv6loopback}}, ""},
		{Options{Token: " \n"}, "blank"},
		{Options{VarHeaders: map[string]string{"x": "authorization"}}, "caller's own token"},
		{Options{VarHeaders: map[string]string{"x": "X Tenant"}}, "name=Header"},
		{Options{VarClaims: map[string]string{"user": "sub"}}, "need --oidc-issuer"},
		{Options{OIDCIssuer: "https://localhost"}, "--public-url or --oidc-audience"},
		{Options{OIDCScopes: []string{"tools"}}, "need --oidc-issuer"},
		{Options{OIDCScopes: []string{`"tools"`}}, "not a scope"},
		{Options{PublicURL: "tools.example"}, "--public-url"},
		{Options{AllowOrigins: []string{"app.example"}}, "not an origin"},
		{Options{AllowOrigins: []string{"https://app.example/page"}}, "not an origin"},
		{Options{AllowOrigins: []string{"https://*.example"}}, "not an origin"},
		{Options{ClientsFile: filepath.Join(t.TempDir(), "absent.yaml")}, "absent.yaml"},
	} {
		if _, err := New(t.Context(), test.o); (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%+v: got %v, want %q", test.o, err, test.want)
		}
	}
}

func TestKeys(t *testing.T) {
	key, hash := NewKey()
	g := newGate(t, Options{Token: "shared\n", ClientsFile: clientsWith(t, "clients: [{name: a, keySha256: "+strings.ToUpper(hash)+"}]")})
	for _, test := range []struct{ authorization, name, challenge string }{
		{"Bearer " + key, "a", ""},
		{"bearer  shared", "", ""},
		{"", "", `Bearer realm="hookcard"`},
		{"Bearer ", "", `Bearer realm="hookcard"`},
		{"Basic shared", "", `Bearer realm="hookcard"`},
		{"Bearer " + hash, "", `Bearer realm="hookcard", error="invalid_token"`},
		{"Bearer a.b.c", "", `Bearer realm="hookcard", error="invalid_token"`},
	} {
		visitor, response := visit(g, http.MethodPost, "Authorization", test.authorization)
		admitted := visitor.Caller != nil && visitor.Caller.Name == test.name
		if got := response.Header().Get("WWW-Authenticate"); got != test.challenge || admitted != (got == "") || admitted == (response.Code == http.StatusUnauthorized) {
			t.Errorf("%q: caller %+v, status %d, challenge %q", test.authorization, visitor.Caller, response.Code, got)
		}
	}
}

func TestWebPages(t *testing.T) {
	local := Options{AllowOrigins: []string{"https://App.example:443/"}, PublicURL: "https://tools.example"}
	for _, test := range []struct {
		o            Options
		host, origin string
		allowed      bool
	}{
		{local, "localhost:8080", "", true},
		{local, "[::1]:8080", "http://localhost:8080", true},
		{local, "localhost:8080", "https://app.example", true},
		{local, "tools.example", "https://tools.example", true},
		{local, "localhost:8080", "http://localhost:3000", false},
		{local, "localhost:8080", "http://app.example", false},
		{local, "localhost:8080", "null", false},
		{local, "localhost.example:8080", "", false},
		{Options{Token: "t"}, "proxy.example", "", true},
		{Options{Listening: &net.TCPAddr{}, NoAuth: true}, "any.example", "", true},
		{Options{Listening: &net.TCPAddr{}, NoAuth: true}, "rebound.example", "http://rebound.example", false},
		{Options{AllowOrigins: []string{"*"}}, "localhost", "https://any.example", true},
	} {
		visitor, response := show(newGate(t, test.o), "t", "Host", test.host, "Origin", test.origin)
		readable := response.Header().Get("Access-Control-Allow-Origin") == test.origin && visitor.Caller != nil
		if readable != test.allowed || (response.Code == http.StatusForbidden) == test.allowed {
			t.Errorf("host %q, origin %q: status %d, headers %v", test.host, test.origin, response.Code, response.Header())
		}
	}

	local.Token = "t"
	visitor, response := visit(newGate(t, local), http.MethodOptions, "Origin", "https://app.example", "Access-Control-Request-Headers", "authorization,x-tenant")
	if visitor.Caller != nil || response.Code != http.StatusNoContent || response.Header().Get("Access-Control-Allow-Headers") != "authorization,x-tenant" {
		t.Errorf("a preflight got status %d and %v", response.Code, response.Header())
	}
}

func TestACallerIsItsKeyWithItsVariables(t *testing.T) {
	g := newGate(t, Options{
		VarHeaders:  map[string]string{"tenant": "x-tenant", "token": "X-Token"},
		Getenv:      func(string) string { return "" },
		ClientsFile: clientsWith(t, "clients: [{name: a, keySha256: '#a', variables: {token: '${UNSET}'}}, {name: b, keySha256: '#b'}]"),
	})
	ids := map[string]bool{}
	for _, test := range []struct {
		client, tenant, token string
		want                  map[string]string
	}{
		{"a", "", "chosen", map[string]string{"token": ""}},
		{"a", "acme", "", map[string]string{"token": "", "tenant": "acme"}},
		{"b", "", "", nil},
		{"b", "acme", "", map[string]string{"tenant": "acme"}},
		{"b", "beta", "", map[string]string{"tenant": "beta"}},
	} {
		visitor, _ := show(g, "key-of-"+test.client, "X-Tenant", test.tenant, "X-Token", test.token)
		again, ok := g.Review(visitor)
		if !maps.Equal(visitor.Caller.Variables, test.want) || ids[visitor.Caller.ID] || !ok || again.ID != visitor.Caller.ID {
			t.Errorf("%+v: got %+v, and on review %+v", test, visitor.Caller, again)
		}
		ids[visitor.Caller.ID] = true
	}
	if _, response := show(g, "key-of-b", "X-Tenant", "mine", "X-Tenant", "the gateway's"); response.Code != http.StatusBadRequest {
		t.Errorf("a header given twice got status %d", response.Code)
	}
}
