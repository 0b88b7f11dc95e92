package cardtext

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/hookcard/hookcard/cards/document"
)

// isWrapped reports whether a value is a text that stands on several lines, as a block does.
func (w writer) isWrapped(p *part) bool {
	return p.node.Kind == yaml.ScalarNode && strings.Contains(w.text[p.start:p.end], "\n")
}

// rewrite changes only the words of a wrapped text that differ, so that its other line breaks stay.
func (w writer) rewrite(old *part, text string) string {
	content := old.span
	header := ""
	switch {
	case old.isBlockText():
		headerEnd := old.start + strings.IndexAny(w.text[old.start:], " \t\n")
		content.start = lineEnd(w.text, old.start)
		header = strings.NewReplacer("-", "", "+", "").Replace(w.text[old.start:headerEnd])
		if !strings.HasSuffix(text, "\n") {
			header += "-"
		}
		header += w.text[headerEnd:content.start]
	case old.isQuoted():
		content = span{old.start + 1, old.end - 1}
		header = w.text[old.start:content.start]
	}
	written := w.text[content.start:content.end]
	words := strings.TrimLeft(written, " \n")
	header += strings.TrimSuffix(written, words)

	lineBreak := "\n" + indentAt(w.text, content.start+len(written)-len(words))
	if !old.isBlockText() {
		lineBreak = "\n" + indentAt(w.text, content.end)
	}
	if old.node.Style&yaml.LiteralStyle == 0 {
		lineBreak = "\n" + lineBreak // a single one would be read as a space
	}
	// The parser has seen only the ASCII of the value, so it is read again from the text.
	was := words
	if nodes, _ := document.Parse("", []byte(w.text[old.start:old.end])); len(nodes) == 1 {
		was = strings.TrimRight(nodes[0].Text, "\n")
	}
	text = strings.TrimRight(text, "\n")
	before, after := commonEnds(was, text)
	changed := strings.ReplaceAll(text[len(before):len(text)-len(after)], "\n", lineBreak)
	changed = strings.ReplaceAll(changed, strings.TrimLeft(lineBreak, "\n")+"\n", "\n") // an empty line has no indent
	start := afterVisible(words, countVisible(before))
	end := len(words)
	if after != "" {
		end = afterVisible(words, countVisible(words)-countVisible(after)+1) - 1
	}
	return w.text[:old.start] + header + words[:start] + changed + words[max(start, end):] + w.text[content.end:]
}

// commonEnds returns the start and the end that two texts share, less the white space beside what differs.
func commonEnds(a, b string) (before, after string) {
	shorter := min(len(a), len(b))
	start := 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	before = strings.TrimRight(a[:start], " \t\n")
	end := 0
	for len(before)+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return before, strings.TrimLeft(a[len(a)-end:], " \t\n")
}

// countVisible counts the bytes that are not white space. A value and its written form have the same ones.
func countVisible(text string) (count int) {
	for i := range len(text) {
		if !isSpace(text[i]) {
			count++
		}
	}
	return count
}

// afterVisible returns the offset after this many bytes that are not white space.
func afterVisible(text string, count int) (at int) {
	for ; count > 0 && at < len(text); at++ {
		if !isSpace(text[at]) {
			count--
		}
	}
	return at
}
