package access

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// webPolicy keeps a page in the user's browser from reaching the server.
type webPolicy struct {
	origins map[string]bool
	// localOnly stops DNS rebinding: on loopback with no authentication, the Host must be local too.
	localOnly  bool
	publicHost string
}

func newWebPolicy(allowed []string, public *url.URL, localOnly bool) (webPolicy, error) {
	p := webPolicy{origins: map[string]bool{}, localOnly: localOnly}
	for _, origin := range allowed {
		u, err := url.Parse(strings.TrimSuffix(strings.TrimSpace(origin), "/"))
		switch {
		case origin == "*":
			p.origins[origin] = true
		case err != nil || u.Scheme == "" || u.Host == "" || strings.Contains(u.Host, "*") || *u != (url.URL{Scheme: u.Scheme, Host: u.Host}):
			return p, fmt.Errorf("--allow-origin %q is not an origin; write scheme and host, such as https://app.example.com", origin)
		default:
			p.origins[originOf(u)] = true
		}
	}
	if public != nil {
		p.origins[originOf(public)] = true
		p.publicHost = public.Hostname()
	}
	return p, nil
}

// originOf writes an origin as browsers do.
func originOf(u *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

func parseWebURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("write a URL with no query or credentials, such as https://example.com")
	}
	return u, nil
}

// check refuses a foreign Host or Origin, and lets an allowed page read the response.
func (p webPolicy) check(response http.Header, r *http.Request) *refusal {
	host := url.URL{Host: r.Host}
	if name := host.Hostname(); p.localOnly && !isLocalName(name) && (name == "" || !strings.EqualFold(name, p.publicHost)) {
		return &refusal{http.StatusForbidden, "the Host header is not this machine; behind a proxy, set --public-url", fmt.Errorf("host %q", r.Host)}
	}
	origin := r.Header.Get("Origin")
	if origin == "" {
		return nil
	}
	if !p.origins[origin] && !p.origins["*"] && !isOwnOrigin(origin, &host) {
		return &refusal{http.StatusForbidden, "this web page may not call the server; see --allow-origin", fmt.Errorf("origin %q", origin)}
	}
	response.Set("Access-Control-Allow-Origin", origin)
	response.Set("Access-Control-Expose-Headers", mcp.HeaderSessionID+", WWW-Authenticate")
	response.Set("Vary", "Origin")
	return nil
}

// isOwnOrigin holds only for local names: any other could have been rebound to this address.
func isOwnOrigin(origin string, host *url.URL) bool {
	u, err := url.Parse(origin)
	return err == nil && isLocalName(u.Hostname()) && isLocalName(host.Hostname()) && u.Port() == host.Port()
}

func isLocalName(name string) bool {
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

// answerPreflight comes before authentication, since a browser sends no token with one.
func answerPreflight(w http.ResponseWriter, r *http.Request) (answered bool) {
	if r.Method != http.MethodOptions || r.Header.Get("Origin") == "" {
		return false
	}
	w.Header().Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
	w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	w.Header().Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
	return true
}
