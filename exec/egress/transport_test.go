package egress

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

type server struct {
	*httptest.Server
	port        string
	connections atomic.Int32
}

func newServer(t *testing.T, secure bool, handler http.HandlerFunc) *server {
	s := &server{Server: httptest.NewUnstartedServer(handler)}
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	if s.EnableHTTP2 = secure; secure {
		s.StartTLS()
	} else {
		s.Start()
	}
	t.Cleanup(s.Close)
	_, s.port, _ = net.SplitHostPort(s.Listener.Addr().String())
	return s
}

func (s *server) ca() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw}))
}

func echo(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto, " ", r.RequestURI) }

func get(t *testing.T, transport *Transport, address string, hasCredential bool) (string, error) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	resp, err := transport.Send(req, hasCredential)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return string(body), err
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[*Refusal](err)
	return ok
}

func TestDialledAddressIsChecked(t *testing.T) {
	s := newServer(t, false, echo)
	for _, host := range []string{"127.0.0.1", "localhost", "LOCALHOST", "[::ffff:127.0.0.1]"} {
		for _, allow := range []string{"", "127.0.0.1:1, other.test"} {
			if _, err := get(t, newGuard(t, Options{Allow: allow}).standard, "http://"+host+":"+s.port, false); !isRefusal(err) {
				t.Errorf("%s with %q: got %v, want a refusal", host, allow, err)
			}
		}
	}
	if _, err := get(t, newGuard(t, Options{Allow: "127.0.0.1", HTTPSOnly: true}).standard, s.URL, false); !isRefusal(err) {
		t.Errorf("HTTPS only: got %v, want a refusal", err)
	}
	if n := s.connections.Load(); n != 0 {
		t.Errorf("refused requests made %d connections", n)
	}
	for _, allow := range []string{"127.0.0.1:" + s.port, "127.0.0.0/8", "localhost"} {
		if _, err := get(t, newGuard(t, Options{Allow: allow}).standard, "http://localhost:"+s.port, true); err != nil {
			t.Errorf("with %q: %v", allow, err)
		}
	}
}

func TestCredentialsOverPlainHTTPHaveTheirOwnConnections(t *testing.T) {
	s, g := newServer(t, false, echo), newGuard(t, Options{Allow: "127.0.0.1"})
	for _, hasCredential := range []bool{false, true, false, true} {
		if _, err := get(t, g.standard, s.URL, hasCredential); err != nil {
			t.Fatal(err)
		}
	}
	if n := s.connections.Load(); n != 2 {
		t.Errorf("made %d connections, want one for each rule", n)
	}
}

func TestClientGuardsRedirects(t *testing.T) {
	forbidden := newServer(t, false, echo)
	s := newServer(t, false, http.RedirectHandler(forbidden.URL, http.StatusFound).ServeHTTP)
	resp, err := newGuard(t, Options{Allow: "127.0.0.1:" + s.port}).Client().Get(s.URL)
	if err == nil {
		resp.Body.Close()
	}
	if !isRefusal(err) || forbidden.connections.Load() != 0 {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestEqualTLSFilesShareAConnection(t *testing.T) {
	s, g := newServer(t, true, echo), newGuard(t, Options{Allow: "127.0.0.1"})
	for range 3 {
		transport, err := g.Transport(TLS{CA: s.ca()})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := get(t, transport, s.URL, true); got != "HTTP/2.0 /" {
			t.Fatalf("got %q, %v", got, err)
		}
	}
	if n := s.connections.Load(); n != 1 {
		t.Errorf("made %d connections, want 1", n)
	}
	for renewal := range maxTransports + 10 {
		if _, err := g.Transport(TLS{CA: fmt.Sprintf("# %d\n%s", renewal, s.ca())}); err != nil {
			t.Fatal(err)
		}
	}
	if n := g.transports.Len(); n > maxTransports {
		t.Errorf("holds %d transports", n)
	}
}

// behindProxy returns a guard whose names resolve as the table says, and by no other means.
func behindProxy(t *testing.T, allow string, env map[string]string) *Guard {
	g := newGuard(t, Options{Allow: allow, Getenv: func(name string) string { return env[name] }})
	g.proxies.lookup = func(_ context.Context, _, host string) (addrs []netip.Addr, err error) {
		for address := range strings.FieldsSeq(map[string]string{
			"public.test": "8.8.8.8", "private.test": "10.0.0.1", "mixed.test": "8.8.8.8 10.0.0.1",
			"metadata.test": "169.254.169.254", "self.test": "127.0.0.1",
		}[host]) {
			addrs = append(addrs, netip.MustParseAddr(address))
		}
		if addrs == nil {
			err = &net.DNSError{Name: host, IsNotFound: true}
		}
		return addrs, err
	}
	return g
}

func TestProxyDecisions(t *testing.T) {
	env := map[string]string{"http_proxy": "proxy.test:3128", "HTTPS_PROXY": "http://proxy.test:3128", "NO_PROXY": "near.test"}
	for _, c := range []struct {
		allow, url string
		exposed    bool
		want       string
	}{
		{"", "https://public.test", false, "proxy"},
		{"", "http://public.test", false, "proxy"},
		{"", "http://public.test", true, "refused"},
		{"public.test", "http://public.test", true, "proxy"},
		{"", "https://private.test", false, "refused"},
		{"", "https://mixed.test", false, "refused"},
		{"", "https://10.0.0.1", false, "refused"},
		{"10.0.0.0/8", "https://mixed.test", false, "proxy"},
		{"", "https://unknown.test", false, "refused"},
		{"", "https://2130706433", false, "refused"},
		{"unknown.test", "https://unknown.test", false, "proxy"},
		{"metadata.test", "http://metadata.test", false, "refused"},
		// The dialler checks these.
		{"", "https://near.test", false, "direct"},
		{"self.test", "https://self.test", false, "direct"},
		{"localhost", "http://LOCALHOST", false, "direct"},
		{"", "http://a.localhost", false, "direct"},
		{"", "http://0.0.0.0", false, "direct"},
	} {
		u, _ := url.Parse(c.url)
		proxied, err := behindProxy(t, c.allow, env).viaProxy(t.Context(), u, c.exposed)
		got := map[bool]string{true: "proxy", false: "direct"}[proxied]
		if isRefusal(err) {
			got = "refused"
		}
		if got != c.want {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}

func TestProxyIsExemptOnlyAsAProxy(t *testing.T) {
	proxy := newServer(t, false, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			w.WriteHeader(http.StatusProxyAuthRequired)
		}
		echo(w, r)
	})
	g := behindProxy(t, "", map[string]string{"HTTP_PROXY": proxy.URL, "HTTPS_PROXY": proxy.URL})
	if got, err := get(t, g.standard, "http://public.test/x", false); got != "HTTP/1.1 http://public.test/x" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := get(t, g.standard, "https://public.test/x", false); fmt.Sprint(err) != "the proxy answered HTTP 407" {
		t.Errorf("got %v", err)
	}
	if _, err := get(t, g.standard, proxy.URL, false); !isRefusal(err) {
		t.Errorf("the proxy as a destination: got %v, want a refusal", err)
	}
}

func TestMalformedProxyStopsStartUp(t *testing.T) {
	for _, value := range []string{"http://user:hunter2%@proxy.test", "ftp://proxy.test", "http://", "proxy.test:port"} {
		_, err := New(Options{Getenv: func(name string) string { return map[string]string{"HTTPS_PROXY": value}[name] }})
		if text := fmt.Sprint(err); !strings.HasPrefix(text, "HTTPS_PROXY") || strings.Contains(text, "hunter2") {
			t.Errorf("%s: got %v", value, err)
		}
	}
}

func TestSameOrigin(t *testing.T) {
	origin, _ := url.Parse("https://api.test/a")
	for address, want := range map[string]bool{
		"https://API.test:443/b": true, "https://api.test:444": false, "http://api.test:443": false,
		"https://api.test.other.test": false, "https://api.test@other.test": false, "https:opaque": false,
	} {
		if u, _ := url.Parse(address); SameOrigin(origin, u) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}
