package send

import (
	"crypto/tls"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/wire"
)

var following = cards.Route{Policy: cards.Policy{FollowRedirects: new(true)}}

func redirectTo(location string, header ...string) http.HandlerFunc {
	return answer(302, "", append(header, "Location", location)...)
}

func cookiesSent(a *api) string {
	var all []string
	for _, r := range a.requests() {
		all = append(all, r.Header.Get("Cookie"))
	}
	return strings.Join(all, " | ")
}

func TestNothingOfTheCardsLeavesItsOriginOrComesBack(t *testing.T) {
	home := newAPI(t)
	other := newAPI(t, redirectTo(home.URL+"/back", "Set-Cookie", "theirs=1"))
	home.script = []http.HandlerFunc{redirectTo(other.URL+"/file?sig=a%2Bb", "Set-Cookie", "session=rolled-0123456789"), answer(401, "")}
	tokens := newAPI(t, issue(3600))
	req := request(t, "GET", home.URL, "")
	req.Header = http.Header{"X-Tenant": {"acme"}, "Cookie": {"card=1"}, "User-Agent": {"the card's"}}
	req.Auth = clientGrant(tokens).values()
	req.SigningSecret = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3"

	same(t, "status", mustSend(t, planFor(t, following), req).Status, 401)
	same(t, "target", other.requests()[0].RequestURI, "/file?sig=a%2Bb")
	for _, r := range []received{other.requests()[0], home.requests()[1]} {
		same(t, "headers", strings.Join(slices.Sorted(maps.Keys(r.Header)), " "), "Accept Accept-Encoding User-Agent")
		same(t, "User-Agent", r.UserAgent(), userAgent)
	}
	same(t, "tokens, as that 401 was not about one", len(tokens.requests()), 1)
	same(t, "echo", string(req.Redactor.Redact([]byte("rolled-0123456789"))), wire.Redacted)
}

func TestCookiesSetOnTheWayGoBackToTheirOrigin(t *testing.T) {
	home := newAPI(t)
	other := newAPI(t, redirectTo("/again", "Set-Cookie", "theirs=1"), redirectTo(home.URL))
	home.script = []http.HandlerFunc{redirectTo("/next", "Set-Cookie", "visit=new"), redirectTo(other.URL), ok}
	p := planFor(t, following)
	req := request(t, "GET", home.URL, "")
	req.Header.Set("Cookie", "lang=en; visit=old")
	mustSend(t, p, req)
	mustSend(t, p, request(t, "GET", home.URL, ""))
	same(t, "at the first origin, and in the next call", cookiesSent(home), "lang=en; visit=old | lang=en; visit=new | visit=new | ")
	same(t, "at the other", cookiesSent(other), " | theirs=1")
}

func TestResultOfAPostIsFetchedFromAnotherOrigin(t *testing.T) {
	for _, readOnly := range []bool{false, true} {
		other := newAPI(t, answer(200, "done"))
		home := newAPI(t, redirectTo(other.URL))
		p := planFor(t, cards.Route{Method: "POST", ReadOnly: &readOnly, Policy: following.Policy})
		same(t, "reply", string(mustSend(t, p, request(t, "POST", home.URL, "{}")).Body), "done")
		same(t, "request", other.requests()[0].Method+other.requests()[0].body, "GET")
	}
}

func TestAWriteThatIsRedirectedToASignInPageIsNotDone(t *testing.T) {
	route := cards.Route{Method: "POST", Policy: following.Policy}
	for _, c := range []struct {
		from, to, contentType string
		isDone                bool
	}{
		{"/notes", "/users/sign_in?next=/notes", "text/html; charset=utf-8", false},
		{"/notes", "/oauth2/authorize", "text/html", false},
		{"/notes", "/notes/7", "text/html", true},
		{"/notes", "/blogindex", "text/html", true},
		{"/keys", "/auth/keys/7", "application/json", true},
		{"/login", "/login/done", "text/html", true},
	} {
		a := newAPI(t, redirectTo(c.to), answer(200, "{}", "Content-Type", c.contentType))
		_, _, failure := planFor(t, route).Send(t.Context(), request(t, "POST", a.URL+c.from, "{}"), inAMinute())
		if (failure == nil) != c.isDone || failure != nil && !failure.MayHaveArrived || len(a.requests()) != 2 {
			t.Errorf("%s: got %v after %d requests", c.to, failure, len(a.requests()))
		}
	}
}

func TestRedirectsThatStayAtHome(t *testing.T) {
	id := newIdentity(t)
	other := newAPI(t, ok)
	p := compile(t, newSender(t, "127.0.0.1", nil), cards.Config{TLS: &cards.TLS{CAFile: id.certFile}}, following)
	withKey := request(t, "GET", newAPI(t, redirectTo(other.URL+"?key=key%2B0123456789")).URL, "")
	withKey.Redactor = withKey.Redactor.With("key+0123456789")
	for name, req := range map[string]*wire.Request{
		"from https to http":       request(t, "GET", tlsAPI(t, id, redirectTo(other.URL)).URL, ""),
		"with a body":              request(t, "GET", newAPI(t, redirectTo(other.URL)).URL, "{}"),
		"with a key in the target": withKey,
	} {
		same(t, name, mustSend(t, p, req).Status, 302)
	}
	same(t, "requests", len(other.requests()), 0)
}

func TestRedirectToAnotherOriginIsGuarded(t *testing.T) {
	other := newAPI(t, ok)
	home := newAPI(t, redirectTo(other.URL))
	p := compile(t, newSender(t, home.Listener.Addr().String(), nil), cards.Config{}, following)
	mustFail(t, p, request(t, "GET", home.URL, ""), wire.Refused, "AGENT_EGRESS_ALLOW")
	same(t, "requests", len(other.requests()), 0)
}

// publicPeer is a loopback connection that names a public address as its other end.
type publicPeer struct{ net.Conn }

func (publicPeer) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.MustParseAddrPort("8.8.8.8:80"))
}

func TestPublicAddressCannotRedirectToAListedPrivateOne(t *testing.T) {
	other := newAPI(t, ok)
	home, p := newAPI(t, redirectTo(other.URL)), planFor(t, following)
	network := p.transport
	p.transport = scripted(func(req *http.Request) (*http.Response, error) {
		trace := httptrace.ContextClientTrace(req.Context())
		gotConn := trace.GotConn
		trace.GotConn = func(info httptrace.GotConnInfo) { gotConn(httptrace.GotConnInfo{Conn: publicPeer{info.Conn}}) }
		return network.Send(req, false)
	})
	mustFail(t, p, request(t, "GET", home.URL, ""), wire.Refused, "from a public address")
	same(t, "requests", len(other.requests()), 0)
}

func TestClientCertificateStaysAtItsOrigin(t *testing.T) {
	id := newIdentity(t)
	other := mutualAPI(t, id, id, ok)
	other.TLS.ClientAuth = tls.RequestClientCert
	other.StartTLS()
	home := mutualAPI(t, id, id, redirectTo(other.URL))
	home.StartTLS()
	files := &cards.TLS{CAFile: id.certFile, CertFile: id.certFile, KeyFile: id.keyFile}
	mustSend(t, compile(t, newSender(t, "127.0.0.1", nil), cards.Config{TLS: files}, following), request(t, "GET", home.URL, ""))
	same(t, "certificates", len(other.requests()[0].TLS.PeerCertificates), 0)
}
