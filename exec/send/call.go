package send

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/hookcard/hookcard/exec/auth"
	"github.com/hookcard/hookcard/exec/wire"
)

// call is one Send, over all its attempts.
type call struct {
	plan       *Plan
	req        *wire.Request
	deadline   time.Time // after which no retry runs; zero for none
	signer     *signer
	credential auth.Credential // nil unless req.Auth is set
	renewed    bool            // the API has turned down a credential, which is replaced once at most

	attempts int
	arrived  bool // the API may have acted on some attempt
	// The latest attempt's outcome is err if that is set, and else reply.
	reply wire.Reply
	err   *attemptError
}

// newCall sets the headers that are the same on every attempt.
func (p *Plan) newCall(req *wire.Request, deadline time.Time) (*call, error) {
	if p.unreadable != nil {
		return nil, p.unreadable
	}
	if req.Header == nil {
		req.Header = http.Header{}
	}
	if name := p.idempotencyHeader; name != "" {
		req.Header[name] = []string{uuid.NewString()}
	}
	// net/http asks for gzip and unpacks it, but only when the request does not name encodings itself.
	if asked := req.Header["Accept-Encoding"]; len(asked) > 0 && !strings.EqualFold(asked[0], "identity") {
		delete(req.Header, "Accept-Encoding")
	}
	c := &call{plan: p, req: req, deadline: deadline}
	if req.SigningSecret == "" {
		return c, nil
	}
	var err error
	c.signer, err = newSigner(req.SigningSecret)
	return c, err
}

// mayRepeat reports whether sending the request again is safe.
func (c *call) mayRepeat() bool { return c.plan.repeatable || !c.arrived }

// try makes an attempt, and one more with a fresh credential if the API turns the credential down.
func (c *call) try(ctx context.Context) {
	if c.attempt(ctx) && c.mayRepeat() && ctx.Err() == nil {
		c.attempt(ctx)
	}
}

// attempt sends the request and follows its redirects, all within one timeout.
// It reports whether the request should be sent again with a fresh credential.
func (c *call) attempt(ctx context.Context) (again bool) {
	isRetry := c.attempts > 0 || c.err != nil
	c.reply = wire.Reply{}
	c.err = c.authorize(ctx, isRetry)
	if c.err != nil {
		return false
	}
	timeout := c.plan.tool.Timeout
	if isRetry && c.plan.tool.ReadOnly {
		timeout = c.timeLeft()
	}
	scope := newAttemptScope(ctx, timeout, !c.plan.tool.ReadOnly)
	defer scope.end()
	c.attempts++

	next := c.firstHop()
	for {
		turnedDown := c.sendHop(scope, &next)
		if turnedDown {
			// Only a 4xx from its first hop shows that a write was not carried out.
			again = c.rejectCredential() && (c.plan.tool.ReadOnly || next.redirects == 0 && c.reply.Status/100 == 4)
		}
		if c.err != nil || turnedDown || !c.follow(scope, &next) {
			break
		}
	}
	if c.err == nil && next.req.Method != c.req.Method && !c.plan.tool.ReadOnly {
		c.err = c.checkTargetOfWrite(&next.req.URL)
	}
	return again
}

// sendHop makes one round trip, and records its outcome. It reports whether the API turned the credential down.
func (c *call) sendHop(scope *attemptScope, h *hop) (turnedDown bool) {
	c.reply = wire.Reply{}
	req, err := c.outgoing(h)
	if err != nil {
		c.err = &attemptError{kind: wire.NotConfigured, detail: err.Error()}
		return false
	}
	trip := roundTrip{scope: scope, transport: h.transport, repeatable: c.plan.repeatable, limit: c.plan.tool.MaxResponseBytes}
	reply, err := trip.do(req)
	h.conn = trip.conn
	turnedDown = err == nil && !h.leftOrigin && c.observe(req, reply)

	arrivedEarlier := c.arrived || trip.writes.Load() > 1
	c.arrived = arrivedEarlier || trip.connected && !isRefusal(reply.Status, turnedDown)
	if err != nil {
		c.err = c.explainHop(scope, err, h)
		return false
	}
	c.reply = reply
	if h.redirects > 0 {
		c.reply.RedirectedTo = &h.req.URL
	}
	c.reply.EarlierMayHaveArrived = arrivedEarlier && !c.plan.tool.ReadOnly
	return turnedDown
}

// isRefusal reports whether a status promises that the request was not acted on.
func isRefusal(status int, credentialTurnedDown bool) bool {
	return status == http.StatusUnauthorized || status == http.StatusTooManyRequests || credentialTurnedDown && status/100 == 4
}

// outgoing returns a hop's request with its cookies, signature and credential.
func (c *call) outgoing(h *hop) (*wire.Request, error) {
	if c.signer == nil && c.credential == nil && h.jars == nil {
		return h.req, nil
	}
	req := new(*h.req)
	req.Header = req.Header.Clone()
	req.AddCookies(h.jars.cookies(&req.URL))
	if h.leftOrigin {
		return req, nil
	}
	if c.signer != nil {
		c.signer.sign(req.Header, req.Body, time.Now())
	}
	if c.credential == nil {
		return req, nil
	}
	req.HasCredential = true
	return req, c.credential.Apply(req)
}

// timeLeft is the route's timeout, or what is left until the deadline if that is less.
func (c *call) timeLeft() time.Duration {
	if c.deadline.IsZero() {
		return c.plan.tool.Timeout
	}
	return min(c.plan.tool.Timeout, max(time.Until(c.deadline), shortestAttempt))
}
