// Package result turns a reply, or the failure to get one, into what the model reads.
//
// A reply is decoded, redacted, judged (status, errorWhen), reduced (transform, responseMapping)
// and cut to size, in that order.
package result

import (
	"cmp"

	"golang.org/x/net/http/httpguts"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/jq"
)

// Limits, in characters.
const (
	defaultJSONChars = 20_000
	defaultTextChars = 5_000
	maxIndentedChars = 5_000
	maxErrorChars    = 500
)

// maxMediaBytes is the largest binary reply that is passed on.
const maxMediaBytes = 1 << 20

// Plan is how one tool's replies are shaped. It is safe for concurrent use.
type Plan struct {
	layout
	isWrite    bool
	hideErrors bool
	envelope   bool
	headers    []string
	maxBytes   int

	errorWhen, transform jq.Program // empty for none
	mapping              mapping
}

// Keep stores a reply that is about to be cut, redacted and mapped, and returns its id for get_result.
type Keep func(whole []byte, isJSON bool) (id string, err error)

// Compile checks a tool's result fields. The Plan must not be used if it reported a fault.
func Compile(t *cards.Tool, r *document.Report) *Plan {
	program := func(field, source string) jq.Program {
		if source == "" {
			return ""
		}
		compiled, err := jq.Compile(source)
		if err != nil {
			r.Fault(t.At(field), "%s is not a valid jq program: %v; see https://jqlang.org/manual/ for the syntax", field, err)
		}
		return compiled
	}
	if jq.IsAssignment(t.ErrorWhen) {
		r.Fault(t.At("errorWhen"), "errorWhen assigns with =, which always holds; compare with ==")
	}
	for _, name := range t.Route.ResponseHeaders {
		if !httpguts.ValidHeaderFieldName(name) {
			r.Fault(t.At("responseHeaders"), "%q is not a header's name; write a list, such as [Link, ETag]", name)
		}
	}
	return &Plan{
		layout:     newLayout(t.MaxResponseChars, t.ResponseFormat == "compact"),
		isWrite:    !t.ReadOnly,
		hideErrors: t.HideErrors,
		envelope:   t.ResponseFormat == "envelope" || len(t.Route.ResponseHeaders) > 0,
		headers:    t.Route.ResponseHeaders,
		maxBytes:   t.MaxResponseBytes,
		errorWhen:  program("errorWhen", t.ErrorWhen).AsCondition(),
		transform:  program("transform", t.Route.Transform),
		mapping:    compileMapping(t.Route.ResponseMapping, r),
	}
}

// layout is how much of a body the model reads, and in what form.
type layout struct {
	jsonChars, textChars int
	indentedChars        int // 0 never indents
}

func newLayout(maxChars int, compact bool) layout {
	l := layout{jsonChars: cmp.Or(maxChars, defaultJSONChars), textChars: cmp.Or(maxChars, defaultTextChars)}
	if !compact {
		l.indentedChars = min(l.jsonChars, maxIndentedChars)
	}
	return l
}
