package jq

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/itchyny/gojq"

	"github.com/hookcard/hookcard/exec/rawjson"
)

// workerName is the name that a worker is started under, and that process lists show.
const workerName = "hookcard-jq-worker"

const (
	maxStack    = 64 << 20
	maxPrograms = 256 // compiled ones that a worker keeps
)

// A worker takes over before main, so that any program that embeds hookcard can be one unawares.
func init() { //nolint:gochecknoinits // one comparison, except in a worker
	if len(os.Args) != 1 || os.Args[0] != workerName {
		return
	}
	// A signal to the process group must not fail the calls that the server is finishing.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	debug.SetMaxStack(maxStack)
	go serve(os.Stdin, os.Stdout) // init is locked to its thread, which makes each wake-up dearer
	select {}
}

// interpreter is the worker's end.
type interpreter struct {
	pipe     *pipe
	watchdog *watchdog
	programs map[string]*compiled

	// These belong to the present job.
	values rawjson.Decoder
	order  *keyOrder
	texts  [][]byte // the JSON that it was given
}

type compiled struct {
	code *gojq.Code
	*syntax
}

// serve answers jobs, and ends the process when the server closes the pipe or dies.
func serve(in io.Reader, out io.Writer) {
	w := &interpreter{pipe: newPipe(in, out), watchdog: newWatchdog(), programs: map[string]*compiled{}}
	for {
		j, texts, err := receive[job](w.pipe)
		exitIfGone(err)
		w.watchdog.resume(totalSize(texts))
		a := w.run(&j, texts)
		w.watchdog.pause()
		exitIfGone(send(w.pipe, a, a.output))
		w.texts = nil
		w.order = nil
		w.values = rawjson.Decoder{}
		w.watchdog.reset(j.Alone)
	}
}

func exitIfGone(err error) {
	if err != nil {
		os.Exit(0)
	}
}

func (w *interpreter) compile(j *job) (*compiled, error) {
	var options []gojq.CompilerOption
	key := strings.Join(j.Variables, ",") + "\n" + j.Program
	if j.Kind == queryJob {
		options = append(options, w.hostFunction(FunctionCall, 2), w.hostFunction(FunctionCallAll, 3), w.hostFunction(FunctionResult, 1))
		key = "query " + key
	}
	if program := w.programs[key]; program != nil {
		return program, nil
	}
	query, code, err := compile(j.Program, j.Variables, options...)
	if err != nil {
		return nil, err
	}
	if len(w.programs) >= maxPrograms {
		clear(w.programs)
	}
	w.programs[key] = &compiled{code: code, syntax: readSyntax(query)}
	return w.programs[key], nil
}

// hostFunction declares a function that the server answers.
func (w *interpreter) hostFunction(name string, maxArguments int) gojq.CompilerOption {
	return gojq.WithFunction(name, 1, maxArguments, func(_ any, arguments []any) any {
		request := &Request{Function: name}
		for _, argument := range arguments {
			text, err := w.order.appendJSON(nil, argument, 0)
			if err != nil {
				return err
			}
			request.Arguments = append(request.Arguments, text)
		}
		w.watchdog.pause()
		exitIfGone(send(w.pipe, answer{Request: request}, nil))
		reply, texts, err := receive[response](w.pipe)
		exitIfGone(err)
		w.watchdog.resume(totalSize(texts))
		if reply.Error != "" {
			return errors.New(reply.Error)
		}
		return w.decode(texts[0])
	})
}

func (w *interpreter) decode(text []byte) any {
	w.texts = append(w.texts, text)
	return w.values.Decode(text)
}

func (w *interpreter) run(j *job, texts [][]byte) answer {
	program, err := w.compile(j)
	if err != nil {
		return answer{Error: newSyntaxError(err, j.Program)}
	}
	if j.Kind == checkJob {
		return answer{}
	}
	w.order = newKeyOrder()
	w.values = rawjson.Decoder{Number: func(digits string) any { return json.Number(digits) }}
	if j.Kind != conditionJob {
		w.values.Object = w.order.learn
	}
	for _, names := range program.objects {
		w.order.prefer(names)
	}
	variables := []any{float64(cmp.Or(j.Now, time.Now()).UnixMicro()) / 1e6}
	for _, text := range texts[1:] {
		variables = append(variables, w.decode(text))
	}
	results := program.code.Run(w.decode(texts[0]), variables...)

	a, err := w.collect(results, j.Kind)
	if err != nil {
		a = answer{Error: newError(err, j.Program)}
	}
	if j.Kind == pickJob || j.Kind == queryJob {
		a.Warning = program.missingMembers(w.order, w.texts)
		if a.Error != nil && a.Warning != "" {
			a.Error.WithValues += ". " + a.Warning
		}
	}
	return a
}

func (w *interpreter) collect(results gojq.Iter, kind jobKind) (answer, error) {
	outputs := []any{}
	for {
		value, more := results.Next()
		if !more {
			break
		}
		if err, failed := value.(error); failed {
			if halt, ok := errors.AsType[*gojq.HaltError](err); ok && halt.Value() == nil {
				break
			}
			return answer{}, err
		}
		if kind != conditionJob {
			outputs = append(outputs, value)
		} else if value != nil && value != false {
			return answer{Holds: true}, nil
		}
	}
	if kind == conditionJob {
		return answer{}, nil
	}
	var output any = outputs
	if len(outputs) == 1 {
		output = outputs[0]
	}
	text, err := w.order.appendJSON(nil, output, 0)
	return answer{output: text}, err
}
