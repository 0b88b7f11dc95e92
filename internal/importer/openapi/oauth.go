package openapi

import (
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// tokenURL returns the token endpoint of the client-credentials flow, or "" for a scheme without that flow.
func tokenURL(n *document.Node) string {
	if tree.Text(n, "flow") == "application" {
		return tree.Text(n, "tokenUrl")
	}
	return tree.Text(n.Member("flows").Member("clientCredentials"), "tokenUrl")
}

// codeFlow returns the part of a scheme that describes its authorization-code flow, or nil.
func (s *scheme) codeFlow() *document.Node {
	flow := s.node.Member("flows").Member("authorizationCode")
	if tree.Text(s.node, "flow") == "accessCode" {
		flow = s.node
	}
	if s.kind != accessToken || tree.Text(flow, "authorizationUrl") == "" || tree.Text(flow, "tokenUrl") == "" {
		return nil
	}
	return flow
}

// useLogin has the person sign in. A scheme with only another flow for people takes the same token, so it signs in too.
func (s *security) useLogin(known *scheme, scopes []string, route *draft.Route) {
	if known.codeFlow() == nil {
		known = s.login
	}
	flow := known.codeFlow()
	identity := tree.Text(flow, "tokenUrl")
	route.Auth = cards.Auth{
		Type:         cards.AuthOAuth2Login,
		AuthURL:      endpointURL(tree.Text(flow, "authorizationUrl"), route),
		TokenURL:     endpointURL(tree.Text(flow, "tokenUrl"), route),
		ClientID:     route.Template(route.Own("client_id", identity, "the OAuth2 client that you registered with the API")),
		ClientSecret: route.Template(route.OwnOptional("client_secret", identity, "the OAuth2 client's secret")),
	}
	if device := tree.Text(known.node.Member("flows").Member("deviceAuthorization"), "deviceAuthorizationUrl"); device != "" {
		route.Auth.DeviceURL = endpointURL(device, route)
	}
	addScopes(scopes, route)
	const refreshScope = "offline_access" // without it, the person must sign in again each hour or so
	if flow.Member("scopes").Member(refreshScope) != nil {
		addScopes([]string{refreshScope}, route)
	}
	s.set.Note("the API needs a person to sign in: check the card's scopes, set the variables, and run hookcard login on the card")
}

func addScopes(scopes []string, route *draft.Route) {
	for _, scope := range scopes {
		route.Auth.Scopes = append(route.Auth.Scopes, route.Template(scope))
	}
}

// endpointURL resolves against the route's server, which may hold variables that net/url would refuse.
func endpointURL(written string, route *draft.Route) string {
	u := draft.SplitURL(written)
	base := draft.SplitURL(route.BaseURL)
	rest := strings.TrimSuffix(u.Host+u.Path+"?"+u.Query, "?")
	switch {
	case u.Scheme != "":
		return route.PathTemplate(fillVariables(u.Scheme+"://"+rest, nil, route))
	case u.Host == "":
		return strings.TrimSuffix(route.BaseURL, base.Path) + route.PathTemplate(rest)
	}
	return route.BaseURL + "/" + route.PathTemplate(rest)
}
