package auth

import (
	"context"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

// clientCredentials is oauth2_client_credentials: the grant of RFC 6749, section 4.4.
type clientCredentials struct{}

func (clientCredentials) Compile(card *cards.Card, fields Fields, report *document.Report) {
	compileClient(&card.Config.Auth, fields, report)
}

func (clientCredentials) NewSource(values *wire.Auth, _ *Keyring) Source {
	oauth := newOAuthClient(values)
	source := new(tokenSource)
	source.fetch = func(ctx context.Context, client Client, _ *token) (*token, error) {
		got, err := oauth.requestToken(ctx, client, values.Value("tokenUrl"), tokenForm(values))
		return source.bearer(got), err
	}
	return source
}
