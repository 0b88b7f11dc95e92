package request

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
)

// These bound the names that one value is spread into. As each repeats its parent's, they can dwarf the value.
const (
	maxNameBytes = 16 << 20
	maxNesting   = 32
)

// spread turns the slot that is an entry's whole value into names and values, both escaped, as its style says.
// An entry without a name stands for the members of an object.
func (r *rendering) spread(e *entry, name string, at place, write func(name string, value []byte)) {
	s := e.value.only()
	v := r.value(s, at)
	emit := func(name string, value []byte) {
		if e.taken != nil {
			plain := name
			if at.escape != nil {
				plain, _ = url.PathUnescape(name) // every escape in it is valid
			}
			r.refuseTaken(e, s, plain)
		}
		write(name, value)
	}
	w := &spreader{at: at, emit: emit}
	switch style := s.param.Style; {
	case style == cards.StyleJSON:
		emit(name, at.append(nil, jsonText(s, v)))
	case v.Type != gjson.JSON && len(e.name) == 0: // a cleared form has no members
	case len(e.name) == 0 || style == cards.StyleRepeat && v.IsObject():
		v.ForEach(func(key, member gjson.Result) bool {
			w.repeat(string(at.append(nil, key.Str)), member)
			return true
		})
	case v.Raw == "[]" || v.Raw == "{}":
	case style == cards.StyleComma || style == cards.StyleSpace || style == cards.StylePipe:
		emit(name, appendJoined(nil, s, v, at, at.append))
	case style == cards.StyleBrackets && v.IsArray():
		for _, item := range v.Array() {
			w.nest(w.index(name, ""), item, 1)
		}
	case style == cards.StyleRepeat:
		for _, item := range v.Array() {
			emit(name, at.append(nil, textOf(item)))
		}
	case style == cards.StyleDeepObject:
		w.nest(name, v, 0)
	default:
		w.repeat(name, v)
	}
	if w.overflows {
		r.problems.add(s, "is too large or too deep to be written as names and values")
	}
}

// jsonText returns a value for style: json. Where any type will do, models often send the JSON already as text.
func jsonText(s *slot, v gjson.Result) string {
	if s.kind == cards.TypeAny && v.Type == gjson.String && gjson.Valid(v.Str) {
		return v.Str
	}
	return v.Raw
}

type spreader struct {
	nameBytes int
	overflows bool
	at        place
	emit      func(name string, value []byte)
}

// repeat writes a list of scalars as a=1&a=2, and anything else as nest does.
func (w *spreader) repeat(name string, v gjson.Result) {
	if items := v.Array(); v.IsArray() && !slices.ContainsFunc(items, func(item gjson.Result) bool { return item.Type == gjson.JSON }) {
		for _, item := range items {
			w.nest(name, item, 0)
		}
		return
	}
	w.nest(name, v, 0)
}

// nest writes a[b]=1 and a[0][b]=1.
func (w *spreader) nest(name string, v gjson.Result, depth int) {
	w.nameBytes += len(name)
	w.overflows = w.overflows || w.nameBytes > maxNameBytes || depth > maxNesting
	switch {
	case w.overflows:
	case v.Type != gjson.JSON:
		w.emit(name, w.at.append(nil, textOf(v)))
	case v.IsArray():
		for i, item := range v.Array() {
			w.nest(w.index(name, strconv.Itoa(i)), item, depth+1)
		}
	default:
		v.ForEach(func(key, member gjson.Result) bool {
			w.nest(w.index(name, key.Str), member, depth+1)
			return true
		})
	}
}

func (w *spreader) index(name, key string) string {
	if w.overflows {
		return ""
	}
	return string(w.at.append([]byte(name), "["+key+"]"))
}

// appendJoined writes a value in one piece, in OpenAPI's styles: a,b or .a.b or ;id=a;id=b.
func appendJoined(dst []byte, s *slot, v gjson.Result, at place, write func([]byte, string) []byte) []byte {
	style := s.param.Style
	explode := s.param.Explode
	prefix := ""
	separator := ","
	switch style {
	case cards.StyleJSON:
		return write(dst, jsonText(s, v))
	case cards.StyleSpace:
		separator = string(at.append(nil, " "))
	case cards.StylePipe:
		separator = string(at.append(nil, "|"))
	case cards.StyleLabel:
		prefix = "."
		if explode {
			separator = "."
		}
	case cards.StyleMatrix:
		prefix = string(at.append([]byte(";"), s.param.WireName())) + "="
		if explode && v.IsObject() {
			prefix = ";"
		}
		if explode {
			separator = prefix
		}
	}
	dst = append(dst, prefix...)
	if v.Type != gjson.JSON {
		return write(dst, textOf(v))
	}
	between := ""
	named := v.IsObject()
	v.ForEach(func(key, member gjson.Result) bool {
		dst = append(dst, between...)
		between = separator
		if named && explode {
			dst = append(write(dst, key.Str), '=')
		} else if named {
			dst = append(write(dst, key.Str), separator...)
		}
		dst = write(dst, textOf(member))
		return true
	})
	return dst
}
