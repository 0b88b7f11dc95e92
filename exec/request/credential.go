package request

import (
	"encoding/base64"
	"html"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

// minTokenLength tells the token that ends a webhook's URL from an ordinary word there.
const minTokenLength = 16

// under marks the credentials in a text that stands under a name with this verdict.
func (c *compiler) under(verdict credential.Verdict, t text) text {
	if verdict == credential.No {
		return t
	}
	if verdict == credential.Yes || slices.ContainsFunc(t, func(p piece) bool { return verdict.Holds(p.plain()) }) {
		return c.asCredential(t)
	}
	for _, s := range t.slots() {
		s.suspect(verdict)
	}
	return t
}

// memberUnder is under for a member of a JSON template, and for the items of a list there.
func (c *compiler) memberUnder(verdict credential.Verdict, n *jsonNode) {
	switch n.kind {
	case document.String, document.Number:
		n.text = c.under(verdict, n.text)
	case document.List:
		for _, item := range n.children {
			c.memberUnder(verdict, item)
		}
	default:
	}
}

// cookies marks the credentials in a Cookie header, each cookie by its own name.
func (c *compiler) cookies(header text) text {
	var marked text
	for len(header) > 0 {
		cookie, rest, hasMore := header.cut(";", true)
		name, value, hasValue := cookie.cut("=", true)
		if fixed, static := name.static(); hasValue && static {
			marked = slices.Concat(marked, name, literal("="), c.under(credential.OfCookie(fixed), value))
		} else {
			marked = append(marked, c.asCredential(cookie)...)
		}
		if hasMore {
			marked = append(marked, piece{text: ";"})
		}
		header = rest
	}
	return marked
}

var xmlElement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<(?:[\w.-]+:)?([\w.-]+)[^<>]*>([^<>]+)</`) })

// collectElements adds the credentials that are written out in XML to the plan's.
func (c *compiler) collectElements(xml string) {
	for _, element := range xmlElement().FindAllStringSubmatch(xml, -1) {
		if credential.IsField(element[1], element[2]) {
			c.plan.secrets = appendSecrets(c.plan.secrets, html.UnescapeString(element[2]))
		}
	}
}

// collectShapes adds the credentials of a known shape in a text to the plan's, whatever name they stand under.
func (c *compiler) collectShapes(fixed string) (found bool) {
	if len(fixed) < minTokenLength {
		return false
	}
	for _, span := range c.env.shapes.get(fixed, credential.Find) {
		secret := fixed[span.Start:span.End]
		// A path such as /hooks/list-failed-deliveries has a webhook's shape too.
		if !strings.HasSuffix(fixed[:span.Start], "/") || credential.LooksRandom(secret) {
			c.plan.secrets = appendOnce(c.plan.secrets, wire.Secret(secret))
			found = true
		}
	}
	return found
}

// asCredential marks all that the card supplies in a text as a credential. An argument never is one.
func (c *compiler) asCredential(t text) text {
	var marked text
	if len(t) > 0 && t[0].isLiteral() {
		if scheme, rest, found := strings.Cut(t[0].text, " "); found && isScheme(scheme) {
			marked = text{{text: scheme + " ", verbatim: t[0].verbatim}}
			t = append(text{{text: rest, verbatim: t[0].verbatim}}, t[1:]...)
		}
	}
	for _, p := range t {
		switch {
		case p.slot != nil:
			p.slot.suspect(credential.Yes)
		case p.text == "":
			continue
		case !p.unresolved:
			p.masked = true
			p.secret = true
			c.plan.secrets = appendSecrets(c.plan.secrets, p.plain())
		}
		marked = append(marked, p)
	}
	if whole, static := marked.static(); static && len(marked) > 1 {
		c.plan.secrets = appendSecrets(c.plan.secrets, whole)
	}
	return marked
}

func isScheme(word string) bool {
	return slices.Contains([]string{"bearer", "basic", "token"}, strings.ToLower(word))
}

// appendSecrets appends a credential, and each part of it that an API may echo alone.
func appendSecrets(secrets []wire.Secret, whole string) []wire.Secret {
	add := func(part string) {
		if secret := wire.Secret(strings.Trim(part, " \t\r\n\"")); secret != "" {
			secrets = appendOnce(secrets, secret)
		}
	}
	scheme, token, hasScheme := strings.Cut(strings.TrimSpace(whole), " ")
	if !hasScheme || !isScheme(scheme) {
		add(whole)
	}
	if hasScheme && !strings.Contains(token, " ") {
		add(token)
	}
	if strings.EqualFold(scheme, "basic") {
		if decoded, err := base64.StdEncoding.DecodeString(token); err == nil {
			user, password, _ := strings.Cut(string(decoded), ":")
			add(basicSecret(user, password))
		}
	}
	if strings.HasPrefix(whole, "http") {
		if address, err := url.Parse(whole); err == nil && address.Host != "" {
			add(strings.Trim(address.Path, "/"))
			if last := path.Base(address.Path); len(last) >= minTokenLength {
				add(last)
			}
		}
	}
	if strings.Contains(whole, "=") && !strings.Contains(whole, "\n") {
		for pair := range strings.FieldsFuncSeq(whole, func(r rune) bool { return r == ';' || r == ',' || r == '&' }) {
			name, value, _ := strings.Cut(pair, "=")
			if credential.OfCookie(name).Holds(value) {
				add(strings.TrimLeft(value, "="))
			}
		}
	}
	return secrets
}

// basicSecret returns the half of Basic credentials that is secret. APIs that take a key as the user take no password.
func basicSecret(user, password string) string {
	if len(password) <= 1 {
		return user
	}
	return password
}
