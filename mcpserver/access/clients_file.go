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

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/cards/watch"
)

// revocationPoll shuts a client out within a second even on a mount that sends no events.
const revocationPoll = 500 * time.Millisecond

// clientsFile loads the clients, and knows whether what it read has changed since.
type clientsFile struct {
	path      string
	getenv    func(string) string
	hasIssuer bool
	log       *slog.Logger
	read      map[string]fileVersion // the file and those of its ${file:…} values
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

// load logs the warnings, and returns every fault in its error.
func (f *clientsFile) load() (*clients, error) {
	f.read = map[string]fileVersion{}
	text, err := f.readFile(f.path)
	if err != nil {
		return nil, fmt.Errorf("--clients: %w", err)
	}
	var report document.Report
	listed := clientsReader{report: &report, hasIssuer: f.hasIssuer, resolve: f.resolve}.read(f.path, []byte(text))
	var faults []error
	for _, problem := range report.Sorted() {
		if problem.Warning {
			f.log.Warn(problem.Error())
		} else {
			faults = append(faults, problem)
		}
	}
	return listed, errors.Join(faults...)
}

func (f *clientsFile) resolve(reference template.Part) (string, error) {
	var value string
	name := reference.Text
	if reference.Kind == template.File {
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(f.path), path)
		}
		text, _ := f.readFile(path) // one that cannot be read is not set
		decoded, _ := document.UTF8(path, []byte(text))
		name, value = "file:"+name, strings.TrimRight(string(decoded), "\r\n")
	} else {
		value = f.getenv(name)
	}
	if value == "" {
		return "", fmt.Errorf("${%s} is not set", name)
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
			if g.file.changed() && g.reload(declare) {
				changed()
			}
			return watch.Targets{Roots: slices.Sorted(maps.Keys(g.file.read)), Again: revocationPoll}
		})
	}
	watchers.Wait()
}

func (g *Gate) reload(declare func(variables []string)) (ok bool) {
	next, err := g.file.load()
	if err != nil {
		g.options.Log.Error("the clients file is broken, so its last good version stays", "error", err)
		return false
	}
	declare(g.variablesWith(g.clients.Load(), next))
	g.clients.Store(next)
	declare(g.Variables())
	g.options.Log.Info("clients reloaded", "clients", len(next.byKey)+len(next.byClaims))
	return true
}
