package exec

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hookcard/hookcard/cards"
)

// builder makes one load.
type builder struct {
	*load
	compiler *compiler
	previous *load
	reusable map[string]*compiled
	guessed  map[string]bool // the files that count as a base though nothing names them

	opening sync.Mutex // guards opened, inputs and firstLooks while files compile
	opened  map[string]bool
}

// build compiles the listed files, except those in reusable whose inputs are the same. It takes over inputs.
func (c *compiler) build(listing cards.Listing, inputs map[string]*input, previous *load, reusable map[string]*compiled) *load {
	b := builder{compiler: c, previous: previous, reusable: reusable, opened: map[string]bool{}, load: &load{
		listing: listing, inputs: inputs, firstLooks: map[string]snapshot{}, files: map[string]*compiled{}, builtAt: time.Now(),
	}}
	var cardFiles, foreign []string
	for i, file := range inParallel(listing.Files, func(path string) *cards.File { return b.open(path).parse() }) {
		if path := listing.Files[i]; file.Foreign && !listing.Named[path] {
			foreign = append(foreign, filepath.Clean(path))
		} else {
			cardFiles = append(cardFiles, filepath.Clean(path))
		}
	}
	b.findExtenders(cardFiles)
	b.compile(slices.DeleteFunc(slices.Clone(cardFiles), b.isBase))
	b.checkCircles(cardFiles)
	b.holdBackLostBases(cardFiles)
	b.collect(cardFiles, foreign)
	maps.DeleteFunc(b.inputs, func(key string, _ *input) bool { return !b.opened[key] })
	return b.load
}

// open returns the load's version of a file, and reads one that is new to it.
func (b *builder) open(path string) *input {
	b.opening.Lock()
	defer b.opening.Unlock()
	key := filepath.Clean(path)
	b.opened[key] = true
	if b.inputs[key] == nil {
		b.firstLooks[key] = takeSnapshot(path)
		b.inputs[key] = newInput(b.firstLooks[key].content, nil)
	}
	return b.inputs[key]
}

func (b *builder) compile(keys []string) {
	for i, file := range inParallel(keys, b.compileOrReuse) {
		b.files[keys[i]] = file
	}
}

func (b *builder) compileOrReuse(key string) *compiled {
	own := b.open(key)
	if old := b.reusable[key]; old != nil && !old.checkedOnly && old.own == own && b.areCurrent(old.bases) && b.areCurrent(old.uses) {
		return old
	}
	return b.compiler.compileFile(own, b.open)
}

func (b *builder) areCurrent(inputs map[string]*input) bool {
	for key, input := range inputs {
		if b.open(key) != input {
			return false
		}
	}
	return true
}

// collect joins what the files gave, in their order.
func (b *builder) collect(cardFiles, foreign []string) {
	used := map[string]bool{}
	for _, file := range b.files {
		for key := range file.uses {
			used[key] = true
		}
	}
	for _, key := range cardFiles {
		file := b.files[key]
		if used[key] && (file == nil || len(file.tools) == 0) { // such as a JSON key beside its card
			continue
		}
		b.paths = append(b.paths, b.inputs[key].path)
		b.problems = append(b.problems, b.problemsOf(key)...)
		if file != nil {
			b.tools = append(b.tools, file.tools...)
			b.secrets = append(b.secrets, file.secrets...)
		}
		if input := b.inputs[key]; input.parse().Err != nil && !input.served().IsEmpty() {
			b.stale = append(b.stale, input.path)
		}
		if b.isBase(key) {
			b.notes = append(b.notes, b.noteOnBase(key))
		}
	}
	skipped := slices.Concat(b.listing.Skipped, slices.DeleteFunc(foreign, func(key string) bool { return used[key] }))
	if len(skipped) > 0 {
		b.notes = append(b.notes, "skipped, as these are not cards: "+listSome(skipped))
	}
}

// listSome joins names for one line of output.
func listSome(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// allCores is read at the start, since a server may be on one core when a reload begins.
var allCores = runtime.GOMAXPROCS(0)

// inParallel returns the result of work for each item, in their order.
func inParallel[T, R any](items []T, work func(T) R) []R {
	results := make([]R, len(items))
	var group errgroup.Group
	group.SetLimit(allCores)
	for i, item := range items {
		group.Go(func() error {
			results[i] = work(item)
			return nil
		})
	}
	_ = group.Wait() // no task fails
	return results
}
