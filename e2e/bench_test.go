//go:build linux

package e2e

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTheBenchmarkPassesItsChecks(t *testing.T) {
	table := run(t, exec.Command("go", "run", "./bench", "--binary", binary(t), "--peers=", "--rounds=1", "--window=1ms", "--slow-limit", patience.String()))
	if !strings.Contains(table, "http 1000 tools") {
		t.Errorf("got\n%s", table)
	}
}
