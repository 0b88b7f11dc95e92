package jq

import (
	"cmp"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"syscall"
	"time"

	"github.com/itchyny/gojq"

	"github.com/hookcard/hookcard/exec/rawjson"
)

// workerName is the name that a worker is started under, and that process lists show.
const workerName = "hookcard-jq-worker"

// How a worker says which limit it passed.
const (
	exitTooSlow  = 71
	exitTooLarge = 72
)

const (
	maxStack      = 64 << 20
	maxPrograms   = 256 // compiled ones that a worker keeps
	checkInterval = 10 * time.Millisecond
)

// A worker takes over before main, so that any program that embeds hookcard can be one unawares.
func init() { //nolint:gochecknoinits // one comparison, except in a worker
	if len(os.Args) != 1 || os.Args[0] != workerName {
		return
	}
	// A signal to the process group must not fail the calls that the server is finishing.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	debug.SetMaxStack(maxStack)
	go func() { // init is locked to its thread, which makes each wake-up dearer
		serve(os.Stdin, os.Stdout)
		os.Exit(0)
	}()
	select {}
}

// serve answers jobs until the server closes the pipe or dies.
func serve(in io.Reader, out io.Writer) {
	jobs, answers := gob.NewDecoder(in), gob.NewEncoder(out)
	programs := map[string]*compiled{}
	for {
		var j job
		if jobs.Decode(&j) != nil {
			return
		}
		if len(programs) > maxPrograms {
			clear(programs)
		}
		stop := enforceLimits(len(j.Input.JSON))
		a, err := run(&j, programs)
		wasLong := stop()
		if err != nil {
			a = answer{Error: err.Error()}
		}
		if answers.Encode(&a) != nil {
			return
		}
		if wasLong { // its garbage must not count against the next job
			debug.FreeOSMemory()
		}
	}
}

// enforceLimits ends the process if it passes a limit before stop is called.
func enforceLimits(inputSize int) (stop func() (wasLong bool)) {
	deadline, done := time.Now().Add(TimeLimit(inputSize)), make(chan struct{})
	// Most jobs are over before the first check, and then cost one timer.
	first := time.AfterFunc(checkInterval, func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for {
			metrics.Read(heap)
			select {
			case <-done:
				return
			default:
			}
			if heap[0].Value.Uint64() > memoryLimit(inputSize) {
				os.Exit(exitTooLarge)
			}
			if time.Now().After(deadline) {
				os.Exit(exitTooSlow)
			}
			time.Sleep(checkInterval)
		}
	})
	return func() bool {
		close(done)
		return !first.Stop()
	}
}

type compiled struct {
	code    *gojq.Code
	objects [][]string // the names in each of its object literals
}

func run(j *job, programs map[string]*compiled) (answer, error) {
	var names []string
	for _, variable := range j.Input.Variables {
		names = append(names, variable.Name)
	}
	key := strings.Join(names, ",") + "\n" + j.Program
	program := programs[key]
	if program == nil {
		query, code, err := compile(j.Program, names)
		if err != nil {
			return answer{}, err
		}
		program = &compiled{code: code, objects: objectLiterals(query)}
		programs[key] = program
	}
	decoder := rawjson.Decoder{Number: func(digits string) any { return json.Number(digits) }}
	order := newKeyOrder()
	if !j.Condition {
		decoder.Object = order.learn
	}
	values := []any{float64(cmp.Or(j.Input.Now, time.Now()).UnixMicro()) / 1e6}
	for _, variable := range j.Input.Variables {
		values = append(values, decoder.Decode(variable.JSON))
	}
	outputs := []any{}
	for results := program.code.Run(decoder.Decode(j.Input.JSON), values...); ; {
		value, more := results.Next()
		if !more {
			break
		}
		if err, failed := value.(error); failed {
			if halt, ok := errors.AsType[*gojq.HaltError](err); ok && halt.Value() == nil {
				break
			}
			return answer{}, fmt.Errorf("%.500s", err.Error())
		}
		if !j.Condition {
			outputs = append(outputs, value)
		} else if value != nil && value != false {
			return answer{Holds: true}, nil
		}
	}
	if j.Condition {
		return answer{}, nil
	}
	for _, names := range program.objects {
		order.prefer(names)
	}
	var output any = outputs
	if len(outputs) == 1 {
		output = outputs[0]
	}
	text, err := order.appendJSON(nil, output, 0)
	return answer{Output: text}, err
}
