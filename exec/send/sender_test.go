package send

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

func TestRequestArrivesAsGiven(t *testing.T) {
	a := newAPI(t, answer(201, `{"id":1}`, "Link", "next"))
	req := request(t, "POST", a.URL+"/a%2Fb/%C3%A9?q=a%20b&q=c", `{"n":1}`)
	req.Header.Set("X-Trace", "1")
	reply := mustSend(t, planFor(t, cards.Route{Method: "POST"}), req)

	got := a.requests()[0]
	same(t, "request", got.Method+" "+got.RequestURI+" "+got.body, `POST /a%2Fb/%C3%A9?q=a%20b&q=c {"n":1}`)
	same(t, "length", got.ContentLength, 7)
	same(t, "header", got.Header.Get("X-Trace"), "1")
	same(t, "status", reply.Status, 201)
	same(t, "body", string(reply.Body), `{"id":1}`)
	same(t, "reply header", reply.Header.Get("Link"), "next")
}

func TestRefusalIsNotRetried(t *testing.T) {
	a := newAPI(t, ok)
	p := compile(t, newSender(t, "", nil), cards.Config{}, cards.Route{Method: "POST"})
	_, attempts, failure := p.Send(t.Context(), request(t, "POST", a.URL+"/x", "{}"), inAMinute())
	if failure == nil || failure.Kind != wire.Refused || failure.MayHaveArrived || !strings.Contains(failure.Detail, "AGENT_EGRESS_ALLOW") {
		t.Errorf("got %#v", failure)
	}
	same(t, "attempts", attempts, 1)
	same(t, "requests", len(a.requests()), 0)
}

func gzipped(body string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.WriteString(w, body)
	_ = w.Close()
	return packed.String()
}

func TestSizeLimit(t *testing.T) {
	for _, limit := range []int{10, mediumReply + 10} {
		for _, size := range []int{limit, limit + 1} {
			body := strings.Repeat("x", size)
			for form, reply := range map[string]http.HandlerFunc{
				"stated":  answer(201, body, "Content-Length", strconv.Itoa(size)),
				"chunked": answer(201, body, "Transfer-Encoding", "chunked"),
				"gzip":    answer(201, gzipped(body), "Content-Encoding", "gzip"),
			} {
				a := newAPI(t, reply)
				req := request(t, "GET", a.URL, "")
				req.Header.Set("Accept-Encoding", "gzip, deflate, br")
				got := mustSend(t, planFor(t, cards.Route{Policy: cards.Policy{MaxResponseBytes: &limit}}), req)
				want := map[bool]string{true: body}[size <= limit]
				if got.Status != 201 || got.TooLarge != (size > limit) || string(got.Body) != want || len(a.requests()) != 1 {
					t.Errorf("%d bytes, %s, limit %d: status %d, too large %v, %d bytes", size, form, limit, got.Status, got.TooLarge, len(got.Body))
				}
			}
		}
	}
}

func TestEndlessGzipBombStopsAtTheLimit(t *testing.T) {
	member := gzipped(strings.Repeat("\x00", 1<<20))
	a := newAPI(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, member)
		}
	})
	same(t, "too large", mustSend(t, planFor(t, cards.Route{}), request(t, "GET", a.URL, "")).TooLarge, true)
}

func TestRepliesDoNotShareMemory(t *testing.T) {
	a, p := newAPI(t, answer(200, "first"), answer(200, "other")), planFor(t, cards.Route{})
	first := mustSend(t, p, request(t, "GET", a.URL, ""))
	mustSend(t, p, request(t, "GET", a.URL, ""))
	same(t, "body", string(first.Body), "first")
}

// raw answers with these bytes, and then holds the connection open or closes it.
func raw(text string, hold bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, strings.ReplaceAll(text, "URI", r.RequestURI))
		if hold {
			_, _ = io.Copy(io.Discard, conn)
		}
	}
}

func TestBadRepliesNameTheHostButNotTheURL(t *testing.T) {
	for _, c := range []struct {
		reply http.HandlerFunc
		kind  wire.FailureKind
		want  string
	}{
		{hangUp, wire.Network, "ended before a reply came"},
		{raw("POST URI HTTP/1.1\r\n\r\n", false), wire.Network, "malformed HTTP"},
		{raw("HTTP/1.1 200 OK\r\nURI\r\n\r\n", false), wire.Network, "malformed MIME header"},
		{raw("HTTP/1.1 201 Created\r\nContent-Length: 9\r\n\r\n{", false), wire.Network, "(HTTP 201) broke off"},
		{answer(200, gzipped("text")[:15], "Content-Encoding", "gzip"), wire.Network, "(HTTP 200) broke off"},
		{raw("HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n", true), wire.Network, "another protocol"},
		{raw("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{", true), wire.Timeout, "within 300ms"},
		{stall, wire.Timeout, "within 300ms (timeout is 300ms; 1 attempt)"},
	} {
		a, route := newAPI(t, c.reply), cards.Route{Method: "POST"}
		if c.kind == wire.Timeout {
			route.Timeout = new(document.Duration(300 * time.Millisecond))
		}
		failure := mustFail(t, planFor(t, route), request(t, "POST", a.URL+"/hook?key=s3cret", "{}"), c.kind, c.want, a.Listener.Addr().String())
		if !failure.MayHaveArrived || strings.Contains(failure.Detail, "hook") || strings.Contains(failure.Detail, "s3cret") {
			t.Errorf("got %#v", failure)
		}
	}
}

func TestAWriteWhoseRedirectLeadsNowhereIsNotReportedAsRefused(t *testing.T) {
	a := newAPI(t, answer(303, "", "Location", "/b"), answer(429, ""), ok)
	p := planFor(t, cards.Route{Method: "POST", Policy: cards.Policy{FollowRedirects: new(true), RetryOnStatus: []int{429}}})
	_, attempts, failure := p.Send(t.Context(), request(t, "POST", a.URL, "{}"), inAMinute())
	if failure == nil || !failure.MayHaveArrived || attempts != 1 {
		t.Errorf("got %+v after %d attempts", failure, attempts)
	}
}

func TestAListed401DoesNotRepeatAWrite(t *testing.T) {
	a := newAPI(t, answer(401, ""), ok)
	p := planFor(t, cards.Route{Method: "POST", Policy: cards.Policy{RetryOnStatus: []int{401}}})
	same(t, "status", mustSend(t, p, request(t, "POST", a.URL, "{}")).Status, 401)
}

func TestRedirects(t *testing.T) {
	other := newAPI(t, ok)
	to := func(status int, location string) http.HandlerFunc { return answer(status, "", "Location", location) }
	type script = []http.HandlerFunc
	for name, c := range map[string]struct {
		method string
		script script
		status int
		want   string
	}{
		"read":            {"GET", script{to(301, "b?q=1"), to(302, "/c"), ok}, 200, "GET /a, GET /b?q=1, GET /c"},
		"see other":       {"POST", script{to(303, "/b"), ok}, 200, "POST /a {}, GET /b"},
		"temporary":       {"POST", script{to(307, "/b"), ok}, 200, "POST /a {}, POST /b {}"},
		"moved write":     {"POST", script{to(301, "/b"), ok}, 301, "POST /a {}"},
		"write elsewhere": {"POST", script{to(307, other.URL)}, 307, "POST /a {}"},
		"another scheme":  {"GET", script{to(302, "ftp://127.0.0.1/a")}, 302, "GET /a"},
		"no target":       {"GET", script{answer(302, "")}, 302, "GET /a"},
		"bad target":      {"GET", script{to(302, "http://[")}, 302, "GET /a"},
		"loop":            {"GET", script{to(302, "/a")}, 302, "GET /a, GET /a, GET /a, GET /a, GET /a, GET /a"},
		"found delete":    {"DELETE", script{to(302, "/b"), ok}, 302, "DELETE /a"},
	} {
		a := newAPI(t, c.script...)
		p := planFor(t, cards.Route{Method: c.method, Policy: cards.Policy{FollowRedirects: new(true), RetryOnStatus: []int{429}}})
		reply := mustSend(t, p, request(t, c.method, a.URL+"/a", map[string]string{"POST": "{}"}[c.method]))
		var got []string
		for _, r := range a.requests() {
			got = append(got, strings.TrimSpace(r.Method+" "+r.RequestURI+" "+r.body))
			same(t, name+": Content-Type without a body", r.Header.Get("Content-Type") != "", r.body != "")
			same(t, name+": Referer", r.Referer(), "")
		}
		same(t, name, strings.Join(got, ", "), c.want)
		same(t, name, reply.Status, c.status)
	}
	same(t, "requests to another origin", len(other.requests()), 0)

	a := newAPI(t, to(302, "/b"), ok)
	same(t, "by default", mustSend(t, planFor(t, cards.Route{}), request(t, "GET", a.URL, "")).Status, 302)
}

func TestSignature(t *testing.T) {
	const secret = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3"
	s, err := newSigner(secret)
	if err != nil {
		t.Fatal(err)
	}
	s.id = "msg_1"
	header := http.Header{}
	s.sign(header, []byte(`{"a":1}`), time.Unix(1700000000, 0))
	// printf 'msg_1.1700000000.{"a":1}' | openssl dgst -sha256 -hmac 0123456789abcdef01234567 -binary | base64
	same(t, "signature", header.Get("Webhook-Signature"), "v1,WUgAXU8H0NQ1/7M+TtMwKma2b74a3/TCgekiM3YUdN8=")

	a, p := newAPI(t, hangUp, ok), planFor(t, cards.Route{Method: "PUT", Idempotent: new(true)})
	for range 2 {
		req := request(t, "PUT", a.URL, "{}")
		req.SigningSecret = secret
		mustSend(t, p, req)
	}
	var ids []string
	for _, r := range a.requests() {
		s.id = r.Header.Get("Webhook-Id")
		seconds, _ := strconv.ParseInt(r.Header.Get("Webhook-Timestamp"), 10, 64)
		s.sign(header, []byte(r.body), time.Unix(seconds, 0))
		same(t, "signature", r.Header.Get("Webhook-Signature"), header.Get("Webhook-Signature"))
		ids = append(ids, s.id)
	}
	if ids[0] != ids[1] || ids[1] == ids[2] {
		t.Errorf("want one id a call, got %v", ids)
	}
}

func TestUnusableSigningSecrets(t *testing.T) {
	a := newAPI(t, ok)
	for _, secret := range []wire.Secret{"whsec_", "whsec_not base64", "whsk_MDEyMzQ1Njc4OWFi", "my-secret"} {
		same(t, "error", CheckSigningSecret(secret) != nil, true)
		req := request(t, "GET", a.URL, "")
		req.SigningSecret = secret
		mustFail(t, planFor(t, cards.Route{}), req, wire.NotConfigured, "signing.secret")
	}
	same(t, "requests", len(a.requests()), 0)
}
