package exec

import (
	"container/list"
	"context"
	"errors"
	"maps"
	"sync"
	"time"
)

type memoryLimiter struct {
	mu        sync.Mutex
	admitted  map[string][]time.Time // oldest first
	nextSweep time.Time
}

// NewMemoryLimiter returns a Limiter for one process.
func NewMemoryLimiter() Limiter { return &memoryLimiter{admitted: map[string][]time.Time{}} }

func (l *memoryLimiter) Admit(_ context.Context, windows []Window) (wait time.Duration, _ error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if now.After(l.nextSweep) {
		l.nextSweep = now.Add(time.Minute)
		maps.DeleteFunc(l.admitted, func(_ string, times []time.Time) bool { return now.Sub(times[len(times)-1]) >= time.Minute })
	}
	for _, window := range windows {
		if times := l.admitted[window.Key]; len(times) >= window.Limit {
			wait = max(wait, time.Minute-now.Sub(times[len(times)-window.Limit]))
		}
	}
	if wait > 0 {
		return wait, nil
	}
	for _, window := range windows {
		times := l.admitted[window.Key]
		for len(times) > 0 && now.Sub(times[0]) >= time.Minute {
			times = times[1:]
		}
		l.admitted[window.Key] = append(times, now)
	}
	return 0, nil
}

const (
	maxStoreBytes = 128 << 20
	// entryBytes is what an entry costs beside its value, so that many small ones are bounded too.
	entryBytes = 256
)

var errTooLargeToKeep = errors.New("it is larger than half of the store")

type memoryStore struct {
	mu      sync.Mutex
	entries map[string]*storeEntry
	order   list.List // of keys, oldest first
	bytes   int
}

type storeEntry struct {
	value  []byte
	place  *list.Element
	expiry *time.Timer
}

// NewMemoryStore returns a Store for one process. Past 128 MiB it drops the oldest entries.
func NewMemoryStore() Store { return &memoryStore{entries: map[string]*storeEntry{}} }

func (s *memoryStore) Put(_ context.Context, _, key string, value []byte, ttl time.Duration) error {
	if len(value) > maxStoreBytes/2 {
		return errTooLargeToKeep
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove(key)
	for s.bytes += entryBytes + len(value); s.bytes > maxStoreBytes; {
		oldest, _ := s.order.Front().Value.(string)
		s.remove(oldest)
	}
	entry := &storeEntry{value: value, place: s.order.PushBack(key)}
	entry.expiry = time.AfterFunc(ttl, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.entries[key] == entry {
			s.remove(key)
		}
	})
	s.entries[key] = entry
	return nil
}

func (s *memoryStore) remove(key string) []byte {
	entry := s.entries[key]
	if entry == nil {
		return nil
	}
	entry.expiry.Stop()
	s.order.Remove(entry.place)
	delete(s.entries, key)
	s.bytes -= entryBytes + len(entry.value)
	return entry.value
}

func (s *memoryStore) Get(_ context.Context, key string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if entry := s.entries[key]; entry != nil {
		return entry.value, nil
	}
	return nil, nil
}

func (s *memoryStore) Take(_ context.Context, key string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.remove(key), nil
}
