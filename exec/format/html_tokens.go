package format

import (
	"bytes"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hookcard/hookcard/exec/wire"
)

// This file reads a page token by token, which takes linear time whatever the page holds.

const (
	// maxTags and maxTextBytes bound the tree that a page becomes.
	maxTags      = 50_000
	maxTextBytes = 1 << 20
)

// simplePage is a page without its scripts, styles, comments and needless attributes.
type simplePage struct {
	markup    bytes.Buffer
	title     string
	hasMarkup bool
	isWhole   bool // false when markup stops at a limit
}

// simplify prepares a page for the parser. That copies each unclosed formatting tag into every
// later paragraph, unless three like it are open, so they are made alike and of few kinds.
func simplify(source []byte, redactor *wire.Redactor) *simplePage {
	page := &simplePage{}
	var tags, textBytes int
	tokenizer := html.NewTokenizer(bytes.NewReader(source))
	var previous html.Token
	for kind := tokenizer.Next(); kind != html.ErrorToken; kind = tokenizer.Next() {
		token := readToken(tokenizer, kind)
		switch {
		case token.Type != html.TextToken:
			page.hasMarkup = page.hasMarkup || token.DataAtom != 0 || token.Type == html.DoctypeToken
			if token.Data != "" && !holdsRawText(token.DataAtom) {
				tags++
				page.markup.WriteString(simplifyTag(token, redactor).String())
			}
		case previous.DataAtom == atom.Title && opensRawText(previous) && page.title == "":
			page.title = strings.Join(strings.Fields(token.Data), " ")
		case !opensRawText(previous):
			textBytes += len(token.Data)
			page.markup.WriteString(html.EscapeString(token.Data))
		}
		if tags > maxTags || textBytes > maxTextBytes {
			return page
		}
		previous = token
	}
	page.isWhole = true
	return page
}

// readToken is Tokenizer.Token with only the attributes that are read later.
func readToken(tokenizer *html.Tokenizer, kind html.TokenType) html.Token {
	token := html.Token{Type: kind}
	if kind == html.TextToken {
		token.Data = string(tokenizer.Text())
		return token
	}
	if kind == html.SelfClosingTagToken {
		tokenizer.NextIsNotRawText() // or an icon's <title/> would swallow the page
	}
	name, hasMore := tokenizer.TagName()
	token.Data = string(name)
	token.DataAtom = atom.Lookup(name)
	wanted := []string{"href", "src", "alt", "role", "hidden", "aria-hidden", "style", "colspan", "rowspan", "start"}
	for hasMore {
		var key, value []byte
		key, value, hasMore = tokenizer.TagAttr()
		if i := slices.Index(wanted, string(key)); i >= 0 {
			token.Attr = append(token.Attr, html.Attribute{Key: wanted[i], Val: string(value)})
			wanted = slices.Delete(wanted, i, i+1)
		}
	}
	return token
}

func simplifyTag(tag html.Token, redactor *wire.Redactor) html.Token {
	switch tag.DataAtom {
	case atom.B, atom.Strong:
		return html.Token{Type: tag.Type, Data: "b"}
	case atom.I, atom.Em:
		return html.Token{Type: tag.Type, Data: "i"}
	case atom.Code, atom.Tt:
		return html.Token{Type: tag.Type, Data: "code"}
	case atom.S, atom.Strike:
		tag.Data = "del"
	case atom.Input, atom.Meta, atom.Link:
		return html.Token{Type: html.TextToken} // nothing
	case atom.Font, atom.U, atom.Small, atom.Big, atom.Nobr:
		tag.Data = "span"
	case atom.Textarea, atom.Xmp, atom.Plaintext:
		tag.Data = "pre"
	}
	for i, attribute := range tag.Attr {
		tag.Attr[i].Val = string(redactor.Redact([]byte(attribute.Val)))
	}
	return tag
}

// holdsRawText reports whether an element's content comes as one token, and is not shown on the page.
func holdsRawText(element atom.Atom) bool {
	switch element {
	case atom.Script, atom.Style, atom.Title, atom.Noscript, atom.Iframe, atom.Noembed, atom.Noframes:
		return true
	}
	return false
}

func opensRawText(token html.Token) bool {
	return token.Type == html.StartTagToken && holdsRawText(token.DataAtom)
}

// plainText returns a page's text, a block a line, without scripts, styles and navigation.
func plainText(source []byte) []byte {
	var text bytes.Buffer
	open := map[atom.Atom]int{}
	tokenizer := html.NewTokenizer(bytes.NewReader(source))
	var previous html.Token
	for kind := tokenizer.Next(); kind != html.ErrorToken; kind = tokenizer.Next() {
		token := readToken(tokenizer, kind)
		switch kind {
		case html.StartTagToken:
			open[token.DataAtom]++
		case html.EndTagToken:
			open[token.DataAtom] = max(0, open[token.DataAtom]-1)
		}
		switch {
		case open[atom.Nav]+open[atom.Template]+open[atom.Svg] > 0:
		case kind == html.TextToken && opensRawText(previous):
		case kind == html.TextToken && open[atom.Pre] > 0:
			text.WriteString(token.Data)
		case kind == html.TextToken:
			text.WriteString(strings.ReplaceAll(token.Data, "\n", " "))
		case token.DataAtom == atom.Td, token.DataAtom == atom.Th:
			if kind == html.StartTagToken {
				text.WriteString(" | ")
			}
		case token.DataAtom == atom.Br, token.DataAtom == atom.Tr, dom.NameIsBlockNode(token.Data):
			text.WriteByte('\n')
		}
		previous = token
	}
	return collapseSpace(text.Bytes())
}

// collapseSpace leaves one space between words, and no blank line.
func collapseSpace(text []byte) []byte {
	collapsed := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		separator := byte('\n')
		for word := range bytes.FieldsSeq(line) {
			collapsed = append(append(collapsed, separator), word...)
			separator = ' '
		}
	}
	return bytes.TrimSpace(collapsed)
}
