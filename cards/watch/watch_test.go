package watch

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"
)

// folder is a temporary folder with helpers that take slash-separated names.
type folder struct {
	*testing.T
	dir string
}

func (f folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) write(name, text string) {
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o700))
	f.must(os.WriteFile(f.path(name), []byte(text), 0o600))
}

func (f folder) rename(from, to string) { f.must(os.Rename(f.path(from), f.path(to))) }

// link makes or repoints a link in one step.
func (f folder) link(target, name string) {
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o700))
	if err := os.Symlink(filepath.FromSlash(target), f.path(name+".new")); err != nil {
		f.Skip("links cannot be made here:", err)
	}
	f.rename(name+".new", name)
}

// churn rewrites a file until the test ends.
func (f folder) churn(name string) {
	done := make(chan struct{})
	f.Cleanup(func() { <-done })
	go func() {
		defer close(done)
		for f.Context().Err() == nil {
			_ = os.WriteFile(f.path(name), []byte("noise"), 0o600)
			time.Sleep(2 * time.Millisecond)
		}
	}()
}

// watch runs without the slow poll, so that only events can pass a test.
func (f folder) watch(reload func() Targets) {
	done := make(chan struct{})
	f.Cleanup(func() { <-done })
	go func(ctx context.Context) {
		defer close(done)
		run(ctx, slog.New(slog.DiscardHandler), reload, time.Hour)
	}(f.Context())
}

func (f folder) await(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatal("never saw", what)
		}
	}
}

func TestChangesAreNoticed(t *testing.T) {
	for name, c := range map[string]struct {
		root, file string
		save       func(f folder, text string)
		noise      string
	}{
		"in place": {root: "cards", file: "cards/a.yaml", save: func(f folder, text string) { f.write("cards/a.yaml", text) }},
		"renamed over a single file": {root: "token", file: "token", save: func(f folder, text string) {
			f.write(".swap", text)
			f.rename(".swap", "token")
		}},
		"in a new sub-folder": {root: "cards", file: "cards/x/y/a.yaml", save: func(f folder, text string) {
			f.must(os.RemoveAll(f.path("cards/x")))
			f.write("cards/x/y/a.yaml", text)
		}},
		"a replaced folder": {root: "cards", file: "cards/a.yaml", save: func(f folder, text string) {
			_ = os.Rename(f.path("cards"), f.path("before-"+text))
			f.write("next/a.yaml", text)
			f.rename("next", "cards")
		}},
		"a parent that was missing for a while": {root: "etc/cards", file: "etc/cards/a.yaml", save: func(f folder, text string) {
			f.must(os.RemoveAll(f.path("etc")))
			time.Sleep(2 * longestWait)
			f.write("etc/cards/a.yaml", text)
		}},
		"a repointed link above the root": {root: "current/cards", file: "current/cards/a.yaml", save: func(f folder, text string) {
			f.write(text+"/cards/a.yaml", text)
			f.link(text, "current")
		}},
		"the target of a linked card": {root: "cards", file: "cards/a.yaml", save: func(f folder, text string) {
			f.write("elsewhere/real", text)
			if text == "one" {
				f.link("../elsewhere/real", "cards/a.yaml")
			}
		}},
		"a Kubernetes swap in a folder":  {root: "cards", file: "cards/a.yaml", save: swapData},
		"a Kubernetes swap under a file": {root: "cards/a.yaml", file: "cards/a.yaml", save: swapData},
		"beside a card that never settles": {root: "cards", file: "cards/a.yaml", noise: "cards/b.yaml",
			save: func(f folder, text string) { f.write("cards/a.yaml", text) }},
		"beside a busy log": {root: "a.yaml", file: "a.yaml", noise: "log",
			save: func(f folder, text string) { f.write("a.yaml", text) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := folder{t, t.TempDir()}
			c.save(f, "one")
			if c.noise != "" {
				f.churn(c.noise)
			}
			var seen atomic.Value
			f.watch(func() Targets {
				text, _ := os.ReadFile(f.path(c.file))
				seen.Store(string(text))
				targets := Targets{Roots: []string{f.path(c.root)}}
				_ = filepath.WalkDir(f.path(c.root), func(path string, entry os.DirEntry, err error) error {
					if err == nil && entry.IsDir() {
						targets.Folders = append(targets.Folders, path)
					}
					return nil
				})
				return targets
			})
			f.await("one", func() bool { return seen.Load() == "one" })
			for _, text := range []string{"two", "three"} {
				time.Sleep(3 * settleTime) // past the second look that follows a new watch
				c.save(f, text)
				f.await(text, func() bool { return seen.Load() == text })
			}
		})
	}
}

func swapData(f folder, text string) {
	f.write("cards/.."+text+"/a.yaml", text)
	f.link(".."+text, "cards/..data")
	if text == "one" {
		f.link("..data/a.yaml", "cards/a.yaml")
	}
}

func TestReloadCanAskToBeCalledAgain(t *testing.T) {
	f := folder{t, t.TempDir()}
	var calls atomic.Int32
	f.watch(func() Targets {
		calls.Add(1)
		return Targets{Again: time.Millisecond}
	})
	f.await("five calls", func() bool { return calls.Load() >= 5 })
}

func TestLogsCauseNoReload(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	f := folder{t, dir}
	f.write("cards/a.yaml", "")
	watches := newWatchSet(slog.New(slog.DiscardHandler))
	defer watches.close()
	targets := Targets{Roots: []string{f.path("cards")}}
	watches.update(targets)
	watches.recordState()

	inside := fsnotify.Event{Name: f.path("cards/serve.log"), Op: fsnotify.Write}
	beside := fsnotify.Event{Name: f.path("serve.log"), Op: fsnotify.Write}
	if watches.concerns(inside) || watches.concerns(beside) {
		t.Error("a line in a log counts as a change")
	}
	if watches.mute(inside) || !watches.mute(beside) || len(watches.watcher.WatchList()) != 1 {
		t.Errorf("watching %v, want only the cards", watches.watcher.WatchList())
	}
	if added, complete := watches.update(targets); added || !complete || len(watches.watcher.WatchList()) != 2 {
		t.Errorf("after a reload: added %t, complete %t, watching %v", added, complete, watches.watcher.WatchList())
	}
}

func TestWhenAReloadComes(t *testing.T) {
	const pace, writes = 25 * time.Millisecond, 40
	for name, c := range map[string]struct {
		event func(i int64) (file string, size int64)
		want  time.Duration
	}{
		"a slow save is waited for":     {func(i int64) (string, int64) { return "a", i }, (writes-1)*pace + settleTime},
		"endless rewriting is not":      {func(int64) (string, int64) { return "a", 9 }, longestWait},
		"nor is one that is seen empty": {func(i int64) (string, int64) { return "a", 9 * (1 - i%2) }, longestWait},
		"nor is growth beside a change": {func(i int64) (string, int64) { return []string{"a", "b"}[min(i, 1)], i }, longestWait},
	} {
		synctest.Test(t, func(t *testing.T) {
			start, next := time.Now(), schedule{timer: time.NewTimer(time.Hour)}
			var came time.Time
			for i := int64(0); came.IsZero(); i++ {
				if i < writes {
					next.fileChanged(c.event(i))
				}
				select {
				case came = <-next.timer.C:
				case <-time.After(pace - time.Nanosecond):
					time.Sleep(time.Nanosecond)
				}
			}
			if got := came.Sub(start); got != c.want {
				t.Errorf("%s: after %s, want %s", name, got, c.want)
			}
		})
	}
}
