package exec_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/egress"
)

const token = "tok_9f8e7d6c5b4a"

// fixture is a folder of cards, and an API on loopback that echoes the Authorization header.
// Requests below /held wait for release.
type fixture struct {
	*testing.T
	*exec.Runner
	dir     string
	url     string
	release func()

	mu       sync.Mutex
	requests []string
	records  []exec.Record
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, dir: t.TempDir()}
	held := make(chan struct{})
	f.release = sync.OnceFunc(func() { close(held) })
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		f.requests = append(f.requests, r.Method+" "+r.URL.RequestURI())
		f.mu.Unlock()
		if strings.HasPrefix(r.URL.Path, "/held") {
			select {
			case <-held:
			case <-r.Context().Done():
			}
		}
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/long" {
			_, _ = w.Write([]byte(`{"items":[` + strings.Repeat(`"filler",`, 5000) + `"last"]}`))
			return
		}
		_, _ = w.Write([]byte(`"` + r.URL.Path + r.Header.Get("Authorization") + `"`))
	}))
	t.Cleanup(api.Close)
	t.Cleanup(f.release)
	f.url = api.URL
	return f
}

// card returns a card of these routes. Each argument is the inside of a YAML flow mapping.
func (f *fixture) card(config string, routes ...string) string {
	return "config: {baseUrl: '" + f.url + "', routes: [{description: d, whenToUse: w, " +
		strings.Join(routes, "},\n  {description: d, whenToUse: w, ") + "}], " + config + "}"
}

func (f *fixture) write(name, text string) {
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o600); err != nil {
		f.Error(err)
	}
}

func (f *fixture) start(options exec.Options, card string) {
	f.write("card.yaml", card)
	guard, err := egress.New(egress.Options{Allow: "127.0.0.1"})
	if err != nil {
		f.Fatal(err)
	}
	options.Paths, options.Guard, options.Observers = []string{f.dir}, guard, []exec.Observer{f}
	if f.Runner, err = exec.New(options); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) Started(ctx context.Context, _ string, _ http.Header) context.Context { return ctx }

func (f *fixture) Finished(_ context.Context, record *exec.Record) {
	f.mu.Lock()
	defer f.mu.Unlock()
	kept := *record
	kept.Arguments, kept.Result = []byte(string(record.Arguments)), []byte(string(record.Result))
	f.records = append(f.records, kept)
}

func (f *fixture) sent() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return strings.Join(f.requests, ", ")
}

func (f *fixture) prepare(caller *exec.Caller, tool, arguments string) *exec.Call {
	f.Helper()
	call, err := f.Prepare(caller, tool, []byte(arguments))
	if err != nil {
		f.Fatal(err)
	}
	return call
}

func (f *fixture) do(call *exec.Call) string { return string(f.Do(f.Context(), call).Text) }

// call returns the result's text, or the error for an unknown tool.
func (f *fixture) call(caller *exec.Caller, tool, arguments string) string {
	call, err := f.Prepare(caller, tool, []byte(arguments))
	if err != nil {
		return err.Error()
	}
	return f.do(call)
}

func (f *fixture) listed(caller *exec.Caller) string {
	var names []string
	for _, tool := range f.Tools(caller).Listed {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

func (f *fixture) equal(got, want string) {
	f.Helper()
	if got != want {
		f.Errorf("got %.500q; want %q", got, want)
	}
}

func (f *fixture) has(got string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			f.Errorf("%.500q lacks %q", got, part)
		}
	}
}

func (f *fixture) eventually(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatal("never saw", what)
		}
	}
}
