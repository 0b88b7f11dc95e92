package wire

import (
	"bytes"
	"slices"
)

// minRedactedLength keeps short credentials from blanking ordinary words in a reply.
const minRedactedLength = 8

// Redactor removes credentials from text. It does not change once made, and nil is one that knows none.
type Redactor struct{ secrets [][]byte }

// With returns a Redactor that knows these secrets too.
func (r *Redactor) With(secrets ...Secret) *Redactor {
	var known [][]byte
	if r != nil {
		known = slices.Clip(r.secrets)
	}
	for _, secret := range secrets {
		if len(secret) >= minRedactedLength {
			known = append(known, []byte(secret))
		}
	}
	if len(known) == 0 {
		return nil
	}
	return &Redactor{secrets: known}
}

// Redact returns text with each credential replaced by "[redacted]". It never writes to text.
func (r *Redactor) Redact(text []byte) []byte {
	if r == nil {
		return text
	}
	for _, secret := range r.secrets {
		text = bytes.ReplaceAll(text, secret, []byte("[redacted]"))
	}
	return text
}
