package cards

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

// maxBases bounds the bases of one card, over all levels, since files that each extend the next twice would grow without end.
const maxBases = 100

// mergedCard is a card before decoding. Its nodes come from several files, and each keeps its own position.
// Nodes are shared with the parsed files, so merging copies whatever it changes.
type mergedCard struct {
	node           *document.Node
	faulty         bool
	withheld       []string // the routes, as [ToolName] spells them, that a fault in the merge concerns
	filteredBy     []string
	startVariables []string
	// origins tells, for each of its files, the origin that the credentials there were written for.
	origins map[string]string
}

// resolver follows the extends of one card.
type resolver struct {
	options ReadOptions
	report  *document.Report
	chain   []string // the files that lead to the one being read
	opened  int
}

func readExtendingCard(n *document.Node, options ReadOptions, report *document.Report) []*Card {
	if options.OpenBase == nil {
		options.OpenBase = Open
	}
	r := resolver{options: options, report: report}
	var cards []*Card
	for _, merged := range r.resolve(n) {
		card := readCard(merged.node, report)
		isSafe := checkInheritedCredentials(merged, report)
		card.Faulty = card.Faulty || merged.faulty || !isSafe
		card.FilteredBy = merged.filteredBy
		card.StartVariables = merged.startVariables
		withholdRoutes(card, merged.withheld)
		cards = append(cards, card)
	}
	return cards
}

func withholdRoutes(card *Card, names []string) {
	if len(names) == 0 {
		return
	}
	sorted := slices.Sorted(slices.Values(names))
	for i := range card.Config.Routes {
		route := &card.Config.Routes[i]
		if _, found := slices.BinarySearch(sorted, ToolName(route.Name)); found {
			route.Faulty = true
		}
	}
}

// resolve returns the cards of an item that has extends, merged over their bases. It returns none when a base cannot be used.
func (r *resolver) resolve(item *document.Node) []mergedCard {
	extends := item.Field("extends")
	r.chain = append(r.chain, filepath.Clean(item.At.File))
	defer func() { r.chain = r.chain[:len(r.chain)-1] }()

	bases := r.readBase(extends)
	if bases == nil {
		r.options.loseBase(item)
		return nil
	}
	if folder := filepath.Dir(basePath("", extends.Text)); folder != "." {
		for i := range bases {
			bases[i].node = rebaseCard(bases[i].node, folder)
		}
	}
	return mergeCards(bases, item, r.report)
}

// readBase returns the cards of a base, or nil after reporting why there are none.
func (r *resolver) readBase(extends *document.Node) []mergedCard {
	file := r.openBase(extends)
	if file == nil {
		return nil
	}
	var bases []mergedCard
	for _, baseItem := range file.items {
		found, usable := r.baseCards(baseItem)
		if !usable {
			r.report.Fault(extends.At, "the base %s cannot be used, so this card is not served; fix the fault in that file", extends.Text)
			return nil
		}
		bases = append(bases, found...)
	}
	if len(bases) == 0 {
		r.report.Fault(extends.At, "the base %s holds no card; restore it, or import it again", extends.Text)
	}
	return bases
}

// openBase returns the parsed base, or nil after reporting why there is none.
func (r *resolver) openBase(extends *document.Node) *File {
	path := basePath(extends.At.File, extends.Text)
	r.opened++
	switch {
	case extends.Kind != document.String || !IsCardFile(path) || strings.Contains(extends.Text, "://"):
		r.report.Fault(extends.At, "extends does not name a card file; write the path of one .yaml, .yml or .json file, relative to this one")
		return nil
	case slices.Contains(r.chain, path):
		r.report.Fault(extends.At, "extends goes in a circle (%s → %s); remove one of them", strings.Join(r.chain, " → "), path)
		return nil
	case r.opened > maxBases:
		r.report.Fault(extends.At, "the card has over %d bases, counting those of its bases; look for a circle through a link, or extend fewer", maxBases)
		return nil
	}
	file := r.options.OpenBase(path)
	switch {
	case file.IsMissing():
		r.report.Fault(extends.At, "the base %s does not exist; correct the path, which is relative to this file", extends.Text)
		return nil
	case file.Err != nil:
		r.report.Add(file.Fault())
		r.report.Fault(extends.At, "the base %s cannot be read, so this card is not served; fix the fault at %s", extends.Text, file.Fault().Position)
		return nil
	}
	return file
}

// baseCards returns the cards of one item of a base.
func (r *resolver) baseCards(item *document.Node) (found []mergedCard, usable bool) {
	if shapeOf(item) == shapeCard {
		if item.Field("extends") == nil {
			return []mergedCard{{node: item, faulty: !checkOnlyHasBase(item, r.report), origins: withOrigin(nil, item)}}, true
		}
		found = r.resolve(item)
		return found, found != nil
	}
	// A workflow or a Fish Audio tool is read first, and then written as the cards that it gives.
	before := r.report.Faults()
	for _, card := range readItem(item, r.options, r.report) {
		node := document.Encode(card)
		placeAt(node, card.Node.At)
		found = append(found, mergedCard{node: node, startVariables: card.StartVariables, origins: withOrigin(nil, node)})
	}
	return found, r.report.Faults() == before
}

// placeAt gives a position to the nodes that have none.
func placeAt(n *document.Node, at document.Position) {
	if n.At.Line > 0 {
		return
	}
	n.At = at
	for _, child := range n.Children {
		placeAt(child, at)
	}
}

// checkOnlyHasBase refuses an only that would keep everything, as there is no base for it to choose from.
func checkOnlyHasBase(card *document.Node, report *document.Report) bool {
	only := card.Field("config").Field("only")
	if only == nil || card.Field("extends") != nil {
		return true
	}
	report.Fault(only.At, "only chooses among the routes of a base, and this card has none; add extends: FILE beside config")
	return false
}
