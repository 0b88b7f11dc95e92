//go:build linux

package e2e

import (
	"strings"
	"testing"
)

func TestTheBenchmarkPassesItsChecks(t *testing.T) {
	table := run(t, goAsReleased("run", "./bench", "--binary", binary(t), "--peers=", "--rounds=1", "--window=1ms", "--slow-limit", patience.String()))
	if !strings.Contains(table, "http 1000 tools") {
		t.Errorf("got\n%s", table)
	}
}
