package mcpserver

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/egress"
)

const (
	// patience only bounds a failure.
	patience = 30 * time.Second

	legacy = "2025-06-18"
	modern = "2026-07-28"

	asks = `{"elicitation":{}}`
	yes  = `{"action":"accept","content":{"approve":true}}`

	routes = `
    - {name: echo, description: Repeats a value., method: POST, path: /echo, parameters: [{name: value, type: any}]}
    - {name: wait, description: Takes its time., path: /wait}
    - {name: media, description: Fetches a picture., path: /media, responseType: file, parameters: [{name: type, in: query}]}
    - {name: refund, description: Returns money., method: POST, path: /echo, requireApproval: true, parameters: [{name: amount, type: number}]}
`
)

// fixture is a Server over a card, and the API behind it.
type fixture struct {
	*Server
	t        testing.TB
	api      *httptest.Server
	dir      string
	requests atomic.Int32
	// A request to /wait reports on arrived, and ends on release, or reports on aborted.
	arrived, aborted chan struct{}
	release          func()
}

// setup configures a fixture's Server, and its Runner.
type setup struct {
	Options
	search bool
}

func newFixture(t testing.TB, o setup, routes string, callerVariables ...string) *fixture {
	t.Helper()
	released := make(chan struct{})
	f := &fixture{t: t, dir: t.TempDir(), arrived: make(chan struct{}, 1000), aborted: make(chan struct{}, 1000), release: sync.OnceFunc(func() { close(released) })}
	f.api = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.requests.Add(1)
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/plain")
		switch r.URL.Path {
		case "/echo":
			_, _ = w.Write(body)
		case "/wait":
			f.arrived <- struct{}{}
			select {
			case <-released:
				fmt.Fprint(w, "done")
			case <-r.Context().Done():
				f.aborted <- struct{}{}
			}
		case "/media":
			w.Header().Set("Content-Type", r.FormValue("type"))
			if r.FormValue("type") == "image/gif" {
				fmt.Fprint(w, "GIF89a")
			}
			_, _ = w.Write([]byte{0, 1, 2})
		default:
			fmt.Fprint(w, r.URL.Path, " ", strings.ToUpper(r.Header.Get("Authorization"))) // in capitals, or it would be redacted
		}
	}))
	t.Cleanup(f.api.Close)
	f.writeCard(routes)
	guard, err := egress.New(egress.Options{Allow: "127.0.0.1", Getenv: noEnvironment})
	if err != nil {
		t.Fatal(err)
	}
	runner, err := exec.New(exec.Options{Guard: guard, Scope: exec.Scope{Search: o.search}, Sources: exec.Sources{
		Paths: []string{filepath.Join(f.dir, "card.yaml")}, Getenv: noEnvironment, CallerVariables: callerVariables,
	}})
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range runner.Problems() {
		if !problem.Warning {
			t.Fatal(problem)
		}
	}
	t.Cleanup(runner.Close)
	f.Server = New(runner, o.Options)
	return f
}

func noEnvironment(string) string { return "" }

func (f *fixture) write(name, text string) string {
	path := filepath.Join(f.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		f.t.Fatal(err)
	}
	return path
}

func (f *fixture) writeCard(routes string) {
	f.write("card.yaml", "name: Test\nconfig:\n  baseUrl: "+f.api.URL+"\n  responseFormat: compact\n  routes:"+routes)
}

func (f *fixture) reload(routes string) {
	f.writeCard(routes)
	f.runner.Reload()
}

// onEveryPath runs a test in both eras on both transports.
func onEveryPath(t *testing.T, o setup, routes string, test func(t *testing.T, f *fixture, connect func(capabilities string) *client)) {
	for _, revision := range []string{legacy, modern} {
		t.Run("stdio "+revision, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, o, routes)
			test(t, f, func(capabilities string) *client { return f.stdio().begin(revision, capabilities) })
		})
		t.Run("http "+revision, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, o, routes)
			s := f.serve(HTTPOptions{})
			test(t, f, func(capabilities string) *client { return s.client().begin(revision, capabilities).client })
		})
	}
}

func await[T any](t testing.TB, channel <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-channel:
	case <-time.After(patience):
		t.Fatal("nothing came")
	}
	return value
}

func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for began := time.Now(); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func same[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %.300s, want %.300s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func has(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.500s", part, text)
		}
	}
}

func lacks(t testing.TB, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("%q appears in %.500s", part, text)
	}
}
