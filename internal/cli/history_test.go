package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/history"
)

func TestHistoryCommand(t *testing.T) {
	const steering = "Error: \x1b[2J\u009b\u202e\r"
	dir := t.TempDir()
	log := history.Open(dir, history.Options{})
	for i := range 60 {
		log.Finished(t.Context(), &exec.Record{Time: time.Now(), Tool: "look", Arguments: fmt.Appendf(nil, `{"n":%d}`, i), Outcome: exec.OutcomeOK})
	}
	log.Finished(t.Context(), &exec.Record{
		Time: time.Now(), Tool: "pay", Status: 502, Outcome: exec.OutcomeError, Result: []byte(steering),
		Method: "POST", Path: "/pay", Requests: 2, Mock: true, Chars: 17,
	})
	log.Close()
	run := func(flags string) string {
		var out bytes.Buffer
		a := &app{ctx: t.Context(), stdout: &out, stderr: &out}
		if err := a.run(append([]string{"history", "--state-dir", dir}, strings.Fields(flags)...)); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}

	for flags, want := range map[string]struct {
		lines int
		text  string
	}{
		"":                        {1 + defaultHistoryRows, `{"n":11}`},
		"--failed":                {2, `502      0.0      17  POST /pay (2 requests) (mock) {} → Error: \x1b[2J\u009b\u202e`},
		"--json":                  {61, `"arguments":{"n":0}`},
		"--json --tool look -n 1": {1, `{"n":59}`},
		"--tool nothing":          {1, "No calls"},
	} {
		if got := run(flags); strings.Count(got, "\n") != want.lines || !strings.Contains(got, want.text) || strings.ContainsAny(got, "\x1b\u009b\u202e\r") {
			t.Errorf("%q printed %q, want %d lines with %s", flags, got, want.lines, want.text)
		}
	}
	var entry struct{ Result string }
	if err := json.Unmarshal([]byte(run("--json --failed")), &entry); err != nil || entry.Result != steering {
		t.Errorf("the JSON holds %q, %v", entry.Result, err)
	}
}
