// Package watch decides when files are worth reading again.
package watch

import (
	"context"
	"log/slog"
	"time"
)

const (
	settleTime  = 50 * time.Millisecond  // without an event for this long, a save is over
	longestWait = 180 * time.Millisecond // a file that never settles must not hold the others back
	slowPoll    = 2 * time.Second        // network and container mounts may send no events
	fastPoll    = 100 * time.Millisecond // replaces a watch that is muted or was refused
)

// Targets says what to watch until the next reload.
type Targets struct {
	Roots   []string      // files and folders, which may be missing or be replaced
	Folders []string      // every folder below the roots
	Again   time.Duration // when positive, reload is called again this soon
}

// Run calls reload at once, whenever files have stopped changing, and on a slow poll, until ctx
// ends. Calls never overlap. reload must find out by itself, and cheaply, whether anything changed.
func Run(ctx context.Context, log *slog.Logger, reload func() Targets) {
	run(ctx, log, reload, slowPoll)
}

func run(ctx context.Context, log *slog.Logger, reload func() Targets, poll time.Duration) {
	watches := newWatchSet(log)
	defer watches.close()
	next := schedule{timer: time.NewTimer(0)}
	defer next.timer.Stop()
	var checkMuted <-chan time.Time

	for {
		select {
		case <-ctx.Done():
			return
		case event := <-watches.events:
			if watches.concerns(event) {
				next.fileChanged(event.Name, sizeOf(event.Name))
			} else if watches.mute(event) && checkMuted == nil {
				checkMuted = time.After(0)
			}
		case err := <-watches.errors:
			log.Debug("file events were lost", "error", err)
			next.changed()
		case <-checkMuted:
			checkMuted = nil
			if watches.mutedChanged() {
				next.changed()
			}
			if len(watches.muted) > 0 {
				checkMuted = time.After(fastPoll)
			}
		case <-next.timer.C:
			watches.recordState()
			targets := reload()
			wait := poll
			added, complete := watches.update(targets)
			if !complete {
				wait = 2 * fastPoll
			}
			if added { // a file may have come between the reading and the watch
				wait = settleTime
			}
			if targets.Again > 0 {
				wait = min(wait, targets.Again)
			}
			next.restart(wait, targets.Again > 0)
		}
	}
}

// schedule times the next reload.
type schedule struct {
	timer    *time.Timer
	deadline time.Time // for the next reload; zero until something changes

	// A file that grows while nothing else changes is being written slowly, so the deadline moves with it.
	file         string
	size         int64
	otherChanges bool
}

func (s *schedule) fileChanged(path string, size int64) {
	if s.file != "" && (path != s.file || size < s.size) {
		s.otherChanges = true
	}
	if !s.otherChanges && size > s.size {
		s.deadline = time.Time{}
	}
	s.file = path
	s.size = size
	s.delayReload()
}

func (s *schedule) changed() {
	s.otherChanges = true
	s.delayReload()
}

func (s *schedule) delayReload() {
	if s.deadline.IsZero() {
		s.deadline = time.Now().Add(longestWait)
	}
	s.timer.Reset(min(settleTime, time.Until(s.deadline)))
}

// restart is called after a reload. When the next one was asked for, a growing file does not delay it.
func (s *schedule) restart(wait time.Duration, requested bool) {
	*s = schedule{timer: s.timer, otherChanges: requested}
	s.timer.Reset(wait)
}

func sizeOf(path string) int64 {
	if info := stat(path); info != nil {
		return info.Size()
	}
	return 0
}
