package access

import (
	"context"
	"encoding/base64"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
)

// keysPace spaces out fetches of the keys, since any forged token can cause one.
const keysPace = time.Second

// keySet is an issuer's signing keys.
type keySet struct {
	remote  *oidc.RemoteKeySet
	fetches atomic.Uint64 // begun

	mu   sync.Mutex
	next time.Time // of the next fetch, at the earliest
}

func newKeySet(ctx context.Context, url string) *keySet {
	k := new(keySet)
	k.remote = oidc.NewRemoteKeySet(oidc.ClientContext(ctx, &http.Client{Timeout: issuerTimeout, Transport: k}), url)
	return k
}

// VerifySignature refuses a token only by keys that were fetched after it came.
// go-oidc would share a fetch that is under way, which may be older than the token's key.
func (k *keySet) VerifySignature(ctx context.Context, token string) ([]byte, error) {
	before := k.fetches.Load()
	start := time.Now()
	for {
		payload, err := k.remote.VerifySignature(ctx, token)
		if err == nil || k.fetches.Load() != before || ctx.Err() != nil || time.Since(start) > issuerTimeout {
			return payload, err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// refresh drops withdrawn keys. If the issuer is down, the old ones stay. go-oidc fetches only for a key
// that it lacks, so it is shown such a one, and twice: it saves what it fetched only after answering.
func (k *keySet) refresh(ctx context.Context) {
	header := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"RS256","kid":"refresh"}`))
	for range 2 {
		_, _ = k.VerifySignature(ctx, header+".e30.AA")
	}
}

// RoundTrip waits rather than refuses, so that a token signed with a new key is only delayed.
func (k *keySet) RoundTrip(r *http.Request) (*http.Response, error) {
	k.mu.Lock()
	time.Sleep(time.Until(k.next))
	k.next = time.Now().Add(keysPace)
	k.mu.Unlock()
	k.fetches.Add(1)
	return http.DefaultTransport.RoundTrip(r)
}
