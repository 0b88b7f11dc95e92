package redis

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/internal/redistest"
)

// forEachStore runs a test on each kind of store, with how many bytes of results it holds.
func forEachStore(t *testing.T, test func(t *testing.T, store exec.Store, capacity int)) {
	t.Run("local", func(t *testing.T) { test(t, exec.NewMemoryStore(), 128<<20) })
	t.Run("redis", func(t *testing.T) {
		test(t, open(t, redistest.Start(t, "--maxmemory", "16mb").URL), 8<<20)
	})
}

// fill puts values under the keys owner-0, owner-1 and so on.
func fill(t testing.TB, store exec.Store, owner string, count, size int) {
	t.Helper()
	value := make([]byte, size)
	for i := range count {
		put(t, store, owner, fmt.Sprint(owner, "-", i), value, time.Hour)
	}
}

func put(t testing.TB, store exec.Store, owner, key string, value []byte, ttl time.Duration) {
	t.Helper()
	if err := store.Put(t.Context(), owner, key, value, ttl); err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, store exec.Store, key string) bool {
	t.Helper()
	value, err := store.Get(t.Context(), key)
	if err != nil {
		t.Fatal(err)
	}
	return value != nil
}

func expectKeys(t *testing.T, store exec.Store, want map[string]bool) {
	t.Helper()
	for key, kept := range want {
		if holds(t, store, key) != kept {
			t.Errorf("%s: want kept = %v", key, kept)
		}
	}
}

func TestAFullStoreEvictsFromWhoHoldsMost(t *testing.T) {
	forEachStore(t, func(t *testing.T, store exec.Store, capacity int) {
		size := capacity * 10 / 105 // ten fit
		fill(t, store, "bob", 3, size)
		put(t, store, "ann", "short", make([]byte, exec.SmallEntry), time.Hour)
		fill(t, store, "ann", 20, size)
		expectKeys(t, store, map[string]bool{"bob-0": true, "short": true, "ann-12": false, "ann-13": true, "ann-19": true})

		fill(t, store, "cy", 2, size)
		expectKeys(t, store, map[string]bool{"bob-0": true, "cy-0": true, "ann-14": false, "ann-15": true})
	})
}

func TestWhatLeavesTheStoreFreesItsRoom(t *testing.T) {
	forEachStore(t, func(t *testing.T, store exec.Store, capacity int) {
		fill(t, store, "bob", 2, capacity/3)
		value := make([]byte, capacity/5)
		for range 3 {
			put(t, store, "ann", "replaced", value, time.Hour)
		}
		if _, err := store.Take(t.Context(), "replaced"); err != nil {
			t.Fatal(err)
		}
		put(t, store, "ann", "brief", value, time.Millisecond)
		eventually(t, "expiry", func() bool { return !holds(t, store, "brief") })
		put(t, store, "ann", "last", value, time.Hour)
		expectKeys(t, store, map[string]bool{"bob-0": true, "bob-1": true, "last": true})
	})
}

func TestAValueMayTakeHalfOfTheStore(t *testing.T) {
	forEachStore(t, func(t *testing.T, store exec.Store, capacity int) {
		value := make([]byte, capacity/2+1)
		if err := store.Put(t.Context(), "ann", "above", value, time.Hour); !errors.Is(err, exec.ErrTooLargeToKeep) {
			t.Errorf("got %v", err)
		}
		put(t, store, "ann", "below", value[:capacity/2-1024], time.Hour)
	})
}

func TestResultsNeverEvictApprovalsOrLeases(t *testing.T) {
	forEachStore(t, func(t *testing.T, store exec.Store, capacity int) {
		put(t, store, "ann", "approval:a", []byte("yes"), time.Hour)
		put(t, store, "ann", "lease:a", []byte{1}, time.Hour)
		put(t, store, "ann", "lease:brief", []byte{1}, time.Millisecond)
		fill(t, store, "ann", capacity/exec.SmallEntry, exec.SmallEntry)
		eventually(t, "expiry", func() bool { return !holds(t, store, "lease:brief") })
		expectKeys(t, store, map[string]bool{"approval:a": true, "lease:a": true, "ann-0": false})
	})
}

func TestAFullRedisKeepsWindowsApprovalsAndTokens(t *testing.T) {
	for policy, othersFillIt := range map[string]bool{"noeviction": false, "allkeys-lru": false, "volatile-ttl": true, "volatile-lru": true} {
		t.Run(policy, func(t *testing.T) {
			c := open(t, redistest.Start(t, "--maxmemory", "16mb", "--maxmemory-policy", policy).URL)
			window := exec.Window{Key: "card", Limit: 1}
			admit(t, c, window)
			put(t, c, "ann", "approval:a", []byte("yes"), time.Minute)
			if err := c.Update(t.Context(), "key", func([]byte) ([]byte, error) { return []byte("token"), nil }); err != nil {
				t.Fatal(err)
			}
			fill(t, c, "ann", 60, 530_000)
			for i := 0; othersFillIt && i < 60; i++ {
				if err := c.db.Set(t.Context(), fmt.Sprint("other-", i), make([]byte, 530_000), time.Hour).Err(); err != nil {
					t.Fatal(err)
				}
			}
			if admit(t, c, window) == 0 || !holds(t, c, "approval:a") || string(saved(t, c, "key")) != "token" {
				t.Error("the window, the approval or the token was evicted")
			}
		})
	}
}

func TestTheStoreOutlivesTheLossOfItsBooks(t *testing.T) {
	for _, lost := range []string{"expiry", "entries", "owners", "of:ann", "used"} {
		c := open(t, redistest.Start(t, "--maxmemory", "16mb", "--maxmemory-policy", "volatile-ttl").URL)
		fill(t, c, "ann", 7, 1<<20)
		if deleted := c.db.Del(t.Context(), keyPrefix+"results:"+lost).Val(); deleted != 1 {
			t.Fatalf("the books have no %s", lost)
		}
		fill(t, c, "bob", 10, 1<<20)
		expectKeys(t, c, map[string]bool{"bob-9": true})
	}
}

func TestTheStoreNeedsNeitherGetdelNorInfo(t *testing.T) {
	c := open(t, redistest.Start(t, "--rename-command", "GETDEL", "", "--rename-command", "INFO", "").URL)
	put(t, c, "ann", "approval:a", []byte("yes"), time.Hour)
	if got, err := c.Take(t.Context(), "approval:a"); string(got) != "yes" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestResultsOfAnEarlierVersionAreRead(t *testing.T) {
	c := open(t, redistest.Start(t).URL)
	if err := c.db.Set(t.Context(), "hookcard:store:result:a", "kept", time.Hour).Err(); err != nil {
		t.Fatal(err)
	}
	if got, err := c.Get(t.Context(), "result:a"); string(got) != "kept" {
		t.Errorf("got %q, %v", got, err)
	}
}

// BenchmarkPut keeps 50 KB replies for 1,000 callers, in a store that is full.
func BenchmarkPut(b *testing.B) {
	for kind, store := range map[string]exec.Store{
		"local": exec.NewMemoryStore(),
		"redis": open(b, redistest.Start(b, "--maxmemory", "256mb").URL),
	} {
		b.Run(kind, func(b *testing.B) {
			value := make([]byte, 50_000)
			fill(b, store, "first", 3000, len(value))
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				put(b, store, fmt.Sprint(i%1000), fmt.Sprint(i), value, time.Hour)
			}
		})
	}
}

func TestAnApprovalThatASnapshotBringsBackIsVoid(t *testing.T) {
	server := redistest.Start(t)
	before := open(t, server.URL)
	put(t, before, "a", "approval:1", []byte("asked"), time.Hour)
	put(t, before, "a", "result:1", []byte("kept"), time.Hour)
	if err := before.db.Save(t.Context()).Err(); err != nil {
		t.Fatal(err)
	}
	if value, err := before.Take(t.Context(), "approval:1"); string(value) != "asked" {
		t.Fatalf("got %q, %v", value, err)
	}
	server.Restart()
	after := open(t, server.URL)
	eventually(t, "the snapshot", func() bool {
		value, _ := after.Get(t.Context(), "result:1")
		return string(value) == "kept"
	})
	if value, err := after.Take(t.Context(), "approval:1"); value != nil || err != nil {
		t.Errorf("got %q, %v", value, err)
	}
}
