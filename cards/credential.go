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
	if slices.ContainsFunc([]string{"authorization", "cookie", "secret", "passw", "passphrase", "webhook", "apikey", "credential"}, holds) {
		return true
	}
	parts := words(name)
	// Short words count only at the end of a word, so that "keyword" and "max_tokens" do not.
	return endsInCredential(parts) || slices.ContainsFunc(parts, func(word string) bool {
		return word == "auth" || word == "keys" || strings.HasSuffix(word, "key") || strings.HasSuffix(word, "token") || strings.HasSuffix(word, "hook")
	})
}

// endsInCredential is for words that count only last, so that "session_type" and "signature_method" do not.
func endsInCredential(parts []string) bool {
	if len(parts) > 1 && parts[len(parts)-1] == "id" {
		return parts[len(parts)-2] == "session"
	}
	return len(parts) > 0 && slices.Contains(
		[]string{
			"pass", "pwd", "pat", "jwt", "bearer", "sig", "signature", "assertion", "authentication", "csrf", "xsrf", "appid",
			"session", "sessionid", "jsessionid", "phpsessid",
		}, parts[len(parts)-1])
}

// words splits at what is not a letter, and where a capital follows a small letter. They come in lower case.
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
	return strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return !unicode.IsLetter(r) })
}
