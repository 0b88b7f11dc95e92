package auth

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hookcard/hookcard/exec/wire"
)

const (
	bearerHeader = "Authorization"
	bearerPrefix = "Bearer "
	// maxSecrets bounds the replaced tokens that stay redacted, since each makes every reply slower to redact.
	maxSecrets = 16
)

// token is a fetched credential: the value of a header, or a jar of cookies.
type token struct {
	header  string
	value   wire.Secret
	jar     *sessionJar // in place of header and value
	renewAt time.Time   // zero if the server named no lifetime
	record  []byte      // how the vault holds it, if it does
	secrets *secretList // its source's

	accepted, rejected atomic.Bool // by the API
}

func (t *token) isLive() bool { return t != nil && !t.rejected.Load() && !isDue(t.renewAt) }

func isDue(renewAt time.Time) bool { return !renewAt.IsZero() && !time.Now().Before(renewAt) }

// renewalTime comes a little before the expiry, so that a token does not lapse on its way.
// It is on the wall clock, which keeps running while a laptop sleeps.
func renewalTime(expiry time.Time) time.Time {
	if expiry.IsZero() {
		return expiry
	}
	margin := min(time.Until(expiry)/10, 10*time.Second)
	return expiry.Add(-margin).Round(0)
}

// Apply implements [Credential].
func (t *token) Apply(req *wire.Request) error {
	if t.jar != nil {
		req.AddCookies(t.jar.Cookies(&req.URL))
	} else {
		req.Header[t.header] = []string{string(t.value)}
	}
	return nil
}

// Secrets implements [Credential].
func (t *token) Secrets() []wire.Secret { return t.secrets.all() }

// Observe implements [Renewable].
func (t *token) Observe(address *url.URL, header http.Header, accepted bool) {
	if accepted {
		t.accepted.Store(true)
	}
	if t.jar != nil && header["Set-Cookie"] != nil {
		t.secrets.add(t.jar.update(address, header)...)
	}
}

// Reject implements [Renewable].
func (t *token) Reject() { t.rejected.Store(true) }

// secretList holds a source's latest secrets. A token that was replaced may still be valid, so it stays redacted.
type secretList struct {
	mu     sync.Mutex
	latest []wire.Secret // oldest first; replaced, never changed
}

func (l *secretList) add(secrets ...wire.Secret) {
	l.mu.Lock()
	defer l.mu.Unlock()
	next := slices.Clone(l.latest)
	for _, secret := range secrets {
		next = slices.DeleteFunc(next, func(known wire.Secret) bool { return known == secret })
		if secret != "" {
			next = append(next, secret)
		}
	}
	excess := len(next) - max(maxSecrets, len(secrets))
	l.latest = next[max(excess, 0):]
}

func (l *secretList) all() []wire.Secret {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.latest
}

// tokenFetcher gets a token in place of stale, which is nil at first. One fetch of a source runs at a time.
type tokenFetcher func(ctx context.Context, client Client, stale *token) (*token, error)

// tokenSource is a [Source] that keeps one token, and lets simultaneous calls share a fetch.
type tokenSource struct {
	fetch tokenFetcher
	// saving, when set, counts the fetches, as the process must not end during one.
	saving  *sync.WaitGroup
	secrets secretList
	current atomic.Pointer[token]

	mu      sync.Mutex
	pending *pendingFetch
}

type pendingFetch struct {
	done  chan struct{}
	token *token
	err   error
}

// Credential implements [Source].
func (s *tokenSource) Credential(ctx context.Context, client Client) (Credential, error) {
	return s.token(ctx, client, (*token).isLive)
}

// token returns the current token if it is usable, and else a fresh one.
// A fetch carries on when ctx ends: for the other calls, and so that a rotated refresh token is saved.
func (s *tokenSource) token(ctx context.Context, client Client, usable func(*token) bool) (Credential, error) {
	if current := s.current.Load(); usable(current) {
		return current, nil
	}
	s.mu.Lock()
	current := s.current.Load()
	if usable(current) { // a fetch has just ended
		s.mu.Unlock()
		return current, nil
	}
	if s.pending == nil {
		s.pending = s.startFetch(client, current)
	}
	fetch := s.pending
	s.mu.Unlock()

	select {
	case <-fetch.done:
		if fetch.err != nil {
			return nil, fetch.err
		}
		return fetch.token, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *tokenSource) startFetch(client Client, stale *token) *pendingFetch {
	fetch := &pendingFetch{done: make(chan struct{})}
	work := func() {
		defer close(fetch.done)
		fetch.token, fetch.err = s.fetch(context.Background(), client, stale)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.pending = nil
		if fetch.err == nil {
			s.current.Store(fetch.token)
		}
	}
	if s.saving != nil {
		s.saving.Go(work)
	} else {
		go work()
	}
	return fetch
}

// bearer makes the source's token out of what a provider issued.
func (s *tokenSource) bearer(got issued) *token {
	s.secrets.add(wire.Secret(got.AccessToken), wire.Secret(got.RefreshToken))
	return &token{header: bearerHeader, value: wire.Secret(bearerPrefix + got.AccessToken), renewAt: got.RenewAt, secrets: &s.secrets}
}
