package auth

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

// refreshToken is oauth2_refresh_token: the grant of RFC 6749, section 6, starting from the card's token.
type refreshToken struct{}

func (refreshToken) Compile(card *cards.Card, fields Fields, report *document.Report) {
	compileClient(&card.Config.Auth, fields, report)
	fields.Secret("refreshToken", card.Config.Auth.RefreshToken)
}

func (refreshToken) NewSource(values *wire.Auth, keyring *Keyring) Source {
	tokenURL := values.Value("tokenUrl")
	first := values.Value("refreshToken")
	oauth := newOAuthClient(values)
	saved := newSavedTokens(values, keyring.vault, tokenURL, oauth.id, first)
	source := &tokenSource{saving: &keyring.saving}
	source.fetch = func(ctx context.Context, client Client, stale *token) (*token, error) {
		return saved.token(ctx, source, stale, func(last issued) (issued, error) {
			got, err := oauth.refresh(ctx, client, tokenURL, tokenForm(values), cmp.Or(last.RefreshToken, first))
			if isDeadGrant(err) {
				err = fmt.Errorf("%w; the refresh token no longer works, so get a new one from the provider and put it in auth.refreshToken", err)
			}
			return got, err
		})
	}
	return source
}
