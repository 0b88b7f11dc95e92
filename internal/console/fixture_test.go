package console

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/history"
)

const shop = `name: Shop
config:
  baseUrl: API
  routes:
    - name: read # a comment
      path: /read
    - name: write
      method: POST
      parameters: [{name: n}]
`

// fixture is a console on a folder of its own, with a client that has opened the link.
type fixture struct {
	*testing.T
	*Console
	dir, origin string
	client      *http.Client
	log         *history.Log
	received    atomic.Int64
	answers     bytes.Buffer // all that the console has said
}

// start opens the folder, or the file of this name in it. API in a card is a server that echoes each request.
func start(t *testing.T, name string, files map[string]string) *fixture {
	f := &fixture{T: t, dir: filepath.Join(t.TempDir(), "cards")}
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.received.Add(1)
		w.Header().Set("X-Echo", r.URL.String())
		if r.URL.Path == "/large" {
			_, _ = w.Write(bytes.Repeat([]byte("é."), 1<<20))
		}
		_ = r.Write(w)
	}))
	t.Cleanup(api.Close)
	must(t, os.Mkdir(f.dir, 0o700))
	for name, text := range files {
		f.writeFile(name, strings.ReplaceAll(text, "API", api.URL))
	}

	options := Options{Path: filepath.Join(f.dir, name), Variables: new(Variables), StateDir: t.TempDir(), Import: importCurl}
	guard, err := egress.New(egress.Options{Allow: api.Listener.Addr().String()})
	must(t, err)
	f.log = history.Open(options.StateDir, history.Options{})
	t.Cleanup(f.log.Close)
	options.Runner, err = exec.New(exec.Options{
		Sources: exec.Sources{Paths: []string{options.Path}, Getenv: options.Variables.Getenv},
		Guard:   guard, Blocking: true, Observers: []exec.Observer{f.log},
	})
	must(t, err)
	f.Console, err = Listen("0", options)
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- f.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		must(t, <-served)
	})

	jar, _ := cookiejar.New(nil)
	f.client = &http.Client{Jar: jar}
	f.origin = "http://" + f.listener.Addr().String()
	page, err := f.client.Get(f.Link())
	must(t, err)
	must(t, page.Body.Close())
	return f
}

// importCurl stands in for the importer, which only the command joins to the console.
func importCurl(context.Context, []byte, ImportOptions) (Imported, error) {
	card := &cards.Card{Config: cards.Config{BaseURL: "https://api.example.com", Routes: []cards.Route{{Path: "/a"}}}}
	return Imported{Cards: []*cards.Card{card}}, nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) writeFile(name, text string) {
	must(f.T, os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o600))
}

func (f *fixture) readFile(name string) string {
	text, err := os.ReadFile(filepath.Join(f.dir, name))
	must(f.T, err)
	return string(text)
}

// try returns a handler's answer, or else its refusal.
func try[Out, In any](f *fixture, name string, in In) (out Out, refusal string) {
	f.Helper()
	body, err := json.Marshal(in)
	must(f.T, err)
	response, err := f.client.Post(f.origin+"/api/"+name, "application/json", bytes.NewReader(body))
	must(f.T, err)
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	must(f.T, err)
	f.answers.Write(body)
	if response.StatusCode != http.StatusOK {
		return out, string(body)
	}
	must(f.T, json.Unmarshal(body, &out))
	return out, ""
}

func post[Out, In any](f *fixture, name string, in In) Out {
	f.Helper()
	out, refusal := try[Out](f, name, in)
	if refusal != "" {
		f.Fatalf("%s: %s", name, refusal)
	}
	return out
}

func (d draft) request() draftRequest {
	return draftRequest{File: d.File, Version: d.Version, Text: d.Text}
}
