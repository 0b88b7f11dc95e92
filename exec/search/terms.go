package search

import (
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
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
	var terms []string
	for _, part := range parts {
		if part = strings.ToLower(part); !english.IsStopWord(part) {
			stem := english.Stem(part, true)
			terms = append(terms, stem)
			if action := actionOf(stem); action != "" {
				terms = append(terms, actionMark+action)
			}
		}
	}
	return terms
}

// actionMark starts the term that the verbs for one action share. No word can hold it.
const actionMark = "+"

// actionOf returns what a verb does, or "": people and APIs differ in their words for the few things that every API does.
func actionOf(stem string) string {
	switch stem {
	case "creat", "add", "new", "make", "open", "regist", "post":
		return "create"
	case "get", "read", "show", "view", "fetch", "retriev", "list":
		return "read"
	case "updat", "edit", "chang", "modifi", "put", "patch":
		return "update"
	case "delet", "remov", "eras":
		return "delete"
	case "search", "find", "lookup":
		return "search"
	case "run", "trigger", "execut", "dispatch":
		return "run"
	}
	return ""
}

// abbreviations returns the openings by which a name may shorten the term, as "org" or "config" do.
func abbreviations(term string) []string {
	const shortest, longest, leastCut = 3, 6, 2
	var openings []string
	for length := shortest; length <= min(longest, len(term)-leastCut); length++ {
		openings = append(openings, term[:length])
	}
	return openings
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
			parts, start = append(parts, word[start:i]), i
		}
		previous = r
	}
	return append(parts, word[start:])
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
