package result

import (
	"bytes"
	"strings"

	"github.com/hookcard/hookcard/exec/wire"
)

const (
	hiddenError    = "Error: the call failed"
	mayHaveArrived = "The request may have been carried out; check before sending it again."
)

// wordings opens each kind of failure. What the model can act on is told even when errors are hidden.
var wordings = [...]struct {
	opening    string
	alwaysTold bool
}{
	wire.BadArguments:     {"Error: invalid arguments", true},
	wire.NotConfigured:    {"Error: not configured", false},
	wire.RateLimited:      {"Error: rate limit reached", true},
	wire.Busy:             {"Error: server busy", true},
	wire.ApprovalRequired: {"Error: approval required", true},
	wire.NotApproved:      {"Error: not approved", true},
	wire.Unavailable:      {"Error: temporarily unavailable", false},
	wire.Refused:          {"Error: destination not allowed", false},
	wire.TokenFailed:      {"Error: could not get an access token", false},
	wire.NotSignedIn:      {"Error: not signed in", true},
	wire.Network:          {"Error: request failed", false},
	wire.Timeout:          {"Error: Timeout", false},
	wire.Cancelled:        {"Error: cancelled", true},
}

// Fail words a call that got no whole reply. p may be nil.
func (p *Plan) Fail(f *wire.Failure, redactor *wire.Redactor) wire.Result {
	wording := wordings[f.Kind]
	text := wording.opening
	if f.Detail != "" {
		text += ": " + f.Detail
	}
	hidden := hiddenError
	if f.MayHaveArrived {
		text = strings.TrimSuffix(text, ".") + ". " + mayHaveArrived
		hidden += ". " + mayHaveArrived
	}
	told := clean(text, redactor)
	if p != nil && p.hideErrors && !wording.alwaysTold {
		return wire.Result{Text: []byte(hidden), Detail: told, IsError: true}
	}
	return wire.Result{Text: told, IsError: true}
}

// failed is the result for a reply that is an error.
func (p *Plan) failed(text []byte) wire.Result {
	if p.hideErrors {
		return wire.Result{Text: []byte(hiddenError), Detail: text, IsError: true}
	}
	return wire.Result{Text: text, IsError: true}
}

// clean makes text from outside fit for a result.
func clean(text string, redactor *wire.Redactor) []byte {
	return bytes.ToValidUTF8(redactor.Redact([]byte(text)), []byte("\uFFFD"))
}
