package egress

import (
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// destination is a host and port, spelt the one way in which they are compared.
type destination struct {
	host string
	addr netip.Addr // valid when the host is an address
	port uint16
}

func newDestination(host, port string) (destination, error) {
	number, err := parsePort(port)
	if err != nil {
		return destination{}, refuse("%s: %v", net.JoinHostPort(host, port), err)
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return destination{host: host, addr: plain(addr), port: number}, nil
	}
	return destination{host: canonicalName(host), port: number}, nil
}

func destinationOf(u *url.URL) (destination, error) {
	port := u.Port()
	switch {
	case port != "":
	case u.Scheme == "http":
		port = "80"
	default:
		port = "443"
	}
	return newDestination(u.Hostname(), port)
}

// SameOrigin reports whether two http(s) URLs have one scheme, host and port, however they spell them.
func SameOrigin(a, b *url.URL) bool {
	first, errA := destinationOf(a)
	second, errB := destinationOf(b)
	return errA == nil && errB == nil && a.Scheme == b.Scheme && first == second
}

// canonicalName maps letters outside ASCII as net/http does before it dials.
func canonicalName(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		ascii, err := idna.Lookup.ToASCII(name)
		if err != nil {
			return name
		}
		name = ascii
	}
	return strings.ToLower(strings.TrimSuffix(name, "."))
}

// isLocalhost reports whether the name always means this machine (RFC 6761, section 6.3).
func (d destination) isLocalhost() bool {
	return d.host == "localhost" || strings.HasSuffix(d.host, ".localhost")
}

func (d destination) String() string { return net.JoinHostPort(d.host, strconv.Itoa(int(d.port))) }
