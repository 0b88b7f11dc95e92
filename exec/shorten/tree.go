package shorten

import "github.com/hookcard/hookcard/exec/rawjson"

const (
	// maxDepth and maxNodes bound the work on a reply. What lies past them is left out as detail.
	maxDepth = 10
	maxNodes = 30_000

	// leastChildChars is about the least that is worth showing of an item or a member.
	leastChildChars = 10
)

// node is one value of the reply.
type node struct {
	name     []byte // quoted; nil for an item of a list
	json     []byte
	field    *field
	children []*node // the first few of count
	count    int
	// holdsMainList is set on the main list and the objects round it, which are always shown.
	holdsMainList bool
	staysWhole    bool // it is a string that is never cut
}

func (n *node) isList() bool   { return n.json[0] == '[' }
func (n *node) isObject() bool { return n.json[0] == '{' }
func (n *node) isString() bool { return n.json[0] == '"' }
func (n *node) isScalar() bool { return !n.isList() && !n.isObject() }

func (n *node) isEmpty() bool {
	switch string(n.json) {
	case `null`, `""`, `[]`, `{}`:
		return true
	}
	return false
}

// field is a path in the reply. The items of a list share one, and so do their members of one name.
type field struct {
	name     name // of the member, or of the list for its items
	parent   *field
	depth    int
	isItem   bool
	children []*field
	byName   map[string]*field
	values   []*node // the scalars at this path that are not empty

	shown      bool
	shownBelow int // how many fields under this one are shown
}

// child returns the field of a member, or of the items when quotedName is nil.
func (f *field) child(quotedName []byte) *field {
	if known := f.byName[string(quotedName)]; known != nil {
		return known
	}
	child := &field{name: f.name, parent: f, depth: f.depth + 1, isItem: quotedName == nil}
	if !child.isItem {
		child.name = splitName(rawjson.Unquote(quotedName))
	}
	if f.byName == nil {
		f.byName = map[string]*field{}
	}
	f.byName[string(quotedName)] = child
	f.children = append(f.children, child)
	return child
}

func (f *field) setShown(shown bool) {
	f.shown = shown
	for outer := f.parent; outer != nil; outer = outer.parent {
		if shown {
			outer.shownBelow++
		} else {
			outer.shownBelow--
		}
	}
}

// parse reads as much of json as could matter in room characters. It goes level by level, so that
// a huge list cannot use up maxNodes before the cursor that follows it is read.
func parse(json []byte, room int) *node {
	queue := []*node{{json: json, field: &field{}}}
	for i := 0; i < len(queue); i++ {
		n := queue[i]
		if n.isScalar() && !n.isEmpty() {
			n.field.values = append(n.field.values, n)
			n.staysWhole = n.mustStayWhole()
		}
		if n.field.depth < maxDepth && len(queue) < maxNodes {
			n.readChildren(room)
			queue = append(queue, n.children...)
		}
	}
	return queue[0]
}

func (n *node) readChildren(room int) {
	if n.isObject() {
		room = maxNodes // any member may be the id, while only a list's first items can be shown
	}
	for name, json := range rawjson.Children(n.json) {
		n.count++
		if room > 0 {
			n.children = append(n.children, &node{name: name, json: json, field: n.field.child(name)})
			room -= min(len(json)+len(","), leastChildChars)
		}
	}
}

// markMainList returns the list that the reply is about, or nil.
func markMainList(n *node) *node {
	list := n
	if !n.isList() {
		chief := chiefMember(n)
		if chief == nil {
			return nil
		}
		list = markMainList(chief)
	}
	n.holdsMainList = list != nil
	return list
}

// chiefMember returns the member that is most of an object, or nil. A list with a name such as
// "data" wins whatever its size, unless the object is a record of its own.
func chiefMember(object *node) *node {
	if !object.field.hasIdentity() {
		for _, member := range object.children {
			if member.isList() && member.field.name.is(payloadNames) {
				return member
			}
		}
	}
	for _, member := range object.children {
		if 2*len(member.json) > len(object.json) {
			return member
		}
	}
	return nil
}
