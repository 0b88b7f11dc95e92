// Package history keeps one JSON line for each call, in files that several processes share, and
// reads them back.
package history

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/hookcard/hookcard/exec"
)

const (
	// A batch is written when it is this old, or this large.
	flushDelay = 100 * time.Millisecond
	batchBytes = 256 << 10
	// maxPendingBytes bounds memory while the disk hangs. Further entries are dropped.
	maxPendingBytes = 16 << 20
)

// Options configures a Log.
type Options struct {
	Brief bool         // keep no arguments, and only the results of failures
	Log   *slog.Logger // gets the one warning when entries are lost; nil is the default logger
}

// Log is an [exec.Observer] that writes the history. Calls never wait for the disk.
type Log struct {
	options Options
	warning sync.Once

	mutex   sync.Mutex
	pending []byte
	timer   *time.Timer // runs flush, while anything is pending

	flushing sync.Mutex // keeps batches in order, and guards what follows
	files    files
	spare    []byte
}

// Open returns the Log for a folder, which is made when the first entry is written.
func Open(dir string, o Options) *Log {
	if o.Log == nil {
		o.Log = slog.Default()
	}
	l := &Log{options: o, files: files{dir: dir, segmentBytes: segmentBytes}}
	l.timer = time.AfterFunc(time.Hour, l.flush)
	l.timer.Stop()
	return l
}

// Started implements [exec.Observer].
func (l *Log) Started(ctx context.Context, _ string, _ http.Header) context.Context { return ctx }

// Finished implements [exec.Observer].
func (l *Log) Finished(_ context.Context, record *exec.Record) {
	writer, _ := lineWriters.Get().(*lineWriter)
	defer lineWriters.Put(writer)
	if !l.enqueue(writer.write(record, l.options.Brief)) {
		l.warn(errors.New("the disk does not keep up"))
	}
}

var lineWriters = sync.Pool{New: func() any { return new(lineWriter) }}

func (l *Log) enqueue(line []byte) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	before := len(l.pending)
	if before > maxPendingBytes {
		return false
	}
	l.pending = append(l.pending, line...)
	if before == 0 {
		l.timer.Reset(flushDelay)
	} else if before < batchBytes && len(l.pending) >= batchBytes {
		l.timer.Reset(0)
	}
	return true
}

// Close writes what is pending. Call it once the last call has finished.
func (l *Log) Close() { l.flush() }

func (l *Log) flush() {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.mutex.Lock()
	batch := l.pending
	l.pending = l.spare[:0]
	l.spare = nil
	l.timer.Stop()
	l.mutex.Unlock()

	if len(batch) > 0 {
		if err := l.files.append(batch); err != nil {
			l.warn(err)
		}
	}
	if cap(batch) <= 4*batchBytes {
		l.spare = batch
	}
}

func (l *Log) warn(err error) {
	l.warning.Do(func() {
		l.options.Log.Warn("calls are missing from the history; --state-dir moves it and --history off stops it", "error", err)
	})
}
