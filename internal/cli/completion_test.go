package cli

import (
	"slices"
	"strings"
	"testing"
)

func TestCompletions(t *testing.T) {
	model := newParser(new(everyCommand), "").Model.Node
	for _, c := range []struct {
		words       string
		flags       bool
		has, hasNot string // without either, nothing is offered, and the shell offers files
	}{
		{"", false, "serve", "--help"},
		{"--log-level warn", false, "check", "warn"},
		{"serve", true, "--env-file", "--print"},
		{"serve cards", true, "--http", "serve"},
		{"serve --history", false, "brief", ""},
		{"serve --history =", false, "brief", ""},
		{"install --read-only --agent a", false, "cursor", "serve"},
		{"completion", true, "--help", "--after"},
		{"install cursor", false, "", ""},
		{"serve --env-file", false, "", ""},
	} {
		got := completions(model, strings.Fields(c.words), c.flags)
		if c.has == "" && len(got) > 0 || c.has != "" && !slices.Contains(got, c.has) || slices.Contains(got, c.hasNot) {
			t.Errorf("after %q: got %q", c.words, got)
		}
	}
}
