package request

import (
	"slices"
	"strconv"

	"github.com/hookcard/hookcard/cards/document"
)

var inForm = place{escape: escapeComponent, inBody: true}

type formBody struct {
	entries     []entry
	contentType text
}

// fields returns the body of a form, URL-encoded or multipart.
func (d *bodyDraft) fields(entries []entry) body {
	entries = d.seal(entries, "body")
	for _, e := range entries {
		e.value.markInBody()
	}
	if d.encoding == asMultipart {
		return multipartBody{entries}
	}
	return formBody{entries, d.contentType}
}

// flatten turns a template's tree into entries named a[b] and a[0][b]. A list of scalars at the top repeats its name.
func (d *bodyDraft) flatten(name text, n *jsonNode) []entry {
	switch n.kind {
	case document.Null:
		return []entry{{name: name}}
	case document.List, document.Map:
	default:
		return []entry{d.entry(name, n.text, d.tool.Route.At("bodyTemplate"))}
	}
	repeats := n.kind == document.List && len(name) == 1 &&
		!slices.ContainsFunc(n.children, func(child *jsonNode) bool { return child.kind >= document.List })
	var entries []entry
	for i, child := range n.children {
		childName := child.key
		if n.kind == document.List {
			childName = literal(strconv.Itoa(i))
		}
		if repeats {
			childName = name
		} else if name != nil {
			childName = slices.Concat(name, literal("["), childName, literal("]"))
		}
		entries = append(entries, d.flatten(childName, child)...)
	}
	return entries
}

func (b formBody) render(r *rendering) ([]byte, string) {
	return r.appendEntries([]byte{}, b.entries, inForm, "&"), r.headerValue(b.contentType, false)
}
