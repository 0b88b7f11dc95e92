package send

import (
	"bytes"
	"context"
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

// exchange is one request on the wire, and its whole reply.
//
// Left alone, net/http sends some requests again when a connection fails, even after the server has
// read them: on HTTP/1.1 any GET and anything with an Idempotency-Key, on HTTP/2 everything.
// An exchange watches it and stops that, so that only the retry policy repeats a request.
type exchange struct {
	transport     transport
	hasCredential bool
	repeatable    bool
	limit         int
	memory        wire.Memory        // may be nil
	abort         context.CancelFunc // cancels the context that do is given

	trace httptrace.ClientTrace
	// connected is false only if the request provably never left. A dial error does not prove that.
	connected atomic.Bool
	writes    atomic.Int32
	conn      net.Conn // the latest; net/http reports it on the goroutine that called do
	stopped   bool
}

func (x *exchange) do(ctx context.Context, h hop) (wire.Reply, error) {
	x.trace.GotConn, x.trace.WroteHeaders = x.gotConn, x.wroteHeaders
	req := http.Request{Method: h.method, URL: h.url, Header: h.header}
	if body := h.body; len(body) > 0 {
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		req.Body, _ = req.GetBody()
		req.ContentLength = int64(len(body))
	}
	resp, err := x.transport.Send(req.WithContext(httptrace.WithClientTrace(ctx, &x.trace)), x.hasCredential)
	if err != nil {
		if x.stopped {
			err = errNoReply
		}
		return wire.Reply{}, err
	}
	defer func() { _ = resp.Body.Close() }()
	return readReply(ctx, resp, x.limit, x.memory)
}

func (x *exchange) wroteHeaders() { x.writes.Add(1) }

// gotConn runs just before net/http writes the request to a connection.
func (x *exchange) gotConn(info httptrace.GotConnInfo) {
	x.connected.Store(true)
	previous := x.conn
	x.conn = info.Conn
	switch writes := x.writes.Load(); {
	case writes == 0:
	case writes == 1 && x.repeatable && isHTTP2(previous): // the routine GOAWAY of a server that renews its connections
	default:
		x.stopped = true
		x.abort()
		// HTTP/2 looks at the context before it writes. HTTP/1.1 does not, but its connection is ours alone.
		if !isHTTP2(info.Conn) {
			_ = info.Conn.Close()
		}
	}
}

func isHTTP2(conn net.Conn) bool {
	secure, ok := conn.(*tls.Conn)
	return ok && secure.ConnectionState().NegotiatedProtocol == "h2"
}
