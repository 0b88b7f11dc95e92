package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// maxWords bounds the work that one query can ask for.
const maxWords = 32

// A wordKind is the part that a word plays in a query.
type wordKind int

const (
	nounWord   wordKind = iota
	verbWord            // a verb that any tool might have, such as "get"
	nameWord            // "Road Trip" is a playlist, and not about roads
	selfWord            // "my", "the current user"
	commonWord          // "the", "of"
)

var wordWeights = [...]float32{nounWord: 1, verbWord: 0.5, nameWord: 0.35, selfWord: 0.6, commonWord: 0.1}

// A query is what was asked, taken apart.
type query struct {
	words  []word   // those that the catalogue knows
	wants  []action // by clause; 0 when no verb tells
	terms  map[string]bool
	object string // the term before its first preposition: "label" in "add a label to an issue"

	hasName bool // it holds a name, so a tool must find that thing's id
	unknown int  // how many of its words no tool has; they may be names too

	saysList, saysSearch bool
	isSingular           bool // it asks for one thing
	isAllCommon          bool // it has only common words, as "who is it" does
	isRequest            bool // it is a person's request, as opposed to keywords for one tool
}

// A word is one term of the query.
type word struct {
	term   string
	kind   wordKind
	clause int
}

func (c *Catalog) parse(text string) *query {
	stems := stemmer{}
	terms := stems.terms(text)
	q := &query{
		terms:       setOf(terms),
		object:      beforePreposition(terms),
		saysList:    slices.Contains(terms, "list"),
		saysSearch:  slices.ContainsFunc(terms, isSearchTerm),
		isAllCommon: !slices.ContainsFunc(terms, func(term string) bool { return !isCommon(term) }),
	}
	tokens := tokenize(text, stems)
	hasPlural := slices.ContainsFunc(tokens, func(t token) bool { return t.isPlural })
	q.isSingular = !hasPlural && !q.saysList && !q.saysSearch
	isSubject := func(term string) bool { return c.finders.listers[term] != nil }
	for _, clause := range splitClauses(tokens, isSubject) {
		q.addClause(clause, c)
	}
	q.isRequest = !q.asksWhoAmI() && q.soundsLikeRequest(strings.Fields(text))
	return q
}

func beforePreposition(terms []string) string {
	for i, term := range terms {
		if i > 1 && slices.Contains([]string{"~with", "~by", "~in", "~of", "~on", "~for", "~to", "~from"}, term) {
			return terms[i-1]
		}
	}
	return ""
}

func (q *query) addClause(tokens []token, c *Catalog) {
	x := c.index
	var wants action
	var plain []string // the terms that are not names
	hasNoun := false
	for _, t := range tokens {
		isUnknown := false
		for _, term := range t.terms {
			kind := nounWord
			does := vocabulary().actions[term]
			isVerb := does != 0 && wants == 0 && !hasNoun && (!t.isPlural || len(tokens) > 1)
			switch {
			case t.isName:
				kind = nameWord
				q.hasName = true
			case isCommon(term):
				kind = commonWord
			case isVerb:
				wants = does
				if does == reads || vocabulary().generic[term] {
					kind = verbWord
				}
			case x.knows(term):
				hasNoun = true
			case strings.ContainsFunc(term, unicode.IsLetter):
				isUnknown = true
				term = x.abbreviation(term)
			}
			q.addWord(term, kind, x)
			if !t.isName {
				plain = append(plain, term)
			}
		}
		if isUnknown {
			q.unknown++
		}
	}
	if mentionsSelf(plain) {
		q.addWord(selfTerm, selfWord, x)
	}
	wants = cmp.Or(c.openingAction(plain), wants)
	if wants == 0 && len(q.wants) > 0 && len(plain) <= 2 {
		wants = q.wants[len(q.wants)-1] // as in "list issues, pull requests"
	}
	q.wants = append(q.wants, wants)
}

// openingAction returns what a clause wants by how it opens, or 0 if that is left to its verb.
func (c *Catalog) openingAction(terms []string) action {
	if len(terms) < 2 {
		return 0
	}
	if isQuestionTerm(terms[0]) || terms[1] == "~me" && vocabulary().actions[terms[0]] == 0 { // "give me"
		return reads
	}
	if vocabulary().actions[terms[0]] != 0 || isCommon(terms[0]) {
		return 0
	}
	var implied action
	switch terms[1] {
	case "~a", "~an", "~on": // "open a ticket", "comment on it"
		implied = creates
	case "~the", "~my":
		implied = creates | updates
	}
	return cmp.Or(c.ownVerbs[terms[0]], implied)
}

func (q *query) addWord(term string, kind wordKind, x index) {
	w := word{term: term, kind: kind, clause: len(q.wants)}
	room := maxWords
	if kind == commonWord {
		room /= 2 // they must not crowd out the end of a long request
	}
	if len(q.words) < room && x.knows(term) && !slices.Contains(q.words, w) {
		q.words = append(q.words, w)
	}
}

func (q *query) has(kind wordKind) bool {
	return slices.ContainsFunc(q.words, func(w word) bool { return w.kind == kind })
}

// asksWhoAmI reports whether the query is about the signed-in user and nothing else.
func (q *query) asksWhoAmI() bool {
	isOther := func(w word) bool {
		return w.kind == nounWord && !isSelfSubject(w.term) && !slices.Contains([]string{"current", "authent", "sign", "log"}, w.term)
	}
	return q.has(selfWord) && !q.hasName && q.unknown == 0 && !slices.ContainsFunc(q.words, isOther)
}

func isQuestionTerm(term string) bool {
	return slices.Contains([]string{"~who", "~what", "~which", "~when", "~where", "~how", "~why", "~is", "~are", "~does", "~did", "~do"}, term)
}

// soundsLikeRequest adds up the signs of a person's sentence, of which a model's keywords show few.
func (q *query) soundsLikeRequest(typed []string) bool {
	if len(typed) < 2 {
		return false
	}
	signs := []struct {
		shows  bool
		points int
	}{
		{q.hasName, 2},
		{q.terms["~my"] || q.terms["~me"] || q.terms["~i"], 2},
		{isQuestionTerm(stem(strings.ToLower(typed[0]))), 2},
		{q.unknown > 0, 1},
		{q.unknown > 1, 1},
		{q.terms["~the"], 1},
		{isCapitalized(typed[0]), 1},
		{strings.IndexAny(last(typed), ".?!") == len(last(typed))-1, 1},
		{len(typed) >= 7, 1},
		{len(typed) >= 10*len(q.wants), 1},
	}
	points := 0
	for _, sign := range signs {
		if sign.shows {
			points += sign.points
		}
	}
	return points >= 3
}
