package credential

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards/lazyregexp"
)

// shape is a kind of credential that its look gives away.
type shape struct {
	// hints are parts of what the pattern matches. Most text has none, so the pattern is seldom compiled or run.
	hints []string
	// pattern's first group is the secret part.
	pattern func() *regexp.Regexp
}

func newShape(pattern string, hints ...string) shape {
	return shape{hints, lazyregexp.New(pattern)}
}

// prefixed is the shape of tokens that start with one of these prefixes.
func prefixed(rest string, prefixes ...string) shape {
	alternatives := strings.ReplaceAll(strings.Join(prefixes, "|"), ".", `\.`)
	return newShape(`\b((?:`+alternatives+`)`+rest+`)`, prefixes...)
}

var shapes = sync.OnceValue(func() []shape {
	return []shape{
		newShape(`/services/T\w+/B\w+/(\w+)`, "/services/T"),                 // Slack
		newShape(`hooks\.slack\.com/(?:[\w-]+/){2,}([\w-]+)`, "hooks.slack"), // Slack's workflows and triggers
		newShape(`/bot(\d+(?::|%3[Aa])[\w-]+)`, "/bot"),                      // Telegram
		newShape(`/api/(?:v\d+/)?webhooks/\d+/([\w-]{16,})`, "/webhooks/"),   // Discord
		newShape(`/IncomingWebhook/([\w/-]+)`, "/IncomingWebhook/"),          // Teams
		newShape(`/hooks/catch/\d+/(\w+)`, "/hooks/catch/"),                  // Zapier
		newShape(`/with/key/([\w-]+)`, "/with/key/"),                         // IFTTT
		newShape(`hook\.(?:\w+\.)?(?:make|integromat)\.com/(\w+)`, "hook."),  // Make
		newShape(`/(?:hooks?|webhook|webhook-test)/([\w-]{20,})`, "hook"),    // Mattermost, Home Assistant, n8n
		newShape(`://[^/\s:@]+:([^/\s@]+)@`, "@"),                            // a URL's password
		newShape(`-----BEGIN [A-Z ]*PRIVATE KEY-----((?:[\w+/=\s#]|\\.)+)`, "PRIVATE KEY"),
		prefixed(`[\w-]{8,}`, "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"), // Stripe
		prefixed(`[\w-]{8,}`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),    // GitHub
		prefixed(`[\w-]{8,}`, "xoxa-", "xoxb-", "xoxe-", "xoxp-", "xoxr-", "xoxs-"),     // Slack
		prefixed(`[\w-]{8,}`, "glpat-", "shpat_"),                                       // GitLab, Shopify
		prefixed(`[A-Za-z\d]{30,}`, "npm_", "hf_", "ntn_", "lin_api_", "dop_v1_"),       // npm, Hugging Face, Notion, Linear, DigitalOcean
		prefixed(`[\w-]{20,}`, "sk-"),                                                   // OpenAI, Anthropic
		prefixed(`[\w-]{30,}`, "AIza", "ya29."),                                         // Google
		prefixed(`[A-Z0-9]{16}`, "AKIA"),                                                // AWS
		prefixed(`[\w-]{16,}\.[\w-]{16,}`, "SG."),                                       // SendGrid
		prefixed(`[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}`, "eyJ"),                              // a JWT
	}
})

// Span is the place of a credential in a text, in bytes.
type Span struct{ Start, End int }

// Find returns the secret part of each credential of a known shape in text. They are in order and do not overlap.
func Find(text string) []Span {
	var found []Span
	for _, s := range shapes() {
		if !containsAny(text, s.hints) {
			continue
		}
		for _, match := range s.pattern().FindAllStringSubmatchIndex(text, -1) {
			found = append(found, Span{match[2], match[3]})
		}
	}
	slices.SortFunc(found, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	joined := found[:0]
	for _, span := range found {
		if last := len(joined) - 1; last >= 0 && span.Start < joined[last].End {
			joined[last].End = max(joined[last].End, span.End)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// HasShape reports whether a value is or holds a credential of a known shape.
func HasShape(value string) bool { return len(Find(value)) > 0 }

// Replace returns text with each secret that [Find] finds replaced by what replace makes of it.
func Replace(text string, replace func(secret string) string) string {
	var out strings.Builder
	done := 0
	for _, span := range Find(text) {
		out.WriteString(text[done:span.Start])
		out.WriteString(replace(text[span.Start:span.End]))
		done = span.End
	}
	return out.String() + text[done:]
}
