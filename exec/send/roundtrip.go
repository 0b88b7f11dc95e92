package send

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"

	"github.com/hookcard/hookcard/exec/wire"
)

var errNoReply = errors.New("the connection ended before a reply came")

// transport is an [egress.Transport].
type transport interface {
	Send(req *http.Request, hasCredential bool) (*http.Response, error)
}

// roundTrip is one request on the wire, and its whole reply.
//
// Left alone, net/http sends some requests again when a connection fails, even after the server has
// read them: on HTTP/1.1 any GET and anything with an Idempotency-Key, on HTTP/2 everything.
// A roundTrip watches it and stops that, so that only the retry policy repeats a request.
type roundTrip struct {
	scope      *attemptScope
	transport  transport
	repeatable bool
	limit      int

	trace  httptrace.ClientTrace
	writes atomic.Int32
	// net/http reports each connection on the goroutine that called do.
	conn net.Conn
	// connected is false only if the request provably never left. A dial error does not prove that.
	connected     bool
	stoppedRepeat bool
}

func (t *roundTrip) do(req *wire.Request) (wire.Reply, error) {
	t.trace.GotConn = t.gotConn
	t.trace.WroteHeaders = t.wroteHeaders
	out := http.Request{Method: req.Method, URL: &req.URL, Header: req.Header}
	if body := req.Body; len(body) > 0 {
		out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		out.Body, _ = out.GetBody()
		out.ContentLength = int64(len(body))
	}
	resp, err := t.transport.Send(out.WithContext(httptrace.WithClientTrace(t.scope.Context, &t.trace)), req.HasCredential)
	if err != nil && t.stoppedRepeat {
		return wire.Reply{}, errNoReply
	}
	if err != nil {
		return wire.Reply{}, err
	}
	defer func() { _ = resp.Body.Close() }()
	return readReply(t.scope.Context, resp, t.limit, req.Memory)
}

func (t *roundTrip) wroteHeaders() { t.writes.Add(1) }

// gotConn runs just before net/http writes the request to a connection.
func (t *roundTrip) gotConn(info httptrace.GotConnInfo) {
	previous := t.conn
	t.conn = info.Conn
	if !t.scope.mayLeave() {
		t.stop()
		return
	}
	t.connected = true
	writes := t.writes.Load()
	afterGoAway := writes == 1 && t.repeatable && isHTTP2(previous) // routine with a server that renews its connections
	if writes > 0 && !afterGoAway {
		t.stoppedRepeat = true
		t.stop()
	}
}

// stop keeps net/http from writing to the connection that it has just got.
func (t *roundTrip) stop() {
	t.scope.abort()
	// HTTP/2 looks at the context before it writes. HTTP/1.1 does not, but its connection is ours alone.
	if !isHTTP2(t.conn) {
		_ = t.conn.Close()
	}
}

func isHTTP2(conn net.Conn) bool {
	secure, ok := conn.(*tls.Conn)
	return ok && secure.ConnectionState().NegotiatedProtocol == "h2"
}
