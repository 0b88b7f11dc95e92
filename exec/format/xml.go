package format

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
	"github.com/hookcard/hookcard/exec/rawjson"
)

const (
	// maxXMLDepth keeps the JSON, where an element may be a list and an object, within rawjson.MaxDepth.
	maxXMLDepth = 100

	// maxEqualsSigns bounds a tag and the text after it before the decoder holds all its attributes.
	maxEqualsSigns = 100_000
)

var declarationPattern = lazyregexp.New(`^\s*<\?xml\s[^>]*?(?:encoding\s*=\s*["']([\w.:-]+)["'][^>]*)?\?>`)

// declaredEncoding returns the encoding that an XML document names, or "".
func declaredEncoding(body []byte) string {
	match := declarationPattern().FindSubmatch(body)
	// What can be read here is not UTF-16, though .NET's writers often say so.
	if match == nil || bytes.EqualFold(match[1], []byte("utf-16")) {
		return ""
	}
	return string(match[1])
}

// readXML returns {"Root": …}, with attributes as @name, text beside them as #text, and a repeated
// element as a list. Of entities it knows XML's and HTML's, and never those of a DTD.
func readXML(text []byte) ([]byte, error) {
	if offset := findCrowdedTag(text); offset >= 0 {
		return nil, unreadable("XML", lineAt(text, offset), fmt.Sprintf("a tag and its text have too many = signs (over %d)", maxEqualsSigns))
	}
	// The text is UTF-8 by now, and the decoder would refuse another encoding's name, or version 1.1.
	start := len(declarationPattern().Find(text))
	decoder := xml.NewDecoder(bytes.NewReader(text[start:]))
	decoder.Entity = xml.HTMLEntity
	tree := xmlTree{open: []element{{}}}
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && len(tree.open[0].members) > 0:
			return tree.open[0].json(), nil
		case err != nil:
			err = explainXML(err)
		default:
			err = tree.add(token)
		}
		if err != nil {
			return nil, unreadable("XML", lineAt(text, start+int(decoder.InputOffset())), err.Error())
		}
	}
}

// findCrowdedTag returns the offset of a tag that may have a huge number of attributes, or -1.
func findCrowdedTag(text []byte) int {
	offset := 0
	for part := range bytes.SplitSeq(text, []byte("<")) {
		if len(part) > maxEqualsSigns && part[0] != '!' && bytes.Count(part, []byte("=")) > maxEqualsSigns {
			return offset
		}
		offset += len(part) + len("<")
	}
	return -1
}

// explainXML rewords the decoder's error, which may quote the document.
func explainXML(err error) error {
	switch message := err.Error(); {
	case errors.Is(err, io.EOF):
		return errors.New("it has no element")
	case strings.Contains(message, "unexpected EOF"):
		return errors.New("it ends too soon")
	case strings.Contains(message, "invalid character entity"):
		return errors.New("there is a bare & or an unknown entity (those of a DTD are not expanded)")
	case strings.Contains(message, "closed by"), strings.Contains(message, "unexpected end element"):
		return errors.New("an end tag does not match its start tag")
	case strings.Contains(message, "illegal character"):
		return errors.New("there is a character that XML does not allow")
	}
	return errors.New("a tag is malformed")
}

// xmlTree turns tokens into JSON, each element as it ends.
type xmlTree struct {
	open []element // the document first
}

func (t *xmlTree) add(token xml.Token) error {
	depth := len(t.open) - 1
	current := &t.open[depth]
	switch token := token.(type) {
	case xml.StartElement:
		if depth == 0 && len(current.members) > 0 {
			return errors.New("there is a second root element")
		}
		if depth == maxXMLDepth {
			return fmt.Errorf("it is nested over %d deep", maxXMLDepth)
		}
		t.open = append(t.open, element{})
		for _, attribute := range token.Attr {
			if attribute.Name.Space == "xmlns" || attribute.Name.Local == "xmlns" {
				continue
			}
			if err := t.addMember("@"+attribute.Name.Local, rawjson.Quote(attribute.Value)); err != nil {
				return err
			}
		}
	case xml.CharData:
		if depth == 0 && len(bytes.TrimSpace(token)) > 0 {
			return errors.New("there is text outside the root element")
		}
		current.text = append(current.text, token...)
	case xml.EndElement:
		json := current.json()
		t.open = slices.Delete(t.open, depth, depth+1) // which frees its text
		return t.addMember(token.Name.Local, json)
	}
	return nil
}

// addMember adds a finished element or attribute to the innermost open element.
func (t *xmlTree) addMember(name string, json []byte) error {
	parent := &t.open[len(t.open)-1]
	i, known := parent.places[name]
	if !known {
		i = len(parent.members)
		if i == maxColumns {
			return fmt.Errorf("an element has too many attributes or kinds of children (over %d)", maxColumns)
		}
		if parent.places == nil {
			parent.places = map[string]int{}
		}
		parent.places[name] = i
		parent.members = append(parent.members, member{name: name})
	}
	m := &parent.members[i]
	if known {
		m.isRepeated = true
		m.values = append(append(m.values, ','), json...)
	} else {
		m.values = json
	}
	return nil
}

type element struct {
	members []member
	places  map[string]int // in members, by name
	text    []byte
}

// member holds an element's attributes or children of one name.
type member struct {
	name       string
	values     []byte // JSON, separated by commas
	isRepeated bool
}

func (e *element) json() []byte {
	if len(e.members) == 0 {
		return rawjson.Quote(trimIndentation(e.text))
	}
	json := []byte{'{'}
	for _, m := range e.members {
		json = append(document.AppendQuoted(rawjson.AppendComma(json), m.name), ':')
		if m.isRepeated {
			json = append(json, '[')
		}
		json = append(json, m.values...)
		if m.isRepeated {
			json = append(json, ']')
		}
	}
	if len(bytes.TrimSpace(e.text)) > 0 {
		json = document.AppendQuoted(append(json, `,"#text":`...), trimIndentation(e.text))
	}
	return append(json, '}')
}

// trimIndentation trims text that starts on a line of its own. Other space is part of the value.
func trimIndentation(text []byte) []byte {
	if bytes.HasPrefix(bytes.TrimLeft(text, " \t"), []byte("\n")) {
		return bytes.TrimSpace(text)
	}
	return text
}
