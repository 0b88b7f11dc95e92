package request

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
)

var inJSONString = place{escape: escapeJSON, inBody: true}

// jsonNode is a compiled template.Tree.
type jsonNode struct {
	kind     document.Kind
	bare     bool
	key      text
	text     text
	children []*jsonNode
	// chosenKeys is set on an object in which a slot names a member.
	chosenKeys bool
	// extra holds further members for the object that is the whole body.
	extra *slot
}

func (c *compiler) jsonNode(tree *template.Tree, locate func(*template.Tree) document.Position) *jsonNode {
	at := locate(tree)
	n := &jsonNode{kind: tree.Kind, bare: tree.Bare, key: c.resolve(tree.Key, at), text: c.resolve(tree.Parts, at)}
	n.text.markInBody()
	for _, subtree := range tree.Children {
		child := c.jsonNode(subtree, locate)
		name, static := child.key.static()
		c.memberUnder(c.env.fields.get(name, credential.OfField), child)
		n.children = append(n.children, child)
		n.chosenKeys = n.chosenKeys || !static
	}
	return n
}

// any reports whether some piece of the tree is as described.
func (n *jsonNode) any(is func(piece) bool) bool {
	return slices.ContainsFunc(n.key, is) || slices.ContainsFunc(n.text, is) ||
		slices.ContainsFunc(n.children, func(child *jsonNode) bool { return child.any(is) })
}

// append writes the value. With omit, one that is unfilled, or left empty by that, is written but reported as not there.
func (n *jsonNode) append(dst []byte, r *rendering, omit bool) (out []byte, there bool) {
	switch n.kind {
	case document.List, document.Map:
		return n.appendContainer(dst, r, omit)
	case document.String:
	default:
		return append(dst, n.text[0].text...), true
	}
	if s := n.text.only(); s != nil {
		switch v := r.value(s, inJSONString); {
		case !v.Exists():
			return append(dst, "null"...), !omit
		case v.Type == gjson.Number && !n.bare: // only a number is changed by quotes
			return document.AppendQuoted(dst, v.Raw), true
		default:
			return append(dst, v.Raw...), true
		}
	}
	// A ${…} without quotes is a number or a boolean when it reads as one.
	if n.bare && len(n.text) == 1 && !r.masked {
		if fixed := n.text[0].text; document.IsNumber(fixed) || fixed == "true" || fixed == "false" {
			return append(dst, fixed...), true
		}
	}
	return append(r.appendText(append(dst, '"'), n.text, inJSONString), '"'), true
}

func (n *jsonNode) appendContainer(dst []byte, r *rendering, omit bool) (out []byte, there bool) {
	brackets := "[]"
	if n.kind == document.Map {
		brackets = "{}"
	}
	if n.chosenKeys {
		n.refuseRepeatedKeys(r)
	}
	dst = append(dst, brackets[0])
	written := 0
	for _, child := range n.children {
		if !r.filled(child.key, inJSONString) {
			continue
		}
		start := len(dst)
		if written > 0 {
			dst = append(dst, ',')
		}
		if n.kind == document.Map {
			dst = append(r.appendText(append(dst, '"'), child.key, inJSONString), '"', ':')
		}
		// In a list a position has meaning, so a slot stays as null.
		dst, there = child.append(dst, r, omit)
		if there || n.kind == document.List && child.kind == document.String {
			written++
		} else {
			dst = dst[:start]
		}
	}
	if n.extra != nil && r.value(n.extra, inJSONString).Exists() {
		if written > 0 {
			dst = append(dst, ',')
		}
		object := r.value(n.extra, inJSONString).Raw
		dst = append(dst, object[1:len(object)-1]...)
	}
	return append(dst, brackets[1]), !omit || written > 0 || len(n.children) == 0
}

// refuseRepeatedKeys keeps a value from replacing a member of the card's by taking its name.
func (n *jsonNode) refuseRepeatedKeys(r *rendering) {
	seen := map[string]*jsonNode{}
	for _, child := range n.children {
		if !r.filled(child.key, inJSONString) {
			continue
		}
		name := r.text(child.key, place{inBody: true})
		if earlier := seen[name]; earlier != nil {
			for _, p := range slices.Concat(earlier.key, child.key) {
				if p.slot != nil {
					r.refuseName(p.slot, name)
				}
			}
		}
		seen[name] = child
	}
}

type jsonBody struct {
	root        *jsonNode
	omit        bool
	contentType text
}

func (d *bodyDraft) jsonBody(root *jsonNode, fromText bool) jsonBody {
	// HINOW sends null for what is unfilled. That is kept only where it cannot erase stored data.
	b := jsonBody{root: root, omit: !fromText || d.tool.Method != http.MethodPost, contentType: d.contentType}
	if omit := d.tool.Route.OmitUnfilled; omit != nil {
		b.omit = *omit
	}
	if b.contentType == nil {
		b.contentType = literal("application/json")
	}
	return b
}

func (b jsonBody) render(r *rendering) ([]byte, string) {
	data, there := b.root.append(make([]byte, 0, 128), r, b.omit)
	if !there && b.root.kind == document.String {
		return nil, ""
	}
	return data, r.headerValue(b.contentType, false)
}

// linesBody is newline-delimited JSON: each line of its template is a JSON template.
type linesBody []jsonBody

func (d *bodyDraft) linesBody(source *document.Node) body {
	var lines linesBody
	for i, text := range strings.Split(source.Text, "\n") {
		line := *source
		line.Text = text
		if source.Block {
			line.At.Line += i
		}
		if strings.TrimSpace(text) == "" {
			continue
		}
		if root := d.compileTree(&line); root != nil {
			lines = append(lines, d.jsonBody(root, true))
		}
	}
	return lines
}

func (lines linesBody) render(r *rendering) (data []byte, contentType string) {
	for _, line := range lines {
		if rendered, lineType := line.render(r); rendered != nil {
			data = append(append(data, rendered...), '\n')
			contentType = lineType
		}
	}
	return data, contentType
}
