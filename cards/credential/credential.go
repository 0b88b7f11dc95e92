// Package credential decides what a credential is, by its name and by the look of its value.
//
// A name is judged by its setting. [OfName] is for what a card supplies, where a doubt costs little.
// [OfField] is for an API's data and a tool's arguments, which must stay whole. [OfCookie] and [OfFile] are never No.
package credential

import (
	"path/filepath"
	"slices"
	"strings"
)

// Verdict is what a name says about its value. A stronger verdict is greater.
type Verdict uint8

// The verdicts.
const (
	No    Verdict = iota
	Maybe         // the value decides
	Yes
)

// Holds reports whether a value under a name with this verdict is a credential.
func (v Verdict) Holds(value string) bool {
	return v == Yes || v == Maybe && (LooksRandom(value) || HasShape(value))
}

// Is reports whether a value that a card supplies under this name is a credential.
// It does not look for shapes under a plain name: [Find] does that.
func Is(name, value string) bool { return OfName(name).Holds(value) }

// IsField is [Is] for a member of an API's data, or an argument.
func IsField(name, value string) bool { return OfField(name).Holds(value) }

var (
	// These parts decide wherever they stand in a name, and the harmless ones come first.
	harmlessParts = []string{"idempoten", "sortkey", "sort_key", "sort-key", "partition", "issuekey", "issue_key"}
	secretParts   = []string{"authorization", "cookie", "secret", "passw", "passphrase", "webhook", "apikey", "credential"}

	// lastWords count only at the end of a name, so that session_type and signature_method do not.
	lastWords = []string{
		"pass", "pwd", "pat", "jwt", "bearer", "sig", "signature", "assertion", "authentication", "csrf", "xsrf", "appid",
		"session", "sessionid", "jsessionid", "phpsessid",
	}
	// keyKinds are the words that make a key a credential.
	keyKinds = []string{
		"access", "secret", "private", "auth", "oauth", "app", "application", "client", "consumer", "developer",
		"admin", "master", "service", "session", "shared", "subscription", "license", "licence", "security", "functions",
		"signing", "encryption", "hmac", "jwt", "ssh", "gpg", "rsa", "tls", "ssl", "pass", "write", "deploy", "server", "sdk",
	}
	// authDetails are the words after "auth" that tell who signs in or how, as in X-Auth-Email.
	authDetails = []string{
		"email", "user", "username", "login", "name", "id", "account", "tenant", "project", "org", "domain", "realm", "region",
		"type", "method", "mode", "scheme", "provider", "version", "host", "url", "scope", "role",
	}
	// cursorKinds are the words that make a token or key a place in a list, or the name of a request.
	cursorKinds = []string{
		"page", "next", "prev", "previous", "continuation", "continue", "pagination", "paging", "cursor", "scroll", "resume",
		"sync", "skip", "delta", "start", "starting", "end", "evaluated", "dedup",
	}
	// fieldEndings end the last word of a field that holds a credential.
	fieldEndings = []string{"token", "secret", "password", "passwd", "passphrase", "credential", "credentials", "authorization", "auth", "cookie"}
)

// OfName judges the name of a header, a query entry, a constant, a variable or an environment variable.
func OfName(name string) Verdict {
	lower := strings.ToLower(name)
	switch {
	case containsAny(lower, harmlessParts):
		return No
	case containsAny(lower, secretParts):
		return Yes
	}
	words := plainWords(name)
	if len(words) > 0 && slices.Contains(lastWords, words[len(words)-1]) || endsWith(words, "session", "id") {
		return Yes
	}
	verdict := No
	for i := range words {
		verdict = max(verdict, ofWord(words, i))
	}
	return verdict
}

// ofWord judges one word by its neighbours. Short words count only as endings, so that keyword and max_tokens do not.
func ofWord(words []string, i int) Verdict {
	switch word := words[i]; {
	case word == "auth" && i+1 < len(words) && slices.Contains(authDetails, words[i+1]):
		return Maybe
	case word == "auth" || strings.HasSuffix(word, "token") || strings.HasSuffix(word, "hook"):
		return Yes
	case word != "keys" && !strings.HasSuffix(word, "key"):
		return No
	}
	if kind := kindOf(words[:i+1], "key"); slices.Contains(keyKinds, kind) || strings.HasSuffix(kind, "api") {
		return Yes
	}
	return Maybe
}

// kindOf returns the word that stands before a name's closing noun, whether or not the two are written as one.
func kindOf(words []string, noun string) string {
	last := len(words) - 1
	kind := strings.TrimSuffix(strings.TrimSuffix(words[last], "s"), noun)
	if kind == "" && last > 0 {
		return words[last-1]
	}
	return kind
}

// OfField judges the name of a member of an API's data, or of an argument. It is narrower than [OfName]:
// a page_token must stay with the model, and token_type, secret_name and hook_id only describe a credential.
func OfField(name string) Verdict {
	words := slices.DeleteFunc(plainWords(name), func(word string) bool {
		return word == "value" || word == "confirm" || word == "confirmation"
	})
	if len(words) == 0 || containsAny(strings.ToLower(name), harmlessParts) {
		return No
	}
	switch last := words[len(words)-1]; {
	case slices.Contains(cursorKinds, kindOf(words, "token")) || slices.Contains(cursorKinds, kindOf(words, "key")):
		return No
	case last == "keys" || strings.HasSuffix(last, "key"):
		return OfName(strings.Join(words[max(len(words)-2, 0):], "_"))
	case last == "session" || last == "signature" && len(words) == 1:
		return Maybe
	case isSessionID(words) || slices.Contains(lastWords, last):
		return Yes
	case slices.ContainsFunc(fieldEndings, func(ending string) bool { return strings.HasSuffix(last, ending) }):
		return Yes
	}
	return No
}

// isSessionID tells the session of a sign-in from one that is an API's resource, such as checkout_session_id.
func isSessionID(words []string) bool {
	return endsWith(words, "session", "id") && (len(words) == 2 || words[0] == "x" || words[0] == "asp")
}

// OfCookie judges the name of a cookie. Any cookie may hold a session, so it is at least Maybe.
func OfCookie(name string) Verdict {
	if strings.Contains(strings.ToLower(name), "sess") || slices.Contains(plainWords(name), "sid") {
		return Yes
	}
	return max(OfName(name), Maybe)
}

// MayBeSession reports whether a cookie that a login has set may be its session, which can be as plain as a UUID.
func MayBeSession(name, value string) bool {
	return OfCookie(name).Holds(value) || len(value) >= minTokenLength && !strings.Contains(value, "@")
}

// OfFile judges the path of a ${file:…}. Any file may hold a credential, and one in a folder of secrets does.
func OfFile(path string) Verdict {
	folder, file := filepath.Split(path)
	if strings.TrimPrefix(filepath.Base(folder), ".") == "secrets" {
		return Yes
	}
	withoutExtension := strings.TrimSuffix(file, filepath.Ext(file))
	return max(Maybe, OfName(file), OfName(withoutExtension))
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func endsWith(words []string, ending ...string) bool {
	return len(words) >= len(ending) && slices.Equal(words[len(words)-len(ending):], ending)
}
