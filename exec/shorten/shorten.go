// Package shorten makes a long JSON reply short enough for a model to read, without knowing the API.
//
// It treats the reply as a table: a field is a path such as [].user.login, and is shown in every
// row or in none. Fields are ranked by their names and values, and added while they fit.
package shorten

import (
	"math"
	"sort"
)

const (
	// The characters that a text keeps: at the least, before lesser fields are added, and at most
	// in a row that has a name besides.
	shortText   = 48
	mediumText  = 100
	previewText = 200

	// The items that an inner list keeps: at the least, and before texts grow.
	fewItems  = 3
	someItems = 20

	// maxMisses ends the search for a field that still fits, as each try renders the reply.
	maxMisses = 50
)

// Short is a shortened reply.
type Short struct {
	JSON []byte
	// Items is the length of the reply's main list, which is the reply itself or its chief list
	// member, and Shown is how many of them JSON has. Both are 0 when there is no such list.
	Items, Shown int
}

// JSON shortens compact, as package rawjson gives it, to valid JSON of at most room characters
// (3 at the least). Key order and digits stay. A cut string ends in "…", and a cut inner list in
// an item such as "… 12 more". Empty members and most links are left out even when they would fit.
func JSON(compact []byte, room int) Short {
	root := parse(compact, room)
	v := view{root: root, list: markMainList(root), room: room, textChars: shortText, innerItems: fewItems}
	fields, rowsAreNamed := rankFields(root, v.list)

	v.grow(&v.rows, 1)
	v.addEach(fields[essential])
	v.grow(&v.rows, math.MaxInt)
	v.grow(&v.textChars, mediumText)
	v.addEach(fields[useful])
	v.addEach(fields[ordinary])
	v.grow(&v.innerItems, someItems)
	v.addEach(fields[minor])
	if rowsAreNamed {
		v.grow(&v.textChars, previewText)
	} else {
		v.grow(&v.textChars, math.MaxInt)
	}
	v.grow(&v.innerItems, math.MaxInt)
	// An arbitrary few of these would only fill the room.
	v.addAll(fields[constant])
	v.addAll(fields[detail])

	if !v.render() {
		v.out = []byte(omitted)
		v.rows = 0
	}
	if v.list == nil {
		return Short{JSON: v.out}
	}
	return Short{JSON: v.out, Items: v.list.count, Shown: min(v.rows, len(v.list.children))}
}

// grow raises one of the view's limits towards most, as far as the reply still fits.
func (v *view) grow(limit *int, most int) {
	start := *limit
	most = max(start, min(most, v.room))
	*limit = most
	if v.render() {
		return
	}
	steps := sort.Search(most-start, func(step int) bool {
		*limit = start + step + 1
		return !v.render()
	})
	*limit = start + steps
}

// addEach shows each of the fields that still fits.
func (v *view) addEach(fields []*field) {
	misses := 0
	for i := 0; i < len(fields) && misses < maxMisses; i++ {
		if !v.addAll(fields[i : i+1]) {
			misses++
		}
	}
}

// addAll shows the fields if they fit together, and reports whether they do.
func (v *view) addAll(fields []*field) bool {
	for _, f := range fields {
		f.setShown(true)
	}
	if v.render() {
		return true
	}
	for _, f := range fields {
		f.setShown(false)
	}
	return false
}
