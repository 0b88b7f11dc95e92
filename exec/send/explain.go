package send

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/wire"
)

// attemptError is why an attempt got no whole reply.
type attemptError struct {
	kind      wire.FailureKind
	detail    string
	transient bool // trying again may help
}

func (e *attemptError) Error() string { return e.detail }

// brokenReply is a reply whose body could not be read to its end.
type brokenReply struct {
	status int
	cause  error
}

func (b brokenReply) Error() string {
	return fmt.Sprintf("the reply (HTTP %d) broke off before its end", b.status)
}

func (b brokenReply) Unwrap() error { return b.cause }

// explainEnd words the end of the caller's context.
func explainEnd(ctx context.Context) *attemptError {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &attemptError{kind: wire.Timeout, detail: "the call ran out of time"}
	}
	return &attemptError{kind: wire.Cancelled, detail: "the call was cancelled"}
}

// explainCredential words an error of an [auth.Source].
func explainCredential(err error) *attemptError {
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		return &attemptError{kind: failure.Kind, detail: failure.Detail}
	}
	cause, ok := errors.AsType[*attemptError](err)
	if ok && cause.kind == wire.Refused {
		return cause
	}
	return &attemptError{kind: wire.TokenFailed, detail: err.Error(), transient: ok && cause.transient}
}

// explainHop is explain for a route's request, whose timeout the card can change.
func (c *call) explainHop(scope *attemptScope, err error, h *hop) *attemptError {
	explained := explain(scope, err, h.req.URL.Host, h.tls)
	if explained.kind != wire.Timeout {
		return explained
	}
	attempts := fmt.Sprintf("%d attempts", c.attempts)
	if c.attempts == 1 {
		attempts = "1 attempt"
	}
	explained.detail += fmt.Sprintf(" (timeout is %v; %s)", c.plan.tool.Timeout, attempts)
	return explained
}

// explain words the error of a round trip to host, which was made with config.
func explain(scope *attemptScope, err error, host string, config egress.TLS) *attemptError {
	if refusal, ok := errors.AsType[*egress.Refusal](err); ok {
		return &attemptError{kind: wire.Refused, detail: refusal.Error()}
	}
	netErr, _ := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errNoReply):
	case scope.caller.Err() != nil:
		return explainEnd(scope.caller)
	case scope.Err() != nil:
		detail := fmt.Sprintf("no whole reply from %s within %v", host, scope.timeout.Round(time.Millisecond))
		return &attemptError{kind: wire.Timeout, detail: detail, transient: true}
	case netErr != nil && netErr.Timeout():
		return &attemptError{kind: wire.Timeout, detail: host + " did not answer in time", transient: true}
	}
	cause, transient := networkCause(err, config)
	return &attemptError{kind: wire.Network, detail: host + ": " + cause, transient: transient}
}

// networkCause leaves out what Go's errors say of local ports, resolvers and the bytes that came.
func networkCause(err error, config egress.TLS) (cause string, transient bool) {
	if broken, ok := errors.AsType[brokenReply](err); ok {
		return broken.Error(), true
	}
	if unverified, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return certificateCause(unverified, config), false
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return "it does not speak TLS on this port; check the URL's scheme and port", false
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Sprintf("the name %s does not resolve", dns.Name), true
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errNoReply.Error(), true
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return socketCause(op, config)
	}
	// Quoted text is the peer's, and may be an echo of the request.
	cause, _, _ = strings.Cut(err.Error(), `"`)
	return strings.TrimRight(cause, ": "), !strings.Contains(cause, "invalid header")
}

func socketCause(op *net.OpError, config egress.TLS) (cause string, transient bool) {
	cause = op.Err.Error()
	switch {
	case op.Op == "proxyconnect":
		cause, transient = networkCause(op.Err, config)
		return "the proxy cannot be reached: " + cause, transient
	// crypto/tls has no type for the peer's alerts.
	case op.Op == "remote error" && (strings.Contains(cause, "certificate") || strings.Contains(cause, "handshake failure")):
		advice := "if it wants a client certificate, set tls.certFile and tls.keyFile"
		if config.Cert != "" {
			advice = "it may not accept the certificate in tls.certFile"
		}
		return fmt.Sprintf("it refused the handshake (%s); %s", cause, advice), false
	}
	return cause, true
}
