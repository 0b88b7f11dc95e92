package result

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/wire"
)

// Shape returns what the model gets for a reply. keep may be nil. The result may share reply.Body.
func (p *Plan) Shape(ctx context.Context, reply wire.Reply, redactor *wire.Redactor, keep Keep) wire.Result {
	s := shaping{p, reply, redactor, keep}
	if reply.TooLarge {
		return s.unusable("response too large", fmt.Errorf("it is over %d bytes (maxResponseBytes)", p.maxBytes))
	}
	if !s.succeeded() {
		return s.refusal()
	}
	content, err := s.decode(false)
	if err != nil {
		return s.unusable("unreadable response", err)
	}
	if content.Kind != format.JSON {
		return s.success(content)
	}
	if p.errorWhen != "" {
		holds, err := p.errorWhen.Holds(ctx, jq.Input{JSON: content.Data})
		if err != nil {
			return s.unusable("errorWhen failed", err)
		}
		if holds {
			return s.refusal()
		}
	}
	if p.transform != "" {
		if content.Data, err = s.transformed(ctx, content.Data); err != nil {
			return s.unusable("transform failed", err)
		}
	}
	if content.Data, err = p.mapping.apply(content.Data); err != nil {
		return s.unusable("responseMapping failed", err)
	}
	return s.success(content)
}

// shaping is one reply on its way to the model.
type shaping struct {
	*Plan
	reply    wire.Reply
	redactor *wire.Redactor
	keep     Keep
}

func (s *shaping) succeeded() bool { return s.reply.Status/100 == 2 }

func (s *shaping) transformed(ctx context.Context, json []byte) ([]byte, error) {
	output, err := s.transform.Run(ctx, jq.Input{JSON: json})
	if err != nil {
		return nil, err
	}
	if len(output) > max(s.maxBytes, 2*len(json), s.jsonChars) {
		return nil, fmt.Errorf("its output is over %d bytes (maxResponseBytes)", s.maxBytes)
	}
	output, ok := rawjson.Compact(output)
	if !ok {
		return nil, errors.New("its output is not JSON")
	}
	return s.redactor.Redact(output), nil // it may have decoded a credential, or joined one up
}

func (s *shaping) success(content format.Content) wire.Result {
	switch {
	case content.Kind == format.Media && len(content.Data) <= maxMediaBytes:
		return wire.Result{Media: &wire.Media{Type: content.MediaType, Data: content.Data}}
	case s.envelope:
		return wire.Result{Text: s.enveloped(s.envelopeHead(true), content)}
	case content.Kind == format.Empty:
		return wire.Result{Text: fmt.Appendf(nil, "OK (HTTP %d)", s.reply.Status)}
	case content.Kind == format.Media:
		return wire.Result{Text: fmt.Appendf(nil, "OK (HTTP %d): %s, which is too large to pass on (the limit is 1 MiB)", s.reply.Status, content.Summary())}
	case content.Kind == format.Text:
		return wire.Result{Text: s.showText(content.Data, s.rest(content))}
	}
	return wire.Result{Text: s.showJSON(nil, content.Data, s.rest(content))}
}

// refusal is the result for a reply by which the API says no.
func (s *shaping) refusal() wire.Result {
	if s.envelope && !s.hideErrors {
		content, _ := s.decode(false)
		return wire.Result{Text: s.enveloped(s.envelopeHead(false), content), IsError: true}
	}
	return s.failed(fmt.Appendf(nil, "Error: HTTP %d - %s", s.reply.Status, s.reason()))
}

func (s *shaping) reason() []byte {
	if target := s.redirectTarget(); target != nil {
		return fmt.Appendf(nil, "a redirect to %s, which was not followed", target)
	}
	switch content, _ := s.decode(true); content.Kind {
	case format.Empty:
		return []byte("(no body)")
	case format.Media:
		return fmt.Appendf(nil, "(%s)", content.Summary())
	default:
		return firstChars(content.Data, maxErrorChars)
	}
}

// redirectTarget returns where a redirect leads, less the parts that may hold a signature, or nil.
func (s *shaping) redirectTarget() []byte {
	location := s.reply.Header.Get("Location")
	if s.reply.Status/100 != 3 || location == "" {
		return nil
	}
	location = string(clean(location, s.redactor))
	if end := strings.IndexAny(location, "?#"); end >= 0 {
		location = location[:end]
	}
	if scheme, rest, ok := strings.Cut(location, "//"); ok {
		authority, _, _ := strings.Cut(rest, "/")
		location = scheme + "//" + rest[strings.LastIndexByte(authority, '@')+1:]
	}
	return firstChars([]byte(location), maxErrorChars)
}

// unusable is the result for a reply that cannot be shown. A write that the API accepted stays a
// success, or the model would send it again.
func (s *shaping) unusable(what string, cause error) wire.Result {
	status, why := s.reply.Status, clean(cause.Error(), s.redactor)
	if !s.isWrite || !s.succeeded() {
		return s.failed(fmt.Appendf(nil, "Error: %s (HTTP %d): %s", what, status, why))
	}
	var result wire.Result
	note := fmt.Appendf(nil, "The API accepted the request, so do not send it again. Its reply cannot be shown: %s", what)
	if explained := fmt.Appendf(nil, "%s: %s", note, why); s.hideErrors {
		result.Detail = explained
	} else {
		note = explained
	}
	if s.envelope {
		head := append(document.AppendQuoted(append(s.envelopeHead(true), `"note":`...), note), ',')
		result.Text = s.enveloped(head, format.Content{})
	} else {
		result.Text = fmt.Appendf(nil, "OK (HTTP %d). %s", status, note)
	}
	return result
}

// envelopeHead returns the members that stand before "body", each with its comma.
func (s *shaping) envelopeHead(ok bool) []byte {
	head := fmt.Appendf(nil, `"status":%d,"ok":%t,`, s.reply.Status, ok)
	if target := s.redirectTarget(); target != nil {
		head = append(document.AppendQuoted(append(head, `"location":`...), target), ',')
	}
	if len(s.headers) == 0 {
		return head
	}
	headers := []byte{'{'}
	for _, name := range s.headers {
		if values := s.reply.Header.Values(name); len(values) > 0 {
			// An API's headers may run to megabytes, and must leave room for the body.
			value := clean(strings.Join(values, ", "), s.redactor)
			if room := s.jsonChars / 2 / len(s.headers); !fits(value, room) {
				value = append(firstChars(value, room), ellipsis...)
			}
			headers = appendChild(headers, document.AppendQuoted(nil, name), document.AppendQuoted(nil, value))
		}
	}
	return fmt.Appendf(head, `"headers":%s},`, headers)
}

func (s *shaping) enveloped(head []byte, content format.Content) []byte {
	json := content.Data
	switch content.Kind {
	case format.Empty:
		json = []byte("null")
	case format.Text:
		json = document.AppendQuoted(nil, content.Data)
	case format.Media:
		json = document.AppendQuoted(nil, fmt.Appendf(nil, "(%s)", content.Summary()))
	case format.JSON:
	}
	return s.showJSON(head, json, s.rest(content))
}

// rest keeps the content, if the route says so, at the moment that it turns out not to fit.
func (s *shaping) rest(content format.Content) rest {
	if s.keep == nil {
		return rest{path: "$"}
	}
	keep := s.keep
	return rest{path: "$", id: func() string {
		id, err := keep(content.Data, content.Kind == format.JSON)
		if err != nil {
			return "" // the note then offers no id, and the part that fits is still of use
		}
		return id
	}}
}

func (s *shaping) decode(asSent bool) (format.Content, error) {
	asValue := s.errorWhen != "" || s.transform != "" || len(s.mapping) > 0
	return format.Decode(s.reply, format.Options{AsValue: asValue && !asSent, AsSent: asSent, Redactor: s.redactor})
}

// Body returns a reply's body for a person to read: redacted, and as UTF-8 unless it is binary.
func Body(reply wire.Reply, redactor *wire.Redactor) []byte {
	content, _ := format.Decode(reply, format.Options{AsSent: true, Redactor: redactor})
	return content.Data
}
