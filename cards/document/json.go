package document

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

type jsonParser struct {
	decoder *jsontext.Decoder
	cursor
	spare   []Node  // allocated in blocks, as a large card has a node for every 20 bytes
	pending []*Node // the children of the lists and mappings that are still open
}

// ParseJSON is [Parse] for UTF-8 text that must be JSON.
func ParseJSON(file string, text []byte) ([]*Node, error) {
	p := jsonParser{
		decoder: jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true)),
		cursor:  newCursor(file, string(text)),
	}
	var documents []*Node
	for {
		node, err := p.value(0)
		switch {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, p.problem(err)
		case node.Kind != Null:
			documents = append(documents, node)
		}
	}
}

func (p *jsonParser) value(depth int) (*Node, error) {
	if len(p.spare) == 0 {
		p.spare = make([]Node, min(256, len(p.text)/8+1))
	}
	node := &p.spare[0]
	p.spare = p.spare[1:]

	var err error
	switch p.decoder.PeekKind() {
	case '{':
		return node, p.container(node, Map, depth)
	case '[':
		return node, p.container(node, List, depth)
	case '"':
		node.Kind = String
	case '0':
		node.Kind = Number
	case 't', 'f':
		node.Kind = Bool
	default:
		node.Kind = Null
	}
	node.Text, node.At, err = p.scalar()
	return node, err
}

func (p *jsonParser) scalar() (string, Position, error) {
	raw, err := p.decoder.ReadValue()
	if err != nil {
		return "", Position{}, err
	}
	end := int(p.decoder.InputOffset())
	start := end - len(raw)
	text := p.text[start:end]
	at := p.moveTo(start)
	switch {
	case raw[0] != '"':
		return text, at, nil
	case !strings.Contains(text, `\`):
		return text[1 : len(text)-1], at, nil
	}
	unquoted, err := jsontext.AppendUnquote(nil, raw)
	return string(unquoted), at, err
}

func (p *jsonParser) container(node *Node, kind Kind, depth int) error {
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	node.Kind = kind
	node.At = p.moveTo(int(p.decoder.InputOffset()) - 1)
	if depth == maxDepth {
		return Problem{Position: node.At, Message: tooDeep}
	}
	first := len(p.pending)
	for next := p.decoder.PeekKind(); next != '}' && next != ']'; next = p.decoder.PeekKind() {
		child, err := p.child(kind, depth+1)
		if err != nil {
			return err
		}
		p.pending = append(p.pending, child)
	}
	node.Children = slices.Clone(p.pending[first:])
	p.pending = p.pending[:first]
	_, err := p.decoder.ReadToken()
	return err
}

func (p *jsonParser) child(parent Kind, depth int) (*Node, error) {
	if parent == List {
		return p.value(depth)
	}
	key, at, err := p.scalar()
	if err != nil {
		return nil, err
	}
	child, err := p.value(depth)
	child.Key = key
	child.At = at
	return child, err
}

func (p *jsonParser) problem(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err
	}
	at := p.moveTo(int(syntax.ByteOffset))
	return Problem{Position: at, Message: "not valid JSON: " + explainJSON(syntax, p.text[p.offset:])}
}

// explainJSON words a syntax error as "cause; fix". rest is the text from the error's offset on.
func explainJSON(err *jsontext.SyntacticError, rest string) string {
	afterComma := strings.TrimLeft(strings.TrimPrefix(rest, ","), " \t\r\n")
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "the text ends too soon; close every quote and bracket"
	case strings.HasPrefix(rest, ",") && strings.IndexAny(afterComma, "]}") == 0:
		return "a comma before a closing bracket; remove it"
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
		return "a comment, which JSON does not have; remove it, or write the card in YAML"
	case strings.HasPrefix(rest, fence):
		return "a code fence; " + fenceFix
	case strings.IndexAny(rest, "'“”‘’") == 0:
		return err.Err.Error() + `; use straight double quotes (")`
	default:
		return err.Err.Error() + "; check the quotes, commas and brackets here"
	}
}
