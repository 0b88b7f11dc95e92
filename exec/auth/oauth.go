package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

// issued is what a token server gave.
type issued struct {
	AccessToken  string    `json:"accessToken"`
	RefreshToken string    `json:"refreshToken"`
	RenewAt      time.Time `json:"renewAt,omitzero"`
}

// oauthClient is a card as the client of an OAuth2 provider. It serves one request at a time.
type oauthClient struct {
	id     string
	secret wire.Secret
	style  secretStyle // how the provider last took the secret
}

// compileClient declares the fields that the grants with a client share.
func compileClient(a *cards.Auth, fields Fields, report *document.Report) {
	fields.URL("tokenUrl", a.TokenURL)
	fields.Text("clientId", a.ClientID)
	fields.Secret("clientSecret", a.ClientSecret)
	fields.Text("scopes", strings.Join(a.Scopes, " "))
	fields.Form("params", a.Params)
	fields.Show(bearerHeader, bearerPrefix)
	for _, pair := range a.Params {
		if pair.Key == "scope" && len(a.Scopes) > 0 {
			report.Fault(pair.At, "params has a scope beside scopes; keep one of them")
		}
	}
}

func newOAuthClient(values *wire.Auth) *oauthClient {
	return &oauthClient{id: values.Value("clientId"), secret: values.Values["clientSecret"]}
}

// paramsOf returns the card's params.
func paramsOf(values *wire.Auth) url.Values {
	params, _ := url.ParseQuery(values.Value("params")) // Fields.Form has escaped them
	return params
}

// tokenForm returns the card's params and scopes, as the fields of a token request.
func tokenForm(values *wire.Auth) url.Values {
	form := paramsOf(values)
	if scopes := strings.Fields(values.Value("scopes")); len(scopes) > 0 {
		form.Set("scope", strings.Join(scopes, " "))
	}
	return form
}

// context makes x/oauth2 send through client.
func (o *oauthClient) context(ctx context.Context, client Client) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, &http.Client{
		Transport:     providerTransport{o, client},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
}

// requestToken makes one token request. Package clientcredentials serves every grant, since it lets grant_type be set.
func (o *oauthClient) requestToken(ctx context.Context, client Client, tokenURL string, form url.Values) (issued, error) {
	config := clientcredentials.Config{TokenURL: tokenURL, ClientID: o.id, EndpointParams: form, AuthStyle: oauth2.AuthStyleInParams}
	got, err := config.Token(o.context(ctx, client))
	return o.readAnswer(got, err, tokenURL, form.Get("refresh_token"), form.Get("assertion"))
}

// refresh spends a refresh token. If the provider gives no new one, the result holds the same.
func (o *oauthClient) refresh(ctx context.Context, client Client, tokenURL string, form url.Values, refreshToken string) (issued, error) {
	form.Set("grant_type", "refresh_token")
	form.Set("refresh_token", refreshToken)
	return o.requestToken(ctx, client, tokenURL, form)
}

// readAnswer checks what x/oauth2 returned. sent are the secrets of the request, which an error must not echo.
func (o *oauthClient) readAnswer(got *oauth2.Token, err error, tokenURL string, sent ...string) (issued, error) {
	if explained := o.explain(err, tokenURL, sent...); explained != nil {
		return issued{}, explained
	}
	if err != nil || !httpguts.ValidHeaderFieldValue(got.AccessToken) {
		return issued{}, fmt.Errorf("the answer of %s holds no usable access_token; check auth.tokenUrl", hostOf(tokenURL))
	}
	return issued{AccessToken: got.AccessToken, RefreshToken: got.RefreshToken, RenewAt: renewalTime(got.Expiry)}, nil
}

// explain words an error of x/oauth2, whose own text may quote the URL or the body.
// It returns nil for no error, and for an answer that could not be read.
func (o *oauthClient) explain(err error, address string, sent ...string) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return nil
	}
	secrets := []wire.Secret{o.secret, wire.Secret(o.basic(basicEscaped)), wire.Secret(o.basic(basicPlain))}
	for _, secret := range sent {
		secrets = append(secrets, wire.Secret(secret))
	}
	// Only the error fields of RFC 6749, section 5.2, are quoted. The rest of the body may hold tokens.
	reason := strings.TrimSpace(answer.ErrorCode + " " + answer.ErrorDescription)
	redacted := (*wire.Redactor)(nil).With(secrets...).Redact([]byte(reason))
	return &denial{host: hostOf(address), status: answer.Response.StatusCode, code: answer.ErrorCode, reason: string(redacted)}
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "the provider"
	}
	return parsed.Host
}

// denial is a provider's no.
type denial struct {
	host, code, reason string
	status             int
}

func (d *denial) Error() string {
	text := fmt.Sprintf("%s answered HTTP %d", d.host, d.status)
	if d.reason != "" {
		text += fmt.Sprintf(": %.500s", d.reason)
	}
	if d.code == "invalid_client" {
		text += "; check auth.clientId and auth.clientSecret"
	}
	return text
}

// isRefusal tells a status that judges the request from one that asks to try later. Some providers say no with a 200.
func isRefusal(status int) bool {
	return status/100 == 2 || status/100 == 4 && status != http.StatusTooManyRequests
}

// isDeadGrant reports whether a refresh failed because the token is spent, revoked or expired.
// The standard's code is invalid_grant, but providers have their own, so only the codes that mean something else are listed.
func isDeadGrant(err error) bool {
	d, ok := errors.AsType[*denial](err)
	if !ok || !isRefusal(d.status) {
		return false
	}
	switch d.code {
	case "":
		return d.status == http.StatusBadRequest || d.status == http.StatusUnauthorized
	case "invalid_client", "invalid_scope", "unsupported_grant_type", "server_error", "temporarily_unavailable":
		return false
	}
	return true
}

// revocationCodes are the standard's code for a dead refresh token, then GitHub's and Slack's.
var revocationCodes = []string{"invalid_grant", "bad_refresh_token", "invalid_refresh_token"}

// isRevocation is true of a dead grant that leaves no doubt. A vaguer refusal may come from a provider that is down.
func isRevocation(err error) bool {
	d, ok := errors.AsType[*denial](err)
	return ok && isRefusal(d.status) && slices.Contains(revocationCodes, d.code)
}
