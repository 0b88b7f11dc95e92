package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/hookcard/hookcard/exec"
)

// maxIdleWorkers wait for the next request. A new goroutine would have to grow its stack again.
const maxIdleWorkers = 64

// connection is one client on a pair of streams. mcp-go's own stdio transport runs at most
// 100 calls at once, aborts them when input ends, and answers cancelled ones.
type connection struct {
	server  *Server
	peer    *peer
	session *stdioSession
	out     *lineWriter
	// base is the context of requests. Only the client cancels them.
	base context.Context

	work chan job
	idle atomic.Int32

	mu       sync.Mutex // orders the start of a request against the end of input
	inFlight sync.WaitGroup
	working  sync.WaitGroup // requests whose answer is not ready yet
}

type job struct {
	*inbound
	ctx    context.Context
	finish func()
}

// ServeStdio serves one client, a message a line. It returns once input has ended or ctx is done,
// and the calls in flight have been answered. A read or write that is still blocked may be left to end by itself.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	in, restore := polled(in, out)
	defer restore()
	widen(out)
	p := newPeer(func() (*exec.Caller, bool) { return nil, true })
	c := &connection{server: s, peer: p, out: newLineWriter(out, p.hangUp), work: make(chan job)}
	c.session = newStdioSession(c.out)
	c.base = s.protocol.WithContext(context.WithoutCancel(ctx), c.session)
	c.inFlight.Go(func() { c.session.forward(p.reachable.Done()) })

	ended := make(chan error, 1)
	go func() { ended <- c.read(in) }()
	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
	case <-p.reachable.Done(): // output has failed
	}

	c.mu.Lock()
	p.hangUp()
	close(c.work)
	c.mu.Unlock()
	defer s.runner.EndSession(p.id)
	defer p.end()
	return errors.Join(err, c.deliver(ctx))
}

// deliver waits for the last answers to be written. Once ctx is done, a client that has stopped
// reading gets partingTime after the last call, so it cannot keep the process alive.
func (c *connection) deliver(ctx context.Context) error {
	c.working.Wait()
	delivered := make(chan error, 1)
	go func() {
		c.inFlight.Wait()
		delivered <- c.out.failure()
	}()
	select {
	case err := <-delivered:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-delivered:
		return err
	case <-time.After(partingTime):
		c.server.options.Log.Warn("stopping with answers that the client has not read")
		return nil
	}
}

func (c *connection) read(in io.Reader) error {
	lines := bufio.NewReaderSize(in, 64<<10)
	for {
		line, tooLong, err := readLine(lines)
		line = bytes.TrimPrefix(line, []byte("\uFEFF")) // PowerShell starts a pipe with it
		if tooLong {
			c.refuse(scan(line), mcp.INVALID_REQUEST, tooLarge)
		} else if len(bytes.TrimSpace(line)) > 0 {
			c.route(&inbound{message: scan(line), peer: c.peer, outlet: c.out})
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading from the client: %w", err)
		}
	}
}

// readLine returns a line of its own. Of one that is too long it keeps only the two ends.
func readLine(lines *bufio.Reader) (line []byte, tooLong bool, err error) {
	var parts [][]byte
	for size := 0; ; {
		part, err := lines.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		if !more {
			part = bytes.TrimRight(part, "\r\n")
		}
		size += len(part)
		switch tooLong := size > maxMessageBytes; {
		case tooLong && !more:
			return slices.Concat(parts[0], parts[len(parts)-1], part), true, err
		case !more:
			return bytes.Join(append(parts, part), nil), false, err
		case !tooLong:
			parts = append(parts, bytes.Clone(part))
		default:
			parts = append(parts[:1], bytes.Clone(part))
		}
	}
}

// route runs in the order of input, so a request can be cancelled by the very next line.
func (c *connection) route(req *inbound) {
	switch {
	case req.rest == nil:
		c.refuse(req.message, mcp.PARSE_ERROR, unreadable)
	case req.method == mcp.MethodNotificationCancelled && req.id == nil:
		c.peer.calls.cancel(req.requestID, false)
	case req.method == "" && c.session.receive(req.rest):
	case req.method == mcp.MethodInitialize:
		// What follows may depend on it, so reading waits until it is settled, though not until it is answered.
		settled := make(chan struct{})
		if c.spawn(func() { c.initialize(req, settled) }) {
			<-settled
		}
	case req.method == mcp.MethodSubscriptionsListen:
		j := c.newJob(req)
		c.spawn(func() { c.subscribe(j) })
	default:
		c.dispatch(c.newJob(req))
	}
}

func (c *connection) refuse(m message, code int, text string) {
	c.spawn(func() { c.out.write(marshal(m.refusal(code, text))) })
}

func (c *connection) newJob(req *inbound) job {
	ctx, finish := c.peer.calls.start(req.into(c.base), req.id)
	return job{req, ctx, finish}
}

// spawn starts a task that ServeStdio waits for, unless it is too late.
func (c *connection) spawn(task func()) (started bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	started = c.peer.reachable.Err() == nil
	if started {
		c.inFlight.Go(task)
	}
	return started
}

// dispatch is spawn for the hot path: it prefers a worker that is waiting.
func (c *connection) dispatch(j job) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.peer.reachable.Err() != nil {
		return
	}
	c.working.Add(1)
	select {
	case c.work <- j:
	default:
		c.inFlight.Go(func() { c.worker(j) })
	}
}

func (c *connection) worker(j job) {
	for open := true; open; {
		response := c.handle(j.ctx, j.inbound)
		c.working.Done()
		c.answer(j, response)
		open = false
		if c.idle.Add(1) <= maxIdleWorkers {
			j, open = <-c.work
		}
		c.idle.Add(-1)
	}
}

func (c *connection) handle(ctx context.Context, req *inbound) (response mcp.JSONRPCMessage) {
	defer func() {
		if value := recover(); value != nil {
			c.server.logPanic(value)
			response = req.refusal(mcp.INTERNAL_ERROR, "internal error")
		}
	}()
	return c.server.handle(ctx, req)
}

// answer writes the response, unless the request was cancelled.
func (c *connection) answer(j job, response mcp.JSONRPCMessage) {
	cancelled := j.ctx.Err() != nil
	j.finish()
	if response == nil || cancelled {
		return
	}
	withBuffer(func(buffer []byte) []byte {
		buffer = j.appendResponse(buffer, response)
		c.out.write(buffer)
		return buffer
	})
}

func (c *connection) initialize(req *inbound, settled chan<- struct{}) {
	j, before := c.newJob(req), c.peer.handshake.Load()
	response := c.handle(j.ctx, req)
	if before == nil && c.peer.handshake.Load() != nil {
		c.server.listen(c.peer.alive, c.peer, c.session, nil)
	}
	close(settled)
	c.answer(j, response)
}

// subscribe gives a subscription a session of its own, so that its notifications precede its result.
func (c *connection) subscribe(j job) {
	session := newStdioSession(c.out)
	ctx, stop := context.WithCancel(c.server.protocol.WithContext(j.ctx, session))
	defer context.AfterFunc(c.peer.reachable, stop)()
	var forwarding sync.WaitGroup
	handled := make(chan struct{})
	forwarding.Go(func() { session.forward(handled) })
	response := c.handle(ctx, j.inbound)
	stop()
	close(handled)
	forwarding.Wait()
	c.answer(j, response)
}
