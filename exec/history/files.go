package history

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// The history is a run of numbered segments, of which the last is appended to. None is ever
// renamed, so a reader's place stays good while the oldest are deleted.
const (
	segmentBytes = 5_000_000
	maxSegments  = 10

	lockName  = "history.lock"
	lockWait  = 2 * time.Second
	lockRetry = 2 * time.Millisecond
)

func segmentPath(dir string, number int) string {
	return filepath.Join(dir, fmt.Sprintf("history-%06d.jsonl", number))
}

// listSegments returns the numbers of the segments, oldest first.
func listSegments(dir string) (numbers []int, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		number, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(entry.Name(), "history-"), ".jsonl"))
		if err == nil && filepath.Base(segmentPath(dir, number)) == entry.Name() {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

// files appends to the segments. It holds none open, since another process may start the next.
type files struct {
	dir          string
	segmentBytes int64
}

func (f files) append(lines []byte) error {
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return err
	}
	// The lock keeps the size exact and a torn line apart from the next. Appending is safe without
	// it, so a stopped process that holds it, or a file system without locks, costs no entry.
	lock := flock.New(filepath.Join(f.dir, lockName), flock.SetPermissions(0o600))
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	_, _ = lock.TryLockContext(ctx, lockRetry)
	defer func() { _ = lock.Close() }()

	numbers, err := listSegments(f.dir)
	if err != nil {
		return err
	}
	if len(numbers) == 0 {
		numbers = []int{1}
	}
	for {
		last := numbers[len(numbers)-1]
		lines, err = f.fill(last, lines)
		if err != nil || len(lines) == 0 {
			return err
		}
		f.prune(numbers)
		numbers = append(numbers, last+1)
	}
}

// fill appends the lines that a segment has room for, and returns the others.
func (f files) fill(number int, lines []byte) (rest []byte, err error) {
	file, err := os.OpenFile(segmentPath(f.dir, number), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	size := info.Size()
	fitting := lines
	if size == 0 { // every line must go somewhere
		size = min(0, f.segmentBytes-int64(bytes.IndexByte(lines, '\n'))-2)
	}
	if room := max(0, f.segmentBytes-size-1); room < int64(len(lines)) {
		fitting = lines[:bytes.LastIndexByte(lines[:room], '\n')+1]
	}
	rest = lines[len(fitting):]
	if size > 0 && len(fitting) > 0 {
		var last [1]byte
		if _, err := file.ReadAt(last[:], size-1); err != nil {
			return nil, err
		}
		if last[0] != '\n' { // a process was killed, or the disk filled, in the middle of a line
			fitting = append([]byte{'\n'}, fitting...)
		}
	}
	_, err = file.Write(fitting)
	return rest, err
}

// prune deletes the oldest segments until there is room for one more.
func (f files) prune(numbers []int) {
	total := f.segmentBytes
	for _, number := range slices.Backward(numbers) {
		path := segmentPath(f.dir, number)
		if info, err := os.Stat(path); err == nil {
			total += info.Size()
		}
		if total > f.segmentBytes*maxSegments {
			_ = os.Remove(path) // Windows refuses while it is being read; the next pruning gets it
		}
	}
}
