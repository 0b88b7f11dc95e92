//go:build linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
)

// useStdio connects the client to a server's standard input and output.
func (c *client) useStdio(stdin io.Writer, stdout io.Reader) {
	c.send = func(_ context.Context, message []byte) error {
		_, err := stdin.Write(message) // writes to an os.File do not interleave
		return err
	}
	go func() {
		lines := bufio.NewReaderSize(stdout, 256<<10)
		for {
			line, err := lines.ReadBytes('\n')
			if err != nil {
				return
			}
			c.receive(line)
		}
	}()
}

// httpTransport is the streamable HTTP transport, for one session.
type httpTransport struct {
	client  *client
	url     string
	pool    *http.Transport
	session atomic.Value // string
}

// useHTTP connects the client to an MCP endpoint.
func (c *client) useHTTP(url string) *httpTransport {
	t := &httpTransport{client: c, url: url, pool: &http.Transport{MaxIdleConnsPerHost: slowCalls, DisableCompression: true}}
	c.send = func(ctx context.Context, message []byte) error { return t.exchange(ctx, http.MethodPost, message) }
	return t
}

// listen holds the optional GET stream open, as SDK clients do. A server may refuse it.
func (t *httpTransport) listen(ctx context.Context) {
	_ = t.exchange(ctx, http.MethodGet, nil)
}

// exchange makes one HTTP request and passes on the messages of its JSON or SSE reply.
func (t *httpTransport) exchange(ctx context.Context, method string, message []byte) error {
	req, err := http.NewRequestWithContext(ctx, method, t.url, bytes.NewReader(message))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	req.Header.Set("Mcp-Protocol-Version", protocolVersion)
	if session, ok := t.session.Load().(string); ok {
		req.Header.Set("Mcp-Session-Id", session)
	}
	resp, err := t.pool.RoundTrip(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if session := resp.Header.Get("Mcp-Session-Id"); session != "" {
		t.session.Store(session)
	}
	if resp.StatusCode == http.StatusOK && strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream") {
		return t.readEvents(resp.Body)
	}
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return err
	}
	if resp.StatusCode >= 300 {
		return fmt.Errorf("HTTP %d: %.300s", resp.StatusCode, body)
	}
	t.client.receive(body)
	return nil
}

func (t *httpTransport) readEvents(body io.Reader) error {
	lines := bufio.NewReader(body)
	var data []byte
	for {
		line, err := lines.ReadBytes('\n')
		if rest, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = append(data, rest...)
		} else if len(bytes.TrimSpace(line)) == 0 && data != nil {
			t.client.receive(data)
			data = nil
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}
