package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/pem"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookcard/hookcard/internal/needs"
	"github.com/hookcard/hookcard/internal/redistest"
)

// These give the figures of docs/performance.md. They check results, and print times without judging them.
var (
	measure = flag.Bool("measure", false, "time large inputs, and the cost of each feature")
	soak    = flag.Duration("soak", 0, "make calls and reloads for this long, and watch memory and goroutines")
)

var transports = []string{"stdio", "http"}

func skipUnlessMeasuring(t *testing.T) {
	if !*measure {
		t.Skip("give -measure")
	}
}

// writeClients writes a clients file with one client for each key, and returns its path.
func writeClients(t *testing.T, keys ...string) string {
	var file strings.Builder
	file.WriteString("clients:\n")
	for i, key := range keys {
		fmt.Fprintf(&file, "  - {name: client%d, keySha256: %x}\n", i, sha256.Sum256([]byte(key)))
	}
	path := filepath.Join(t.TempDir(), "clients.yaml")
	writeFile(t, path, file.String())
	return path
}

// newScaleAPI answers /slow after a second, and anything else at once.
func newScaleAPI(t *testing.T, secure bool) (url, dir string) {
	api := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		received, _ := io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/slow" {
			time.Sleep(time.Second)
		}
		fmt.Fprintf(w, `{"next":"ok","path":%q,"received":%d,"access_token":"a-token-of-the-api","expires_in":3600}`, r.URL.Path, received)
	}))
	t.Cleanup(api.Close)
	dir = t.TempDir()
	api.EnableHTTP2 = secure
	if !secure {
		api.Start()
		return api.URL, dir
	}
	api.StartTLS()
	writeFile(t, filepath.Join(dir, "ca.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: api.Certificate().Raw})))
	return api.URL, dir
}

func manyRoutes(url string, from, count int) string {
	var card strings.Builder
	card.WriteString("config:\n  baseUrl: " + url + "\n  routes:\n")
	for i := from; i < from+count; i++ {
		fmt.Fprintf(&card, `    - name: restock_%d
      description: Restocks an item in store %[1]d.
      whenToUse: The shelf is empty.
      method: POST
      path: /stores/%[1]d/items/{{item}}
      parameters:
        - {name: item, description: Item number}
        - {name: count, type: integer, required: false, schema: {minimum: 1, maximum: 1%[1]d}}
`, i)
	}
	return card.String()
}

func writeManyFiles(t *testing.T, url, dir string, files int) {
	for i := range files {
		writeFile(t, filepath.Join(dir, fmt.Sprint(i, ".yaml")), manyRoutes(url, 10*i, 10))
	}
}

func oneRoute(url, config, route string) string {
	return "config: {baseUrl: '" + url + "', routes: [{name: t, " + route + "}], " + config + "}"
}

// scaleCase does its work at one size, and returns the part that counts.
type scaleCase func(t *testing.T, transport, url, dir string, size int) (*measured, time.Duration)

func startWith(write func(t *testing.T, url, dir string, routes int)) scaleCase {
	return func(t *testing.T, transport, url, dir string, routes int) (*measured, time.Duration) {
		write(t, url, dir, routes)
		binary(t)
		began := time.Now()
		m := startMeasured(t, transport, dir)
		if got := m.countTools(); got != routes {
			t.Errorf("%d tools; want %d", got, routes)
		}
		return m, time.Since(began)
	}
}

// oneCall gives the median of five calls.
func oneCall(route string, arguments func(size int) string, want string) scaleCase {
	return func(t *testing.T, transport, url, dir string, size int) (*measured, time.Duration) {
		writeFile(t, filepath.Join(dir, "card.yaml"), oneRoute(url, "", route))
		m := startMeasured(t, transport, dir)
		given := arguments(size)
		var times []time.Duration
		for range 5 {
			began := time.Now()
			m.call("t", given, "", want)
			times = append(times, time.Since(began))
		}
		return m, median(times)
	}
}

func reloadOne(t *testing.T, transport, url, dir string, files int) (*measured, time.Duration) {
	writeManyFiles(t, url, dir, files)
	m := startMeasured(t, transport, dir)
	time.Sleep(3 * time.Second) // until the files are old enough to be judged by their times
	began := time.Now()
	writeFile(t, filepath.Join(dir, "0.yaml"), manyRoutes(url+"/moved", 0, 10))
	for !strings.Contains(string(m.request("tools/call", "restock_0", `"name":"restock_0","arguments":{"item":"1"}`, "")), "/moved") && time.Since(began) < patience {
		m.call("restock_10", `{"item":"1"}`, "", "/stores/10/")
	}
	return m, time.Since(began)
}

func inFlight(t *testing.T, transport, url, dir string, calls int) (*measured, time.Duration) {
	writeFile(t, filepath.Join(dir, "card.yaml"), oneRoute(url, "", "path: /slow"))
	m := startMeasured(t, transport, dir, "--max-in-flight", "2000")
	began := time.Now()
	inParallel(calls, func(int) { m.call("t", "{}", "", "/slow") })
	return m, time.Since(began)
}

func TestScale(t *testing.T) {
	skipUnlessMeasuring(t)
	asText := func(size int) string { return `{"v":"` + base64.StdEncoding.EncodeToString(make([]byte, size)) + `"}` }
	for _, c := range []struct {
		name string
		size int
		run  scaleCase
	}{
		{"start, routes in one file", 10_000, startWith(func(t *testing.T, url, dir string, routes int) {
			writeFile(t, filepath.Join(dir, "card.yaml"), manyRoutes(url, 0, routes))
		})},
		{"start, routes in files of ten", 10_000, startWith(func(t *testing.T, url, dir string, routes int) { writeManyFiles(t, url, dir, routes/10) })},
		{"reload one among files", 1000, reloadOne},
		{"argument", 750_000, oneCall("method: POST, parameters: [{name: v}]", asText, "received")},
		{"upload", 5_000_000, oneCall("method: POST, contentType: multipart/form-data, parameters: [{name: v, type: file}]", asText, "received")},
		{"calls of 1 s in flight", 2000, inFlight},
	} {
		for _, transport := range transports {
			for _, size := range []int{c.size / 10, c.size} {
				t.Run(fmt.Sprint(c.name, "/", transport, "/", size), func(t *testing.T) {
					url, dir := newScaleAPI(t, false)
					m, took := c.run(t, transport, url, dir, size)
					fmt.Printf("%-30s %-5s %9d %8.1f ms %4d MiB\n", c.name, transport, size, milliseconds(took), m.mebibytes("VmHWM"))
				})
			}
		}
	}
}

func TestScaleOfCommands(t *testing.T) {
	skipUnlessMeasuring(t)
	for _, routes := range []int{1000, 10_000} {
		url, dir := newScaleAPI(t, false)
		card := filepath.Join(dir, "card.yaml")
		source := filepath.Join(dir, "openapi.yaml")
		writeFile(t, card, manyRoutes(url, 0, routes))
		operations := make([]string, routes)
		for i := range operations {
			operations[i] = fmt.Sprintf("  /s%d/{id}: {get: {summary: Gets one., parameters: [{name: id, in: path, required: true, schema: {type: integer}}]}}\n", i)
		}
		writeFile(t, source, "openapi: 3.1.0\ninfo: {title: Stores}\nservers: [{url: 'https://api.example.com'}]\npaths:\n"+strings.Join(operations, ""))
		for want, args := range map[string][]string{"0 faults": {"check", card}, "/stores/7/": {"call", card, "restock_7", "item=1"}, "/s7/": {"import", source}} {
			command := hookcard(t, args...)
			began := time.Now()
			if output := run(t, command); !strings.Contains(output, want) {
				t.Errorf("%s gave %.300s", args[0], output)
			}
			fmt.Printf("%-6s %6d routes %8.1f ms\n", args[0], routes, milliseconds(time.Since(began)))
		}
	}
}

func TestScaleOfTheConsole(t *testing.T) {
	skipUnlessMeasuring(t)
	runInBrowser(t, "CHROMIUM="+needs.Program(t, "chromium"), "console/timing.spec.ts")
}

// TestCostOfFeatures gives the median CPU of a small call at 32 at once. The servers take turns, so that noise falls on all alike.
func TestCostOfFeatures(t *testing.T) {
	skipUnlessMeasuring(t)
	const rounds, calls = 9, 50
	clients := writeClients(t, measuredKey)
	features := []struct {
		name, config, route, meta string
		args                      []string
	}{
		{name: "defaults"},
		{name: "no history", args: []string{"--history", "off"}},
		{name: "a progress token", meta: `"progressToken":%d`},
		{name: "a transform", route: "transform: '{path}'"},
		{name: "HTTPS and HTTP/2", config: "tls: {caFile: ca.pem}"},
		{name: "OAuth2", config: "auth: {type: oauth2_client_credentials, tokenUrl: URL, clientId: a, clientSecret: b}"},
		{name: "a limit in Redis", config: "maxRequestsPerMinute: 10000000", args: []string{"--redis", redistest.Start(t).URL}},
		{name: "a client key", args: []string{"--clients", clients}},
	}
	for _, transport := range transports {
		servers := make([]*measured, len(features))
		costs := make([][]time.Duration, len(features))
		for i, feature := range features {
			if transport == "http" || !slices.Contains(feature.args, clients) {
				url, dir := newScaleAPI(t, strings.Contains(feature.config, "tls"))
				writeFile(t, filepath.Join(dir, "card.yaml"), oneRoute(url, strings.ReplaceAll(feature.config, "URL", "'"+url+"'"), "path: '/orders/{{id}}', parameters: [{name: id}], "+feature.route))
				servers[i] = startMeasured(t, transport, append(feature.args, dir)...)
			}
		}
		for range rounds {
			for i, m := range servers {
				if m == nil {
					continue
				}
				before := m.cpu()
				inParallel(32, func(worker int) {
					for call := range calls {
						m.call("t", `{"id":"A1"}`, strings.ReplaceAll(features[i].meta, "%d", strconv.Itoa(worker*calls+call)), "/orders/A1")
					}
				})
				costs[i] = append(costs[i], (m.cpu()-before)/(32*calls))
			}
		}
		for i, samples := range costs {
			if samples != nil {
				fmt.Printf("%-28s %-5s %6.1f µs\n", features[i].name, transport, median(samples).Seconds()*1e6)
			}
		}
	}
}

func TestSoak(t *testing.T) {
	if *soak == 0 {
		t.Skip("give -soak 5m")
	}
	url, dir := newScaleAPI(t, false)
	writeManyFiles(t, url, dir, 100)
	metrics := freeAddress(t)
	m := startMeasured(t, "http", dir, "--metrics", metrics)
	deadline := time.Now().Add(*soak)
	var calls, reloads atomic.Int64
	var goroutines, memory []int
	inParallel(34, func(worker int) {
		for time.Now().Before(deadline) && !t.Failed() {
			switch worker {
			case 0:
				writeFile(t, filepath.Join(dir, "0.yaml"), strings.ReplaceAll(manyRoutes(url, 0, 10), "empty", fmt.Sprint("empty ", reloads.Add(1))))
				m.countTools()
				time.Sleep(250 * time.Millisecond)
			case 1:
				time.Sleep(min(*soak/10, time.Until(deadline)-time.Second))
				goroutines = append(goroutines, gauge(t, metrics, "go_goroutines"))
				memory = append(memory, m.mebibytes("RssAnon"))
				if len(memory) == 10 {
					return
				}
			default:
				m.call(fmt.Sprint("restock_", worker%10), `{"item":"1"}`, "", "/items/1")
				calls.Add(1)
			}
		}
	})
	fmt.Printf("%d calls, %d reloads\ngoroutines: %v\nMiB, less the program's file: %v\n", calls.Load(), reloads.Load(), goroutines, memory)
	for name, samples := range map[string][]int{"goroutines": goroutines, "memory": memory} {
		half := len(samples) / 2
		if slices.Min(samples[half:]) > slices.Max(samples[:half])*5/4 {
			t.Errorf("%s grew", name)
		}
	}
}

func gauge(t *testing.T, address, name string) int {
	response, err := http.Get("http://" + address + "/metrics")
	if err != nil {
		t.Error(err)
		return 0
	}
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	value, _ := strconv.Atoi(string(regexp.MustCompile(`\n` + name + ` (\d+)`).FindSubmatch(page)[1]))
	return value
}
