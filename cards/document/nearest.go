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

// IsTypoOf reports whether word is one of the known words, or a few keystrokes away from one.
func IsTypoOf(word string, known ...string) bool {
	typed := Fold(word)
	return len(typed) < 100 && slices.ContainsFunc(known, func(candidate string) bool {
		return levenshtein.ComputeDistance(typed, Fold(candidate)) <= 1+len(typed)/4
	})
}

// Suggest returns the known word that was probably meant by word, or "".
func Suggest(word string, known []string) string {
	nearest := Nearest(word, known)
	if len(nearest) > 0 && IsTypoOf(word, nearest[0]) {
		return nearest[0]
	}
	typed := Fold(word)
	for _, candidate := range nearest {
		folded := Fold(candidate)
		if len(typed) > 2 && (strings.HasPrefix(folded, typed) || strings.HasSuffix(folded, typed)) {
			return candidate
		}
	}
	return ""
}
