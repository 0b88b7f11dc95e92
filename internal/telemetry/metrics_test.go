package telemetry

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/hookcard/hookcard/exec"
)

func expectSamples(t *testing.T, m *Metrics, samples ...string) {
	t.Helper()
	page := httptest.NewRecorder()
	m.Handler().ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	for _, sample := range samples {
		if !strings.Contains(page.Body.String(), "\n"+sample+"\n") {
			t.Errorf("no sample %s in\n%s", sample, page.Body)
		}
	}
}

func TestMetricsCountCalls(t *testing.T) {
	m := NewMetrics()
	for _, record := range []exec.Record{
		{Tool: "a", Outcome: exec.OutcomeOK, Attempts: 3, Duration: 2 * time.Second},
		{Tool: "a", Outcome: exec.OutcomeError},
	} {
		m.Finished(m.Started(t.Context(), record.Tool, nil), &record)
	}
	m.Started(t.Context(), "b", nil)
	expectSamples(t, m,
		`hookcard_calls_total{outcome="ok",tool="a"} 1`,
		`hookcard_calls_total{outcome="error",tool="a"} 1`,
		`hookcard_call_duration_seconds_bucket{tool="a",le="1"} 1`,
		`hookcard_call_duration_seconds_sum{tool="a"} 2`,
		`hookcard_retries_total{tool="a"} 2`,
		`hookcard_calls_in_flight 1`,
	)
}

func TestMetricsFollowTheCardsAndTheClients(t *testing.T) {
	m := NewMetrics()
	faults := 2
	m.FollowCards(func() int { return faults })
	m.FollowClients(func() (int, bool) { return faults + 1, faults == 0 })
	expectSamples(t, m, "hookcard_card_faults 2", "hookcard_reloads_total 0", "hookcard_clients_file_faults 3", "hookcard_clients_file_broken 0")
	faults = 0
	m.CountReload()
	expectSamples(t, m, "hookcard_card_faults 0", "hookcard_reloads_total 1", "hookcard_clients_file_faults 1", "hookcard_clients_file_broken 1")
}
