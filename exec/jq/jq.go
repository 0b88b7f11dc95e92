// Package jq runs jq programs in worker processes.
//
// One line of jq can ask for gigabytes, overflow the stack or spend hours inside a single built-in,
// and Go can neither stop a goroutine nor survive its running out of memory. So programs run in
// copies of this executable, which are started on demand with an empty environment, are reused,
// and end when they pass a limit or stand idle.
package jq

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/itchyny/gojq"
)

const (
	idleTime = 30 * time.Second
	// graceTime is how long past its limit a worker that has not ended itself is left alive.
	graceTime = 10 * time.Second
)

// Program is jq source that compiles.
type Program string

// Compile checks a program. It can reach no environment variable, file or further input.
// variables are the names, without "$", that its [Input] will give.
func Compile(source string, variables ...string) (Program, error) {
	_, _, err := compile(source, variables)
	return Program(source), err
}

// IsAssignment reports whether a program is of the form a = b.
func IsAssignment(source string) bool {
	query, err := gojq.Parse(source)
	return err == nil && query.Op == gojq.OpAssign
}

// AsCondition returns the program so that it does not hold, rather than fails, on input that is no object.
// A card's condition on .ok is thus harmless to its routes that return a list.
func (p Program) AsCondition() Program {
	if p == "" {
		return p
	}
	return "def condition: " + p + "\n; if type == \"object\" then condition else condition? end"
}

func compile(source string, variables []string) (*gojq.Query, *gojq.Code, error) {
	query, err := gojq.Parse(source)
	if err != nil {
		return nil, nil, err
	}
	names := []string{"$__now"}
	for _, name := range variables {
		names = append(names, "$"+name)
	}
	now, _ := gojq.Parse("def now: $__now; .")
	query.FuncDefs = append(now.FuncDefs, query.FuncDefs...)
	code, err := gojq.Compile(query, gojq.WithVariables(names))
	return query, code, err
}

// Input is what a program runs on. All JSON in it must be compact.
type Input struct {
	JSON      []byte
	Variables []Variable
	// Now is what jq's now gives. Zero is the present.
	Now time.Time
}

// Variable is a value that a program reads as $Name.
type Variable struct {
	Name string
	JSON []byte
}

// Run returns the program's output as compact JSON: the value if there is exactly one, else a list of all.
func (p Program) Run(ctx context.Context, in Input) ([]byte, error) {
	answer, err := workers.ask(ctx, &job{Program: string(p), Input: in})
	return answer.Output, err
}

// Holds reports whether any output of the program is neither false nor null.
func (p Program) Holds(ctx context.Context, in Input) (bool, error) {
	answer, err := workers.ask(ctx, &job{Program: string(p), Input: in, Condition: true})
	return answer.Holds, err
}

type job struct {
	Program   string
	Input     Input
	Condition bool
}

type answer struct {
	Output []byte
	Holds  bool
	Error  string
}

// TimeLimit is how long a query over this much JSON may run: a second a megabyte, and at least one.
func TimeLimit(size int) time.Duration {
	return max(time.Second, time.Duration(size)*time.Microsecond).Round(100 * time.Millisecond)
}

// memoryLimit leaves room for garbage and the decoded input, which can be fifty times its text.
func memoryLimit(size int) uint64 { return 256<<20 + 100*uint64(size) }

// pool bounds the workers. There are more than cores, so that a few stuck programs hold up no other.
type pool struct {
	slots chan struct{}
	mutex sync.Mutex
	idle  []*worker
}

var workers = pool{slots: make(chan struct{}, runtime.GOMAXPROCS(0)+4)}

func (p *pool) ask(ctx context.Context, j *job) (answer, error) {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return answer{}, ctx.Err()
	}
	w := p.takeIdle()
	a, err := answer{}, errCrashed
	if w != nil {
		a, err = w.ask(ctx, j)
	}
	if errors.Is(err, errCrashed) { // there was no idle worker, or it may have died while it waited
		if w, err = startWorker(); err != nil {
			return a, fmt.Errorf("no process could be started for it: %w", err)
		}
		a, err = w.ask(ctx, j)
	}
	if err != nil {
		return a, err
	}
	p.putIdle(w)
	if a.Error != "" {
		return a, errors.New(a.Error)
	}
	return a, nil
}

// takeIdle returns the worker that was used last, so that the others can expire, or nil.
func (p *pool) takeIdle() *worker {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	w := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	w.expiry.Stop()
	return w
}

func (p *pool) putIdle(w *worker) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, w)
	w.expiry = time.AfterFunc(idleTime, func() {
		p.mutex.Lock()
		i := slices.Index(p.idle, w)
		if i >= 0 {
			p.idle = slices.Delete(p.idle, i, i+1)
		}
		p.mutex.Unlock()
		if i >= 0 {
			w.end()
		}
	})
}

// worker is the server's end of a worker process.
type worker struct {
	process *exec.Cmd
	input   io.Closer
	jobs    *gob.Encoder
	answers *gob.Decoder
	expiry  *time.Timer
}

func executable() (string, error) {
	const running = "/proc/self/exe" // still this program after an upgrade has replaced its file
	if _, err := os.Stat(running); err == nil {
		return running, nil
	}
	return os.Executable()
}

func startWorker() (*worker, error) {
	path, err := executable()
	if err != nil {
		return nil, err
	}
	process := &exec.Cmd{Path: path, Args: []string{workerName}, Env: []string{}}
	input, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	w := &worker{process: process, input: input, jobs: gob.NewEncoder(input), answers: gob.NewDecoder(bufio.NewReader(output))}
	return w, process.Start()
}

var errCrashed = errors.New("it crashed, which values nested without end can cause")

// ask runs one job. After an error the worker is gone.
func (w *worker) ask(ctx context.Context, j *job) (a answer, err error) {
	limit := TimeLimit(len(j.Input.JSON))
	bounded, cancel := context.WithTimeout(ctx, limit+graceTime)
	defer cancel()
	spare := context.AfterFunc(bounded, func() { _ = w.process.Process.Kill() })
	if err = w.jobs.Encode(j); err == nil {
		err = w.answers.Decode(&a)
	}
	killed := !spare()
	if err == nil && !killed {
		return a, nil
	}
	switch status := w.end(); {
	case ctx.Err() != nil:
		return a, ctx.Err()
	case killed || status == exitTooSlow:
		return a, fmt.Errorf("it ran for more than %s", limit)
	case status == exitTooLarge:
		return a, fmt.Errorf("it needed more than %d MiB of memory", memoryLimit(len(j.Input.JSON))>>20)
	}
	return a, errCrashed
}

// end lets the process finish and returns its exit status.
func (w *worker) end() int {
	_ = w.input.Close()
	_ = w.process.Wait() // the status says all that matters
	return w.process.ProcessState.ExitCode()
}
