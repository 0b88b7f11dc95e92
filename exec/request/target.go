package request

import (
	"net/url"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
)

// target is a compiled URL.
type target struct {
	origin
	path  text
	query []entry
}

// origin is the part of a URL that no call can change.
type origin struct {
	scheme, host string
	hostMasked   bool
}

func (c *compiler) compileTarget() {
	route := c.tool.Route
	t := &c.plan.target
	at := route.At("path")
	c.includeBase()

	path := c.text(strings.TrimSpace(route.Path), at)
	path, query := path.cutQuery(len(path) == 1) // a reference that is the whole path may bring its query
	c.checkLookalikes(route.Path, at)
	path = c.singleBraces(path, at)
	c.checkPath(path, at)
	t.path = joinPaths(t.path, path)

	t.query = append(t.query, c.typedEntries(query, at)...)
	for _, pair := range route.QueryParams {
		c.checkLookalikes("?"+pair.Value, pair.At)
		t.query = append(t.query, c.entry(c.text(pair.Key, pair.At), c.text(pair.Value, pair.At), pair.At))
	}
}

// compileBase starts the target with the card's baseUrl.
func (c *compiler) compileBase() {
	config := &c.tool.Card.Config
	at := config.At("baseUrl")
	path, query := c.compileOrigin(config.BaseURL, at)
	path = c.singleBraces(path, at)
	c.checkPath(path, at)
	c.plan.target.path = path
	c.plan.target.query = c.typedEntries(query, at)
}

// compileOrigin sets the scheme and host, and returns the rest. Its messages quote nothing, as the URL may be a credential.
func (c *compiler) compileOrigin(source string, at document.Position) (path, query text) {
	t := &c.plan.target
	t.origin = origin{scheme: "https", host: "unset.invalid", hostMasked: true}
	parts, _ := template.Parse(source) // c.text reports the error
	if source == "" || c.reportUnset(parts, at) {
		return nil, nil
	}
	base := c.text(source, at)
	if len(base) > 0 && base[0].unresolved {
		return nil, nil
	}
	for i := range base {
		if base[i].masked {
			base[i].text = strings.TrimSpace(base[i].text)
		}
	}
	scheme, rest, _ := base.cut("://", true)
	authority, query := rest.cutQuery(true)
	authority, path, hasPath := authority.cut("/", true)
	if hasPath {
		path = append(literal("/"), path...)
	}
	start := slices.Concat(scheme, literal("://"), authority)
	if hasUnresolved(start) {
		return path, query
	}
	address, static := start.static()
	parsed, err := url.Parse(address)
	switch {
	case !static:
		c.report.Fault(at, "the base URL has a {{placeholder}} in its scheme, host or port, which would let a value choose where requests go; write the host out, or use ${NAME}")
	case strings.Contains(address, "@"):
		c.report.Fault(at, "the base URL holds credentials; move them to auth, with type: basic, or to an Authorization header")
	case err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || parsed.Fragment != "":
		c.report.Fault(at, "the base URL is not an http or https URL; write one such as https://api.example.com/v1")
	case slices.ContainsFunc(rest, func(p piece) bool { return p.isLiteral() && strings.Contains(p.text, "#") }):
		c.report.Fault(at, "the base URL has a #fragment, which is never sent; remove it, or write %%23")
	default:
		t.scheme = parsed.Scheme
		t.host = parsed.Host
		t.hostMasked = slices.ContainsFunc(authority, func(p piece) bool { return p.masked })
	}
	return path, query
}

// cutQuery splits at "?". A query that came with a reference is read as a typed one is, and stays masked.
func (t text) cutQuery(inReferences bool) (before, query text) {
	before, query, _ = t.cut("?", inReferences)
	if last := len(before) - 1; len(query) > 0 && query[0].masked && last >= 0 && before[last].origin == query[0].origin {
		query[0].verbatim = true
	}
	return before, query
}

func (c *compiler) reportUnset(parts []template.Part, at document.Position) (found bool) {
	for _, part := range parts {
		if !c.env.Offline && (part.Kind == template.Env || part.Kind == template.File) {
			if _, problem := c.lookUp(part); problem != "" {
				c.report.Fault(at, "Webhook base URL not configured: %s", problem)
				found = true
			}
		}
	}
	return found
}

// singleBraces makes a slot of each {name}, as EchoNova and OpenAPI write them.
func (c *compiler) singleBraces(path text, at document.Position) text {
	before, rest, found := path.cut("{", false)
	if !found {
		return path
	}
	if last := len(before) - 1; last >= 0 && before[last].isLiteral() && strings.HasSuffix(before[last].text, "$") { // from $${
		return slices.Concat(before, literal("{"), c.singleBraces(rest, at))
	}
	inside, after, closed := rest.cut("}", false)
	name, _ := inside.static()
	var s *slot
	for _, candidate := range c.plan.slots {
		if candidate.param.In == cards.InPath && (candidate.name == name || s == nil && candidate.param.Key == name) {
			s = candidate
		}
	}
	if !closed || s == nil {
		c.report.Fault(at, "URL placeholder {%s} has no matching path parameter; write {{%[1]s}}, or declare it with in: path (a brace that is meant as text is %%7B)", name)
		if meant := c.slots[name]; meant != nil {
			meant.placed = true // one typo gives one fault
		}
		return slices.Concat(before, c.singleBraces(after, at))
	}
	s.placed = true
	return slices.Concat(before, text{{slot: s}}, c.singleBraces(after, at)).withQuotes()
}

func (c *compiler) checkPath(path text, at document.Position) {
	if len(path) > 0 && path[0].isLiteral() && slices.ContainsFunc([]string{"http://", "https://", "GET ", "POST ", "PUT ", "PATCH ", "DELETE "},
		func(start string) bool { return strings.HasPrefix(path[0].text, start) }) {
		c.report.Fault(at, "path is a whole URL, or starts with a method; write only what follows baseUrl")
	}
	var shape strings.Builder
	for i := range path {
		p := &path[i]
		if p.slot == nil {
			p.text = asTyped(p.text, keptInPath)
			p.verbatim = true
			shape.WriteString(p.plain())
			continue
		}
		shape.WriteByte('x')
		p.slot.isIndispensable = true
		if p.slot.mayBeUnfilled() {
			c.report.Fault(at, "%s is optional, but a path cannot do without it; make it required, give it a defaultValue, or move it to the query", p.slot.name)
		}
	}
	if slices.ContainsFunc(strings.Split(shape.String(), "/"), isDotSegment) {
		c.report.Fault(at, "the path has a . or .. segment; write the path that it stands for")
	}
}

func isDotSegment(segment string) bool { return segment == "." || segment == ".." }

// joinPaths puts one slash between the two. Without a path, the base stays as it is.
func joinPaths(base, path text) text {
	if len(path) == 0 {
		return base
	}
	for len(base) > 0 && base[len(base)-1].slot == nil && strings.HasSuffix(base[len(base)-1].text, "/") {
		base[len(base)-1].text = strings.TrimRight(base[len(base)-1].text, "/")
		base = base.trim()
	}
	if path[0].slot == nil {
		path[0].text = strings.TrimPrefix(path[0].text, "/")
	}
	return slices.Concat(base, text{{text: "/", verbatim: true}}, path.trim())
}
