package send

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	defaultFirstWait = time.Second
	longestWait      = 30 * time.Second
	// shortestAttempt keeps a hopeless last attempt from replacing a real answer with a timeout.
	shortestAttempt = time.Second
)

// retrier has go-retryablehttp take over a call that has failed: the library counts the attempts, works out the waits, and waits.
// Its first round trip reports that failure. Each later one is a whole attempt, redirects and reply body included.
//
// It has no CloseIdleConnections, which the library would call after each failure, for every host.
type retrier struct {
	*call
	client  retryablehttp.Client
	inner   http.Client
	retries int
	waiting bool
}

func (c *call) run(ctx context.Context) {
	c.try(ctx)
	if c.isWorthRetrying() {
		c.retry(ctx)
	}
}

func (c *call) retry(ctx context.Context) {
	r := &retrier{call: c}
	r.inner = http.Client{Transport: r, CheckRedirect: keepResponse}
	r.client = retryablehttp.Client{
		HTTPClient:   &r.inner,
		RetryMax:     c.plan.tool.MaxRetries,
		RetryWaitMin: c.plan.firstWait,
		RetryWaitMax: longestWait,
		CheckRetry:   r.checkRetry,
		Backoff:      r.backoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	req := http.Request{Method: c.req.Method, URL: &c.req.URL}
	// The outcome is in c. The library's error would quote the URL, which may hold a credential.
	_, _ = r.client.Do(&retryablehttp.Request{Request: req.WithContext(ctx)}) //nolint:bodyclose // RoundTrip has read and closed it
	if r.waiting {
		c.err = explainEnd(ctx)
	}
}

func keepResponse(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// RoundTrip implements [http.RoundTripper].
func (r *retrier) RoundTrip(req *http.Request) (*http.Response, error) {
	if r.waiting {
		r.waiting = false
		r.try(req.Context())
	}
	if r.err != nil {
		return nil, r.err
	}
	return &http.Response{StatusCode: r.reply.Status, Body: http.NoBody}, nil
}

// checkRetry holds the rule for writes, and ends the retries when the wait would be too long.
func (r *retrier) checkRetry(ctx context.Context, _ *http.Response, _ error) (bool, error) {
	if !r.isWorthRetrying() || !r.mayRepeat() || ctx.Err() != nil {
		return false, nil
	}
	wait, told := RetryAfter(r.reply.Header)
	if !told {
		wait = retryablehttp.DefaultBackoff(r.client.RetryWaitMin, r.client.RetryWaitMax, r.retries, nil)
	}
	r.retries++
	return wait <= r.mostWait(), nil
}

func (c *call) isWorthRetrying() bool {
	if c.err != nil {
		return c.err.transient && c.plan.tool.RetryOnError
	}
	listed := slices.Contains(c.plan.tool.RetryOnStatus, c.reply.Status)
	return listed && (c.plan.repeatable || c.reply.Status == http.StatusTooManyRequests)
}

// mostWait leaves time for an attempt before the deadline.
func (c *call) mostWait() time.Duration {
	if c.deadline.IsZero() {
		return longestWait
	}
	return min(longestWait, time.Until(c.deadline)-shortestAttempt)
}

// backoff adds up to a quarter to the library's wait, so that calls which failed together do not return together.
func (r *retrier) backoff(least, most time.Duration, retry int, _ *http.Response) time.Duration {
	r.waiting = true
	if wait, told := RetryAfter(r.reply.Header); told {
		return wait
	}
	wait := retryablehttp.DefaultBackoff(least, most, retry, nil)
	return min(wait+rand.N(wait/4+1), r.mostWait())
}

// RetryAfter reads both forms of RFC 9110, section 10.2.3. Unlike go-retryablehttp, it measures a date on the API's own clock.
func RetryAfter(header http.Header) (wait time.Duration, ok bool) {
	value := header.Get("Retry-After")
	seconds, err := strconv.ParseFloat(value, 64)
	if seconds >= 0 && (err == nil || errors.Is(err, strconv.ErrRange)) {
		return time.Duration(min(seconds, math.MaxInt32) * float64(time.Second)), true
	}
	then, err := http.ParseTime(value)
	if err != nil {
		return 0, false
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(then.Sub(now), 0), true
}
