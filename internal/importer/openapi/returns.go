package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

const (
	maxReturns = 400 // bytes
	// maxWrappers is how many lists and envelopes deep the items of a reply are looked for.
	maxWrappers = 4
	ellipsis    = "…"
)

// Returns writes the shape of a sample reply, as a route's returns.
func Returns(sample *document.Node) string {
	rr := newReplyReader(newResolver(sample, Options{}))
	return reply{replyReader: rr, body: rr.resolve(schemaOfExample(sample))}.returns(maxReturns)
}

// returns writes the reply's shape in about room bytes, as in [{id, state, user{login,…}, labels[{name,…}]}].
func (r reply) returns(room int) string {
	if room == 0 {
		return ""
	}
	if isScalar(r.body.kind) {
		return r.body.kind
	}
	return r.shape(r.body, room, maxWrappers)
}

// shape writes a value in about room bytes. A scalar, or an object of which nothing is known, gives "".
func (r reply) shape(s *schema, room, depth int) string {
	switch {
	case depth == 0:
		return r.brief(s, 1)
	case s.kind == cards.TypeArray:
		item := r.resolve(s.items)
		if isScalar(item.kind) {
			return "[" + item.kind + "]"
		}
		return "[" + r.shape(item, room-len("[]"), depth-1) + "]"
	case len(r.membersOf(s)) > 0:
		return r.objectShape(s, room, depth)
	case s.values != nil:
		return "{*" + r.shape(r.resolve(s.values), room-len("{*}"), depth-1) + "}"
	}
	return ""
}

func (r reply) objectShape(object *schema, room, depth int) string {
	members := r.membersOf(object)
	payload, isEnvelope := r.payload(object)
	if !isEnvelope {
		return "{" + r.memberList(members, room-len("{}")) + "}"
	}
	others := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.name == payload.name })
	rest := r.memberList(others, room/4)
	if rest != "" {
		rest = ", " + rest
	}
	name := memberName(payload.name)
	inner := cmp.Or(r.shape(payload.schema, room-len("{}"+name+rest), depth-1), "{}")
	return "{" + name + inner + rest + "}"
}

// memberList writes the first members that fit. Where all do with room to spare, nested objects that have no name show more.
func (r reply) memberList(members []member, room int) string {
	const roomyWidth = 4
	if text, isWhole := r.memberListAt(members, room/2, roomyWidth); isWhole {
		return text
	}
	text, _ := r.memberListAt(members, room, 1)
	return text
}

func (r reply) memberListAt(members []member, room, width int) (text string, isWhole bool) {
	var parts []string
	room -= len(ellipsis)
	for _, m := range members {
		part := memberName(m.name) + r.brief(m.schema, width)
		room -= len(part + ", ")
		if room < 0 {
			return strings.Join(append(parts, ellipsis), ", "), false
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", "), true
}

// brief writes what follows the name of a nested value: its name if it has one, or else up to width of its members.
func (r reply) brief(s *schema, width int) string {
	if s.kind != cards.TypeArray {
		return r.briefObject(s, width)
	}
	return "[" + r.briefObject(r.resolve(s.items), width) + "]"
}

func (r reply) briefObject(s *schema, width int) string {
	if s.kind != cards.TypeObject {
		return ""
	}
	members := r.membersOf(s)
	if len(members) == 0 {
		return "{" + ellipsis + "}"
	}
	shown := members[:min(len(members), width)]
	if i := slices.IndexFunc(members, member.isName); i >= 0 {
		shown = members[i : i+1]
	}
	var parts []string
	for _, m := range shown {
		parts = append(parts, memberName(m.name)+brackets(m.kind))
	}
	if len(members) > len(shown) {
		parts = append(parts, ellipsis)
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func brackets(kind string) string {
	switch kind {
	case cards.TypeArray:
		return "[]"
	case cards.TypeObject:
		return "{" + ellipsis + "}"
	}
	return ""
}

// isName reports whether the member can stand for its object, as a name or a login does.
func (m member) isName() bool { return m.rank == rankIdentity && names.Has(m.folded) }

// memberName quotes a name that could be taken for the notation's own punctuation.
func memberName(name string) string {
	name = draft.Redact(name)
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`{}[],"*`, r) }) {
		return string(document.AppendQuoted(nil, name))
	}
	return name
}
