package document

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

// inlineWidth is the longest list or mapping that is written on one line.
const inlineWidth = 100

// Encode is the reverse of Decode: it returns the tagged fields of a struct that are not empty.
func Encode[T any](from *T) *Node { return encodeValue(reflect.ValueOf(from)) }

func encodeValue(v reflect.Value) *Node {
	switch value := v.Interface().(type) {
	case *Node:
		if value == nil {
			return &Node{}
		}
		return new(*value) // a copy, as the caller sets its key
	case Pairs:
		return encodePairs(value)
	case Duration:
		if d := time.Duration(value); d%time.Second == 0 {
			return Text(strconv.FormatInt(int64(d/time.Second), 10) + "s")
		}
		return &Node{Kind: Number, Text: strconv.FormatInt(time.Duration(value).Milliseconds(), 10)}
	}
	switch v.Kind() {
	case reflect.Pointer:
		return encodeValue(v.Elem())
	case reflect.Struct:
		if off := infoOf(v.Type()).off; off != nil && v.FieldByIndex(off).Bool() {
			return &Node{Kind: Bool, Text: "false"}
		}
		return &Node{Kind: Map, Children: encodeFields(v)}
	case reflect.Slice:
		list := &Node{Kind: List}
		for i := range v.Len() {
			list.Children = append(list.Children, encodeValue(v.Index(i)))
		}
		return list
	case reflect.Bool:
		return &Node{Kind: Bool, Text: strconv.FormatBool(v.Bool())}
	case reflect.Int:
		return &Node{Kind: Number, Text: strconv.FormatInt(v.Int(), 10)}
	default:
		return Text(v.String())
	}
}

func encodeFields(v reflect.Value) (members []*Node) {
	for field, value := range v.Fields() {
		switch key := field.Tag.Get("key"); {
		case value.IsZero():
		case key != "":
			member := encodeValue(value)
			member.Key = key
			if value.Kind() != reflect.Struct || len(member.Children) > 0 {
				members = append(members, member)
			}
		case field.Anonymous:
			members = append(members, encodeFields(value)...)
		}
	}
	return members
}

// encodePairs writes a key that is given more than once as a list.
func encodePairs(pairs Pairs) *Node {
	mapping := &Node{Kind: Map}
	for _, pair := range pairs {
		switch earlier := mapping.Member(pair.Key); {
		case earlier == nil:
			mapping.Children = append(mapping.Children, &Node{Kind: String, Key: pair.Key, Text: pair.Value})
		case earlier.Kind == List:
			earlier.Children = append(earlier.Children, Text(pair.Value))
		default:
			*earlier = Node{Kind: List, Key: pair.Key, Children: []*Node{Text(earlier.Text), Text(pair.Value)}}
		}
	}
	return mapping
}

// YAML returns n for the YAML writer, with short lists and mappings on one line.
func (n *Node) YAML() *yaml.Node {
	node, _ := n.yamlWithWidth()
	return node
}

func (n *Node) yamlWithWidth() (node *yaml.Node, width int) {
	switch n.Kind {
	case Bool, Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}, len(n.Text)
	case String:
		return yamlText(n.Text)
	case List:
		node = &yaml.Node{Kind: yaml.SequenceNode}
	case Map:
		node = &yaml.Node{Kind: yaml.MappingNode}
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}, len("null")
	}
	for _, child := range n.Children {
		if n.Kind == Map {
			key, keyWidth := yamlText(child.Key)
			node.Content = append(node.Content, key)
			width += keyWidth + len(": ")
		}
		value, valueWidth := child.yamlWithWidth()
		node.Content = append(node.Content, value)
		width += valueWidth + len(", ")
	}
	if width <= inlineWidth {
		node.Style = yaml.FlowStyle
	}
	return node, width
}

// yamlWords are read as something other than text, by this reader or by those of YAML 1.1.
var yamlWords = []string{"true", "false", "yes", "no", "on", "off", "y", "n", "<<", "="}

func yamlText(text string) (node *yaml.Node, width int) {
	node = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\uFFFD")}
	switch {
	case strings.ContainsAny(text, "\u0085\u2028\u2029"), IsNumber(text),
		len(text) <= len("false") && slices.Contains(yamlWords, strings.ToLower(text)):
		node.Style = yaml.DoubleQuotedStyle
	case !strings.Contains(text, "\n"):
	case strings.TrimSpace(text) == strings.TrimSuffix(text, "\n"):
		node.Style = yaml.LiteralStyle
		return node, inlineWidth
	default: // a block would tie the white space at its ends to the lines around it
		node.Style = yaml.DoubleQuotedStyle
	}
	return node, len(text)
}

// MarshalYAML writes a node in the layout of a card file: indented by two, and with no line folded.
func MarshalYAML(node *yaml.Node) ([]byte, error) {
	return yaml.Dump(node, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1),
		yaml.WithUnicode(true), yaml.WithQuotePreference(yaml.QuoteDouble))
}
