package search

import (
	"maps"
	"slices"
)

const (
	maxCandidates = 100  // for one clause
	contextWeight = 0.3  // of the words of the other clauses
	coveredWeight = 0.75 // of a word, once a better match has answered it
)

// A match is a tool that answers a clause.
type match struct {
	tool      int
	closeness float32 // its score as a part of the clause's best
}

// A scorer holds what each word of a query is worth to each tool.
type scorer struct {
	*query
	profiles []profile
	scores   [][]float32 // by word, then by tool
	named    []float32   // by tool: how much of its name the query holds
}

func newScorer(c *Catalog, q *query) *scorer {
	s := &scorer{query: q, profiles: c.profiles, named: make([]float32, len(c.tools))}
	shares := map[string]float32{}
	for _, w := range q.words {
		scores := make([]float32, len(c.tools))
		for _, alike := range alternatives(w) {
			for _, p := range c.index[alike.term] {
				scores[p.tool] = max(scores[p.tool], alike.weight*p.score)
			}
			shares[alike.term] = max(shares[alike.term], alike.weight)
		}
		s.scores = append(s.scores, scores)
	}
	for _, term := range slices.Sorted(maps.Keys(shares)) { // in one order, as sums of floats depend on it
		for _, p := range c.index[term] {
			s.named[p.tool] += shares[term] * p.nameShare
		}
	}
	return s
}

// alternatives returns the word and its synonyms. A name has none.
func alternatives(w word) []word {
	all := []word{w}
	if w.weight == nameWeight {
		return all
	}
	for _, term := range vocabulary().synonyms[w.term] {
		all = append(all, word{term: term, weight: w.weight * synonymWeight})
	}
	return all
}

// score is 0 for a tool that shares only common words with a query that has others.
func (s *scorer) score(tool int, wants action, weights []float32) float32 {
	var telling, common float32
	for i, w := range s.words {
		if w.weight == commonWeight {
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

// fit says how well what a tool does suits what a clause wants.
func (s *scorer) fit(p *profile, wants action) float32 {
	fit := float32(1)
	switch {
	case wants&p.does != 0:
	case p.does == deletes:
		fit = 0.45
	case wants == 0 && p.does == reads:
	case wants == 0:
		fit = 0.9
	case wants == reads:
		fit = 0.4
	case p.does == reads && s.isRequest: // a change often starts with a look
		fit = 0.75
	default:
		fit = 0.55
	}
	if p.deprecated {
		fit *= 0.5
	}
	return fit
}

// matches returns the tools that answer a clause, the best first.
// Each one takes weight from the words that it answers, so that the next may answer the others.
func (s *scorer) matches(clause int) []match {
	wants := s.clauses[clause].wants
	weights := make([]float32, len(s.words))
	for i, w := range s.words {
		weights[i] = contextWeight
		if w.clause == clause {
			weights[i] = 1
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
		matches = append(matches, match{tool: tool, closeness: score / best})
		s.cover(tool, weights)
	}
	return matches
}

// cover lowers the weight of each word by how much the tool's score rests on it.
func (s *scorer) cover(tool int, weights []float32) {
	var strongest float32
	for i := range s.words {
		strongest = max(strongest, s.scores[i][tool])
	}
	for i := range s.words {
		weights[i] *= 1 - (1-coveredWeight)*s.scores[i][tool]/strongest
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
