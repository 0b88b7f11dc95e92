package jq

import (
	"context"
	"fmt"
)

// MaxQueryBytes is the longest program that a model may send.
const MaxQueryBytes = 16 << 10

// Query is a model's jq source. Even compiling it happens only in a worker.
type Query string

// The functions by which a query reaches its [Host].
const (
	FunctionCall    = "call"
	FunctionCallAll = "call_all"
	FunctionResult  = "result"
)

// Request is one use of those functions.
type Request struct {
	Function  string
	Arguments [][]byte // each as compact JSON
}

// Response answers a Request with compact JSON, or with an error that the program may catch.
type Response struct {
	JSON  []byte
	Error string
}

// Host answers a query's requests, one at a time. An error ends the query, and is returned as it is.
type Host func(ctx context.Context, request Request) (Response, error)

// Output is what a query gave.
type Output struct {
	JSON []byte
	// Warning is set when the program read a member that its data does not have.
	Warning string
}

// Check compiles a query that will run without a host.
func (q Query) Check(ctx context.Context, owner string) error {
	_, err := q.ask(ctx, checkJob, Input{Owner: owner}, nil)
	return err
}

// Run is [Program.Run] for a query. With a nil host, the host's functions do not exist.
func (q Query) Run(ctx context.Context, in Input, host Host) (Output, error) {
	kind := pickJob
	if host != nil {
		kind = queryJob
	}
	answer, err := q.ask(ctx, kind, in, host)
	return Output{JSON: answer.output, Warning: answer.Warning}, err
}

func (q Query) ask(ctx context.Context, kind jobKind, in Input, host Host) (answer, error) {
	if len(q) > MaxQueryBytes {
		return answer{}, fmt.Errorf("it is over the limit of %d KB", MaxQueryBytes>>10)
	}
	return workers.ask(ctx, kind, string(q), in, host)
}
