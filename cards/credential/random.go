package credential

import (
	"strings"
	"unicode"

	"github.com/hookcard/hookcard/cards/lazyregexp"
)

const (
	minRandomLength = 12
	minRandomBreaks = 4
	minHexLength    = 16
)

var uuid = lazyregexp.New(`[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)

// LooksRandom reports whether a value looks generated, as a key does: a good part of it jumbles letters and digits,
// or capitals and small letters. Words, numbers, dates, project keys and UUIDs do not.
func LooksRandom(value string) bool {
	if len(value) < minRandomLength {
		return false
	}
	if strings.Count(value, "-") >= 4 {
		value = uuid().ReplaceAllString(value, "-")
	}
	var length, jumbledLength, breaks int
	for run := range strings.FieldsFuncSeq(value, func(r rune) bool { return !isLetter(r) && !isDigit(r) }) {
		length += len(run)
		count := countBreaks(run)
		if count > 0 && len(run) >= minHexLength && strings.Trim(run, "0123456789abcdefABCDEF") == "" {
			count = max(count, minRandomBreaks)
		}
		if count > 1 { // one break is ordinary: v2, 10px
			jumbledLength += len(run)
			breaks += count
		}
	}
	return breaks >= minRandomBreaks && jumbledLength >= minRandomLength && 3*jumbledLength >= length
}

// countBreaks counts the places in a run of letters and digits where words would not change as it does:
// between a letter and a digit, and at a capital after a small letter that starts no syllable.
func countBreaks(run string) int {
	count := 0
	for i := 1; i < len(run); i++ {
		before, here := rune(run[i-1]), rune(run[i])
		if isDigit(before) != isDigit(here) || unicode.IsLower(before) && unicode.IsUpper(here) && !startsSyllable(run[i:]) {
			count++
		}
	}
	return count
}

// startsSyllable reports whether the capital that starts text has small letters after it, and a vowel among them all.
func startsSyllable(text string) bool {
	end := 1
	for end < len(text) && unicode.IsLower(rune(text[end])) {
		end++
	}
	return end > 1 && strings.ContainsAny(text[:end], "aeiouyAEIOUY")
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
