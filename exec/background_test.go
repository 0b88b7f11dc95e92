package exec_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookcard/hookcard/exec"
)

// leaseless is the store as other replicas see it once the one that ran a call has died.
type leaseless struct{ exec.Store }

func (s leaseless) Get(ctx context.Context, key string) ([]byte, error) {
	if strings.HasPrefix(key, "lease:") {
		return nil, nil
	}
	return s.Store.Get(ctx, key)
}

func TestACallWhoseReplicaDiedIsLost(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.start(exec.Options{Store: leaseless{exec.NewMemoryStore()}}, f.card("", "name: t, method: POST, path: /held, executionMode: background"))
	f.has(f.call(nil, "get_result", `{"id":"`+idIn(f.call(nil, "t", ""))+`"}`), "Error: ", "lost", "outcome is unknown")
	f.release()
	f.Close()
	f.equal(f.sent(), "POST /held")
}

// ailingStore refuses some puts of results, and misses some reads of the keys with a prefix.
type ailingStore struct {
	exec.Store
	missedPrefix     string
	refusals, misses atomic.Int32
}

func (s *ailingStore) Put(ctx context.Context, owner, key string, value []byte, ttl time.Duration) error {
	if !exec.IsReserved(key) && s.refusals.Add(-1) >= 0 {
		return errors.New("it is down")
	}
	return s.Store.Put(ctx, owner, key, value, ttl)
}

func (s *ailingStore) Get(ctx context.Context, key string) ([]byte, error) {
	if strings.HasPrefix(key, s.missedPrefix) && s.misses.Add(-1) >= 0 {
		return nil, nil
	}
	return s.Store.Get(ctx, key)
}

func TestABackgroundWriteOutlastsAnAilingStore(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		missedPrefix     string
		refusals, misses int32
	}{
		"it is down when the call ends": {refusals: 4},
		"the lease lapsed in an outage": {missedPrefix: "lease:", misses: 1},
		"it restarted empty":            {missedPrefix: "result:", misses: 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			store := &ailingStore{Store: exec.NewMemoryStore(), missedPrefix: c.missedPrefix}
			f.start(exec.Options{Store: store}, f.card("", "name: t, method: POST, path: /held, executionMode: background"))
			fetch := `{"id":"` + idIn(f.call(nil, "t", "")) + `"}`
			store.refusals.Store(c.refusals)
			store.misses.Store(c.misses)
			time.AfterFunc(20*time.Millisecond, f.release)
			f.equal(f.call(nil, "get_result", fetch), `"/held"`)
		})
	}
}

// withoutWholes is a store that has evicted every large entry.
type withoutWholes struct{ exec.Store }

func (s withoutWholes) Get(ctx context.Context, key string) ([]byte, error) {
	value, err := s.Store.Get(ctx, key)
	if len(value) > exec.SmallEntry {
		return nil, err
	}
	return value, err
}

func TestAProgramNeverCountsTheCutResultOfABackgroundCall(t *testing.T) {
	for want, store := range map[string]exec.Store{"5001": exec.NewMemoryStore(), "Error: …": withoutWholes{exec.NewMemoryStore()}} {
		f := newFixture(t)
		f.start(exec.Options{Store: store}, f.card("query: true", "name: t, path: /long, executionMode: background, maxResponseChars: 500"))
		id := idIn(f.call(nil, "t", ""))
		f.has(f.call(nil, "get_result", `{"id":"`+id+`"}`), "truncated")
		f.startsLike(f.query(`result("`+id+`") | .items | length`), want)
	}
}
