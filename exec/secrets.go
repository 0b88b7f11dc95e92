package exec

import (
	"sync"
	"sync/atomic"

	"github.com/hookcard/hookcard/exec/wire"
)

// maxFetchedSecrets bounds the tokens that every call redacts. The call that uses a token always redacts it.
const maxFetchedSecrets = 2000

// knownSecrets holds every credential that the process has seen, as any API may echo another's.
type knownSecrets struct {
	redactor atomic.Pointer[wire.Redactor] // knows them all

	mu         sync.Mutex
	configured *wire.Redactor // those of cards and callers, also after they were replaced
	fetched    []wire.Secret  // tokens and sessions, oldest first
}

// AddSecrets has every later call redact these credentials too, such as those of callers.
func (r *Runner) AddSecrets(secrets ...wire.Secret) { r.secrets.addConfigured(secrets) }

func (k *knownSecrets) addConfigured(secrets []wire.Secret) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.configured = k.configured.With(secrets...)
	k.redactor.Store(k.configured.With(k.fetched...))
}

func (k *knownSecrets) addFetched(secrets []wire.Secret) {
	k.mu.Lock()
	defer k.mu.Unlock()
	known := k.redactor.Load()
	for _, secret := range secrets {
		if extended := known.With(secret); extended != known {
			k.fetched = append(k.fetched, secret)
			known = extended
		}
	}
	if len(k.fetched) > maxFetchedSecrets {
		k.fetched = k.fetched[maxFetchedSecrets/2:]
		known = k.configured.With(k.fetched...)
	}
	k.redactor.Store(known)
}
