// Package wire holds the values that pass between the steps of a call:
// the request, the reply or the failure, and the result that the model reads.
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

// Reply is the API's last answer, whatever its status.
type Reply struct {
	Status   int
	Header   http.Header
	Body     []byte // decompressed, and not yet redacted
	TooLarge bool   // reading stopped at the limit, and Body is empty
}

// Result is what the model gets. It holds no credential.
type Result struct {
	Text    []byte // valid UTF-8
	Media   *Media // in place of Text
	IsError bool
	// Detail is the text that errorHandling: hide kept from the model, for the history.
	Detail []byte
}

// Media is a reply that is not text.
type Media struct {
	Type string // without parameters
	Data []byte
}
