package search

import (
	"math"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// An index holds, for each term, the tools that have it. Scores follow BM25F.
type index map[string][]posting

// A posting is what one term is worth to one tool.
type posting struct {
	tool      int32
	score     float32
	nameShare float32 // how much of the tool's name the term is, from 0 to 1
}

// saturation is BM25's k1: how soon further mentions of a word stop helping.
const saturation = 1.2

// A field is one part of a tool's text.
type field struct {
	text        string
	weight      float32
	usualLength int // in terms; in a longer field, each counts for less
}

// fieldsOf weighs parameters and replies least, as most tools of one API share them.
func fieldsOf(tool Tool) []field {
	route := tool.Source.Route
	summary := firstSentence(route.Description)
	var names, values, notes strings.Builder
	for i := range route.Parameters {
		p := &route.Parameters[i]
		if p.IsFixed() {
			continue
		}
		names.WriteString(p.Name + " ")
		notes.WriteString(p.Description + " ")
		values.WriteString(validValues(p) + " ")
		if members := p.Schema.Member("properties"); members != nil {
			for _, member := range members.Children {
				names.WriteString(member.Key + " ")
			}
		}
	}
	return []field{
		{tool.Source.Name, 1.5, 6},
		{fixedPath(route.Path), 0.6, 5},
		{summary, 1, 10},
		{route.WhenToUse, 1, 20},
		{route.Description, 0.4, 30},
		{values.String(), 0.6, 12},
		{names.String(), 0.35, 15},
		{notes.String(), 0.12, 50},
		{route.Returns + " " + route.ResponseDescription, 0.25, 30},
		{tool.Source.Card.Name, 0.1, 5},
	}
}

// validValues returns the values that a parameter, or each of its items, may have.
func validValues(p *cards.Parameter) string {
	values := p.ValidValues
	for _, schema := range []*document.Node{p.Schema, p.Schema.Member("items")} {
		if enum := schema.Member("enum"); enum != nil {
			values = slices.Concat(values, enum.Children)
		}
	}
	return cards.ListValues(values)
}

func newIndex(tools []Tool, profiles []profile, stems stemmer) index {
	x := index{}
	for i, tool := range tools {
		for _, f := range fieldsOf(tool) {
			terms := stems.terms(f.text)
			weight := f.weight / max(1, float32(math.Sqrt(float64(len(terms))/float64(f.usualLength))))
			for _, term := range distinct(terms) {
				x.add(term, i, weight)
			}
		}
		x.add(profiles[i].subject, i, 1)
		if profiles[i].isOwn {
			x.add(selfTerm, i, 1.5)
		}
	}
	rarities := x.score(len(tools))
	for i, tool := range tools {
		x.shareName(i, distinct(stems.nouns(tool.Source.Route.Name)), rarities)
	}
	return x
}

// knows reports whether any tool has the term or a synonym of it.
func (x index) knows(term string) bool {
	isIndexed := func(term string) bool { return len(x[term]) > 0 }
	return isIndexed(term) || slices.ContainsFunc(vocabulary().synonyms[term], isIndexed)
}

// abbreviation returns the opening by which the names of tools shorten a term, as "cust" does "customer", or else the term.
func (x index) abbreviation(term string) string {
	const shortest, longest, leastCut = 4, 6, 2
	for size := min(longest, len(term)-leastCut); size >= shortest; size-- {
		if slices.ContainsFunc(x[term[:size]], func(p posting) bool { return p.nameShare > 0 }) {
			return term[:size]
		}
	}
	return term
}

func distinct(terms []string) []string {
	slices.Sort(terms)
	return slices.Compact(terms)
}

func (x index) add(term string, tool int, weight float32) {
	list := x[term]
	if len(list) == 0 || list[len(list)-1].tool != int32(tool) {
		list = append(list, posting{tool: int32(tool)})
		x[term] = list
	}
	list[len(list)-1].score += weight
}

// score turns each posting's weight into its score, and returns how rare each term is.
func (x index) score(tools int) map[string]float32 {
	rarities := make(map[string]float32, len(x))
	for term, list := range x {
		var holders float64
		for _, p := range list {
			holders += float64(min(p.score, 1)) // a passing mention does not make a word common
		}
		holders = max(holders, 1)
		rarity := float32(math.Log(2 + float64(tools)/holders))
		for i, p := range list {
			list[i].score = rarity * p.score / (saturation + p.score)
		}
		rarities[term] = rarity
	}
	return rarities
}

// shareName divides a tool's name among its nouns, the rarest getting the most.
func (x index) shareName(tool int, nouns []string, rarities map[string]float32) {
	var total float32
	for _, noun := range nouns {
		total += rarities[noun]
	}
	for _, noun := range nouns {
		at, found := slices.BinarySearchFunc(x[noun], tool, func(p posting, tool int) int { return int(p.tool) - tool })
		if found {
			x[noun][at].nameShare = rarities[noun] / total
		}
	}
}
