package cardtext

import (
	"strings"

	"github.com/hookcard/hookcard/cards"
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
			key := f.text[groups[1].start:groups[1].end]
			if secret, isField := f.secret[document.Fold(key)]; secret || key == "value" || !isField && cards.IsCredentialName(key) {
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
		indent, content := line.start-whole.start, f.text[line.start:line.end]
		if content == "" || content[0] == '#' {
			continue
		}
		f.isWebhook = f.isWebhook || strings.Contains(content, "hook")
		f.search(line)
		inBlock := indent > blockIndent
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
			blockIndent, blockIsPlain = indent, f.isPlain(key)
		default:
			blockIndent = len(f.text)
		}
	}
}

// isPlain reports whether a key's value may be shown whatever stands round it.
func (f *finder) isPlain(key string) bool {
	name := document.Fold(key)
	secret, isField := f.secret[name]
	return isField && !secret && name != "value" && name != "username" && !cards.IsCredentialName(key)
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
		text := f.text[value.start:value.end]
		if groups[0].start < done || strings.HasPrefix(text, "//") {
			return
		}
		if done == line.start && groups[0].start > line.start {
			f.hideKeyless(span{line.start, groups[0].start})
		}
		hideStray(groups[0].start)
		key, done = f.text[groups[1].start:groups[1].end], groups[0].end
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
		if _, isField := f.secret[document.Fold(f.text[groups[1].start:groups[1].end])]; isField {
			line.start = groups[1].end
		}
	})
	f.hideLoosely(line)
}

// hideLoosely leaves the brackets and quotes at a value's ends, since one of them may be the fault.
func (f *finder) hideLoosely(value span) {
	if !strings.Contains(f.text[value.start:value.end], "{") {
		value = f.trim(value, "}")
	}
	value = f.trim(value, ` ,[]"'`)
	if text := f.text[value.start:value.end]; strings.Trim(text, `{}[], `) != "" {
		f.hide(value)
	}
}
