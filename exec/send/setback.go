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

// setback is why an attempt got no whole reply.
type setback struct {
	kind      wire.FailureKind
	detail    string
	transient bool // trying again may help
}

func (s *setback) Error() string { return s.detail }

// brokenReply is a reply whose body could not be read to its end.
type brokenReply struct {
	status int
	cause  error
}

func (b brokenReply) Error() string {
	return fmt.Sprintf("the reply (HTTP %d) broke off before its end", b.status)
}

func (b brokenReply) Unwrap() error { return b.cause }

// explain words an error of an exchange that ran under ctx, which allowed it timeout.
func explain(ctx context.Context, err error, host string, timeout time.Duration) *setback {
	if refusal, ok := errors.AsType[*egress.Refusal](err); ok {
		return &setback{kind: wire.Refused, detail: refusal.Error()}
	}
	netErr, _ := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errNoReply):
	case errors.Is(ctx.Err(), context.Canceled):
		return &setback{kind: wire.Cancelled, detail: "the call was cancelled"}
	case ctx.Err() != nil && timeout > 0:
		return &setback{wire.Timeout, fmt.Sprintf("no whole reply from %s within %v", host, timeout.Round(time.Millisecond)), true}
	case netErr != nil && netErr.Timeout():
		return &setback{wire.Timeout, fmt.Sprintf("%s did not answer in time", host), true}
	}
	cause, transient := networkCause(err)
	return &setback{wire.Network, host + ": " + cause, transient}
}

// networkCause leaves out what Go's errors say of local ports, resolvers and the bytes that came.
func networkCause(err error) (cause string, transient bool) {
	if broken, ok := errors.AsType[brokenReply](err); ok {
		return broken.Error(), true
	}
	if unverified, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Sprintf("its certificate is not trusted (%v); for a private authority, set tls.caFile", unverified.Err), false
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
		return socketCause(op)
	}
	// Quoted text is the peer's, and may be an echo of the request.
	cause, _, _ = strings.Cut(err.Error(), `"`)
	return strings.TrimRight(cause, ": "), !strings.Contains(cause, "invalid header")
}

func socketCause(op *net.OpError) (cause string, transient bool) {
	cause = op.Err.Error()
	switch {
	case op.Op == "proxyconnect":
		cause, transient = networkCause(op.Err)
		return "the proxy cannot be reached: " + cause, transient
	// crypto/tls has no type for the peer's alerts.
	case op.Op == "remote error" && (strings.Contains(cause, "certificate") || strings.Contains(cause, "handshake failure")):
		return fmt.Sprintf("it refused the handshake (%s); if it wants a client certificate, check tls.certFile and tls.keyFile", cause), false
	}
	return cause, true
}
