package console

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
)

// defaultPort is tried first, so that a page left open finds the console again after a restart.
const defaultPort = "7447"

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

func listenOnLoopback(address string) (net.Listener, error) {
	if address == "" {
		if listener, err := listenOnLoopback(defaultPort); err == nil {
			return listener, nil
		}
		address = "0"
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		port = address
	}
	if host == "localhost" {
		host = ""
	}
	ip, err := netip.ParseAddr(cmp.Or(host, "127.0.0.1"))
	if err != nil || !ip.IsLoopback() {
		return nil, fmt.Errorf("the console listens on loopback only, as whoever can edit a card can send its secrets anywhere; "+
			"give --http a bare port, and reach it from elsewhere with ssh -L %[1]s:127.0.0.1:%[1]s", port)
	}
	return net.Listen("tcp", net.JoinHostPort(ip.String(), port))
}

// gate admits the browser that opened the link, and only from the console's own page.
type gate struct {
	token, session string
	cookie         string // its name holds the port, since cookies do not tell ports apart
}

func newGate(address net.Addr) gate {
	_, port, _ := net.SplitHostPort(address.String())
	return gate{token: rand.Text(), session: rand.Text(), cookie: "hookcard-" + port}
}

func (g gate) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy":      contentSecurityPolicy,
			"Cache-Control":                "no-store",
			"Cross-Origin-Opener-Policy":   "same-origin",
			"Cross-Origin-Resource-Policy": "same-origin",
			"Referrer-Policy":              "same-origin",
			"X-Content-Type-Options":       "nosniff",
		} {
			w.Header().Set(name, value)
		}
		cookie, err := r.Cookie(g.cookie)
		switch {
		case !isLoopbackHost(r.Host):
			http.Error(w, "The console answers only at a loopback address. Open the link that hookcard console printed.", http.StatusForbidden)
		case isFromElsewhere(r):
			http.Error(w, "The console takes no requests from other pages.", http.StatusForbidden)
		case r.Method == http.MethodGet && same(r.URL.Query().Get("token"), g.token):
			http.SetCookie(w, &http.Cookie{Name: g.cookie, Value: g.session, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case err != nil || !same(cookie.Value, g.session):
			http.Error(w, "Open the link that hookcard console printed. Each start prints a new one.", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func same(given, want string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(want)) == 1
}

// isLoopbackHost defeats DNS rebinding. Any port passes, since a tunnel may use another.
func isLoopbackHost(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	ip, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// isFromElsewhere lets another page link to the console, and do nothing else.
func isFromElsewhere(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
		return true
	}
	site := r.Header.Get("Sec-Fetch-Site")
	isLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
	return site != "" && site != "same-origin" && !isLink
}
