package result

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	errorOpening   = "Error: "
	hiddenError    = "Error: the call failed"
	mayHaveArrived = "The request may have been carried out; check before sending it again."
)

// Fate is what became of a write that gave no value.
type Fate uint8

// The fates. A read's is always NotDone.
const (
	NotDone Fate = iota
	Unknown
	Done // the API accepted it, but its reply cannot be used
)

// Failure is a call that gave no value, worded for the model. It is no error when its Fate is Done,
// or the model would send the write again.
type Failure struct {
	wire.Result
	Kind wire.FailureKind
	Fate Fate
	// Postponed is the header of a 429 or 503 that has a Retry-After, and else nil. It is not redacted.
	Postponed http.Header
	// advice is told even when the rest is hidden.
	advice string
}

func (f *Failure) Error() string { return string(f.Text) }

// Reason returns the text without its opening, to be part of a longer message.
func (f *Failure) Reason() string { return strings.TrimPrefix(string(f.Text), errorOpening) }

// Within returns the failure as an error that opens with where it happened, and ends with what follows from it. Either may be "".
func (f *Failure) Within(place, consequence string) *Failure {
	opening := errorOpening
	if place != "" {
		opening += place + ": "
	}
	reword := func(text []byte) []byte {
		return []byte(joinSentences(opening+strings.TrimPrefix(string(text), errorOpening), consequence))
	}
	wrapped := *f
	wrapped.IsError = true
	wrapped.Text = reword(f.Text)
	if f.Detail != nil {
		wrapped.Detail = reword(f.Detail)
	}
	return &wrapped
}

// Hidden applies this route's errorHandling to the failure of a route that it ran.
func (p *Plan) Hidden(f *Failure) *Failure {
	if !p.hideErrors || !f.IsError || wordings[f.Kind].alwaysTold {
		return f
	}
	hidden := newFailure("", f.advice, f.Fate, true)
	hidden.Kind = f.Kind
	hidden.Hints = f.Hints
	hidden.Postponed = f.Postponed
	hidden.Detail = f.Detail
	if f.Detail == nil {
		hidden.Detail = f.Text
	}
	return hidden
}

// Errorf returns a failure that errorHandling does not hide. Its text must hold no credential.
func Errorf(kind wire.FailureKind, text string, args ...any) *Failure {
	return &Failure{Kind: kind, Result: wire.Result{Text: clean(errorOpening+fmt.Sprintf(text, args...), nil), IsError: true}}
}

func (f *Failure) withHint(field string) *Failure {
	if field != "" {
		f.Hints = append(f.Hints, field)
	}
	return f
}

// wordings opens each kind of failure. What the model can act on is told even when errors are hidden.
var wordings = [...]struct {
	opening    string
	alwaysTold bool
	hint       string
}{
	wire.BadArguments:     {"invalid arguments", true, ""},
	wire.NotConfigured:    {"not configured", false, ""},
	wire.RateLimited:      {"rate limit reached", true, "maxRequestsPerMinute"},
	wire.Busy:             {"server busy", true, ""},
	wire.ApprovalRequired: {"approval required", true, ""},
	wire.NotApproved:      {"not approved", true, ""},
	wire.Unavailable:      {"temporarily unavailable", false, ""},
	wire.Refused:          {"destination not allowed", false, "baseUrl"},
	wire.TokenFailed:      {"could not get an access token", false, "auth"},
	wire.NotSignedIn:      {"not signed in", true, "login"},
	wire.Network:          {"request failed", false, "baseUrl"},
	wire.Timeout:          {"Timeout", false, "timeout"},
	wire.Cancelled:        {"cancelled", true, ""},
	wire.OverLimit:        {"limit reached", true, ""},
	wire.Rejected:         {"it did not succeed", false, "errorWhen"},
	wire.BadReply:         {"unusable response", false, ""},
}

// Fail words a call that got no whole reply. p may be nil.
func (p *Plan) Fail(f *wire.Failure, redactor *wire.Redactor) *Failure {
	wording := wordings[f.Kind]
	text := errorOpening + wording.opening
	if f.Detail != "" {
		text += ": " + f.Detail
	}
	fate := NotDone
	if f.MayHaveArrived {
		fate = Unknown
	}
	hide := p != nil && p.hideErrors && !wording.alwaysTold
	failure := newFailure(string(clean(text, redactor)), "", fate, hide)
	failure.Kind = f.Kind
	return failure.withHint(cmp.Or(f.Hint, wording.hint))
}

// newFailure returns an error. Its advice and its fate are told even when its text is hidden.
func newFailure(text, advice string, fate Fate, hide bool) *Failure {
	failure := &Failure{Kind: wire.BadReply, Fate: fate, advice: advice}
	if fate == Unknown {
		advice = joinSentences(advice, mayHaveArrived)
	}
	failure.Result = wire.Result{Text: []byte(joinSentences(text, advice)), IsError: true}
	if hide {
		failure.Detail = failure.Text
		failure.Text = []byte(joinSentences(hiddenError, advice))
	}
	return failure
}

// unreadable is the failure of a 2xx reply that cannot be judged. Where errorWhen would have
// told success from failure, a write's fate is unknown.
func (p *Plan) unreadable(value Value, env Env, what string, cause error) *Failure {
	if !p.isWrite || p.errorWhen == "" {
		return p.Unusable(value, env, what, cause)
	}
	return p.programFailure(value, env, what, cause, Unknown)
}

func (p *Plan) programFailure(value Value, env Env, what string, cause error, fate Fate) *Failure {
	word := func(why string) string {
		return fmt.Sprintf("%s%s (HTTP %d): %s", errorOpening, what, value.Status, clean(why, env.Redactor))
	}
	failure := newFailure(word(cause.Error()), "", fate, p.hideErrors)
	if explained := jq.Explain(cause); explained != cause.Error() {
		failure.Detail = []byte(word(explained))
	}
	if errors.Is(cause, context.Canceled) {
		failure.Kind = wire.Cancelled
	}
	return failure
}

// Unusable is the failure of a reply that was judged a success, but cannot be shown.
func (p *Plan) Unusable(value Value, env Env, what string, cause error) *Failure {
	if !p.isWrite {
		return p.programFailure(value, env, what, cause, NotDone)
	}
	failure := &Failure{Kind: wire.BadReply, Fate: Done}
	note := "The API accepted the request, so do not send it again. Its reply cannot be shown: " + what
	explained := fmt.Sprintf("%s: %s", note, clean(jq.Explain(cause), env.Redactor))
	if !p.hideErrors {
		note = fmt.Sprintf("%s: %s", note, clean(cause.Error(), env.Redactor))
	}
	if explained != note {
		failure.Detail = []byte(explained)
	}
	value.Content = format.Content{}
	value.Note = joinSentences(note, value.Note)
	if p.envelope {
		failure.Text = p.Present(value, env, Delivery{}).Text
	} else {
		failure.Text = fmt.Appendf(nil, "OK (HTTP %d). %s", value.Status, value.Note)
	}
	return failure
}

// clean makes text from outside fit for a result.
func clean(text string, redactor *wire.Redactor) []byte {
	return bytes.ToValidUTF8(redactor.Redact([]byte(text)), []byte("\uFFFD"))
}

func joinSentences(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return strings.TrimSuffix(strings.TrimSpace(first), ".") + ". " + second
}
