// Package needs lets a test depend on a program that may not be installed.
package needs

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of a program on PATH, or ends the test as [Missing] does.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Missing skips the test for want of something. When the variable CI is set it fails it, so that CI cannot pass by skipping.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("needs %s; .ci/run installs it", what)
	}
	// Without -v, go test hides all that a passing package prints.
	if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
		fmt.Fprintf(terminal, "skipped %s: needs %s\n", t.Name(), what)
		terminal.Close()
	}
	t.Skipf("needs %s", what)
}
