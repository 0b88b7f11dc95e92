package access

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/server"
)

// ServeMetadata tells clients where to log in (RFC 9728). Without an issuer there is nothing to tell.
func (g *Gate) ServeMetadata(w http.ResponseWriter, r *http.Request) {
	if g.issuer == nil {
		http.NotFound(w, r)
		return
	}
	server.NewProtectedResourceMetadataHandler(server.ProtectedResourceMetadataConfig{
		Resource:               resourceAt(g.base(r)),
		AuthorizationServers:   []string{g.options.OIDCIssuer},
		ScopesSupported:        g.options.OIDCScopes,
		BearerMethodsSupported: []string{"header"},
	}).ServeHTTP(w, r)
}

func resourceAt(base *url.URL) string { return base.String() + "/mcp" }

// base is the public URL, or else the one that the request came to.
func (g *Gate) base(r *http.Request) *url.URL {
	switch {
	case g.public != nil:
		return g.public
	case r.TLS != nil:
		return &url.URL{Scheme: "https", Host: r.Host}
	}
	return &url.URL{Scheme: "http", Host: r.Host}
}

// challenge is the WWW-Authenticate of a refusal. It names the error only when a token came (RFC 6750, 3.1).
func (g *Gate) challenge(r *http.Request, errorCode string) string {
	challenge := `Bearer realm="hookcard"`
	if bearerToken(r) != "" {
		challenge += fmt.Sprintf(", error=%q", errorCode)
	}
	if g.issuer != nil {
		base := g.base(r)
		where := base.Scheme + "://" + base.Host + server.ProtectedResourceMetadataPath(resourceAt(base))
		challenge += fmt.Sprintf(", resource_metadata=%q", where)
	}
	if scopes := g.options.OIDCScopes; len(scopes) > 0 {
		challenge += fmt.Sprintf(", scope=%q", strings.Join(scopes, " "))
	}
	return challenge
}

// parseScopes also splits at spaces, as OAuth writes a list of scopes that way (RFC 6749, 3.3).
func parseScopes(given []string) ([]string, error) {
	scopes := strings.Fields(strings.Join(given, " "))
	for _, scope := range scopes {
		if strings.ContainsFunc(scope, func(r rune) bool { return r < '!' || r > '~' || r == '"' || r == '\\' }) {
			return nil, fmt.Errorf("--oidc-scopes: %q is not a scope; write it in ASCII, without quotes or backslashes", scope)
		}
	}
	return scopes, nil
}
