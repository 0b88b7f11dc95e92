package request

import (
	"errors"
	"net/http"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
)

// body is a compiled request body.
type body interface {
	// render returns nil when there is nothing to send.
	render(r *rendering) (data []byte, contentType string)
}

type encoding uint8

const (
	asJSON encoding = iota
	asForm
	asMultipart
	asXML
	asJSONLines
	asText
	asChosen // by a placeholder, so no escaping can be known to be right
)

// mediaTypeOf returns a content type without its parameters, or "" when a placeholder stands in that part.
func mediaTypeOf(contentType text) string {
	if contentType == nil {
		return "application/json"
	}
	mediaType, _, _ := contentType.cut(";", true)
	if fixed, static := mediaType.static(); static {
		return strings.ToLower(strings.TrimSpace(fixed))
	}
	return ""
}

func encodingOf(mediaType string) encoding {
	switch {
	case mediaType == "":
		return asChosen
	case mediaType == "application/x-www-form-urlencoded":
		return asForm
	case mediaType == "multipart/form-data":
		return asMultipart
	case strings.HasSuffix(mediaType, "/xml") || strings.HasSuffix(mediaType, "+xml"):
		return asXML
	case strings.Contains(mediaType, "ndjson") || strings.Contains(mediaType, "jsonl"):
		return asJSONLines
	case strings.Contains(mediaType, "json"):
		return asJSON
	}
	return asText
}

// bodyDraft gathers a body from its template, or from the parameters that are placed nowhere else.
type bodyDraft struct {
	*compiler
	contentType text
	encoding    encoding
	allowed     bool
	hasTemplate bool
	compiled    body    // from the template
	members     []*slot // without one
}

func (c *compiler) compileBodyTemplate(contentType text) bodyDraft {
	route := c.tool.Route
	method := c.tool.Method
	d := bodyDraft{
		compiler: c, contentType: contentType, encoding: encodingOf(mediaTypeOf(contentType)),
		allowed:     route.AllowBody || method != http.MethodGet && method != http.MethodDelete,
		hasTemplate: strings.TrimSpace(route.BodyTemplate.String()) != "",
	}
	if !d.hasTemplate {
		return d
	}
	if !d.allowed {
		c.report.Fault(route.BodyTemplate.At, "a %s request has no body; remove bodyTemplate, change the method, or write allowBody: true", method)
	}
	d.compiled = d.compileTemplate(route.BodyTemplate)
	return d
}

func (d *bodyDraft) compileTemplate(source *document.Node) body {
	trimmed := strings.TrimSpace(source.Text)
	if parts, _ := template.Parse(trimmed); len(parts) == 1 && parts[0].Kind == template.Placeholder {
		if s := d.resolve(parts, source.At).only(); s != nil {
			return d.whole(s)
		}
		return nil
	}
	switch isText := source.IsScalar(); {
	case d.encoding == asChosen:
		d.report.Fault(source.At, "a placeholder chooses the content type, so values cannot be escaped for it; write the type out, or make one parameter the whole body")
		return nil
	case isText && d.encoding == asJSONLines:
		return d.linesBody(source)
	case isText && d.encoding == asForm && (strings.HasPrefix(trimmed, "{{") || !strings.HasPrefix(trimmed, "{")):
		return d.fields(d.typedEntries(d.text(trimmed, source.At), source.At))
	case isText && d.encoding >= asXML:
		return d.textBody(d.text(source.Text, source.At))
	case d.encoding >= asXML:
		d.report.Fault(source.At, "bodyTemplate is a mapping or list, but the content type is not JSON, a form or multipart; write the template as text")
		return nil
	}
	root := d.compileTree(source)
	switch {
	case root == nil:
		return nil
	case d.encoding == asJSON:
		return d.jsonBody(root, source.IsScalar())
	case root.kind != document.Map:
		d.report.Fault(source.At, "a form needs named fields; write bodyTemplate as a mapping")
		return nil
	}
	return d.fields(d.flatten(nil, root))
}

func (d *bodyDraft) compileTree(source *document.Node) *jsonNode {
	parse := template.FromNode
	locate := func(at document.Position) document.Position { return at }
	if source.IsScalar() {
		parse = func(n *document.Node) (*template.Tree, error) { return template.FromJSON(n.Text) }
		// The lines of a literal block are lines of the file.
		locate = func(within document.Position) document.Position {
			at := source.At
			if source.Block {
				at.Line += within.Line
			}
			return at
		}
	}
	tree, err := parse(source)
	if problem, ok := errors.AsType[document.Problem](err); ok {
		d.report.Fault(locate(problem.Position), "bodyTemplate: %s", problem.Message)
		return nil
	}
	return d.jsonNode(tree, func(t *template.Tree) document.Position { return locate(t.At) })
}

func (d *bodyDraft) add(s *slot) {
	switch p := s.param; {
	case p.In == cards.InBody && !d.allowed:
		d.report.Fault(p.At("in"), "%s requests cannot have body parameters, such as %s; write in: query, change the method, or write allowBody: true", d.tool.Method, p.Name)
	case (d.hasTemplate || !d.allowed) && d.hasFault() && mentions(d.tool.Route.Node, p.Name): // in a template whose own fault is reported
	case d.hasTemplate || !d.allowed:
		d.report.Fault(p.At("name"), "parameter %s goes nowhere; use {{%[1]s}} in the route, or write in: query to send it, or in: none to only ask for it", p.Name)
	default:
		text{{slot: s}}.markInBody()
		d.members = append(d.members, s)
	}
}

func (d *bodyDraft) finish() body {
	route := d.tool.Route
	isUpdate := d.tool.Method != http.MethodGet && d.tool.Method != http.MethodDelete
	takesExtra := d.allowed && route.ExtraArguments == cards.InBody
	switch alone := len(d.members) == 1; {
	case d.hasTemplate:
		return d.compiled
	case len(d.members) == 0 && (!isUpdate && !takesExtra || route.BodyTemplate != nil || d.encoding >= asXML):
		return nil
	case alone && (d.encoding >= asText || d.members[0].kind == cards.TypeFile && (d.contentType == nil || d.encoding >= asXML)):
		return d.whole(d.members[0])
	case d.encoding >= asXML:
		d.report.Fault(route.At("contentType"), "parameters become a body by themselves only in JSON, a form or multipart; add a bodyTemplate")
		return nil
	}
	root := &jsonNode{kind: document.Map}
	entries := make([]entry, len(d.members))
	for i, s := range d.members {
		entries[i] = entry{name: literal(s.param.WireName()), value: text{{slot: s}}, at: s.param.At("name")}
		root.children = append(root.children, &jsonNode{kind: document.String, bare: true, key: entries[i].name, text: entries[i].value})
	}
	if d.encoding != asJSON {
		return d.fields(entries)
	}
	d.seal(entries, "body")
	return d.jsonBody(root, false)
}

// whole makes one parameter the body.
func (d *bodyDraft) whole(s *slot) body {
	own := text{{slot: s}}
	own.markInBody()
	switch {
	case s.kind == cards.TypeFile && d.encoding != asMultipart:
		if s.part.mediaType != nil && d.tool.Route.ContentType == "" {
			d.contentType = s.part.mediaType
		} else if d.contentType == nil {
			d.contentType = literal(defaultFileType)
		}
		return fileBody{s, d.contentType}
	case d.encoding == asJSON:
		return d.jsonBody(&jsonNode{kind: document.String, bare: true, text: own}, false)
	case s.kind == cards.TypeFile:
		return d.fields([]entry{{name: literal(s.param.WireName()), value: own}})
	case d.encoding == asMultipart && s.kind != cards.TypeObject:
		d.report.Fault(s.param.At("type"), "a multipart body needs named fields; make %s an object, or write bodyTemplate as a mapping", s.name)
	case d.encoding < asXML && s.kind == cards.TypeObject:
		return d.fields([]entry{{value: own}})
	}
	return textBody{text: own, contentType: d.contentType, at: place{inBody: true}}
}
