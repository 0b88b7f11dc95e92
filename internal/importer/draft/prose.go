package draft

import (
	"html"
	"strings"

	"github.com/hookcard/hookcard/cards/lazyregexp"
)

// markup matches what a documentation site renders and a model has no use for: common HTML tags, and a link's target.
var markup = lazyregexp.New(`(?i)</?(?:a|b|i|u|em|strong|code|tt|span|sup|pre)(?:\s[^<>]*=[^<>]*)?>|\[([^\[\]]*)\]\((?:https?:|/|#)[^()\s]*\)`)

var blockTag = lazyregexp.New(`(?i)(?:\s*</?(?:p|br|div|blockquote|ul|ol|li|h[1-6]|table|tr|note|important)(?:\s[^<>]*=[^<>]*)?\s*/?>)+\s*`)

// PlainText returns a description without its markup, empty lines and credentials.
func PlainText(description string) string {
	description = Redact(description)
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

// Shorten cuts text at the end of a sentence if one is near, else at a word.
func Shorten(text string, limit int) string {
	const ellipsis = "…"
	if len(text) <= limit {
		return text
	}
	head := strings.ToValidUTF8(text[:max(limit-len(ellipsis), 0)], "")
	if end := max(strings.LastIndex(head, ". "), strings.LastIndex(head, ".\n")); end > limit/4 {
		return head[:end+1]
	}
	if end := strings.LastIndexAny(head, " \n"); end > limit/2 {
		head = head[:end]
	}
	return head + ellipsis
}
