package auth

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/hookcard/hookcard/exec/wire"
)

// maxSources bounds a keyring, since callers' variables can make any number of sources.
const maxSources = 10_000

// Keyring holds the sources of credentials, which outlast a reload. It is safe for concurrent use.
type Keyring struct {
	vault   Vault
	sources *lru.Cache[sourceKey, Source]
	saving  sync.WaitGroup // fetches that may have a refresh token to save
}

type sourceKey struct{ values, clientCertificate string }

// NewKeyring returns an empty Keyring. With a nil vault, tokens last only as long as the process.
func NewKeyring(vault Vault) *Keyring {
	sources, _ := lru.New[sourceKey, Source](maxSources) // fails only for a size under 1
	return &Keyring{vault: vault, sources: sources}
}

// Source returns the one source for these values. A client certificate says who calls too, so it counts among them.
func (k *Keyring) Source(values *wire.Auth, clientCertificate string) Source {
	key := sourceKey{values.Digest, clientCertificate}
	if known, ok := k.sources.Get(key); ok {
		return known
	}
	source := For(values.Type).NewSource(values, k)
	if earlier, ok, _ := k.sources.PeekOrAdd(key, source); ok {
		return earlier
	}
	return source
}

// Wait returns once no refresh token is on its way to the vault.
func (k *Keyring) Wait() { k.saving.Wait() }
