package shorten

import (
	"cmp"
	"slices"
)

// rank says how soon a field gets room.
type rank int

const (
	essential rank = iota // what identifies an item, its state, and the way to the next page
	useful                // further ids, titles and states, and the titles of what an item refers to
	ordinary
	minor    // times, the ids of what an item refers to, and a single object's false and 0
	constant // the same in every row
	detail   // the rest of what an item refers to
	noise    // never shown
)

// ranking holds the fields of each rank, the best first.
type ranking [noise + 1][]*field

// record is one thing that the reply tells of: the reply itself, a row of the main list, or
// something nested that has an identity of its own, such as an issue's author or one of its labels.
type record struct {
	fields []*field // its own scalars, those in groups such as "attributes" included
	level  int      // 0 for the reply and for rows, 1 for what they refer to, and so on
	inRows bool
	rows   int // how many rows it stands for; 0 unless it is the main list's

	ids, titles, states []*field // the best first
	label               *field   // the best title, or else id; may be nil
	isRepeated          bool     // it is one that several rows refer to, as an author is
	links               int
}

// rankFields ranks every field that has a value. list is the main list, or nil.
func rankFields(root, list *node) (fields ranking, rowsAreNamed bool) {
	finder := recordFinder{list: list}
	finder.walk(root.field, finder.add(&record{}), false)
	// Outer records come first within each rank.
	slices.SortStableFunc(finder.records, func(a, b *record) int { return cmp.Compare(a.level, b.level) })
	for _, r := range finder.records {
		r.identify()
		rowsAreNamed = rowsAreNamed || r.rows > 1 && len(r.titles) > 0
		essentials := r.essentials(list == nil || r.inRows)
		fields[essential] = append(fields[essential], essentials...)
		for _, f := range r.fields {
			if !slices.Contains(essentials, f) {
				rank := r.rank(f)
				fields[rank] = append(fields[rank], f)
			}
		}
	}
	return fields, rowsAreNamed
}

// recordFinder sorts a reply's fields into records.
type recordFinder struct {
	list    *node
	records []*record
}

func (rf *recordFinder) add(r *record) *record {
	rf.records = append(rf.records, r)
	return r
}

// walk gives f and the fields under it to owner, or to a new record where one starts.
// identified says that owner's identity has been met, so that another is not its own.
func (rf *recordFinder) walk(f *field, owner *record, identified bool) {
	hasIdentity := f.hasIdentity()
	isGroup := f.name.is(groupNames) || f.name.is(payloadNames)
	// A list that is its object's only member is that object, as a row's cells are in some tables.
	isListed := f.isItem && len(f.children) > 0 && f.depth > 1 && len(f.parent.parent.children) > 1
	switch {
	case rf.list != nil && f.isItem && f.parent == rf.list.field:
		owner = rf.add(&record{inRows: true, rows: len(rf.list.children)})
		identified = false
	case isListed, identified && hasIdentity && !isGroup:
		owner = rf.add(&record{inRows: owner.inRows, level: owner.level + 1})
	}
	if len(f.values) > 0 {
		owner.fields = append(owner.fields, f)
	}
	for _, child := range f.children {
		rf.walk(child, owner, identified || hasIdentity)
	}
}

// identify finds the record's ids, titles and states.
func (r *record) identify() {
	slices.SortStableFunc(r.fields, func(a, b *field) int { return cmp.Compare(a.depth, b.depth) })
	r.ids = r.matching((*field).idOrder)
	if len(r.ids) == 0 {
		i := slices.IndexFunc(r.fields, func(f *field) bool { return f.name.endsIn(idWords) && !r.isConstant(f) })
		if i >= 0 {
			r.ids = []*field{r.fields[i]}
		}
	}
	r.titles = slices.DeleteFunc(r.matching((*field).titleOrder), r.isConstant)
	r.states = r.matching((*field).stateOrder)
	if names := slices.Concat(r.titles, r.ids); len(names) > 0 {
		r.label = names[0]
		r.isRepeated = r.label.distinct() < len(r.label.values)
	}
	for _, f := range r.fields {
		if f.all((*node).isLink) {
			r.links++
		}
	}
}

// matching returns the fields that have an order, sorted by it.
func (r *record) matching(order func(*field) int) []*field {
	found := slices.DeleteFunc(slices.Clone(r.fields), func(f *field) bool { return order(f) < 0 })
	slices.SortStableFunc(found, func(a, b *field) int { return cmp.Compare(order(a), order(b)) })
	return found
}

func (r *record) isConstant(f *field) bool {
	return r.rows > 1 && len(f.values) >= r.rows && f.distinct() == 1
}

// essentials returns the fields that stay even if rows must go for them.
// isSubject says that the record is what the reply is about, and not an envelope round a list.
func (r *record) essentials(isSubject bool) []*field {
	var found []*field
	add := func(fields []*field, most int) {
		for _, f := range fields[:min(most, len(fields))] {
			if !slices.Contains(found, f) {
				found = append(found, f)
			}
		}
	}
	if r.level == 0 {
		add(r.ids, 1)
		add(r.states, 1)
		add(r.titles, 1)
		add(r.ids, 2)
	} else if r.level == 1 && len(r.titles) > 0 && r.titles[0].stateOrder() >= 0 {
		add(r.titles, 1)
	}
	if r.level == 0 && isSubject && len(r.titles) == 0 {
		add(r.mostTelling(found), max(1, 2-len(found)))
	}
	if !r.inRows {
		const mostSignals = 8
		add(slices.DeleteFunc(slices.Clone(r.fields), func(f *field) bool { return !r.isSignal(f) }), mostSignals)
	}
	return found
}

// isSignal reports whether a field outside the rows tells of more pages or of a problem.
func (r *record) isSignal(f *field) bool {
	if f.isUnder(problemWords...) {
		return r.level == 0 || f.name.has("message", "detail", "title")
	}
	return r.level == 0 && (f.isUnder(cursorWords...) || f.name.has(countWords...))
}

// mostTelling returns the fields that can stand in for a title, the best first: texts before
// numbers, and those that differ most between rows.
func (r *record) mostTelling(taken []*field) []*field {
	scores := map[*field]int{}
	var found []*field
	for _, f := range r.fields {
		if slices.Contains(taken, f) || r.rank(f) == noise {
			continue
		}
		found = append(found, f)
		scores[f] = f.distinct()
		if f.all((*node).isString) && !f.all((*node).isTime) && !f.name.endsIn(idWords) {
			scores[f] *= 4
		}
	}
	slices.SortStableFunc(found, func(a, b *field) int { return cmp.Compare(scores[b], scores[a]) })
	return found
}

// rank ranks a field that is not essential.
func (r *record) rank(f *field) rank {
	switch {
	case f.all((*node).isLink):
		return r.rankLink(f)
	case r.level > 0:
		return r.rankNested(f)
	case f.name.has("currency", "unit"): // a number would mislead without it
		return useful
	case r.isConstant(f):
		return constant
	case f.idOrder() >= 0, f.name.is(titleNames), f.stateOrder() >= 0:
		return useful
	case f.all((*node).isTime), f.all((*node).isZero):
		return minor
	}
	return ordinary
}

// rankNested ranks a field of something that the reply or a row refers to.
func (r *record) rankNested(f *field) rank {
	switch {
	case f == r.label && r.inRows && len(f.values) > 1 && f.distinct() == 1:
		return constant
	case f == r.label && r.level == 1:
		return useful
	case f == r.label:
		return minor
	case r.level == 1 && (f.name.is(outcomeNames) || r.label == nil && !r.inRows):
		return ordinary
	case r.level == 1 && !r.inRows && slices.Index(r.ids, f) == 0:
		return minor
	case r.label == nil:
		return detail
	case r.isRepeated, r.level > 1, f.all((*node).isTime), f.all((*node).isZero):
		return noise
	}
	return detail
}

// rankLink keeps a link only where it is the point of the reply.
func (r *record) rankLink(f *field) rank {
	const fewFields = 3
	isAlone := r.links == 1
	isSingle := r.rows < 2
	isSelf := f.name.is(selfLinkNames)
	switch {
	case r.level > 0 && (r.inRows || len(r.fields) > 1), f.isUnder("avatar", "icon", "self"):
		return noise
	case isAlone && (len(r.ids) == 0 || len(r.titles) == 0 && len(r.fields) <= fewFields):
		return useful
	case isSingle && isAlone && (!isSelf || len(r.titles) == 0):
		return useful
	case isSingle && f.all((*node).isSigned), isSelf && f.hasManyHosts():
		return useful
	case f.name.has("download") && (isAlone || isSingle):
		return detail
	}
	return noise
}
