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
	fastPoll    = 100 * time.Millisecond // stands in for a watch that is muted or was refused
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
			watches.stamp()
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
	timer  *time.Timer
	latest time.Time // zero until something changes

	// While all that happens is that one file grows, it is being written slowly, and is waited for.
	file      string
	size      int64
	otherNews bool
}

func (s *schedule) fileChanged(path string, size int64) {
	if s.file != "" && (path != s.file || size < s.size) {
		s.otherNews = true
	}
	if !s.otherNews && size > s.size {
		s.latest = time.Time{}
	}
	s.file, s.size = path, size
	s.settle()
}

func (s *schedule) changed() {
	s.otherNews = true
	s.settle()
}

func (s *schedule) settle() {
	if s.latest.IsZero() {
		s.latest = time.Now().Add(longestWait)
	}
	s.timer.Reset(min(settleTime, time.Until(s.latest)))
}

// restart is called after a reload. A promised one is not put off for a growing file.
func (s *schedule) restart(wait time.Duration, promised bool) {
	*s = schedule{timer: s.timer, otherNews: promised}
	s.timer.Reset(wait)
}

func sizeOf(path string) int64 {
	if info := stat(path); info != nil {
		return info.Size()
	}
	return 0
}
