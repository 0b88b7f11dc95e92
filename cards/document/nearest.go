package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known words, those most like word first.
func Nearest(word string, known []string) []string {
	word = Fold(word[:min(len(word), 100)]) // a huge word would cost its length for every known one
	distances := make(map[string]int, len(known))
	for _, candidate := range known {
		distances[candidate] = levenshtein.ComputeDistance(word, Fold(candidate))
	}
	return slices.SortedStableFunc(slices.Values(known), func(a, b string) int { return cmp.Compare(distances[a], distances[b]) })
}

// Suggest returns the known word that word is probably a slip for, or "".
func Suggest(word string, known []string) string {
	nearest, typed := Nearest(word, known), Fold(word)
	if len(nearest) > 0 && len(typed) < 100 && levenshtein.ComputeDistance(typed, Fold(nearest[0])) <= 1+len(typed)/4 {
		return nearest[0]
	}
	for _, candidate := range nearest {
		if folded := Fold(candidate); len(typed) > 2 && (strings.HasPrefix(folded, typed) || strings.HasSuffix(folded, typed)) {
			return candidate
		}
	}
	return ""
}
