package cards

import (
	"reflect"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

// merger lays the nodes of an extending card over those of its base.
type merger struct{ report *document.Report }

// mergeCards applies an extending card to each card of its base.
func mergeCards(bases []mergedCard, over *document.Node, report *document.Report) []mergedCard {
	m := merger{report}
	routes := newRouteMerger(m, over.Field("config"), bases)
	var merged []mergedCard
	for i, base := range bases {
		before := report.Faults()
		card := base
		card.node = m.card(base.node, over)
		card.faulty = base.faulty || report.Faults() > before
		card.origins = withOrigin(base.origins, card.node)

		kept := routes.apply(&card, base.node, i == 0)
		if kept > 0 || len(bases) == 1 {
			merged = append(merged, card)
		}
	}
	routes.reportUnmatched()
	if len(merged) == 0 { // one card remains, for its faults to be found
		card := bases[0]
		card.node = withRoutes(m.card(card.node, over), nil)
		card.origins = withOrigin(card.origins, card.node)
		merged = append(merged, card)
	}
	return merged
}

// card merges everything but the routes.
func (m merger) card(base, over *document.Node) *document.Node {
	return m.fields(reflect.TypeFor[Card](), base, over)
}

// fields merges two mappings that decode into the given struct.
func (m merger) fields(of reflect.Type, base, over *document.Node) *document.Node {
	known := document.Fields(of)
	return m.mapping(base, over, document.SameName, func(old, member *document.Node) *document.Node {
		i := slices.IndexFunc(known, func(field document.Field) bool { return document.SameName(field.Key, member.Key) })
		if i < 0 {
			return member // decoding reports it
		}
		return m.field(known[i].Key, old, member)
	})
}

// field returns what a field of the extending card makes of the base's, which may be nil. A nil result removes the field.
func (m merger) field(key string, old, over *document.Node) *document.Node {
	if isNull(over) {
		return nil
	}
	switch key {
	case "config":
		return m.fields(reflect.TypeFor[Config](), old, over)
	case "defaultHeaders", "headers":
		return m.mapping(old, over, strings.EqualFold, m.replace)
	case "queryParams":
		return m.mapping(old, over, func(a, b string) bool { return a == b }, m.replace)
	case "parameters":
		return m.parameters(old, over)
	case "routes":
		return mergeShapes(document.List, old, over, func() *document.Node { return over }) // a routeMerger fills the list
	case "only":
		return over // a routeMerger checks it
	}
	return m.replace(old, over)
}

// replace is the rule for a value that is not merged further.
func (m merger) replace(old, over *document.Node) *document.Node {
	if isNull(over) {
		return nil
	}
	if isBlank(over) && old != nil {
		m.report.Fault(over.At, "%s has no value; give it one, write null to remove the base's, or remove the key", over.Key)
		return old
	}
	return over
}

// isNull is true of a null that is written out. A key that lacks its value is blank, and removes nothing.
func isNull(n *document.Node) bool { return n != nil && n.Kind == document.Null && n.Text != "" }

func isBlank(n *document.Node) bool { return n != nil && n.Kind == document.Null && n.Text == "" }

// mergeShapes calls merge when both values are of the wanted kind. A value of another kind is kept, for decoding to report.
func mergeShapes(kind document.Kind, old, over *document.Node, merge func() *document.Node) *document.Node {
	switch {
	case isBlank(over):
		return old
	case over.Kind != kind:
		return over
	case old != nil && old.Kind != kind && old.Kind != document.Null && old.String() != "":
		return old
	}
	return merge()
}

// mapping returns the base's members in their order, each as combine leaves it, and then the new ones.
func (m merger) mapping(base, over *document.Node, sameKey func(a, b string) bool, combine func(old, member *document.Node) *document.Node) *document.Node {
	return mergeShapes(document.Map, base, over, func() *document.Node {
		inherited := base.Members()
		members := slices.Clone(inherited)
		for _, member := range over.Children {
			i := slices.IndexFunc(inherited, func(old *document.Node) bool { return sameKey(old.Key, member.Key) })
			switch {
			case i < 0:
				members = append(members, combine(nil, member))
			case members[i] == inherited[i]:
				members[i] = combine(inherited[i], member)
			default:
				members = append(members, member) // decoding reports a key that is given twice
			}
		}
		return withChildren(over, slices.DeleteFunc(members, func(member *document.Node) bool { return member == nil }))
	})
}

// parameters merges two lists of parameters by name.
func (m merger) parameters(base, over *document.Node) *document.Node {
	return mergeShapes(document.List, base, over, func() *document.Node {
		inherited := base.Items()
		parameters := slices.Clone(inherited)
		for _, parameter := range over.Children {
			i := slices.IndexFunc(inherited, func(old *document.Node) bool { return nameOf(old) == nameOf(parameter) })
			if i >= 0 && parameters[i] == inherited[i] {
				parameters[i] = m.fields(reflect.TypeFor[Parameter](), inherited[i], parameter)
			} else {
				parameters = append(parameters, m.fields(reflect.TypeFor[Parameter](), nil, parameter))
			}
		}
		return withChildren(over, slices.DeleteFunc(parameters, func(parameter *document.Node) bool { return parameter == nil }))
	})
}

func nameOf(n *document.Node) string { return n.Field("name").String() }

// withChildren returns a copy of n that has these children.
func withChildren(n *document.Node, children []*document.Node) *document.Node {
	changed := *n
	changed.Children = children
	return &changed
}

// withMember returns a copy of a mapping in which one member has taken the place of another.
func withMember(n, old, member *document.Node) *document.Node {
	children := slices.Clone(n.Children)
	children[slices.Index(children, old)] = member
	return withChildren(n, children)
}

// withRoutes returns a copy of a card that has these routes. A card whose routes are no list is returned as it is.
func withRoutes(card *document.Node, routes []*document.Node) *document.Node {
	config := card.Field("config")
	list := config.Field("routes")
	if list == nil || list.Kind != document.List {
		return card
	}
	return withMember(card, config, withMember(config, list, withChildren(list, routes)))
}
