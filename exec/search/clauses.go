package search

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxClauses = 6

// A token is a word as it was typed.
type token struct {
	terms      []string
	isName     bool // it is quoted, or has a capital in the middle of a sentence
	isPlural   bool
	isJoint    bool // "and" or "then"
	endsClause bool
}

func tokenize(text string, stems stemmer) []token {
	var tokens []token
	isQuoted := false
	startsSentence := true
	for typed := range strings.FieldsSeq(strings.ReplaceAll(text, ",", ", ")) {
		bare := strings.TrimRight(typed, ",;.?!")
		isQuoted = isQuoted || strings.IndexAny(bare, `"'“‘`) == 0
		tokens = append(tokens, token{
			terms:      stems.terms(typed),
			isName:     isQuoted || !startsSentence && isCapitalized(bare),
			isPlural:   isPlural(bare),
			isJoint:    !isQuoted && (bare == "and" || bare == "then"),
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

// splitClauses cuts at punctuation, "and" and "then". A lone word joins the clause before it, as in "by label and state",
// unless it is a subject after a comma, as in "list projects, tags".
func splitClauses(tokens []token, isSubject func(term string) bool) [][]token {
	var clauses [][]token
	for start := 0; start < len(tokens); {
		end := start + 1
		for end < len(tokens) && !tokens[end-1].endsClause && !tokens[end].isJoint {
			end++
		}
		part := tokens[start:end]
		start = end
		followsJoint := part[0].isJoint
		if followsJoint {
			part = part[1:]
		}
		var plain []string
		for _, t := range part {
			if !t.isName {
				plain = append(plain, t.terms...)
			}
		}
		standsAlone := len(plain) > 1 || len(plain) == 1 && !followsJoint && isSubject(plain[0])
		if len(clauses) == 0 || standsAlone && len(clauses) < maxClauses {
			clauses = append(clauses, nil)
		}
		clauses[len(clauses)-1] = append(clauses[len(clauses)-1], part...)
	}
	return clauses
}
