package mcpserver

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"
)

func TestPrecedentsChangeNoAnswer(t *testing.T) {
	t.Parallel()
	f := newFixture(t, Options{}, routes)
	answer := func(s *Server, message string) string {
		x := &exchange{message: scan([]byte(message))}
		if response := s.handle(x.into(t.Context()), x); response != nil {
			return string(x.appendResponse(nil, response))
		}
		return ""
	}
	property.Check(t, func(t *rapid.T) {
		one := func(name string, of ...string) string { return rapid.SampledFrom(of).Draw(t, name) }
		frame := one("frame",
			`{"jsonrpc":"2.0","id":ID,"method":"tools/call","params":PARAMS}`,
			`{"method":"tools/call","params":PARAMS,"jsonrpc":"2.0","id":ID}`,
			`{"jsonrpc":"1.0","id":ID,"method":"tools/call","params":PARAMS}`)
		call := fmt.Sprintf(`{"name":%q,"arguments":ARGUMENTS%s}`, one("tool", "echo", "media", "refund", "absent"), one("meta", "",
			`,"_meta":{"progressToken":ID,"vendor/use":ARGUMENTS}`,
			`,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}`,
			`,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`))
		for range 2 {
			message := strings.NewReplacer("ID", one("id", "1", "22", `"x"`, "1.5", "null"), "ARGUMENTS", one("arguments", `{"value":1}`, `{"amount":22}`, "7")).
				Replace(strings.Replace(frame, "PARAMS", call, 1))
			if got, want := answer(f.Server, message), answer(New(f.runner, Options{}), message); got != want {
				t.Fatalf("%s got %s, but at first sight %s", message, got, want)
			}
		}
	})
}
