package shorten

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/hookcard/hookcard/exec/rawjson"
)

// omitted stands for a value that cannot be left out, as it would then pass for empty.
const omitted = `"…"`

// view is a choice of what to show: the fields that are marked as shown, within these limits.
type view struct {
	root, list *node
	room       int

	rows       int // of the main list
	innerItems int // of any other list
	textChars  int

	out []byte
}

// render writes the view to v.out, and reports whether it fits the room.
func (v *view) render() bool {
	v.out = v.out[:0]
	v.value(v.root)
	return !v.isOverfull() && utf8.RuneCount(v.out) <= v.room
}

// isOverfull reports that the output cannot fit, so that rendering may stop.
func (v *view) isOverfull() bool { return len(v.out) > v.room*utf8.UTFMax }

// write appends text, but of a huge one only enough to overfill the output.
func (v *view) write(text []byte) {
	v.out = append(v.out, text[:min(len(text), v.room*utf8.UTFMax+1)]...)
}

// value writes n, and reports whether that shows anything of it.
func (v *view) value(n *node) bool {
	switch {
	case n.isEmpty():
		v.write(n.json)
		return false
	case n.isScalar() && n.field.shown:
		v.scalar(n)
		return true
	case n.isScalar(), n.count == 0:
		v.out = append(v.out, omitted...)
		return true
	case n.isList():
		return v.items(n)
	}
	return v.members(n)
}

func (v *view) scalar(n *node) {
	if n.isString() {
		end := textEnd(n.json, v.textChars)
		if end < len(n.json)-1 && !n.staysWhole {
			v.write(n.json[:end])
			v.out = append(v.out, `…"`...)
			return
		}
	}
	v.write(n.json)
}

// textEnd returns the position in a quoted string after so many characters, an escape being one.
func textEnd(quoted []byte, chars int) int {
	at := 1
	for ; chars > 0 && at < len(quoted)-1; chars-- {
		_, size := utf8.DecodeRune(quoted[at:])
		if quoted[at] == '\\' {
			size = len(`\n`)
			if quoted[at+1] == 'u' {
				size = len(`\u0000`)
			}
		}
		at += size
	}
	return at
}

func (v *view) items(list *node) (showsAny bool) {
	most := v.innerItems
	if list == v.list {
		most = v.rows
	}
	items := list.children[:min(most, len(list.children))]
	v.out = append(v.out, '[')
	for _, item := range items {
		if v.isOverfull() {
			return true
		}
		v.separate()
		if v.value(item) {
			showsAny = true
		}
	}
	// The caller tells of the main list's length.
	if left := list.count - len(items); left > 0 && list != v.list {
		v.separate()
		v.out = fmt.Appendf(v.out, `"… %d more"`, left)
	}
	v.out = append(v.out, ']')
	return showsAny
}

func (v *view) members(object *node) bool {
	shown := 0
	v.out = append(v.out, '{')
	for _, member := range object.children {
		if v.isOverfull() {
			return true
		}
		if v.member(member) {
			shown++
		}
	}
	if left := object.count - shown; shown == 0 || left > 0 && object.isDictionary() {
		v.separate()
		v.out = fmt.Appendf(v.out, `"…":"%d more"`, left)
	}
	v.out = append(v.out, '}')
	return shown > 0
}

// member writes a member if there is something to show of it, and reports whether there is.
func (v *view) member(n *node) bool {
	if !n.holdsMainList && (n.isEmpty() || !n.field.shown && n.field.shownBelow == 0) {
		return false
	}
	start := len(v.out)
	v.separate()
	v.write(n.name)
	v.out = append(v.out, ':')
	if v.value(n) || n.holdsMainList || v.isOverfull() {
		return true
	}
	v.out = v.out[:start]
	return false
}

func (v *view) separate() { v.out = rawjson.AppendComma(v.out) }

// isDictionary reports whether an object is a collection by name, of which a part could pass for
// the whole: it has many members of one type, and none names the object itself.
func (n *node) isDictionary() bool {
	const leastEntries = 8
	if n.count < leastEntries || n.field.isItem {
		return false
	}
	first := n.children[0]
	return !slices.ContainsFunc(n.children, func(member *node) bool {
		return member.isScalar() != first.isScalar() || member.isString() != first.isString() || member.field.name.whole == "id"
	})
}
