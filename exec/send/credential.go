package send

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hookcard/hookcard/exec/auth"
	"github.com/hookcard/hookcard/exec/wire"
)

// authorize gets a live credential, and puts its secrets in the redactor.
func (c *call) authorize(ctx context.Context, isRetry bool) *attemptError {
	if ctx.Err() != nil {
		return explainEnd(ctx)
	}
	if c.req.Auth == nil {
		return nil
	}
	patience := c.plan.tool.Timeout
	if isRetry {
		patience = c.timeLeft()
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	source := c.plan.sender.keyring.Source(c.req.Auth, c.plan.tls.Cert)
	credential, err := source.Credential(limited, authClient{plan: c.plan, apiHost: c.req.URL.Hostname()})
	switch {
	case err == nil:
		c.credential = credential
		c.redactCredential()
		return nil
	case ctx.Err() != nil:
		return explainEnd(ctx)
	case limited.Err() != nil:
		return &attemptError{kind: wire.TokenFailed, detail: fmt.Sprintf("none came within %v", patience.Round(time.Millisecond)), transient: true}
	}
	return explainCredential(err)
}

func (c *call) redactCredential() {
	before := c.req.Redactor
	secrets := c.credential.Secrets()
	c.redact(secrets)
	if announce := c.plan.sender.OnSecrets; announce != nil && c.req.Redactor != before {
		announce(secrets)
	}
}

// redaction is a redactor with some secrets added. Making one is slow, and a route's next call usually needs the same.
type redaction struct {
	base, extended *wire.Redactor
	secrets        []wire.Secret
}

func (c *call) redact(secrets []wire.Secret) {
	if len(secrets) == 0 {
		return
	}
	last := c.plan.lastRedaction.Load()
	if last == nil || last.base != c.req.Redactor || !slices.Equal(last.secrets, secrets) {
		last = &redaction{base: c.req.Redactor, extended: c.req.Redactor.With(secrets...), secrets: secrets}
		c.plan.lastRedaction.Store(last)
	}
	c.req.Redactor = last.extended
}

// observe shows a reply to the credential, and reports whether its status turns that down.
func (c *call) observe(req *wire.Request, reply wire.Reply) (turnedDown bool) {
	renewable, ok := c.credential.(auth.Renewable)
	if !ok {
		return false
	}
	turnedDown = slices.Contains(c.plan.renewOn, reply.Status)
	renewable.Observe(&req.URL, reply.Header, !turnedDown)
	if reply.Header["Set-Cookie"] != nil {
		c.redactCredential()
	}
	return turnedDown
}

// rejectCredential has the credential replaced, unless this call has already had that done.
func (c *call) rejectCredential() bool {
	renewable, ok := c.credential.(auth.Renewable)
	if !ok || c.renewed {
		return false
	}
	c.renewed = true
	renewable.Reject()
	return true
}
