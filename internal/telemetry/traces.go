package telemetry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/hookcard/hookcard/exec"
)

// Traces is an [exec.Observer] that exports a span for each call. A span holds no argument, URL or result.
type Traces struct {
	provider *sdk.TracerProvider
	tracer   trace.Tracer
}

// NewTraces starts tracing as the standard OTEL_* variables of the process say. It returns nil when they do not turn it on.
func NewTraces(ctx context.Context, version string, log *slog.Logger) (*Traces, error) {
	if on, err := tracesWanted(os.Getenv); !on {
		return nil, err
	}
	// The SDK has only these process-wide ways to report, and would otherwise write round the log's format.
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("traces", "error", err) }))
	otel.SetLogger(logr.FromSlogHandler(messagesOnly{log.Handler()}))

	service, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "hookcard"), attribute.String("service.version", version)),
		resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil && !errors.Is(err, resource.ErrPartialResource) {
		return nil, err
	}
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, err
	}
	provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(service))
	return &Traces{provider, provider.Tracer("hookcard")}, nil
}

// messagesOnly passes on the SDK's errors without their details, which can quote OTEL_EXPORTER_OTLP_HEADERS.
type messagesOnly struct{ slog.Handler }

func (messagesOnly) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelError
}

func (h messagesOnly) Handle(ctx context.Context, r slog.Record) error {
	return h.Handler.Handle(ctx, slog.NewRecord(r.Time, slog.LevelWarn, "traces: a fault in the OTEL_* variables: "+r.Message, 0))
}

func tracesWanted(getenv func(string) string) (bool, error) {
	otlp := func(name string) string {
		return cmp.Or(getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), getenv("OTEL_EXPORTER_OTLP_"+name))
	}
	exporter := strings.ToLower(getenv("OTEL_TRACES_EXPORTER"))
	switch {
	case strings.EqualFold(getenv("OTEL_SDK_DISABLED"), "true"), exporter == "none", exporter == "" && otlp("ENDPOINT") == "":
		return false, nil
	case exporter != "" && exporter != "otlp":
		return false, fmt.Errorf("OTEL_TRACES_EXPORTER is %q; set it to otlp or none", exporter)
	case strings.EqualFold(otlp("PROTOCOL"), "grpc"):
		return false, errors.New("OTLP over gRPC is not supported; set OTEL_EXPORTER_OTLP_TRACES_PROTOCOL to http/protobuf, with the collector's HTTP endpoint")
	}
	return true, nil
}

// Continue returns a context whose calls join the client's trace. It ignores malformed values.
func (*Traces) Continue(ctx context.Context, traceparent, tracestate string) context.Context {
	return propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": traceparent, "tracestate": tracestate})
}

// Started implements [exec.Observer]. Names follow OpenTelemetry's conventions for MCP.
func (t *Traces) Started(ctx context.Context, tool string, header http.Header) context.Context {
	ctx, _ = t.tracer.Start(ctx, "tools/call "+tool, trace.WithSpanKind(trace.SpanKindServer), trace.WithAttributes(
		attribute.String("mcp.method.name", "tools/call"),
		attribute.String("gen_ai.operation.name", "execute_tool"),
		attribute.String("gen_ai.tool.name", tool),
	))
	if header != nil && header.Get("Traceparent") == "" { // a card's own header wins
		propagation.TraceContext{}.Inject(ctx, propagation.HeaderCarrier(header))
	}
	return ctx
}

// Finished implements [exec.Observer].
func (*Traces) Finished(ctx context.Context, record *exec.Record) {
	span := trace.SpanFromContext(ctx)
	span.SetAttributes(
		attribute.String("hookcard.call.id", record.ID),
		attribute.String("hookcard.outcome", string(record.Outcome)),
		attribute.Int("hookcard.attempts", record.Attempts),
	)
	if record.Status != 0 {
		span.SetAttributes(attribute.Int("http.response.status_code", record.Status))
	}
	if record.Outcome == exec.OutcomeError {
		span.SetAttributes(attribute.String("error.type", "tool_error"))
		span.SetStatus(codes.Error, "")
	}
	span.End()
}

// Close exports the spans that are still waiting, until ctx ends.
func (t *Traces) Close(ctx context.Context) error { return t.provider.Shutdown(ctx) }
