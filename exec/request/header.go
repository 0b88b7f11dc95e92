package request

import (
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

// header is one layer: when it is filled, it replaces those of the same name before it.
type header struct {
	name  string // canonical
	value text
	at    document.Position
}

var (
	inHeader = place{}
	inCookie = place{escape: escapeCookie}
)

// compileHeaders compiles the card's and the route's headers, and returns the content type, which goes with the body.
func (c *compiler) compileHeaders() (contentType text) {
	route := c.tool.Route
	var typeAt document.Position
	c.plan.headers = []header{{name: "User-Agent", value: literal(c.env.UserAgent)}, {name: "Accept", value: literal("application/json")}}
	for _, layer := range []document.Pairs{c.tool.Card.Config.DefaultHeaders, route.Headers} {
		for i, pair := range layer {
			sameName := func(name string) bool { return strings.EqualFold(name, pair.Key) }
			if slices.ContainsFunc(layer[:i], func(earlier document.Pair) bool { return sameName(earlier.Key) }) {
				c.report.Fault(pair.At, "header %q is given twice; keep one, with its values joined by commas", pair.Key)
			}
			c.plan.headers = slices.DeleteFunc(c.plan.headers, func(h header) bool { return sameName(h.name) })
			value := c.text(strings.TrimSpace(pair.Value), pair.At)
			if sameName("Content-Type") {
				contentType = value
				typeAt = pair.At
			} else if c.ofName(pair.Key) == credential.No || !c.isAbsent(pair.Value) {
				c.addHeader(pair.Key, value, pair.At)
			}
		}
	}
	for _, s := range c.plan.slots {
		if s.param.In == cards.InHeader && strings.EqualFold(s.param.WireName(), "Content-Type") {
			s.placed = true
			contentType = text{{slot: s}}
			typeAt = s.param.At("name")
			if s.isStatic() {
				contentType = literal(textOf(s.fixed.plain))
			}
		}
	}
	if route.ContentType != "" {
		typeAt = route.At("contentType")
		contentType = c.text(route.ContentType, typeAt)
	}
	c.checkHeaderValue(contentType, typeAt)
	if mediaType := mediaTypeOf(contentType); mediaType != "" && mediaType != wire.Mask && !strings.Contains(mediaType, "/") {
		c.report.Fault(typeAt, "the content type is not a media type; write one such as application/json, application/x-www-form-urlencoded or multipart/form-data")
	}
	return contentType
}

func (c *compiler) addHeader(name string, value text, at document.Position) {
	name = http.CanonicalHeaderKey(strings.TrimSpace(name))
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		c.report.Fault(at, "%q cannot name a header; use letters, digits and -", name)
	case slices.Contains([]string{"Host", "Content-Length", "Transfer-Encoding", "Upgrade"}, name):
		c.report.Fault(at, "header %s is set by hookcard, from the URL and the body; remove it", name)
	case strings.EqualFold(name, c.tool.Route.IdempotencyHeader):
		c.report.Fault(at, "header %s is the route's idempotencyHeader, which hookcard fills; remove one of the two", name)
	}
	c.checkHeaderValue(value, at)
	if name == "Cookie" {
		value = c.cookies(value)
	} else {
		value = c.under(c.ofName(name), value)
	}
	c.plan.headers = append(c.plan.headers, header{name: name, value: value, at: at})
}

func (c *compiler) checkHeaderValue(value text, at document.Position) {
	for _, p := range value {
		switch {
		case httpguts.ValidHeaderFieldValue(p.text):
		case p.origin != "":
			c.unresolved(p.origin+" holds a line break or control character, which a header cannot; remove it from the value", at)
		default:
			c.report.Fault(at, "the header's value holds a line break or control character; write it on one line")
		}
	}
}

func (p *Plan) renderHeaders(r *rendering) http.Header {
	rendered := make(http.Header, len(p.headers)+2)
	values := make([]string, len(p.headers)) // one allocation for all
	for i, h := range p.headers {
		if r.filled(h.value, inHeader) {
			values[i] = r.headerValue(h.value, h.name == "Cookie")
			rendered[h.name] = values[i : i+1 : i+1]
		}
	}
	if len(p.cookies) == 0 {
		return rendered
	}
	if cookies := string(r.appendEntries(nil, p.cookies, inCookie, "; ")); cookies != "" {
		rendered.Set("Cookie", strings.Join(append(rendered["Cookie"], cookies), "; "))
	}
	return rendered
}

func (r *rendering) headerValue(value text, isCookie bool) string {
	if len(value) == 1 && value[0].slot == nil {
		return r.text(value, inHeader)
	}
	var rendered []byte
	for i := range value {
		p := &value[i]
		start := len(rendered)
		at := inHeader
		if isCookie && p.slot != nil && p.slot.source == argument && len(value) > 1 {
			at = inCookie // so that it cannot add a cookie to the card's
		}
		rendered = r.appendPiece(rendered, p, at)
		if p.slot != nil && !httpguts.ValidHeaderFieldValue(string(rendered[start:])) {
			r.problems.add(p.slot, "goes into a header, so it cannot hold a line break or control character")
		}
	}
	return string(rendered)
}
