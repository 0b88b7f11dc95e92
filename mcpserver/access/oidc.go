package access

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	issuerTimeout = 10 * time.Second
	// keysAge is how long a key that the issuer has withdrawn can still be trusted.
	keysAge = 5 * time.Minute
	// maxRemembered tokens are kept, as checking a signature costs more than a whole call.
	maxRemembered = 10_000
)

// issuer checks the access tokens of one OpenID provider.
type issuer struct {
	keys     *keySet
	verifier *oidc.IDTokenVerifier

	mu         sync.RWMutex
	remembered map[keyHash]verifiedToken
}

type verifiedToken struct {
	claims  claims
	expires time.Time
}

func discover(ctx context.Context, issuerURL, audience string) (*issuer, error) {
	if err := checkIssuerURL(issuerURL); err != nil {
		return nil, fmt.Errorf("--oidc-issuer: %w", err)
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, &http.Client{Timeout: issuerTimeout}), issuerURL)
	if err != nil {
		return nil, fmt.Errorf("--oidc-issuer: cannot read the issuer's OpenID configuration: %.300s", err.Error())
	}
	var about struct {
		Keys string `json:"jwks_uri"`
	}
	if err := provider.Claims(&about); err != nil || about.Keys == "" {
		return nil, errors.New("--oidc-issuer: the issuer's OpenID configuration has no jwks_uri")
	}
	keys := newKeySet(ctx, about.Keys)
	return &issuer{keys: keys, remembered: map[keyHash]verifiedToken{}, verifier: oidc.NewVerifier(issuerURL, keys, &oidc.Config{
		ClientID: audience,
		// The configuration lists only the algorithms of ID tokens.
		SupportedSigningAlgs: []string{oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA},
	})}, nil
}

func checkIssuerURL(text string) error {
	u, err := parseWebURL(text)
	if err == nil && u.Scheme != "https" && !isLocalName(u.Hostname()) {
		return errors.New("over http, anyone on the way could replace its keys; use https")
	}
	return err
}

func (i *issuer) verify(ctx context.Context, token string, hash keyHash) (verifiedToken, error) {
	i.mu.RLock()
	known := i.remembered[hash]
	i.mu.RUnlock()
	if time.Now().Before(known.expires) {
		return known, nil
	}

	checked, err := i.verifier.Verify(ctx, token)
	if err != nil {
		return verifiedToken{}, err
	}
	known = verifiedToken{expires: checked.Expiry}
	if err := checked.Claims(&known.claims); err != nil || known.claims.text("sub") == "" {
		return verifiedToken{}, errors.New("it names no subject")
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if len(i.remembered) >= maxRemembered {
		clear(i.remembered)
	}
	i.remembered[hash] = known
	return known, nil
}

func (i *issuer) refreshEvery(ctx context.Context, interval time.Duration) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
			i.refresh(ctx)
		}
	}
}

// refresh drops withdrawn keys, and the tokens that they signed.
func (i *issuer) refresh(ctx context.Context) {
	i.keys.refresh(ctx)
	i.mu.Lock()
	defer i.mu.Unlock()
	clear(i.remembered)
}

// claims are a token's, as JSON, so that a number keeps its digits.
type claims map[string]jsontext.Value

// find takes a name as it is, since many are URLs, and else as a path such as realm_access.roles.
func (c claims) find(name string) jsontext.Value {
	if value, ok := c[name]; ok {
		return value
	}
	outer, rest, nested := strings.Cut(name, ".")
	var inner claims
	if !nested || json.Unmarshal(c[outer], &inner) != nil {
		return nil
	}
	return inner.find(rest)
}

// text returns a claim that is a string, a number or a boolean, and "" for any other.
func (c claims) text(name string) string { return scalarText(c.find(name)) }

// has reports whether a claim is the value, or is a list that holds it. OAuth writes the list of scopes with spaces.
func (c claims) has(name, want string) bool {
	value := c.find(name)
	var items []jsontext.Value
	if value.Kind() == '[' && json.Unmarshal(value, &items) == nil {
		return slices.ContainsFunc(items, func(item jsontext.Value) bool { return scalarText(item) == want })
	}
	text := scalarText(value)
	return text == want || (name == "scope" || name == "scp") && slices.Contains(strings.Split(text, " "), want)
}

func scalarText(value jsontext.Value) string {
	switch value.Kind() {
	case '"':
		text, _ := jsontext.AppendUnquote(nil, value) // the token has been parsed once
		return string(text)
	case '0', 't', 'f':
		return string(value)
	}
	return ""
}
