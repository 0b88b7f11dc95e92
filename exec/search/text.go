package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ellipsis stands for what was left out.
const ellipsis = "…"

func length(text string) int { return utf8.RuneCountInString(text) }

// oneLine keeps a card's text from starting a line of its own, where it could pass for a tool.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// sentences yields the sentences of text. When in doubt it does not cut, as half a sentence can mislead.
func sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i, r := range text {
			if !strings.ContainsRune(".!?。\n", r) {
				continue
			}
			end := i + utf8.RuneLen(r)
			if !endsSentence(text[start:end], text[end:]) {
				continue
			}
			if sentence := strings.TrimSpace(text[start:end]); sentence != "" && !yield(sentence) {
				return
			}
			start = end
		}
		if rest := strings.TrimSpace(text[start:]); rest != "" {
			yield(rest)
		}
	}
}

// endsSentence judges the mark or line break that before ends in.
func endsSentence(before, after string) bool {
	if strings.HasSuffix(before, "。") {
		return true
	}
	if strings.HasSuffix(before, "\n") {
		return strings.HasPrefix(after, "\n") || strings.HasPrefix(after, "#")
	}
	for _, abbreviation := range []string{"e.g.", "i.e.", "E.g.", " eg.", " vs.", " ex.", "U.S.", "approx."} {
		if strings.HasSuffix(before, abbreviation) {
			return false
		}
	}
	rest := strings.TrimLeft(after, " \r\n")
	next, _ := utf8.DecodeRuneInString(rest)
	return rest != after && !unicode.IsLower(next) && !unicode.IsDigit(next)
}

// appendSentence ends the text with a full stop if it has none.
func appendSentence(text, sentence string) string {
	if text == "" {
		return sentence
	}
	if end, _ := utf8.DecodeLastRuneInString(text); !unicode.IsPunct(end) {
		text += "."
	}
	return text + " " + sentence
}

func firstSentence(text string) string {
	for sentence := range sentences(text) {
		return sentence
	}
	return ""
}
