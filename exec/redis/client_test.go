package redis

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/internal/redistest"
)

func TestBadURLsAreRefusedUnquoted(t *testing.T) {
	for _, address := range []string{
		"", "127.0.0.1:6379", "http://:hunter2@127.0.0.1", "redis://:hunter2@127.0.0.1:port", "redis://:hunter2%zz@127.0.0.1",
		"redis://:hunter2@127.0.0.1/one", "redis://hunter2#x@127.0.0.1", "redis://:hunter2/x@127.0.0.1",
	} {
		if _, err := Open(address, slog.New(slog.DiscardHandler)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Open(%q): %v", address, err)
		}
	}
}

func TestPasswords(t *testing.T) {
	server := redistest.Start(t, "--requirepass", "right/one")
	if _, err := open(t, "redis://:right%2Fone@"+server.Addr).Get(t.Context(), "key"); err != nil {
		t.Error(err)
	}
	_, err := open(t, "redis://:hunter2@"+server.Addr).Get(t.Context(), "key")
	if err == nil || !strings.Contains(err.Error(), "WRONGPASS") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestOutageFailsClosedAndRecovers(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	server.Stop()
	var log bytes.Buffer
	c := open(t, server.URL)
	c.log = slog.New(slog.NewTextHandler(&log, nil))
	window := []exec.Window{{Key: "card", Limit: 1000}}

	for outage := 1; outage <= 2; outage++ {
		inParallel(50, func(int) { // enough to make go-redis stop dialling
			if _, err := c.Admit(t.Context(), window); err == nil || !strings.Contains(err.Error(), "Redis") {
				t.Errorf("got %v, want an error that names Redis", err)
			}
		})
		server.Restart()
		eventually(t, "recovery", func() bool { _, err := c.Admit(t.Context(), window); return err == nil })
		if text := log.String(); strings.Count(text, "level=WARN") != outage || strings.Count(text, "works again") != outage {
			t.Errorf("want one warning and one recovery an outage, got:\n%s", text)
		}
		server.Stop()
	}
}

func TestFrozenServerFailsInTime(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	c := open(t, server.URL)
	if err := c.db.ClientPause(t.Context(), time.Minute).Err(); err != nil {
		t.Fatal(err)
	}
	inParallel(100, func(int) { // more than the pool holds
		start := time.Now()
		_, err := c.Get(t.Context(), "key")
		// Each of go-redis's own timeouts is 5 s or more.
		if took := time.Since(start); err == nil || !strings.Contains(err.Error(), "in time") || took > 4*time.Second {
			t.Errorf("got %v after %v", err, took)
		}
	})
}

// lossyProxy hangs up in place of passing on a reply, once each time that lose is set.
func lossyProxy(t *testing.T, target string, lose *atomic.Bool) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	relay := func(client net.Conn) {
		defer client.Close()
		server, err := net.Dial("tcp", target)
		if err != nil {
			return
		}
		defer server.Close()
		go func() { _, _ = io.Copy(server, client) }()
		for buffer := make([]byte, 4096); ; {
			n, err := server.Read(buffer)
			if err != nil || lose.Swap(false) {
				return
			}
			_, _ = client.Write(buffer[:n])
		}
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(client)
		}
	}()
	return "redis://" + listener.Addr().String()
}

func TestRetryIsNotChargedTwice(t *testing.T) {
	var lose atomic.Bool
	c := open(t, lossyProxy(t, redistest.Start(t).Addr, &lose))
	for i, passes := range []bool{true, true, true, false} {
		lose.Store(i > 0)
		if wait := admit(t, c, exec.Window{Key: "card", Limit: 3}); (wait == 0) != passes || lose.Load() {
			t.Errorf("call %d: told to wait %v, want passes = %v after a lost reply", i, wait, passes)
		}
	}
}

func TestWindowSlides(t *testing.T) {
	c := open(t, redistest.Start(t).URL)
	window := exec.Window{Key: "https://hooks.test/s3cret", Limit: 2}
	key := windowKey(window.Key)
	// Calls of 61, 40 and 10 seconds ago.
	if err := c.db.Eval(t.Context(), `for _, age in ipairs({61, 40, 10}) do
		redis.call('ZADD', KEYS[1], (redis.call('TIME')[1] - age) * 1000000, age) end return 0`, []string{key}).Err(); err != nil {
		t.Fatal(err)
	}
	for limit, want := range map[int]time.Duration{1: 50 * time.Second, 2: 20 * time.Second} {
		if wait := admit(t, c, exec.Window{Key: window.Key, Limit: limit}); wait > want || wait < want-10*time.Second {
			t.Errorf("limit %d: told to wait %v, want %v", limit, wait, want)
		}
	}
	if wait := admit(t, c, exec.Window{Key: window.Key, Limit: 3}); wait != 0 {
		t.Errorf("told to wait %v, though the oldest call has left the window", wait)
	}
	if strings.Contains(key, "s3cret") {
		t.Errorf("the key %s gives its URL away", key)
	}
}

func TestEmptyWindowsAreDeleted(t *testing.T) {
	c := open(t, redistest.Start(t).URL)
	admit(t, c, exec.Window{Key: "idle", Limit: 1})
	if err := c.db.ZIncrBy(t.Context(), windowEnds, -61e6, windowKey("idle")).Err(); err != nil {
		t.Fatal(err)
	}
	admit(t, c, exec.Window{Key: "busy", Limit: 1})
	if keys := c.db.Keys(t.Context(), keyPrefix+"rate:*").Val(); len(keys) != 1 || keys[0] != windowKey("busy") {
		t.Errorf("got the windows %v, want only the busy one", keys)
	}
}

func TestLockOfADeadReplicaLapses(t *testing.T) {
	c := open(t, redistest.Start(t).URL)
	if taken, err := c.run(t.Context(), lockScript, keyPrefix+"lock:key", "dead", 50); !taken {
		t.Fatal(err)
	}
	if got := saved(t, c, "key"); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestSaveAfterTheLockWasLost(t *testing.T) {
	server := redistest.Start(t)
	c := open(t, server.URL)
	err := c.Update(t.Context(), "key", func([]byte) ([]byte, error) {
		server.Restart()
		return []byte("rotated"), nil
	})
	if got := saved(t, c, "key"); err != nil || string(got) != "rotated" {
		t.Errorf("after a restart: got %q, %v", got, err)
	}

	err = c.Update(t.Context(), "key", func([]byte) ([]byte, error) {
		return []byte("stale"), c.db.Set(t.Context(), keyPrefix+"token:key", "newer", 0).Err()
	})
	if got := saved(t, c, "key"); err == nil || string(got) != "newer" {
		t.Errorf("after another's save: got %q, %v", got, err)
	}
}

func BenchmarkAdmit(b *testing.B) {
	c := open(b, redistest.Start(b).URL)
	windows := []exec.Window{{Key: "card", Limit: 1 << 30}, {Key: "route", Limit: 1 << 30}}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := c.Admit(b.Context(), windows); err != nil {
			b.Fatal(err)
		}
	}
}
