package draft

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
)

const redacted = "[redacted]"

// Redact removes the credentials that their shape gives away.
func Redact(text string) string {
	return credential.Replace(text, func(secret string) string {
		if IsMarked(secret) {
			return secret
		}
		return redacted
	})
}

// RedactNamed is Redact for the credentials that their name within the text gives away too, as in ?token=abc.
func RedactNamed(text string) string {
	value := document.Text(text)
	RedactValue(value)
	return value.Text
}

// RedactValue removes, in place, the credentials that a value holds by their shape or by their name.
func RedactValue(value *document.Node) {
	NewRequest(NewSet("").NewRoute("")).markJSON(value, "")
	redactMarks(value)
}

func redactMarks(value *document.Node) {
	if IsMarked(value.Text) {
		value.Kind = document.String
		value.Text = mark().ReplaceAllLiteralString(value.Text, redacted)
	}
	for _, child := range value.Children {
		redactMarks(child)
	}
}

// HoldsCredential reports whether any part of a value is a credential, by its shape or by its name.
func HoldsCredential(value *document.Node) bool {
	return credential.HasShape(value.Text) || slices.ContainsFunc(value.Children, func(child *document.Node) bool {
		return child.Kind == document.String && child.Text != "" && IsCredentialField(child.Key, child.Text) || HoldsCredential(child)
	})
}

// IsCredential reports whether the name of a query entry or a header says that it is a credential, whatever its value.
// There, a plain "key" is one.
func IsCredential(name string) bool {
	return strings.EqualFold(name, "key") || credential.OfField(name) == credential.Yes
}

// IsCredentialField reports whether a member of a body is a credential. Where its name leaves doubt, its value decides.
func IsCredentialField(name, value string) bool { return isCredential(credential.OfField(name), value) }

// isCredential also counts a UUID under a doubtful name. Many APIs issue them as keys, and a card is made to be shared.
func isCredential(name credential.Verdict, value string) bool {
	return name.Holds(value) || name == credential.Maybe && uuid.Validate(value) == nil
}

// namedValue matches a name and its value within text. Each alternative has a group for the one and for the other.
var namedValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`([\w.-]+)"?\s*:\s*"((?:[^"\\]|\\.)+)`,       // JSON and GraphQL
		`<(?:\w+:)?([\w-]+)(?:\s[^<>]*)?>([^<]+)</`,  // XML
		`(?:^|[?&]|; ?)([\w.-]+)=([^\s&#;?"'<>\\]+)`, // a query, a form and cookies
	}, "|"))
})

// concealWithin replaces each value in text whose name says that it is a credential.
func (r *Route) concealWithin(marked, place string) string {
	var concealed strings.Builder
	done := 0
	for _, match := range namedValue().FindAllStringSubmatchIndex(marked, -1) {
		at := slices.DeleteFunc(match[2:], func(offset int) bool { return offset < 0 })
		name := marked[at[0]:at[1]]
		value := marked[at[2]:at[3]]
		switch {
		case IsCredentialField(name, value):
			value = r.concealWhole(name, value, "the value of "+name+" within "+place)
		case marked[at[1]] != '=': // the value may hold a URL
			value = r.concealWithin(value, place)
		}
		concealed.WriteString(marked[done:at[2]] + value)
		done = at[3]
	}
	return concealed.String() + marked[done:]
}

// Conceal returns marked text with a variable in place of each credential that it is seen to hold.
func (r *Route) Conceal(marked, place string) string {
	return credential.Replace(r.concealWithin(marked, place), func(secret string) string {
		if IsMarked(secret) {
			return secret
		}
		return r.Own("token", secret, "the credential that was in "+place)
	})
}

// ConcealNamed is Conceal for a value whose name may say that all of it is a credential.
func (r *Route) ConcealNamed(name, marked, place string) string {
	if IsCredential(name) || IsCredentialField(name, marked) {
		return r.concealWhole(name, marked, "the value of "+place)
	}
	return r.Conceal(marked, place)
}

// besideVariable matches what may be a secret in a credential that holds a variable too, as in a cookie.
var besideVariable = lazyregexp.New(`[\w.+/~=-]{8,}`)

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
	switch {
	case suffix == "key":
		return "api_key"
	case credential.OfName(suffix) != credential.Yes:
		return suffix + "_secret"
	}
	return suffix
}
