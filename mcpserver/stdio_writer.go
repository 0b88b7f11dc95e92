package mcpserver

import (
	"bufio"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/hookcard/hookcard/exec/rawconn"
)

// lineWriter writes whole lines for many goroutines. Lines that are ready together share one system call.
type lineWriter struct {
	onFailure func()
	queued    atomic.Int32 // lines that are ready; the last of them flushes

	mu     sync.Mutex
	buffer *bufio.Writer // which keeps its first error
}

func newLineWriter(out io.Writer, onFailure func()) *lineWriter {
	return &lineWriter{buffer: bufio.NewWriterSize(out, 32<<10), onFailure: onFailure}
}

func (w *lineWriter) write(line []byte) {
	w.queued.Add(1)
	rawconn.YieldBeforeWrite()
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _ = w.buffer.Write(line)
	_ = w.buffer.WriteByte('\n')
	if w.queued.Add(-1) == 0 && w.buffer.Flush() != nil {
		w.onFailure()
	}
}

func (w *lineWriter) failure() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.buffer.Flush(); err != nil {
		return fmt.Errorf("writing to the client: %w", err)
	}
	return nil
}

// sendAhead implements outlet. A pipe needs no keep-alive.
func (w *lineWriter) sendAhead(message []byte) {
	if message != nil {
		w.write(message)
	}
}
