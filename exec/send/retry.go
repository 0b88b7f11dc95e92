package send

import (
	"context"
	"errors"
	"math"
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

// retrier lets go-retryablehttp drive a call: the library counts, waits and stops on cancellation,
// and each of its round trips is a whole attempt, reply body included.
//
// It has no CloseIdleConnections, which the library would call after each failure, for every host.
type retrier struct {
	*call
	client  retryablehttp.Client
	inner   http.Client
	retries int
	wait    time.Duration
}

func (c *call) run(ctx context.Context) {
	r := &retrier{call: c}
	r.inner = http.Client{Transport: r, CheckRedirect: keepResponse}
	r.client = retryablehttp.Client{
		HTTPClient:   &r.inner,
		RetryMax:     c.plan.settings.MaxRetries,
		CheckRetry:   r.checkRetry,
		Backoff:      r.backoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	// The header and body stay with the call, which spares http.Client copying them.
	outline := http.Request{Method: c.req.Method, URL: &c.req.URL, Header: http.Header{}}
	// The outcome is in c. The library's error would quote the URL, which may hold a credential.
	_, _ = r.client.Do(&retryablehttp.Request{Request: outline.WithContext(ctx)}) //nolint:bodyclose // RoundTrip has read and closed it
	if r.wait >= 0 && ctx.Err() != nil {
		c.setback = explain(ctx, ctx.Err(), c.req.URL.Host, 0)
	}
}

func keepResponse(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// RoundTrip implements [http.RoundTripper].
func (r *retrier) RoundTrip(outline *http.Request) (*http.Response, error) {
	r.try(outline.Context())
	if r.setback != nil {
		return nil, r.setback
	}
	return &http.Response{StatusCode: r.reply.Status, Body: http.NoBody}, nil
}

// noRetry is the wait after an attempt that is the last.
const noRetry time.Duration = -1

func (r *retrier) checkRetry(context.Context, *http.Response, error) (bool, error) {
	r.wait = r.nextWait()
	r.retries++
	return r.wait != noRetry, nil
}

func (r *retrier) backoff(_, _ time.Duration, _ int, _ *http.Response) time.Duration { return r.wait }

// nextWait decides whether the latest attempt is followed by another, and when.
func (r *retrier) nextWait() time.Duration {
	settings := &r.plan.settings
	wanted := slices.Contains(settings.RetryOnStatus, r.reply.Status) && (r.plan.repeatable || r.reply.Status == http.StatusTooManyRequests)
	if r.setback != nil {
		wanted = r.setback.transient && settings.RetryOnError
	}
	if !wanted || !r.mayRepeat() || r.retries >= settings.MaxRetries {
		return noRetry
	}
	wait, told := RetryAfter(r.reply.Header)
	if !told {
		wait = min(r.plan.firstWait<<r.retries, longestWait)
	}
	if wait > longestWait || !r.deadline.IsZero() && time.Until(r.deadline) < wait+shortestAttempt {
		return noRetry
	}
	return wait
}

// RetryAfter reads both forms of RFC 9110, section 10.2.3. A date is measured on the API's own clock.
func RetryAfter(header http.Header) (wait time.Duration, ok bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); seconds >= 0 && (err == nil || errors.Is(err, strconv.ErrRange)) {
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
