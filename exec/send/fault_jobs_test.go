package send_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/send"
	"github.com/hookcard/hookcard/exec/wire"
)

// What a model is told of a write.
const (
	done    = "done"
	failed  = "failed"
	unknown = "unknown"
	notSent = "not sent"
)

const writesPerJob = 4

// jobsCard has a write with a body, one with a key that net/http would repeat by itself, and steps of both.
const jobsCard = `config:
  baseUrl: %s
  tls: {caFile: %q}
  timeout: %v
  routes:
    - {name: post, description: d, method: POST, path: "/{{job}}/{{part}}", parameters: &place [{name: job}, {name: part}]}
    - {name: delete, description: d, method: DELETE, path: "/{{job}}/{{part}}", headers: {Idempotency-Key: k}, parameters: *place}
    - name: steps
      description: d
      parameters: [{name: job}]
      steps:
        - {call: post, with: "{job, part: 1}"}
        - {call: delete, with: "{job, part: 2}"}
        - {call: post, with: "{job, part: 3}", as: third}
        - {call: delete, with: "{job, part: 4}"}
`

// way is a means to make the writes of one job in one call.
type way struct {
	arguments func(job int) string // of call_tool
	// reports reads, as a model would, what became of each write.
	reports func(res wire.Result) []string
}

var ways = map[string]way{
	"each": {
		arguments: func(job int) string {
			tool := []string{"post", "delete"}[job%2]
			return fmt.Sprintf(`{"name":%q,"arguments":{"job":%d},"each":[{"part":1},{"part":2},{"part":3},{"part":4}]}`, tool, job)
		},
		reports: reportsOfEach,
	},
	"steps": {
		arguments: func(job int) string { return fmt.Sprintf(`{"name":"steps","arguments":{"job":%d}}`, job) },
		reports:   reportsOfSteps,
	},
}

var (
	itemRange   = regexp.MustCompile(`(Done|Failed|Unknown|Not sent): items? (\d)(?:-(\d))?\.`)
	failingStep = regexp.MustCompile(`^Error: step (\d)`)
	carriedOut  = regexp.MustCompile(`step (\d) \(\w+\) was carried out`)
)

func all(report string) []string { return slices.Repeat([]string{report}, writesPerJob) }

func digit(text string) int { return int(text[0] - '0') }

func reportsOfEach(res wire.Result) []string {
	text := string(res.Text)
	switch {
	case !res.IsError:
		return all(done)
	case text == "Error: cancelled: nothing was sent":
		return all(notSent)
	}
	reports := all("left out of the report")
	for _, match := range itemRange.FindAllStringSubmatch(text, -1) {
		for item := digit(match[2]); item <= digit(max(match[2], match[3])); item++ {
			reports[item-1] = strings.ToLower(match[1])
		}
	}
	return reports
}

func reportsOfSteps(res wire.Result) []string {
	if !res.IsError {
		return all(done)
	}
	text := string(res.Text)
	reports := all(notSent)
	if match := failingStep.FindStringSubmatch(text); match != nil {
		reports[digit(match[1])-1] = failed
		if strings.Contains(text, "may have been carried out") {
			reports[digit(match[1])-1] = unknown
		}
	}
	for _, match := range carriedOut.FindAllStringSubmatch(text, -1) {
		reports[digit(match[1])-1] = done
	}
	return reports
}

// isRefused picks the writes that the API itself turns down.
func isRefused(path string) bool { return strings.HasSuffix(path, "7/3") }

func answerWrite(w http.ResponseWriter, r *http.Request) {
	if isRefused(r.URL.Path) {
		w.WriteHeader(http.StatusConflict)
	}
	fmt.Fprint(w, "{}")
}

func TestFaultRunThroughEachAndSteps(t *testing.T) {
	t.Parallel()
	breaks := []string{"reset", "close", "half-close", "stall"}
	denials := []string{"GOAWAY", "graceful GOAWAY", "REFUSED_STREAM", "PROTOCOL_ERROR"}
	for name, way := range ways {
		for _, run := range []struct {
			name          string
			isHTTP2       bool
			faults        []string
			oneIn, writes int
		}{
			{"HTTP1 breaks", false, breaks, 6, *send.FaultWrites / 2},
			{"HTTP2 breaks", true, breaks, 30, *send.FaultWrites / 4},
			{"HTTP2 denials", true, denials, 10, *send.FaultWrites / 4},
		} {
			t.Run(name+" "+run.name, func(t *testing.T) {
				t.Parallel()
				api := send.NewFaultyAPI(t, answerWrite, run.isHTTP2, run.oneIn, run.faults)
				reports := runJobs(t, newRunner(t, api), way, run.writes)
				deliveries, faults := api.Stop()
				t.Logf("%v; faults: %v", checkReports(t, reports, deliveries), faults)
				if len(deliveries) == 0 || len(faults) == 0 {
					t.Error("the run lacks deliveries or faults, so it proves nothing")
				}
			})
		}
	}
}

func checkReports(t *testing.T, reports map[string]string, deliveries map[string]int) (counts map[string]int) {
	counts = map[string]int{}
	for path, report := range reports {
		delivered := deliveries[path]
		isTrue := map[string]bool{
			done:    delivered == 1 && !isRefused(path),
			failed:  delivered == 0 || isRefused(path),
			unknown: true,
			notSent: delivered == 0,
		}
		if delivered > 1 || !isTrue[report] {
			t.Errorf("%s was delivered %d times, and reported as %s", path, delivered, report)
		}
		counts[report+", delivered "+strconv.Itoa(delivered)]++
	}
	return counts
}

func newRunner(t *testing.T, api *send.FaultyAPI) *exec.Runner {
	path := filepath.Join(t.TempDir(), "card.yaml")
	if err := os.WriteFile(path, fmt.Appendf(nil, jobsCard, api.URL, api.CAFile, send.FaultTimeout), 0o600); err != nil {
		t.Fatal(err)
	}
	guard, err := egress.New(egress.Options{Allow: "127.0.0.1"})
	if err != nil {
		t.Fatal(err)
	}
	runner, err := exec.New(exec.Options{Sources: exec.Sources{Paths: []string{path}}, Guard: guard, Scope: exec.Scope{Search: true}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(runner.Close)
	for _, problem := range runner.Problems() {
		t.Fatal(problem)
	}
	return runner
}

// runJobs makes calls side by side until so many writes were tried, and returns the report of each write by its path.
func runJobs(t *testing.T, runner *exec.Runner, way way, writes int) map[string]string {
	const sideBySide = 8
	var mu sync.Mutex
	reports := map[string]string{}
	var jobs, tried atomic.Int64
	var callers sync.WaitGroup
	for range sideBySide {
		callers.Go(func() {
			// A job tries one write at least, unless it is broken or cancelled at once.
			for tried.Load() < int64(writes) && jobs.Load() < int64(writes) {
				job := int(jobs.Add(1))
				for i, report := range way.reports(runJob(t, runner, way, job)) {
					if report != notSent {
						tried.Add(1)
					}
					mu.Lock()
					reports[fmt.Sprintf("/%d/%d", job, i+1)] = report
					mu.Unlock()
				}
			}
		})
	}
	callers.Wait()
	return reports
}

// runJob cancels every fifth job, after up to 10 ms.
func runJob(t *testing.T, runner *exec.Runner, way way, job int) wire.Result {
	call, err := runner.Prepare(nil, exec.CallToolName, []byte(way.arguments(job)))
	if err != nil {
		t.Error(err)
		return wire.Result{IsError: true}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if job%5 == 0 {
		time.AfterFunc(time.Duration(job%100)*100*time.Microsecond, cancel)
	}
	return runner.Do(ctx, call)
}
