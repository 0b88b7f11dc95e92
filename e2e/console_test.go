package e2e

import (
	"testing"

	"github.com/hookcard/hookcard/internal/needs"
)

// TestConsole runs the browser tests in the folder console.
func TestConsole(t *testing.T) {
	chromium := needs.Program(t, "chromium")
	cmd := node(t, "--test", "--test-reporter=spec", "console/console.test.ts")
	cmd.Env = append(cmd.Env, "HOOKCARD="+binary(t), "CHROMIUM="+chromium)
	t.Log(run(t, cmd))
}
