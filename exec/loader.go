package exec

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/watch"
)

// loader follows the card files on disk, and decides which version of each is served.
// It knows nothing of calls: the Runner takes its current load. It is not safe for concurrent use.
type loader struct {
	compiler
	current *load
	// settled is the last load that was not a moment in the middle of a save.
	settled *load
	waiting bool // the last scan left a file for later
	// disk is the last look at each file, by its clean path. It may be newer than what is served.
	disk map[string]snapshot
}

func newLoader(compiler compiler) *loader {
	empty := &load{}
	return &loader{compiler: compiler, current: empty, settled: empty}
}

// scanResult is the outcome of one look at the disk.
type scanResult struct {
	changed bool
	err     error // of a path that could not be searched
	watch   watch.Targets
}

// scan brings the load up to date. With debounce, a file that may be half saved is left for a later scan.
func (l *loader) scan(debounce bool) scanResult {
	listing, err := cards.Find(l.Paths)
	l.lookAt(listing.Files)
	if !l.waiting && time.Since(l.current.builtAt) > safeguardPause {
		l.settled = l.current
	}
	var waits map[string]time.Duration // by clean path
	if debounce {
		waits = l.unsettledFiles()
	}
	before := l.current
	next := l.loadExcept(listing, waits)
	if debounce && next != before {
		next = l.holdBackLoosened(next, listing, waits)
	}
	l.current = next
	l.waiting = len(waits) > 0
	if !debounce {
		l.settled = next
	}
	l.remember(next)
	return scanResult{changed: next != before, err: err, watch: l.targets(listing, waits)}
}

// lookAt takes a new look at these card files, and at every file that the current load has read.
func (l *loader) lookAt(cardFiles []string) {
	paths := map[string]string{}
	for key, input := range l.current.inputs {
		paths[key] = input.path
	}
	for _, path := range cardFiles {
		paths[filepath.Clean(path)] = path
	}
	keys := slices.Collect(maps.Keys(paths))
	snapshots := inParallel(keys, func(key string) snapshot {
		if old, known := l.disk[key]; known && old.path == paths[key] {
			return old.retake()
		}
		return takeSnapshot(paths[key])
	})
	l.disk = make(map[string]snapshot, len(keys))
	for i, key := range keys {
		l.disk[key] = snapshots[i]
	}
}

// remember notes the files that a load was the first to read.
func (l *loader) remember(next *load) {
	for key, first := range next.firstLooks {
		if _, known := l.disk[key]; !known {
			l.disk[key] = first
		}
	}
}

func (l *loader) hasChanged(key string) bool {
	served := l.current.inputs[key]
	return served == nil || served.content != l.disk[key].content
}

// unsettledFiles returns the changed files that may still be being written, and how long to wait for each.
// New files wait for each other, so that a base does not arrive before the card that extends it.
func (l *loader) unsettledFiles() map[string]time.Duration {
	waits := map[string]time.Duration{}
	var added []string
	var waitForAdded time.Duration
	for key, file := range l.disk {
		if l.current.inputs[key] == nil {
			added = append(added, key)
			waitForAdded = max(waitForAdded, file.timeToSettle())
		} else if l.hasChanged(key) {
			waits[key] = file.timeToSettle()
		}
	}
	for _, key := range added {
		waits[key] = waitForAdded
	}
	maps.DeleteFunc(waits, func(_ string, wait time.Duration) bool { return wait == 0 })
	return waits
}

// holdBackLoosened returns next, or a load without those changes that take a safeguard away and are still fresh.
// It adds their files to waits.
func (l *loader) holdBackLoosened(next *load, listing cards.Listing, waits map[string]time.Duration) *load {
	suspects := loosenedFiles(l.current, next)
	if l.settled != l.current {
		suspects = append(suspects, loosenedFiles(l.settled, next)...)
	}
	holds := false
	for _, key := range suspects {
		file, known := l.disk[key]
		if wait := safeguardPause - time.Since(file.stillSince); known && l.hasChanged(key) && wait > 0 {
			waits[key] = wait
			holds = true
		}
	}
	if holds {
		return l.loadExcept(listing, waits)
	}
	if len(suspects) > 0 {
		l.settled = next
	}
	return next
}

// loadExcept returns the load of what is on disk, with the waiting files as they were. It is the current one if nothing differs.
func (l *loader) loadExcept(listing cards.Listing, waits map[string]time.Duration) *load {
	inputs := make(map[string]*input, len(l.disk))
	for key, file := range l.disk {
		served := l.current.inputs[key]
		if waits[key] == 0 && l.hasChanged(key) {
			inputs[key] = newInput(file.content, served)
		} else if served != nil {
			inputs[key] = served
		}
	}
	listing.Files = slices.DeleteFunc(slices.Clone(listing.Files), func(path string) bool { return inputs[filepath.Clean(path)] == nil })
	for _, path := range l.current.listing.Files {
		if waits[filepath.Clean(path)] > 0 && !slices.Contains(listing.Files, path) { // deleted a moment ago
			listing.Files = append(listing.Files, path)
		}
	}
	if l.current.isOf(listing, inputs) {
		return l.current
	}
	return l.build(listing, inputs, l.current, l.current.files)
}

// targets returns what to watch until the next scan.
func (l *loader) targets(listing cards.Listing, waits map[string]time.Duration) watch.Targets {
	roots := slices.Clone(l.Paths)
	for _, file := range l.current.files {
		roots = slices.AppendSeq(roots, maps.Keys(file.bases))
		roots = slices.AppendSeq(roots, maps.Keys(file.uses))
	}
	slices.Sort(roots)
	targets := watch.Targets{Roots: slices.Compact(roots), Folders: listing.Folders}
	if len(waits) > 0 {
		targets.Again = slices.Min(slices.Collect(maps.Values(waits)))
	}
	return targets
}

// recompile compiles the same texts again, for when variables or the environment have changed.
func (l *loader) recompile() {
	l.current = l.build(l.current.listing, maps.Clone(l.current.inputs), l.current, nil)
	l.remember(l.current)
}

// draft returns the load that there would be if a file held this text. It changes nothing.
func (l *loader) draft(path string, text []byte) *load {
	key := filepath.Clean(path)
	inputs := maps.Clone(l.current.inputs)
	inputs[key] = newInput(newContent(path, text, nil), nil)
	listing := l.current.listing
	listing.Named = map[string]bool{path: true}
	maps.Copy(listing.Named, l.current.listing.Named)
	listing.Files = slices.DeleteFunc(slices.Clone(listing.Files), func(file string) bool { return filepath.Clean(file) == key })
	listing.Files = append(listing.Files, path)
	return l.build(listing, inputs, l.current, l.current.files)
}
