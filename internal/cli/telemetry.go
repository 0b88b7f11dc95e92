package cli

import (
	"context"
	"fmt"
	"log/slog"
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
	// OTEL_* variables are often inherited from an MCP client and meant for it, so they never stop start-up.
	t.traces, err = telemetry.NewTraces(a.ctx, a.version, a.log)
	if err != nil {
		a.log.Warn("traces are off", "error", err)
	}
	if t.traces != nil {
		runner.Observers = append(runner.Observers, t.traces)
		server.Trace = t.traces.Continue
	}
	if metricsAddress == "" {
		return t, nil
	}
	listener, err := net.Listen("tcp", config.ListenAddress(metricsAddress))
	if err != nil {
		return t, fmt.Errorf("--metrics: %w", err)
	}
	t.metrics = metricsOf(runner)
	t.scraped = &http.Server{
		Handler: t.metrics.Handler(), ErrorLog: slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
		ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 5 * time.Minute,
	}
	go func() { _ = t.scraped.Serve(listener) }() // until stop
	a.log.Info("serving metrics", "url", "http://"+listener.Addr().String()+"/metrics")
	return t, nil
}

// metricsOf returns the metrics that observe a runner, and adds them if there are none yet.
func metricsOf(runner *exec.Options) *telemetry.Metrics {
	for _, observer := range runner.Observers {
		if metrics, ok := observer.(*telemetry.Metrics); ok {
			return metrics
		}
	}
	metrics := telemetry.NewMetrics()
	runner.Observers = append(runner.Observers, metrics)
	return metrics
}

func (t runningTelemetry) follow(runner *exec.Runner) {
	if t.metrics != nil {
		t.metrics.FollowCards(func() int { return len(faultsOf(runner)) })
		runner.OnReload(t.metrics.CountReload)
	}
}

func (t runningTelemetry) stop() {
	if t.scraped != nil {
		_ = t.scraped.Close()
	}
	if t.traces != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		_ = t.traces.Close(ctx) // the SDK logs a failed export
	}
}
