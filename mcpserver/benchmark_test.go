package mcpserver

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/mcpserver/access"
)

// The time of a call includes the API's side of it.
func BenchmarkStdio(b *testing.B) {
	var catalogue strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&catalogue, "    - {name: tool_%d, description: Looks up one thing., path: '/{{id}}', parameters: [{name: id, description: Which}]}\n", i)
	}
	for _, test := range []struct{ name, revision, method, params string }{
		{"call", legacy, "tools/call", callOf("echo", `{"value":1}`)},
		{"call 2026-07-28", modern, "tools/call", callOf("echo", `{"value":1}`)},
		{"call with 1 MB", legacy, "tools/call", callOf("echo", `{"value":"`+strings.Repeat("x", 1<<20)+`"}`)},
		{"list of 1000", legacy, "tools/list", ""},
	} {
		b.Run(test.name, func(b *testing.B) {
			f := newFixture(b, setup{}, routes+catalogue.String())
			in, requests, _ := os.Pipe()
			answers, out, _ := os.Pipe()
			defer requests.Close()
			go func() { _ = f.ServeStdio(b.Context(), in, out) }()
			message := []byte((&client{revision: test.revision, capabilities: "{}"}).message(test.method, test.params) + "\n")
			lines := bufio.NewReaderSize(answers, 1<<20)
			b.ReportAllocs()
			for b.Loop() {
				_, _ = requests.Write(message)
				if line, err := lines.ReadSlice('\n'); err != nil || !strings.Contains(string(line[:40]), `"result"`) {
					b.Fatalf("%.200s, %v", line, err)
				}
			}
		})
	}
}

// Beside "call", "admit" shows a client key's share of the cheapest call: one with no connection to serve.
func BenchmarkHTTP(b *testing.B) {
	f := newFixture(b, setup{}, routes)
	gate := f.gate(access.Options{ClientsFile: f.writeClients(entry("a", "tools: ['e*'], variables: {tenant: acme}"))})
	message := (&client{}).message("tools/call", callOf("echo", `{"value":1}`))
	request := httptest.NewRequest(http.MethodPost, "http://localhost/mcp", strings.NewReader(message))
	request.Header = http.Header{"Content-Type": {jsonType}, "Authorization": {"Bearer key-of-a"}}
	for name, handler := range map[string]http.Handler{"call": f.handler(HTTPOptions{}), "call with a key": f.handler(HTTPOptions{Gate: gate})} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				request.Body = io.NopCloser(strings.NewReader(message))
				response := httptest.NewRecorder()
				if handler.ServeHTTP(response, request); !strings.Contains(response.Body.String(), `{\"value\":1}`) {
					b.Fatal(response.Body)
				}
			}
		})
	}
	b.Run("admit", func(b *testing.B) {
		b.ReportAllocs()
		response := httptest.NewRecorder()
		for b.Loop() {
			if _, ok := gate.Admit(response, request); !ok {
				b.Fatal(response.Body)
			}
		}
	})
}
