package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMetricsFollowCallsAndCards(t *testing.T) {
	s, address := newShop(t), freeAddress(t)
	session := connect(t, &mcp.StreamableClientTransport{Endpoint: serveHTTP(t, append(s.args(), "--metrics", address)...)}, sessionlessRevision, nil)
	callTool(t, session, "check_order", `{"order_id":"A1"}`)
	callTool(t, session, "check_order", `{}`)
	writeFile(t, filepath.Join(s.cards, "broken.yaml"), "{")

	for _, sample := range []string{
		`hookcard_calls_total{outcome="ok",tool="check_order"} 1`, `hookcard_calls_total{outcome="error",tool="check_order"} 1`,
		"hookcard_calls_in_flight 0", "hookcard_card_faults 1",
	} {
		eventually(t, sample, func() bool {
			response, err := http.Get("http://" + address + "/metrics")
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			page, _ := io.ReadAll(response.Body)
			return strings.Contains(string(page), sample+"\n")
		})
	}
}

func TestSpansAreExportedBeforeTheServerExits(t *testing.T) {
	var exported atomic.Bool
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.Path == "/v1/traces" && strings.Contains(string(body), "tools/call check_order") {
			exported.Store(true)
		}
	}))
	defer collector.Close()
	s := newShop(t)
	writeFile(t, s.envFile, readFile(t, s.envFile)+"OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL+"\n")
	transport := &mcp.CommandTransport{Command: hookcard(t, append([]string{"serve"}, s.args()...)...), TerminateDuration: patience}
	session := connect(t, transport, handshakeRevision, nil)
	callTool(t, session, "check_order", `{"order_id":"A1"}`)
	if err := session.Close(); err != nil || !exported.Load() {
		t.Errorf("exported: %v, exit: %v", exported.Load(), err)
	}
}
