package mcpserver

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// A charset in capitals is valid, and takes a call through mcp-go's own transport.
var contentTypes = []string{jsonType, jsonType + "; charset=UTF-8"}

func TestBothHTTPPathsJudgeHeadersAlike(t *testing.T) {
	t.Parallel()
	f := newFixture(t, Options{}, routes)
	s := f.serve(HTTPOptions{})
	for _, test := range []struct {
		revision, header, value string
		want                    int
	}{
		{legacy, "Mcp-Protocol-Version", "", 200},
		{legacy, "Mcp-Protocol-Version", "2020-01-01", 400},
		{legacy, "Mcp-Protocol-Version", modern, 400},
		{legacy, "Mcp-Session-Id", "made-up", 404},
		{legacy, "Mcp-Session-Id", "", 200},
		{legacy, "Content-Type", "text/plain", 400},
		{legacy, "Origin", "https://elsewhere.example", 403},
		{modern, "Mcp-Session-Id", "made-up", 200},
		{modern, "Mcp-Name", "=?base64?ZWNobw==?=", 200},
		{modern, "Mcp-Name", "wait", 400},
		{modern, "Mcp-Method", "", 400},
		{modern, "Mcp-Protocol-Version", "", 400},
		{modern, "Mcp-Protocol-Version", legacy, 400},
		{modern, "Last-Event-ID", "1", 400},
	} {
		for _, contentType := range contentTypes {
			c := s.client("Content-Type", contentType).begin(test.revision, "{}")
			c = &httpClient{client: c.client, site: s, header: c.header.Clone()}
			c.header.Set(test.header, test.value)
			before := f.requests.Load()
			status := c.post(c.message("tools/call", callOf("echo", `{"value":1e999}`)))
			if sent := f.requests.Load() - before; status != test.want || (sent == 1) != (status == 200) {
				t.Errorf("%+v as %s: status %d, and %d sent", test, contentType, status, sent)
			} else if status == 200 {
				same(t, c.next().text(), `{"value":1e999}`)
			}
		}
	}
}

func TestOnlyItsOwnSessionCancelsACall(t *testing.T) {
	t.Parallel()
	for _, contentType := range contentTypes {
		f := newFixture(t, Options{}, routes)
		s := f.serve(HTTPOptions{})
		owner, other := s.client("Content-Type", contentType).begin(legacy, "{}"), s.client().begin(legacy, "{}")
		sessionless := s.client("Content-Type", contentType).begin(modern, "{}")
		sessionless.lastID = 1

		ended := make(chan int)
		go func() { ended <- owner.post(owner.message("tools/call", `"name":"wait"`)) }()
		other.send(other.message("tools/call", `"name":"wait"`))
		sessionless.send(sessionless.message("tools/call", `"name":"wait"`))
		for range 3 {
			await(t, f.arrived)
		}
		for _, c := range []*httpClient{s.client(), sessionless, owner} {
			same(t, c.post(cancellation(2)), http.StatusAccepted)
		}
		await(t, f.aborted)
		same(t, await(t, ended), http.StatusOK)

		owner.post(cancellation(3)) // it overtakes its call
		same(t, owner.post(owner.message("tools/call", `"name":"wait"`)), http.StatusOK)
		same(t, len(owner.inbox), 0)
		same(t, f.requests.Load(), 3)

		f.release()
		same(t, other.next().text(), "done")
		same(t, sessionless.next().text(), "done")
	}
}

func TestTheLimitOnARequest(t *testing.T) {
	t.Parallel()
	handler := newFixture(t, Options{}, routes).handler(HTTPOptions{})
	for size, want := range map[int]int{maxMessageBytes: http.StatusAccepted, maxMessageBytes + 1: http.StatusRequestEntityTooLarge} {
		for _, declared := range []int64{int64(size), -1} {
			request := httptest.NewRequest(http.MethodPost, "http://localhost/mcp", strings.NewReader(cancellation(1)+strings.Repeat(" ", size-len(cancellation(1)))))
			request.ContentLength = declared
			response := httptest.NewRecorder()
			handler.ServeHTTP(response, request)
			same(t, response.Code, want)
		}
	}
}

func TestEndingASessionEndsWhatItHolds(t *testing.T) {
	t.Parallel()
	f := newFixture(t, Options{}, routes+"    - {name: later, path: /wait, executionMode: background}\n")
	c := f.serve(HTTPOptions{}).client().begin(legacy, "{}")
	stream := c.subscribe()
	c.call("later", "{}")
	await(t, f.arrived)
	same(t, c.do(http.MethodDelete, "", nil), http.StatusOK)
	await(t, stream)
	await(t, f.aborted)
	same(t, c.post(c.message("ping", "")), http.StatusNotFound)
	eventually(t, "the listener to go", func() bool { return f.listenerCount() == 0 })
}

func testSession(owner string, requests int32) *session {
	s := &session{peer: newPeer(nil), owner: owner}
	s.requests.Store(requests)
	s.lastUsed.Store(time.Now().UnixNano())
	return s
}

func TestIdleSessionsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var table sessions
		idle, streaming := testSession("a", 0), testSession("a", 1)
		table.add(idle, 2)
		table.add(streaming, 2)
		go table.expire(t.Context())
		time.Sleep(maxIdle - time.Second)
		same(t, table.find(idle.id), idle)
		time.Sleep(2 * time.Minute)
		same(t, table.find(idle.id), nil)
		same(t, table.find(streaming.id), streaming)
	})
}

func TestAFullTableCostsTheCallerWhoHoldsMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var table sessions
		open := func(owner string, requests int32) (*session, bool) {
			time.Sleep(time.Second)
			s := testSession(owner, requests)
			return s, table.add(s, 4)
		}
		modest, _ := open("modest", 0)
		open("greedy", 1)
		oldest, _ := open("greedy", 0)
		newer, _ := open("greedy", 0)
		open("greedy", 1)
		same(t, oldest.alive.Err() != nil && newer.alive.Err() == nil, true)
		open("greedy", 1)
		_, ok := open("greedy", 1)
		same(t, ok, false)
		same(t, table.find(modest.id), modest)
	})
}

func TestASilentStreamIsKeptAlive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		response := httptest.NewRecorder()
		stream := &responseWriter{ResponseWriter: response, exchange: &exchange{}}
		stream.Flush()
		time.Sleep(2*heartbeat + time.Second)
		stream.close()
		time.Sleep(2 * heartbeat)
		same(t, response.Body.String(), ": keep-alive\n\n: keep-alive\n\n")
	})
}

func (s *site) get(path string) int {
	response, err := s.pool.Get(s.url + path)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

func TestDrainingAnswersEveryCall(t *testing.T) {
	t.Parallel()
	f := newFixture(t, Options{}, routes)
	s := f.serve(HTTPOptions{})
	c := s.client().begin(legacy, "{}")
	streams := []<-chan int{c.subscribe(), s.client().begin(modern, "{}").subscribe()}
	same(t, s.get("/readyz"), http.StatusOK)
	c.send(c.message("tools/call", `"name":"wait"`))
	await(t, f.arrived)

	s.stop()
	eventually(t, "/readyz to fail", func() bool { return s.get("/readyz") == http.StatusServiceUnavailable })
	same(t, s.get("/healthz"), http.StatusOK)
	same(t, c.call("echo", `{"value":1}`).text(), `{"value":1}`)
	eventually(t, "connections to be refused", func() bool { return s.get("/healthz") == 0 })
	same(t, len(s.done), 0)

	f.release()
	same(t, c.next().text(), "done")
	same(t, await(t, s.done), nil)
	for _, stream := range streams {
		same(t, await(t, stream), http.StatusOK)
	}
}

func TestTLS(t *testing.T) {
	t.Parallel()
	f := newFixture(t, Options{}, routes)
	donor := httptest.NewUnstartedServer(nil)
	donor.EnableHTTP2 = true
	donor.StartTLS()
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	same(t, err, nil)
	o := HTTPOptions{
		TLSCert: f.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}))),
		TLSKey:  f.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))),
	}
	s := f.serve(o)
	s.url, s.pool = strings.Replace(s.url, "http", "https", 1), donor.Client()
	c := s.client().begin(legacy, asks)
	_, result := c.callAndAnswer(callOf("refund", `{"amount":5}`), yes)
	same(t, result.text(), `{"amount":5}`)
	s.pool.CloseIdleConnections()

	has(t, await(t, f.serve(HTTPOptions{TLSCert: o.TLSCert}).done).Error(), "--tls-key")
	has(t, await(t, f.serve(HTTPOptions{TLSCert: o.TLSKey, TLSKey: o.TLSKey}).done).Error(), "--tls-cert")

	synctest.Test(t, func(t *testing.T) {
		config, _ := tlsConfig(o.TLSCert, o.TLSKey, f.options.Log)
		later := func() *tls.Certificate {
			time.Sleep(2 * certificateAge)
			certificate, _ := config.GetCertificate(nil)
			return certificate
		}
		first, reread := later(), later()
		same(t, first != reread, true)
		f.write("cert.pem", "half written")
		same(t, later(), reread)
	})
}
