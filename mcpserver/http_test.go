package mcpserver

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// A charset in capitals is valid, and takes a call through mcp-go's own transport.
var contentTypes = []string{jsonType, jsonType + "; charset=UTF-8"}

func TestBothHTTPPathsJudgeHeadersAlike(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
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
		f := newFixture(t, setup{}, routes)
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
		same(t, s.client("Mcp-Protocol-Version", "2020-01-01").post(cancellation(2)), http.StatusBadRequest)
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

func TestClosingTheConnectionCancelsACall(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
	s := f.serve(HTTPOptions{Stateless: true})
	ctx, hangUp := context.WithCancel(t.Context())
	go func() {
		<-f.arrived
		hangUp()
	}()
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.url+"/mcp", strings.NewReader(s.client().message("tools/call", `"name":"wait"`)))
	request.Header.Set("Content-Type", jsonType)
	if response, err := s.pool.Do(request); err == nil {
		response.Body.Close()
		t.Fatal("the call was answered")
	}
	await(t, f.aborted)
}

func TestTheLimitOnARequest(t *testing.T) {
	t.Parallel()
	handler := newFixture(t, setup{}, routes).handler(HTTPOptions{})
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

func TestARequestThatCannotBeReadIsRefusedByItsID(t *testing.T) {
	t.Parallel()
	c := newFixture(t, setup{}, routes).serve(HTTPOptions{}).client()
	same(t, c.post(c.message("tools/call", callOf("echo", `{"value":NaN}`))), http.StatusBadRequest)
	has(t, c.next().raw, `"id":1`, "-32700")
}

func TestEndingASessionEndsWhatItHolds(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes+"    - {name: later, path: /wait, executionMode: background}\n")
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

func TestTheListOfToolsStatesItsLength(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
	request := httptest.NewRequest(http.MethodPost, "http://localhost/mcp", strings.NewReader((&client{}).message("tools/list", "")))
	request.Header.Set("Content-Type", jsonType)
	recorder := httptest.NewRecorder()
	f.handler(HTTPOptions{}).ServeHTTP(recorder, request)
	response := recorder.Result()
	defer response.Body.Close()
	same(t, response.ContentLength, int64(recorder.Body.Len()))
	same(t, decode(t, recorder.Body.String()).tools(), "echo wait media refund")
}
