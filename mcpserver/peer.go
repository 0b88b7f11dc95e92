package mcpserver

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hookcard/hookcard/exec"
)

// peer is a client that outlasts one request: the other end of stdio, or an HTTP session.
type peer struct {
	id        string
	caller    exec.Reviewer
	handshake atomic.Pointer[handshake] // nil until initialize

	alive context.Context
	end   context.CancelFunc
	// reachable ends when no answer can come from the client any more.
	reachable context.Context
	hangUp    context.CancelFunc

	calls cancellations
}

// handshake is what initialize settled.
type handshake struct {
	revision string
	canAsk   bool
}

func newPeer(caller exec.Reviewer) *peer {
	p := &peer{id: rand.Text(), caller: caller}
	p.alive, p.end = context.WithCancel(context.Background())
	p.reachable, p.hangUp = context.WithCancel(p.alive)
	return p
}

// cancellations holds one peer's requests in flight, so an id never reaches another client's call.
// mcp-go's own table will not do: a request enters it only once it is being handled.
type cancellations struct {
	mu      sync.Mutex
	running map[string]context.CancelFunc
	early   []earlyCancellation
}

// earlyCancellation named no request in flight. Over HTTP it may have overtaken its request.
type earlyCancellation struct {
	id string
	at time.Time
}

const (
	maxEarlyCancellations = 64
	maxOvertake           = 5 * time.Second
	maxRememberedID       = 256
)

// start returns the context of a request. Call finish before its answer goes out.
func (c *cancellations) start(parent context.Context, id []byte) (ctx context.Context, finish func()) {
	ctx, cancel := context.WithCancel(parent)
	key := string(id)
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.IndexFunc(c.early, func(e earlyCancellation) bool { return e.id == key }); at >= 0 {
		if time.Since(c.early[at].at) < maxOvertake {
			cancel()
		}
		c.early = slices.Delete(c.early, at, at+1)
	}
	if _, taken := c.running[key]; taken {
		return ctx, cancel
	}
	if c.running == nil {
		c.running = map[string]context.CancelFunc{}
	}
	c.running[key] = cancel
	return ctx, func() {
		c.mu.Lock()
		delete(c.running, key)
		c.mu.Unlock()
		cancel()
	}
}

// cancel ends a request. With mayBeEarly, it also ends one that arrives soon after.
func (c *cancellations) cancel(id []byte, mayBeEarly bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel, ok := c.running[string(id)]; ok {
		cancel()
	} else if mayBeEarly && len(id) <= maxRememberedID {
		c.early = append(c.early[max(0, len(c.early)+1-maxEarlyCancellations):], earlyCancellation{string(id), time.Now()})
	}
}
