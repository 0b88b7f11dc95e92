// Package send turns a request into a reply: tokens, signatures, retries, redirects and limits.
//
// Its first rule is that a write is never delivered twice unless its card says that this is safe,
// and that a write whose fate is unknown is reported as such.
package send

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/wire"
)

// Sender holds what outlasts a reload: connections and tokens. It is safe for concurrent use.
type Sender struct {
	guard     *egress.Guard
	tokens    *tokenCache
	rotations sync.WaitGroup // fetches that may have a refresh token to save
}

// New returns a Sender. With a nil vault, rotated refresh tokens last only as long as the process.
func New(guard *egress.Guard, vault Vault) *Sender {
	return &Sender{guard: guard, tokens: newTokenCache(vault)}
}

// Wait returns once no refresh token is on its way to the vault, as one may be after its call was
// cancelled. Call it before the process ends, when every Send has returned.
func (s *Sender) Wait() { s.rotations.Wait() }

// Plan is how one route's requests are sent. It does not change once made.
type Plan struct {
	sender            *Sender
	settings          cards.Settings
	readOnly          bool
	repeatable        bool // a second delivery does no harm
	idempotencyHeader string
	firstWait         time.Duration // before the first retry; each later one doubles it

	tls        egress.TLS
	transport  transport
	unreadable error // a TLS file that was missing at load
}

// Compile makes a route's plan, which is of no use if a fault was reported.
// readFile takes a path as the card has it.
func (s *Sender) Compile(t *cards.Tool, readFile func(path string) ([]byte, error), r *document.Report) *Plan {
	p := &Plan{
		sender:            s,
		settings:          t.Settings,
		readOnly:          t.ReadOnly,
		firstWait:         defaultFirstWait,
		repeatable:        t.Idempotent || t.Route.IdempotencyHeader != "",
		idempotencyHeader: http.CanonicalHeaderKey(t.Route.IdempotencyHeader),
	}
	_, isSwitch := document.ParseBool(p.idempotencyHeader)
	if name := t.Route.IdempotencyHeader; isSwitch || name != "" && !httpguts.ValidHeaderFieldName(name) {
		r.Fault(t.Route.At("idempotencyHeader"), "%q is not a header's name; write the one that the API documents, such as Idempotency-Key", name)
	}
	p.compileTLS(t.Card.Config.TLS, readFile, r)
	return p
}

func (p *Plan) compileTLS(files *cards.TLS, readFile func(string) ([]byte, error), r *document.Report) {
	if files == nil {
		files = &cards.TLS{}
	}
	if (files.CertFile == "") != (files.KeyFile == "") {
		r.Fault(files.At("certFile"), "mutual TLS needs both certFile and keyFile; if one file holds both, name it twice")
		return
	}
	read := func(field, path string) string {
		if path == "" {
			return ""
		}
		text, err := readTLSFile(field, path, readFile)
		if err != nil {
			r.Warn(files.At(field), "%v; calls fail until it is there", err)
			p.unreadable = err
		}
		return text
	}
	p.tls = egress.TLS{CA: read("caFile", files.CAFile), Cert: read("certFile", files.CertFile), Key: read("keyFile", files.KeyFile)}
	if p.unreadable != nil {
		return
	}
	var err error
	switch p.transport, err = p.sender.guard.Transport(p.tls); {
	case errors.Is(err, egress.ErrNoCertificate):
		r.Fault(files.At("caFile"), "caFile %s: %v; it must have a line -----BEGIN CERTIFICATE-----", files.CAFile, err)
	case err != nil:
		r.Fault(files.At("certFile"), "certFile and keyFile cannot be used (%v); give a certificate and its unencrypted key, in PEM form", err)
	}
}

func readTLSFile(field, path string, readFile func(string) ([]byte, error)) (string, error) {
	data, err := readFile(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // the model need not learn this machine's folders
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("tls.%s %s cannot be read: %w", field, path, err)
	case len(data) == 0:
		return "", fmt.Errorf("tls.%s %s is empty", field, path)
	}
	return strings.TrimPrefix(string(data), "\ufeff"), nil
}

// Send makes every attempt that the card allows. A reply of any status is not a failure.
// It adds to req's header and redactor. No retry runs past deadline, unless that is zero.
func (p *Plan) Send(ctx context.Context, req *wire.Request, deadline time.Time) (reply wire.Reply, attempts int, failure *wire.Failure) {
	if p.unreadable != nil {
		return wire.Reply{}, 0, wire.Failf(wire.NotConfigured, "%v", p.unreadable)
	}
	c := &call{plan: p, req: req, deadline: deadline}
	if err := c.prepare(); err != nil {
		return wire.Reply{}, 0, wire.Failf(wire.NotConfigured, "%v", err)
	}
	c.run(ctx)
	if c.setback != nil {
		return wire.Reply{}, c.attempts, &wire.Failure{Kind: c.setback.kind, Detail: c.setback.detail, MayHaveArrived: c.arrived && !p.readOnly}
	}
	return c.reply, c.attempts, nil
}
