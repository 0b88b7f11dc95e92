package send

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/wire"
)

// grantor gets one grant's tokens from the token server.
type grantor struct {
	grant wire.Grant
	vault Vault

	style   oauth2.AuthStyle // how the server took the client's secret last time
	retired wire.Secret      // the access token that is being replaced
	rotated rotation
}

// issued is what a token server gave. The vault keeps it in this form.
type issued struct {
	AccessToken  string    `json:"accessToken"`
	RefreshToken string    `json:"refreshToken"`
	RenewAt      time.Time `json:"renewAt,omitzero"`
	// Grant is a digest of the values that fetched AccessToken.
	Grant string `json:"grant"`
}

func (i issued) token() *token {
	return &token{
		bearer:  wire.Secret("Bearer " + i.AccessToken),
		secrets: []wire.Secret{wire.Secret(i.AccessToken), wire.Secret(i.RefreshToken)},
		renewAt: i.RenewAt,
	}
}

// obtain gets a token in place of stale, which may be nil.
func (g *grantor) obtain(p *Plan, stale *token) (*token, *setback) {
	if stale != nil {
		g.retired = stale.bearer
	}
	// An API under a private authority often has a public token server.
	files := p.tls
	files.AlsoSystemCAs = true
	transport, err := p.sender.guard.Transport(files)
	if err != nil {
		return nil, &setback{kind: wire.TokenFailed, detail: err.Error()}
	}

	var got issued
	switch g.grant.Type {
	case cards.AuthRefreshToken:
		got, err = g.refresh(transport)
	case cards.AuthJWT:
		got, err = g.assert(transport)
	default:
		got, err = g.askAsClient(transport, nil)
	}
	if s, ok := errors.AsType[*setback](err); ok {
		return nil, s
	} else if err != nil {
		return nil, &setback{kind: wire.TokenFailed, detail: err.Error()}
	}
	return got.token(), nil
}

// askAsClient authenticates by HTTP Basic, which RFC 6749, section 2.3.1, obliges every server to take,
// and in the form for those that do not. x/oauth2's own probing would also resend after a network
// failure, when a refresh token may already be spent, and would report only the second answer.
func (g *grantor) askAsClient(transport *egress.Transport, fields url.Values) (issued, error) {
	form, err := url.ParseQuery(string(g.grant.Params))
	if err != nil {
		return issued{}, errors.New("auth.params cannot be read as form fields")
	}
	maps.Copy(form, fields)
	config := clientcredentials.Config{
		TokenURL:       g.grant.TokenURL,
		ClientID:       g.grant.ClientID,
		ClientSecret:   string(g.grant.ClientSecret),
		Scopes:         strings.Fields(g.grant.Scopes),
		EndpointParams: form,
		AuthStyle:      cmp.Or(g.style, oauth2.AuthStyleInHeader),
	}
	if config.ClientSecret == "" { // a public client
		config.AuthStyle = oauth2.AuthStyleInParams
	}
	got, err := ask(transport, &config)
	if first, ok := errors.AsType[*denial](err); ok && first.mayBeStyle() && g.style == 0 && config.AuthStyle == oauth2.AuthStyleInHeader {
		config.AuthStyle = oauth2.AuthStyleInParams
		if got, err = ask(transport, &config); err != nil && err.Error() != first.Error() {
			err = fmt.Errorf("%w; with the client's secret in the form, %w", first, err)
		}
	}
	if err == nil {
		g.style = config.AuthStyle
	}
	return got, err
}

// ask makes one token request. Package clientcredentials serves every grant, since it lets grant_type be set.
func ask(transport *egress.Transport, config *clientcredentials.Config) (issued, error) {
	endpoint, err := url.Parse(config.TokenURL)
	if err != nil || endpoint.Host == "" {
		return issued{}, errors.New("auth.tokenUrl is not a URL")
	}
	client := &http.Client{Transport: tokenTransport{transport}, CheckRedirect: keepResponse}
	got, err := config.Token(context.WithValue(context.Background(), oauth2.HTTPClient, client))
	if s, ok := errors.AsType[*setback](err); ok {
		return issued{}, s
	}
	if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return issued{}, newDenial(endpoint.Host, answer, config)
	}
	if err != nil && strings.Contains(err.Error(), "cannot overwrite parameter") {
		return issued{}, errors.New("auth.params has a scope beside auth.scopes; keep one of them")
	}
	if err != nil || !httpguts.ValidHeaderFieldValue(got.AccessToken) {
		return issued{}, fmt.Errorf("the answer of %s holds no usable access_token; check auth.tokenUrl", endpoint.Host)
	}
	return issued{AccessToken: got.AccessToken, RefreshToken: got.RefreshToken, RenewAt: renewalTime(got.Expiry)}, nil
}

// renewalTime comes a little before the expiry, so that a token does not lapse on its way.
// It is on the wall clock, which keeps running while a laptop sleeps.
func renewalTime(expiry time.Time) time.Time {
	if expiry.IsZero() {
		return expiry
	}
	return expiry.Add(-min(time.Until(expiry)/10, 10*time.Second)).Round(0)
}

// tokenTransport gives token requests the same guard, limits and wording as any other.
type tokenTransport struct{ transport *egress.Transport }

const maxTokenReplyBytes = 1 << 20

// RoundTrip implements [http.RoundTripper].
func (t tokenTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	form, err := io.ReadAll(req.Body)
	if err := errors.Join(err, req.Body.Close()); err != nil {
		return nil, err
	}
	header := req.Header.Clone()
	header.Set("Accept", "application/json")
	header.Set("User-Agent", "hookcard")

	ctx, cancel := context.WithTimeout(req.Context(), fetchTimeout)
	defer cancel()
	x := exchange{transport: t.transport, hasCredential: true, limit: maxTokenReplyBytes, abort: cancel}
	reply, err := x.do(ctx, hop{method: req.Method, url: req.URL, header: header, body: form})
	if err != nil {
		s := explain(ctx, err, req.URL.Host, fetchTimeout)
		if s.kind != wire.Refused {
			s.kind = wire.TokenFailed
		}
		return nil, s
	}
	return &http.Response{StatusCode: reply.Status, Header: reply.Header, Body: io.NopCloser(bytes.NewReader(reply.Body))}, nil
}

// denial is a token server's no.
type denial struct {
	status int
	text   string
}

// newDenial quotes only the error fields of RFC 6749, section 5.2. The rest of the body may hold tokens.
func newDenial(host string, answer *oauth2.RetrieveError, sent *clientcredentials.Config) *denial {
	basic := url.QueryEscape(sent.ClientID) + ":" + url.QueryEscape(sent.ClientSecret)
	secrets := []wire.Secret{wire.Secret(sent.ClientSecret), wire.Secret(base64.StdEncoding.EncodeToString([]byte(basic)))}
	for _, field := range []string{"refresh_token", "assertion"} {
		secrets = append(secrets, wire.Secret(sent.EndpointParams.Get(field)))
	}
	status := answer.Response.StatusCode
	text := fmt.Sprintf("%s answered HTTP %d", host, status)
	if reason := strings.TrimSpace(answer.ErrorCode + " " + answer.ErrorDescription); reason != "" {
		text += fmt.Sprintf(": %.500s", new(wire.Redactor).With(secrets...).Redact([]byte(reason)))
	}
	return &denial{status, text}
}

func (d *denial) Error() string { return d.text }

// mayBeStyle reports whether the server might take the client's secret in the other place.
func (d *denial) mayBeStyle() bool {
	return d.status/100 == 2 || d.status/100 == 4 && d.status != http.StatusTooManyRequests
}
