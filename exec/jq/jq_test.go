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
	p := pool{slots: make(chan struct{}, 1)}
	for range 2 {
		if a, err := p.ask(t.Context(), &job{Program: ".", Input: Input{JSON: []byte("1")}}); string(a.Output) != "1" {
			t.Fatalf("got %s, %v", a.Output, err)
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
