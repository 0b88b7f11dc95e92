package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

func TestStdioRunsCallsSideBySideAndAnswersThemAtTheEnd(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*stdioClient){
		"input ends":   func(c *stdioClient) { c.in.Close() },
		"context ends": func(c *stdioClient) { c.stop() },
	} {
		t.Run(name, func(t *testing.T) {
			const calls = 200
			f := newFixture(t, setup{}, routes)
			c := f.stdio()
			for range calls {
				c.send(c.message("tools/call", `"name":"wait"`))
			}
			for range calls {
				await(t, f.arrived)
			}
			end(c)
			f.release()
			answered := map[string]bool{}
			for answer := range c.inbox {
				same(t, answer.text(), "done")
				answered[string(answer.ID)] = true
			}
			same(t, len(answered), calls)
			same(t, await(t, c.done), nil)
		})
	}
}

func TestStdioGivesACancelledCallNoAnswer(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
	c := f.stdio()
	c.begin(legacy, "{}").send(c.message("tools/call", `"name":"wait"`))
	await(t, f.arrived)
	c.send(cancellation(c.lastID))
	await(t, f.aborted)
	for range 50 {
		call := c.message("tools/call", `"name":"wait"`)
		c.send(call + "\n" + cancellation(c.lastID))
	}
	c.in.Close()
	same(t, await(t, c.done), nil)
	same(t, c.next().raw, "")
}

func TestStdioSurvivesJunk(t *testing.T) {
	t.Parallel()
	c := newFixture(t, setup{}, routes).stdio()
	ping := `{"jsonrpc":"2.0","id":"a\u0062","method":"ping"}`
	sized := func(size int) string { return ping + strings.Repeat(" ", size-len(ping)) }
	const call = `"jsonrpc":"2.0","method":"tools/call","params":{"name":"echo","arguments":{"value":%s}}`
	idFirst := func(value string) string { return fmt.Sprintf(`{"id":1,`+call+`}`, value) }
	idLast := func(value string) string { return fmt.Sprintf(`{`+call+`,"id":2}`, value) }
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	long := func(excess int) string { return `"` + strings.Repeat("x", maxMessageBytes+excess) + `"` }
	for _, test := range []struct {
		line, id string
		code     int
	}{
		{"\uFEFF" + ping + "\r", `"ab"`, 0},
		{"\n \n" + `{"jsonrpc":"2.0","id":7,"result":{}}` + "\n" + cancellation(9) + "\n" + ping, `"ab"`, 0},
		{"not json", "null", mcp.PARSE_ERROR},
		{"[" + ping + "]", "null", mcp.PARSE_ERROR},
		{ping + ping, `"ab"`, mcp.PARSE_ERROR},
		{`{"id":1,"params":{"arguments":` + strings.Repeat("[", 100_000), "null", mcp.PARSE_ERROR},
		{`{"jsonrpc":"2.0","id":1,"method":"ping"`, "null", mcp.PARSE_ERROR},
		{`{"jsonrpc":"2.0","id":1,"result":{"a":NaN}}`, "null", mcp.PARSE_ERROR},
		{`{"jsonrpc":"2.0","method":"x","params":{"a":NaN,"id":1}}`, "null", mcp.PARSE_ERROR},
		{idFirst(nested(10_000 - 3)), "1", 0},
		{idFirst(nested(10_000 - 2)), "1", mcp.PARSE_ERROR},
		{idLast(nested(10_000 - 2)), "2", mcp.PARSE_ERROR},
		{idFirst("NaN"), "1", mcp.PARSE_ERROR},
		{idFirst(long(0)), "1", mcp.INVALID_REQUEST},
		{idLast(long(0)), "2", mcp.INVALID_REQUEST},
		{idLast(long(200_000)), "2", mcp.INVALID_REQUEST},
		{idLast("[" + strings.Repeat(`{"id":3},`, maxMessageBytes/9) + "0]"), "2", mcp.INVALID_REQUEST},
		{`{"id":1,"method":"ping"}`, "1", mcp.INVALID_REQUEST},
		{`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":7}`, "1", mcp.INVALID_REQUEST},
		{sized(maxMessageBytes), `"ab"`, 0},
		{sized(maxMessageBytes + 1), `"ab"`, mcp.INVALID_REQUEST},
		{`{"jsonrpc":"2.0","id":9007199254740993,"method":"tools/call","params":{"name":"echo"}}`, "9007199254740993", 0},
	} {
		c.send(test.line)
		answer := c.next()
		if string(answer.ID) != test.id || answer.Error.Code != test.code {
			t.Errorf("%.60q got %.200s, want id %s and code %d", test.line, answer.raw, test.id, test.code)
		}
	}
	fmt.Fprint(c.in, ping) // and no line break
	c.in.Close()
	same(t, string(c.next().ID), `"ab"`)
}

func TestStdioStopsThoughItsClientReadsNothing(t *testing.T) {
	f := newFixture(t, setup{}, routes)
	synctest.Test(t, func(t *testing.T) {
		answers, out := io.Pipe()
		defer answers.Close()
		ctx, stop := context.WithCancel(t.Context())
		done := make(chan error, 1)
		go func() { done <- f.ServeStdio(ctx, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`), out) }()
		time.Sleep(2 * partingTime)
		same(t, len(done), 0) // the end of input is no reason to drop an answer
		stop()
		same(t, await(t, done), nil)
	})
}

func TestStdioEndsWhenItsOutputFails(t *testing.T) {
	t.Parallel()
	in, requests := io.Pipe()
	defer requests.Close()
	answers, out := io.Pipe()
	answers.Close()
	go fmt.Fprintln(requests, `{"jsonrpc":"2.0","id":1,"method":"ping"}`)
	err := newFixture(t, setup{}, routes).ServeStdio(t.Context(), in, out)
	same(t, errors.Is(err, io.ErrClosedPipe), true)
}
