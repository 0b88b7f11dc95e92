package request

import (
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/wire"
)

// piece is fixed text or a slot.
type piece struct {
	text   string
	slot   *slot
	origin string // the ${…} that gave the text

	masked     bool // shown as wire.Mask
	secret     bool // it is or holds a credential
	unresolved bool
	verbatim   bool // already escaped for its place
	quote      byte // the quote that a slot stands between
}

func (p piece) isLiteral() bool { return p.slot == nil && !p.masked }

// plain returns fixed text without the percent-escapes that the card gave it.
func (p piece) plain() string {
	if p.verbatim {
		if unescaped, err := url.PathUnescape(p.text); err == nil {
			return unescaped
		}
	}
	return p.text
}

// text is a compiled template.
type text []piece

func literal(fixed string) text { return text{{text: fixed}} }

// only returns the slot that is the whole text, or nil.
func (t text) only() *slot {
	if len(t) == 1 {
		return t[0].slot
	}
	return nil
}

// slots returns each slot of the text once.
func (t text) slots() []*slot {
	var slots []*slot
	for _, p := range t {
		if p.slot != nil {
			slots = appendOnce(slots, p.slot)
		}
	}
	return slots
}

// markInBody notes on the text's slots that they stand in the body.
func (t text) markInBody() {
	for _, s := range t.slots() {
		s.inBody = true
		s.isBodyValue = s.isBodyValue || len(t) == 1
	}
}

// static returns a text that has no slot.
func (t text) static() (string, bool) {
	if len(t) == 1 {
		return t[0].plain(), t[0].slot == nil
	}
	var whole strings.Builder
	for _, p := range t {
		if p.slot != nil {
			return "", false
		}
		whole.WriteString(p.plain())
	}
	return whole.String(), true
}

// cut splits at the first separator in fixed text. It looks into ${…} values only when asked to.
func (t text) cut(separator string, inReferences bool) (before, after text, found bool) {
	for i, p := range t {
		if p.slot != nil || p.masked && !inReferences {
			continue
		}
		head := p
		tail := p
		head.text, tail.text, found = strings.Cut(p.text, separator)
		if found {
			return append(t[:i:i], head).trim(), append(text{tail}, t[i+1:]...).trim(), true
		}
	}
	return t, nil, false
}

// trim drops an empty piece at either end.
func (t text) trim() text {
	if len(t) > 0 && t[0].slot == nil && t[0].text == "" {
		t = t[1:]
	}
	if last := len(t) - 1; last >= 0 && t[last].slot == nil && t[last].text == "" {
		t = t[:last]
	}
	return t
}

// rendering is the state of one request being rendered.
type rendering struct {
	input    *Input
	values   []value
	masked   bool
	problems problems
	secrets  []wire.Secret // those that differ from call to call
}

// place says how text is written in one part of a request.
type place struct {
	escape func(dst []byte, text string) []byte // nil for none
	inBody bool
	inURL  bool
}

func (at place) append(dst []byte, text string) []byte {
	if at.escape == nil {
		return append(dst, text...)
	}
	return at.escape(dst, text)
}

func (r *rendering) value(s *slot, at place) gjson.Result {
	if at.inBody {
		return r.values[s.index].body
	}
	return r.values[s.index].plain
}

// filled reports whether every slot of a text has a value, or is to leave a gap without one.
func (r *rendering) filled(t text, at place) bool {
	for _, p := range t {
		if p.slot != nil && !r.value(p.slot, at).Exists() && (at.inBody || p.slot.param.WhenUnfilled != cards.UnfilledEmpty) {
			return false
		}
	}
	return true
}

// appendText writes a text, with nothing for a slot that is unfilled.
func (r *rendering) appendText(dst []byte, t text, at place) []byte {
	for i := range t {
		dst = r.appendPiece(dst, &t[i], at)
	}
	return dst
}

func (r *rendering) appendPiece(dst []byte, p *piece, at place) []byte {
	switch {
	case p.slot != nil:
		return r.appendSlot(dst, p, at)
	case p.masked && r.masked:
		return append(dst, wire.Mask...)
	case p.verbatim:
		return append(dst, p.text...)
	}
	return at.append(dst, p.text)
}

func (r *rendering) appendSlot(dst []byte, p *piece, at place) []byte {
	write := func(dst []byte, text string) []byte { return at.append(dst, r.quoted(text, p, at)) }
	v := r.value(p.slot, at)
	switch {
	case r.masked && r.values[p.slot.index].isSecret:
		return append(dst, wire.Mask...)
	case at.inBody || v.Type != gjson.JSON && !p.slot.hasPrefixStyle():
		return write(dst, textOf(v))
	}
	return appendJoined(dst, p.slot, v, at, write)
}

func (r *rendering) text(t text, at place) string {
	if len(t) == 1 && t[0].slot == nil && at.escape == nil && !r.masked {
		return t[0].text
	}
	return string(r.appendText(nil, t, at))
}

// textOf returns a string without its quotes, null as nothing, and anything else as JSON.
func textOf(v gjson.Result) string {
	if v.Type == gjson.String || v.Type == gjson.Null {
		return v.Str
	}
	return v.Raw
}
