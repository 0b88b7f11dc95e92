package redis

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/send"
	"github.com/hookcard/hookcard/internal/redistest"
)

// replica is one process's view of the state.
type replica struct {
	exec.Limiter
	exec.Store
	send.Vault
}

func open(t testing.TB, address string) *Client {
	t.Helper()
	c, err := Open(address, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

// forEachKind runs a test on the state of a single process and on that of Redis.
func forEachKind(t *testing.T, test func(t *testing.T, replicas [2]replica)) {
	t.Run("local", func(t *testing.T) {
		limiter, store, dir := exec.NewMemoryLimiter(), exec.NewMemoryStore(), t.TempDir()
		test(t, [2]replica{{limiter, store, send.NewFileVault(dir)}, {limiter, store, send.NewFileVault(dir)}})
	})
	t.Run("redis", func(t *testing.T) {
		server := redistest.Start(t)
		a, b := open(t, server.URL), open(t, server.URL)
		test(t, [2]replica{{a, a, a}, {b, b, b}})
	})
}

func admit(t *testing.T, limiter exec.Limiter, windows ...exec.Window) time.Duration {
	t.Helper()
	wait, err := limiter.Admit(t.Context(), windows)
	if err != nil {
		t.Error(err)
	}
	return wait
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

func inParallel(n int, run func(i int)) {
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { run(i) })
	}
	group.Wait()
}

func TestWindowAdmitsExactlyItsLimit(t *testing.T) {
	forEachKind(t, func(t *testing.T, replicas [2]replica) {
		var admitted atomic.Int32
		inParallel(100, func(i int) {
			if wait := admit(t, replicas[i%2], exec.Window{Key: "card", Limit: 37}); wait == 0 {
				admitted.Add(1)
			} else if wait < 30*time.Second || wait > time.Minute {
				t.Errorf("told to wait %v, want nearly a minute", wait)
			}
		})
		if admitted.Load() != 37 {
			t.Errorf("admitted %d, want 37", admitted.Load())
		}
	})
}

func TestWindowsAreChargedAllOrNone(t *testing.T) {
	forEachKind(t, func(t *testing.T, replicas [2]replica) {
		card, route := exec.Window{Key: "card", Limit: 3}, exec.Window{Key: "route", Limit: 1}
		for i, step := range []struct {
			windows []exec.Window
			passes  bool
		}{
			{nil, true},
			{[]exec.Window{card, route}, true},
			{[]exec.Window{card, route}, false},
			{[]exec.Window{route, card}, false},
			{[]exec.Window{card}, true},
			{[]exec.Window{card}, true},
			{[]exec.Window{card}, false},
			{[]exec.Window{{Key: "card", Limit: 4}}, true}, // a reload raised it
			{[]exec.Window{{Key: "card", Limit: 1}}, false},
		} {
			if wait := admit(t, replicas[i%2], step.windows...); (wait == 0) != step.passes {
				t.Errorf("step %d: told to wait %v, want passes = %v", i, wait, step.passes)
			}
		}
	})
}

func TestStoreKeepsBytesUntilTheyExpire(t *testing.T) {
	forEachKind(t, func(t *testing.T, replicas [2]replica) {
		ctx, value := t.Context(), []byte("\x00\xff\r\nvalue")
		if got, err := replicas[0].Get(ctx, "key"); got != nil || err != nil {
			t.Errorf("absent key: got %q, %v", got, err)
		}
		if err := errors.Join(replicas[0].Put(ctx, "owner", "key", []byte("old"), time.Hour), replicas[0].Put(ctx, "owner", "key", value, time.Hour),
			replicas[0].Put(ctx, "owner", "brief", value, 10*time.Millisecond)); err != nil {
			t.Fatal(err)
		}
		eventually(t, "expiry", func() bool {
			got, err := replicas[1].Get(ctx, "brief")
			return got == nil && err == nil
		})
		for _, r := range replicas {
			if got, err := r.Get(ctx, "key"); !bytes.Equal(got, value) || err != nil {
				t.Errorf("got %q, %v", got, err)
			}
		}
	})
}

func TestOneTakerGetsTheValue(t *testing.T) {
	forEachKind(t, func(t *testing.T, replicas [2]replica) {
		if err := replicas[0].Put(t.Context(), "owner", "approval", []byte("yes"), time.Hour); err != nil {
			t.Fatal(err)
		}
		var winners atomic.Int32
		inParallel(50, func(i int) {
			if got, err := replicas[i%2].Take(t.Context(), "approval"); err != nil {
				t.Error(err)
			} else if got != nil {
				winners.Add(1)
			}
		})
		if winners.Load() != 1 {
			t.Errorf("%d got it, want 1", winners.Load())
		}
	})
}

func saved(t *testing.T, vault send.Vault, key string) (value []byte) {
	t.Helper()
	if err := vault.Update(t.Context(), key, func(saved []byte) ([]byte, error) { value = saved; return nil, nil }); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestVaultUpdatesTakeTurns(t *testing.T) {
	forEachKind(t, func(t *testing.T, replicas [2]replica) {
		if got := saved(t, replicas[0], "a/b"); got != nil {
			t.Errorf("a new key holds %q", got)
		}
		inParallel(12, func(i int) {
			err := replicas[i%2].Update(t.Context(), "a/b", func(saved []byte) ([]byte, error) {
				n, _ := strconv.Atoi(string(saved))
				time.Sleep(time.Millisecond)
				return []byte(strconv.Itoa(n + 1)), nil
			})
			if err != nil {
				t.Error(err)
			}
		})
		failure := errors.New("no token")
		err := replicas[0].Update(t.Context(), "a/b", func([]byte) ([]byte, error) { return []byte("lost"), failure })
		if got := saved(t, replicas[1], "a/b"); string(got) != "12" || !errors.Is(err, failure) {
			t.Errorf("got %q and %v, want 12 and the change's error", got, err)
		}
	})
}

func TestWaitForTheVaultEndsWithItsContext(t *testing.T) {
	forEachKind(t, func(t *testing.T, replicas [2]replica) {
		err := replicas[0].Update(t.Context(), "key", func([]byte) ([]byte, error) {
			saved(t, replicas[1], "another key")
			ctx, cancel := context.WithTimeout(t.Context(), 60*time.Millisecond)
			defer cancel()
			return nil, replicas[1].Update(ctx, "key", func([]byte) ([]byte, error) { return nil, errors.New("got a held lock") })
		})
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the deadline", err)
		}
	})
}
