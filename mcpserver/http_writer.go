package mcpserver

import (
	"crypto/rand"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	jsonType    = "application/json"
	eventStream = "text/event-stream"

	// A client has writeTimeout to take each writeChunk of an answer.
	writeTimeout = 30 * time.Second
	writeChunk   = 256 << 10
	// heartbeat is well below the minute after which balancers drop a silent stream.
	heartbeat = 25 * time.Second
)

func startWriting(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
}

func writeInTime(w http.ResponseWriter, data []byte) error {
	for chunk := range slices.Chunk(data, writeChunk) {
		startWriting(w)
		if _, err := w.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}

// responseWriter is what mcp-go's transport writes to, a whole message at a time.
// It puts the list of tools in, times out a client that stops reading, and keeps a stream alive.
type responseWriter struct {
	http.ResponseWriter
	exchange *exchange
	last     bool // on its connection
	primed   bool // it opens with an empty event, which clients know from 2025-11-25
	status   int

	mu     sync.Mutex // against the heartbeat
	pulse  *time.Timer
	closed bool
}

func (w *responseWriter) CanStream() bool { return true }

func (w *responseWriter) WriteHeader(status int) {
	if w.Header().Get("Content-Type") == eventStream {
		w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold events back
	}
	if w.last {
		w.Header().Set("Connection", "close") // over mcp-go's keep-alive
	}
	w.status = status
	w.ResponseWriter.WriteHeader(status)
	if w.primed && status == http.StatusOK {
		// The official Go client gives up for good once a few streams have ended with no new event id,
		// as restarts and expiring tokens make them. Nothing is replayed from the id.
		_, _ = w.Write([]byte("id: " + rand.Text() + "\ndata: \n\n"))
	}
}

func (w *responseWriter) Write(message []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var err error
	withBuffer(func(buffer []byte) []byte {
		buffer = w.exchange.appendListed(buffer, message)
		err = writeInTime(w.ResponseWriter, buffer)
		return buffer
	})
	if err != nil {
		return 0, err
	}
	return len(message), nil
}

// Flush is called only on a stream.
func (w *responseWriter) Flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.flush()
}

func (w *responseWriter) flush() {
	controller := http.NewResponseController(w.ResponseWriter)
	_ = controller.Flush() // a failure ends the request's context
	_ = controller.SetWriteDeadline(time.Time{})
	if w.pulse == nil {
		w.pulse = time.AfterFunc(heartbeat, w.beat)
	}
	w.pulse.Reset(heartbeat)
}

func (w *responseWriter) beat() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		_ = writeInTime(w.ResponseWriter, []byte(": keep-alive\n\n"))
		w.flush()
	}
}

func (w *responseWriter) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	if w.pulse != nil {
		w.pulse.Stop()
	}
}
