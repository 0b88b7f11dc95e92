package openapi

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hookcard/hookcard/internal/importer/draft"
)

// markup matches what a documentation site renders and a model has no use for: common HTML tags, and a link's target.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)</?(?:a|b|i|u|em|strong|code|tt|span|sup|pre)(?:\s[^<>]*=[^<>]*)?>|\[([^\[\]]*)\]\((?:https?:|/|#)[^()\s]*\)`)
})

var blockTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:\s*</?(?:p|br|div|ul|ol|li|h[1-6]|table|tr|note|important)(?:\s[^<>]*=[^<>]*)?\s*/?>)+\s*`)
})

// maxProse is the longest description, which is where some clients cut.
const maxProse = 1900

// proseCache holds descriptions once they are cleaned, as one schema's may stand in thousands of tools.
type proseCache map[string]string

// prose returns a description as plain text of at most limit bytes.
func (cache proseCache) prose(description string, limit int) string {
	description = description[:min(len(description), 4*maxProse)]
	plain, ok := cache[description]
	if !ok {
		plain = plainText(description)
		cache[description] = plain
	}
	return shorten(plain, limit)
}

func plainText(description string) string {
	description = draft.Redact(description)
	if strings.Contains(description, "<") {
		description = blockTag().ReplaceAllString(description, "\n")
	}
	if strings.Contains(description, "</") || strings.Contains(description, "](") {
		description = html.UnescapeString(markup().ReplaceAllString(description, "$1"))
	}
	var lines []string
	for line := range strings.Lines(description) {
		line = strings.Join(strings.Fields(line), " ")
		if line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// shorten cuts text at the end of a sentence if one is near, else at a word.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head := text[:max(limit-len(ellipsis), 0)]
	if end := max(strings.LastIndex(head, ". "), strings.LastIndex(head, ".\n")); end > limit/4 {
		return head[:end+1]
	}
	return cutAtWord(text, limit)
}

// cutAtWord ends text that is over the limit in an ellipsis, after a whole word if one ends near.
func cutAtWord(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head := strings.ToValidUTF8(text[:max(limit-len(ellipsis), 0)], "")
	if end := strings.LastIndexAny(head, " \n"); end > limit/2 {
		head = head[:end]
	}
	return head + ellipsis
}

// sentences joins two texts, either of which may be empty.
func sentences(first, second string) string {
	switch last, _ := utf8.DecodeLastRuneInString(first); {
	case first == "" || second == "":
		return first + second
	case strings.ContainsRune(".!?…。", last):
		return first + " " + second
	}
	return first + ". " + second
}
