package exec

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/send"
	"github.com/hookcard/hookcard/exec/wire"
)

const defaultPause = time.Second

// poll repeats a read until the step's condition holds of its result.
func (j *stepsJob) poll(ctx context.Context, scope *stepScope, s *step, call *Call, prefix string) (result.Value, *result.Failure) {
	var last []byte
	for {
		value, failure := j.runOnce(ctx, s, call, prefix)
		switch {
		case failure == nil:
		case ctx.Err() != nil:
			return value, j.gaveUp(scope, s, stopped(ctx), last)
		case failure.Kind == wire.RateLimited && last != nil:
			return value, j.gaveUp(scope, s, wire.Failf(wire.RateLimited, "there is no room for another read in time"), last)
		case failure.Postponed != nil && !call.offline:
			if cause := j.waitToRead(ctx, s.pause(failure.Postponed)); cause != nil {
				return value, j.gaveUp(scope, s, cause, last)
			}
			call = scope.callOf(s, call.arguments)
			continue
		default:
			return value, failure
		}
		last = value.JSON()
		holds, err := s.until.Holds(ctx, scope.env.Input(last))
		switch {
		case holds:
			return value, nil
		case err != nil:
			return value, j.gaveUp(scope, s, programFailure(ctx, "until", err), last)
		case call.offline:
			return value, j.gaveUp(scope, s, wire.Failf(wire.NotConfigured, "a mock never changes"), last)
		}
		if failure := j.waitToRead(ctx, s.pause(value.Header)); failure != nil {
			return value, j.gaveUp(scope, s, failure, last)
		}
		call = scope.callOf(s, call.arguments)
	}
}

func (s *step) pause(header http.Header) time.Duration {
	asked, isAsked := send.RetryAfter(header)
	if !isAsked {
		asked = cmp.Or(s.every, defaultPause)
	}
	return max(asked, s.every, cards.ShortestPause)
}

// waitToRead fails at once when the call's time would run out during the pause.
func (j *stepsJob) waitToRead(ctx context.Context, pause time.Duration) *wire.Failure {
	j.x.root.memory.releaseAll()
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < pause {
		failure := wire.Failf(wire.OverLimit, "Timeout, as the call's time ends before the next read, in %v", pause)
		failure.Hint = "timeout"
		return failure
	}
	if !sleep(ctx, pause) {
		return stopped(ctx)
	}
	return nil
}

// gaveUp is the failure of polling that ended early. It shows the last result, if there is one and errors are not hidden.
func (j *stepsJob) gaveUp(scope *stepScope, s *step, cause *wire.Failure, last []byte) *result.Failure {
	detail := cause.Detail + "; it was still polling"
	if last != nil && !j.hidesErrors && !s.tool.Source.HideErrors {
		detail += ", and the last result was " + result.Excerpt(last)
	}
	return scope.call.fail(&wire.Failure{Kind: cause.Kind, Detail: detail, Hint: cause.Hint})
}
