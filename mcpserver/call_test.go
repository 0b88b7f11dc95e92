package mcpserver

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/hookcard/hookcard/exec"
)

func TestEveryRevisionListsAndCalls(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{Options: Options{Version: "1.2.3"}}, routes)
	stateful, stateless := f.serve(HTTPOptions{}), f.serve(HTTPOptions{Stateless: true})
	for _, revision := range mcp.ValidProtocolVersions {
		for _, c := range []*client{f.stdio().client, stateful.client().client, stateless.client().client} {
			list := c.begin(revision, "{}").request("tools/list", "")
			same(t, list.tools(), "echo wait media refund")
			has(t, list.raw, strings.Trim(string(f.ListJSON(nil)), "{}"))
			answer := c.call("echo", `{"value":"é \"\n"}`)
			same(t, answer.text(), `{"value":"é \"\n"}`)
			if revision == modern {
				has(t, list.raw, `"ttlMs"`, `"cacheScope":"private"`, `"resultType":"complete"`)
				has(t, answer.raw, `"resultType":"complete"`, `"version":"1.2.3"`)
			} else {
				lacks(t, list.raw+answer.raw, "resultType")
			}
		}
	}
}

func TestCalls(t *testing.T) {
	t.Parallel()
	onEveryPath(t, setup{}, routes, func(t *testing.T, f *fixture, connect func(string) *client) {
		c := connect("{}")
		for _, value := range []string{"9007199254740993", "1e999", "1.10", `{"z":1,"a":2}`} {
			same(t, c.call("echo", `{"value":`+value+`}`).text(), `{"value":`+value+`}`)
		}
		for _, params := range []string{`"name":"echo"`, callOf("echo", "null"), callOf("echo", "[]")} {
			answer := c.request("tools/call", params)
			same(t, answer.Result.IsError && strings.HasPrefix(answer.text(), "Error: "), true)
		}
		for _, name := range []string{"ecko", dispatcher, exec.CallToolName} {
			refused := c.call(name, "{}").Error
			same(t, refused.Code, mcp.INVALID_PARAMS)
			has(t, refused.Message, name, "not found")
		}
		same(t, c.request("tools/call", callOf("echo", `{"value":1},"arguments":{"value":2}`)).Error.Code, mcp.INVALID_REQUEST)
		same(t, c.request("tools/call", `"name":"wait","Arguments":{}`).Error.Code, mcp.INVALID_REQUEST)
		same(t, c.request("prompts/list", "").Error.Code, mcp.METHOD_NOT_FOUND)
		same(t, f.requests.Load(), 4)
	})
}

func TestMedia(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
	for _, test := range []struct{ revision, mediaType, want string }{
		{legacy, "image/gif", `{"type":"image","data":"R0lGODlhAAEC","mimeType":"image/gif"}`},
		{legacy, "image/tiff", `{"type":"resource","resource":{"uri":"hookcard://reply","blob":"AAEC","mimeType":"application/octet-stream"}}`},
		{modern, "audio/wav", `{"type":"audio","data":"AAEC","mimeType":"audio/wav"}`},
		{"2024-11-05", "audio/wav", `{"type":"resource","resource":{"uri":"hookcard://reply","blob":"AAEC","mimeType":"audio/wav"}}`},
		{legacy, "application/pdf", `{"type":"resource","resource":{"uri":"hookcard://reply","blob":"AAEC","mimeType":"application/pdf"}}`},
	} {
		answer := f.stdio().begin(test.revision, "{}").call("media", fmt.Sprintf(`{"type":%q}`, test.mediaType))
		has(t, answer.raw, `"content":[`+test.want+`]`)
	}
}

func TestAPanicFailsOneCallAndShowsNothing(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	f := newFixture(t, setup{Options: Options{
		Log:   slog.New(slog.NewTextHandler(&log, nil)),
		Trace: func(context.Context, string, string) context.Context { panic("a credential") },
	}}, routes)
	c := f.stdio().begin(legacy, "{}")
	answer := c.request("tools/call", callOf("echo", `{"value":1}`)+`,"_meta":{"traceparent":"00"}`)
	has(t, answer.text(), "Error: internal error")
	has(t, log.String(), "TestAPanicFailsOneCall")
	lacks(t, answer.raw+log.String(), "credential")
	same(t, c.call("echo", `{"value":1}`).text(), `{"value":1}`)
}

func TestTraceContextComesFromMetaOrHeaders(t *testing.T) {
	t.Parallel()
	seen := make(chan string, 2)
	f := newFixture(t, setup{Options: Options{Trace: func(ctx context.Context, parent, state string) context.Context {
		seen <- parent + " " + state
		return ctx
	}}}, routes)
	c := f.serve(HTTPOptions{}).client("traceparent", "header", "tracestate", "h=1").begin(legacy, "{}")
	c.call("echo", `{"value":1}`)
	same(t, await(t, seen), "header h=1")
	c.request("tools/call", callOf("echo", `{"value":1}`)+`,"_meta":{"traceparent":"meta"}`)
	same(t, await(t, seen), "meta ")
}

func TestSearch(t *testing.T) {
	t.Parallel()
	const pinned = "    - {name: status, description: Says how things are., path: /status, pinned: true}\n"
	onEveryPath(t, setup{search: true}, routes+pinned, func(t *testing.T, f *fixture, connect func(string) *client) {
		c := connect("{}")
		same(t, c.request("tools/list", "").tools(), "search_tools call_tool jq_query status")
		has(t, c.call(exec.SearchName, `{"query":"Pictures","limit":"1"}`).text(), "media(type)")
		const maxQueryBytes = 10_000
		query := func(size int) string { return `{"query":"` + strings.Repeat("x", size) + `"}` }
		same(t, c.call(exec.SearchName, query(maxQueryBytes)).Result.IsError, false)
		for _, arguments := range []string{`{"value":9007199254740993}`, `"{\"value\":9007199254740993}"`} {
			same(t, c.call(exec.CallToolName, `{"name":"echo","arguments":`+arguments+`}`).text(), `{"value":9007199254740993}`)
		}
		for _, test := range []struct {
			tool, arguments string
			want            []string
		}{
			{exec.SearchName, `{"q":"x","limit":"some"}`, []string{`"q"`, "query is required", "limit must"}},
			{exec.SearchName, query(maxQueryBytes + 1), []string{"over 10000 bytes"}},
			{exec.SearchName, `[]`, []string{"a JSON object"}},
			{exec.CallToolName, `{"name":"echo","value":1}`, []string{`"value"`, "name, arguments"}},
			{exec.CallToolName, `{"name":"echo"}`, []string{"value"}},
			{exec.CallToolName, `{"name":"ecko"}`, []string{"not found"}},
			{exec.CallToolName, `{"name":"call_tool"}`, []string{"not found"}},
		} {
			answer := c.call(test.tool, test.arguments)
			same(t, answer.Result.IsError, true)
			has(t, answer.text(), append(test.want, "Error: ")...)
		}
		same(t, f.requests.Load(), 2)
	})
}
