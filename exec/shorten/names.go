package shorten

import (
	"slices"
	"strings"
	"unicode"
)

// Whole names, in lower case without separators. In the first three, the earlier is the better.
var (
	idNames    = []string{"id", "number", "key", "uid", "uuid", "guid", "sku", "code", "slug", "ref", "sha", "hash", "fingerprint", "arn"}
	titleNames = []string{"title", "name", "login", "username", "displayname", "fullname", "subject", "summary", "label", "path", "email"}
	stateNames = []string{"state", "status", "phase", "conclusion", "outcome", "result", "error", "ok", "success", "severity", "active", "enabled", "done", "completed", "value"}

	// payloadNames hold what was asked for, and groupNames hold more of an item's own members.
	payloadNames = []string{"data", "items", "results", "result", "records", "rows", "hits", "entries", "value", "values", "nodes", "edges"}
	groupNames   = []string{"attributes", "fields", "properties", "metadata", "spec", "source", "node", "object", "payload", "labels", "annotations"}

	// outcomeNames tell the most of a nested object, after its title.
	outcomeNames = []string{"state", "status", "message", "value"}

	selfLinkNames = []string{"url", "uri", "self", "href", "link", "selflink"}
)

// Words within a name.
var (
	idWords      = []string{"id", "ids", "uid", "uuid", "guid", "sha", "hash", "key", "arn", "etag"}
	cursorWords  = []string{"next", "cursor", "token", "continue", "continuation", "marker", "after", "scroll", "bookmark"}
	countWords   = []string{"total", "more", "truncated", "incomplete"}
	problemWords = []string{"error", "errors", "warning", "warnings"}
	linkWords    = []string{"url", "uri", "href", "link", "self"}
)

// name is a member's name, so that next_page, nextPage and Next-Page are alike.
type name struct {
	whole string
	words []string
}

func splitName(text string) name {
	const longest = 200 // a name may run to megabytes
	text = text[:min(len(text), longest)]
	var spaced strings.Builder
	var previous rune
	for _, char := range text {
		if unicode.IsUpper(char) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(char))
		previous = char
	}
	words := strings.FieldsFunc(spaced.String(), func(char rune) bool {
		return !unicode.IsLetter(char) && !unicode.IsDigit(char)
	})
	return name{whole: strings.Join(words, ""), words: words}
}

func (n name) is(names []string) bool { return slices.Contains(names, n.whole) }

func (n name) has(words ...string) bool {
	return slices.ContainsFunc(n.words, func(word string) bool { return slices.Contains(words, word) })
}

func (n name) endsIn(words []string) bool {
	return len(n.words) > 0 && slices.Contains(words, n.words[len(n.words)-1])
}
