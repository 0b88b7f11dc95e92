package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// subtype is a schema that a value of a discriminator selects.
type subtype struct {
	value string
	node  *document.Node
}

// indexHeirs records which named schemas are built on which, as a discriminator need not list its subtypes.
func (ss *schemas) indexHeirs(root *document.Node) {
	ss.heirs = map[*document.Node][]*document.Node{}
	for _, named := range cmp.Or(root.Member("components").Member("schemas"), root.Member("definitions")).Members() {
		for _, part := range tree.Items(named.Member("allOf")) {
			if base, _ := ss.follow(part); base != nil && base != part {
				ss.heirs[base] = append(ss.heirs[base], named)
			}
		}
	}
}

// discriminatorOf returns the name of the property that selects a subtype. In 2.0 it stands alone.
func discriminatorOf(n *document.Node) string {
	return cmp.Or(tree.Text(n, "discriminator"), tree.Text(n.Member("discriminator"), "propertyName"))
}

// subtypesOf returns the schemas that n's discriminator maps, and those that are built on n.
// A subtype does not inherit the others: a Cat is a Pet, but never a Dog.
func (ss *schemas) subtypesOf(n *document.Node, inherited []subtype) []subtype {
	var own []subtype
	isMapped := map[*document.Node]bool{}
	for _, entry := range n.Member("discriminator").Member("mapping").Members() {
		ref := *entry
		if !strings.ContainsAny(ref.Text, "#/") {
			ref.Text = "#/components/schemas/" + ref.Text
		}
		if target, err := ss.target(&ref); err == nil {
			own = append(own, subtype{entry.Key, target})
			isMapped[target] = true
		}
	}
	valueOf := map[*document.Node]string{}
	for _, known := range inherited {
		valueOf[known.node] = known.value
	}
	for _, heir := range ss.descendants(n) {
		if !isMapped[heir] {
			value := cmp.Or(valueOf[heir], tree.Text(heir, "x-ms-discriminator-value"), tree.Text(heir, "x-discriminator-value"), heir.Key)
			own = append(own, subtype{value, heir})
		}
	}
	ss.work += len(own) + len(inherited)
	if _, isSubtype := valueOf[n]; own == nil && !isSubtype {
		return inherited // n only refers to the base
	}
	return own
}

// descendants returns the named schemas that are built on n, at any remove.
func (ss *schemas) descendants(n *document.Node) []*document.Node {
	found := []*document.Node{n}
	seen := map[*document.Node]bool{n: true}
	for i := 0; i < len(found); i++ {
		for _, heir := range ss.heirs[found[i]] {
			if !seen[heir] {
				seen[heir] = true
				found = append(found, heir)
			}
		}
	}
	return found[1:]
}

// subtypeField is a property that only some subtypes have.
type subtypeField struct {
	values  []string // of the discriminator
	schemas []*document.Node
}

// addSubtypeFields gives a base the fields of its subtypes, as optional ones that say which they belong to.
// Where the document lists the subtypes in a oneOf, they are variants already.
func (ss *schemas) addSubtypeFields(s *schema) {
	if len(s.subtypes) == 0 || s.variants != nil {
		return
	}
	if ss.hidesSubtypes {
		s.open = true
		s.closed = false
		return
	}
	isOwn := map[string]bool{}
	for _, p := range s.properties {
		isOwn[p.name] = true
	}
	var order, values []string
	fields := map[string]*subtypeField{}
	for _, sub := range s.subtypes {
		if ss.work > maxWork {
			return
		}
		values = append(values, sub.value)
		for _, p := range ss.merge(sub.node).properties {
			ss.work++
			if isOwn[p.name] || ss.merge(p.schema).omitted {
				continue
			}
			if fields[p.name] == nil {
				fields[p.name] = &subtypeField{}
				order = append(order, p.name)
			}
			fields[p.name].add(sub.value, p.schema)
		}
	}
	s.properties = slices.Clone(s.properties)
	for i, p := range s.properties {
		if declared := ss.merge(p.schema); p.name == s.discriminator && declared.enum == nil {
			s.properties[i].schema = described(p.schema, sentences(declared.description, "Subtypes: "+strings.Join(values, ", ")+"."))
		}
	}
	for _, name := range order {
		field := fields[name]
		condition := fmt.Sprintf("Only when %s is %s.", s.discriminator, draft.Shorten(strings.Join(field.values, ", "), 100))
		choice := tree.Mapping(tree.Named("anyOf", tree.List(field.schemas...)))
		s.properties = append(s.properties, property{name, described(choice, sentences(condition, ss.merge(field.schemas[0]).description))})
	}
}

func (f *subtypeField) add(value string, schema *document.Node) {
	f.values = append(f.values, value)
	if len(f.schemas) == 0 || f.schemas[len(f.schemas)-1] != schema {
		f.schemas = append(f.schemas, schema)
	}
}

// described returns a schema node with another description.
func described(n *document.Node, description string) *document.Node {
	return both(n, tree.Mapping(tree.Named("description", document.Text(description))))
}
