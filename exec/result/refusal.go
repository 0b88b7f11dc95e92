package result

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/wire"
)

// refusal is the failure of a reply by which the API says no.
func (p *Plan) refusal(reply wire.Reply, env Env) *Failure {
	fate := NotDone
	if p.isWrite && (reply.EarlierMayHaveArrived || leavesFateOpen(reply.Status)) {
		fate = Unknown
	}
	advice := retryAdvice(reply, env.Redactor)
	content := p.errorContent(reply, env.Redactor)
	text := fmt.Sprintf("%sHTTP %d - %s", errorOpening, reply.Status, reason(reply, content, env.Redactor))
	failure := newFailure(text, advice, fate, p.hideErrors)
	if advice != "" {
		failure.Postponed = reply.Header
	}
	if p.envelope && !p.hideErrors {
		value := Value{Content: content, Status: reply.Status, Header: reply.Header, Note: advice}
		if fate == Unknown {
			value.AddNote(mayHaveArrived)
		}
		failure.Text = p.showJSON(p.wrapper(value, env, false), value.JSON(), rest{path: "$"})
	}
	switch {
	case reply.Status == http.StatusUnauthorized, reply.Status == http.StatusForbidden:
		return failure.withHint("auth")
	case redirectTarget(reply.Status, reply.Header, nil) != nil && !p.followsRedirects:
		return failure.withHint("followRedirects")
	}
	return failure
}

// leavesFateOpen reports whether a write that got this status may have been carried out all the same.
func leavesFateOpen(status int) bool {
	switch status {
	case http.StatusNotImplemented, http.StatusServiceUnavailable:
		return false
	case http.StatusFound, http.StatusSeeOther:
		return true
	}
	return status >= http.StatusInternalServerError
}

func retryAdvice(reply wire.Reply, redactor *wire.Redactor) string {
	const longestDate = 40
	wait := reply.Header.Get("Retry-After")
	if wait == "" || reply.Status != http.StatusTooManyRequests && reply.Status != http.StatusServiceUnavailable {
		return ""
	}
	wait = string(firstChars(clean(wait, redactor), longestDate))
	if _, err := strconv.ParseFloat(wait, 64); err == nil {
		wait += " seconds"
	}
	return "Retry-After: " + wait + "."
}

// errorContent leaves the route's responseType aside, since that describes its successes.
func (p *Plan) errorContent(reply wire.Reply, redactor *wire.Redactor) format.Content {
	options := format.Options{Limit: p.maxBytes, Redactor: redactor}
	if p.responseType == cards.ResponseText {
		options.ResponseType = p.responseType
	}
	content, err := format.Decode(reply, options)
	if err != nil {
		return TextValue("(" + err.Error() + ")").Content
	}
	return content
}

func reason(reply wire.Reply, content format.Content, redactor *wire.Redactor) []byte {
	if target := redirectTarget(reply.Status, reply.Header, redactor); target != nil {
		return fmt.Appendf(nil, "a redirect to %s, which was not followed", target)
	}
	switch {
	case reply.TooLarge:
		return []byte("(the body is over maxResponseBytes)")
	case content.Kind == format.Empty:
		return []byte("(no body)")
	case content.Kind == format.JSON:
		return firstChars(Body(reply, redactor), maxErrorChars)
	case content.Kind == format.Text:
		return firstChars(content.Data, maxErrorChars)
	}
	return fmt.Appendf(nil, "(%s)", content.Summary())
}

// redirectTarget returns where a redirect leads, less the parts that may hold a signature, or nil.
func redirectTarget(status int, header http.Header, redactor *wire.Redactor) []byte {
	location := header.Get("Location")
	if status/100 != 3 || location == "" {
		return nil
	}
	location = string(clean(location, redactor))
	if end := strings.IndexAny(location, "?#"); end >= 0 {
		location = location[:end]
	}
	if scheme, rest, ok := strings.Cut(location, "//"); ok {
		authority, _, _ := strings.Cut(rest, "/")
		location = scheme + "//" + rest[strings.LastIndexByte(authority, '@')+1:]
	}
	return firstChars([]byte(location), maxErrorChars)
}
