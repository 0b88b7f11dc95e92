package search

import (
	"slices"
	"strings"
)

const (
	closeBehind   = 0.7 // a match with this part of the best one's score gets a signature
	worthNaming   = 0.4 // for keywords, a match below this part is left out
	maxSignatures = 2   // beside those of each clause's best and of what finds the best's ids
	maxFollowed   = 5   // how many of a request's matches bring the tools that find their ids
)

// A choice is a tool to show, and how much to say of it.
type choice struct {
	tool   int
	detail *detail
	isWeak bool
}

// A chooser puts the matches of a query, and the tools that they need, in the order in which they are shown.
type chooser struct {
	*Catalog
	*scorer
	choices []choice
}

func (c *Catalog) choose(q *query) []choice {
	ch := &chooser{Catalog: c, scorer: newScorer(c, q)}
	byClause := make([][]match, len(q.clauses))
	for i := range byClause {
		byClause[i] = ch.matches(i)
	}
	if q.isOwn && !slices.ContainsFunc(q.clauses, func(c clause) bool { return c.nouns > 0 }) && !q.hasName {
		ch.addWhoAmI(best)
	}
	signatures := 0
	for place := range maxCandidates {
		round := matchesAt(byClause, place)
		for _, m := range round {
			shown := brief
			if place == 0 {
				shown = leading
			} else if m.closeness >= closeBehind && signatures < maxSignatures && place <= maxSignatures {
				shown = signed
				signatures++
			}
			ch.add(choice{tool: m.tool, detail: shown, isWeak: m.closeness < worthNaming})
		}
		if place == 0 || q.isRequest && place < maxFollowed {
			for _, m := range round {
				ch.addNeeded(m.tool, place == 0)
			}
		}
		if place == 1 && q.isRequest {
			ch.addLookups()
		}
	}
	if len(ch.choices) > 0 {
		ch.choices[0].detail = best
	}
	return ch.choices
}

// matchesAt returns each clause's match at one place.
func matchesAt(byClause [][]match, place int) []match {
	var round []match
	for _, matches := range byClause {
		if place < len(matches) {
			round = append(round, matches[place])
		}
	}
	return round
}

func (ch *chooser) add(c choice) {
	if !slices.ContainsFunc(ch.choices, func(earlier choice) bool { return earlier.tool == c.tool }) {
		ch.choices = append(ch.choices, c)
	}
}

// addNeeded adds what must be called before a tool.
func (ch *chooser) addNeeded(tool int, isLeading bool) {
	shown := brief
	if isLeading && ch.isRequest {
		shown = signed
	}
	source := ch.tools[tool].Source
	for _, name := range source.Card.ToolNames(source.Route.DependsOn) {
		if earlier, ok := ch.byName[name]; ok {
			ch.add(choice{tool: earlier, detail: signed})
		}
	}
	for _, n := range slices.Backward(ch.Catalog.profiles[tool].needs) {
		if !n.essential && !(ch.isRequest && isLeading) {
			continue
		}
		found := false
		if !ch.isRequest || ch.hasName {
			found = ch.addBest(ch.searchers[n.subject], tool, shown)
		}
		if !found || ch.isRequest {
			ch.addBest(ch.listers[n.subject], tool, brief)
		}
	}
}

// addLookups adds the tools that turn a request's names, and its "my", into ids.
func (ch *chooser) addLookups() {
	if ch.isOwn {
		ch.addWhoAmI(brief)
	}
	if !ch.hasName {
		return
	}
	const most = 4
	remaining := slices.Clone(ch.searchers[anySubject])
	for range min(most, len(remaining)) {
		at := highest(remaining, ch.merit)
		ch.add(choice{tool: remaining[at], detail: brief})
		remaining = slices.Delete(remaining, at, at+1)
	}
}

func (ch *chooser) addWhoAmI(shown *detail) {
	if len(ch.whoAmI) > 0 {
		ch.add(choice{tool: ch.whoAmI[highest(ch.whoAmI, ch.merit)], detail: shown})
	}
}

// addBest adds the finder that best suits the query and the tool that needs it.
func (ch *chooser) addBest(finders []int, needer int, shown *detail) bool {
	finders = slices.DeleteFunc(slices.Clone(finders), func(tool int) bool {
		return tool == needer || ch.tools[tool].Source.Card.Name != ch.tools[needer].Source.Card.Name
	})
	if len(finders) == 0 {
		return false
	}
	neederPath := ch.tools[needer].Source.Route.Path
	at := highest(finders, func(tool int) float32 {
		if strings.HasPrefix(neederPath, ch.tools[tool].Source.Route.Path+"/") {
			return 3 * ch.merit(tool)
		}
		return ch.merit(tool)
	})
	ch.add(choice{tool: finders[at], detail: shown})
	return true
}

// merit prefers, among finders, one that shares words with the query and needs few ids of its own.
func (ch *chooser) merit(tool int) float32 {
	p := &ch.Catalog.profiles[tool]
	merit := float32(2)
	for i := range ch.words {
		merit += ch.scores[i][tool]
	}
	for _, n := range p.needs {
		if n.essential {
			merit *= 0.6
		}
	}
	if p.isOwn != ch.isOwn {
		merit *= 0.6
	}
	return merit * (1 + ch.named[tool]) * ch.fit(p, reads)
}
