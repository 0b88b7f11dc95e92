// Package result turns a reply, or the failure to get one, into what the model reads.
//
// [Plan.Read] decodes, redacts and judges a reply (status, errorWhen). [Plan.Reduce] applies transform
// and responseMapping. Their [Value] can go on to a program, or to [Plan.Present], which fits it to the model.
package result

import (
	"cmp"
	"slices"

	"golang.org/x/net/http/httpguts"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/jq"
)

// Limits, in characters.
const (
	DefaultJSONChars = 20_000
	defaultTextChars = 5_000
	maxIndentedChars = 5_000
	maxErrorChars    = 500
	// MaxChars binds every result, since some clients' conversations break on a longer one.
	MaxChars = 1_000_000
)

// maxMediaBytes is the largest binary reply that stays within MaxChars as base64.
const maxMediaBytes = 740_000

// Plan is how one tool's replies are read and shown. It is safe for concurrent use.
type Plan struct {
	layout
	isWrite          bool
	takesArguments   bool
	hideErrors       bool
	envelope         bool
	followsRedirects bool
	headers          []string
	responseType     string
	maxBytes         int
	// tuned is set when the card has chosen what the model gets, so that nothing shortens it further.
	tuned bool

	errorWhen, transform jq.Program // empty for none
	strictErrorWhen      jq.Program // as written, so it fails on what it cannot read
	mapping              mapping
}

// Compile checks a tool's result fields. The Plan must not be used if it reported a fault.
// variables are the names that its programs may read.
func Compile(t *cards.Tool, r *document.Report, variables ...string) *Plan {
	route := t.Route
	for _, name := range route.ResponseHeaders {
		if !httpguts.ValidHeaderFieldName(name) {
			r.Fault(t.At("responseHeaders"), "%q is not a header's name; write a list, such as [Link, ETag]", name)
		}
	}
	p := &Plan{
		layout:           newLayout(t.MaxResponseChars, t.ResponseFormat == "compact"),
		isWrite:          !t.ReadOnly,
		takesArguments:   slices.ContainsFunc(route.Parameters, func(p cards.Parameter) bool { return !p.IsFixed() }),
		hideErrors:       t.HideErrors,
		envelope:         t.ResponseFormat == "envelope" || len(route.ResponseHeaders) > 0,
		followsRedirects: t.FollowRedirects,
		headers:          route.ResponseHeaders,
		responseType:     route.ResponseType,
		maxBytes:         t.MaxResponseBytes,
		tuned:            route.Transform != "" || len(route.ResponseMapping) > 0 || t.MaxResponseChars > 0,
		mapping:          compileMapping(route.ResponseMapping, r),
	}
	if t.ErrorWhen != "" {
		p.strictErrorWhen = jq.ConditionAt(t.At("errorWhen"), "errorWhen", t.ErrorWhen, r, variables...)
		p.errorWhen = p.strictErrorWhen.AsCondition()
	}
	if route.Transform != "" {
		p.transform = jq.ProgramAt(t.At("transform"), "transform", route.Transform, r, variables...)
	}
	return p
}

// Reduces reports whether the route has a transform or a responseMapping.
func (p *Plan) Reduces() bool { return p.transform != "" || len(p.mapping) > 0 }

// ShowsHeader reports whether the envelope holds this header.
func (p *Plan) ShowsHeader(name string) bool {
	return slices.ContainsFunc(p.headers, func(shown string) bool { return document.SameName(shown, name) })
}

// layout is how much of a body the model reads, and in what form.
type layout struct {
	jsonChars, textChars int
	indentedChars        int // 0 never indents
}

func newLayout(maxChars int, compact bool) layout {
	const roomForNotes = 2000 // beside text, they come on top of the limit
	l := layout{
		jsonChars: min(cmp.Or(maxChars, DefaultJSONChars), MaxChars),
		textChars: min(cmp.Or(maxChars, defaultTextChars), MaxChars-roomForNotes),
	}
	if !compact {
		l.indentedChars = min(l.jsonChars, maxIndentedChars)
	}
	return l
}
