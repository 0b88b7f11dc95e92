package request

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// entry is a name and a value in a query, a form or the Cookie header.
type entry struct {
	name, value text
	flag        bool // typed without "="
	at          document.Position

	// taken holds the names of the other entries, where a value can choose a name.
	taken []string
}

func (c *compiler) entry(name, value text, at document.Position) entry {
	if fixed, static := name.static(); static {
		value = c.under(c.ofName(fixed), value)
	}
	return entry{name: name, value: value, at: at}
}

// typedEntries reads a=1&b={{b}}, as it stands in a URL or a form template.
func (c *compiler) typedEntries(typed text, at document.Position) []entry {
	typed = slices.Clone(typed)
	var entries []entry
	for len(typed) > 0 {
		// The separators in a ${…} are its own text, unless the query came with it.
		whole := typed[0].verbatim
		var pair text
		pair, typed, _ = typed.cut("&", whole && typed[:1].contains("&"))
		if len(pair) == 0 {
			continue
		}
		name, value, hasValue := pair.cut("=", whole)
		e := c.entry(name.asTyped(), value.asTyped().withQuotes(), at)
		e.flag = !hasValue
		entries = append(entries, e)
	}
	return entries
}

func (t text) contains(separator string) bool {
	_, _, found := t.cut(separator, true)
	return found
}

func (t text) asTyped() text {
	for i := range t {
		if p := &t[i]; p.isLiteral() || p.verbatim {
			p.text = asTyped(p.text, keptInQuery)
			p.verbatim = true
		}
	}
	return t
}

// seal finds names that are sent twice, and keeps a value from taking a name that the card has given.
func (c *compiler) seal(entries []entry, where string) []entry {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i], _ = e.name.static()
	}
	for i := range entries {
		e := &entries[i]
		s := e.value.only()
		if first := slices.Index(names, names[i]); first < i && names[i] != "" && (e.isParameter() || entries[first].isParameter()) {
			c.reportTwice(e.at, where, names[i])
		}
		if names[i] == "" || s != nil && s.mayBeContainer() {
			e.taken = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == names[i] })
		}
	}
	return entries
}

// isParameter is true of an entry that "in" made. Templates may repeat a name on purpose.
func (e *entry) isParameter() bool {
	s := e.value.only()
	return s != nil && !s.placed
}

// appendEntries writes name=value for each entry that is filled.
func (r *rendering) appendEntries(dst []byte, entries []entry, at place, separator string) []byte {
	start := len(dst)
	begin := func(name []byte) {
		if len(dst) > start {
			dst = append(dst, separator...)
		}
		dst = append(dst, name...)
	}
	var buffer [64]byte
	for i := range entries {
		e := &entries[i]
		if r.leavesOut(e, at) {
			continue
		}
		name := r.appendName(buffer[:0], e, at)
		if s := e.value.only(); s != nil && (len(e.name) == 0 || r.value(s, at).Type == gjson.JSON || s.param.Style == cards.StyleJSON) {
			r.spread(e, string(name), at, func(name string, value []byte) {
				begin([]byte(name))
				dst = append(append(dst, '='), value...)
			})
			continue
		}
		begin(name)
		if !e.flag {
			dst = r.appendText(append(dst, '='), e.value, at)
		}
	}
	return dst
}

// leavesOut reports whether an entry is unfilled. In a body, a slot within a longer text only leaves a gap, as in JSON.
func (r *rendering) leavesOut(e *entry, at place) bool {
	return !r.filled(e.name, at) || !r.filled(e.value, at) && (!at.inBody || len(e.value) == 1)
}

func (r *rendering) appendName(dst []byte, e *entry, at place) []byte {
	if e.taken != nil {
		name := r.text(e.name, place{inBody: at.inBody})
		for _, p := range e.name {
			if p.slot != nil {
				r.refuseTaken(e, p.slot, name)
			}
		}
	}
	return r.appendText(dst, e.name, at)
}

// refuseTaken refuses a name that is another entry's, or that servers read as a part or the whole of it: a and a[b].
func (r *rendering) refuseTaken(e *entry, s *slot, name string) {
	holds := func(whole, part string) bool {
		rest, found := strings.CutPrefix(part, whole)
		return found && (rest == "" || rest[0] == '[')
	}
	if slices.ContainsFunc(e.taken, func(taken string) bool { return holds(taken, name) || holds(name, taken) }) {
		r.refuseName(s, name)
	}
}

func (r *rendering) refuseName(s *slot, name string) {
	r.problems.add(s, "cannot use the name %q, which the request already has", brief(name))
}
