package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// unquotedFix is the advice for the commonest mistake in a YAML card.
const unquotedFix = `put the value in quotes, as in "{{name}}"`

// nodeBytes is what a node is charged beside its text, so that the limit bounds memory too.
const nodeBytes = 32

type yamlConverter struct {
	file    string
	alias   *yaml.Node // the outermost one being expanded
	aliased int        // bytes that aliases have expanded to
}

func parseYAML(file string, text []byte) ([]*Node, error) {
	converter := yamlConverter{file: file}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var documents []*Node
	for {
		var root yaml.Node
		err := decoder.Decode(&root)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, yamlProblem(file, string(text), err)
		}
		for _, content := range root.Content {
			node, err := converter.convert(content, 0)
			if err != nil {
				return nil, err
			}
			if node.Kind != Null {
				documents = append(documents, node)
			}
		}
	}
}

func (c *yamlConverter) at(n *yaml.Node) Position {
	return Position{File: c.file, Line: n.Line, Column: n.Column}
}

func (c *yamlConverter) convert(n *yaml.Node, depth int) (*Node, error) {
	if err := c.charge(n); err != nil {
		return nil, err
	}
	node := &Node{At: c.at(n)}
	switch {
	case n.Kind == yaml.AliasNode:
		if c.alias == nil {
			c.alias = n
			defer func() { c.alias = nil }()
		}
		return c.convert(n.Alias, depth)
	case n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.ShortTag(), "!!"):
		return nil, Problem{Position: node.At, Message: "YAML reads a value that starts with ! as a tag, and cards have none; put the value in quotes"}
	case n.Kind == yaml.ScalarNode:
		node.Kind = scalarKind(n)
		node.Text = n.Value
		node.Block = n.Style&yaml.LiteralStyle != 0
		return node, nil
	case depth >= maxDepth:
		return nil, Problem{Position: node.At, Message: tooDeep}
	case n.Kind == yaml.MappingNode:
		return node, c.mapping(node, n, depth+1)
	}
	node.Kind = List
	for _, item := range n.Content {
		child, err := c.convert(item, depth+1)
		if err != nil {
			return nil, err
		}
		node.Children = append(node.Children, child)
	}
	return node, nil
}

// charge counts a node against the limit on what aliases may expand to.
func (c *yamlConverter) charge(n *yaml.Node) error {
	if c.alias == nil {
		return nil
	}
	c.aliased += nodeBytes + len(n.Value)
	if c.aliased <= maxAliasBytes {
		return nil
	}
	return Problem{
		Position: c.at(c.alias),
		Message:  fmt.Sprintf("YAML aliases expand past the limit of %d MiB; repeat less with them", maxAliasBytes>>20),
	}
}

func scalarKind(n *yaml.Node) Kind {
	isQuotedOrBlock := n.Style&^yaml.TaggedStyle != 0
	isTaggedAsText := n.Style&yaml.TaggedStyle != 0 && n.ShortTag() == "!!str"
	switch {
	case isQuotedOrBlock || isTaggedAsText:
		return String
	case n.ShortTag() == "!!null":
		return Null
	case strings.EqualFold(n.Value, "true") || strings.EqualFold(n.Value, "false"):
		return Bool
	case IsNumber(n.Value):
		return Number
	}
	return String
}

func (c *yamlConverter) mapping(node *Node, n *yaml.Node, depth int) error {
	node.Kind = Map
	var merged []*Node
	for pair := range slices.Chunk(n.Content, 2) {
		key, err := c.convert(pair[0], depth)
		if err != nil {
			return err
		}
		if key.Kind > String { // {{name}} is a mapping whose key is the mapping {name}
			node.Kind = Unquoted
			node.Children = nil
			if len(key.Children) == 1 {
				node.Text = "{{" + key.Children[0].Key + "}}"
			}
			return nil
		}
		value, err := c.convert(pair[1], depth)
		if err != nil {
			return err
		}
		switch {
		case pair[0].ShortTag() != "!!merge":
			value.Key = key.Text
			value.At = key.At
			node.Children = append(node.Children, value)
		case value.Kind == List:
			merged = append(merged, value.Children...)
		default:
			merged = append(merged, value)
		}
	}
	return merge(node, merged)
}

// merge adds the members that node lacks. Of several sources, the first wins.
func merge(node *Node, sources []*Node) error {
	if len(sources) == 0 {
		return nil
	}
	given := map[string]bool{}
	for _, member := range node.Children {
		given[member.Key] = true
	}
	var inherited []*Node
	for _, source := range sources {
		if source.Kind != Map {
			return Problem{Position: node.At, Message: "<< merges only mappings; point it at an anchored mapping"}
		}
		for _, member := range source.Children {
			if !given[member.Key] {
				given[member.Key] = true
				inherited = append(inherited, member)
			}
		}
	}
	node.Children = append(inherited, node.Children...)
	return nil
}

func yamlProblem(file, text string, err error) Problem {
	at := Position{File: file, Line: 1, Column: 1}
	cause := err.Error()
	if load, ok := errors.AsType[*yaml.LoadError](err); ok {
		at.Line = max(load.Mark.Line, 1)
		at.Column = max(load.Mark.Column, 1)
		cause = load.Message
		// The parser notices an open quote or key only some lines later, so point at where it began.
		if opened := load.ContextMark; opened.Line > 0 && (strings.Contains(load.ContextMsg, "quoted") || strings.Contains(load.ContextMsg, "simple key")) {
			at.Line = opened.Line
			at.Column = opened.Column
		}
	}
	if strings.Contains(cause, "max depth") {
		return Problem{Position: at, Message: tooDeep}
	}
	if strings.Contains(cause, "unknown anchor") { // the parser quotes the name, which may be a password that starts with *
		return Problem{Position: at, Message: "not valid YAML: * names no anchor of this document; define one with & above it, or put the value in quotes"}
	}
	// Text that was pasted from a web page breaks the parser only on a later line.
	if offset := strings.Index(text, ":\u00a0"); offset >= 0 {
		cursor := newCursor(file, text)
		return Problem{Position: cursor.moveTo(offset + 1), Message: "not valid YAML: a non-breaking space follows the colon; type a plain space"}
	}
	line := ""
	if lines := strings.SplitN(text, "\n", at.Line+1); at.Line <= len(lines) {
		line = lines[at.Line-1]
	}
	return Problem{Position: at, Message: "not valid YAML: " + cause + "; " + yamlFix(line, cause)}
}

func yamlFix(line, cause string) string {
	const checkLayout = "check the indentation, colons and quotes on this line and the one before"
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t\u00a0"))]
	switch {
	case strings.HasPrefix(line, fence):
		return fenceFix
	case strings.ContainsAny(indent, "\t\u00a0"):
		return "indent with plain spaces, not tabs or non-breaking spaces"
	case strings.Contains(cause, "end of stream"):
		return "close the quote or bracket"
	case !strings.Contains(cause, "','") && isValidAlone(line): // that cause arises inside brackets, where more needs quotes
		return checkLayout
	case strings.Contains(line, "{{") || strings.Contains(line, "${"):
		return unquotedFix
	case strings.Count(line, ": ") > 1 || strings.Contains(cause, "cannot start any token"):
		return "put the value in quotes"
	default:
		return checkLayout
	}
}

func isValidAlone(line string) bool { return yaml.Unmarshal([]byte(line), new(yaml.Node)) == nil }
