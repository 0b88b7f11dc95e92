package telemetry

import (
	"bytes"
	"encoding/hex"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/hookcard/hookcard/exec"
)

const traceID, clientSpanID = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"

func TestWhatTurnsTracesOn(t *testing.T) {
	type env = map[string]string
	const endpoint = "OTEL_EXPORTER_OTLP_ENDPOINT"
	for _, c := range []struct {
		env        env
		on, faulty bool
	}{
		{env{}, false, false},
		{env{"OTEL_SERVICE_NAME": "x"}, false, false},
		{env{endpoint: "x"}, true, false},
		{env{"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "x"}, true, false},
		{env{"OTEL_TRACES_EXPORTER": "OTLP"}, true, false},
		{env{endpoint: "x", "OTEL_TRACES_EXPORTER": "none"}, false, false},
		{env{endpoint: "x", "OTEL_SDK_DISABLED": "True"}, false, false},
		{env{"OTEL_TRACES_EXPORTER": "zipkin"}, false, true},
		{env{endpoint: "x", "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"}, false, true},
		{env{endpoint: "x", "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc", "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL": "http/json"}, true, false},
	} {
		if on, err := tracesWanted(func(name string) string { return c.env[name] }); on != c.on || (err != nil) != c.faulty {
			t.Errorf("%v: got %v, %v", c.env, on, err)
		}
	}
}

// startTraces returns traces that export to a loopback collector, and the bodies that it gets.
func startTraces(t *testing.T, log *slog.Logger) (*Traces, <-chan []byte) {
	t.Helper()
	exports := make(chan []byte, 8)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		exports <- body
	}))
	t.Cleanup(server.Close)
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", server.URL+"/v1/traces")
	traces, err := NewTraces(t.Context(), "1.2.3", log)
	if err != nil || traces == nil {
		t.Fatalf("got %v, %v", traces, err)
	}
	return traces, exports
}

func TestACallJoinsTheClientsTraceAndPassesItOn(t *testing.T) {
	t.Setenv("OTEL_SERVICE_NAME", "shop-tools")
	traces, exports := startTraces(t, slog.Default())
	header := http.Header{}
	ctx := traces.Started(traces.Continue(t.Context(), "00-"+traceID+"-"+clientSpanID+"-01", "a=b"), "refund", header)
	traces.Finished(ctx, &exec.Record{Outcome: exec.OutcomeError, Status: 502, Arguments: []byte("private"), Result: []byte("private")})
	if err := traces.Close(t.Context()); err != nil {
		t.Fatal(err)
	}

	body := <-exports
	var export collector.ExportTraceServiceRequest
	if err := proto.Unmarshal(body, &export); err != nil {
		t.Fatal(err)
	}
	span := export.ResourceSpans[0].ScopeSpans[0].Spans[0]
	if span.Name != "tools/call refund" || hex.EncodeToString(span.ParentSpanId) != clientSpanID || span.Status.Code != otlp.Status_STATUS_CODE_ERROR {
		t.Errorf("got the span %v", span)
	}
	if want := "00-" + traceID + "-" + hex.EncodeToString(span.SpanId) + "-01"; header.Get("Traceparent") != want || header.Get("Tracestate") != "a=b" {
		t.Errorf("the API got %v, want %s", header, want)
	}
	if !bytes.Contains(body, []byte("shop-tools")) || bytes.Contains(body, []byte("private")) {
		t.Errorf("exported %v", &export)
	}
}

func TestHeadersThatAreNotOursToSet(t *testing.T) {
	traces, _ := startTraces(t, slog.Default())
	defer traces.Close(t.Context())
	traces.Started(t.Context(), "nothing_sent", nil)

	own := http.Header{"Traceparent": {"the card's"}}
	if traces.Started(t.Context(), "t", own); own.Get("Traceparent") != "the card's" {
		t.Errorf("got %v", own)
	}
	fresh := http.Header{}
	traces.Started(traces.Continue(t.Context(), "junk", "a=b\r\nX: y"), "t", fresh)
	if !strings.HasPrefix(fresh.Get("Traceparent"), "00-") || len(fresh) != 1 {
		t.Errorf("got %v", fresh)
	}
}

func TestAMalformedCollectorCredentialIsNotLogged(t *testing.T) {
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "Bearer s3cret-value")
	var logged strings.Builder
	traces, _ := startTraces(t, slog.New(slog.NewTextHandler(&logged, nil)))
	defer traces.Close(t.Context())
	if !strings.Contains(logged.String(), "headers") || strings.Contains(logged.String(), "s3cret") {
		t.Errorf("logged %q", logged.String())
	}
}
