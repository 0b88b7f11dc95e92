package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"
)

func TestScanLiftsAnyArgumentsUnchanged(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		arguments := marshal(rapid.MapOf(rapid.SampledFrom([]string{"arguments", "params", "id", `"}`}), rapid.String()).Draw(t, "arguments"))
		frame := rapid.SampledFrom([]string{
			`{"id":7,"method":"tools/call","params":{"name":"t","arguments":%s}}`,
			`{"id":7,"method":"tools/call","params":{"arguments":%s,"name":"t"}}`,
			` { "params" : { "argument\u0073" : %s , "_meta":{"arguments":1} }, "method":"tools\/call", "id" : 7 } `,
		}).Draw(t, "frame")
		data := fmt.Appendf(nil, frame, arguments)
		rest := strings.Replace(fmt.Sprintf(frame, "null"), `,"arguments":null`, "", 1)
		m := scan(data)
		if string(m.id) != "7" || m.method != "tools/call" || !bytes.Equal(m.arguments, arguments) || string(m.rest) != rest {
			t.Fatalf("%s gave id %s, method %s, arguments %s, rest %s", data, m.id, m.method, m.arguments, m.rest)
		}
	})
}

// FuzzScan holds scan to the parser that mcp-go uses: where they differed, a call could lose its arguments.
func FuzzScan(f *testing.F) {
	for _, seed := range []string{`{"id":1,"method":"tools/call","params":{"arguments":{"a":1e999}}}`, `{"params":{"requestId":"\ud800","arguments":0},"id":"x"}`, `{"params":{"name":"t" ,"arguments":{} }}`, `{"a":1,}`, `{"a":1 2}`, "{\"\xff\":1}", `{}}`, `[]`, `{`, ``} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		before := bytes.Clone(data)
		m := scan(data)
		isObject := json.Valid(data) && bytes.TrimSpace(data)[0] == '{'
		if !bytes.Equal(data, before) || isObject != (m.rest != nil) || isObject && !json.Valid(m.rest) || m.arguments != nil && !json.Valid(m.arguments) {
			t.Fatalf("%q gave arguments %q and rest %q", before, m.arguments, m.rest)
		}
	})
}
