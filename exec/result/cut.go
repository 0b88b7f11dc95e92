package result

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/hookcard/hookcard/exec/rawjson"
)

const (
	ellipsis = "…"
	// minRoom holds what is left of any value: null, "…", [] or {}.
	minRoom = len("null")
	// usefulRoom is the least for which part of a value is worth showing beside others.
	usefulRoom = 48
)

// cut is a place where something was left out.
type cut struct {
	path, unit   string
	shown, total int
	next         int // the offset at which to read on
	lostBytes    int
}

// cutter writes as much of a JSON value as fits, as valid JSON. Its methods take the room in
// characters, at least minRoom, and the path and offset that the value has in the whole reply.
type cutter struct {
	out  []byte
	cuts []cut
}

// value returns the room that it used.
func (c *cutter) value(json []byte, room int, path string, offset int) int {
	start := len(c.out)
	var made cut
	switch {
	case fits(json, room):
		c.out = append(c.out, json...)
	case json[0] == '"':
		made = c.string(json, room)
	case json[0] == '[':
		made = c.array(json, room, path, offset)
	case json[0] == '{':
		made = c.object(json, room, path)
	default: // part of a number would be another number
		c.out = append(c.out, "null"...)
		made = cut{unit: "digits", total: len(json)}
	}
	if made.shown < made.total {
		made.path = path
		made.lostBytes = len(json) - (len(c.out) - start)
		made.total += offset
		made.next += offset
		c.cuts = append(c.cuts, made)
	}
	return utf8.RuneCount(c.out[start:])
}

func (c *cutter) string(json []byte, room int) cut {
	made := cut{unit: "characters"}
	end := 1
	room -= len(`""`) + 1
	for at := 1; at < len(json)-1; made.total++ {
		size, chars := 1, 1
		switch {
		case json[at] == '\\' && json[at+1] == 'u':
			size = len(`\u0000`)
			chars = size
		case json[at] == '\\':
			size = len(`\n`)
			chars = size
		case json[at] >= utf8.RuneSelf:
			_, size = utf8.DecodeRune(json[at:])
		}
		at += size
		room -= chars
		if room >= 0 {
			made.shown++
			made.next++
			end = at
		}
	}
	c.out = append(append(c.out, json[:end]...), ellipsis+`"`...)
	return made
}

// array keeps whole items from the start. Part of one more is shown only if much room would go unused.
func (c *cutter) array(json []byte, room int, path string, offset int) cut {
	made := cut{unit: "items"}
	left := room - len("[]")
	full := false
	c.out = append(c.out, '[')
	for _, item := range rawjson.Children(json) {
		made.total++
		if full {
			continue
		}
		if made.shown > 0 {
			left-- // the comma
		}
		if fits(item, left) {
			c.out = rawjson.AppendChild(c.out, nil, item)
			left -= utf8.RuneCount(item)
			made.shown++
			made.next++
			continue
		}
		full = true
		if left >= usefulRoom && left > room/8 {
			c.out = rawjson.AppendChild(c.out, nil, nil)
			c.value(item, left, fmt.Sprintf("%s[%d]", path, offset+made.shown), 0)
			made.shown++
			made.next = max(made.next, 1) // reading on must get somewhere
		}
	}
	c.out = append(c.out, ']')
	return made
}

type member struct {
	name, value []byte
	chars       int // of the value
	room        int // for the value; 0 leaves the member out
}

// overhead is the room that a member takes beside its value.
func (m *member) overhead() int { return utf8.RuneCount(m.name) + len(":,") }

// object keeps short members whole and shares the remaining room among the long ones.
func (c *cutter) object(json []byte, room int, path string) cut {
	var members []member
	for name, value := range rawjson.Children(json) {
		members = append(members, member{name: name, value: value, chars: utf8.RuneCount(value)})
	}
	bySize := make([]*member, len(members))
	for i := range members {
		bySize[i] = &members[i]
	}
	slices.SortFunc(bySize, func(a, b *member) int { return cmp.Compare(a.chars, b.chars) })
	room -= len("{}") - len(",")
	if !shareRoom(bySize, room) {
		chooseMembers(members, bySize[len(bySize)/2].chars, room)
	}

	made := cut{unit: "members", total: len(members)}
	unused := 0
	c.out = append(c.out, '{')
	for i, m := range members {
		if m.room == 0 {
			continue
		}
		made.shown++
		if made.shown == i+1 {
			made.next++
		}
		if m.room >= m.chars {
			c.out = rawjson.AppendChild(c.out, m.name, m.value)
			continue
		}
		c.out = rawjson.AppendChild(c.out, m.name, nil)
		unused += m.room - c.value(m.value, m.room+unused, memberPath(path, m.name), 0)
	}
	c.out = append(c.out, '}')
	return made
}

// shareRoom gives every member an equal share, or less if it needs less. It fails when there are
// so many that a share would be of no use.
func shareRoom(bySize []*member, room int) bool {
	for _, m := range bySize {
		room -= m.overhead()
	}
	for i, m := range bySize {
		sharers := len(bySize) - i
		m.room = min(m.chars, room/sharers)
		// Where dozens are cut, they are records, and some whole ones say more than stubs of all.
		if m.room < m.chars && m.room < max(minRoom, min(usefulRoom*(sharers-1), 8*usefulRoom)) {
			return false
		}
		room -= m.room
	}
	return true
}

// chooseMembers treats an object as a list, which loses its tail. What may be a cursor or a count
// stays: the last member, and those much shorter than the median.
func chooseMembers(members []member, median, room int) {
	reserve := room / 2
	for i := range slices.Backward(members) {
		m := &members[i]
		m.room = 0
		cost := m.overhead() + m.chars
		if cost <= reserve && (m.chars < median/2 || i == len(members)-1 && cost <= room/8) {
			m.room = m.chars
			reserve -= cost
			room -= cost
		}
	}
	for i := range members {
		m := &members[i]
		if m.room > 0 {
			continue
		}
		room -= m.overhead()
		if room < m.chars {
			if room >= usefulRoom {
				m.room = room
			}
			return
		}
		m.room = m.chars
		room -= m.chars
	}
}

func memberPath(path string, quotedName []byte) string {
	if name := rawjson.Unquote(quotedName); isPlainName(name) {
		return path + "." + name
	}
	return path + "[" + string(quotedName) + "]"
}
