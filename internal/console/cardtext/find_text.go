package cardtext

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/template"
)

// search finds the credentials within a longer text, such as a URL or a body.
func (f *finder) search(s span) {
	text := f.textAt(s)
	named := func(groups []span) {
		for _, value := range groups[2:] {
			if credential.Is(f.textAt(groups[1]), f.textAt(value)) {
				f.hide(value)
			}
		}
	}
	if strings.Contains(text, ":-") {
		for _, slot := range template.Find(text) {
			if credential.Is(slot.Text, slot.Default) {
				f.hide(s.inner(slot.DefaultSpan()))
			}
		}
	}
	if strings.Contains(text, "=") {
		f.each(f.entry, s, named)
	}
	if strings.ContainsAny(text, `"<`) {
		f.each(f.member, s, named)
	}
	if strings.Contains(text, "@") {
		f.each(f.userInfo, s, func(groups []span) { f.hide(groups[1]) })
	}
	if strings.Contains(text, "Bearer ") || strings.Contains(text, "Basic ") {
		f.each(f.authorization, s, f.hideUnlessWords)
	}
	if strings.Contains(text, "curl ") {
		f.each(f.curlUser, s, func(groups []span) { f.hide(groups[1]) })
	}
	if f.isWebhook || strings.Contains(text, "hook") {
		f.each(f.opaque, s, f.hideUnlessWords)
	}
}

// hideUnlessWords hides each group of a match that has a digit, or a capital after its start, and is no VARIABLE_NAME.
func (f *finder) hideUnlessWords(groups []span) {
	for _, group := range groups[1:] {
		text := f.textAt(group)
		if text == "" || strings.Contains(text, "_") && text == strings.ToUpper(text) {
			continue
		}
		if strings.ContainsAny(text, "0123456789") || text[1:] != strings.ToLower(text[1:]) {
			f.hide(group)
		}
	}
}

// each visits the matches in a span. A group that took no part is empty.
func (f *finder) each(pattern *regexp.Regexp, s span, visit func(groups []span)) {
	for _, match := range pattern.FindAllStringSubmatchIndex(f.textAt(s), -1) {
		var groups []span
		for pair := range slices.Chunk(match, 2) {
			groups = append(groups, span{s.start + max(pair[0], 0), s.start + max(pair[1], 0)})
		}
		visit(groups)
	}
}

// hide takes a value that is a credential, and leaves its scheme, ${references} and {{placeholders}} in sight.
func (f *finder) hide(s span) {
	s.start += len(f.scheme.FindString(f.textAt(s)))
	at := s.start
	for _, slot := range template.Find(f.textAt(s)) {
		if slot.Broken { // a password may hold "${"
			continue
		}
		if slot.Kind == template.Placeholder {
			f.credentialSlots[slot.Text] = true
		}
		f.hideLiteral(span{at, s.start + slot.Start})
		f.hideLiteral(s.inner(slot.DefaultSpan()))
		at = s.start + slot.End
	}
	f.hideLiteral(span{at, s.end})
}

// hideLiteral hides line by line, so that every line keeps its number.
func (f *finder) hideLiteral(s span) {
	for at := s.start; at < s.end; {
		line := span{at, at + lineEnd(f.text[at:s.end], 0)}
		at = line.end + 1
		line = f.trim(line, " \t")
		// What is left between references is often only punctuation.
		content := f.textAt(line)
		if len(content) > 2 || strings.ContainsFunc(content, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			f.found = append(f.found, found{line, f.quote, f.certainty})
		}
	}
}

func (f *finder) trim(s span, characters string) span {
	s.start = s.end - len(strings.TrimLeft(f.textAt(s), characters))
	s.end = s.start + len(strings.TrimRight(f.textAt(s), characters))
	return s
}
