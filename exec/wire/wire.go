// Package wire holds the values that pass between the steps of a call:
// the request, the reply or the failure, and the result that the model reads.
package wire

import (
	"context"
	"net/http"
	"net/url"
)

// Reply is the API's last answer, whatever its status.
type Reply struct {
	Status   int
	Header   http.Header
	Body     []byte // decompressed, and not yet redacted
	TooLarge bool   // reading stopped at the limit, and Body is empty
	// RedirectedTo is the address that answered, or nil when no redirect was followed.
	RedirectedTo *url.URL
	// EarlierMayHaveArrived is set for a write when the API may have acted on an attempt or hop before this one.
	EarlierMayHaveArrived bool
}

// Result is what the model gets. It holds no credential.
type Result struct {
	Text    []byte // valid UTF-8
	Media   *Media // in place of Text
	IsError bool
	// IsPart is set when Text is a cut or shortened reply.
	IsPart bool
	// Detail is the text that errorHandling: hide kept from the model, for the history.
	// It also holds the values that a failed program's error leaves out.
	Detail []byte
	// Hints names the card fields that bear on a failure or a cut, for a person. "login" stands for the command.
	Hints []string
}

// Media is a reply that is not text.
type Media struct {
	Type string // without parameters
	Data []byte
}

// Memory is one call's share of the room that replies may take.
type Memory interface {
	// Reserve waits until a reply of this size may be read. The room is the call's until it ends.
	Reserve(ctx context.Context, bytes int) error
	// Release gives back room that was reserved and is not needed.
	Release(bytes int)
}
