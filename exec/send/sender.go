// Package send turns a request into a reply: credentials, signatures, retries, redirects and limits.
//
// Its first rule is that a write is never delivered twice unless its card says that this is safe,
// and that a write whose fate is unknown is reported as such.
package send

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/auth"
	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/wire"
)

// userAgent is for the requests that carry no header of the card's.
const userAgent = "hookcard"

// Sender holds what outlasts a reload: connections and tokens. It is safe for concurrent use.
type Sender struct {
	// LoginFlags are what hookcard login needs to find this process's values and vault. Set them before the first Send.
	LoginFlags []string
	// OnSecrets, when set, is given the tokens and sessions that a request's redactor did not know yet. Set it before the first Send.
	OnSecrets func([]wire.Secret)

	guard   *egress.Guard
	keyring *auth.Keyring
}

// New returns a Sender. With a nil vault, rotated refresh tokens last only as long as the process, and no person can sign in.
func New(guard *egress.Guard, vault Vault) *Sender {
	return &Sender{guard: guard, keyring: auth.NewKeyring(vault)}
}

// Wait returns once no refresh token is on its way to the vault, as one may be after its call was
// cancelled. Call it before the process ends, when every Send has returned.
func (s *Sender) Wait() { s.keyring.Wait() }

// Plan is how one route's requests are sent. It is safe for concurrent use.
type Plan struct {
	sender            *Sender
	tool              *cards.Tool
	repeatable        bool // a second delivery does no harm
	idempotencyHeader string
	firstWait         time.Duration // before the first retry; each later one doubles it
	renewOn           []int
	loginRoute        *cards.Route // nil unless the card signs in with one

	tls        egress.TLS
	transport  transport
	unreadable error // a TLS file that was missing at load

	lastRedaction atomic.Pointer[redaction]
}

var defaultRenewOn = []int{http.StatusUnauthorized}

// Compile makes a route's plan, which is of no use if a fault was reported.
// readFile takes a path as the card has it.
func (s *Sender) Compile(t *cards.Tool, readFile func(path string) ([]byte, error), r *document.Report) *Plan {
	p := &Plan{
		sender:            s,
		tool:              t,
		repeatable:        t.Idempotent || t.Route.IdempotencyHeader != "",
		idempotencyHeader: http.CanonicalHeaderKey(t.Route.IdempotencyHeader),
		firstWait:         defaultFirstWait,
		renewOn:           t.Card.Config.Auth.RenewOn,
		loginRoute:        t.Card.LoginRoute(),
	}
	if p.renewOn == nil {
		p.renewOn = defaultRenewOn
	}
	_, isSwitch := document.ParseBool(p.idempotencyHeader)
	if name := t.Route.IdempotencyHeader; isSwitch || name != "" && !httpguts.ValidHeaderFieldName(name) {
		r.Fault(t.Route.At("idempotencyHeader"), "%q is not a header's name; write the one that the API documents, such as Idempotency-Key", name)
	}
	p.compileTLS(t.Card.Config.TLS, readFile, r)
	return p
}

// Send makes every attempt that the card allows. A reply of any status is not a failure.
// It adds to req's header and redactor.
//
// No retry starts after deadline, unless that is zero, and no attempt starts once ctx has ended.
// Neither ends a write that has left: it has its whole timeout, so that its outcome is known.
func (p *Plan) Send(ctx context.Context, req *wire.Request, deadline time.Time) (reply wire.Reply, attempts int, failure *wire.Failure) {
	c, err := p.newCall(req, deadline)
	if err != nil {
		return wire.Reply{}, 0, wire.Failf(wire.NotConfigured, "%v", err)
	}
	c.run(ctx)
	if c.err != nil {
		return wire.Reply{}, c.attempts, &wire.Failure{Kind: c.err.kind, Detail: c.err.detail, MayHaveArrived: c.arrived && !p.tool.ReadOnly}
	}
	return c.reply, c.attempts, nil
}
