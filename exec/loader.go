package exec

import (
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// loader keeps the card files compiled, and compiles again only those that changed.
type loader struct {
	compiler
	files []*cardFile
}

type cardFile struct {
	path   string
	onDisk *snapshot
	// good is the last text that parsed, and compiled is what it gave.
	good []byte
	compiled
	// broken says why the text on disk is not the good one.
	broken []document.Problem
}

type scan struct {
	changed bool
	folders []string
	again   time.Duration // when to look again at a file that is being written
	err     error
}

// scan brings the files up to date. A patient scan leaves one that may be half saved for later.
func (l *loader) scan(patient bool) scan {
	var s scan
	var paths []string
	paths, s.folders, s.err = cards.Files(l.Paths)
	known := make(map[string]*cardFile, len(l.files))
	for _, file := range l.files {
		known[file.path] = file
	}
	files, waits := make([]*cardFile, len(paths)), make([]time.Duration, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() error {
			files[i], waits[i] = l.refresh(path, known[path], patient)
			return nil
		})
	}
	_ = group.Wait() // no task fails
	if waits = slices.DeleteFunc(waits, func(wait time.Duration) bool { return wait == 0 }); len(waits) > 0 {
		s.again = slices.Min(waits)
	}
	files = slices.DeleteFunc(files, func(file *cardFile) bool { return file == nil })
	s.changed = !slices.Equal(files, l.files)
	l.files = files
	return s
}

// refresh returns old itself when nothing has changed, or nothing has settled.
func (l *loader) refresh(path string, old *cardFile, patient bool) (*cardFile, time.Duration) {
	var onDisk *snapshot
	var changes []*snapshot
	if old == nil {
		onDisk = takeSnapshot(path)
		changes = append(changes, onDisk)
	} else {
		changes = old.changes()
		if onDisk = old.onDisk; len(changes) > 0 && changes[0].path == path {
			onDisk = changes[0]
		}
	}
	if len(changes) == 0 {
		return old, 0
	}
	for _, change := range changes {
		if wait := change.unsettled(); patient && wait > 0 {
			return old, wait
		}
	}
	return l.load(onDisk, old), 0
}

// changes returns the file itself first, if it changed, and then those that it uses.
func (f *cardFile) changes() []*snapshot {
	var changes []*snapshot
	retake := func(old *snapshot) *snapshot {
		now, changed := old.retake()
		if changed {
			changes = append(changes, now)
			return old
		}
		return now
	}
	f.onDisk = retake(f.onDisk)
	for name, used := range f.uses {
		f.uses[name] = retake(used)
	}
	return changes
}

// load compiles a file. One that no longer parses keeps its last good text.
func (l *loader) load(onDisk *snapshot, old *cardFile) *cardFile {
	file := &cardFile{path: onDisk.path, onDisk: onDisk, good: onDisk.data}
	var parsed bool
	if onDisk.err != nil {
		file.problems = []document.Problem{cards.Unreadable(file.path, onDisk.err)}
	} else if file.compiled, parsed = l.compileFile(file.path, onDisk.data); parsed {
		return file
	}
	file.broken, file.good = file.problems, nil
	if old != nil {
		file.good = old.good
	}
	file.compiled, _ = l.compileFile(file.path, file.good)
	return file
}

func (l *loader) recompile() {
	for i, file := range l.files {
		l.files[i] = l.load(file.onDisk, file)
	}
}
