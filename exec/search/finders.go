package search

import (
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
)

// finders are the tools that give ids.
type finders struct {
	searchers map[string][]int // by the subject that they find by name
	listers   map[string][]int // by the subject that they list
	searches  []int            // the tools that are called a search
	whoAmI    []int
}

func newFinders(tools []Tool, profiles []profile, stems stemmer) finders {
	f := finders{searchers: map[string][]int{}, listers: map[string][]int{}}
	for i, p := range profiles {
		if p.isWhoAmI() {
			f.whoAmI = append(f.whoAmI, i)
			continue
		}
		if p.lists {
			f.listers[p.subject] = append(f.listers[p.subject], i)
		}
		if p.searches {
			f.searches = append(f.searches, i)
			for _, subject := range searchedSubjects(tools[i], p.subject, stems) {
				f.searchers[subject] = append(f.searchers[subject], i)
			}
		} else if p.lists && slices.ContainsFunc(tools[i].Source.Route.Parameters, takesName) {
			f.searchers[p.subject] = append(f.searchers[p.subject], i)
		}
	}
	return f
}

// searchedSubjects allows for one search that serves several subjects, which it offers as a choice or only describes.
func searchedSubjects(tool Tool, subject string, stems stemmer) []string {
	subjects := []string{subject}
	route := tool.Source.Route
	for i := range route.Parameters {
		if p := &route.Parameters[i]; p.IsRequired() {
			subjects = append(subjects, stems.nouns(validValues(p))...)
		}
	}
	if subject == "" {
		subjects = append(subjects, stems.nouns(route.Name+" "+route.Description+" "+route.Returns)...)
	}
	return distinct(subjects)
}

func takesName(p cards.Parameter) bool { return isNameArgument(p.Name) }

// isNameArgument reports whether an argument is one by which a list finds things by name.
func isNameArgument(name string) bool {
	return slices.Contains([]string{"q", "query", "search", "term", "keyword", "name", "title", "email"}, strings.ToLower(name))
}

// addBest adds the finder that best suits the query.
func (ch *chooser) addBest(finders []int, shown *detail) {
	if len(finders) > 0 {
		ch.add(finders[highest(finders, ch.merit)], shown)
	}
}

// addNeeded adds what must be called before a tool. The last id of a path is the one most likely to be missing.
func (ch *chooser) addNeeded(tool int, isLeading bool) {
	source := ch.tools[tool].Source
	for _, name := range source.Card.ToolNames(source.Route.DependsOn) {
		if earlier, ok := ch.byName[name]; ok {
			ch.add(earlier, signed)
		}
	}
	for _, n := range slices.Backward(ch.profiles[tool].needs) {
		if !n.essential && (!ch.isRequest || !isLeading) {
			continue
		}
		shown := brief
		if isLeading && n.essential {
			shown = finding
		}
		searchers := ch.findersFor(tool, n.subject, ch.finders.searchers)
		ch.addBest(searchers, shown)
		if searchers == nil {
			ch.addBest(ch.findersFor(tool, n.subject, ch.finders.listers), shown)
		} else if ch.isRequest { // it may mean "the latest", which has no name
			ch.addBest(ch.findersFor(tool, n.subject, ch.finders.listers), brief)
		}
		if ch.isRequest && n.subject == "user" {
			ch.addBest(ch.finders.whoAmI, brief)
		}
	}
}

// findersFor returns the tools of the same API that find a subject, or a synonym of it.
// One at a path above the tool's own is surely right, so it is returned alone.
func (ch *chooser) findersFor(tool int, subject string, bySubject map[string][]int) []int {
	source := ch.tools[tool].Source
	subjects := []string{subject}
	if bySubject[subject] == nil || slices.Contains(vocabulary().synonyms[subject], ch.profiles[tool].subject) {
		subjects = append(subjects, vocabulary().synonyms[subject]...)
	}
	var found []int
	for _, subject := range subjects {
		for _, finder := range bySubject[subject] {
			other := ch.tools[finder].Source
			if finder == tool || other.Card.Config.BaseURL != source.Card.Config.BaseURL {
				continue
			}
			if rest, ok := strings.CutPrefix(source.Route.Path, other.Route.Path); ok && strings.HasPrefix(rest, "/{{") && !ch.has(selfWord) {
				return []int{finder}
			}
			found = append(found, finder)
		}
	}
	return found
}

// addLookup adds one more tool that turns a request's "my", or one of its names, into an id.
func (ch *chooser) addLookup() {
	if ch.has(selfWord) {
		ch.addBest(ch.finders.whoAmI, brief)
	}
	if ch.hasName || ch.unknown > 0 {
		ch.addBest(slices.DeleteFunc(slices.Clone(ch.finders.searches), ch.isChosen), brief)
	}
}

// addSubjectFinders adds a finder for each kind of thing that a request mentions, as in "the Spring milestone".
func (ch *chooser) addSubjectFinders() {
	for _, w := range ch.words {
		if w.kind != nounWord {
			continue
		}
		ch.addBest(ch.finders.searchers[w.term], brief)
		var listers []int
		for term := range ch.alternatives(w) {
			listers = append(listers, ch.finders.listers[term]...)
		}
		ch.addBest(listers, brief)
	}
}

// addFollowUps adds the tools that take an id which a chosen tool finds, and then those beside a chosen one.
// They serve a request in words that the catalogue does not have.
func (ch *chooser) addFollowUps() {
	found := map[string]bool{}
	for _, bySubject := range []map[string][]int{ch.finders.searchers, ch.finders.listers} {
		for subject, finders := range bySubject {
			found[subject] = found[subject] || slices.ContainsFunc(finders, ch.isChosen)
		}
	}
	folders := map[string]bool{}
	for _, c := range ch.choices {
		folders[ch.profiles[c.tool].folder] = true
	}
	for tool, p := range ch.profiles {
		if slices.ContainsFunc(p.needs, func(n need) bool { return found[n.subject] }) {
			ch.add(tool, brief)
		}
	}
	for tool, p := range ch.profiles {
		if p.folder != "" && folders[p.folder] {
			ch.add(tool, brief)
		}
	}
}

// merit prefers, among finders, one that shares words with the query and needs few ids of its own.
func (ch *chooser) merit(tool int) float32 {
	p := &ch.profiles[tool]
	merit := float32(2)
	for _, scores := range ch.scores {
		merit += scores[tool]
	}
	for _, n := range p.needs {
		if n.essential {
			merit *= 0.6
		}
	}
	if p.isOwn != ch.has(selfWord) {
		merit *= 0.6
	}
	return merit * (1 + ch.named[tool]) * ch.fit(p, reads)
}
