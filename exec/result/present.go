package result

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/wire"
)

// Keep stores a value that the model will not get whole, and returns its id, or "" if it cannot.
type Keep func(content format.Content) (id string)

// Delivery says how a value reaches the model. Its zero value cuts what is too long, and keeps nothing.
type Delivery struct {
	// KeepCut is given a value that is cut, for get_result.
	KeepCut Keep
	// KeepShort, when set, has JSON and text come short, and is given the whole for result() in jq_query.
	KeepShort Keep
	// Advice replaces what the note of a cut value suggests.
	Advice string
}

// Present returns what the model gets for a value. The result may share the value's bytes.
func (p *Plan) Present(value Value, env Env, delivery Delivery) wire.Result {
	if value.Kind == format.Media && len(value.Data) <= maxMediaBytes {
		return wire.Result{Media: &wire.Media{Type: value.MediaType, Data: value.Data}}
	}
	res := wire.Result{Hints: value.hints}
	r := rest{path: "$", advice: p.advice(value, delivery), onCut: func() string {
		res.IsPart = true
		res.Hints = append(res.Hints, "maxResponseChars")
		if delivery.KeepCut == nil {
			return ""
		}
		return delivery.KeepCut(value.Content)
	}}
	keepShort := func(content format.Content) string {
		res.IsPart = true
		return delivery.KeepShort(content)
	}
	shortens := delivery.KeepShort != nil && !p.tuned
	switch {
	case value.Kind == format.JSON && shortens:
		res.Text = p.showShort(p.wrapper(value, env, true), value.Content, keepShort)
	case value.Kind == format.JSON || p.envelope:
		res.Text = p.showJSON(p.wrapper(value, env, true), value.JSON(), r)
	case value.Kind == format.Text && shortens:
		res.Text = p.showShortText(value, keepShort)
	default:
		res.Text = withNotes(p.plainText(value, r), value.More, value.Note)
	}
	return res
}

func (p *Plan) plainText(value Value, r rest) []byte {
	switch value.Kind {
	case format.Empty:
		return fmt.Appendf(nil, "OK (HTTP %d)", value.Status)
	case format.Media:
		return fmt.Appendf(nil, "OK (HTTP %d): %s, which is too large to pass on (the limit is %d bytes)", value.Status, value.Summary(), maxMediaBytes)
	case format.Binary:
		return fmt.Appendf(nil, "OK (HTTP %d): %s", value.Status, value.Summary())
	default:
		return p.showText(value.Data, r)
	}
}

// withNotes puts notes on a last line of their own.
func withNotes(text []byte, more, note string) []byte {
	notes := joinSentences(more, note)
	if notes == "" {
		return text
	}
	return fmt.Appendf(nil, "%s\n[%s]", text, notes)
}

// advice says how to get what was cut, and only in ways that this route has.
func (p *Plan) advice(value Value, delivery Delivery) advice {
	const skips = "A cursor or next page in the reply skips what was left out"
	switch {
	case delivery.Advice != "":
		return advice{delivery.Advice, delivery.Advice}
	case p.isWrite:
		return advice{"The request succeeded, so do not send it again.", "It succeeded."}
	case value.Paged:
		return advice{skips + ", so ask for a smaller page or narrow the request.", "Ask for a smaller page."}
	case p.takesArguments:
		return advice{"Any cursor in the reply skips what was left out, so narrow the request.", "Narrow the request."}
	}
	return advice{"The rest is not shown.", "The rest is not shown."}
}

// Whole returns what the tool gives to a program: its value, in its envelope if it has one.
func (p *Plan) Whole(value Value, env Env) Value {
	if p.envelope {
		enveloped := wrapper{envelope: p.wrapper(value, env, true).envelope}.wrap(value.JSON())
		value.Content = format.Content{Kind: format.JSON, Data: enveloped}
	}
	return value
}

func (p *Plan) wrapper(value Value, env Env, ok bool) wrapper {
	w := wrapper{more: value.More, note: value.Note}
	if !p.envelope {
		return w
	}
	w.envelope = fmt.Appendf(nil, `"status":%d,"ok":%t,`, value.Status, ok)
	if target := redirectTarget(value.Status, value.Header, env.Redactor); target != nil {
		w.envelope = fmt.Appendf(w.envelope, `"location":%s,`, rawjson.Quote(target))
	}
	if len(p.headers) > 0 {
		w.envelope = fmt.Appendf(w.envelope, `"headers":%s,`, p.shownHeaders(value, env))
	}
	return w
}

func (p *Plan) shownHeaders(value Value, env Env) []byte {
	// An API's headers may run to megabytes, and must leave room for the body.
	room := p.jsonChars / 2 / len(p.headers)
	headers := []byte{'{'}
	for _, name := range p.headers {
		values := value.Header.Values(name)
		if len(values) == 0 {
			continue
		}
		text := clean(strings.Join(values, ", "), env.Redactor)
		if !fits(text, room) {
			text = append(firstChars(text, room), ellipsis...)
		}
		headers = rawjson.AppendChild(headers, rawjson.Quote(name), rawjson.Quote(text))
	}
	return append(headers, '}')
}

// wrapper is what stands beside a JSON body. Each member is written only when it has something to say.
type wrapper struct {
	more, truncated, shortened, note string
	envelope                         []byte // members, each with its comma
}

func (w wrapper) wrap(body []byte) []byte {
	if w.more == "" && w.truncated == "" && w.shortened == "" && w.note == "" && w.envelope == nil {
		return body
	}
	out := []byte{'{'}
	for _, member := range [...][2]string{{"more", w.more}, {"truncated", w.truncated}, {"shortened", w.shortened}, {"note", w.note}} {
		if member[1] != "" {
			out = fmt.Appendf(out, "%q:%s,", member[0], rawjson.Quote(member[1]))
		}
	}
	return slices.Concat(out, w.envelope, []byte(`"body":`), body, []byte("}"))
}
