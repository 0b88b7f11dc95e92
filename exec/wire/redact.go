package wire

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Redacted stands for a credential that an API has echoed.
const Redacted = "[redacted]"

// MinSecretLength keeps short credentials from blanking ordinary words in a reply.
const MinSecretLength = 8

// Redactor removes credentials from text. It does not change once made, and nil is one that knows none.
type Redactor struct{ secrets []Secret }

// With returns a Redactor that knows these secrets too.
func (r *Redactor) With(secrets ...Secret) *Redactor {
	var known []Secret
	if r != nil {
		known = slices.Clip(r.secrets)
	}
	before := len(known)
	for _, secret := range secrets {
		// Space round a credential is lost on the way to the API, so the echo has none.
		secret = Secret(strings.TrimSpace(string(secret)))
		if len(secret) >= MinSecretLength && !slices.Contains(known, secret) {
			known = append(known, secret)
		}
	}
	if len(known) == before {
		return r
	}
	return &Redactor{secrets: known}
}

// Redact returns text with each credential replaced by [Redacted], whether it is written plainly or
// with any mix of URL, JSON and HTML escapes. Valid JSON stays valid. It never writes to text,
// and returns text itself when that holds no credential.
func (r *Redactor) Redact(text []byte) []byte {
	if r == nil {
		return text
	}
	var found []span
	for _, secret := range r.secrets {
		found = findEscaped(findPlain(found, text, string(secret)), text, string(secret))
	}
	if len(found) == 0 {
		return text
	}
	found = merge(found)
	if jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		found = withinScalars(text, found)
	}
	out, done := make([]byte, 0, len(text)), 0
	for _, s := range found {
		out = append(out, text[done:s.start]...)
		if done = s.end; s.quote {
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

func findPlain(found []span, text []byte, secret string) []span {
	for at := 0; ; {
		i := bytes.Index(text[at:], []byte(secret))
		if i < 0 {
			return found
		}
		at += i + len(secret)
		found = append(found, span{start: at - len(secret), end: at})
	}
}

// findEscaped finds the secret where it is written with at least one escape. It looks only at the
// escapes, and asks of each whether it is the first of such a spelling, so most text costs nothing.
func findEscaped(found []span, text []byte, secret string) []span {
	for _, opener := range []byte(`\%&+`) {
		if opener == '+' && !strings.Contains(secret, " ") {
			continue
		}
		for at := 0; ; at++ {
			i := bytes.IndexByte(text[at:], opener)
			if i < 0 {
				break
			}
			at += i
			found = findThrough(found, text, at, secret)
		}
	}
	return found
}

// findThrough finds the spellings of secret whose first escape is at text[at].
func findThrough(found []span, text []byte, at int, secret string) []span {
	var buffer [4]reading
	for _, escape := range appendReadings(buffer[:0], text[at:]) {
		for plain := 0; ; {
			i := strings.IndexRune(secret[plain:], escape.char)
			if plain += i; i < 0 || plain > at {
				break
			}
			_, size := utf8.DecodeRuneInString(secret[plain:])
			if string(text[at-plain:at]) == secret[:plain] {
				if end := spellingEnd(text, at+escape.size, secret[plain+size:]); end >= 0 {
					found = append(found, span{start: at - plain, end: end})
				}
			}
			plain += size
		}
	}
	return found
}

// spellingEnd returns where the longest spelling of rest that starts at text[at] ends, or -1.
// A "%" or "\" may be itself or open an escape, so every possible position is carried along.
func spellingEnd(text []byte, at int, rest string) int {
	var buffer [4]reading
	ends, next := append(make([]int, 0, 8), at), make([]int, 0, 8)
	for rest != "" {
		char, size := utf8.DecodeRuneInString(rest)
		for _, end := range ends {
			if bytes.HasPrefix(text[end:], []byte(rest[:size])) {
				next = append(next, end+size)
			}
			for _, escape := range appendReadings(buffer[:0], text[end:]) {
				if escape.char == char {
					next = append(next, end+escape.size)
				}
			}
		}
		if len(next) == 0 {
			return -1
		}
		slices.Sort(next)
		ends, next, rest = slices.Compact(next), ends[:0], rest[size:]
	}
	return ends[len(ends)-1]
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
	inString, joined := false, false
	for at := 0; at < len(json) && len(spans) > 0; {
		size, replaceable := 1, true
		switch c := json[at]; {
		case c == '"':
			inString, replaceable = !inString, false
		case inString && c == '\\' && json[at+1] == 'u':
			size = len(`\u0000`)
		case inString && c == '\\':
			size = len(`\n`)
		case inString:
		default:
			if size = bytes.IndexAny(json[at:], "{}[]:, \t\r\n"); size < 0 {
				size = len(json) - at
			}
			size, replaceable = max(size, 1), size > 0
		}
		hit := replaceable && spans[0].start < at+size
		if hit && joined {
			fitted[len(fitted)-1].end = at + size
		} else if hit {
			fitted = append(fitted, span{start: at, end: at + size, quote: !inString})
		}
		at, joined = at+size, hit
		for len(spans) > 0 && spans[0].end <= at {
			spans = spans[1:]
		}
	}
	return fitted
}
