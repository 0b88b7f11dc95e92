package wire

import (
	"net/http"
	"net/url"
)

// Request is ready to send. Its header and URL belong to one call, so a later step may add to them.
type Request struct {
	Method string
	URL    url.URL
	Header http.Header
	Body   []byte // nil for none

	// Grant, when set, says how to fetch the bearer token.
	Grant *Grant
	// SigningSecret, when set, is the card's signing.secret.
	SigningSecret Secret
	// HasCredential is true when anything in the request, however short, is a credential.
	HasCredential bool
	// Redactor knows the call's credentials. Sending replaces it with one that knows fetched tokens too.
	Redactor *Redactor
	// Memory, when set, bounds the large replies that are read at once.
	Memory Memory
}

// Grant is an OAuth2 configuration with every reference resolved. Equal grants share a token.
type Grant struct {
	Type     string // the card's auth.type
	TokenURL string
	Scopes   string // separated by spaces
	Params   Secret // further form fields, URL-encoded

	ClientID                   string
	ClientSecret, RefreshToken Secret

	Issuer, Subject, Audience, KeyID string // empty where the card is silent
	PrivateKey, ServiceAccount       Secret
}
