package exec

import (
	"context"
	"slices"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/watch"
)

// Watch reloads the cards as they are saved, until ctx ends. It waits for a save that may not be over.
func (r *Runner) Watch(ctx context.Context) {
	watch.Run(ctx, r.options.Log, func() watch.Targets { return r.reload(true) })
}

// Reload makes the cards on disk live now. Calls in flight finish on the old ones.
func (r *Runner) Reload() { r.reload(false) }

func (r *Runner) reload(debounce bool) watch.Targets {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	scan := r.loader.scan(debounce)
	if scan.changed {
		if scan.err != nil {
			r.options.Log.Warn("some cards are gone", "error", scan.err)
		}
		r.swap()
	}
	return scan.watch
}

// SetCallerVariables replaces [Sources.CallerVariables].
func (r *Runner) SetCallerVariables(names []string) {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	names = slices.Sorted(slices.Values(names))
	if !slices.Equal(names, slices.Sorted(slices.Values(r.loader.CallerVariables))) {
		r.loader.CallerVariables = names
		r.loader.recompile()
		r.swap()
	}
}

// Recompile reads every ${NAME} again, for a [Sources.Getenv] whose answers have changed.
func (r *Runner) Recompile() {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	r.loader.recompile()
	r.swap()
}

// OnReload has listener called after each reload. It must not itself reload.
func (r *Runner) OnReload(listener func()) {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	r.listeners = append(r.listeners, listener)
}

// publish serves the loader's current load. Its credentials are known before any call can use them.
func (r *Runner) publish() *catalog {
	r.secrets.addConfigured(r.loader.current.secrets)
	next := newCatalog(r.loader.current, &r.options)
	r.secrets.addConfigured(next.secretsAmong(r.options.Variables))
	r.catalog.Store(next)
	return next
}

// swap is publish for a reload, which is logged and announced.
func (r *Runner) swap() {
	previous := r.catalog.Load()
	next := r.publish()
	for _, path := range onlyNew(next.load.stale, previous.load.stale) {
		r.options.Log.Warn("the file no longer parses, so its last good version is still served", "file", path)
	}
	r.log(onlyNew(next.load.notes, previous.load.notes), onlyNew(next.problems, previous.problems))
	r.options.Log.Info("cards reloaded", "tools", len(next.whole.Tools))
	for _, listener := range r.listeners {
		listener()
	}
}

// onlyNew returns the items of now that before lacks.
func onlyNew[T comparable](now, before []T) []T {
	known := make(map[T]bool, len(before))
	for _, item := range before {
		known[item] = true
	}
	return slices.DeleteFunc(slices.Clone(now), func(item T) bool { return known[item] })
}

// LogProblems logs the present notes, faults and warnings. A reload logs the new ones by itself.
func (r *Runner) LogProblems() { r.log(r.Notes(), r.Problems()) }

func (r *Runner) log(notes []string, problems []document.Problem) {
	for _, note := range notes {
		r.options.Log.Info(note)
	}
	for _, problem := range problems {
		if problem.Warning {
			r.options.Log.Warn(problem.Error())
		} else {
			r.options.Log.Error(problem.Error())
		}
	}
}

// CheckFile returns the problems that a card file would have if it held this text. It changes nothing.
// path is spelled as in [Runner.Files], or is that of a file to come. All are placed in that file:
// a fault in its base, or in a card that extends it, has its own place in the message.
func (r *Runner) CheckFile(path string, text []byte) []document.Problem {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	draft := r.loader.draft(path, text)
	var report document.Report
	for _, problem := range newCatalog(draft, &r.options).problems {
		if problem.File == path {
			report.Add(problem)
		}
	}
	report.Add(draft.faultsAround(path)...)
	return report.Sorted()
}
