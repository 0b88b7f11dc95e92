package draft

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// knownCredential matches credentials that their shape gives away. In each alternative, the group is the secret part.
var knownCredential = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`/services/T\w+/B\w+/(\w+)`,                      // Slack
		`hooks\.slack\.com/(?:[\w-]+/){2,}([\w-]+)`,      // Slack's workflows and triggers
		`/bot(\d+(?::|%3[Aa])[\w-]+)`,                    // Telegram
		`/api/(?:v\d+/)?webhooks/\d+/([\w-]{16,})`,       // Discord
		`/IncomingWebhook/([\w/-]+)`,                     // Teams
		`/hooks/catch/\d+/(\w+)`,                         // Zapier
		`/with/key/([\w-]+)`,                             // IFTTT
		`hook\.(?:\w+\.)?(?:make|integromat)\.com/(\w+)`, // Make
		`/(?:hooks?|webhook|webhook-test)/([\w-]{20,})`,  // Mattermost, Home Assistant, n8n
		`://[^/\s:@]+:([^/\s@]+)@`,                       // a URL's password
		`\b((?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|shpat_)[\w-]{8,})`,
		`\b(sk-[\w-]{20,}|AIza[\w-]{30,}|AKIA[A-Z0-9]{16}|SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`,
	}, "|"))
})

// credentialHints are parts of what knownCredential matches. Most text has none, and is spared the slower search.
var credentialHints = []string{
	"/services/T", "hook", "/bot", "/with/key/", "@", "k_live_", "k_test_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_",
	"github_pat_", "glpat-", "xox", "shpat_", "sk-", "AIza", "AKIA", "SG.", "eyJ",
}

func replaceCredentials(text string, replace func(secret string) string) string {
	if !slices.ContainsFunc(credentialHints, func(hint string) bool { return strings.Contains(text, hint) }) {
		return text
	}
	var out strings.Builder
	done := 0
	for _, match := range knownCredential().FindAllStringSubmatchIndex(text, -1) {
		for group := range slices.Chunk(match[2:], 2) {
			if group[0] >= 0 && !IsMarked(text[group[0]:group[1]]) {
				out.WriteString(text[done:group[0]] + replace(text[group[0]:group[1]]))
				done = group[1]
			}
		}
	}
	return out.String() + text[done:]
}

// Redact removes the credentials that text is seen to hold.
func Redact(text string) string {
	return replaceCredentials(text, func(string) string { return "[redacted]" })
}

// HoldsCredential reports whether any part of a value is a credential, by its shape or by its name.
func HoldsCredential(value *document.Node) bool {
	return Redact(value.Text) != value.Text || slices.ContainsFunc(value.Children, func(child *document.Node) bool {
		return child.Kind == document.String && child.Text != "" && IsCredentialField(child.Key, child.Text) || HoldsCredential(child)
	})
}

// namedValue matches a name and its value within text: a member of JSON, or an entry of a URL's query.
var namedValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"([\w.-]+)"\s*:\s*"((?:[^"\\]|\\.)+)|[?&]([\w.-]+)=([^\s&#"'<>\\]+)`)
})

// concealWithin replaces each value in text whose name says that it is a credential.
func (r *Route) concealWithin(marked, place string) string {
	return namedValue().ReplaceAllStringFunc(marked, func(pair string) string {
		match := namedValue().FindStringSubmatch(pair)
		name, value := match[1]+match[3], match[2]+match[4]
		if IsCredentialField(name, value) {
			return strings.TrimSuffix(pair, value) + r.concealWhole(name, value, "the value of "+name+" within "+place)
		}
		if match[1] == "" {
			return pair
		}
		return strings.TrimSuffix(pair, value) + r.concealWithin(value, place) // the string may hold a URL
	})
}

// Conceal returns marked text with a variable in place of each credential that it is seen to hold.
func (r *Route) Conceal(marked, place string) string {
	return replaceCredentials(r.concealWithin(marked, place), func(secret string) string {
		return r.Own("token", secret, "the credential that was in "+place)
	})
}

// ConcealNamed is Conceal for a value whose name may say that all of it is a credential.
func (r *Route) ConcealNamed(name, marked, place string) string {
	if !IsCredential(name) {
		return r.Conceal(marked, place)
	}
	return r.concealWhole(name, marked, "the value of "+place)
}

// besideVariable matches what may be a secret in a credential that holds a variable too, as in a cookie.
var besideVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.+/~=-]{8,}`) })

// concealWhole replaces a value that is known to be a credential.
func (r *Route) concealWhole(name, marked, purpose string) string {
	if marked != "" && !IsMarked(marked) {
		return r.Own(CredentialSuffix(name), marked, purpose)
	}
	return besideVariable().ReplaceAllStringFunc(marked, func(part string) string {
		if !strings.ContainsAny(strings.TrimRight(part, "="), "=0123456789") {
			return part // a word, such as a scheme
		}
		return r.Own(CredentialSuffix(name), part, "a part of "+purpose)
	})
}

// CredentialSuffix returns the end of a variable's name that says it holds a credential, as that is what gets it masked.
func CredentialSuffix(name string) string {
	suffix := strings.TrimPrefix(SnakeCase(name), "x_")
	if !cards.IsCredentialName(suffix) {
		suffix += "_secret"
	}
	return suffix
}

// IsCredential reports whether a name says that its value is a credential. It is narrower than the
// rule for masking, since a page_token or a sort_key must stay with the model.
func IsCredential(name string) bool {
	isAmong := func(list string) func(string) bool {
		return func(word string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }
	}
	parts := slices.DeleteFunc(words(strings.TrimRight(name, "0123456789")), isAmong("value confirm confirmation"))
	if len(parts) == 0 {
		return false
	}
	last, before := parts[len(parts)-1], parts[:len(parts)-1]
	switch {
	case last == "key":
		return !slices.ContainsFunc(before, isAmong("idempotency sort partition range row primary foreign public cache object file issue project routing start end next page dedup"))
	case strings.HasSuffix(last, "token"):
		return !slices.ContainsFunc(parts, isAmong("page pagetoken next nexttoken continuation pagination paging cursor sync skip skiptoken delta deltatoken idempotency"))
	case last == "id":
		return slices.Equal(before, []string{"session"}) || slices.Equal(before, []string{"x", "session"})
	}
	return strings.HasSuffix(last, "apikey") || strings.HasSuffix(last, "secret") || strings.HasSuffix(last, "password") ||
		isAmong("authorization authentication auth cookie passwd pass pwd passphrase credential credentials signature sig jwt bearer csrf xsrf appid accesskey secretkey privatekey appkey authkey hapikey")(last)
}

// IsCredentialField is IsCredential for a member of a body, where a plain "key" is usually a name.
func IsCredentialField(name, value string) bool {
	const shortestKey = 16
	switch strings.ToLower(name) {
	case "key", "signature":
		return len(value) >= shortestKey && !strings.ContainsAny(value, " /.")
	}
	return IsCredential(name)
}
