// Package auth holds the schemes whose credential is made when a request is sent: tokens, sessions and signatures.
// A fixed credential is only a header or a query entry, which package request writes.
//
// A [Scheme] is one file here, and a row in [For]. Its fields are declared in cards/auth.go.
package auth

import (
	"context"
	"net/http"
	"net/url"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

// Scheme is one value of auth.type.
type Scheme interface {
	// Compile declares the fields that the scheme uses, and reports their faults.
	Compile(card *cards.Card, fields Fields, report *document.Report)
	// NewSource returns the source of credentials for one set of values.
	NewSource(values *wire.Auth, keyring *Keyring) Source
}

// For returns the scheme of an auth.type, or nil if its credential is fixed.
func For(authType string) Scheme {
	switch authType {
	case cards.AuthClientCredentials:
		return clientCredentials{}
	case cards.AuthJWT:
		return jwtBearer{}
	case cards.AuthRefreshToken:
		return refreshToken{}
	case cards.AuthOAuth2Login:
		return personLogin{}
	case cards.AuthLogin:
		return routeLogin{}
	case cards.AuthAWSSigV4:
		return sigV4{}
	}
	return nil
}

// Fields compiles a card's auth fields. Each becomes the value of its key in [wire.Auth].
// A method that returns a value gives "" unless that is known at load.
type Fields interface {
	// Text takes a template, in which references and variables may stand.
	Text(key, template string) string
	// Secret is Text for a credential.
	Secret(key, template string) string
	// URL is Text for an address, whose host no variable may choose.
	URL(key, template string)
	// Form takes names and templates, which become one URL-encoded value.
	Form(key string, pairs document.Pairs)
	// Literal takes a value as it is.
	Literal(key, value string)
	// Login takes the route that [wire.Auth.Login] renders.
	Login(route *cards.Route)
	// Show names the header that carries the credential, and what stands before it, for previews.
	Show(header, prefix string)
}

// Source gives credentials to any number of calls at once.
type Source interface {
	// Credential returns a live credential. An error is a [wire.Failure], or else means that no token could be had.
	Credential(ctx context.Context, client Client) (Credential, error)
}

// Credential authenticates requests. It is safe for concurrent use.
type Credential interface {
	// Apply puts the credential on a request that is otherwise complete. It runs for each attempt and redirect.
	Apply(req *wire.Request) error
	// Secrets returns what must be redacted, beyond the card's own values.
	Secrets() []wire.Secret
}

// Renewable is a [Credential] that its source can replace.
type Renewable interface {
	// Observe is shown the reply to each request that carried the credential. accepted is false for a status in renewOn.
	Observe(address *url.URL, header http.Header, accepted bool)
	// Reject makes the source give another credential from now on.
	Reject()
}

// Client sends a source's own requests, through the egress guard. It makes one attempt at each.
type Client interface {
	// SendToProvider sends a request to an OAuth2 provider.
	SendToProvider(ctx context.Context, req *wire.Request) (wire.Reply, error)
	// SendLogin sends the card's login request. session, if not nil, goes with it and observes its replies.
	SendLogin(ctx context.Context, req *wire.Request, session Credential) (wire.Reply, error)
	// LoginCommand returns the command line that signs a person in to the card.
	LoginCommand() string
}
