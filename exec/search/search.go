// Package search ranks tools for a plain-language request, with BM25.
package search

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// Document is the text of one tool.
type Document struct {
	Name, Description, WhenToUse, Parameters string
}

// BM25's usual constants.
const (
	saturation    = 1.2  // k1: how soon repeating a word stops helping
	lengthPenalty = 0.75 // b: how much less a word counts in a long field
)

type field struct {
	text   func(Document) string
	weight float64
}

// Parameters count least: most tools of one API share them.
var fields = [...]field{
	{func(d Document) string { return d.Name }, 2},
	{func(d Document) string { return d.Description }, 1},
	{func(d Document) string { return d.WhenToUse }, 1},
	{func(d Document) string { return d.Parameters }, 0.3},
}

// Index finds documents. It never changes, so it is safe for concurrent use.
type Index struct {
	size     int
	postings map[string][]posting
}

// A posting is what one term adds to the score of one document.
type posting struct {
	document int32
	score    float32
}

// New indexes the documents.
func New(docs []Document) *Index {
	stems := stemmer{}
	terms := make([][len(fields)][]string, len(docs))
	var total, filled [len(fields)]float64
	for d, doc := range docs {
		for f, field := range fields {
			terms[d][f] = stems.terms(field.text(doc))
			total[f] += float64(len(terms[d][f]))
			filled[f] += float64(min(len(terms[d][f]), 1))
		}
	}

	index := &Index{size: len(docs), postings: map[string][]posting{}}
	for d := range docs {
		for f, field := range fields {
			// Each field is measured against its own kind (BM25F), so many parameters do not drown a name.
			relativeLength := float64(len(terms[d][f])) * filled[f] / total[f]
			for _, term := range terms[d][f] {
				index.count(term, d, field.weight/(1-lengthPenalty+lengthPenalty*relativeLength))
			}
		}
	}
	index.score()
	return index
}

func (x *Index) count(term string, document int, weight float64) {
	list := x.postings[term]
	if len(list) == 0 || list[len(list)-1].document != int32(document) {
		list = append(list, posting{document: int32(document)})
		x.postings[term] = list
	}
	list[len(list)-1].score += float32(weight)
}

// score turns each posting's weighted count into its score, which leaves only additions to a search.
func (x *Index) score() {
	for _, list := range x.postings {
		holders := float64(len(list))
		rarity := float32(math.Log(1 + (float64(x.size)-holders+0.5)/(holders+0.5)))
		for i, p := range list {
			list[i].score = rarity * p.score / (saturation + p.score)
		}
	}
}

// Find returns the positions of at most limit documents that share a word with the query, the best first.
// Documents that match equally well keep their order.
func (x *Index) Find(query string, limit int) []int {
	scores := make([]float32, x.size)
	weights := queryWeights(query)
	for _, term := range slices.Sorted(maps.Keys(weights)) { // in one order, as sums of floats depend on it
		weight := weights[term]
		for _, p := range x.postings[term] {
			scores[p.document] += weight * p.score
		}
	}
	return best(scores, limit)
}

// queryWeights returns the terms to look up. Those that the query only implies count for less than its own words.
func queryWeights(query string) map[string]float32 {
	const implied = 0.5
	weights := map[string]float32{}
	for _, term := range (stemmer{}).terms(query) {
		// A verb shares its weight with its action, so the same verb earns the whole and a synonym half.
		if strings.HasPrefix(term, actionMark) || actionOf(term) != "" {
			weights[term] = implied
			continue
		}
		weights[term] = 1
		for _, short := range abbreviations(term) {
			weights[short] = max(weights[short], implied)
		}
	}
	return weights
}

func best(scores []float32, limit int) []int {
	var top []int
	for document, score := range scores {
		place := len(top)
		for place > 0 && scores[top[place-1]] < score {
			place--
		}
		if score > 0 && place < limit {
			top = slices.Insert(top[:min(len(top), limit-1)], place, document)
		}
	}
	return top
}
