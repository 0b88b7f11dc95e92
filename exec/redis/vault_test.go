package redis

import (
	"testing"
	"time"

	"github.com/hookcard/hookcard/internal/redistest"
)

// A full Redis evicts the keys that have a TTL.
func TestVaultKeysHaveNoTTLAndAHeldLockIsRenewed(t *testing.T) {
	t.Parallel()
	c := open(t, redistest.Start(t).URL)
	c.lease = 400 * time.Millisecond
	lock := keyPrefix + "lock:key"
	err := c.Update(t.Context(), "key", func([]byte) ([]byte, error) {
		if ttl := c.db.PTTL(t.Context(), lock).Val(); ttl != -1 {
			t.Errorf("the lock has the TTL %v", ttl)
		}
		ends := func() string { return c.db.HGet(t.Context(), lock, "ends").Val() }
		first := ends()
		eventually(t, "renewal", func() bool { return ends() > first })
		return []byte("token"), nil
	})
	if ttl := c.db.PTTL(t.Context(), tokenKey("key")).Val(); err != nil || ttl != -1 {
		t.Errorf("the token has the TTL %v: %v", ttl, err)
	}
	if got, err := c.Read(t.Context(), "key"); err != nil || string(got) != "token" {
		t.Errorf("read %q, %v", got, err)
	}
}
