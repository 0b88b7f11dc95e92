package wire

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Redacted stands for a credential that an API has echoed.
const Redacted = "[redacted]"

// MinSecretLength keeps short credentials from blanking ordinary words in a reply.
const MinSecretLength = 8

// maxRecent is how many secrets are kept apart from a larger set before the two are joined.
const maxRecent = 16

// Redactor removes credentials from text. It does not change once made, and nil is one that knows none.
type Redactor struct {
	// A call adds a secret or two to those of all the cards. They go into recent, so that shared need not be made again.
	shared, recent *secretSet
}

// With returns a Redactor that knows these secrets too.
func (r *Redactor) With(secrets ...Secret) *Redactor {
	var known Redactor
	if r != nil {
		known = *r
	}
	var added []Secret
	add := func(text string) {
		// Space round a credential is lost on the way to the API, so the echo has none.
		secret := Secret(strings.TrimSpace(text))
		if len(secret) >= MinSecretLength && !known.shared.has(secret) && !known.recent.has(secret) {
			added = append(added, secret)
		}
	}
	for _, secret := range secrets {
		add(string(secret))
		// Cookies and signatures often come encoded, and are echoed as the API has decoded them.
		if decoded, err := url.PathUnescape(string(secret)); err == nil && decoded != string(secret) {
			add(decoded)
		}
	}
	if added == nil {
		return r
	}
	added = append(added, known.recent.all()...)
	if len(added) <= maxRecent && len(known.shared.all()) > maxRecent {
		return &Redactor{shared: known.shared, recent: newSecretSet(added)}
	}
	return &Redactor{shared: newSecretSet(append(added, known.shared.all()...))}
}

// Redact returns text with each credential replaced by [Redacted], whether it is written plainly or
// with any mix of URL, JSON and HTML escapes. Valid JSON stays valid. It never writes to text,
// and returns text itself when that holds no credential.
func (r *Redactor) Redact(text []byte) []byte {
	if r == nil {
		return text
	}
	found := r.recent.find(r.shared.find(nil, text), text)
	if len(found) == 0 {
		return text
	}
	found = merge(found)
	if jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		found = withinScalars(text, found)
	}
	out := make([]byte, 0, len(text))
	done := 0
	for _, s := range found {
		out = append(out, text[done:s.start]...)
		done = s.end
		if s.quote {
			out = append(out, `"`+Redacted+`"`...)
		} else {
			out = append(out, Redacted...)
		}
	}
	return append(out, text[done:]...)
}

// span is a range of bytes to replace.
type span struct {
	start, end int
	quote      bool // it is a JSON value, but not a string
}

// merge sorts spans and joins those that overlap.
func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := spans[:1]
	for _, s := range spans[1:] {
		if last := &merged[len(merged)-1]; s.start < last.end {
			last.end = max(last.end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// withinScalars fits sorted spans to valid JSON: they then cover whole characters of strings,
// and whole numbers, but no punctuation.
func withinScalars(json []byte, spans []span) (fitted []span) {
	var inString, joined bool
	for at := 0; at < len(json) && len(spans) > 0; {
		size := 1
		replaceable := true
		switch c := json[at]; {
		case c == '"':
			inString = !inString
			replaceable = false
		case inString && c == '\\' && json[at+1] == 'u':
			size = len(`\u0000`)
		case inString && c == '\\':
			size = len(`\n`)
		case inString:
		default:
			size = bytes.IndexAny(json[at:], "{}[]:, \t\r\n")
			if size < 0 {
				size = len(json) - at
			}
			replaceable = size > 0
			size = max(size, 1)
		}
		hit := replaceable && spans[0].start < at+size
		if hit && joined {
			fitted[len(fitted)-1].end = at + size
		} else if hit {
			fitted = append(fitted, span{start: at, end: at + size, quote: !inString})
		}
		at += size
		joined = hit
		for len(spans) > 0 && spans[0].end <= at {
			spans = spans[1:]
		}
	}
	return fitted
}
