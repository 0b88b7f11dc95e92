package result

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookcard/hookcard/exec/rawjson"
)

// rest says how the model can reach what is cut from a value.
type rest struct {
	onCut  func() (id string) // returns the id of the kept value, or ""; may be nil
	path   string             // of the value in the kept one
	offset int                // items, members or characters of the value that were skipped
	advice advice             // for when nothing is kept
}

// advice tells the model what to do about a cut, in a long form and one for a tight limit.
type advice struct{ full, brief string }

func (r rest) keptID() string {
	if r.onCut == nil {
		return ""
	}
	return r.onCut()
}

// showText returns text, or its start and a line that says what is missing.
func (l layout) showText(text []byte, r rest) []byte {
	if fits(text, l.textChars) {
		return text
	}
	out := fmt.Appendf(nil, "%s\n[Truncated: %d of %d characters are shown.", firstChars(text, l.textChars), l.textChars, r.offset+utf8.RuneCount(text))
	if id := r.keptID(); id != "" {
		out = fmt.Appendf(out, " For the rest, call get_result with id: %s and offset: %d.", id, r.offset+l.textChars)
	}
	return append(out, ']')
}

// showJSON returns json in its wrapper, within the limit.
func (l layout) showJSON(w wrapper, json []byte, r rest) []byte {
	whole := w.wrap(json)
	if indented, ok := rawjson.Indent(whole, l.indentedChars); ok {
		return indented
	}
	if fits(whole, l.jsonChars) {
		return whole
	}

	id := r.keptID()
	wrap := func(cuts []cut, body []byte) []byte {
		w.truncated = truncationNote(cuts, id, r.advice, l.jsonChars/2)
		return w.wrap(body)
	}
	// The note depends on the cut and takes room from it, so a first try may run over a little.
	const likelyDetail = 60
	room := l.jsonChars - utf8.RuneCount(wrap(nil, nil)) - min(likelyDetail, l.jsonChars/20)
	for room >= minRoom {
		var c cutter
		c.value(json, room, r.path, r.offset)
		out := wrap(c.cuts, c.out)
		excess := utf8.RuneCount(out) - l.jsonChars
		if excess <= 0 {
			return out
		}
		room = min(room, utf8.RuneCount(c.out)) - excess
	}
	return wrap(nil, []byte("null")) // over a limit so small that no answer fits it
}

// truncationNote says what was left out and how to get it, as fully as limit allows.
func truncationNote(cuts []cut, id string, advised advice, limit int) string {
	if id != "" {
		advised.full = "A cursor in the reply skips what was left out. To read it, call get_result within 15 minutes with id: " + id +
			" and the path and offset that you need."
		advised.brief = "Call get_result with id: " + id
	}
	const mostNamed = 3
	slices.SortStableFunc(cuts, func(a, b cut) int { return b.lostBytes - a.lostBytes })
	var named []string
	for _, c := range cuts[:min(len(cuts), mostNamed)] {
		text := fmt.Sprintf("%s shows %d of %d %s", c.path, c.shown, c.total, c.unit)
		if id != "" {
			text += fmt.Sprintf(" (next offset %d)", c.next)
		}
		named = append(named, text)
	}
	for n := len(named); n > 0; n-- {
		what := strings.Join(named[:n], "; ")
		if len(cuts) > n {
			what += fmt.Sprintf("; %d more cut", len(cuts)-n)
		}
		if note := what + ". " + advised.full; len(note) <= limit {
			return note
		}
		if note := what + ". " + advised.brief; n == 1 && len(note) <= limit {
			return note
		}
	}
	if len(advised.full) <= limit {
		return advised.full
	}
	return cmp.Or(advised.brief, "cut")
}
