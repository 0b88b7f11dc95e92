package send

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/wire"
)

// api records each request and answers from a script whose last entry repeats.
type api struct {
	*httptest.Server
	mu       sync.Mutex
	script   []http.HandlerFunc
	received []received
}

type received struct {
	*http.Request
	body string
}

func (r received) form() url.Values {
	form, _ := url.ParseQuery(r.body)
	return form
}

func newAPI(t testing.TB, script ...http.HandlerFunc) *api {
	a := unstartedAPI(t, script...)
	a.Start()
	return a
}

func unstartedAPI(t testing.TB, script ...http.HandlerFunc) *api {
	a := &api{script: script}
	a.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		a.mu.Lock()
		answer := a.script[min(len(a.received), len(a.script)-1)]
		a.received = append(a.received, received{r, string(body)})
		a.mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(a.Close)
	return a
}

func (a *api) requests() []received {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.received)
}

// answer replies with a status, a body, and headers as name and value.
func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

var ok = answer(200, "{}")

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func newSender(t testing.TB, allow string, vault Vault) *Sender {
	t.Helper()
	guard, err := egress.New(egress.Options{Allow: allow})
	if err != nil {
		t.Fatal(err)
	}
	return New(guard, vault)
}

func compile(t testing.TB, s *Sender, config cards.Config, route cards.Route) *Plan {
	t.Helper()
	var report document.Report
	p := s.Compile(cards.NewTool(&cards.Card{Config: config}, &route), os.ReadFile, &report)
	if len(report.Problems) > 0 {
		t.Fatal(report.Problems)
	}
	p.firstWait = time.Millisecond
	return p
}

func planFor(t testing.TB, route cards.Route) *Plan {
	t.Helper()
	return compile(t, newSender(t, "127.0.0.1", nil), cards.Config{}, route)
}

func request(t testing.TB, method, address, body string) *wire.Request {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	req := &wire.Request{Method: method, URL: *u, Header: http.Header{}}
	if body != "" {
		req.Body = []byte(body)
		req.Header.Set("Content-Type", "application/json")
	}
	return req
}

func mustSend(t testing.TB, p *Plan, req *wire.Request) wire.Reply {
	t.Helper()
	reply, _, failure := p.Send(t.Context(), req, inAMinute())
	if failure != nil {
		t.Fatalf("Send: %v", failure)
	}
	return reply
}

func mustFail(t testing.TB, p *Plan, req *wire.Request, kind wire.FailureKind, parts ...string) wire.Failure {
	t.Helper()
	reply, _, failure := p.Send(t.Context(), req, inAMinute())
	if failure == nil || failure.Kind != kind {
		t.Fatalf("got status %d and failure %#v, want kind %d", reply.Status, failure, kind)
	}
	for _, part := range parts {
		if !strings.Contains(failure.Detail, part) {
			t.Errorf("%q is missing from %q", part, failure.Detail)
		}
	}
	return *failure
}

func same[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// inAMinute is the deadline of a blocking call.
func inAMinute() time.Time { return time.Now().Add(55 * time.Second) }
