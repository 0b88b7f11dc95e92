// Package redistest starts real Redis servers on loopback, for tests.
package redistest

import (
	"bufio"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Server is a Redis or Valkey server that ends with its test.
type Server struct {
	// Addr is its host and port, and URL the same as redis://host:port.
	Addr, URL string

	t         testing.TB
	program   string
	arguments []string
	process   *exec.Cmd
}

// Start starts a server, with any further arguments of redis-server, and waits until it is ready.
// Without one installed the test is skipped, or fails if the variable CI is set.
func Start(t testing.TB, arguments ...string) *Server {
	t.Helper()
	s := &Server{t: t, program: findProgram(t)}
	t.Cleanup(s.Stop)
	var log string
	for range 5 { // another process may take the port before the server does
		s.Addr = freeAddress(t)
		s.URL = "redis://" + s.Addr
		host, port, _ := net.SplitHostPort(s.Addr)
		s.arguments = append([]string{"--bind", host, "--port", port, "--save", "", "--dir", t.TempDir()}, arguments...)
		var ready bool
		log, ready = s.launch()
		if ready {
			return s
		}
	}
	t.Fatalf("%s did not start:\n%s", s.program, log)
	return nil
}

// Stop kills the server. What it held is lost.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}

// Restart stops the server if it runs, and starts one at the same address. That is empty, unless a test has had it SAVE.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	if log, ready := s.launch(); !ready {
		s.t.Fatalf("%s did not start again:\n%s", s.program, log)
	}
}

func (s *Server) launch() (log string, ready bool) {
	process := exec.Command(s.program, s.arguments...) //nolint:gosec // the test's own arguments
	output, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return err.Error(), false
	}
	s.process = process
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(lines.Text(), "Ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return "", true
		}
		log += lines.Text() + "\n"
	}
	s.Stop()
	return log, false
}

func findProgram(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"redis-server", "valkey-server"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const missing = "this test needs redis-server or valkey-server on PATH"
	if os.Getenv("CI") != "" {
		t.Fatal(missing)
	}
	t.Skip(missing)
	return ""
}

func freeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}
