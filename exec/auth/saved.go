package auth

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hookcard/hookcard/exec/wire"
)

// lockTimeout outlasts another process's token request.
const lockTimeout = 90 * time.Second

// Vault keeps tokens for every process that shares it. An absent key gives nil and no error.
type Vault interface {
	// Read returns what is saved, without waiting for the lock.
	Read(ctx context.Context, key string) ([]byte, error)
	// Update calls change once, under a lock on key that other processes respect, and saves what it returns.
	// A nil next, or an error, keeps the saved value.
	Update(ctx context.Context, key string, change func(saved []byte) (next []byte, err error)) error
}

// record is how the vault holds tokens. One without any marks a logout.
type record struct {
	issued
	// Grant is a digest of the values that fetched the access token.
	Grant string `json:"grant"`
	// Version grows with each change, which tells a record that a backup brought back from a newer one.
	Version int64 `json:"version,omitempty"`
}

// savedTokens is one key of the vault. It serves one update at a time.
type savedTokens struct {
	vault Vault // may be nil
	key   string
	grant string
	// newest is the only copy of a valid refresh token if the vault failed to take it, or has lost it.
	newest record
	// revocation is the provider's answer that the refresh token of revokedVersion is dead. It is not saved,
	// so that a provider which said so by mistake costs a restart and no token.
	revocation     error
	revokedVersion int64
}

// newSavedTokens keys the tokens by identity. That leaves out the client's secret, so that changing it does not lose them.
func newSavedTokens(values *wire.Auth, vault Vault, identity ...string) *savedTokens {
	grant := digest(values.Value("clientSecret"), values.Value("scopes"), values.Value("params"))
	return &savedTokens{vault: vault, key: digest(identity...), grant: grant}
}

func digest(values ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", values)))
}

// update replaces the newest record with what change returns, unless that is nil, and returns it as the vault then holds it.
// A refresh token is spent and its successor saved under one lock, since a provider may revoke them all when it sees a spent one again.
func (s *savedTokens) update(ctx context.Context, change func(last record) (*record, error)) ([]byte, error) {
	var encoded []byte
	var changeErr error
	apply := func(saved []byte) ([]byte, error) {
		s.remember(saved)
		var next *record
		next, changeErr = change(s.newest)
		if changeErr != nil {
			return nil, changeErr
		}
		if next != nil {
			// By the clock, so that a login into an emptied vault also beats what a server remembers.
			next.Version = max(s.newest.Version+1, time.Now().UnixMicro())
			s.newest = *next
		}
		var err error
		encoded, err = json.Marshal(s.newest)
		if err != nil || bytes.Equal(encoded, saved) {
			return nil, err
		}
		return encoded, nil
	}
	if s.vault == nil {
		return apply(nil)
	}

	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	err := s.vault.Update(ctx, s.key, apply)
	if err != nil && changeErr == nil {
		return nil, vaultError(err)
	}
	return encoded, err
}

func vaultError(err error) error { return fmt.Errorf("the tokens cannot be read or saved: %w", err) }

// remember takes a saved record as the newest, unless it is older or cannot be read.
func (s *savedTokens) remember(saved []byte) {
	var r record
	if json.Unmarshal(saved, &r) == nil && r.Version >= s.newest.Version {
		s.newest = r
	}
}

// token returns the saved access token if that still serves, as another process may have renewed it.
// Otherwise it saves and returns what refresh gets. After a revocation, refresh is not called until a newer record is saved.
func (s *savedTokens) token(ctx context.Context, source *tokenSource, stale *token, refresh func(last issued) (issued, error)) (*token, error) {
	encoded, err := s.update(ctx, func(last record) (*record, error) {
		saved := source.bearer(last.issued)
		rejected := stale != nil && stale.rejected.Load() && stale.value == saved.value
		if last.AccessToken != "" && last.Grant == s.grant && saved.isLive() && !rejected {
			return nil, nil
		}
		if s.revocation != nil && s.revokedVersion == last.Version {
			return nil, s.revocation
		}
		got, err := refresh(last.issued)
		if isRevocation(err) {
			s.revocation = err
			s.revokedVersion = last.Version
		}
		return &record{issued: got, Grant: s.grant}, err
	})
	if err != nil {
		return nil, err
	}
	fresh := source.bearer(s.newest.issued)
	fresh.record = encoded
	return fresh, nil
}
