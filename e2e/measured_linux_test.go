package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// measured is a server, and a client of it that is light enough not to hide what the server costs.
// On stdio it speaks 2025-11-25, and over HTTP 2026-07-28.
type measured struct {
	t       *testing.T
	process *exec.Cmd
	send    func(message outgoing) (answer []byte)
	meta    string // the members of _meta that every request has
	key     string // the client key, over HTTP
	lastID  *atomic.Int64
}

// outgoing is a JSON-RPC request, with the parts of it that a transport needs.
type outgoing struct {
	id                      int64
	method, tool, key, json string
}

// withKey returns a client of the same server that is another caller.
func (m *measured) withKey(key string) *measured {
	other := *m
	other.key = key
	return &other
}

func startMeasured(t *testing.T, transport string, args ...string) *measured {
	process := hookcard(t, append([]string{"serve", "--strict", "--log-level", "error"}, args...)...)
	m := &measured{t: t, process: process, key: measuredKey, lastID: new(atomic.Int64)}
	if transport == "stdio" {
		m.overStdio()
	} else {
		m.overHTTP()
	}
	return m
}

func (m *measured) overStdio() {
	in, inErr := m.process.StdinPipe()
	out, outErr := m.process.StdoutPipe()
	if inErr != nil || outErr != nil {
		m.t.Fatal(inErr, outErr)
	}
	start(m.t, m.process)
	var waiting sync.Map
	go func() {
		lines := bufio.NewReaderSize(out, 1<<20)
		for {
			line, err := lines.ReadBytes('\n')
			if err != nil {
				return
			}
			waiter, _ := waiting.LoadAndDelete(gjson.GetBytes(line, "id").Int())
			if answer, ok := waiter.(chan []byte); ok {
				answer <- line
			}
		}
	}()
	m.send = func(message outgoing) []byte {
		answer := make(chan []byte, 1)
		waiting.Store(message.id, answer)
		_, _ = io.WriteString(in, message.json+"\n") // a failure shows as no answer
		select {
		case line := <-answer:
			return line
		case <-time.After(patience):
			return nil
		}
	}
	m.request("initialize", "", `"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"scale","version":"1"}`, "")
}

func (m *measured) overHTTP() {
	address := freeAddress(m.t)
	m.process.Args = append(m.process.Args, "--http", address)
	start(m.t, m.process)
	awaitOK(m.t, "http://"+address+"/healthz")
	m.meta = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}`
	pool := &http.Transport{MaxIdleConnsPerHost: 4096}
	m.t.Cleanup(pool.CloseIdleConnections)
	m.send = func(message outgoing) []byte {
		request, _ := http.NewRequest(http.MethodPost, "http://"+address+"/mcp", strings.NewReader(message.json))
		request.Header = http.Header{
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Authorization": {"Bearer " + message.key},
			"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {message.method}, "Mcp-Name": {message.tool},
		}
		response, err := pool.RoundTrip(request)
		if err != nil {
			return []byte(err.Error())
		}
		defer response.Body.Close()
		answer, _ := io.ReadAll(response.Body) // a failure shows as a wrong answer
		return answer
	}
}

const measuredKey = "a-key-for-measuring"

func (m *measured) request(method, tool, params, meta string) []byte {
	meta = strings.Trim(m.meta+","+meta, ",")
	if meta != "" {
		params = strings.TrimPrefix(params+`,"_meta":{`+meta+"}", ",")
	}
	id := m.lastID.Add(1)
	json := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, id, method, params)
	return m.send(outgoing{id: id, method: method, tool: tool, key: m.key, json: json})
}

func (m *measured) countTools() int {
	return int(gjson.GetBytes(m.request("tools/list", "", "", ""), "result.tools.#").Int())
}

// call fails the test unless the result holds want.
func (m *measured) call(tool, arguments, meta, want string) {
	answer := m.request("tools/call", tool, `"name":"`+tool+`","arguments":`+arguments, meta)
	if !bytes.Contains(answer, []byte(want)) || bytes.Contains(answer, []byte(`"isError":true`)) {
		m.t.Errorf("%s gave %.300s", tool, answer)
	}
}

// processes returns the /proc folders of the server and then of its workers.
func (m *measured) processes() []string {
	server := fmt.Sprint("/proc/", m.process.Process.Pid)
	folders := []string{server}
	lists, _ := filepath.Glob(server + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list) // a thread may have ended
		for child := range strings.FieldsSeq(string(children)) {
			folders = append(folders, "/proc/"+child)
		}
	}
	return folders
}

// cpu returns the time that the server and its workers have run so far.
func (m *measured) cpu() (total time.Duration) {
	processes := m.processes()
	for _, process := range processes {
		threads, _ := filepath.Glob(process + "/task/*/schedstat")
		for _, thread := range threads {
			total += time.Duration(numberInFile(thread, 0))
		}
	}
	// Workers that have ended are counted in hundredths of a second.
	const endedUser, endedSystem = 15, 16
	ended := numberInFile(processes[0]+"/stat", endedUser) + numberInFile(processes[0]+"/stat", endedSystem)
	return total + time.Duration(ended)*10*time.Millisecond
}

// memory returns the resident bytes of the server and its workers. The executable, which they share, counts once.
func (m *measured) memory() (total int) {
	const resident, shared = 1, 2
	for i, process := range m.processes() {
		pages := numberInFile(process+"/statm", resident)
		if i > 0 {
			pages -= numberInFile(process+"/statm", shared)
		}
		total += pages * os.Getpagesize()
	}
	return total
}

// peakMebibytesDuring samples the memory while work runs, as the kernel keeps no peak for several processes together.
func (m *measured) peakMebibytesDuring(work func()) int {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	peak := 0
	for {
		select {
		case <-done:
			return max(peak>>20, m.memory()>>20, m.mebibytes("VmHWM"))
		case <-time.After(10 * time.Millisecond):
			peak = max(peak, m.memory())
		}
	}
}

// numberInFile returns one of the space-separated fields of a file in /proc, or 0 if its process has ended.
func numberInFile(path string, index int) int {
	text, _ := os.ReadFile(path)
	fields := strings.Fields(string(text))
	if index >= len(fields) {
		return 0
	}
	number, _ := strconv.Atoi(fields[index])
	return number
}

// mebibytes returns a line of the server's status, such as VmHWM.
func (m *measured) mebibytes(field string) int {
	status := readFile(m.t, fmt.Sprintf("/proc/%d/status", m.process.Process.Pid))
	kibibytes, _ := strconv.Atoi(regexp.MustCompile(field + `:\s*(\d+)`).FindStringSubmatch(status)[1])
	return kibibytes >> 10
}

// cost is the time that some work took, on the clock and on the CPU.
type cost struct{ wall, cpu time.Duration }

func (m *measured) costOf(work func()) cost {
	cpuBefore := m.cpu()
	began := time.Now()
	work()
	return cost{wall: time.Since(began), cpu: m.cpu() - cpuBefore}
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func inParallel(workers int, work func(worker int)) {
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() { work(worker) })
	}
	running.Wait()
}
