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
	t        *testing.T
	process  *exec.Cmd
	exchange func(id int64, method, tool, message string) []byte
	meta     string // the members of _meta that every request has
	lastID   atomic.Int64
}

func startMeasured(t *testing.T, transport string, args ...string) *measured {
	m := &measured{t: t, process: hookcard(t, append([]string{"serve", "--log-level", "error"}, args...)...)}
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
		for lines := bufio.NewReaderSize(out, 1<<20); ; {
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
	m.exchange = func(id int64, _, _, message string) []byte {
		answer := make(chan []byte, 1)
		waiting.Store(id, answer)
		_, _ = io.WriteString(in, message+"\n") // a failure shows as no answer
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
	m.exchange = func(_ int64, method, tool, message string) []byte {
		request, _ := http.NewRequest(http.MethodPost, "http://"+address+"/mcp", strings.NewReader(message))
		request.Header = http.Header{
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Authorization": {"Bearer " + measuredKey},
			"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {method}, "Mcp-Name": {tool},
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
	if meta = strings.Trim(m.meta+","+meta, ","); meta != "" {
		params = strings.TrimPrefix(params+`,"_meta":{`+meta+"}", ",")
	}
	id := m.lastID.Add(1)
	return m.exchange(id, method, tool, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, id, method, params))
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

// cpu returns the time that the server and its workers have run so far.
func (m *measured) cpu() (total time.Duration) {
	tasks := fmt.Sprintf("/proc/%d/task/*/", m.process.Process.Pid)
	threads, _ := filepath.Glob(tasks + "schedstat")
	lists, _ := filepath.Glob(tasks + "children")
	for _, list := range lists {
		children, _ := os.ReadFile(list) // a thread may have ended
		for child := range strings.FieldsSeq(string(children)) {
			more, _ := filepath.Glob("/proc/" + child + "/task/*/schedstat")
			threads = append(threads, more...)
		}
	}
	for _, thread := range threads {
		stat, _ := os.ReadFile(thread)
		nanoseconds, _ := strconv.Atoi(strings.SplitN(string(stat), " ", 2)[0])
		total += time.Duration(nanoseconds)
	}
	return total
}

// mebibytes returns a line of the process's status, such as VmHWM.
func (m *measured) mebibytes(field string) int {
	status := readFile(m.t, fmt.Sprintf("/proc/%d/status", m.process.Process.Pid))
	kibibytes, _ := strconv.Atoi(regexp.MustCompile(field + `:\s*(\d+)`).FindStringSubmatch(status)[1])
	return kibibytes >> 10
}

func inParallel(workers int, work func(worker int)) {
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() { work(worker) })
	}
	running.Wait()
}
