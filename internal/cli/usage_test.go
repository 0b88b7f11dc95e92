package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestAWrongCommandLineIsExplained(t *testing.T) {
	const asArgument = "; if it is an argument of the tool, write id=VALUE; see hookcard call --help"
	for line, want := range map[string]string{
		"call cards t --id A3":     "unknown flag --id" + asArgument,
		"call cards t --id=A3":     "unknown flag --id" + asArgument,
		"call cards t --dryrun":    `unknown flag --dryrun, did you mean "--dry-run"? If it is an argument of the tool, write dryrun=VALUE; see hookcard call --help`,
		"call cards t --history x": `--history must be one of "full","brief","off" but got "x"; see hookcard --help`,
		"list cards --id A3":       "unknown flag --id; see hookcard --help",
	} {
		if got := fmt.Sprint(new(app).run(strings.Fields(line))); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
