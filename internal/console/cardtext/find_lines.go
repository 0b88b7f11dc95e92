package cardtext

import (
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
)

// searchComments finds credentials that were commented out.
func (f *finder) searchComments() {
	f.isWebhook = false
	for at := 0; ; {
		hash := strings.IndexByte(f.text[at:], '#')
		if hash < 0 {
			return
		}
		comment := span{at + hash, lineEnd(f.text, at+hash)}
		at = comment.end
		f.search(comment)
		f.each(f.comment, comment, func(groups []span) {
			key := f.textAt(groups[1])
			if secret, isField := f.secret[document.Fold(key)]; secret || key == "value" || !isField && mayNameCredential(key) {
				f.hide(f.trim(f.trim(groups[2], " ,#}"), `"'`))
			}
		})
	}
}

// searchLines is for a text that does not parse. Nothing in it can be trusted to mean what it seems to,
// so it leaves in sight only the keys, the punctuation and the values of fields that are never credentials.
func (f *finder) searchLines() {
	blockIndent, blockIsPlain := len(f.text), false // of the key whose text goes on below
	for at := 0; at < len(f.text); {
		whole := span{at, lineEnd(f.text, at)}
		at = whole.end + 1
		line := f.trim(whole, " \t-")
		indent := line.start - whole.start
		content := f.textAt(line)
		if content == "" || content[0] == '#' {
			continue
		}
		f.isWebhook = f.isWebhook || strings.Contains(content, "hook")
		f.certainty = likely
		f.search(line)
		inBlock := indent > blockIndent
		if !inBlock && !f.mentionsCredential(content) {
			f.certainty = doubtful
		}
		if inBlock && !blockIsPlain {
			f.hide(line)
			continue
		}
		key := f.hideValues(line)
		switch {
		case inBlock:
		case key == "":
			f.hideKeyless(line)
		case strings.HasSuffix(strings.TrimRight(content, "+"), " |") || strings.HasSuffix(strings.TrimRight(content, "+"), " >"):
			blockIndent = indent
			blockIsPlain = f.isPlain(key)
		default:
			blockIndent = len(f.text)
		}
	}
}

// mayNameCredential is for comments and broken text, where a value's end is not known well enough to judge it.
func mayNameCredential(name string) bool { return credential.OfName(name) != credential.No }

// mentionsCredential reports whether any word of a line is the name of one.
func (f *finder) mentionsCredential(line string) bool {
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t:,{}[]\"'/", r) })
	return slices.ContainsFunc(words, func(word string) bool { return f.secret[document.Fold(word)] || mayNameCredential(word) })
}

// isPlain reports whether a key's value may be shown whatever stands round it.
func (f *finder) isPlain(key string) bool {
	name := document.Fold(key)
	secret, isField := f.secret[name]
	return isField && !secret && name != "value" && name != "username" && !mayNameCredential(key)
}

// hideValues hides what follows each doubtful key on a line, and returns the last key.
func (f *finder) hideValues(line span) (key string) {
	done := line.start
	// Between brackets, what follows a comma and is no key has lost its colon.
	hideStray := func(end int) {
		if comma := strings.IndexByte(f.text[done:end], ','); comma >= 0 && strings.Contains(f.text[line.start:done], "{") {
			f.hideKeyless(span{done + comma + 1, end})
		}
	}
	defer hideStray(line.end)
	f.each(f.key, line, func(groups []span) {
		value := f.trim(span{groups[0].end, line.end}, " \t")
		text := f.textAt(value)
		if groups[0].start < done || strings.HasPrefix(text, "//") {
			return
		}
		if done == line.start && groups[0].start > line.start {
			f.hideKeyless(span{line.start, groups[0].start})
		}
		hideStray(groups[0].start)
		key = f.textAt(groups[1])
		done = groups[0].end
		isBlockHeader := strings.Trim(text, "|>+") == ""
		if f.isPlain(key) || isBlockHeader || text[0] == '{' && f.key.MatchString(text) {
			return
		}
		if text[0] == '"' || text[0] == '\'' {
			// A quote that is followed by more than punctuation may be part of the credential.
			end := value.start + quoteEnd(text, 0)
			if rest := strings.TrimLeft(f.text[end:value.end], " "); rest == "" || strings.IndexByte(",}]#", rest[0]) >= 0 {
				value.end = end
			}
		}
		done = value.end
		f.hideLoosely(value)
	})
	return key
}

// hideKeyless hides a line that may have lost its colon, less a field name that starts it.
func (f *finder) hideKeyless(line span) {
	f.each(f.word, line, func(groups []span) {
		if _, isField := f.secret[document.Fold(f.textAt(groups[1]))]; isField {
			line.start = groups[1].end
		}
	})
	f.hideLoosely(line)
}

// hideLoosely leaves the brackets and quotes at a value's ends, since one of them may be the fault.
func (f *finder) hideLoosely(value span) {
	if !strings.Contains(f.textAt(value), "{") {
		value = f.trim(value, "}")
	}
	value = f.trim(value, ` ,[]"'`)
	if text := f.textAt(value); strings.Trim(text, `{}[], `) != "" {
		f.hide(value)
	}
}
