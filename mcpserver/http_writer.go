package mcpserver

import (
	"bytes"
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	jsonType    = "application/json"
	eventStream = "text/event-stream"

	// A client has writeTimeout to take each writeChunk of an answer.
	writeTimeout = 30 * time.Second
	writeChunk   = 256 << 10
	// net/http holds back a body this small until the handler returns, and then states its length.
	heldBack = 1 << 10
	// heartbeat is well below the minute after which balancers drop a silent stream.
	heartbeat = 25 * time.Second
)

func startWriting(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
}

func writeInTime(w http.ResponseWriter, parts ...[]byte) error {
	for _, part := range parts {
		for chunk := range slices.Chunk(part, writeChunk) {
			startWriting(w)
			if _, err := w.Write(chunk); err != nil {
				return err
			}
		}
	}
	return nil
}

func totalLength(parts [][]byte) (length int) {
	for _, part := range parts {
		length += len(part)
	}
	return length
}

// responseWriter writes one HTTP answer, a whole message at a time, for mcp-go's transport or for a direct call.
// It puts the list of tools in, times out a client that stops reading, and keeps a stream alive.
type responseWriter struct {
	http.ResponseWriter
	inbound *inbound
	// header is mcp-go's own, since a long call's timer may open the stream while mcp-go fills it.
	header http.Header
	last   bool // on its connection
	primed bool // it opens with an empty event, which clients know from 2025-11-25

	mu        sync.Mutex // against the timers
	status    int
	streaming bool
	pulse     *time.Timer
	closed    bool
}

func (w *responseWriter) CanStream() bool { return true }

func (w *responseWriter) Header() http.Header { return w.header }

func (w *responseWriter) WriteHeader(status int) {
	if status == http.StatusOK && w.inbound.method == mcp.MethodToolsList {
		return // Write sends it, with the length of the list
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.writeHeader(status, w.header)
}

// writeHeader does nothing once the answer has begun.
func (w *responseWriter) writeHeader(status int, fields http.Header) {
	if w.status != 0 {
		return
	}
	header := w.ResponseWriter.Header()
	maps.Copy(header, fields)
	w.streaming = header.Get("Content-Type") == eventStream
	if w.streaming {
		header.Set("X-Accel-Buffering", "no") // or nginx would hold events back
	}
	if w.last {
		header.Set("Connection", "close") // over mcp-go's keep-alive
	}
	w.status = status
	w.ResponseWriter.WriteHeader(status)
	if w.primed && status == http.StatusOK {
		// The official Go client gives up for good once a few streams have ended with no new event id,
		// as restarts and expiring tokens make them. Nothing is replayed from the id.
		_, _ = w.ResponseWriter.Write([]byte("id: " + rand.Text() + "\ndata: \n\n"))
	}
}

func (w *responseWriter) Write(message []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	parts := w.inbound.withListing(message)
	isEvent := w.header.Get("Content-Type") == eventStream
	if len(parts) > 1 && !isEvent {
		w.header.Set("Content-Length", strconv.Itoa(totalLength(parts)))
	}
	w.writeHeader(http.StatusOK, w.header)
	var err error
	if w.streaming && !isEvent { // mcp-go does not know that it has become a stream
		err = w.writeEvent(bytes.TrimSpace(slices.Concat(parts...)))
	} else {
		err = writeInTime(w.ResponseWriter, parts...)
	}
	if err != nil {
		return 0, err
	}
	return len(message), nil
}

func (w *responseWriter) writeEvent(message []byte) error {
	return writeInTime(w.ResponseWriter, []byte("event: message\ndata: "), message, []byte("\n\n"))
}

// answer ends a direct call.
func (w *responseWriter) answer(message []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.streaming {
		_ = w.writeEvent(message) // a client that has gone cannot be told
	} else {
		writeJSON(w.ResponseWriter, http.StatusOK, message)
	}
}

// sendAhead implements outlet. It turns the answer into a stream.
func (w *responseWriter) sendAhead(message []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return
	}
	w.writeHeader(http.StatusOK, http.Header{"Content-Type": {eventStream}, "Cache-Control": {"no-cache"}})
	if message == nil {
		_ = writeInTime(w.ResponseWriter, []byte(": keep-alive\n\n"))
	} else {
		_ = w.writeEvent(message)
	}
	w.flush()
}

// Flush is called only on a stream.
func (w *responseWriter) Flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.writeHeader(http.StatusOK, w.header)
	w.flush()
}

func (w *responseWriter) flush() {
	controller := http.NewResponseController(w.ResponseWriter)
	_ = controller.Flush() // a failure ends the request's context
	_ = controller.SetWriteDeadline(time.Time{})
	if w.pulse == nil {
		w.pulse = time.AfterFunc(heartbeat, func() { w.sendAhead(nil) })
	}
	w.pulse.Reset(heartbeat)
}

func (w *responseWriter) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	if w.pulse != nil {
		w.pulse.Stop()
	}
}
