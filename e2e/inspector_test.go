package e2e

import (
	"slices"
	"strings"
	"testing"
)

func TestInspectorListsAndCalls(t *testing.T) {
	for _, transport := range []string{"stdio", "http"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			server := []string{binary(t), "serve", "-e", "HOOKCARD_CARDS=" + s.cards, "-e", "HOOKCARD_ENV_FILE=" + s.envFile}
			if transport == "http" {
				server = []string{serveHTTP(t, s.args()...), "--transport", "http"}
			}
			inspect := func(want string, request ...string) {
				output := run(t, node(t, slices.Concat([]string{"node_modules/.bin/mcp-inspector", "--cli"}, server, request)...))
				if !strings.Contains(output, want) {
					t.Errorf("%v printed %s, want %s", request, output, want)
				}
			}
			inspect(`"check_order"`, "--method", "tools/list")
			inspect("done: GET", "--method", "tools/call", "--tool-name", "check_order", "--tool-arg", "order_id=A1")
			s.expectRequests(t, "GET /orders/A1")
		})
	}
}
