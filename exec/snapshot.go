package exec

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/hookcard/hookcard/cards"
)

// coarsestClock is the longest that two writes can share a modification time (on FAT).
const coarsestClock = 2 * time.Second

// snapshot is a file as it was once read.
type snapshot struct {
	path string
	data []byte
	err  error
	info fs.FileInfo // nil when it could not be found
	at   time.Time
}

func takeSnapshot(path string) *snapshot {
	s := &snapshot{path: path, at: time.Now()}
	s.info, _ = os.Stat(path) // reading reports the error
	s.data, s.err = cards.ReadFile(path)
	return s
}

// retake returns the file as it is now, and whether its content differs. It reads the file only if it may.
func (s *snapshot) retake() (now *snapshot, changed bool) {
	if s.info != nil && !s.info.Mode().IsRegular() {
		return s, false // a pipe can be read once
	}
	info, err := os.Stat(s.path)
	if err == nil && s.info != nil && s.err == nil && os.SameFile(info, s.info) && info.Size() == s.info.Size() &&
		info.ModTime().Equal(s.info.ModTime()) && s.at.Sub(info.ModTime()).Abs() > coarsestClock {
		return s, false
	}
	now = takeSnapshot(s.path)
	return now, !bytes.Equal(now.data, s.data) || fmt.Sprint(now.err) != fmt.Sprint(s.err)
}

const (
	// writePause is how long a file must have been left alone to count as saved.
	writePause = 20 * time.Millisecond
	// emptyPause is longer, as editors truncate a file before they write it.
	emptyPause = 200 * time.Millisecond
)

// unsettled returns how much longer to wait before believing the content.
func (s *snapshot) unsettled() time.Duration {
	if s.info == nil {
		return 0
	}
	pause := writePause
	if len(s.data) == 0 && s.err == nil {
		pause = emptyPause
	}
	// It may have been written to while it was read.
	info, err := os.Stat(s.path)
	if err != nil || !info.ModTime().Equal(s.info.ModTime()) || info.Size() != s.info.Size() {
		return pause
	}
	if age := s.at.Sub(info.ModTime()); age.Abs() < pause {
		return pause - age
	}
	return 0
}
