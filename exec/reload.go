package exec

import (
	"context"
	"maps"
	"slices"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/watch"
	"github.com/hookcard/hookcard/exec/wire"
)

// Watch reloads the cards as they are saved, until ctx ends.
func (r *Runner) Watch(ctx context.Context) {
	watch.Run(ctx, r.options.Log, func() watch.Targets { return r.reload(true) })
}

// Reload makes the cards on disk live now. Calls in flight finish on the old ones.
func (r *Runner) Reload() { r.reload(false) }

func (r *Runner) reload(patient bool) watch.Targets {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	before := r.loader.files
	scan := r.loader.scan(patient)
	if scan.changed {
		if scan.err != nil {
			r.options.Log.Warn("some cards are gone", "error", scan.err)
		}
		r.logKept(before)
		r.swap()
	}
	roots := slices.Clone(r.loader.Paths)
	for _, file := range r.loader.files {
		roots = slices.AppendSeq(roots, maps.Keys(file.uses))
	}
	slices.Sort(roots)
	return watch.Targets{Roots: slices.Compact(roots), Folders: scan.folders, Again: scan.again}
}

func (r *Runner) logKept(before []*cardFile) {
	for _, file := range r.loader.files {
		if file.broken != nil && len(file.tools) > 0 && !slices.Contains(before, file) {
			r.options.Log.Warn("the file no longer parses, so its last good version is still served", "file", file.path)
		}
	}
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

// AddSecrets has every later call redact these credentials too, such as those of callers.
func (r *Runner) AddSecrets(secrets ...wire.Secret) {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	current := r.catalog.Load()
	if redactor := current.redactor.With(secrets...); redactor != current.redactor {
		r.swapWith(redactor)
	}
}

// OnReload has listener called after each reload. It must not itself reload.
func (r *Runner) OnReload(listener func(bool)) {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	r.listeners = append(r.listeners, listener)
}

func (r *Runner) swap() { r.swapWith(r.catalog.Load().redactor) }

func (r *Runner) swapWith(redactor *wire.Redactor) {
	previous := r.catalog.Load()
	next := newCatalog(r.loader.files, &r.options, redactor)
	r.catalog.Store(next)
	known := make(map[document.Problem]bool, len(previous.problems))
	for _, problem := range previous.problems {
		known[problem] = true
	}
	r.logProblems(slices.DeleteFunc(slices.Clone(next.problems), func(problem document.Problem) bool { return known[problem] }))
	r.options.Log.Info("cards reloaded", "tools", len(next.whole.Tools))
	for _, listener := range r.listeners {
		listener(true)
	}
}

// LogProblems logs the present faults and warnings. A reload logs the new ones by itself.
func (r *Runner) LogProblems() { r.logProblems(r.Problems()) }

func (r *Runner) logProblems(problems []document.Problem) {
	for _, problem := range problems {
		if problem.Warning {
			r.options.Log.Warn(problem.Error())
		} else {
			r.options.Log.Error(problem.Error())
		}
	}
}

// CheckFile returns the problems that a card file would have if it held this text. It changes nothing.
// path is spelled as in [Runner.Files], or is that of a file to come.
func (r *Runner) CheckFile(path string, text []byte) []document.Problem {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	files := slices.DeleteFunc(slices.Clone(r.loader.files), func(file *cardFile) bool { return file.path == path })
	files = append(files, r.loader.load(&snapshot{path: path, data: text}, nil))
	return slices.DeleteFunc(newCatalog(files, &r.options, nil).problems, func(problem document.Problem) bool { return problem.File != path })
}
