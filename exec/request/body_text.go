package request

import (
	"bytes"
	"encoding/xml"
	"strings"
)

// textBody is a body in XML or any other text. The card's own text goes out as typed.
type textBody struct {
	text        text
	contentType text
	at          place
	isXML       bool
}

func (d *bodyDraft) textBody(t text) body {
	b := textBody{contentType: d.contentType, at: place{inBody: true}, isXML: d.encoding == asXML}
	if b.isXML {
		b.at.escape = escapeXML
	}
	t.markInBody()
	inCDATA := false
	for _, p := range t {
		switch {
		case p.isLiteral():
			if opened, closed := strings.LastIndex(p.text, "<![CDATA["), strings.LastIndex(p.text, "]]>"); opened != closed {
				inCDATA = b.isXML && opened > closed
			}
			if b.isXML {
				d.collectElements(p.text)
			}
			b.text = append(b.text, piece{text: p.text, verbatim: true})
		case inCDATA: // escapes mean nothing there, so the section is closed round the value
			b.text = append(b.text, piece{text: "]]>", verbatim: true}, p, piece{text: "<![CDATA[", verbatim: true})
		default:
			b.text = append(b.text, p)
		}
	}
	return b
}

func escapeXML(dst []byte, text string) []byte {
	buffer := bytes.NewBuffer(dst)
	_ = xml.EscapeText(buffer, []byte(text)) // a buffer cannot fail
	return buffer.Bytes()
}

func isOutsideXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

func (b textBody) render(r *rendering) ([]byte, string) {
	if s := b.text.only(); s != nil && !r.value(s, b.at).Exists() {
		return nil, ""
	}
	for _, p := range b.text {
		if b.isXML && p.slot != nil && strings.ContainsFunc(r.value(p.slot, b.at).Str, isOutsideXML) {
			r.problems.add(p.slot, "holds a control character, which XML cannot carry")
		}
	}
	return r.appendText([]byte{}, b.text, b.at), r.headerValue(b.contentType, false)
}
