package auth

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

const defaultRedirectURL = "http://127.0.0.1/callback"

var errForeignAnswer = errors.New("an answer came whose state is not this login's, and was ignored; sign in at the address that was printed last")

// callback is the loopback server that the browser comes back to.
type callback struct {
	state  string
	issuer string // "" if unknown
	warn   func(error)

	address *url.URL
	server  http.Server
	answers chan url.Values
}

func parseRedirectURL(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err == nil && address.Scheme == "http" && address.User == nil {
		ip, _ := netip.ParseAddr(address.Hostname())
		if ip.IsLoopback() || address.Hostname() == "localhost" {
			return address, nil
		}
	}
	return nil, errors.New("redirectUrl must be an http:// address of this machine; write one such as http://127.0.0.1:8765/callback")
}

// listen serves redirectURL. If that has no port, any free one is taken (RFC 8252, section 7.3).
func (c *callback) listen(redirectURL string) error {
	address, err := parseRedirectURL(cmp.Or(redirectURL, defaultRedirectURL))
	if err != nil {
		return err
	}
	host := address.Hostname()
	if host == "localhost" { // a name could resolve to another interface
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, address.Port()))
	if err != nil {
		return fmt.Errorf("the port of auth.redirectUrl is busy or not allowed (%w); close the program that holds it, or use --device", err)
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	address.Host = net.JoinHostPort(address.Hostname(), port)

	c.address = address
	c.answers = make(chan url.Values, 1)
	c.server.Handler = c
	c.server.ReadHeaderTimeout = 10 * time.Second
	go func() { _ = c.server.Serve(listener) }() // it ends with close
	return nil
}

// close lets the page reach the browser first.
func (c *callback) close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = c.server.Shutdown(ctx)
}

// ServeHTTP does not let a wrong state end the login, as any web page or an old tab can send one.
func (c *callback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != cmp.Or(c.address.Path, "/") {
		http.NotFound(w, r)
		return
	}
	answer := r.URL.Query()
	if subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(c.state)) != 1 {
		c.warn(errForeignAnswer)
		http.Error(w, "hookcard: "+errForeignAnswer.Error(), http.StatusBadRequest)
		return
	}
	select {
	case c.answers <- answer:
	default: // the page was loaded twice
	}
	fmt.Fprintln(w, "hookcard has the provider's answer. You can close this tab, and see the outcome in the terminal.")
}

// wait returns the authorization code.
func (c *callback) wait(ctx context.Context) (string, error) {
	select {
	case answer := <-c.answers:
		return c.codeOf(answer)
	case <-time.After(loginTimeout):
		return "", fmt.Errorf("the browser did not come back within %v; check that the provider allows the redirect address %s", loginTimeout, c.address)
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (c *callback) codeOf(answer url.Values) (string, error) {
	reason := strings.TrimSpace(answer.Get("error") + " " + answer.Get("error_description"))
	switch {
	case c.issuer != "" && answer.Has("iss") && answer.Get("iss") != c.issuer: // RFC 9207
		return "", fmt.Errorf("the answer came from the issuer %.200q, which is not auth.issuer", answer.Get("iss"))
	case answer.Get("error") == "access_denied":
		return "", fmt.Errorf("consent was refused (%.500s)", reason)
	case answer.Get("code") == "":
		return "", fmt.Errorf("the provider gave no code (%.500s); check auth.clientId and auth.scopes", cmp.Or(reason, "and no reason"))
	}
	return answer.Get("code"), nil
}
