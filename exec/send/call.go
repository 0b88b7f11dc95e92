package send

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/hookcard/hookcard/exec/wire"
)

// call is one Send, over all its attempts.
type call struct {
	plan     *Plan
	req      *wire.Request
	deadline time.Time // after which no retry runs; zero for none
	signer   *signer
	token    *token // the one in the header
	rejected *token // the one that got a 401, which happens once at most

	attempts int
	arrived  bool // the API may have acted on some attempt
	// The latest attempt ended in a setback, or else with a reply.
	reply   wire.Reply
	setback *setback
}

// prepare sets the headers that are the same on every attempt.
func (c *call) prepare() (err error) {
	if c.req.Header == nil {
		c.req.Header = http.Header{}
	}
	header := c.req.Header
	if name := c.plan.idempotencyHeader; name != "" {
		header[name] = []string{uuid.NewString()}
	}
	// net/http asks for gzip and unpacks it, but only when the request does not name encodings itself.
	if asked := header["Accept-Encoding"]; len(asked) > 0 && !strings.EqualFold(asked[0], "identity") {
		delete(header, "Accept-Encoding")
	}
	if c.req.SigningSecret != "" {
		c.signer, err = newSigner(c.req.SigningSecret)
	}
	return err
}

// mayRepeat reports whether sending the request again is safe.
func (c *call) mayRepeat() bool { return c.plan.repeatable || !c.arrived }

// try makes an attempt, and one more with a fresh token if the API turns the token down.
func (c *call) try(ctx context.Context) {
	c.reply, c.setback = c.attempt(ctx)
	if c.reply.Status == http.StatusUnauthorized && c.token != nil && c.rejected == nil && c.mayRepeat() {
		c.rejected = c.token
		c.reply, c.setback = c.attempt(ctx)
	}
}

// attempt sends the request and follows its redirects, all within one timeout.
func (c *call) attempt(ctx context.Context) (wire.Reply, *setback) {
	if c.req.Grant != nil {
		if s := c.authorize(ctx); s != nil {
			return wire.Reply{}, s
		}
	}
	timeout := c.timeout()
	c.attempts++
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	next := hop{method: c.req.Method, url: &c.req.URL, header: c.req.Header, body: c.req.Body}
	for redirects := 0; ; redirects++ {
		if c.signer != nil {
			c.signer.sign(next.header, next.body, time.Now())
		}
		x := exchange{
			transport:     c.plan.transport,
			hasCredential: c.req.HasCredential || c.token != nil,
			repeatable:    c.plan.repeatable,
			limit:         c.plan.settings.MaxResponseBytes,
			memory:        c.req.Memory,
			abort:         cancel,
		}
		reply, err := x.do(ctx, next)
		if x.connected.Load() && !turnedAway(reply.Status) || x.writes.Load() > 1 {
			c.arrived = true
		}
		if err != nil {
			return wire.Reply{}, explain(ctx, err, next.url.Host, timeout)
		}
		if c.plan.settings.FollowRedirects && redirects < maxRedirects && next.follow(reply, c.plan.readOnly) {
			continue
		}
		if next.method != c.req.Method && !c.plan.readOnly && reply.Status/100 != 2 { // that status is not the write's
			return wire.Reply{}, &setback{kind: wire.Network, detail: fmt.Sprintf("the API answered with a redirect, whose target gave HTTP %d", reply.Status)}
		}
		return reply, nil
	}
}

// turnedAway reports whether a status promises that the request was not acted on.
func turnedAway(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusTooManyRequests
}

// timeout is the card's, but a blocking call's later attempts get only what is left of its budget.
func (c *call) timeout() time.Duration {
	if c.deadline.IsZero() || c.attempts == 0 && c.setback == nil {
		return c.plan.settings.Timeout
	}
	return min(c.plan.settings.Timeout, max(time.Until(c.deadline), shortestAttempt))
}

// authorize puts a live token in the header, and in the redactor.
func (c *call) authorize(ctx context.Context) *setback {
	t, s := c.plan.sender.tokens.source(c.req.Grant).token(ctx, c.plan, c.rejected, c.timeout())
	if s == nil && t != c.token {
		c.token = t
		c.req.Header["Authorization"] = []string{string(t.bearer)}
		c.req.Redactor = c.req.Redactor.With(t.secrets...)
	}
	return s
}
