package history

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/hookcard/hookcard/exec"
)

const followInterval = 100 * time.Millisecond

// Filter chooses entries. Its zero value takes all.
type Filter struct {
	Tool   string
	Failed bool // any outcome but ok
}

// match parses a line if the filter takes it. Most other lines are turned away unparsed.
func (f Filter) match(line []byte) (Entry, bool) {
	if !bytes.Contains(line, []byte(f.Tool)) || f.Failed && plainlySucceeded(line) {
		return Entry{}, false
	}
	e, ok := parseEntry(line)
	return e, ok && (f.Tool == "" || e.Tool == f.Tool) && (!f.Failed || e.Outcome != exec.OutcomeOK)
}

// plainlySucceeded looks at the last "outcome", since an argument may have that name too.
func plainlySucceeded(line []byte) bool {
	const name = `,"outcome":`
	at := bytes.Index(line, []byte(name+`"ok"`))
	return at >= 0 && !bytes.Contains(line[at+len(name):], []byte(name))
}

// Cursor is a place in the history. Its zero value is the beginning.
type Cursor struct {
	Segment int
	Offset  int64
}

// Newest returns the last limit entries that match, newest first, and the place from which [Read]
// and [Follow] go on. It reads no further back than it must.
func Newest(dir string, filter Filter, limit int) (entries []Entry, end Cursor, err error) {
	numbers, err := listSegments(dir)
	if err != nil {
		return nil, end, err
	}
	var buffer bytes.Buffer
	for i, number := range slices.Backward(numbers) {
		lines, _, err := readLines(&buffer, dir, Cursor{Segment: number})
		if err != nil {
			return nil, end, err
		}
		if i == len(numbers)-1 {
			end = Cursor{number, int64(len(lines))}
		}
		for len(lines) > 0 && len(entries) < limit {
			start := bytes.LastIndexByte(lines[:len(lines)-1], '\n') + 1
			if e, ok := filter.match(lines[start : len(lines)-1]); ok {
				entries = append(entries, e)
			}
			lines = lines[:start]
		}
		if len(entries) >= limit {
			break
		}
	}
	return entries, end, nil
}

// Read gives each matching entry after from to visit, in the order written, and returns the place
// where it stopped. It skips torn lines. An error from visit ends it.
func Read(dir string, from Cursor, filter Filter, visit func(Entry) error) (Cursor, error) {
	numbers, err := listSegments(dir)
	if err != nil {
		return from, err
	}
	if len(numbers) == 0 || numbers[len(numbers)-1] < from.Segment {
		from = Cursor{} // the history was deleted
	}
	var buffer bytes.Buffer
	for _, number := range numbers {
		if number < from.Segment {
			continue
		}
		if number > from.Segment {
			from = Cursor{Segment: number}
		}
		lines, start, err := readLines(&buffer, dir, from)
		if err != nil {
			return from, err
		}
		from = start
		for line := range bytes.Lines(lines) {
			from.Offset += int64(len(line))
			if e, ok := filter.match(line[:len(line)-1]); ok {
				if err := visit(e); err != nil {
					return from, err
				}
			}
		}
	}
	return from, nil
}

// Follow is [Read] over and over, until ctx ends, which is no error.
func Follow(ctx context.Context, dir string, from Cursor, filter Filter, visit func(Entry) error) (err error) {
	for {
		from, err = Read(dir, from, filter, visit)
		if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(followInterval):
		}
	}
}

// readLines returns a segment's whole lines after from, and where they start.
func readLines(buffer *bytes.Buffer, dir string, from Cursor) (lines []byte, start Cursor, err error) {
	file, err := os.Open(segmentPath(dir, from.Segment))
	if errors.Is(err, fs.ErrNotExist) { // pruned since it was listed
		return nil, from, nil
	}
	if err != nil {
		return nil, from, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, from, err
	}
	if info.Size() < from.Offset { // emptied by hand
		from.Offset = 0
	}
	buffer.Reset()
	buffer.Grow(int(info.Size()-from.Offset) + bytes.MinRead)
	_, err = buffer.ReadFrom(io.NewSectionReader(file, from.Offset, info.Size()-from.Offset))
	return buffer.Bytes()[:bytes.LastIndexByte(buffer.Bytes(), '\n')+1], from, err
}
