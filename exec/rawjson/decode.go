package rawjson

import (
	"bytes"
	"slices"
	"unsafe"
)

// Decoder turns JSON into the maps and slices that query libraries work on.
type Decoder struct {
	Number func(digits string) any
	Object func(names []string) // optional; sees each object's names in order, and must not keep the slice

	json []byte
	// These are stacks of what the open objects and arrays hold so far, so that each is allocated once, at its size.
	names  []string
	values []any
	// previous holds the last member that was read at each height of the stack of names.
	previous []decoded
}

type decoded struct {
	json  []byte // with the comma or brace after it, without which 1 would match 12
	value any
}

// Decode returns the value of json, which must not change afterwards: the strings in the value share its bytes.
// Equal parts may be one map or slice, so the value must not change either. Of two members with one name, the last counts.
func (d *Decoder) Decode(json []byte) any {
	d.json = json
	value, _ := d.value(0)
	return value
}

func (d *Decoder) value(at int) (value any, end int) {
	switch d.json[at] {
	case '[':
		return d.array(at)
	case '{':
		return d.object(at)
	case '"':
		return d.string(at)
	case 't':
		return true, at + len("true")
	case 'f':
		return false, at + len("false")
	case 'n':
		return nil, at + len("null")
	}
	end = valueEnd(d.json, at)
	return d.Number(d.text(at, end)), end
}

// text shares the input's bytes. Copying each name and string took a third of the time and memory.
func (d *Decoder) text(start, end int) string { return unsafe.String(&d.json[start], end-start) }

func (d *Decoder) string(at int) (text string, end int) {
	if closing := nextSpecial(d.json, at+1); d.json[closing] == '"' {
		return d.text(at+1, closing), closing + 1
	}
	end = stringEnd(d.json, at)
	return Unquote(d.json[at:end]), end
}

func (d *Decoder) array(at int) (items []any, end int) {
	if d.json[at+1] == ']' {
		return []any{}, at + len("[]")
	}
	outer := len(d.values)
	for d.json[at] != ']' {
		var item any
		item, at = d.value(at + 1)
		d.values = append(d.values, item)
	}
	items = slices.Clip(slices.Clone(d.values[outer:]))
	d.values = d.values[:outer]
	return items, at + 1
}

func (d *Decoder) object(at int) (members map[string]any, end int) {
	if d.json[at+1] == '}' {
		return map[string]any{}, at + len("{}")
	}
	outerNames := len(d.names)
	outerValues := len(d.values)
	for d.json[at] != '}' {
		name, colon := d.string(at + 1)
		var value any
		value, at = d.member(colon + 1)
		d.names = append(d.names, name)
		d.values = append(d.values, value)
	}
	names := d.names[outerNames:]
	members = make(map[string]any, len(names))
	for i, name := range names {
		members[name] = d.values[outerValues+i]
	}
	if d.Object != nil {
		d.Object(names)
	}
	d.names = d.names[:outerNames]
	d.values = d.values[:outerValues]
	return members, at + 1
}

// member reuses the value that the item before had in this place, if their JSON is the same.
// The items of a list often repeat a state, an owner or a whole project.
func (d *Decoder) member(at int) (value any, end int) {
	place := len(d.names)
	if place == len(d.previous) {
		d.previous = append(d.previous, decoded{})
	}
	if previous := d.previous[place]; previous.json != nil && bytes.HasPrefix(d.json[at:], previous.json) {
		return previous.value, at + len(previous.json) - 1
	}
	value, end = d.value(at)
	d.previous[place] = decoded{json: d.json[at : end+1], value: value}
	return value, end
}
