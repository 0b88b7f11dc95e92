package send

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

func TestRetryPolicy(t *testing.T) {
	type script = []http.HandlerFunc
	listed := cards.Policy{RetryOnStatus: []int{429, 502}}
	for name, c := range map[string]struct {
		route          cards.Route
		script         script
		deliveries     int
		status         int // 0 for a failure
		mayHaveArrived bool
	}{
		"read":                      {cards.Route{}, script{hangUp, hangUp, ok}, 3, 200, false},
		"read that keeps failing":   {cards.Route{}, script{hangUp}, 3, 0, false},
		"maxRetries":                {cards.Route{Policy: cards.Policy{MaxRetries: new(0)}}, script{hangUp}, 1, 0, false},
		"retryOnError off":          {cards.Route{Policy: cards.Policy{RetryOnError: new(false)}}, script{hangUp}, 1, 0, false},
		"unlisted status":           {cards.Route{}, script{answer(503, ""), ok}, 1, 503, false},
		"listed status":             {cards.Route{Policy: listed}, script{answer(502, ""), answer(429, ""), ok}, 3, 200, false},
		"listed status every time":  {cards.Route{Policy: listed}, script{answer(502, "")}, 3, 502, false},
		"Retry-After too far off":   {cards.Route{Policy: listed}, script{answer(429, "", "Retry-After", "31"), ok}, 1, 429, false},
		"write":                     {cards.Route{Method: "POST"}, script{hangUp, ok}, 1, 0, true},
		"PUT":                       {cards.Route{Method: "PUT"}, script{hangUp, ok}, 1, 0, true},
		"GET that writes":           {cards.Route{ReadOnly: new(false)}, script{hangUp, ok}, 1, 0, true},
		"POST that reads":           {cards.Route{Method: "POST", ReadOnly: new(true)}, script{hangUp}, 3, 0, false},
		"idempotent write":          {cards.Route{Method: "PUT", Idempotent: new(true)}, script{hangUp}, 3, 0, true},
		"write with a key":          {cards.Route{Method: "POST", IdempotencyHeader: "Idempotency-Key"}, script{hangUp}, 3, 0, true},
		"write and listed 502":      {cards.Route{Method: "POST", Policy: listed}, script{answer(502, ""), ok}, 1, 502, false},
		"write and listed 429":      {cards.Route{Method: "POST", Policy: listed}, script{answer(429, ""), ok}, 2, 200, false},
		"write and unlisted 429":    {cards.Route{Method: "POST"}, script{answer(429, ""), ok}, 1, 429, false},
		"write, 429, then no reply": {cards.Route{Method: "POST", Policy: listed}, script{answer(429, ""), hangUp, ok}, 2, 0, true},
	} {
		t.Run(name, func(t *testing.T) {
			// net/http repeats requests by itself only on a connection that it has used before.
			a, p := newAPI(t, append(script{ok}, c.script...)...), planFor(t, c.route)
			method := cmp.Or(c.route.Method, "GET")
			mustSend(t, p, request(t, method, a.URL, ""))
			req := request(t, method, a.URL, "")
			req.Header.Set("X-Idempotency-Key", "of the card's own")

			reply, attempts, failure := p.Send(t.Context(), req, inAMinute())
			same(t, "deliveries", len(a.requests())-1, c.deliveries)
			same(t, "attempts", attempts, c.deliveries)
			same(t, "status", reply.Status, c.status)
			same(t, "failed", failure != nil, c.status == 0)
			same(t, "may have arrived", failure != nil && failure.MayHaveArrived, c.mayHaveArrived)
		})
	}
}

func TestWriteThatNeverLeftIsRetried(t *testing.T) {
	a := newAPI(t, ok)
	a.Close()
	_, attempts, failure := planFor(t, cards.Route{Method: "POST"}).Send(t.Context(), request(t, "POST", a.URL, "{}"), inAMinute())
	if attempts != 3 || failure == nil || failure.Kind != wire.Network || failure.MayHaveArrived {
		t.Errorf("got %d attempts and %#v", attempts, failure)
	}
}

func TestWriteThatArrivedStaysSoWhenTheRetryCannotConnect(t *testing.T) {
	var a *api
	a = newAPI(t, ok, func(w http.ResponseWriter, r *http.Request) { _ = a.Listener.Close(); hangUp(w, r) })
	p := planFor(t, cards.Route{Method: "POST", IdempotencyHeader: "Idempotency-Key"})
	mustSend(t, p, request(t, "POST", a.URL, "{}"))
	same(t, "may have arrived", mustFail(t, p, request(t, "POST", a.URL, "{}"), wire.Network).MayHaveArrived, true)
}

func TestIdempotencyKeyIsOnePerCall(t *testing.T) {
	a, p := newAPI(t, hangUp, ok), planFor(t, cards.Route{Method: "POST", IdempotencyHeader: "x-request-id"})
	for range 2 {
		mustSend(t, p, request(t, "POST", a.URL, `{"n":1}`))
	}
	var keys []string
	for _, r := range a.requests() {
		keys = append(keys, r.Header.Get("X-Request-Id"))
		same(t, "body", r.body, `{"n":1}`)
	}
	if keys[0] == "" || keys[0] != keys[1] || keys[1] == keys[2] {
		t.Errorf("got %q", keys)
	}
}

func TestFailureLeavesOtherConnectionsOpen(t *testing.T) {
	healthy, broken, p := newAPI(t, ok), newAPI(t, hangUp), planFor(t, cards.Route{})
	mustSend(t, p, request(t, "GET", healthy.URL, ""))
	mustFail(t, p, request(t, "GET", broken.URL, ""), wire.Network)
	mustSend(t, p, request(t, "GET", healthy.URL, ""))
	same(t, "client address", healthy.requests()[1].RemoteAddr, healthy.requests()[0].RemoteAddr)
}

func TestCancellationEndsARead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	a := newAPI(t, func(w http.ResponseWriter, r *http.Request) { cancel(); stall(w, r) })
	_, attempts, failure := planFor(t, cards.Route{}).Send(ctx, request(t, "GET", a.URL, ""), inAMinute())
	if attempts != 1 || failure == nil || failure.Kind != wire.Cancelled {
		t.Errorf("got %d attempts and %#v", attempts, failure)
	}
}

func TestWriteThatHasLeftOutlivesItsCaller(t *testing.T) {
	route := cards.Route{Method: "PUT", Idempotent: new(true), Policy: cards.Policy{RetryOnStatus: []int{502}}}
	for _, status := range []int{201, 401, 502} { // the last two would be sent again, but for the cancellation
		ctx, cancel := context.WithCancel(t.Context())
		a := newAPI(t, func(w http.ResponseWriter, _ *http.Request) {
			cancel()
			time.Sleep(20 * time.Millisecond) // lets an abort show
			w.WriteHeader(status)
		})
		reply, attempts, failure := planFor(t, route).Send(ctx, granted(t, a, clientGrant(newAPI(t, issue(3600)))), inAMinute())
		if reply.Status != status || attempts != 1 || failure != nil {
			t.Errorf("got status %d after %d attempts, and %#v", reply.Status, attempts, failure)
		}
	}
}

func TestWriteThatHasNotLeftIsNotSentAfterACancellation(t *testing.T) {
	a, p := newAPI(t, ok), planFor(t, post)
	mustSend(t, p, request(t, "POST", a.URL, "{}")) // so that a connection is ready
	ctx, cancel := context.WithCancel(t.Context())
	network := p.transport
	p.transport = scripted(func(req *http.Request) (*http.Response, error) {
		trace := httptrace.ContextClientTrace(req.Context())
		gotConn := trace.GotConn
		trace.GotConn = func(info httptrace.GotConnInfo) { cancel(); gotConn(info) }
		return network.Send(req, false)
	})
	for range 2 { // at the last moment, and then beforehand
		_, _, failure := p.Send(ctx, request(t, "POST", a.URL, "{}"), inAMinute())
		same(t, "failure", *failure, wire.Failure{Kind: wire.Cancelled, Detail: "the call was cancelled"})
	}
	a.Close()
	same(t, "deliveries", len(a.requests()), 1)
}

func TestReplySaysThatAnEarlierAttemptMayHaveArrived(t *testing.T) {
	route := cards.Route{Method: "PUT", Idempotent: new(true), Policy: cards.Policy{RetryOnStatus: []int{429, 502}, FollowRedirects: new(true)}}
	for name, c := range map[string]struct {
		first http.HandlerFunc
		want  bool
	}{
		"no earlier one": {answer(409, ""), false},
		"turned away":    {answer(429, ""), false},
		"no reply":       {hangUp, true},
		"gateway":        {answer(502, ""), true},
		"redirect":       {answer(307, "", "Location", "/b"), true},
	} {
		a := newAPI(t, c.first, answer(409, ""))
		same(t, name, mustSend(t, planFor(t, route), request(t, "PUT", a.URL, "{}")).EarlierMayHaveArrived, c.want)
	}
}

// scripted stands for the network where a test runs on a false clock.
type scripted func(*http.Request) (*http.Response, error)

func (s scripted) Send(req *http.Request, _ bool) (*http.Response, error) { return s(req) }

func TestSchedule(t *testing.T) {
	refuse := func(*http.Request) (*http.Response, error) { return nil, io.EOF }
	hang := func(req *http.Request) (*http.Response, error) {
		<-req.Context().Done()
		return nil, req.Context().Err()
	}
	busy := func(header ...string) scripted {
		return func(*http.Request) (*http.Response, error) {
			recorder := httptest.NewRecorder()
			answer(429, "", header...)(recorder, nil)
			return recorder.Result(), nil
		}
	}
	for name, c := range map[string]struct {
		network     scripted
		retries     int
		timeout     time.Duration
		blocking    bool
		cancelAfter time.Duration
		waits       []int // in seconds, before jitter
		kind        wire.FailureKind
	}{
		"doubling":           {refuse, 3, time.Minute, true, time.Hour, []int{1, 2, 4}, wire.Network},
		"budget":             {refuse, 10, time.Minute, true, time.Hour, []int{1, 2, 4, 8, 16}, wire.Network},
		"no budget":          {refuse, 7, time.Minute, false, time.Hour, []int{1, 2, 4, 8, 16, 30, 30}, wire.Network},
		"what is left":       {hang, 2, 30 * time.Second, true, time.Hour, []int{1}, wire.Timeout},
		"long first attempt": {hang, 2, 2 * time.Minute, true, time.Hour, nil, wire.Timeout},
		"background":         {hang, 2, 30 * time.Second, false, time.Hour, []int{1, 2}, wire.Timeout},
		"cancelled wait":     {refuse, 5, time.Minute, true, 2 * time.Second, []int{1}, wire.Cancelled},
		"Retry-After":        {busy("Retry-After", "30"), 2, time.Minute, true, time.Hour, []int{30}, 0},
		"at once":            {busy("Retry-After", "0"), 1, time.Minute, true, time.Hour, []int{0}, 0},
		"huge":               {busy("Retry-After", "99999999999999999999"), 1, time.Minute, true, time.Hour, nil, 0},
		"nonsense":           {busy("Retry-After", "-5"), 1, time.Minute, true, time.Hour, []int{1}, 0},
		"date": {
			busy("Date", "Mon, 01 Jan 2024 00:00:00 GMT", "Retry-After", "Mon, 01 Jan 2024 00:00:07 GMT"),
			1, time.Minute, true, time.Hour, []int{7}, 0,
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := planFor(t, cards.Route{Policy: cards.Policy{MaxRetries: &c.retries, Timeout: new(document.Duration(c.timeout)), RetryOnStatus: []int{429}}})
			p.firstWait = defaultFirstWait
			var waits []time.Duration
			var lastEnd time.Time
			p.transport = scripted(func(req *http.Request) (*http.Response, error) {
				if !lastEnd.IsZero() {
					waits = append(waits, time.Since(lastEnd))
				}
				defer func() { lastEnd = time.Now() }()
				return c.network(req)
			})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			defer time.AfterFunc(c.cancelAfter, cancel).Stop()
			deadline := map[bool]time.Time{true: inAMinute()}[c.blocking]
			_, attempts, failure := p.Send(ctx, request(t, "GET", "http://api.test", ""), deadline)

			fits := func(wait time.Duration, seconds int) bool {
				least := time.Duration(seconds) * time.Second
				return wait >= least && wait <= min(least*5/4, longestWait)
			}
			if !slices.EqualFunc(waits, c.waits, fits) {
				t.Errorf("%s: waited %v, want %v seconds and up to a quarter more", name, waits, c.waits)
			}
			if c.blocking && attempts > 1 && time.Now().After(deadline) {
				t.Errorf("%s: a retry ran past the deadline", name)
			}
			same(t, name, cmp.Or(failure, &wire.Failure{}).Kind, c.kind)
			if c.kind == wire.Timeout && !strings.Contains(failure.Detail, fmt.Sprintf("timeout is %v; %d attempt", c.timeout, attempts)) {
				t.Errorf("%s: got %q", name, failure.Detail)
			}
		})
	}
}
