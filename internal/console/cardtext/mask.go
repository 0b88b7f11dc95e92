package cardtext

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	markPrefix = "••••"
	markDigits = 10
	// minRepeated is the length from which a credential is hidden wherever else it stands.
	minRepeated = 8
)

// Masker replaces the credentials of one file by marks, and marks by credentials.
// It remembers all that it has hidden. It is for one goroutine at a time.
type Masker struct {
	key    []byte
	hidden map[string]credential // by mark
	saved  map[wire.Secret]bool
}

type credential struct {
	written string // as it stands in the file
	value   string // without the escapes of its quotes
}

// NewMasker returns a Masker. Its marks give nothing away without the key, and with the same key are always the same.
func NewMasker(key []byte) *Masker {
	return &Masker{key: key, hidden: map[string]credential{}, saved: map[wire.Secret]bool{}}
}

// Fingerprint tells texts apart without letting a guess at a password in them be checked.
func Fingerprint(key, text []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write(text)
	return hex.EncodeToString(mac.Sum(nil))
}

// Mask returns text with a mark for each credential, on the same lines, and those that are to be hidden elsewhere too.
func (m *Masker) Mask(text string) (masked string, secrets []wire.Secret) {
	places := findCredentials(text)
	repeated := map[string]bool{}
	for _, place := range places {
		mark := m.remember(text, place)
		if value := m.hidden[mark].value; !isWord(value) {
			if repeated[mark] = true; !place.isGuess {
				secrets = append(secrets, wire.Secret(value))
			}
		}
	}
	for mark, c := range m.hidden {
		if repeated[mark] || m.saved[wire.Secret(c.value)] {
			for _, form := range slices.Compact([]string{c.written, c.value}) {
				places = appendRepeats(places, text, form)
			}
		}
	}
	slices.SortStableFunc(places, func(a, b found) int { return cmp.Compare(a.start, b.start) })

	var out strings.Builder
	done := 0
	for i := 0; i < len(places); {
		place := places[i]
		for i++; i < len(places) && places[i].start < place.end; i++ {
			place.end = max(place.end, places[i].end)
		}
		out.WriteString(text[done:place.start])
		out.WriteString(m.remember(text, place))
		done = place.end
	}
	return out.String() + text[done:], secrets
}

// MaskSaved is Mask for a text that is on disk. Its credentials stay hidden in later texts, even under another key.
func (m *Masker) MaskSaved(text string) (masked string, secrets []wire.Secret) {
	masked, secrets = m.Mask(text)
	for _, secret := range secrets {
		m.saved[secret] = true
	}
	return masked, secrets
}

// isWord is true of a credential such as "password". Hiding that everywhere would break keys and tool names, and spell it out.
func isWord(value string) bool {
	const longestWord = 13
	return len(value) <= longestWord && strings.Trim(value, "abcdefghijklmnopqrstuvwxyz") == ""
}

func appendRepeats(places []found, text, secret string) []found {
	for at := 0; len(secret) >= minRepeated && !strings.Contains(secret, "\n"); {
		next := strings.Index(text[at:], secret)
		if next < 0 {
			break
		}
		at += next + len(secret)
		places = append(places, found{span: span{at - len(secret), at}})
	}
	return places
}

func (m *Masker) remember(text string, place found) (mark string) {
	c := credential{written: strings.Clone(text[place.start:place.end])}
	mark = markPrefix + Fingerprint(m.key, []byte(c.written))[:markDigits]
	if _, known := m.hidden[mark]; known {
		return mark
	}
	c.value = c.written
	if place.quote != 0 {
		quote := string(rune(place.quote))
		if nodes, _ := document.Parse("", []byte(quote+c.written+quote)); len(nodes) == 1 {
			c.value = nodes[0].Text
		}
	}
	m.hidden[mark] = c
	return mark
}

// Restore is the reverse of Mask. Its error is a [document.Problem] at a mark that it does not know.
func (m *Masker) Restore(masked string) (string, error) {
	return m.replaceMarks(masked, func(c credential) string { return c.written })
}

// RestoreValue puts the credentials back into a value that was read from a masked text.
func (m *Masker) RestoreValue(n *document.Node) (err error) {
	n.Text, err = m.replaceMarks(n.Text, func(c credential) string { return c.value })
	for _, child := range n.Children {
		err = errors.Join(err, m.RestoreValue(child))
	}
	return err
}

func (m *Masker) replaceMarks(masked string, form func(credential) string) (string, error) {
	var out strings.Builder
	for done := 0; ; {
		next := strings.Index(masked[done:], markPrefix)
		if next < 0 {
			return out.String() + masked[done:], nil
		}
		start := done + next
		out.WriteString(masked[done:start])
		mark := masked[start:min(start+len(markPrefix)+markDigits, len(masked))]
		digits := mark[len(markPrefix):]
		if c, known := m.hidden[mark]; known {
			out.WriteString(form(c))
			done = start + len(mark)
		} else if len(digits)-len(strings.TrimLeft(digits, "0123456789abcdef")) < markDigits/2 { // bullets of the person's own
			out.WriteString("•")
			done = start + len("•")
		} else {
			return "", document.Problem{
				Position: document.Position{Line: 1 + strings.Count(masked[:start], "\n"), Column: 1 + utf8.RuneCountInString(masked[lineStart(masked, start):start])},
				Message:  "this stands for a hidden credential that the file does not hold; undo the change to it, or replace it whole",
			}
		}
	}
}
