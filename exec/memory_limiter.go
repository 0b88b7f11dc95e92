package exec

import (
	"context"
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
