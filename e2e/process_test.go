package e2e

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hookcard/hookcard/internal/needs"
)

// patience is how long a test waits for what should happen at once. It only bounds a failure.
const patience = 60 * time.Second

// hookcard returns the command, not yet started, with its log going to the test's.
func hookcard(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(binary(t), args...)
	cmd.Env = environment(t)
	cmd.Stderr = t.Output()
	return cmd
}

// environment has a home of its own and none of the developer's settings, and lets cards call loopback.
func environment(t *testing.T) []string {
	home := t.TempDir()
	return []string{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"HOME=" + home, "USERPROFILE=" + home, "XDG_STATE_HOME=" + filepath.Join(home, "state"),
		"AGENT_EGRESS_ALLOW=127.0.0.1",
	}
}

// start runs the command until the test ends, or until stop, which asks it to end and returns how it did.
func start(t *testing.T, cmd *exec.Cmd) (stop func() error) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop = sync.OnceValue(func() error {
		if runtime.GOOS == "windows" {
			_ = cmd.Process.Kill()
		}
		_ = cmd.Process.Signal(syscall.SIGTERM) // it may have ended already
		defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
		return cmd.Wait()
	})
	t.Cleanup(func() { _ = stop() })
	return stop
}

// serveHTTP starts `hookcard serve` on a free port and returns its MCP endpoint.
func serveHTTP(t *testing.T, args ...string) string {
	t.Helper()
	address := freeAddress(t)
	start(t, hookcard(t, slices.Concat([]string{"serve", "--http", address}, args)...))
	awaitOK(t, "http://"+address+"/healthz")
	return "http://" + address + "/mcp"
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func awaitOK(t *testing.T, url string) {
	t.Helper()
	eventually(t, url+" to answer", func() bool {
		response, err := http.Get(url)
		if err != nil {
			return false
		}
		response.Body.Close()
		return response.StatusCode == http.StatusOK
	})
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for began := time.Now(); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// node returns a command that runs Node.js in this folder, with the packages of package.json.
func node(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	program := needs.Program(t, "node")
	// The tests are TypeScript, which Node.js runs as it is from 22.18.
	if typed, _ := exec.Command(program, "-p", "process.features.typescript").Output(); !strings.HasPrefix(string(typed), "strip") {
		needs.Missing(t, "Node.js 22.18 or newer")
	}
	if _, err := os.Stat("node_modules"); err != nil {
		needs.Missing(t, "`npm ci` in e2e")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.WaitDelay = environment(t), time.Second
	return cmd
}

// run returns what the command prints on standard output, and fails the test if it fails.
func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	cmd.Stderr = t.Output()
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func decode[T any](t *testing.T, text string, into *T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
}
