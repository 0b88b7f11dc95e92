package credential

import (
	"strings"
	"unicode"
)

// Words splits a name at what is not a letter or digit, and where a capital starts a word.
// The words come in lower case: "X-APIKey2" gives x, api and key2.
func Words(name string) []string {
	letters := []rune(strings.ReplaceAll(name, "OAuth", "Oauth"))
	var spaced strings.Builder
	for i, r := range letters {
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(letters[i-1]) || endsAcronym(letters[i+1:])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
}

// endsAcronym tells the S of HTTPStatus, which starts a word, from the D of IDs, by the letters after it.
func endsAcronym(rest []rune) bool {
	if len(rest) == 0 || !unicode.IsLower(rest[0]) {
		return false
	}
	isPlural := rest[0] == 's' && (len(rest) == 1 || !unicode.IsLower(rest[1]))
	return !isPlural
}

// plainWords is Words without the numbers that end them, so that token2 is a token.
func plainWords(name string) []string {
	words := Words(name)
	plain := words[:0]
	for _, word := range words {
		if letters := strings.TrimRight(word, "0123456789"); letters != "" {
			plain = append(plain, letters)
		}
	}
	return plain
}
