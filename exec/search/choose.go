package search

import "slices"

const (
	closeBehind   = 0.75 // a match with this part of the best one's score gets a signature
	worthNaming   = 0.45 // for keywords, a match below this part is left out
	maxSignatures = 2    // after the first; the best of each clause gets one anyway
	maxNames      = 3    // for keywords, how many tools get only a name and summary
	maxFollowed   = 8    // how many matches of a request's clause bring the tools that find their ids
	minTools      = 3    // even of weak matches, in case the best is wrong
	maxTools      = 100
)

// A choice is a tool to show, and how much to say of it.
type choice struct {
	tool   int
	detail *detail
}

// A chooser puts a query's matches, and the tools that they need, in the order in which they are shown.
type chooser struct {
	*scorer
	choices    []choice
	chosen     []bool // by tool
	signatures int    // how many were added as leading or signed
	names      int    // how many were added as brief
	isShort    bool
}

// choose takes each clause's best match, then each one's second, and so on. Unless hasLimit, keywords get only a few.
func (c *Catalog) choose(q *query, hasLimit bool) []choice {
	ch := &chooser{scorer: newScorer(c, q), chosen: make([]bool, len(c.tools)), isShort: !q.isRequest && !hasLimit}
	byClause := make([][]match, len(q.wants))
	for i := range byClause {
		byClause[i] = ch.matches(i)
	}
	if q.asksWhoAmI() {
		ch.addBest(c.finders.whoAmI, best)
	}
	isAnswered := len(ch.choices) > 0
	for place := range maxCandidates {
		round := matchesAt(byClause, place)
		for _, m := range round {
			ch.addMatch(m, place, isAnswered)
		}
		if !isAnswered {
			ch.addFinders(round, place)
		}
	}
	if q.isRequest {
		ch.addFollowUps()
	}
	if len(ch.choices) > 0 {
		ch.choices[0].detail = best
	}
	return ch.choices
}

// addMatch decides how much to say of a match. Once the query isAnswered, the rest get only a name.
func (ch *chooser) addMatch(m match, place int, isAnswered bool) {
	isWorthNaming := m.closeness >= worthNaming
	leads := place == 0 || m.isFresh && isWorthNaming && !ch.isRequest
	isClose := m.closeness >= closeBehind && place <= maxSignatures && ch.signatures <= maxSignatures
	switch {
	case leads && !isAnswered:
		ch.add(m.tool, leading)
	case isClose && !isAnswered:
		ch.add(m.tool, signed)
	case !ch.isShort, len(ch.choices) < minTools, isWorthNaming && ch.names < maxNames:
		ch.add(m.tool, brief)
	}
}

// addFinders follows one round of matches. For keywords only the first round gets finders.
func (ch *chooser) addFinders(round []match, place int) {
	if place >= maxFollowed || place > 0 && !ch.isRequest {
		return
	}
	for _, m := range round {
		ch.addNeeded(m.tool, place == 0)
	}
	if place > 0 {
		ch.addLookup()
	}
	if place == maxSignatures {
		ch.addSubjectFinders()
	}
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

func (ch *chooser) isChosen(tool int) bool { return ch.chosen[tool] }

// add adds a tool, or says more of one that is there.
func (ch *chooser) add(tool int, shown *detail) {
	if ch.isChosen(tool) {
		at := slices.IndexFunc(ch.choices, func(c choice) bool { return c.tool == tool })
		if shown.saysMoreThan(ch.choices[at].detail) {
			ch.choices[at].detail = shown
		}
		return
	}
	if len(ch.choices) == maxTools {
		return
	}
	ch.choices = append(ch.choices, choice{tool: tool, detail: shown})
	ch.chosen[tool] = true
	switch shown {
	case leading, signed:
		ch.signatures++
	case brief:
		ch.names++
	}
}
