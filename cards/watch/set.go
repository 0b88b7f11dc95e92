package watch

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/fsnotify/fsnotify"

	"github.com/hookcard/hookcard/cards"
)

// watchSet keeps the system's watches in step with the targets. Only folders are watched, since a
// watch on a file ends when an editor renames another over it. The links in its folders' paths are resolved.
type watchSet struct {
	log     *slog.Logger
	watcher *fsnotify.Watcher // nil when the system refused one
	events  <-chan fsnotify.Event
	errors  <-chan error
	warned  bool

	folders map[string]bool        // a change to any file in these counts
	names   map[string]fs.FileInfo // roots and link targets as the last reload found them; nil if missing
	watched map[string]fs.FileInfo
	muted   map[string]bool // parents that are polled, since something else keeps changing in them
}

func newWatchSet(log *slog.Logger) *watchSet {
	s := &watchSet{log: log, watched: map[string]fs.FileInfo{}, muted: map[string]bool{}}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		s.warn(err)
		return s
	}
	s.watcher = watcher
	s.events = watcher.Events
	s.errors = watcher.Errors
	return s
}

func (s *watchSet) close() {
	if s.watcher != nil {
		_ = s.watcher.Close() // nothing is left to do about it
	}
}

func (s *watchSet) warn(err error) {
	if !s.warned {
		s.warned = true
		s.log.Warn("cannot watch files, so polling them instead", "error", err)
	}
}

// concerns reports whether an event may have changed a target.
func (s *watchSet) concerns(event fsnotify.Event) bool {
	path := filepath.Clean(event.Name)
	if _, named := s.names[path]; named {
		return true
	}
	if event.Op == fsnotify.Write { // a log among the cards must not cause reloads
		return s.folders[filepath.Dir(path)] && cards.IsCardFile(path)
	}
	// Any name counts here: Kubernetes swaps a folder's files by renaming "..data".
	return s.folders[filepath.Dir(path)] || s.watched[path] != nil
}

// mute stops watching, until the next reload, the parent in which an unrelated event happened.
// A log there would otherwise wake the process at each line.
func (s *watchSet) mute(event fsnotify.Event) bool {
	parent := filepath.Dir(event.Name)
	if s.folders[parent] || s.watched[parent] == nil {
		return false
	}
	s.muted[parent] = true
	_ = s.watcher.Remove(parent) // it may be gone already
	return true
}

// mutedChanged reports whether a name in a muted parent has changed since it was last looked at.
func (s *watchSet) mutedChanged() (changed bool) {
	for path, before := range s.names {
		if s.muted[filepath.Dir(path)] {
			s.names[path] = stat(path)
			changed = changed || !unchanged(before, s.names[path])
		}
	}
	return changed
}

// recordState notes each name as the coming reload will see it.
func (s *watchSet) recordState() {
	for path := range s.names {
		s.names[path] = stat(path)
	}
}

// update watches the targets and nothing else. It reports whether anything is newly watched,
// and whether everything is.
func (s *watchSet) update(targets Targets) (added, complete bool) {
	if s.watcher == nil {
		return false, false
	}
	before := s.names
	s.folders, s.names = resolve(targets)
	wanted := map[string]fs.FileInfo{}
	for folder := range s.folders {
		wanted[folder] = stat(folder)
	}
	for path := range s.names {
		info, known := before[path]
		s.names[path] = info
		added = added || !known
		if parent := filepath.Dir(path); wanted[parent] == nil {
			wanted[parent] = stat(parent)
		}
	}

	active := map[string]bool{}
	for _, folder := range s.watcher.WatchList() {
		active[folder] = os.SameFile(s.watched[folder], wanted[folder])
		if !active[folder] {
			_ = s.watcher.Remove(folder) // it may be gone already
		}
	}
	complete = true
	for folder := range wanted {
		if active[folder] {
			continue
		}
		err := s.watcher.Add(folder)
		if err == nil {
			added = added || !s.muted[folder]
			continue
		}
		complete = false
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			s.warn(err)
		}
	}
	added = s.mutedChanged() || added
	clear(s.muted)
	s.watched = wanted
	return added, complete
}

// resolve follows the links in the targets and among their files.
func resolve(targets Targets) (folders map[string]bool, names map[string]fs.FileInfo) {
	folders = map[string]bool{}
	names = map[string]fs.FileInfo{}
	for _, root := range targets.Roots {
		root, _ = filepath.Abs(root) // fails only without a working folder, and polling still works then
		names[nearestName(root)] = nil
		// A link above the root, such as "current" in a deployment, may be repointed too.
		for path := root; path != filepath.Dir(path); path = filepath.Dir(path) {
			if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
				names[nearestName(path)] = nil
			}
		}
	}
	for _, path := range slices.Concat(targets.Roots, targets.Folders) {
		path, _ = filepath.Abs(path)
		path, err := filepath.EvalSymlinks(path)
		if err != nil || folders[path] {
			continue
		}
		if info := stat(path); info == nil || !info.IsDir() {
			names[path] = nil
			continue
		}
		folders[path] = true
		entries, _ := os.ReadDir(path) // reload reports a folder that cannot be read
		for _, entry := range entries {
			if entry.Type()&fs.ModeSymlink != 0 {
				if target, err := filepath.EvalSymlinks(filepath.Join(path, entry.Name())); err == nil {
					names[target] = nil
				}
			}
		}
	}
	return folders, names
}

// nearestName returns path with the links in its folder resolved. While that folder is missing,
// it returns the first missing step on the way to it.
func nearestName(path string) string {
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	resolved, err := filepath.EvalSymlinks(parent)
	if err != nil {
		return nearestName(parent)
	}
	return filepath.Join(resolved, filepath.Base(path))
}

// stat returns nil for a path that cannot be reached.
func stat(path string) fs.FileInfo {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	os.SameFile(info, info) // Windows reads a file's identity at its first comparison, so make that now
	return info
}

func unchanged(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
