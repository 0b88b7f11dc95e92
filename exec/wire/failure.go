package wire

import "fmt"

// FailureKind says why a call got no reply.
type FailureKind uint8

// Up to Unavailable, nothing was sent and the cause is on this side.
const (
	BadArguments     FailureKind = iota + 1 // the model can mend it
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
)

// Failure is a call that got no whole reply. Package result words it for the model.
type Failure struct {
	Kind FailureKind
	// Detail gives the cause and any cure. It names at most the host, never the URL.
	Detail string
	// MayHaveArrived is set for a write of which some attempt may have reached the API.
	MayHaveArrived bool
}

// Failf returns a failure of a call that sent nothing.
func Failf(kind FailureKind, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Detail: fmt.Sprintf(format, args...)}
}

func (f *Failure) Error() string { return f.Detail }
