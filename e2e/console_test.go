package e2e

import (
	"testing"

	"github.com/hookcard/hookcard/internal/needs"
)

// TestConsole runs the browser tests in the folder console.
func TestConsole(t *testing.T) {
	runInBrowser(t, "CHROMIUM="+needs.Program(t, "chromium"), "console/*.test.ts")
}

func TestConsoleInFirefox(t *testing.T) {
	runInBrowser(t, "FIREFOX="+needs.Program(t, "firefox-esr"), "console/firefox.spec.ts")
}

func runInBrowser(t *testing.T, browser, files string) {
	cmd := node(t, "--test", "--test-reporter=spec", "--test-concurrency=2", files)
	cmd.Env = append(cmd.Env, "HOOKCARD="+binary(t), browser)
	t.Log(run(t, cmd))
}
