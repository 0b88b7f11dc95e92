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
	hidden map[string]*hiddenValue // by mark
	saved  map[wire.Secret]bool
}

// hiddenValue is what a mark stands for.
type hiddenValue struct {
	mark    string
	written string // as it stands in the file
	value   string // without the escapes of its quotes
	// repeats is how often the file itself has it outside a credential's place, as in a description.
	repeats int
	// mayBePlain says that it was hidden only because its file did not parse.
	mayBePlain bool
}

func (h *hiddenValue) forms() []string { return slices.Compact([]string{h.written, h.value}) }

func (h *hiddenValue) countIn(text string) (count int) {
	for _, form := range h.forms() {
		count += strings.Count(text, form)
	}
	return count
}

// NewMasker returns a Masker. Its marks give nothing away without the key, and with the same key are always the same.
func NewMasker(key []byte) *Masker {
	return &Masker{key: key, hidden: map[string]*hiddenValue{}, saved: map[wire.Secret]bool{}}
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
	inPlacesOnly := m.cover(text, places)
	places = append(places, findShapes(text)...)
	repeated := map[*hiddenValue]bool{}
	for _, place := range places {
		hidden := m.remember(text, place)
		if isWord(hidden.value) {
			continue
		}
		repeated[hidden] = true
		if place.certainty == certain {
			secrets = append(secrets, wire.Secret(hidden.value))
		}
	}
	for _, hidden := range m.hidden {
		if repeated[hidden] || m.saved[wire.Secret(hidden.value)] {
			for _, form := range hidden.forms() {
				places = appendRepeats(places, text, form)
			}
		}
	}
	masked = m.cover(text, places)
	if masked != inPlacesOnly {
		for _, hidden := range m.hidden {
			hidden.repeats = max(hidden.repeats, hidden.countIn(inPlacesOnly)-hidden.countIn(masked))
		}
	}
	return masked, secrets
}

// cover puts a mark over each place. Places that overlap share one.
func (m *Masker) cover(text string, places []found) string {
	slices.SortStableFunc(places, func(a, b found) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for i := 0; i < len(places); {
		place := places[i]
		for i++; i < len(places) && places[i].start < place.end; i++ {
			place.end = max(place.end, places[i].end)
		}
		out.WriteString(text[done:place.start])
		out.WriteString(m.remember(text, place).mark)
		done = place.end
	}
	return out.String() + text[done:]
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
		places = append(places, found{span: span{at - len(secret), at}, certainty: doubtful})
	}
	return places
}

func (m *Masker) remember(text string, place found) *hiddenValue {
	written := strings.Clone(text[place.start:place.end])
	mark := markPrefix + Fingerprint(m.key, []byte(written))[:markDigits]
	if hidden := m.hidden[mark]; hidden != nil {
		hidden.mayBePlain = hidden.mayBePlain && place.certainty == doubtful
		return hidden
	}
	hidden := &hiddenValue{mark: mark, written: written, value: written, mayBePlain: place.certainty == doubtful}
	if place.quote != 0 {
		quote := string(rune(place.quote))
		if nodes, _ := document.Parse("", []byte(quote+written+quote)); len(nodes) == 1 {
			hidden.value = nodes[0].Text
		}
	}
	m.hidden[mark] = hidden
	return hidden
}

// Restore is the reverse of Mask. Its error is a [document.Problem] at a mark that is unknown or out of place.
func (m *Masker) Restore(masked string) (string, error) {
	text, err := m.replaceMarks(masked, func(hidden *hiddenValue) string { return hidden.written })
	if err != nil {
		return "", err
	}
	return text, m.CheckPlaces(masked, text)
}

// CheckPlaces refuses a text in which a credential has moved to where it would be taken for ordinary text,
// and so be shown to the page or to a model. masked is all that the text was made from.
func (m *Masker) CheckPlaces(masked, text string) error {
	if !strings.Contains(masked, markPrefix) {
		return nil
	}
	shown := m.cover(text, findCredentials(text))
	for _, hidden := range m.hidden {
		if hidden.mayBePlain || !strings.Contains(masked, hidden.mark) || hidden.countIn(shown) <= hidden.countIn(masked)+hidden.repeats {
			continue
		}
		problem := document.Problem{
			Position: document.Position{Line: 1, Column: 1},
			Message:  markPrefix + " stands for a credential, and this is no place for one; put it back in auth or under a name such as token, or type over it",
		}
		maskedLines := strings.Split(masked, "\n")
		for i, line := range strings.Split(shown, "\n") {
			if i < len(maskedLines) && hidden.countIn(line) > hidden.countIn(maskedLines[i]) {
				problem.Line = i + 1
			}
		}
		return problem
	}
	return nil
}

// RestoreValue puts the credentials back into a value that was read from a masked text.
func (m *Masker) RestoreValue(n *document.Node) (err error) {
	n.Text, err = m.replaceMarks(n.Text, func(hidden *hiddenValue) string { return hidden.value })
	for _, child := range n.Children {
		err = errors.Join(err, m.RestoreValue(child))
	}
	return err
}

func (m *Masker) replaceMarks(masked string, form func(*hiddenValue) string) (string, error) {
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
		if hidden := m.hidden[mark]; hidden != nil {
			out.WriteString(form(hidden))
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
