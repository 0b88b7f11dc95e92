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
	req := &inbound{header: r.Header}
	switch r.Method {
	case http.MethodPost:
		if !readMessage(w, r, req) {
			return
		}
	case http.MethodGet, http.MethodDelete:
	default:
		w.Header().Set("Allow", "GET, POST, DELETE")
		http.Error(w, "MCP takes GET, POST and DELETE", http.StatusMethodNotAllowed)
		return
	}
	if e.gate.Outdated(visitor) { // a body may take a minute to arrive
		visitor, admitted = e.gate.Admit(w, r)
		if !admitted {
			return
		}
	}
	req.caller = visitor.Caller
	session, ok := e.sessionFor(w, r, req, visitor)
	if !ok {
		return
	}
	if session != nil {
		req.peer = session.peer
		defer e.release(session)
	}

	ctx := req.into(r.Context())
	switch {
	case req.method == mcp.MethodNotificationCancelled && req.id == nil:
		serveCancellation(w, req)
	case req.method == mcp.MethodToolsCall && req.id != nil:
		e.serveCall(ctx, w, req, visitor)
	case req.opensStream(r):
		e.stream(ctx, w, r, req, visitor)
	default:
		status := e.handOver(ctx, w, r.Method, req)
		if r.Method == http.MethodDelete && status == http.StatusOK && req.peer != nil {
			req.peer.end()
		}
	}
}

func (req *inbound) opensStream(r *http.Request) bool {
	return r.Method == http.MethodGet || req.method == mcp.MethodSubscriptionsListen
}

func readMessage(w http.ResponseWriter, r *http.Request, req *inbound) (ok bool) {
	body, err := readBody(w, r)
	if _, overLimit := errors.AsType[*http.MaxBytesError](err); overLimit {
		writeJSON(w, http.StatusRequestEntityTooLarge, marshal(req.refusal(mcp.INVALID_REQUEST, tooLarge)))
		return false
	}
	if err != nil {
		http.Error(w, "the request did not arrive whole", http.StatusBadRequest)
		return false
	}
	req.message = scan(body)
	if req.rest == nil {
		writeJSON(w, http.StatusBadRequest, marshal(req.refusal(mcp.PARSE_ERROR, unreadable)))
	}
	return req.rest != nil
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
func serveCancellation(w http.ResponseWriter, req *inbound) {
	if revision := req.header.Get(mcp.HeaderProtocolVersion); revision != "" && !mcp.IsValidProtocolVersion(revision) {
		http.Error(w, "unsupported "+mcp.HeaderProtocolVersion, http.StatusBadRequest)
		return
	}
	if req.peer != nil {
		req.peer.calls.cancel(req.requestID, true)
	}
	w.WriteHeader(http.StatusAccepted)
}

func (e *endpoint) serveCall(ctx context.Context, w http.ResponseWriter, req *inbound, visitor access.Visitor) {
	if req.peer != nil {
		var finish func()
		ctx, finish = req.peer.calls.start(ctx, req.id)
		defer finish()
	}
	if e.gate.FollowsClientsFile() {
		req.review = e.reviewer(visitor)
	}
	if answered := e.callDirectly(ctx, w, req); answered {
		return
	}
	if e.handOver(ctx, w, http.MethodPost, req) == 0 {
		w.Header().Set("Content-Type", eventStream) // a cancelled call gets a stream with nothing in it
	}
}

// callDirectly spares a plain call the channels, goroutine and second parse of mcp-go's transport.
// When it has not answered, nothing was sent to the API, and that transport says what is wrong.
func (e *endpoint) callDirectly(ctx context.Context, w http.ResponseWriter, req *inbound) (answered bool) {
	if contentType := req.header.Get("Content-Type"); contentType != jsonType && contentType != jsonType+"; charset=utf-8" {
		return false
	}
	writer := &responseWriter{ResponseWriter: w, inbound: req}
	defer writer.close()
	req.streamTo(writer)
	req.direct = true
	response := e.handle(ctx, req)
	req.direct = false
	if _, content := finished(response); content == nil {
		return false
	}
	if ctx.Err() != nil {
		writer.close()
		w.Header().Set("Content-Type", eventStream)
		return true
	}
	withBuffer(func(buffer []byte) []byte {
		buffer = req.appendResponse(buffer, response)
		writer.answer(buffer)
		return buffer
	})
	return true
}

// streamTo lets a long call turn its answer into a stream, if the client takes one.
func (req *inbound) streamTo(w *responseWriter) {
	accept := req.header.Get("Accept")
	if accept == "" || strings.Contains(accept, eventStream) || strings.Contains(accept, "*/*") {
		req.outlet = w
	}
}

// headersAgree reports whether mcp-go's transport would accept the headers of this call.
func (req *inbound) headersAgree() bool {
	revision := req.header.Get(mcp.HeaderProtocolVersion)
	if !req.protocol.Modern {
		return revision == "" || mcp.IsValidProtocolVersion(revision) && !mcp.IsModernProtocol(revision)
	}
	return revision == req.protocol.ProtocolVersion && req.header.Get(mcp.HeaderLastEventID) == "" &&
		mcp.ValidateStandardHeadersFunc(req.header.Get, revision, req.method, func() (string, bool) { return req.tool, true }) == nil
}

// stream holds a notification stream open, for as long as its session and its token last.
func (e *endpoint) stream(ctx context.Context, w http.ResponseWriter, r *http.Request, req *inbound, visitor access.Visitor) {
	e.activity.end() // draining does not wait for it
	defer e.activity.begin()
	if r.ProtoMajor == 1 { // it may last until the server stops, just when a balancer would reuse its connection
		w.Header().Set("Connection", "close")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(req.peer.alive, stop)()
	if !visitor.Expires.IsZero() {
		var stopTimer context.CancelFunc
		ctx, stopTimer = context.WithDeadline(ctx, visitor.Expires)
		defer stopTimer()
	}
	e.handOver(ctx, w, r.Method, req)
}

// handOver gives a request to mcp-go's transport, and returns the status that it wrote, if any.
func (e *endpoint) handOver(ctx context.Context, w http.ResponseWriter, method string, req *inbound) (status int) {
	header := req.header.Clone()
	header.Del(mcp.HeaderSessionID)
	if req.peer != nil {
		header.Set(mcp.HeaderSessionID, req.peer.id)
	}
	response := &responseWriter{
		ResponseWriter: w,
		inbound:        req,
		header:         http.Header{},
		last:           w.Header().Get("Connection") == "close",
		primed:         method == http.MethodGet && header.Get(mcp.HeaderProtocolVersion) == mcp.ProtocolVersion20251125,
	}
	defer response.close()
	req.streamTo(response)
	e.transport.Handle(response, &server.HTTPRequest{Method: method, Header: header, Body: req.rest, Context: ctx})
	response.close()
	return response.status
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	header := w.Header()
	header["Content-Type"] = []string{jsonType}
	if len(body) <= heldBack {
		w.WriteHeader(status)
		_, _ = w.Write(body) // which only fills a buffer
		return
	}
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	w.WriteHeader(status)
	_ = writeInTime(w, body) // a client that has gone cannot be told
}
