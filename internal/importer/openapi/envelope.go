package openapi

import (
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

const (
	// pageInfoNames are objects that tell about the page, and hold none of its items.
	pageInfoNames draft.Vocabulary = "meta metadata responsemetadata pagination paging pager page pages pageinfo paginginfo paginationinfo " +
		"pagedetails resultinfo info links cursor cursors next nextpage tokenpagination"
	// asideNames stand beside the items of many APIs.
	asideNames draft.Vocabulary = "error errors warning warnings link included includes facets aggregations sort pageable " +
		"unreachable unreachables unreachablelocations failedlocations"
	payloadNames draft.Vocabulary = "data items results value records entries elements content hits list rows objects resources result values response payload embedded"
)

// payload returns the member that an envelope carries: its list of items, or its one object.
// An object that has an identity or much else in it is an item itself.
func (r reply) payload(object *schema) (member, bool) {
	const mostMembers = 16
	members := r.membersOf(object)
	if len(members) > mostMembers || r.isItem(object) {
		return member{}, false
	}
	nested := r.nestedMembers(object)
	if list, ok := r.chooseList(nested); ok {
		return list, true
	}
	only, ok := r.choose(nested)
	hasTime := slices.ContainsFunc(members, func(m member) bool { return m.rank == rankTime })
	return only, ok && (!hasTime || r.isNamedAsPayload(only))
}

func (r reply) isItem(object *schema) bool {
	return slices.ContainsFunc(r.membersOf(object), func(m member) bool {
		// Envelopes have a status code, and Spring's has the page's number.
		return m.rank == rankIdentity && m.folded != "code" && m.folded != "number"
	})
}

// nestedMembers returns the lists and objects that may be, or hold, the reply's items.
func (r reply) nestedMembers(object *schema) []member {
	return filter(r.membersOf(object), func(m member) bool {
		isAside := asideNames.Has(m.folded) || pageInfoNames.Has(m.folded) && (m.kind == cards.TypeObject || m.folded == "links")
		return (m.kind == cards.TypeArray || m.kind == cards.TypeObject) && (!isAside || r.isSubject(m))
	})
}

// chooseList returns the list among nested members, if it is plain which is meant.
func (r reply) chooseList(nested []member) (member, bool) {
	lists := filter(nested, func(m member) bool { return m.kind == cards.TypeArray })
	if ofObjects := filter(lists, func(m member) bool { return !r.holdsScalars(m.schema) }); len(ofObjects) > 0 && !slices.ContainsFunc(lists, r.isSubject) {
		lists = ofObjects
	}
	if slices.ContainsFunc(nested, r.isNamedAsPayload) {
		lists = filter(lists, r.isNamedAsPayload)
	}
	return r.choose(lists)
}

// choose returns the only candidate, or the only one that is named as a payload.
func (r reply) choose(candidates []member) (member, bool) {
	if len(candidates) > 1 {
		candidates = filter(candidates, r.isNamedAsPayload)
	}
	if len(candidates) != 1 {
		return member{}, false
	}
	return candidates[0], true
}

func (r reply) isNamedAsPayload(m member) bool {
	return payloadNames.Has(m.folded) || r.isSubject(m)
}

func (r reply) isSubject(m member) bool { return m.folded == r.subject }

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(element T) bool { return !keep(element) })
}

// field is a member of a reply, with the way to it.
type field struct {
	member
	path   string // in jq
	parent string // the folded name of the object that holds it
}

// page is a reply that holds one list.
type page struct {
	list     field   // its path is empty when the reply is the list
	facts    []field // the scalars around the list, outermost first
	isInItem bool    // the list is part of one thing, such as the lines of an order
}

// findPage finds the reply's list, in the reply itself or up to three objects down.
func (r reply) findPage() (page, bool) {
	const deepest = 3
	p := page{list: field{member: member{schema: r.unwrapped()}}}
	for range deepest {
		if p.list.kind != cards.TypeObject {
			break
		}
		p.isInItem = p.isInItem || r.isItem(p.list.schema)
		p.facts = append(p.facts, r.facts(p.list, deepest)...)
		nested := r.nestedMembers(p.list.schema)
		next, ok := r.chooseList(nested)
		if !ok {
			next, ok = r.choose(nested)
			ok = ok && next.kind == cards.TypeObject
		}
		if !ok {
			return page{}, false
		}
		p.list = p.list.child(next)
	}
	isAttribute := p.isInItem && r.holdsScalars(p.list.schema) && !r.isSubject(p.list.member) // such as an article's tags
	return p, p.list.kind == cards.TypeArray && !isAttribute
}

// unwrapped returns the reply's body. Some generators describe one page as a list of pages, and then it returns the page.
func (r reply) unwrapped() *schema {
	if r.body.kind != cards.TypeArray {
		return r.body
	}
	item := r.resolve(r.body.items)
	has := func(names draft.Vocabulary, kind string) bool {
		return slices.ContainsFunc(r.membersOf(item), func(m member) bool { return names.Has(m.folded) && m.kind == kind })
	}
	if has(payloadNames, cards.TypeArray) && has(pageParameters, cards.TypeInteger) && has(totalNames, cards.TypeInteger) && !r.isItem(item) {
		return item
	}
	return r.body
}

// facts returns the scalars of an object, and of the objects in it that tell about the page.
func (r reply) facts(object field, depth int) []field {
	var own, deeper []field
	for _, m := range r.membersOf(object.schema) {
		switch {
		case m.kind == cards.TypeObject && pageInfoNames.Has(m.folded) && depth > 0:
			deeper = append(deeper, r.facts(object.child(m), depth-1)...)
		case m.kind != cards.TypeObject && m.kind != cards.TypeArray:
			own = append(own, object.child(m))
		}
	}
	return append(own, deeper...)
}

func (f field) child(m member) field {
	step := m.name
	if !jq.IsName(step) {
		step = string(document.AppendQuoted(nil, step))
	}
	return field{member: m, path: f.path + "." + step, parent: f.folded}
}

// fact returns the first of the page's facts that passes a test.
func (p page) fact(matches func(field) bool) (field, bool) {
	i := slices.IndexFunc(p.facts, matches)
	if i < 0 {
		return field{}, false
	}
	return p.facts[i], true
}

// mentions reports whether prose has a word that begins with one of the stems.
func mentions(prose string, stems draft.Vocabulary) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(prose), isSeparator) {
		for stem := range strings.SplitSeq(string(stems), " ") {
			if strings.HasPrefix(word, stem) {
				return true
			}
		}
	}
	return false
}

func isSeparator(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
