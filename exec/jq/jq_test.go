package jq

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestTransform(t *testing.T) {
	t.Setenv("PRIVATE", "do-not-show")
	const input = `{"z":1.10,"rows":[{"name":"é<","id":9007199254740993},{"name":"b","id":9007199254740992}],"a":null}`
	for program, want := range map[Program]string{
		".": input,
		`[.rows[] | {id, "label": .name, a: 1}][0]`: `{"id":9007199254740993,"label":"é<","a":1}`,
		".rows[0] | {id, name}":                     `{"id":9007199254740993,"name":"é<"}`,
		"del(.rows) | .b = 2":                       `{"z":1.10,"a":null,"b":2}`,
		".rows[] | select(.id > 9007199254740992)":  `{"name":"é<","id":9007199254740993}`,
		".rows[].id + 1":                            "[9007199254740994,9007199254740993]",
		"empty":                                     "[]",
		"1, halt, 2":                                "1",
		"[$ENV, env, nan]":                          "[{},{},null]",
	} {
		if got, err := program.Run(t.Context(), Input{JSON: []byte(input)}); string(got) != want || err != nil {
			t.Errorf("%s gave %s, %v; want %s", program, got, err, want)
		}
	}
}

func TestChangingOneOfTwoEqualMembersLeavesTheOther(t *testing.T) {
	in := Input{JSON: []byte(`[{"a":{"n":[1]}},{"a":{"n":[1]}}]`)}
	for _, program := range []Program{".[0].a.n[0] = 2", ".[0].a.n[] |= 2", ".[0].a.n += [2]", "del(.[0].a.n[0])", ".[0].a *= {n: 2}", ".[0] = (map(.a.n) | add)"} {
		if got, err := (program + " | .[1]").Run(t.Context(), in); string(got) != `{"a":{"n":[1]}}` {
			t.Errorf("%s gave %s, %v", program, got, err)
		}
	}
}

func TestLargeJobsTakeTurnsAndHoldUpNoSmallOne(t *testing.T) {
	p := newPool()
	release, _ := p.awaitTurn(t.Context(), "a", 2*largeJobsAtOnce)
	if _, err := p.awaitTurn(t.Context(), "a", largeJob); err != nil {
		t.Errorf("a small job: %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := p.awaitTurn(ctx, "b", largeJob+1); err == nil {
		t.Error("a second large job did not wait")
	}
	release()
	if _, err := p.awaitTurn(t.Context(), "b", largeJobsAtOnce); err != nil {
		t.Errorf("the next large job: %v", err)
	}
}

func TestHolds(t *testing.T) {
	for program, want := range map[Program]bool{".ok == false": true, ".errors": false, "empty": false, "false, 0": true} {
		if got, err := program.Holds(t.Context(), Input{JSON: []byte(`{"ok":false}`)}); got != want || err != nil {
			t.Errorf("%s gave %t, %v", program, got, err)
		}
	}
}

func TestCompileRefusesWhatReachesOutside(t *testing.T) {
	for _, source := range []string{".a |", "nosuch", "$x", "input", `import "a" as a; .`, `include "a"; .`} {
		if _, err := Compile(source); err == nil {
			t.Errorf("%s compiled", source)
		}
	}
}

func TestRunawayProgramsFailAlone(t *testing.T) {
	// Which limit comes first depends on the machine, so each may end in any of them.
	for _, program := range []Program{
		"last(repeat(1))",
		"def f: 1 + f; f",
		`reduce range(40) as $i ("x"; . + .)`,
		"reduce range(60) as $i (1; [., .]) | . == .",
		"reduce range(300) as $i (1; [.])",
	} {
		t.Run(string(program), func(t *testing.T) {
			t.Parallel()
			if _, err := program.Run(t.Context(), Input{JSON: []byte("0")}); err == nil || !strings.HasPrefix(err.Error(), "it") {
				t.Errorf("got %v, want a limit", err)
			}
			if got, err := Program(". + 1").Run(t.Context(), Input{JSON: []byte("1")}); string(got) != "2" {
				t.Errorf("the next program gave %s, %v", got, err)
			}
		})
	}
}

func TestCancellingStopsAProgram(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Program("last(repeat(1))").Run(ctx, Input{JSON: []byte("0")}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAWorkerThatDiedIdleIsReplaced(t *testing.T) {
	p := newPool()
	for range 2 {
		if a, err := p.ask(t.Context(), runJob, ".", Input{JSON: []byte("1")}, nil); string(a.output) != "1" {
			t.Fatalf("got %s, %v", a.output, err)
		}
		_ = p.idle[0].process.Process.Kill()
	}
}

func TestCallsAtOnceGetTheirOwnAnswers(t *testing.T) {
	var calls sync.WaitGroup
	for n := range 40 {
		calls.Go(func() {
			input := `"` + strings.Repeat("x", n) + `"`
			if got, err := Program(".").Run(t.Context(), Input{JSON: []byte(input)}); string(got) != input {
				t.Errorf("got %s, %v; want %s", got, err, input)
			}
		})
	}
	calls.Wait()
}

func TestPathsGiveWhatAWorkerGives(t *testing.T) {
	for _, input := range []string{`{"a":{"b":1.10,"b":[2]},"c":null}`, `{"a":[1]}`, `null`, `[]`, `"a"`, `{}`} {
		for _, path := range []Program{".a", ".a.b", ".c.d", ".e"} {
			in := Input{JSON: []byte(input)}
			got, err := path.Run(t.Context(), in)
			want, wantErr := ("(" + path + ")").Run(t.Context(), in)
			if (err == nil) != (wantErr == nil) || path != ".a" && string(got) != string(want) {
				t.Errorf("%s of %s gave %s, %v; want %s, %v", path, input, got, err, want, wantErr)
			}
		}
	}
}

func TestVariablesAndNow(t *testing.T) {
	in := Input{JSON: []byte("1"), Variables: []Variable{{"a", []byte(`{"n":2}`)}}, Now: time.Unix(86400, 0)}
	if got, err := Program("[. + $a.n, (now | todate)]").Run(t.Context(), in); string(got) != `[3,"1970-01-02T00:00:00Z"]` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestACardsErrorQuotesNoValue(t *testing.T) {
	in := Input{JSON: []byte(`[{"ssn":"private","n":4711}]`)}
	for _, program := range []Program{
		"{name}", ".[0].ssn + 1", ".[0].ssn[]", ".[0].ssn | tonumber", ".[0].ssn | fromjson", ".[0].n / 0", ".[0] | error", `error("no \(.)")`,
		".[0].ssn | strptime(\"%Y\")", `.[0] | {(.n): 1}`, `.[0].ssn as $s | "a" | test($s + "(")`, ".[0] | halt_error", ".[0].ssn as $s | 1 | .[$s]",
		".[0].ssn as $s | 1 | startswith($s)", ".[0].n | implode", "path(.[0].ssn | ascii_upcase)", ".[0].ssn | @base32d", ".[0] | [.] | @csv", `.[0].ssn as $s | format($s)`,
	} {
		_, err := program.Run(t.Context(), in)
		if err == nil || strings.Contains(strings.ToLower(err.Error()), "priv") || strings.Contains(err.Error(), "4711") {
			t.Errorf("%s: %v", program, err)
		}
	}
	if _, err := Program(`error("sold out")`).Run(t.Context(), in); err.Error() != "error: sold out" {
		t.Errorf("the card's own words became %q", err)
	}
}
