package send

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"

	"github.com/hookcard/hookcard/exec/egress"
)

// lockTimeout outlasts another process's fetch.
const lockTimeout = 3 * fetchTimeout

// rotation is the latest value given to the vault, and the one that it replaces. The server has
// retired the earlier token, so this is the only copy if the vault failed to take it, or lost it.
type rotation struct{ from, to []byte }

// refresh is the grant of RFC 6749, section 6. The token is spent and its successor saved under
// one lock, since a server may revoke them all when it sees a spent one again.
func (g *grantor) refresh(transport *egress.Transport) (issued, error) {
	var got issued
	var fetchErr error
	change := func(saved []byte) ([]byte, error) {
		latest := saved
		if g.rotated.to != nil && (saved == nil || bytes.Equal(saved, g.rotated.from)) {
			latest = g.rotated.to
		}
		if got, fetchErr = g.renew(transport, latest); fetchErr != nil {
			return nil, fetchErr
		}
		next, err := json.Marshal(got)
		if err != nil || bytes.Equal(next, saved) {
			return nil, err
		}
		g.rotated = rotation{from: saved, to: next}
		return next, nil
	}
	if g.vault == nil {
		_, err := change(nil)
		return got, err
	}

	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	// The key leaves out the client's secret, so that changing that does not bring back a spent token.
	err := g.vault.Update(ctx, digest(g.grant.TokenURL, g.grant.ClientID, string(g.grant.RefreshToken)), change)
	switch {
	case fetchErr != nil:
		return issued{}, fetchErr
	case err != nil:
		return issued{}, fmt.Errorf("the refresh token cannot be read or saved: %w", err)
	}
	return got, nil
}

// renew spends the latest refresh token, unless the access token saved with it still serves.
func (g *grantor) renew(transport *egress.Transport, saved []byte) (issued, error) {
	var last issued
	// What cannot be read leaves the card's own token, the only other that there is to try.
	_ = json.Unmarshal(saved, &last)
	grant := digest(string(g.grant.ClientSecret), g.grant.Scopes, string(g.grant.Params))
	if t := last.token(); last.Grant == grant && t.bearer != g.retired && t.serves(nil) {
		return last, nil
	}
	got, err := g.askAsClient(transport, url.Values{
		"grant_type":    {"refresh_token"},
		"refresh_token": {cmp.Or(last.RefreshToken, string(g.grant.RefreshToken))},
	})
	got.Grant = grant
	return got, err
}

func digest(values ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", values)))
}
