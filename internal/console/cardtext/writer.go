package cardtext

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/hookcard/hookcard/cards/document"
)

// writer makes one change to a text, in the style of what stands round it.
type writer struct {
	text     string
	comments []span
	isJSON   bool
	style    style
}

// style is how hard a writer tries to keep the look of the value that it replaces.
type style uint8

const (
	keepLayout style = iota // a text on several lines keeps its line breaks, and brackets stay brackets
	freshBlock
	oneLine
)

// splice replaces a range. The comments in it move to lines of their own above.
func (w writer) splice(start, end int, text string) string {
	var moved strings.Builder
	for _, comment := range w.comments {
		if start <= comment.start && comment.start < end {
			moved.WriteString(indentAt(w.text, start) + w.text[comment.start:comment.end] + "\n")
		}
	}
	line := lineStart(w.text, start)
	return w.text[:line] + moved.String() + w.text[line:start] + text + w.text[end:]
}

// restOfLine returns what follows a part and its comma on their line.
func (w writer) restOfLine(p *part) string {
	return strings.TrimLeft(w.text[p.end:lineEnd(w.text, p.end)], ", \t")
}

func (w writer) apply(documents []*part, c change) (edited string, ok bool) {
	parent := &part{node: &yaml.Node{Kind: yaml.SequenceNode}, children: documents}
	for i, step := range c.path {
		at := w.index(parent, step)
		isLast := i == len(c.path)-1
		switch {
		case at < 0 && isLast && i > 0 && c.Value != nil && len(parent.children) > 0:
			return w.insert(parent, step, c), true
		case at < 0:
			return "", false
		case !isLast:
			parent = parent.children[at]
		case c.newKey != "" && parent.isMap():
			key := parent.children[at].key
			return w.splice(key.start, key.end, w.inline(document.Text(c.newKey), key)), true
		case c.Value != nil:
			return w.replace(parent.children[at], c.Value), true
		default:
			return w.remove(parent, at), true
		}
	}
	return "", false
}

func (w writer) index(p *part, step string) int {
	if p.isMap() {
		// The parser has seen only the ASCII of a key, and the text has it with its escapes.
		return slices.IndexFunc(p.children, func(child *part) bool {
			return child.key.node.Value == step || strings.Trim(w.text[child.key.start:child.key.end], `"'`) == step
		})
	}
	if i, err := strconv.Atoi(step); err == nil && i < len(p.children) {
		return i
	}
	return -1
}

func (w writer) replace(old *part, value *document.Node) string {
	if w.isJSON {
		return w.splice(old.start, old.end, w.json(value, old.first(), !old.inFlow || startsLine(w.text, old.first())))
	}
	if w.style == keepLayout && value.Kind == document.String && w.isWrapped(old) {
		return w.rewrite(old, value.Text)
	}
	staysInBrackets := w.style == keepLayout && old.isFlow() && len(old.children) > 0 && len(value.Children) > 0
	if old.key == nil || staysInBrackets {
		return w.splice(old.start, old.end, w.inline(value, old))
	}
	written := " " + w.inline(value, old)
	gainsLines := strings.Contains(value.Text, "\n") && !strings.Contains(old.node.Value, "\n")
	if !old.inFlow && w.style != oneLine && (gainsLines || !old.prefersQuotes()) {
		written = strings.TrimPrefix(w.block("k", value, old.key.start), "k:")
	}
	// A value on the line of its key keeps the space and the anchor before it.
	if start := old.start; start < old.end && written[0] == ' ' && !strings.Contains(w.text[old.key.end:start], "\n") {
		return w.splice(start, old.end, written[1:])
	}
	end := max(old.key.end, old.end)
	if len(old.children) > 0 && !old.isFlow() && !old.inFlow {
		end = lineEnd(w.text, end) // a comment there is about the last item, which may no longer be the last
	}
	return w.splice(old.key.end, end, ":"+written)
}

func (w writer) insert(parent *part, key string, c change) string {
	before := parent.children[len(parent.children)-1]
	for _, name := range c.After {
		before = cmp.Or(parent.member(document.Fold(name)), before)
	}
	if parent.isFlow() {
		separator := ", "
		ownLine := startsLine(w.text, before.first())
		if ownLine {
			separator = ",\n" + indentAt(w.text, before.first())
		}
		if parent.isMap() {
			separator += w.inline(document.Text(key), before.key) + ": "
		}
		if w.isJSON {
			return w.splice(before.end, before.end, separator+w.json(c.Value, before.first(), ownLine))
		}
		added := separator + w.inline(c.Value, &part{node: &yaml.Node{}})
		if comment := w.restOfLine(before); ownLine && strings.HasPrefix(comment, "#") {
			w.comments = nil // it stays on its line
			return w.splice(before.end, lineEnd(w.text, before.end), ", "+comment+added[len(","):]+",")
		}
		return w.splice(before.end, before.end, added)
	}
	// The mapping's first key, or the list's first dash, gives the column.
	lines := "\n" + w.margin(parent.start)
	if parent.isMap() {
		lines += w.block(key, c.Value, parent.start)
	} else {
		if strings.HasSuffix(w.text[:lineStart(w.text, before.start)], "\n\n") {
			lines = "\n" + lines
		}
		lines += w.block("", c.Value, parent.start)
	}
	end := lineEnd(w.text, before.end)
	return w.splice(end, end, lines)
}

func (w writer) remove(parent *part, i int) string {
	p := parent.children[i]
	isLast := i == len(parent.children)-1
	start := p.first()
	if !parent.isFlow() && !parent.isMap() {
		start = max(strings.LastIndexByte(w.text[:start], '-'), 0)
	}
	rest := w.restOfLine(p)
	endsLine := rest == "" || rest[0] == '#'
	if !parent.isMap() { // a list's item, such as a route, takes its own comments with it
		w.comments = slices.DeleteFunc(w.comments, func(c span) bool {
			return start <= c.start && (c.start < p.end || endsLine && c.end == lineEnd(w.text, p.end))
		})
	}
	hasOwnLines := !w.isJSON && startsLine(w.text, start) && endsLine
	switch {
	case len(parent.children) == 1 && parent.isMap():
		return w.splice(parent.start, parent.end, "{}")
	case len(parent.children) == 1:
		return w.splice(parent.start, parent.end, "[]")
	case !hasOwnLines && isLast:
		return w.splice(parent.children[i-1].end, p.end, "")
	case !hasOwnLines:
		return w.splice(start, parent.children[i+1].first(), "")
	case rest != "" && parent.isMap():
		return w.splice(start, lineEnd(w.text, p.end)-len(rest), "")
	}
	start, end := lineStart(w.text, start), min(lineEnd(w.text, p.end)+1, len(w.text))
	if slices.ContainsFunc(w.comments, func(c span) bool { return start <= c.start && c.start < end }) {
		return w.splice(start, end, "")
	}
	// One of the blank lines round it goes with it.
	if strings.HasSuffix(w.text[:start], "\n\n") && (end == len(w.text) || w.text[end] == '\n') {
		start--
	}
	return w.splice(start, end, "")
}

// margin returns as many spaces as there are columns before an offset.
func (w writer) margin(at int) string { return strings.Repeat(" ", at-lineStart(w.text, at)) }

// block writes a member, or without a key a list item, to stand in the column of this offset.
func (w writer) block(key string, value *document.Node, at int) string {
	content := value.YAML()
	if w.style == oneLine {
		content = flow(content)
	} else if len(content.Content) > 0 && !w.isCompact(key, at) {
		content.Style = 0
	}
	holder := &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{content}}
	if key != "" {
		holder = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{document.Text(key).YAML(), content}}
	}
	lines := strings.Split(marshal(holder), "\n")
	for i, line := range lines {
		if i > 0 && line != "" {
			lines[i] = w.margin(at) + line
		}
	}
	return strings.Join(lines, "\n")
}

// isCompact reports whether the first item of the list at this offset is between braces.
func (w writer) isCompact(key string, at int) bool {
	return key == "" && strings.HasPrefix(strings.TrimLeft(w.text[at:], "- "), "{")
}

// inline writes a value to stand in place of another, with the same quotes.
func (w writer) inline(value *document.Node, old *part) string {
	if w.isJSON {
		return string(value.AppendJSON(nil))
	}
	content := value.YAML()
	if value.Kind == document.String && old.prefersQuotes() {
		content.Style = old.node.Style &^ yaml.TaggedStyle
	}
	if w.style == oneLine && value.Kind == document.String {
		content.Style = yaml.DoubleQuotedStyle
	}
	written := marshal(&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{flow(content)}})
	return strings.TrimSuffix(strings.TrimPrefix(written, "["), "]")
}

func flow(node *yaml.Node) *yaml.Node {
	if node.Kind != yaml.ScalarNode {
		node.Style = yaml.FlowStyle
	} else if strings.Contains(node.Value, "\n") {
		node.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		flow(child)
	}
	return node
}

func marshal(node *yaml.Node) string {
	text, _ := document.MarshalYAML(node) // after an error, reading the edit back fails
	return strings.TrimSuffix(string(text), "\n")
}

// json writes a value for the line of this offset, indented as the file is.
func (w writer) json(value *document.Node, at int, ownLine bool) string {
	written := jsontext.Value(value.AppendJSON(nil))
	if ownLine {
		unit := "  "
		if strings.Contains(w.text, "\n\t") {
			unit = "\t"
		}
		_ = written.Indent(jsontext.WithIndentPrefix(indentAt(w.text, at)), jsontext.WithIndent(unit)) // it is valid
	}
	return string(written)
}
