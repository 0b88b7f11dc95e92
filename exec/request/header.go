package request

import (
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/hookcard/hookcard/cards/document"
)

// header is one layer: when it is filled, it replaces those of the same name before it.
type header struct {
	name  string // canonical
	value text
}

var (
	inHeader = place{}
	inCookie = place{escape: escapeCookie}
)

// compileHeaders compiles the card's and the route's headers, and returns the content type, which goes with the body.
func (c *compiler) compileHeaders() (contentType text) {
	route := c.tool.Route
	c.plan.headers = []header{{"User-Agent", literal(c.env.UserAgent)}, {"Accept", literal("application/json")}}
	for _, layer := range []document.Pairs{c.tool.Card.Config.DefaultHeaders, route.Headers} {
		for i, pair := range layer {
			sameName := func(name string) bool { return strings.EqualFold(name, pair.Key) }
			if slices.ContainsFunc(layer[:i], func(earlier document.Pair) bool { return sameName(earlier.Key) }) {
				c.report.Fault(pair.At, "header %q is given twice; keep one, with its values joined by commas", pair.Key)
			}
			c.plan.headers = slices.DeleteFunc(c.plan.headers, func(h header) bool { return sameName(h.name) })
			if value := c.text(strings.TrimSpace(pair.Value), pair.At); sameName("Content-Type") {
				contentType = value
				c.checkHeaderValue(value, pair.At)
			} else {
				c.addHeader(pair.Key, value, pair.At)
			}
		}
	}
	if route.ContentType != "" {
		contentType = c.text(route.ContentType, route.At("contentType"))
		c.checkHeaderValue(contentType, route.At("contentType"))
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
	}
	c.checkHeaderValue(value, at)
	c.plan.headers = append(c.plan.headers, header{name, c.underName(name, value)})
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
		p, at, start := &value[i], inHeader, len(rendered)
		if isCookie && p.slot != nil && p.slot.source == argument && len(value) > 1 {
			at = inCookie // so that it cannot add a cookie to the card's
		}
		if rendered = r.appendPiece(rendered, p, at); p.slot != nil && !httpguts.ValidHeaderFieldValue(string(rendered[start:])) {
			r.problems.add(p.slot, "goes into a header, so it cannot hold a line break or control character")
		}
	}
	return string(rendered)
}
