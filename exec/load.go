package exec

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

// input is the version of a file that a load uses: a card, a base, a secret or a certificate.
type input struct {
	*content
	lastGood *cards.File // outlasts a text that does not parse
}

// newInput returns the version that follows previous, which may be nil.
func newInput(content *content, previous *input) *input {
	next := &input{content: content}
	if previous == nil {
		return next
	}
	if good := previous.served(); good.Err == nil {
		next.lastGood = good
	}
	return next
}

// served returns the file's text or, if that does not parse, the last one that did.
func (in *input) served() *cards.File {
	if file := in.parse(); file.Err == nil || in.lastGood == nil {
		return file
	}
	return in.lastGood
}

// bases returns the files that this one extends, in its text or in the version that is served.
func (in *input) bases() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(in.parse().Bases, in.served().Bases))))
}

// load is the outcome of compiling one version of every file. It does not change. Its maps go by clean paths.
type load struct {
	listing    cards.Listing
	inputs     map[string]*input   // every file that was read
	firstLooks map[string]snapshot // those of them that were not known before
	files      map[string]*compiled
	extenders  map[string][]string // for each base, the files that name it
	builtAt    time.Time

	paths    []string // of the card files, bases included
	tools    []*Tool
	secrets  []wire.Secret
	problems []document.Problem
	notes    []string // of what was found and is not served
	stale    []string // the files whose last good version is served
}

// isOf reports whether building from these would give the same load.
func (l *load) isOf(listing cards.Listing, inputs map[string]*input) bool {
	return l.inputs != nil && maps.Equal(l.inputs, inputs) &&
		slices.Equal(l.listing.Files, listing.Files) && slices.Equal(l.listing.Skipped, listing.Skipped)
}

// allExtenders returns the files that extend this one, directly or through others.
func (l *load) allExtenders(key string) []string {
	found := map[string]bool{}
	queue := slices.Clone(l.extenders[key])
	for len(queue) > 0 {
		extender := queue[0]
		queue = queue[1:]
		if !found[extender] {
			found[extender] = true
			queue = append(queue, l.extenders[extender]...)
		}
	}
	return slices.Collect(maps.Keys(found))
}

// problemsOf returns the problems of a card file and its bases. For a text that does not parse that is the only one,
// as the lines of its last good version are no longer there.
func (l *load) problemsOf(key string) []document.Problem {
	var problems []document.Problem
	texts := []*input{l.inputs[key]}
	if file := l.files[key]; file != nil {
		problems = slices.Clone(file.problems)
		texts = slices.AppendSeq(texts, maps.Values(file.bases))
	}
	for i, text := range texts {
		isMissingBase := i > 0 && text.parse().IsMissing() // reported where it is named
		if text.parse().Err != nil && !isMissingBase {
			problems = slices.DeleteFunc(problems, func(problem document.Problem) bool { return problem.File == text.path })
			problems = append(problems, text.parse().Fault())
		}
	}
	return problems
}

// faultsAround returns the faults that stand in a file's bases, or in the cards that extend it, placed in the file itself.
func (l *load) faultsAround(path string) []document.Problem {
	own := filepath.Clean(path)
	at := l.inputs[own].parse().ExtendsAt()
	var faults []document.Problem
	for key, file := range l.files {
		if key != own && file.bases[own] == nil {
			continue
		}
		for _, problem := range l.problemsOf(key) {
			if !problem.Warning && problem.File != path {
				faults = append(faults, document.Problem{Position: at, Message: problem.Error()})
			}
		}
	}
	return faults
}
