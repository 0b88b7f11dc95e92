package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These bound the work that one query can ask for.
const (
	maxWords   = 32
	maxClauses = 6
)

// How much a word of the query counts, beside an ordinary one.
const (
	synonymWeight = 0.6
	verbWeight    = 0.5
	nameWeight    = 0.35 // "Road Trip" is a playlist, and not about roads
	selfWeight    = 0.6
	commonWeight  = 0.1
)

// A query is what was asked, taken apart.
type query struct {
	words   []word
	clauses []clause
	terms   map[string]bool

	hasName   bool // it names a thing, so a tool must find that thing's id
	isOwn     bool // it speaks of the signed-in user
	isRequest bool // it is a person's request, as opposed to a few words for one tool

	isAllCommon bool // it has only common words, as "who is it" does
}

// A word is one term of the query.
type word struct {
	term   string
	weight float32
	clause int
}

// A clause asks for one thing.
type clause struct {
	wants action // 0 when it has no verb that tells
	nouns int
}

func (x index) parse(text string) *query {
	stems := stemmer{}
	q := &query{terms: termSet(text)}
	for _, tokens := range splitClauses(tokenize(text), stems) {
		q.addClause(tokens, x, stems)
	}
	q.isRequest = soundsLikeRequest(text, q)
	q.isAllCommon = !slices.ContainsFunc(stems.terms(text), func(term string) bool { return !isCommon(term) })
	return q
}

func (q *query) addClause(tokens []token, x index, stems stemmer) {
	var c clause
	var all []string
	for place, t := range tokens {
		for _, term := range stems.terms(t.text) {
			weight := float32(1)
			does := vocabulary().actions[term]
			switch {
			case t.isName:
				weight = nameWeight
				q.hasName = true
			case isCommon(term):
				weight = commonWeight
			case does != 0 && c.wants == 0 && c.nouns == 0:
				c.wants = does
				if vocabulary().generic[term] || does == reads {
					weight = verbWeight
				}
			case !x.knows(term):
				q.hasName = q.hasName || strings.ContainsFunc(term, unicode.IsLetter)
			default:
				c.nouns++
			}
			if place == 0 && isQuestionTerm(term) {
				c.wants = reads
			}
			if !t.isName {
				all = append(all, term)
			}
			q.addWord(term, weight, x)
		}
	}
	if mentionsSelf(all) {
		q.isOwn = true
		q.addWord(selfTerm, selfWeight, x)
	}
	if c.wants == 0 && len(q.clauses) > 0 && c.nouns < 3 {
		c.wants = q.clauses[len(q.clauses)-1].wants // as in "list issues, pull requests"
	}
	q.clauses = append(q.clauses, c)
}

func (q *query) addWord(term string, weight float32, x index) {
	w := word{term: term, weight: weight, clause: len(q.clauses)}
	if len(q.words) < maxWords && x.knows(term) && !slices.Contains(q.words, w) {
		q.words = append(q.words, w)
	}
}

// knows reports whether any tool has the term or a synonym of it.
func (x index) knows(term string) bool {
	isIndexed := func(term string) bool { return len(x[term]) > 0 }
	return isIndexed(term) || slices.ContainsFunc(vocabulary().synonyms[term], isIndexed)
}

func isQuestionTerm(term string) bool {
	return slices.Contains([]string{"~who", "~what", "~which", "~when", "~where", "~how", "~why", "~is", "~are", "~does", "~did", "~do"}, term)
}

// soundsLikeRequest looks for two signs of a person's sentence. A model's keywords seldom have more than one.
func soundsLikeRequest(text string, q *query) bool {
	words := strings.Fields(text)
	if len(words) < 3 {
		return false
	}
	signs := 0
	for _, sign := range []bool{
		q.hasName,
		q.terms["~my"] || q.terms["~me"] || q.terms["~i"],
		q.terms["~the"],
		isQuestionTerm(last(stemmer{}.terms(words[0]))),
		isCapitalized(words[0]),
		strings.ContainsAny(words[len(words)-1], ".?!"),
		len(words) > 8*len(q.clauses),
	} {
		if sign {
			signs++
		}
	}
	return signs >= 2
}

// A token is a word as it was typed.
type token struct {
	text       string
	isName     bool // it is quoted, or has a capital in the middle of a sentence
	endsClause bool
}

func tokenize(text string) []token {
	var tokens []token
	isQuoted := false
	startsSentence := true
	for typed := range strings.FieldsSeq(strings.ReplaceAll(text, ",", ", ")) {
		bare := strings.TrimRight(typed, ",;.?!")
		isQuoted = isQuoted || strings.IndexAny(bare, `"'“‘`) == 0
		tokens = append(tokens, token{
			text:       typed,
			isName:     isQuoted || !startsSentence && isCapitalized(bare),
			endsClause: bare != typed,
		})
		isQuoted = isQuoted && strings.TrimRight(bare, `"'”’`) == bare
		startsSentence = strings.ContainsAny(typed[len(bare):], ".?!")
	}
	return tokens
}

// isCapitalized is false for "I" and for an acronym such as "SSH".
func isCapitalized(word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	second, _ := utf8.DecodeRuneInString(word[size:])
	return unicode.IsUpper(first) && unicode.IsLower(second)
}

// splitClauses cuts at punctuation, and at "and" or "then" unless a lone word follows, as in "by label and state".
func splitClauses(tokens []token, stems stemmer) [][]token {
	var clauses [][]token
	var current []token
	flush := func() {
		if len(clauses) > 0 && (len(clauses) == maxClauses || !standsAlone(current, stems)) {
			clauses[len(clauses)-1] = append(clauses[len(clauses)-1], current...)
		} else if len(current) > 0 {
			clauses = append(clauses, current)
		}
		current = nil
	}
	for _, t := range tokens {
		isJoint := t.text == "and" || t.text == "then"
		if !isJoint {
			current = append(current, t)
		}
		if isJoint || t.endsClause {
			flush()
		}
	}
	flush()
	return clauses
}

func standsAlone(tokens []token, stems stemmer) bool {
	terms := 0
	for _, t := range tokens {
		if !t.isName {
			terms += len(stems.terms(t.text))
		}
	}
	return terms >= 2
}
