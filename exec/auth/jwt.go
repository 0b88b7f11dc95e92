package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	assertionLifetime = 3 * time.Minute
	clockSkew         = 10 * time.Second
	googleTokenURL    = "https://oauth2.googleapis.com/token"
)

var (
	errPrivateKey     = errors.New("auth.privateKey is not an unencrypted RSA key in PEM form, with its line breaks; give the file's content, as ${file:key.pem}")
	errServiceAccount = errors.New("auth.serviceAccount is not a JSON key with a client_email and an RSA private_key; give the file's content, as ${file:key.json}")
)

// jwtBearer is oauth2_jwt: the grant of RFC 7523, section 2.1. x/oauth2's own package for it speaks Google's dialect only.
type jwtBearer struct{}

func (jwtBearer) Compile(card *cards.Card, fields Fields, report *document.Report) {
	a := &card.Config.Auth
	fields.URL("tokenUrl", a.TokenURL)
	fields.Text("scopes", strings.Join(a.Scopes, " "))
	fields.Text("issuer", a.Issuer)
	fields.Text("subject", a.Subject)
	fields.Text("audience", a.Audience)
	fields.Text("keyId", a.KeyID)
	fields.Show(bearerHeader, bearerPrefix)

	if key := fields.Secret("privateKey", a.PrivateKey); key != "" && parseRSAKey(key) == nil {
		report.Fault(a.At("privateKey"), "%v", errPrivateKey)
	}
	account := a.ServiceAccount
	if strings.Contains(account, `"private_key"`) { // written out, so its braces are JSON's
		account = template.Escape(account)
	}
	if known := fields.Secret("serviceAccount", account); known != "" {
		if err := new(assertion).useServiceAccount(known); err != nil {
			report.Fault(a.At("serviceAccount"), "%v", err)
		}
	}
}

func (jwtBearer) NewSource(values *wire.Auth, _ *Keyring) Source {
	source := new(tokenSource)
	source.fetch = func(ctx context.Context, client Client, _ *token) (*token, error) {
		a, err := newAssertion(values)
		if err != nil {
			return nil, err
		}
		signed, err := a.sign(time.Now())
		if err != nil {
			return nil, err
		}
		form := url.Values{}
		if values.Value("serviceAccount") == "" {
			form = tokenForm(values)
		}
		form.Set("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer")
		form.Set("assertion", signed)
		got, err := new(oauthClient).requestToken(ctx, client, a.tokenURL, form)
		return source.bearer(got), err
	}
	return source
}

// assertion is what a JWT says, and the key that signs it.
type assertion struct {
	tokenURL, issuer, subject, audience, scopes, keyID string
	key                                                *rsa.PrivateKey
}

func newAssertion(values *wire.Auth) (*assertion, error) {
	a := &assertion{
		tokenURL: values.Value("tokenUrl"),
		issuer:   values.Value("issuer"),
		subject:  values.Value("subject"),
		audience: values.Value("audience"),
		scopes:   values.Value("scopes"),
		keyID:    values.Value("keyId"),
	}
	if account := values.Value("serviceAccount"); account != "" {
		return a, a.useServiceAccount(account)
	}
	a.subject = cmp.Or(a.subject, a.issuer)
	a.key = parseRSAKey(values.Value("privateKey"))
	if a.key == nil {
		return nil, errPrivateKey
	}
	return a, nil
}

func (a *assertion) useServiceAccount(text string) error {
	var account struct {
		Email      string `json:"client_email"`
		PrivateKey string `json:"private_key"`
		KeyID      string `json:"private_key_id"`
		TokenURL   string `json:"token_uri"`
	}
	if json.Unmarshal([]byte(text), &account) != nil {
		return errServiceAccount
	}
	a.issuer = account.Email
	a.keyID = account.KeyID
	a.key = parseRSAKey(account.PrivateKey)
	a.tokenURL = cmp.Or(a.tokenURL, account.TokenURL, googleTokenURL)
	if a.issuer == "" || a.key == nil {
		return errServiceAccount
	}
	return nil
}

func (a *assertion) sign(now time.Time) (string, error) {
	key := jose.SigningKey{Algorithm: jose.RS256, Key: jose.JSONWebKey{Key: a.key, KeyID: a.keyID}}
	signer, err := jose.NewSigner(key, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", err
	}
	claims := struct {
		jwt.Claims
		Scope string `json:"scope,omitempty"` // where Google and others look for it
	}{
		Claims: jwt.Claims{
			Issuer:   a.issuer,
			Subject:  a.subject,
			Audience: jwt.Audience{cmp.Or(a.audience, a.tokenURL)},
			IssuedAt: jwt.NewNumericDate(now.Add(-clockSkew)),
			Expiry:   jwt.NewNumericDate(now.Add(assertionLifetime - clockSkew)),
			ID:       rand.Text(),
		},
		Scope: a.scopes,
	}
	return jwt.Signed(signer).Claims(claims).Serialize()
}

type parsedKey struct {
	text string
	key  *rsa.PrivateKey
}

// lastKey spares parsing a key, which is slow, again for each route of its card.
var lastKey atomic.Pointer[parsedKey]

// parseRSAKey returns nil for text that is no such key.
func parseRSAKey(text string) *rsa.PrivateKey {
	if last := lastKey.Load(); last != nil && last.text == text {
		return last.key
	}
	// A key copied out of JSON into a variable has \n for its line breaks.
	block, _ := pem.Decode([]byte(strings.ReplaceAll(text, `\n`, "\n")))
	if block == nil {
		return nil
	}
	key, err := x509.ParsePKCS1PrivateKey(block.Bytes)
	if err != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		key, _ = parsed.(*rsa.PrivateKey)
	}
	lastKey.Store(&parsedKey{text, key})
	return key
}
