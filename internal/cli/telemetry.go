package cli

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/internal/telemetry"
	"github.com/hookcard/hookcard/mcpserver"
)

// runningTelemetry holds the parts that are on.
type runningTelemetry struct {
	metrics *telemetry.Metrics
	scraped *http.Server
	traces  *telemetry.Traces
}

func (a *app) startTelemetry(metricsAddress string, runner *exec.Options, server *mcpserver.Options) (t runningTelemetry, err error) {
	if t.traces, err = telemetry.NewTraces(a.ctx, a.version, a.log); err != nil {
		return t, err
	}
	if t.traces != nil {
		runner.Observers, server.Trace = append(runner.Observers, t.traces), t.traces.Continue
	}
	if metricsAddress == "" {
		return t, nil
	}
	listener, err := net.Listen("tcp", config.ListenAddress(metricsAddress))
	if err != nil {
		return t, fmt.Errorf("--metrics: %w", err)
	}
	t.metrics = telemetry.NewMetrics()
	runner.Observers = append(runner.Observers, t.metrics)
	t.scraped = &http.Server{Handler: t.metrics.Handler(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = t.scraped.Serve(listener) }()
	return t, nil
}

func (t runningTelemetry) follow(runner *exec.Runner) {
	if t.metrics != nil {
		t.metrics.Follow(runner)
	}
}

func (t runningTelemetry) stop() {
	if t.scraped != nil {
		_ = t.scraped.Close()
	}
	if t.traces != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		_ = t.traces.Close(ctx)
	}
}
