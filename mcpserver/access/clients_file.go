package access

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/cards/watch"
)

const (
	// revocationPoll shuts a client out within a second even on a mount that sends no events.
	revocationPoll = 500 * time.Millisecond
	// saveGrace is how long a file may be empty or missing in the middle of a save.
	saveGrace = 100 * time.Millisecond
)

// clientsFile loads the clients, and knows whether what it read has changed since.
type clientsFile struct {
	path      string
	getenv    func(string) string
	judge     func(variable string) credential.Verdict
	hasIssuer bool
	log       *slog.Logger
	read      map[string]fileVersion // the file and those of its ${file:…} values
	heldUntil time.Time              // zero unless the last entry waits for the file to be still
}

// fileVersion is what a file held. An edit within one clock tick leaves size and time as they were.
type fileVersion struct {
	text     string
	readable bool
}

func (f *clientsFile) readFile(path string) (string, error) {
	data, err := os.ReadFile(path)
	text := string(data)
	f.read[path] = fileVersion{text, err == nil}
	return text, err
}

func (f *clientsFile) changed() bool {
	for path, known := range f.read {
		if data, err := os.ReadFile(path); string(data) != known.text || known.readable != (err == nil) {
			return true
		}
	}
	return false
}

// load logs the warnings, and returns every fault in its error. Even then, the version that it returns is safe to serve.
func (f *clientsFile) load(previous *clients) (*clients, error) {
	f.read = map[string]fileVersion{}
	text, err := f.readFile(f.path)
	if err != nil {
		nobody := previous.successor()
		nobody.faults = 1
		return nobody, fmt.Errorf("--clients: %w", err)
	}
	reader := f.newReader(previous)
	listed := reader.read(f.path, []byte(text))
	var faults []error
	for _, problem := range reader.report.Sorted() {
		if problem.Warning {
			f.log.Warn(problem.Error())
		} else {
			faults = append(faults, problem)
		}
	}
	return listed, errors.Join(faults...)
}

func (f *clientsFile) newReader(previous *clients) *clientsReader {
	return &clientsReader{hasIssuer: f.hasIssuer, resolve: f.resolve, judge: f.judge, previous: previous}
}

// JudgeVariablesBy has judge say which of the clients' variables are credentials, in place of their names alone.
// The cards know better, but they load after the gate. Call it before anyone is admitted, and before Watch.
func (g *Gate) JudgeVariablesBy(judge func(variable string) credential.Verdict) {
	if f := g.file; f != nil {
		f.judge = judge
		g.clients.Store(f.newReader(g.clients.Load()).read(f.path, []byte(f.read[f.path].text)))
	}
}

func (f *clientsFile) resolve(reference template.Part) (string, error) {
	if reference.Kind != template.File {
		value := f.getenv(reference.Text)
		if value == "" {
			return "", fmt.Errorf("${%s} is not set; set it and restart, since the environment and the env file are read only at start-up", reference.Text)
		}
		return value, nil
	}
	path := reference.Text
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(f.path), path)
	}
	text, _ := f.readFile(path) // one that cannot be read gives no value
	decoded, _ := document.UTF8(path, []byte(text))
	value := strings.TrimRight(string(decoded), "\r\n")
	if value == "" {
		return "", fmt.Errorf("${file:%s} is empty or cannot be read; put the value in %s", reference.Text, path)
	}
	return value, nil
}

// Watch follows the clients file and the issuer's keys until ctx ends. It calls declare with the
// names of variables, before any client that has a new one is let in, and changed after each change.
func (g *Gate) Watch(ctx context.Context, declare func(variables []string), changed func()) {
	var watchers sync.WaitGroup
	if g.issuer != nil {
		watchers.Go(func() { g.issuer.refreshEvery(ctx, keysAge) })
	}
	if g.file != nil {
		watch.Run(ctx, g.options.Log, func() watch.Targets {
			holdIsOver := !g.file.heldUntil.IsZero() && time.Now().After(g.file.heldUntil)
			if holdIsOver || g.file.changed() {
				g.reload(declare)
				changed()
			}
			return watch.Targets{Roots: slices.Sorted(maps.Keys(g.file.read)), Again: revocationPoll}
		})
	}
	watchers.Wait()
}

// OnReload has listener called after each reload of the clients file. Call it before Watch.
func (g *Gate) OnReload(listener func()) { g.listeners = append(g.listeners, listener) }

func (g *Gate) reload(declare func(variables []string)) {
	previous := g.clients.Load()
	justSaved := g.file.changed()
	next, err := g.file.load(previous)
	if g.file.read[g.file.path].text == "" {
		time.Sleep(saveGrace)
		next, err = g.file.load(previous)
	}
	g.file.heldUntil = time.Time{}
	if justSaved && next.holdLastEntry(previous) {
		g.file.heldUntil = time.Now().Add(stillTime)
	}
	declare(g.variablesWith(next))
	g.clients.Store(next)

	log := g.options.Log.With("clients", len(next.admitted()))
	switch {
	case next.unparsed:
		log.Error("the clients file does not parse; until it does, only the clients that still stand in its text are let in, as they were", "error", err)
	case err != nil:
		log.Error("clients reloaded, and those with a fault are shut out", "error", err)
	default:
		log.Info("clients reloaded")
	}
	for _, listener := range g.listeners {
		listener()
	}
}
