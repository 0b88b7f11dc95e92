package egress

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/net/http/httpproxy"
)

// A proxy resolves a name for itself, so a fresher answer here would prove no more about where it connects.
const (
	lookupLifetime = 30 * time.Second
	lookupTimeout  = 5 * time.Second
	maxLookups     = 1024
)

// proxies is what the proxy variables say.
type proxies struct {
	choose  func(*url.URL) (*url.URL, error)
	lookup  func(ctx context.Context, network, host string) ([]netip.Addr, error)
	answers *lru.Cache[string, answer]
}

type answer struct {
	addrs   []netip.Addr
	expires time.Time
}

func readProxies(getenv func(string) string) (*proxies, error) {
	get := func(name string) string { return cmp.Or(getenv(name), getenv(strings.ToLower(name))) }
	for _, name := range []string{"HTTPS_PROXY", "HTTP_PROXY"} {
		if value := get(name); value != "" && !isProxyURL(value) {
			// The value may hold a password.
			return nil, fmt.Errorf("%s is not a proxy's URL; write it as http://host:port, https://host:port or socks5://host:port", name)
		}
	}
	config := httpproxy.Config{HTTPSProxy: get("HTTPS_PROXY"), HTTPProxy: get("HTTP_PROXY"), NoProxy: get("NO_PROXY")}
	if config.HTTPSProxy == "" && config.HTTPProxy == "" {
		return nil, nil
	}
	answers, err := lru.New[string, answer](maxLookups)
	return &proxies{choose: config.ProxyFunc(), lookup: net.DefaultResolver.LookupNetIP, answers: answers}, err
}

// isProxyURL catches what httpproxy would ignore, which would send requests round the proxy in silence.
func isProxyURL(value string) bool {
	if !strings.Contains(value, "://") {
		value = "http://" + value
	}
	u, err := url.Parse(value)
	return err == nil && u.Hostname() != "" && slices.Contains([]string{"http", "https", "socks5", "socks5h"}, u.Scheme)
}

// viaProxy reports whether a request to u goes through a proxy. If so, the destination is checked here,
// since the dialler will see only the proxy.
func (g *Guard) viaProxy(ctx context.Context, u *url.URL, exposed bool) (bool, error) {
	if g.proxies == nil {
		return false, nil
	}
	if proxy, err := g.proxies.choose(u); proxy == nil {
		return false, err
	}
	d, err := destinationOf(u)
	if err != nil || d.isLocalhost() {
		return false, err
	}
	listed := g.allow.hasName(d)
	addrs := g.proxies.resolve(ctx, d, listed)
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case slices.ContainsFunc(addrs, func(a netip.Addr) bool { return plain(a).IsLoopback() || plain(a).IsUnspecified() }):
		return false, nil
	case len(addrs) == 0 && g.publicOnly:
		return false, refuse("a redirect from a public address cannot lead to %s, which does not resolve here", d.host)
	case len(addrs) == 0 && !listed:
		return false, refuse("%s does not resolve here, so its address cannot be checked; to leave it to the proxy, add %s to %s", d.host, d, allowVariable)
	}
	for _, addr := range addrs { // the proxy may pick any
		if err := g.checkAddress(d, addr, exposed); err != nil {
			return false, err
		}
	}
	return true, nil
}

// resolve returns no address for a name that does not resolve. That is remembered only for a listed
// name: behind a proxy, it may be what every lookup finds after a long wait.
func (p *proxies) resolve(ctx context.Context, d destination, listed bool) []netip.Addr {
	if d.addr.IsValid() {
		return []netip.Addr{d.addr}
	}
	if known, ok := p.answers.Get(d.host); ok && time.Now().Before(known.expires) {
		return known.addrs
	}
	limited, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addrs, err := p.lookup(limited, "ip", d.host)
	if err == nil || listed && ctx.Err() == nil {
		p.answers.Add(d.host, answer{addrs, time.Now().Add(lookupLifetime)})
	}
	return addrs
}

// explainTunnel names the proxy as the one that said no. net/http would give a bare "Forbidden".
func explainTunnel(_ context.Context, _ *url.URL, _ *http.Request, resp *http.Response) error {
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("the proxy answered HTTP %d", resp.StatusCode)
	}
	return nil
}
