// Package egress decides which addresses may be dialled, and holds the only transports that dial.
//
// The address itself is checked as each connection is made, so no name, redirect or change in DNS
// leads to one that is not public, unless the operator has put it on the allow list.
package egress

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const allowVariable = "AGENT_EGRESS_ALLOW"

// Options configure a Guard. The zero value allows public addresses only, and uses no proxy.
type Options struct {
	// Allow is the value of AGENT_EGRESS_ALLOW.
	Allow string
	// HTTPSOnly refuses every http:// URL.
	HTTPSOnly bool
	// Getenv supplies HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
	Getenv func(string) string
}

// Guard is one egress policy and its connections. It is safe for concurrent use.
type Guard struct {
	allow      allowList
	httpsOnly  bool
	proxies    *proxies // nil without any
	standard   *Transport
	transports *lru.Cache[TLS, *Transport]

	publicOnly     bool // the allow list opens no other address
	publicOnlyTwin func() *Guard
}

// Refusal is the error for a destination that the policy forbids. Nothing was sent to it.
type Refusal struct{ reason string }

// Error gives the cause and the fix. It names the host, and no other part of the URL.
func (r *Refusal) Error() string { return r.reason }

func refuse(format string, args ...any) error { return &Refusal{fmt.Sprintf(format, args...)} }

// New returns a Guard, or an error for a malformed allow list or proxy variable.
func New(o Options) (*Guard, error) {
	allow, err := parseAllowList(o.Allow)
	if err != nil {
		return nil, err
	}
	g := &Guard{allow: allow, httpsOnly: o.HTTPSOnly}
	if o.Getenv != nil {
		g.proxies, err = readProxies(o.Getenv)
		if err != nil {
			return nil, err
		}
	}
	g.makeTransports()
	g.publicOnlyTwin = sync.OnceValue(func() *Guard {
		twin := *g
		twin.publicOnly = true
		twin.makeTransports()
		return &twin
	})
	return g, nil
}

func (g *Guard) makeTransports() {
	g.standard = g.newTransport(nil)
	// It fails only for a size under 1.
	g.transports, _ = lru.NewWithEvict(maxTransports, func(_ TLS, t *Transport) { t.closeIdleConnections() })
}

// PublicOnly returns the guard for a redirect that a public address gave. It refuses every other address, listed or not.
func (g *Guard) PublicOnly() *Guard { return g.publicOnlyTwin() }

// WasPublic reports whether a request to u went to a public address. peer is the other end of its connection.
func (g *Guard) WasPublic(ctx context.Context, u *url.URL, peer netip.Addr) bool {
	isPublic := func(addr netip.Addr) bool { return classify(addr) == public }
	if viaProxy, _ := g.viaProxy(ctx, u, false); !viaProxy {
		return isPublic(peer)
	}
	d, _ := destinationOf(u) // viaProxy has read it
	return slices.ContainsFunc(g.proxies.resolve(ctx, d, g.allow.hasName(d)), isPublic)
}

// CheckLiteral returns the [Refusal] that a request to u is certain to get. It looks up no name.
func (g *Guard) CheckLiteral(u *url.URL, hasCredential bool) error {
	if err := g.checkScheme(u); err != nil {
		return err
	}
	d, err := destinationOf(u)
	if err != nil {
		return err
	}
	exposed := exposesCredential(u, hasCredential)
	switch {
	case d.addr.IsValid():
		return g.checkAddress(d, d.addr, exposed)
	case d.isLocalhost():
		if g.checkAddress(d, netip.IPv6Loopback(), exposed) == nil {
			return nil
		}
		return g.checkAddress(d, netip.AddrFrom4([4]byte{127, 0, 0, 1}), exposed)
	case exposed && len(g.allow.ranges) == 0 && !g.allow.hasName(d):
		return refuseCredential(d)
	}
	return nil
}

// Client returns a client for fetching documents. Each redirect that it follows is guarded too.
func (g *Guard) Client() *http.Client {
	return &http.Client{Transport: documentTransport{g.standard}, Timeout: 2 * time.Minute}
}

type documentTransport struct{ *Transport }

func (t documentTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	return t.Send(req, req.Header.Get("Authorization") != "")
}

func exposesCredential(u *url.URL, hasCredential bool) bool {
	return hasCredential && u.Scheme == "http"
}

func (g *Guard) checkScheme(u *url.URL) error {
	switch {
	case u.Scheme == "https", u.Scheme == "http" && !g.httpsOnly:
		return nil
	case u.Scheme == "http":
		return refuse("--https-only forbids plain http:// to %s, whatever %s holds; use https://", u.Host, allowVariable)
	}
	return refuse("the URL must start with https:// or http://")
}

// checkAddress decides whether d may be reached at addr. exposed means that a credential travels unencrypted.
func (g *Guard) checkAddress(d destination, addr netip.Addr, exposed bool) error {
	addr = plain(addr)
	v := classify(addr)
	if g.publicOnly && v != public {
		return refuse("a redirect from a public address cannot lead to %s, which has %s", d.host, v)
	}
	exactly := v.needsExactEntry()
	if g.allow.hasAddress(addr, d.port, exactly) || !exactly && g.allow.hasName(d) {
		return nil
	}
	is := "resolves to"
	if d.addr.IsValid() {
		is = "is"
	}
	switch {
	case exactly:
		return refuse("%s %s %s, which passes only when %s lists that very address", d.host, is, v, allowVariable)
	case v != public:
		return refuse("%s %s %s; to allow it, add %s to %s", d.host, is, v, d, allowVariable)
	case exposed:
		return refuseCredential(d)
	}
	return nil
}

func refuseCredential(d destination) error {
	return refuse("a credential would travel to %s over plain http://; use https://, or add %s to %s", d.host, d, allowVariable)
}
