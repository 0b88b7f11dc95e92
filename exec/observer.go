package exec

import (
	"context"
	"net/http"
	"time"
)

// Outcome is how a call ended.
type Outcome string

// The outcomes, as the history and the metrics name them.
const (
	OutcomeOK        Outcome = "ok"
	OutcomeError     Outcome = "error"
	OutcomeCancelled Outcome = "cancelled"
)

// Record describes a finished call. It holds no credential.
type Record struct {
	Time      time.Time // when it began
	ID        string
	Tool      string // always a tool of the catalogue, never a name that a caller made up
	Caller    string
	Mode      string
	Arguments []byte // JSON, whole
	// SecretArguments names those that the route sends as credentials, whatever their names say.
	SecretArguments []string
	// Card, Method, Host and Path tell where the call's first request went, masked. A built-in tool has none.
	Card, Method, Host, Path string
	Mock                     bool // a mock answered
	Requests                 int  // that were sent or mocked, not counting retries
	Chars                    int  // of the result that the model got
	Status                   int  // 0 without a reply
	Attempts                 int
	Duration                 time.Duration
	Outcome                  Outcome
	Result                   []byte // whole, with the detail of a hidden error
	// BadArguments is set when the arguments were refused. Result may then quote them.
	BadArguments bool
}

// Observer is told of every call, on the call's own goroutine, so it must not block.
type Observer interface {
	// Started may add to header. Every request of the call gets those fields, unless its card sets them.
	Started(ctx context.Context, tool string, header http.Header) context.Context
	// Finished gets the context that Started returned. It must not keep the record or its slices.
	Finished(ctx context.Context, record *Record)
}
