// Package console is the page on which a person builds, tests and watches tools.
//
// It has no rule of its own about cards or calls: faults, previews and results are the Runner's.
// The page is the modules in web, served as they are; it talks to the handlers here in JSON.
package console

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec"
)

//go:embed web/*.html web/*.css web/*.js web/*.svg
var web embed.FS

// Options are what a Console works on.
type Options struct {
	// Runner has loaded Path and nothing else, and waits for every reply.
	Runner *exec.Runner
	Path   string
	// Variables is where the Runner looks up ${NAME}.
	Variables *Variables
	// StateDir holds the history. With "" there is none.
	StateDir string
	// Import turns a curl command or an API's description into cards.
	Import func(ctx context.Context, source []byte, options ImportOptions) (Imported, error)
	// Redact removes, in place, the credentials that a reply holds by their name or shape.
	Redact func(reply *document.Node)
	// EgressAllow is AGENT_EGRESS_ALLOW, which the page extends for someone whose destination is refused.
	EgressAllow string
	// Demo says that Path is the sample's, and is removed when the console stops.
	Demo bool
	// Mock says that the Runner answers every call from mocks.
	Mock bool
}

// ImportOptions are those of the importer's that the page offers.
type ImportOptions struct {
	Name    string // of the route
	BaseURL string
}

// Imported is what came of an import.
type Imported struct {
	Cards []*cards.Card
	Notes []string // what was left out, replaced or guessed
}

// Console serves the page to whoever has its link.
type Console struct {
	options  Options
	listener net.Listener
	gate     gate
	files    *workspace
	kept     keptCalls

	started string // tells this process's revisions from an earlier one's
	reloads atomic.Int64
	current struct {
		sync.Mutex
		*catalog
	}
}

// Listen returns a Console on an address, which must be on loopback.
func Listen(address string, options Options) (*Console, error) {
	listener, err := listenOnLoopback(address)
	if err != nil {
		return nil, err
	}
	files, err := newWorkspace(options.Path, loadKey(options.StateDir))
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	c := &Console{options: options, listener: listener, gate: newGate(listener.Addr()), files: files, started: rand.Text()}
	c.current.catalog = new(catalog)
	options.Runner.OnReload(func() {
		c.reloads.Add(1)
		go c.catalog() // so that the credentials of every version that is served are known
	})
	return c, nil
}

// loadKey keeps one key across restarts, so that a page that stayed open can still save what it holds.
func loadKey(dir string) []byte {
	key := []byte(rand.Text())
	if dir == "" {
		return key
	}
	path := filepath.Join(dir, "console.key")
	if saved, _ := os.ReadFile(path); len(saved) == len(key) {
		return saved
	}
	// Without the file, such a page only gets a conflict to resolve.
	_ = errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(path, key, 0o600))
	return key
}

// Link is the address that lets a browser in.
func (c *Console) Link() string {
	return "http://" + c.listener.Addr().String() + "/?token=" + c.gate.token
}

// Serve answers until ctx ends, and then lets the writes and saves in flight finish.
func (c *Console) Serve(ctx context.Context) error {
	go c.catalog() // so that the first page does not wait for it
	server := &http.Server{
		Handler: c.gate.guard(c.routes()), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(c.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}

func (c *Console) routes() http.Handler {
	mux := http.NewServeMux()
	page, _ := fs.Sub(web, "web") // the name is valid
	mux.Handle("GET /", http.FileServerFS(page))
	for name, handler := range map[string]http.Handler{
		"revision": answer(c, func(context.Context, struct{}) (string, error) { return c.revision(), nil }),
		"catalog":  answer(c, c.listTools),
		"tool":     answer(c, c.showTool),
		"variable": answer(c, c.setVariable),
		"preview":  answer(c, c.preview),
		"call":     answer(c, c.call),
		"body":     answer(c, c.showBody),
		"mock":     answer(c, c.mockBody),
		"reshape":  answer(c, c.reshape),
		"search":   answer(c, c.search),
		"history":  answer(c, c.history),
		"usage":    answer(c, c.usage),
		"fields":   answer(c, formFields),
		"open":     answer(c, c.open),
		"check":    answer(c, c.check),
		"edit":     answer(c, c.edit),
		"save":     answer(c, c.save),
		"compare":  answer(c, compare),
		"create":   answer(c, c.create),
	} {
		mux.Handle("POST /api/"+name, handler)
	}
	return mux
}

func (c *Console) revision() string { return c.started + strconv.FormatInt(c.reloads.Load(), 10) }

// maxRequestBytes holds the largest card with its escapes.
const maxRequestBytes = 3 * cards.MaxFileBytes

// preMasked is an answer that holds a file's text, which redacting would damage.
type preMasked interface{ preMasked() }

// answer serves a function. As a last defence, it removes from the answer every credential that a card holds.
func answer[In, Out any](c *Console, handle func(context.Context, In) (Out, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var (
			in     In
			out    any
			status = http.StatusOK
		)
		err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, maxRequestBytes), &in)
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			err = fmt.Errorf("the text is over the limit of %d MiB; use hookcard import for it", maxRequestBytes>>20)
		} else if err == nil {
			out, err = handle(r.Context(), in)
		}
		if err != nil {
			status = http.StatusBadRequest
			out = map[string]string{"error": err.Error()}
		}
		body, err := json.Marshal(out, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
		if err != nil {
			http.Error(w, "The answer cannot be written as JSON.", http.StatusInternalServerError)
			return
		}
		if _, masked := out.(preMasked); !masked {
			body = c.catalog().redactor.Redact(body)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write(body) // the page has gone
	})
}
