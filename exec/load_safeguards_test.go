package exec

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// savedCards is a folder of cards, and a Runner that reloads as a watch would have it do.
// Under synctest its clock moves only when the test sleeps.
type savedCards struct {
	*testing.T
	dir    string
	runner *Runner
}

const deleted = "deleted"

func (s *savedCards) write(files map[string]string) {
	for name, text := range files {
		path := filepath.Join(s.dir, name)
		err := os.WriteFile(path, []byte(text), 0o600)
		if text == deleted {
			err = errors.Join(err, os.Remove(path))
		}
		if err != nil {
			s.Fatal(err)
		}
	}
}

// after returns the tools that are served after a while, with "?" on those that need approval.
func (s *savedCards) after(pause time.Duration) string {
	s.runner.reload(true)
	time.Sleep(pause)
	s.runner.reload(true)
	var names []string
	for _, tool := range s.runner.Tools(nil).Tools {
		name := tool.Name
		if tool.NeedsApproval {
			name += "?"
		}
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

func withSavedCards(t *testing.T, files map[string]string, run func(*savedCards)) {
	synctest.Test(t, func(t *testing.T) {
		s := &savedCards{T: t, dir: t.TempDir()}
		s.write(files)
		var err error
		if s.runner, err = New(Options{Sources: Sources{Paths: []string{s.dir}}, Mock: true}); err != nil {
			t.Fatal(err)
		}
		run(s)
	})
}

const twoRoutes = "config:\n  baseUrl: https://a.test\n  routes:\n    - name: a\n    - name: b\n"

func TestTakingASafeguardAwayWaits(t *testing.T) {
	type files = map[string]string
	const over = "extends: b.yaml\nconfig:\n  toolPrefix: x\n"
	const other = "config: {baseUrl: 'https://a.test', routes: [{name: other}]}"
	tests := map[string]struct {
		before, saved    files
		meanwhile, later string
	}{
		"a route's approval":        {files{"b.yaml": twoRoutes + "      requireApproval: true"}, files{"b.yaml": twoRoutes}, "a b?", "a b"},
		"an only that kept nothing": {files{"b.yaml": twoRoutes, "o.yaml": over + "  only: []"}, files{"o.yaml": over}, "", "x_a x_b"},
		"a card's approval":         {files{"b.yaml": twoRoutes + "  requireApproval: true\n  toolPrefix: x"}, files{"b.yaml": twoRoutes}, "x_a? x_b?", "a b"},
		"a route's enabled":         {files{"b.yaml": twoRoutes + "      enabled: false"}, files{"b.yaml": twoRoutes}, "a", "a b"},
		"a card's enabled":          {files{"b.yaml": twoRoutes + "  enabled: false"}, files{"b.yaml": twoRoutes}, "", "a b"},
		"listed":                    {files{"b.yaml": twoRoutes + "      listed: false"}, files{"b.yaml": twoRoutes}, "a", "a b"},
		"only":                      {files{"b.yaml": twoRoutes, "c.yaml": over + "  only: [a]"}, files{"c.yaml": over}, "x_a", "x_a x_b"},
		"only in a chain":           {files{"a.yaml": twoRoutes, "b.yaml": "extends: a.yaml\nconfig: {only: [a]}", "c.yaml": over}, files{"b.yaml": "extends: a.yaml"}, "x_a", "x_a x_b"},
		"a base's approval":         {files{"b.yaml": twoRoutes + "      requireApproval: true", "c.yaml": over}, files{"b.yaml": twoRoutes}, "x_a x_b?", "x_a x_b"},
		"extends":                   {files{"b.yaml": twoRoutes, "c.yaml": over}, files{"c.yaml": other}, "x_a x_b", "a b other"},
		"the extending card":        {files{"b.yaml": twoRoutes, "c.yaml": over}, files{"c.yaml": deleted}, "x_a x_b", "a b"},
		"a chain's first card":      {files{"a.yaml": twoRoutes, ".b.yaml": "extends: a.yaml", "c.yaml": "extends: .b.yaml\nconfig: {only: [a]}"}, files{"c.yaml": deleted}, "a", "a b"},
		"beside another save":       {files{"b.yaml": twoRoutes + "      enabled: false"}, files{"b.yaml": twoRoutes, "c.yaml": other}, "a other", "a b other"},
		"but not adding one":        {files{"b.yaml": twoRoutes}, files{"b.yaml": twoRoutes + "      requireApproval: true"}, "a b?", "a b?"},
		"nor removing a route":      {files{"b.yaml": twoRoutes + "    - {name: c, requireApproval: true}"}, files{"b.yaml": twoRoutes}, "a b", "a b"},
	}
	for name, tt := range tests {
		withSavedCards(t, tt.before, func(s *savedCards) {
			s.write(tt.saved)
			meanwhile := s.after(safeguardPause - time.Millisecond)
			if later := s.after(time.Millisecond); meanwhile != tt.meanwhile || later != tt.later {
				s.Errorf("%s: got %q and then %q; want %q and then %q", name, meanwhile, later, tt.meanwhile, tt.later)
			}
		})
	}
}

func TestASaveInStagesKeepsItsSafeguard(t *testing.T) {
	const whole = twoRoutes + "      requireApproval: true\n"
	withSavedCards(t, map[string]string{"card.yaml": whole}, func(s *savedCards) {
		for _, stage := range []string{"", twoRoutes, twoRoutes + "      path: /b\n", twoRoutes + "      path: /b\n      method: POST\n"} {
			s.write(map[string]string{"card.yaml": stage})
			if got := s.after(1500 * time.Millisecond); got != "" {
				s.Errorf("%q gives %q", stage, got)
			}
		}
		s.runner.Reload()
		if got := s.after(0); got != "a b" {
			s.Errorf("a reload that was asked for gives %q", got)
		}
	})
}
