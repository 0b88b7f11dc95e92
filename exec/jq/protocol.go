package jq

import "time"

// The server sends a worker a job, and reads answers until one is not a Request.
// It replies to each Request with a Response. All are written with gob.

type jobKind uint8

const (
	runJob       jobKind = iota // a card's program, for its output
	conditionJob                // a card's program, for whether it holds
	checkJob                    // a model's program, only compiled
	pickJob                     // a model's program over the input
	queryJob                    // a model's program with the host's functions
)

type job struct {
	Kind    jobKind
	Program string
	Input   Input
}

type answer struct {
	Request *Request

	Output  []byte
	Holds   bool
	Warning string
	Error   *Error
}

// How a worker says which limit it passed.
const (
	exitTooSlow  = 71
	exitTooLarge = 72
)

// TimeLimit is the CPU time that a program over this much JSON may use: two seconds, and one more a megabyte.
func TimeLimit(size int) time.Duration {
	return (2*time.Second + time.Duration(size)*time.Microsecond).Round(100 * time.Millisecond)
}

// memoryLimit leaves room for garbage and the decoded input, which can be fifty times its text.
func memoryLimit(size int) uint64 { return min(256<<20+100*uint64(size), 2<<30) }
