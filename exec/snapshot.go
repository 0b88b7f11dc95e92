package exec

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/hookcard/hookcard/cards"
)

const (
	// coarsestClock is the longest that two writes can share a modification time (on FAT).
	coarsestClock = 2 * time.Second
	// writePause is how long a file must have been left alone to count as saved.
	writePause = 20 * time.Millisecond
	// emptyPause is longer, as editors truncate a file before they write it.
	emptyPause = 200 * time.Millisecond
)

// content is what a file once held. Snapshots of the same text share one, so comparing pointers finds a change.
type content struct {
	path string
	data []byte
	err  error
	// parse reads it as a card file, at most once.
	parse func() *cards.File
}

func newContent(path string, data []byte, err error) *content {
	parse := func() *cards.File {
		if err != nil {
			return &cards.File{Path: path, Err: err}
		}
		return cards.Parse(path, data)
	}
	return &content{path: path, data: data, err: err, parse: sync.OnceValue(parse)}
}

// snapshot is one look at a file.
type snapshot struct {
	*content
	info       fs.FileInfo // nil when it could not be found
	takenAt    time.Time
	stillSince time.Time // when the file was first seen as it is now
}

func takeSnapshot(path string) snapshot {
	now := time.Now()
	info, _ := os.Stat(path) // reading reports the error
	data, err := cards.ReadFile(path)
	return snapshot{content: newContent(path, data, err), info: info, takenAt: now, stillSince: now}
}

// retake returns the file as it is now. It reads it only if it may have changed.
func (s snapshot) retake() snapshot {
	if s.info != nil && !s.info.Mode().IsRegular() {
		return s // a pipe can be read only once
	}
	untouched := s.isUntouched()
	if untouched && s.err == nil && s.takenAt.Sub(s.info.ModTime()).Abs() > coarsestClock {
		return s
	}
	now := takeSnapshot(s.path)
	if bytes.Equal(now.data, s.data) && fmt.Sprint(now.err) == fmt.Sprint(s.err) {
		now.content = s.content
		if untouched || now.info == nil {
			now.stillSince = s.stillSince
		}
	}
	return now
}

// isUntouched reports whether the file's identity, size and time are still those of the snapshot.
func (s snapshot) isUntouched() bool {
	info, err := os.Stat(s.path)
	return err == nil && s.info != nil && os.SameFile(info, s.info) && info.Size() == s.info.Size() && info.ModTime().Equal(s.info.ModTime())
}

// timeToSettle returns how much longer to wait before believing that the save is over.
func (s snapshot) timeToSettle() time.Duration {
	if s.info == nil || !s.info.Mode().IsRegular() {
		return 0
	}
	pause := writePause
	if len(s.data) == 0 && s.err == nil {
		pause = emptyPause
	}
	if !s.isUntouched() { // it was written to while it was read
		return pause
	}
	if age := s.takenAt.Sub(s.info.ModTime()); age.Abs() < pause {
		return pause - age
	}
	return 0
}
