package wire

import "fmt"

// FailureKind says why a call gave no value.
type FailureKind uint8

// Up to Unavailable, nothing was sent and the cause is on this side.
const (
	BadArguments     FailureKind = iota + 1 // the model can fix it
	NotConfigured                           // a secret, a variable or a mock is missing
	RateLimited                             // a window is full
	Busy                                    // too many calls are in flight
	ApprovalRequired                        // the client cannot ask
	NotApproved                             // the answer was not a yes
	Unavailable                             // the shared store or the disk failed
	Refused                                 // by the egress guard
	TokenFailed                             // the token server gave no token
	NotSignedIn                             // the person must run hookcard login
	Network                                 // certificates and replies that break off included
	Timeout
	Cancelled
	OverLimit // of pages, requests, bytes or time
	Rejected  // errorWhen holds of the result of steps
	BadReply  // the API said no, or its reply cannot be used
)

// Failure is a call that got no whole reply. Package result words it for the model.
type Failure struct {
	Kind FailureKind
	// Detail gives the cause and any fix. It names at most the host, never the URL.
	Detail string
	// MayHaveArrived is set for a write of which some attempt may have reached the API.
	MayHaveArrived bool
	// Hint names the card field that would fix it, where its kind does not tell.
	Hint string
}

// Failf returns a failure of a call that sent nothing.
func Failf(kind FailureKind, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Detail: fmt.Sprintf(format, args...)}
}

func (f *Failure) Error() string { return f.Detail }
