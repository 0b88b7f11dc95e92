package cards

import (
	"slices"
	"strings"
	"unicode"
)

// IsCredentialName reports whether the name of a header, a query entry or a variable says that it holds a credential.
func IsCredentialName(name string) bool {
	lower := strings.ToLower(name)
	holds := func(part string) bool { return strings.Contains(lower, part) }
	if slices.ContainsFunc([]string{"idempoten", "sortkey", "sort_key", "sort-key", "partition", "issuekey", "issue_key"}, holds) {
		return false
	}
	if slices.ContainsFunc([]string{"authorization", "cookie", "secret", "passw", "webhook", "apikey", "credential"}, holds) {
		return true
	}
	// Short words count only at the end of a word, so that "keyword" and "max_tokens" do not.
	return slices.ContainsFunc(words(name), func(word string) bool {
		word = strings.ToLower(word)
		return word == "auth" || word == "keys" || strings.HasSuffix(word, "key") || strings.HasSuffix(word, "token") || strings.HasSuffix(word, "hook")
	})
}

// words splits at what is not a letter, and where a capital follows a small letter.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
