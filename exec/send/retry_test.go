package send

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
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

func TestCancellationEndsTheRequest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	a := newAPI(t, func(w http.ResponseWriter, r *http.Request) { cancel(); stall(w, r) })
	_, attempts, failure := planFor(t, cards.Route{Method: "PUT", Idempotent: new(true)}).Send(ctx, request(t, "PUT", a.URL, ""), inAMinute())
	if attempts != 1 || failure == nil || failure.Kind != wire.Cancelled || !failure.MayHaveArrived {
		t.Errorf("got %d attempts and %#v", attempts, failure)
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
		want        string // when each attempt began, and when Send returned
		kind        wire.FailureKind
	}{
		"doubling":           {refuse, 3, time.Minute, true, time.Hour, "[0s 1s 3s 7s] 7s", wire.Network},
		"budget":             {refuse, 10, time.Minute, true, time.Hour, "[0s 1s 3s 7s 15s 31s] 31s", wire.Network},
		"no budget":          {refuse, 7, time.Minute, false, time.Hour, "[0s 1s 3s 7s 15s 31s 1m1s 1m31s] 1m31s", wire.Network},
		"what is left":       {hang, 2, 30 * time.Second, true, time.Hour, "[0s 31s] 55s", wire.Timeout},
		"long first attempt": {hang, 2, 2 * time.Minute, true, time.Hour, "[0s] 2m0s", wire.Timeout},
		"background":         {hang, 1, 30 * time.Second, false, time.Hour, "[0s 31s] 1m1s", wire.Timeout},
		"cancelled wait":     {refuse, 5, time.Minute, true, 2 * time.Second, "[0s 1s] 2s", wire.Cancelled},
		"Retry-After":        {busy("Retry-After", "30"), 2, time.Minute, true, time.Hour, "[0s 30s] 30s", 0},
		"at once":            {busy("Retry-After", "0"), 1, time.Minute, true, time.Hour, "[0s 0s] 0s", 0},
		"huge":               {busy("Retry-After", "99999999999999999999"), 1, time.Minute, true, time.Hour, "[0s] 0s", 0},
		"nonsense":           {busy("Retry-After", "-5"), 1, time.Minute, true, time.Hour, "[0s 1s] 1s", 0},
		"date": {
			busy("Date", "Mon, 01 Jan 2024 00:00:00 GMT", "Retry-After", "Mon, 01 Jan 2024 00:00:07 GMT"),
			1, time.Minute, true, time.Hour, "[0s 7s] 7s", 0,
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := planFor(t, cards.Route{Policy: cards.Policy{MaxRetries: &c.retries, Timeout: new(document.Duration(c.timeout)), RetryOnStatus: []int{429}}})
			p.firstWait = defaultFirstWait
			start, starts := time.Now(), []time.Duration{}
			p.transport = scripted(func(req *http.Request) (*http.Response, error) {
				starts = append(starts, time.Since(start))
				return c.network(req)
			})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			defer time.AfterFunc(c.cancelAfter, cancel).Stop()
			_, _, failure := p.Send(ctx, request(t, "GET", "http://api.test", ""), map[bool]time.Time{true: inAMinute()}[c.blocking])
			same(t, name, fmt.Sprint(starts, " ", time.Since(start)), c.want)
			same(t, name, cmp.Or(failure, &wire.Failure{}).Kind, c.kind)
		})
	}
}
