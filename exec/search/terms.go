package search

import (
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
)

// Terms that no word can be, as they hold a sign.
const (
	commonMark = "~"     // starts the term of a word too common to find a tool alone, such as "the"
	selfTerm   = "+self" // the signed-in user, in whatever words
)

// A stemmer remembers each word's terms, since a catalogue repeats few words many times.
type stemmer map[string][]string

// terms returns what text is matched by: its words, with accents, case and endings folded.
func (s stemmer) terms(text string) []string {
	var terms []string
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		known, ok := s[word]
		if !ok {
			known = wordTerms(word)
			s[word] = known
		}
		terms = append(terms, known...)
	}
	return terms
}

// nouns returns the terms that say what text is about. In the plural, as "posts" and "settings", a verb is one.
func (s stemmer) nouns(text string) []string {
	var nouns []string
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		for _, term := range s.terms(word) {
			isGeneric := vocabulary().generic[term] && (!isPlural(word) || vocabulary().actions[term] == 0)
			if !isGeneric && !isCommon(term) && !isVersion(term) && strings.ContainsFunc(term, unicode.IsLetter) {
				nouns = append(nouns, term)
			}
		}
	}
	return nouns
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss")
}

func isCommon(term string) bool { return strings.HasPrefix(term, commonMark) }

func isVersion(term string) bool { return strings.TrimRight(term, "0123456789") == "v" }

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}

// wordTerms keeps a compound beside its parts, so that "GitHub" is found by "github" and "orderId" by "order".
func wordTerms(word string) []string {
	word = strings.Map(dropAccent, norm.NFKD.String(word))
	parts := split(word)
	if len(parts) > 1 {
		parts = append(parts, word)
	}
	for i, part := range parts {
		parts[i] = stem(strings.ToLower(part))
	}
	return parts
}

// stem returns the term of one lower-case word.
func stem(word string) string {
	if english.IsStopWord(word) {
		return commonMark + word
	}
	return usualSpelling(english.Stem(word, true))
}

// dropAccent leaves the marks of other scripts, such as Devanagari, where they are the vowels.
func dropAccent(r rune) rune {
	if '\u0300' <= r && r <= '\u036f' {
		return -1
	}
	return r
}

// split cuts camelCase at its capitals, and scripts written without spaces at every character.
func split(word string) []string {
	var parts []string
	start, previous := 0, rune(0)
	for i, r := range word {
		if i > 0 && (unicode.IsLower(previous) && unicode.IsUpper(r) || isUnspaced(previous) || isUnspaced(r)) {
			parts = append(parts, word[start:i])
			start = i
		}
		previous = r
	}
	return append(parts, word[start:])
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
