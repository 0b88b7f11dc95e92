package jq

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// worker is the server's end of a worker process.
type worker struct {
	process *exec.Cmd
	input   io.Closer
	pipe    *pipe
	expiry  *time.Timer

	bytesGiven int // of JSON for the present job, on which its limits depend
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
	// The watchdog decides when garbage is collected. A program runs on one core, and more would only spin.
	process := &exec.Cmd{Path: path, Args: []string{workerName}, Env: []string{"GOGC=off", "GOMAXPROCS=1"}}
	input, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	w := &worker{process: process, input: input, pipe: newPipe(output, input)}
	return w, process.Start()
}

var errCrashed = errors.New("it crashed, which values nested without end can cause")

// slowestMachine is how many times its CPU limit a worker may take on the clock. The worker
// enforces the limit itself, so this only ends one that hangs.
const slowestMachine = 30

// exchange sends a message and reads the answer. After an error the worker is gone.
func exchange[H job | response](ctx context.Context, w *worker, header H, texts ...[]byte) (a answer, err error) {
	w.bytesGiven += totalSize(texts)
	limit := TimeLimit(w.bytesGiven)
	bounded, cancel := context.WithTimeout(ctx, slowestMachine*limit)
	defer cancel()
	cancelKill := context.AfterFunc(bounded, func() { _ = w.process.Process.Kill() })
	var outputs [][]byte
	err = send(w.pipe, header, texts...)
	if err == nil {
		a, outputs, err = receive[answer](w.pipe)
	}
	killed := !cancelKill()
	if err == nil && !killed {
		a.output = outputs[0]
		return a, nil
	}
	status := w.end()
	switch {
	case ctx.Err() != nil:
		return a, ctx.Err()
	case killed || status == exitTooSlow:
		return a, fmt.Errorf("it used more than %s of CPU time", limit)
	case status == exitTooLarge:
		return a, fmt.Errorf("it needed more than %d MiB of memory", memoryLimit(w.bytesGiven)>>20)
	}
	return a, errCrashed
}

// end lets the process finish and returns its exit status.
func (w *worker) end() int {
	_ = w.input.Close()
	_ = w.process.Wait() // the status says all that matters
	return w.process.ProcessState.ExitCode()
}
