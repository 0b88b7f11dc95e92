// Package telemetry reports calls to Prometheus and to OpenTelemetry.
// Neither is an observer until it is turned on, so a call otherwise pays nothing for them.
package telemetry

import (
	"context"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/hookcard/hookcard/exec"
)

// Metrics is an [exec.Observer] that counts calls. Its labels are tool names and outcomes, so no caller can add a series.
type Metrics struct {
	registry *prometheus.Registry
	calls    *prometheus.CounterVec
	duration *prometheus.HistogramVec
	retries  *prometheus.CounterVec
	inFlight prometheus.Gauge
	reloads  prometheus.Counter
}

// NewMetrics returns metrics that start at zero, beside the standard ones of the process and the Go runtime.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	return &Metrics{
		registry: registry,
		calls: add.NewCounterVec(prometheus.CounterOpts{
			Name: "hookcard_calls_total", Help: "Finished tool calls.",
		}, []string{"tool", "outcome"}),
		duration: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "hookcard_call_duration_seconds", Help: "How long tool calls took, retries included.",
			Buckets: []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300},
		}, []string{"tool"}),
		retries: add.NewCounterVec(prometheus.CounterOpts{
			Name: "hookcard_retries_total", Help: "Attempts after a call's first.",
		}, []string{"tool"}),
		inFlight: add.NewGauge(prometheus.GaugeOpts{Name: "hookcard_calls_in_flight", Help: "Tool calls under way."}),
		reloads:  add.NewCounter(prometheus.CounterOpts{Name: "hookcard_reloads_total", Help: "Times the cards were read again after a change."}),
	}
}

// CountReload counts one reload of the cards.
func (m *Metrics) CountReload() { m.reloads.Inc() }

// FollowCards asks for the cards' faults at each scrape.
func (m *Metrics) FollowCards(faults func() int) {
	m.addGauge("hookcard_card_faults", "Faults in the cards as they are now.", faults)
}

// FollowClients asks for the state of the clients file at each scrape.
func (m *Metrics) FollowClients(state func() (faults int, unparsed bool)) {
	m.addGauge("hookcard_clients_file_faults", "Faults in the clients file as it is now, being empty or missing included.", func() int {
		faults, _ := state()
		return faults
	})
	m.addGauge("hookcard_clients_file_broken", "1 while the clients file does not parse, so that edits can only shut clients out.", func() int {
		if _, unparsed := state(); unparsed {
			return 1
		}
		return 0
	})
}

func (m *Metrics) addGauge(name, help string, value func() int) {
	promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
}

// Handler serves /metrics.
func (m *Metrics) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	return mux
}

// Started implements [exec.Observer].
func (m *Metrics) Started(ctx context.Context, _ string, _ http.Header) context.Context {
	m.inFlight.Inc()
	return ctx
}

// Finished implements [exec.Observer].
func (m *Metrics) Finished(_ context.Context, record *exec.Record) {
	m.inFlight.Dec()
	m.calls.WithLabelValues(record.Tool, string(record.Outcome)).Inc()
	m.duration.WithLabelValues(record.Tool).Observe(record.Duration.Seconds())
	m.retries.WithLabelValues(record.Tool).Add(float64(max(record.Attempts-1, 0)))
}
