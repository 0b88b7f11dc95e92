package send

import (
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	assertionLifetime = 3 * time.Minute
	clockSkew         = 10 * time.Second
	googleTokenURL    = "https://oauth2.googleapis.com/token" //nolint:gosec // an address, not a credential
)

// assert is the grant of RFC 7523, section 2.1. x/oauth2's own package for it speaks Google's dialect only.
func (g *grantor) assert(transport *egress.Transport) (issued, error) {
	grant := g.grant
	config := clientcredentials.Config{AuthStyle: oauth2.AuthStyleInParams}
	if grant.ServiceAccount == "" {
		grant.Subject = cmp.Or(grant.Subject, grant.Issuer)
		config.Scopes = strings.Fields(grant.Scopes)
	} else if err := applyServiceAccount(&grant); err != nil {
		return issued{}, err
	}
	assertion, err := signAssertion(&grant, time.Now())
	if err != nil {
		return issued{}, err
	}
	config.TokenURL = grant.TokenURL
	config.EndpointParams = url.Values{"grant_type": {"urn:ietf:params:oauth:grant-type:jwt-bearer"}, "assertion": {assertion}}
	return ask(transport, &config)
}

func applyServiceAccount(grant *wire.Grant) error {
	var account struct {
		Email      string      `json:"client_email"`
		PrivateKey wire.Secret `json:"private_key"`
		KeyID      string      `json:"private_key_id"`
		TokenURL   string      `json:"token_uri"`
	}
	if json.Unmarshal([]byte(grant.ServiceAccount), &account) != nil || account.Email == "" || account.PrivateKey == "" {
		return errors.New("auth.serviceAccount is not a JSON key with client_email and private_key; give the file's content, as ${file:key.json}")
	}
	grant.Issuer, grant.PrivateKey, grant.KeyID = account.Email, account.PrivateKey, account.KeyID
	grant.TokenURL = cmp.Or(grant.TokenURL, account.TokenURL, googleTokenURL)
	return nil
}

func signAssertion(grant *wire.Grant, now time.Time) (string, error) {
	key, ok := parseRSAKey(grant.PrivateKey)
	if !ok {
		return "", errors.New("auth.privateKey is not an unencrypted RSA key in PEM form; give the file's content, as ${file:key.pem}")
	}
	signer, err := jose.NewSigner(
		jose.SigningKey{Algorithm: jose.RS256, Key: jose.JSONWebKey{Key: key, KeyID: grant.KeyID}},
		new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", err
	}
	return jwt.Signed(signer).Claims(struct {
		jwt.Claims
		Scope string `json:"scope,omitempty"` // where Google and others look for it
	}{jwt.Claims{
		Issuer:   grant.Issuer,
		Subject:  grant.Subject,
		Audience: jwt.Audience{cmp.Or(grant.Audience, grant.TokenURL)},
		IssuedAt: jwt.NewNumericDate(now.Add(-clockSkew)),
		Expiry:   jwt.NewNumericDate(now.Add(assertionLifetime - clockSkew)),
		ID:       rand.Text(),
	}, grant.Scopes}).Serialize()
}

func parseRSAKey(text wire.Secret) (*rsa.PrivateKey, bool) {
	// A key copied out of JSON into a variable has \n for its line breaks.
	block, _ := pem.Decode([]byte(strings.ReplaceAll(string(text), `\n`, "\n")))
	if block == nil {
		return nil, false
	}
	if key, err := x509.ParsePKCS1PrivateKey(block.Bytes); err == nil {
		return key, true
	}
	parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
	key, ok := parsed.(*rsa.PrivateKey)
	return key, ok
}
