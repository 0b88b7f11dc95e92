package history

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	// minEchoLength keeps a one-letter password from blanking every word that holds the letter.
	minEchoLength = 4
	// maxEchoes and maxVerdicts bound the work that one call can cause, and the memory of a masker.
	maxEchoes   = 1000
	maxVerdicts = 4096
)

// masker takes credentials out of one record at a time. It reads text, not JSON, as a result may be
// indented, cut short, or quoted inside another.
type masker struct {
	verdicts map[string]credential.Verdict // replies repeat their names, and judging one is slow
	// secretNames are the record's arguments that are credentials under a plain name.
	secretNames []string

	// The values of the record's secret arguments. The redactor takes only the long ones, and finds their escaped forms itself.
	redactor *wire.Redactor
	short    [][]byte
}

// learn notes the credentials among a call's arguments, in place of the last call's.
func (m *masker) learn(arguments []byte, secretNames []string) {
	m.secretNames = secretNames
	var long []wire.Secret
	m.short = nil
	m.eachSecret(arguments, func(secret namedValue) {
		for _, value := range secret.scalars(arguments) {
			switch {
			case len(long)+len(m.short) >= maxEchoes:
			case len(value) >= wire.MinSecretLength:
				long = append(long, wire.Secret(value))
			case len(value) >= minEchoLength:
				m.short = append(m.short, spellings(value)...)
			}
		}
	})
	m.redactor = (*wire.Redactor)(nil).With(long...)
}

// spellings returns a value as it is written plainly, in a URL and in JSON.
func spellings(value string) [][]byte {
	inQuery := url.QueryEscape(value)
	inPath := strings.ReplaceAll(inQuery, "+", "%20")
	quoted := document.AppendQuoted(nil, value)
	all := [][]byte{quoted[1 : len(quoted)-1], []byte(value), []byte(inQuery), []byte(inPath)}
	return slices.CompactFunc(all, bytes.Equal)
}

// excerpt returns as much of a text as the history keeps, without credentials.
func (m *masker) excerpt(text []byte) []byte {
	text = m.withoutEchoes(text) // before the cut, which could leave half of one
	start := cut(text)
	masked := m.withoutMembers(start)
	if !bytes.Equal(start, text) && !bytes.HasSuffix(masked, []byte(ellipsis)) {
		masked = append(masked, ellipsis...)
	}
	return cut(masked)
}

func (m *masker) withoutEchoes(text []byte) []byte {
	text = m.redactor.Redact(text)
	for _, secret := range m.short {
		text = bytes.ReplaceAll(text, secret, []byte(wire.Redacted))
	}
	return text
}

// withoutMembers masks each value that is named as a credential. It returns text itself when there is none.
func (m *masker) withoutMembers(text []byte) []byte {
	var masked []byte
	done := 0
	m.eachSecret(text, func(secret namedValue) {
		masked = append(masked, text[done:secret.start]...)
		masked = append(masked, secret.quote...)
		masked = append(masked, wire.Redacted...)
		masked = append(masked, secret.quote...)
		done = secret.end
	})
	if masked == nil {
		return text
	}
	return append(masked, text[done:]...)
}

// eachSecret visits the values in text that are named as credentials, in order.
func (m *masker) eachSecret(text []byte, visit func(namedValue)) {
	for at := 0; at < len(text); at++ {
		if c := text[at]; c != ':' && c != '=' && c != '>' {
			continue
		}
		name, quote := nameBefore(text, at)
		verdict := m.judge(name)
		if verdict == credential.No {
			continue
		}
		if verdict == credential.Maybe && opensContainer(text[at+1:]) {
			continue // its members are judged by their own names
		}
		value := valueAfter(text, at, quote)
		if value.start < value.end && verdict.Holds(string(text[value.start:value.end])) {
			visit(value)
		}
		at = value.end - 1
	}
}

func (m *masker) judge(name []byte) credential.Verdict {
	if len(name) == 0 {
		return credential.No
	}
	if slices.Contains(m.secretNames, string(name)) {
		return credential.Yes
	}
	verdict, known := m.verdicts[string(name)]
	if !known {
		if m.verdicts == nil || len(m.verdicts) == maxVerdicts {
			m.verdicts = map[string]credential.Verdict{}
		}
		verdict = credential.OfField(string(name))
		m.verdicts[string(name)] = verdict
	}
	return verdict
}
