package draft

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/credential"
)

const (
	maxNameLength = 64 // of a parameter
	// maxToolNameLength is the longest name that every client takes. Cursor drops a tool whose name is longer.
	maxToolNameLength = 49
)

// FitName returns a route's name, short enough for every client once the set's prefix is before it.
// A long name keeps its first word and its last ones, and ends in a hash, so it is the same in every import.
func (s *Set) FitName(name string) string {
	const leastRoom = 16 // under a very long prefix, names that can be read matter more
	room := maxToolNameLength
	if prefix := cards.ToolName(s.prefix); prefix != "" {
		room = max(room-len(prefix+"_"), leastRoom)
	}
	if len(name) <= room {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	hash := fmt.Sprintf("_%x", sum[:2])
	room -= len(hash)
	first, rest, _ := strings.Cut(name, "_")
	for len(first+"_")+len(rest) > room && strings.Contains(rest, "_") {
		_, rest, _ = strings.Cut(rest, "_")
	}
	short := first + "_" + rest
	return strings.TrimRight(short[:min(len(short), room)], "_") + hash
}

// SnakeCase returns getPetByID as get_pet_by_id.
// It keeps every word, however long the result.
func SnakeCase(name string) string {
	var parts []string
	for _, word := range credential.Words(name) {
		if part := cards.ToolName(word); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "_")
}

// routeName returns a name as the loader spells it. One that is already so is kept whole, for FitName to shorten.
func routeName(name string) string {
	if name == SnakeCase(name) {
		return name
	}
	return cards.ToolName(name)
}

// SafeName returns a parameter name that every client accepts: filter[name] gives filter_name.
func SafeName(key string) string {
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(key))
	name := strings.Join(strings.FieldsFunc(comparisons(unaccented), func(r rune) bool { return !isWordCharacter(r) && r != '.' }), "_")
	name = strings.TrimLeft(name, ".-")
	return cmp.Or(name[:min(len(name), maxNameLength)], "value")
}

// comparisons keeps DateSent< and DateSent> apart by their meaning, where a number would hide it.
func comparisons(key string) string {
	for _, pair := range [][2]string{{"<=", "_lte"}, {">=", "_gte"}, {"<", "_lt"}, {">", "_gt"}} {
		if stem, ok := strings.CutSuffix(key, pair[0]); ok {
			return stem + pair[1]
		}
	}
	return key
}

func isWordCharacter(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-'
}
