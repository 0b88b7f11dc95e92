package egress

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hookcard/hookcard/exec/rawconn"
)

const (
	// connectTimeout ends a dial or a handshake, which net/http lets outlive the request that began it.
	connectTimeout = 30 * time.Second
	// idleTimeout is under the minute after which load balancers commonly hang up.
	idleTimeout    = 50 * time.Second
	maxIdlePerHost = 2048
	maxHeaderBytes = 1 << 20
)

// Transport sends requests under a Guard's policy, with one TLS configuration.
type Transport struct {
	guard *Guard
	// A connection is checked once and then reused, so each rule has a pool of its own.
	direct  *http.Transport // to public and listed addresses
	listed  *http.Transport // to listed addresses only, for credentials over plain HTTP
	proxied *http.Transport // to the proxies, whatever their addresses
}

// Send is [http.RoundTripper.RoundTrip] behind the guard. A forbidden destination gives a [Refusal].
func (t *Transport) Send(req *http.Request, hasCredential bool) (*http.Response, error) {
	pool, err := t.choosePool(req, exposesCredential(req.URL, hasCredential))
	if err != nil {
		if req.Body != nil {
			_ = req.Body.Close()
		}
		return nil, err
	}
	return pool.RoundTrip(req)
}

func (t *Transport) choosePool(req *http.Request, exposed bool) (*http.Transport, error) {
	if err := t.guard.checkScheme(req.URL); err != nil {
		return nil, err
	}
	viaProxy, err := t.guard.viaProxy(req.Context(), req.URL, exposed)
	switch {
	case err != nil:
		return nil, err
	case viaProxy:
		return t.proxied, nil
	case exposed:
		return t.listed, nil
	}
	return t.direct, nil
}

func (g *Guard) newTransport(config *tls.Config) *Transport {
	t := &Transport{
		guard:   g,
		direct:  newPool(config, g.dialler(false)),
		listed:  newPool(config, g.dialler(true)),
		proxied: newPool(config, (&net.Dialer{Timeout: connectTimeout}).DialContext),
	}
	t.proxied.OnProxyConnectResponse = explainTunnel
	t.proxied.Proxy = func(req *http.Request) (*url.URL, error) { return g.proxies.choose(req.URL) }
	return t
}

func (t *Transport) closeIdleConnections() {
	t.direct.CloseIdleConnections()
	t.listed.CloseIdleConnections()
	t.proxied.CloseIdleConnections()
}

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

func newPool(config *tls.Config, dial dialFunc) *http.Transport {
	return &http.Transport{
		DialContext:            dial,
		TLSClientConfig:        config.Clone(), // net/http writes to it
		TLSHandshakeTimeout:    connectTimeout,
		IdleConnTimeout:        idleTimeout,
		MaxIdleConnsPerHost:    maxIdlePerHost,
		MaxResponseHeaderBytes: maxHeaderBytes,
		ForceAttemptHTTP2:      true,
		// Without pings, every call to a host would keep timing out on one dead connection.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}
}

// dialler checks each address after it is resolved and before a packet is sent to it.
func (g *Guard) dialler(exposed bool) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		host, port, err := net.SplitHostPort(address)
		if err != nil {
			return nil, err
		}
		d, err := newDestination(host, port)
		if err != nil {
			return nil, err
		}
		var anyPassed atomic.Bool
		dialer := net.Dialer{Timeout: connectTimeout, Control: func(_, resolved string, _ syscall.RawConn) error {
			target, err := netip.ParseAddrPort(resolved)
			if err != nil {
				return refuse("%s has no address that can be checked", d)
			}
			if err := g.checkAddress(d, target.Addr(), exposed); err != nil {
				return err
			}
			anyPassed.Store(true)
			return nil
		}}
		conn, err := dialer.DialContext(ctx, network, address)
		refusal, refused := errors.AsType[*Refusal](err)
		switch {
		case refused && anyPassed.Load(): // the dialler reports only the first address's error
			return nil, errors.New("no allowed address accepted the connection")
		case refused:
			return nil, refusal
		case err != nil:
			return nil, err
		}
		return rawconn.Wrap(conn), nil
	}
}
