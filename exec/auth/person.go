package auth

import (
	"bytes"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

// personLogin is oauth2_login: a person signs in once, with a command, and servers use the saved tokens.
type personLogin struct{}

// flowParams are the fields of a sign-in request that a card cannot replace.
var flowParams = []string{"response_type", "client_id", "redirect_uri", "state", "code_challenge", "code_challenge_method"}

func (personLogin) Compile(card *cards.Card, fields Fields, report *document.Report) {
	a := &card.Config.Auth
	compileClient(a, fields, report)
	fields.URL("issuer", a.Issuer)
	fields.URL("authUrl", a.AuthURL)
	fields.URL("deviceUrl", a.DeviceURL)
	if known := fields.Text("redirectUrl", a.RedirectURL); known != "" {
		if _, err := parseRedirectURL(known); err != nil {
			report.Fault(a.At("redirectUrl"), "%v", err)
		}
	}
	for _, pair := range a.Params {
		if slices.Contains(flowParams, pair.Key) {
			report.Fault(pair.At, "hookcard sets %s itself; remove it from params", pair.Key)
		}
	}
}

func (personLogin) NewSource(values *wire.Auth, keyring *Keyring) Source {
	source := &personSource{account: newAccount(values, keyring.vault)}
	source.tokens = tokenSource{fetch: source.fetch, saving: &keyring.saving}
	return source
}

// account is a person's login with a provider. It serves one request at a time.
type account struct {
	values    *wire.Auth
	oauth     *oauthClient
	saved     *savedTokens
	endpoints *endpoints // nil until they are needed
}

func newAccount(values *wire.Auth, vault Vault) *account {
	// What the person consented to is part of the key, so a card that asks for more needs a new login.
	scopes := strings.Join(slices.Sorted(strings.FieldsSeq(values.Value("scopes"))), " ")
	saved := newSavedTokens(values, vault,
		values.Type, values.Value("issuer"), values.Value("tokenUrl"), values.Value("clientId"), scopes, paramsOf(values).Encode())
	saved.grant = digest(values.Value("clientSecret"))
	return &account{values: values, oauth: newOAuthClient(values), saved: saved}
}

// tokenParams returns the one kind of param that token requests repeat (RFC 8707, section 2.2).
func (a *account) tokenParams() url.Values {
	params := url.Values{}
	if resource, ok := paramsOf(a.values)["resource"]; ok {
		params["resource"] = resource
	}
	return params
}

type personSource struct {
	*account
	tokens tokenSource
}

// Credential implements [Source]. It reads the vault each time, so that a login or a logout counts at once.
func (p *personSource) Credential(ctx context.Context, client Client) (Credential, error) {
	if p.saved.vault == nil {
		return nil, wire.Failf(wire.NotSignedIn, "%v", errNoVault)
	}
	saved, err := p.saved.vault.Read(ctx, p.saved.key)
	if err != nil {
		return nil, vaultError(err)
	}
	return p.tokens.token(ctx, client, func(t *token) bool { return t.isLive() && bytes.Equal(t.record, saved) })
}

func (p *personSource) fetch(ctx context.Context, client Client, stale *token) (*token, error) {
	fresh, err := p.saved.token(ctx, &p.tokens, stale, func(last issued) (issued, error) {
		if last.RefreshToken == "" {
			// The next call starts from the vault again. It may find that the token still works, as a 401 can concern one route alone.
			p.tokens.current.Store(nil)
			cause := "the login has expired or was turned down, and the provider gave no refresh token"
			if last.AccessToken == "" {
				cause = "this API needs a person's login"
			}
			return issued{}, notSignedIn(client, cause)
		}
		found, err := p.findEndpoints(ctx, client)
		if err != nil {
			return issued{}, err
		}
		return p.oauth.refresh(ctx, client, found.Token, p.tokenParams(), last.RefreshToken)
	})
	if isDeadGrant(err) {
		return nil, notSignedIn(client, "the login has expired or was revoked ("+err.Error()+")")
	}
	return fresh, err
}

var errNoVault = errors.New("there is no folder to keep a login in; give --state-dir")

func notSignedIn(client Client, cause string) error {
	return wire.Failf(wire.NotSignedIn, "%s. Ask the user to run this in a terminal, then call again: %s", cause, client.LoginCommand())
}
