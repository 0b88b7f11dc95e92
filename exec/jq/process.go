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
	"time"
)

// worker is the server's end of a worker process.
type worker struct {
	process *exec.Cmd
	input   io.Closer
	encoder *gob.Encoder
	decoder *gob.Decoder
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
	process := &exec.Cmd{Path: path, Args: []string{workerName}, Env: []string{}}
	input, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	w := &worker{process: process, input: input, encoder: gob.NewEncoder(input), decoder: gob.NewDecoder(bufio.NewReader(output))}
	return w, process.Start()
}

var errCrashed = errors.New("it crashed, which values nested without end can cause")

// slowestMachine is how many times its CPU limit a worker may take on the clock. The worker
// enforces the limit itself, so this only ends one that hangs.
const slowestMachine = 30

// exchange sends a message and reads the answer. After an error the worker is gone.
func exchange[M job | Response](ctx context.Context, w *worker, message *M) (a answer, err error) {
	limit := TimeLimit(w.bytesGiven)
	bounded, cancel := context.WithTimeout(ctx, slowestMachine*limit)
	defer cancel()
	spare := context.AfterFunc(bounded, func() { _ = w.process.Process.Kill() })
	err = w.encoder.Encode(message)
	if err == nil {
		err = w.decoder.Decode(&a)
	}
	killed := !spare()
	if err == nil && !killed {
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
