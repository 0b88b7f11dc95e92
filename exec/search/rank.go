package search

import (
	"iter"
	"slices"
)

const (
	maxCandidates = 60 // for one clause
	synonymWeight = 0.6
	contextWeight = 0.3  // of the words of a request's other clauses
	tieWeight     = 0.05 // the same among keywords, where each clause names a tool of its own
	coveredWeight = 0.4  // of a word that many better matches have answered
	coverRate     = 0.4  // how much of the way there one match takes it
)

// A match is a tool that answers a clause.
type match struct {
	tool      int
	closeness float32 // its score as a part of the clause's best
	isFresh   bool    // its subject is a word of the clause that no better match answers
}

// A scorer holds what each word of a query is worth to each tool.
type scorer struct {
	*Catalog
	*query
	scores [][]float32 // by word, then by tool
	named  []float32   // by tool: how much of its name the query holds
}

func newScorer(c *Catalog, q *query) *scorer {
	s := &scorer{Catalog: c, query: q, named: make([]float32, len(c.tools))}
	counted := map[string]float32{} // by term, so that a repeated word does not count twice in a name
	for _, w := range q.words {
		scores := make([]float32, len(c.tools))
		for term, weight := range s.alternatives(w) {
			gain := max(0, weight-counted[term])
			counted[term] += gain
			for _, p := range c.index[term] {
				scores[p.tool] = max(scores[p.tool], weight*p.score)
				s.named[p.tool] += gain * p.nameShare
			}
		}
		s.scores = append(s.scores, scores)
	}
	return s
}

// alternatives yields the word and its synonyms, each with its weight.
func (s *scorer) alternatives(w word) iter.Seq2[string, float32] {
	return func(yield func(string, float32) bool) {
		weight := wordWeights[w.kind]
		if !yield(w.term, weight) || w.kind == nameWord {
			return
		}
		weight *= synonymWeight
		if s.finders.listers[w.term] != nil { // the API's own word for a thing means that thing
			weight *= synonymWeight
		}
		for _, term := range vocabulary().synonyms[w.term] {
			if !yield(term, weight) {
				return
			}
		}
	}
}

// score is 0 for a tool that shares only common words with a query that has others.
func (s *scorer) score(tool int, wants action, weights []float32) float32 {
	var telling, common float32
	for i, w := range s.words {
		if w.kind == commonWord {
			common += weights[i] * s.scores[i][tool]
		} else {
			telling += weights[i] * s.scores[i][tool]
		}
	}
	if telling == 0 && !s.isAllCommon {
		return 0
	}
	return (telling + common) * (1 + s.named[tool]) * s.fit(&s.profiles[tool], wants)
}

// fit says how well what a tool does suits what a clause wants, from 0 to 1.
func (s *scorer) fit(p *profile, wants action) float32 {
	fit := actionFit(p.does, wants, s.isRequest)
	if p.does == reads && !p.lists && (s.saysList || wants == 0) {
		fit *= 0.8
	}
	if p.deprecated {
		fit *= 0.5
	}
	if !s.isRequest {
		fit *= s.keywordFit(p)
	}
	return fit
}

// keywordFit takes keywords at their word, as they were written with one tool in mind.
func (s *scorer) keywordFit(p *profile) float32 {
	fit := float32(1)
	if s.object != "" && p.subject != s.object {
		fit *= 0.8
	}
	if s.isSingular && p.givesList || s.saysSearch && !p.searches {
		fit *= 0.8
	}
	if slices.ContainsFunc(p.needs, func(n need) bool { return n.essential && !s.terms[n.subject] }) {
		fit *= 0.85
	}
	return fit
}

func actionFit(does, wants action, isRequest bool) float32 {
	switch {
	case does&wants != 0, does == reads && wants == 0:
		return 1
	case wants == reads, does == deletes:
		return 0.4
	case wants == 0:
		return 0.8
	case does == reads && isRequest: // a change often starts with a look
		return 0.75
	}
	return 0.55
}

// matches returns the tools that answer a clause, the best first.
// Each one takes weight from the words that it answers, so that the next may answer the others.
func (s *scorer) matches(clause int) []match {
	wants := s.wants[clause]
	weights := make([]float32, len(s.words))
	for i, w := range s.words {
		switch {
		case w.clause == clause:
			weights[i] = 1
		case s.isRequest:
			weights[i] = contextWeight
		default:
			weights[i] = tieWeight
		}
	}
	candidates := s.candidates(wants, weights)
	full := slices.Clone(weights)
	var matches []match
	var best float32
	for len(candidates) > 0 {
		at := highest(candidates, func(tool int) float32 { return s.score(tool, wants, weights) })
		tool := candidates[at]
		candidates = slices.Delete(candidates, at, at+1)
		score := s.score(tool, wants, full)
		best = max(best, score)
		matches = append(matches, match{tool: tool, closeness: score / best, isFresh: s.isFresh(tool, clause, matches)})
		s.cover(tool, weights, full)
	}
	return matches
}

// isFresh finds the second thing in a clause such as "create file pull request".
func (s *scorer) isFresh(tool, clause int, better []match) bool {
	at := slices.Index(s.words, word{term: s.profiles[tool].subject, kind: nounWord, clause: clause})
	return at >= 0 && !slices.ContainsFunc(better, func(m match) bool { return s.scores[at][m.tool] > 0.4*s.scores[at][tool] })
}

// cover lowers the weight of each word by how much the tool's score rests on it.
func (s *scorer) cover(tool int, weights, full []float32) {
	var strongest float32
	for i := range s.words {
		strongest = max(strongest, s.scores[i][tool])
	}
	for i := range s.words {
		weights[i] -= coverRate * (weights[i] - coveredWeight*full[i]) * s.scores[i][tool] / strongest
	}
}

// candidates returns the tools that score highest. Those that score the same keep their order.
func (s *scorer) candidates(wants action, weights []float32) []int {
	var top []int
	scores := make([]float32, len(s.profiles))
	for tool := range scores {
		scores[tool] = s.score(tool, wants, weights)
		place := len(top)
		for place > 0 && scores[top[place-1]] < scores[tool] {
			place--
		}
		if scores[tool] > 0 && place < maxCandidates {
			top = slices.Insert(top[:min(len(top), maxCandidates-1)], place, tool)
		}
	}
	return top
}

// highest returns the position of the first tool that scores highest.
func highest(tools []int, score func(tool int) float32) int {
	at := 0
	var best float32
	for i, tool := range tools {
		if value := score(tool); value > best {
			at = i
			best = value
		}
	}
	return at
}
