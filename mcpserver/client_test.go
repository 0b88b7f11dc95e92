package mcpserver

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hookcard/hookcard/mcpserver/access"
)

// received is a message from the server.
type received struct {
	raw    string
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Error  struct {
		Code    int
		Message string
	}
	Result struct {
		ProtocolVersion, ResultType, RequestState string
		IsError                                   bool
		Content                                   []json.RawMessage
		Tools                                     []struct{ Name string }
		InputRequests                             map[string]json.RawMessage
	}
}

func decode(t testing.TB, text string) received {
	r := received{raw: text}
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		t.Errorf("the server sent %.200q: %v", text, err)
	}
	return r
}

// text is the result's one text block, or else the whole message.
func (r received) text() string {
	var block struct{ Text *string }
	if len(r.Result.Content) != 1 || json.Unmarshal(r.Result.Content[0], &block) != nil || block.Text == nil {
		return r.raw
	}
	return *block.Text
}

func (r received) tools() string {
	var names []string
	for _, tool := range r.Result.Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

// client writes raw JSON-RPC on either transport. All that the server sends comes to inbox.
type client struct {
	t                      testing.TB
	revision, capabilities string
	send                   func(message string)
	inbox                  chan received
	lastID                 int
}

func newClient(t testing.TB) *client { return &client{t: t, inbox: make(chan received, 1000)} }

func (c *client) begin(revision, capabilities string) *client {
	c.t.Helper()
	c.revision, c.capabilities = revision, capabilities
	if revision != modern {
		hello := c.request("initialize", fmt.Sprintf(`"protocolVersion":%q,"capabilities":%s,"clientInfo":{"name":"test","version":"1"}`, revision, capabilities))
		same(c.t, hello.Result.ProtocolVersion, revision)
		c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	return c
}

// message makes the next request, from the members of its params.
func (c *client) message(method, params string) string {
	if c.revision == modern {
		params += fmt.Sprintf(`,"_meta":{"io.modelcontextprotocol/protocolVersion":%q,"io.modelcontextprotocol/clientCapabilities":%s}`, modern, c.capabilities)
	}
	c.lastID++
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, c.lastID, method, strings.TrimPrefix(params, ","))
}

func (c *client) request(method, params string) received {
	c.t.Helper()
	c.send(c.message(method, params))
	return c.next()
}

func (c *client) next() received {
	c.t.Helper()
	return await(c.t, c.inbox)
}

func (c *client) call(tool, arguments string) received {
	c.t.Helper()
	return c.request("tools/call", callOf(tool, arguments))
}

func callOf(tool, arguments string) string {
	return fmt.Sprintf(`"name":%q,"arguments":%s`, tool, arguments)
}

func cancellation(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

type stdioClient struct {
	*client
	in   io.WriteCloser
	stop context.CancelFunc
	done chan error
}

func (f *fixture) stdio() *stdioClient {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	ctx, stop := context.WithCancel(context.Background())
	c := &stdioClient{client: newClient(f.t), in: in, stop: stop, done: make(chan error, 1)}
	c.send = func(message string) { _, _ = io.WriteString(in, message+"\n") }
	var running sync.WaitGroup
	running.Go(func() {
		c.done <- f.ServeStdio(ctx, serverIn, serverOut)
		serverOut.Close()
	})
	running.Go(func() {
		readLines(out, func(line string) { c.inbox <- decode(f.t, line) })
		close(c.inbox)
	})
	f.t.Cleanup(func() {
		f.release()
		in.Close()
		running.Wait()
	})
	return c
}

func readLines(r io.Reader, each func(line string)) {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, 2*maxMessageBytes)
	for lines.Scan() {
		each(lines.Text())
	}
}

// site is a running Serve.
type site struct {
	t    testing.TB
	url  string
	pool *http.Client
	stop context.CancelFunc
	done chan error
}

func (f *fixture) serve(o HTTPOptions) *site {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		f.t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &site{t: f.t, url: "http://" + listener.Addr().String(), pool: &http.Client{Transport: &http.Transport{}}, stop: stop, done: make(chan error, 1)}
	var running sync.WaitGroup
	running.Go(func() { s.done <- f.Serve(ctx, listener, o) })
	f.t.Cleanup(func() {
		f.release()
		s.pool.CloseIdleConnections()
		stop()
		running.Wait()
	})
	return s
}

// handler is what Serve puts behind its listener.
func (f *fixture) handler(o HTTPOptions) http.Handler {
	if o.Gate == nil {
		o.Gate = f.gate(access.Options{})
	}
	return &host{endpoint: newEndpoint(f.Server, o, nil)}
}

func (f *fixture) gate(o access.Options) *access.Gate {
	gate, err := access.New(context.Background(), o)
	if err != nil {
		f.t.Fatal(err)
	}
	return gate
}

type httpClient struct {
	*client
	site    *site
	header  http.Header
	session atomic.Pointer[string]
}

// client takes headers as name, value, …
func (s *site) client(header ...string) *httpClient {
	c := &httpClient{client: newClient(s.t), site: s, header: http.Header{}}
	for i := 0; i < len(header); i += 2 {
		c.header.Set(header[i], header[i+1])
	}
	c.send = func(message string) { go c.do(http.MethodPost, message, nil) }
	return c
}

func (c *httpClient) begin(revision, capabilities string) *httpClient {
	c.client.begin(revision, capabilities)
	return c
}

// do returns the status, or 0, once the response has ended. It closes opened when the response starts.
func (c *httpClient) do(method, body string, opened chan<- struct{}) int {
	request, _ := http.NewRequest(method, c.site.url+"/mcp", strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Mcp-Protocol-Version", c.revision)
	if id := c.session.Load(); id != nil {
		request.Header.Set("Mcp-Session-Id", *id)
	}
	var sent struct {
		Method string
		Params struct{ Name string }
	}
	if c.revision == modern && json.Unmarshal([]byte(body), &sent) == nil {
		request.Header.Set("Mcp-Method", sent.Method)
		request.Header.Set("Mcp-Name", sent.Params.Name)
	}
	maps.Copy(request.Header, c.header)
	response, err := c.site.pool.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	if id := response.Header.Get("Mcp-Session-Id"); id != "" {
		c.session.Store(&id)
	}
	if opened != nil {
		close(opened)
	}
	readLines(response.Body, func(line string) {
		if line = strings.TrimPrefix(line, "data: "); strings.HasPrefix(line, "{") {
			c.inbox <- decode(c.t, line)
		}
	})
	return response.StatusCode
}

func (c *httpClient) post(message string) int { return c.do(http.MethodPost, message, nil) }

const listenParams = `"notifications":{"toolsListChanged":true}`

// subscribe opens the revision's notification stream, and reports its status when it ends.
func (c *httpClient) subscribe() <-chan int {
	c.t.Helper()
	method, body := http.MethodGet, ""
	if c.revision == modern {
		method, body = http.MethodPost, c.message("subscriptions/listen", listenParams)
	}
	opened, ended := make(chan struct{}), make(chan int, 1)
	go func() { ended <- c.do(method, body, opened) }()
	await(c.t, opened)
	if c.revision == modern {
		same(c.t, c.next().Method, "notifications/subscriptions/acknowledged")
	}
	return ended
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
