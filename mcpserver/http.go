package mcpserver

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/hookcard/hookcard/mcpserver/access"
)

// endpoint serves /mcp. It settles who is calling and in which session, and mcp-go does the rest.
type endpoint struct {
	*Server
	gate      *access.Gate
	stateless bool
	transport *server.StreamableHTTPServer
	sessions  sessions
	activity  activity
}

func newEndpoint(s *Server, o HTTPOptions, httpServer *http.Server) *endpoint {
	return &endpoint{Server: s, gate: o.Gate, stateless: o.Stateless, transport: server.NewStreamableHTTPServer(s.protocol,
		server.WithStreamableHTTPServer(httpServer),
		server.WithSessionIdManagerResolver(checkedSession("")),
		// It logs session ids, and calls it an error when a client hangs up.
		server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)),
	)}
}

func (e *endpoint) serve(w http.ResponseWriter, r *http.Request) {
	e.activity.begin()
	defer e.activity.end()
	visitor, admitted := e.gate.Admit(w, r)
	if !admitted {
		return
	}
	x := &exchange{header: r.Header}
	switch r.Method {
	case http.MethodPost:
		if !readMessage(w, r, x) {
			return
		}
	case http.MethodGet, http.MethodDelete:
	default:
		w.Header().Set("Allow", "GET, POST, DELETE")
		http.Error(w, "MCP takes GET, POST and DELETE", http.StatusMethodNotAllowed)
		return
	}
	if e.gate.Outdated(visitor) { // a body may take a minute to arrive
		if visitor, admitted = e.gate.Admit(w, r); !admitted {
			return
		}
	}
	x.caller = visitor.Caller
	session, ok := e.sessionFor(w, r, x, visitor)
	if !ok {
		return
	}
	if session != nil {
		x.peer = session.peer
		defer e.release(session)
	}

	ctx := x.into(r.Context())
	switch {
	case x.method == mcp.MethodNotificationCancelled && x.id == nil:
		serveCancellation(w, x)
	case x.method == mcp.MethodToolsCall && x.id != nil:
		e.serveCall(ctx, w, x, visitor)
	case x.opensStream(r):
		e.stream(ctx, w, r, x, visitor)
	default:
		if status := e.handOver(ctx, w, r.Method, x); r.Method == http.MethodDelete && status == http.StatusOK && x.peer != nil {
			x.peer.end()
		}
	}
}

func (x *exchange) opensStream(r *http.Request) bool {
	return r.Method == http.MethodGet || x.method == mcp.MethodSubscriptionsListen
}

func readMessage(w http.ResponseWriter, r *http.Request, x *exchange) (ok bool) {
	body, err := readBody(w, r)
	if _, overLimit := errors.AsType[*http.MaxBytesError](err); overLimit {
		writeJSON(w, http.StatusRequestEntityTooLarge, marshal(x.refusal(mcp.INVALID_REQUEST, tooLarge)))
		return false
	}
	if err != nil {
		http.Error(w, "the request did not arrive whole", http.StatusBadRequest)
		return false
	}
	x.message = scan(body)
	if x.rest == nil {
		writeJSON(w, http.StatusBadRequest, marshal(x.refusal(mcp.PARSE_ERROR, unreadable)))
	}
	return x.rest != nil
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	switch size := r.ContentLength; {
	case size > maxMessageBytes:
		return nil, &http.MaxBytesError{Limit: maxMessageBytes}
	case size < 0 || size > 64<<10: // memory is spent as bytes arrive, not on a promise
		return io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessageBytes))
	default:
		body := make([]byte, size)
		_, err := io.ReadFull(r.Body, body)
		return body, err
	}
}

// serveCancellation keeps it from mcp-go, which without a session would cancel anyone's request of that id.
func serveCancellation(w http.ResponseWriter, x *exchange) {
	if revision := x.header.Get(mcp.HeaderProtocolVersion); revision != "" && !mcp.IsValidProtocolVersion(revision) {
		http.Error(w, "unsupported "+mcp.HeaderProtocolVersion, http.StatusBadRequest)
		return
	}
	if x.peer != nil {
		x.peer.calls.cancel(x.requestID, true)
	}
	w.WriteHeader(http.StatusAccepted)
}

func (e *endpoint) serveCall(ctx context.Context, w http.ResponseWriter, x *exchange, visitor access.Visitor) {
	if x.peer != nil {
		var finish func()
		ctx, finish = x.peer.calls.start(ctx, x.id)
		defer finish()
	}
	if answered := e.callDirectly(ctx, w, x); answered {
		return
	}
	x.review = e.reviewer(visitor)
	if e.handOver(ctx, w, http.MethodPost, x) == 0 {
		w.Header().Set("Content-Type", eventStream) // a cancelled call gets a stream with nothing in it
	}
}

// callDirectly spares a plain call the channels, goroutine and second parse of mcp-go's transport.
// When it has not answered, nothing was sent to the API, and that transport says what is wrong.
func (e *endpoint) callDirectly(ctx context.Context, w http.ResponseWriter, x *exchange) (answered bool) {
	if contentType := x.header.Get("Content-Type"); contentType != jsonType && contentType != jsonType+"; charset=utf-8" {
		return false
	}
	writer := &responseWriter{ResponseWriter: w, exchange: x}
	defer writer.close()
	x.streamTo(writer)
	x.direct = true
	response := e.protocol.HandleMessage(ctx, x.rest)
	x.direct = false
	if _, content := finished(response); content == nil {
		return false
	}
	if ctx.Err() != nil {
		writer.close()
		w.Header().Set("Content-Type", eventStream)
		return true
	}
	withBuffer(func(buffer []byte) []byte {
		buffer = x.appendResponse(buffer, response)
		writer.answer(buffer)
		return buffer
	})
	return true
}

// streamTo lets a long call turn its answer into a stream, if the client takes one.
func (x *exchange) streamTo(w *responseWriter) {
	accept := x.header.Get("Accept")
	if accept == "" || strings.Contains(accept, eventStream) || strings.Contains(accept, "*/*") {
		x.outlet = w
	}
}

// headersAgree reports whether mcp-go's transport would accept the headers of this call.
func (x *exchange) headersAgree() bool {
	revision := x.header.Get(mcp.HeaderProtocolVersion)
	if !x.protocol.Modern {
		return revision == "" || mcp.IsValidProtocolVersion(revision) && !mcp.IsModernProtocol(revision)
	}
	return revision == x.protocol.ProtocolVersion && x.header.Get(mcp.HeaderLastEventID) == "" &&
		mcp.ValidateStandardHeadersFunc(x.header.Get, revision, x.method, func() (string, bool) { return x.tool, true }) == nil
}

// stream holds a notification stream open, for as long as its session and its token last.
func (e *endpoint) stream(ctx context.Context, w http.ResponseWriter, r *http.Request, x *exchange, visitor access.Visitor) {
	e.activity.end() // draining does not wait for it
	defer e.activity.begin()
	if r.ProtoMajor == 1 { // it may last until the server stops, just when a balancer would reuse its connection
		w.Header().Set("Connection", "close")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(x.peer.alive, stop)()
	if !visitor.Expires.IsZero() {
		var stopTimer context.CancelFunc
		ctx, stopTimer = context.WithDeadline(ctx, visitor.Expires)
		defer stopTimer()
	}
	e.handOver(ctx, w, r.Method, x)
}

// handOver gives a request to mcp-go's transport, and returns the status that it wrote, if any.
func (e *endpoint) handOver(ctx context.Context, w http.ResponseWriter, method string, x *exchange) (status int) {
	header := x.header.Clone()
	header.Del(mcp.HeaderSessionID)
	if x.peer != nil {
		header.Set(mcp.HeaderSessionID, x.peer.id)
	}
	response := &responseWriter{
		ResponseWriter: w,
		exchange:       x,
		header:         http.Header{},
		last:           w.Header().Get("Connection") == "close",
		primed:         method == http.MethodGet && header.Get(mcp.HeaderProtocolVersion) == mcp.ProtocolVersion20251125,
	}
	defer response.close()
	x.streamTo(response)
	e.transport.Handle(response, &server.HTTPRequest{Method: method, Header: header, Body: x.rest, Context: ctx})
	response.close()
	return response.status
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	header := w.Header()
	header["Content-Type"] = []string{jsonType}
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	w.WriteHeader(status)
	_ = writeInTime(w, body) // a client that has gone cannot be told
}
