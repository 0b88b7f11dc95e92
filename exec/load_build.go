package exec

import (
	"cmp"
	"fmt"
	"maps"
	"os"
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
	reusable map[string]*compiled
	guessed  map[string]bool // the files that count as a base only for a path that leads nowhere

	opening sync.Mutex // guards opened, inputs and firstLooks while files compile
	opened  map[string]bool
}

// build compiles the listed files, except those in reusable whose inputs are the same. It takes over inputs.
func (c *compiler) build(listing cards.Listing, inputs map[string]*input, reusable map[string]*compiled) *load {
	b := builder{compiler: c, reusable: reusable, opened: map[string]bool{}, load: &load{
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

func (b *builder) isBase(key string) bool { return len(b.extenders[key]) > 0 }

// findExtenders finds the card files that others name as their base, also by way of files that are not listed.
func (b *builder) findExtenders(cardFiles []string) {
	b.extenders = map[string][]string{}
	b.guessed = map[string]bool{}
	meant := map[string]string{} // from a base's path to the file that it means
	queue := slices.Clone(cardFiles)
	for len(queue) > 0 {
		extender := queue[0]
		queue = queue[1:]
		for _, base := range b.open(extender).bases() {
			if meant[base] == "" {
				listed := b.listedAs(base, cardFiles)
				meant[base] = cmp.Or(listed, base)
				if listed == "" && cards.IsCardFile(base) && !b.open(base).parse().IsMissing() {
					queue = append(queue, base)
				}
			}
			if meant[base] != extender {
				b.extenders[meant[base]] = append(b.extenders[meant[base]], extender)
			}
		}
	}
}

// listedAs returns the card file that a base's path means, or "". For a path that leads nowhere, that is the file
// for which it is probably a typo, since that would otherwise be served whole.
func (b *builder) listedAs(base string, cardFiles []string) string {
	if slices.Contains(cardFiles, base) {
		return base
	}
	info, err := os.Stat(base)
	if err != nil {
		candidates := slices.DeleteFunc(slices.Clone(cardFiles), func(key string) bool { return len(b.open(key).bases()) > 0 })
		probable := cards.ProbableBase(base, candidates)
		b.guessed[probable] = true
		return probable
	}
	for _, key := range cardFiles {
		if other, err := os.Stat(key); err == nil && os.SameFile(info, other) {
			return key
		}
	}
	return ""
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

// checkCircles finds the faults of files that extend each other in a circle. Each is a base, so none is compiled otherwise.
func (b *builder) checkCircles(cardFiles []string) {
	for _, key := range cardFiles {
		if slices.Contains(b.allExtenders(key), key) {
			file := b.compiler.compileFile(b.open(key), b.open)
			file.tools = nil
			file.checkedOnly = true
			b.files[key] = file
		}
	}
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

func (b *builder) noteOnBase(key string) string {
	role := "is the base"
	if b.guessed[key] {
		role = "may be the missing base"
	}
	return fmt.Sprintf("%s is not served by itself, as it %s of %s", b.inputs[key].path, role, listSome(b.extenders[key]))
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
