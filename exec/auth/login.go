package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/hookcard/hookcard/exec/wire"
)

// loginTimeout is how long a person has to sign in, where the provider names no time.
const loginTimeout = 10 * time.Minute

// Login signs a person in to a card of type oauth2_login, or out of it. A flow that fails leaves the saved tokens as they were.
type Login struct {
	account *account
	client  Client
}

// Prompter talks to the person during a login.
type Prompter interface {
	// Visit asks them to open an address, and to enter code there unless it is "".
	Visit(address, code string)
	// Warn tells of a problem that the login goes on after. It may be called from any goroutine.
	Warn(problem error)
}

// Login returns the login that these values describe.
func (k *Keyring) Login(values *wire.Auth, client Client) (*Login, error) {
	if k.vault == nil {
		return nil, errNoVault
	}
	return &Login{account: newAccount(values, k.vault), client: client}, nil
}

// InBrowser runs the authorization-code flow with PKCE (RFC 7636) on a loopback port (RFC 8252), and saves the tokens.
// renewable is false if the provider gave no refresh token.
func (l *Login) InBrowser(ctx context.Context, prompter Prompter) (renewable bool, err error) {
	config, err := l.prepare(ctx)
	if err != nil {
		return false, err
	}
	if !isWebAddress(config.Endpoint.AuthURL) {
		return false, errors.New("the provider has no known address to sign in at; give auth.authUrl, or use --device")
	}
	back := &callback{state: rand.Text(), issuer: l.account.endpoints.Issuer, warn: prompter.Warn}
	if err := back.listen(l.account.values.Value("redirectUrl")); err != nil {
		return false, err
	}
	defer back.close()
	config.RedirectURL = back.address.String()

	verifier := oauth2.GenerateVerifier()
	prompter.Visit(config.AuthCodeURL(back.state, append(l.signInOptions(), oauth2.S256ChallengeOption(verifier))...), "")
	code, err := back.wait(ctx)
	if err != nil {
		return false, err
	}
	oauth := l.account.oauth
	got, err := config.Exchange(oauth.context(ctx, l.client), code, append(asOptions(l.account.tokenParams()), oauth2.VerifierOption(verifier))...)
	tokens, err := oauth.readAnswer(got, err, config.Endpoint.TokenURL, code, verifier)
	return l.save(ctx, tokens, err)
}

// WithDeviceCode runs the device flow (RFC 8628), and saves the tokens.
func (l *Login) WithDeviceCode(ctx context.Context, prompter Prompter) (renewable bool, err error) {
	config, err := l.prepare(ctx)
	if err != nil {
		return false, err
	}
	deviceURL := config.Endpoint.DeviceAuthURL
	if deviceURL == "" {
		return false, errors.New("the provider has no known device endpoint; give auth.deviceUrl, or leave out --device")
	}
	oauth := l.account.oauth
	ctx = oauth.context(ctx, l.client)
	device, err := config.DeviceAuth(ctx, l.signInOptions()...)
	if explained := oauth.explain(err, deviceURL); explained != nil {
		return false, explained
	}
	if err != nil || device.UserCode == "" || !isWebAddress(device.VerificationURI) {
		return false, fmt.Errorf("the answer of %s holds no code and address; check auth.deviceUrl", hostOf(deviceURL))
	}
	if device.Expiry.IsZero() {
		device.Expiry = time.Now().Add(loginTimeout)
	}
	prompter.Visit(device.VerificationURI, device.UserCode)

	config.Scopes = nil // the token request of section 3.4 has none
	got, err := config.DeviceAccessToken(ctx, device, asOptions(l.account.tokenParams())...)
	if err != nil && ctx.Err() != nil {
		return false, ctx.Err()
	}
	if err != nil && isDue(device.Expiry) {
		return false, errors.New("the code expired before it was entered")
	}
	tokens, err := oauth.readAnswer(got, err, config.Endpoint.TokenURL, device.DeviceCode)
	return l.save(ctx, tokens, err)
}

// Logout forgets the tokens, and reports whether there were any.
func (l *Login) Logout(ctx context.Context) (wasSignedIn bool, err error) {
	_, err = l.account.saved.update(ctx, func(last record) (*record, error) {
		wasSignedIn = last.AccessToken != ""
		return &record{}, nil // its version tells running servers to drop their copies
	})
	return wasSignedIn, err
}

// prepare finds what could fail before the person has spent any time.
func (l *Login) prepare(ctx context.Context) (*oauth2.Config, error) {
	saved := l.account.saved
	if err := saved.vault.Update(ctx, saved.key, func([]byte) ([]byte, error) { return nil, nil }); err != nil {
		return nil, vaultError(err)
	}
	found, err := l.account.findEndpoints(ctx, l.client)
	if err != nil {
		return nil, err
	}
	return &oauth2.Config{
		ClientID: l.account.oauth.id,
		Scopes:   strings.Fields(l.account.values.Value("scopes")),
		Endpoint: oauth2.Endpoint{AuthURL: found.Authorization, TokenURL: found.Token, DeviceAuthURL: found.Device, AuthStyle: oauth2.AuthStyleInParams},
	}, nil
}

func (l *Login) signInOptions() []oauth2.AuthCodeOption {
	params := paramsOf(l.account.values)
	scopes := strings.Fields(l.account.values.Value("scopes"))
	// Without it, offline_access is ignored (OpenID Connect Core, section 11).
	if slices.Contains(scopes, "openid") && slices.Contains(scopes, "offline_access") && !params.Has("prompt") {
		params.Set("prompt", "consent")
	}
	return asOptions(params)
}

func asOptions(params url.Values) []oauth2.AuthCodeOption {
	var options []oauth2.AuthCodeOption
	for name := range params {
		options = append(options, oauth2.SetAuthURLParam(name, params.Get(name)))
	}
	return options
}

// isWebAddress keeps a provider from having the system open a file or start a program.
func isWebAddress(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "https" || parsed.Scheme == "http")
}

// save ends a flow with the outcome of its token request.
func (l *Login) save(ctx context.Context, got issued, requestErr error) (renewable bool, err error) {
	if requestErr != nil {
		return false, requestErr
	}
	saved := l.account.saved
	_, err = saved.update(ctx, func(record) (*record, error) { return &record{issued: got, Grant: saved.grant}, nil })
	return got.RefreshToken != "", err
}
