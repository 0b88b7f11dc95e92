package request

import (
	"html"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
	"github.com/hookcard/hookcard/exec/wire"
)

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

var xmlElement = lazyregexp.New(`<(?:[\w.-]+:)?([\w.-]+)[^<>]*>([^<>]+)</`)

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
	secrets := c.env.shapes.get(fixed, credential.Shaped)
	for _, secret := range secrets {
		c.plan.secrets = appendOnce(c.plan.secrets, wire.Secret(secret))
	}
	return len(secrets) > 0
}

// asCredential marks all that the card supplies in a text as a credential. An argument never is one.
func (c *compiler) asCredential(t text) text {
	var marked text
	if len(t) > 0 && t[0].isLiteral() {
		if scheme, rest, found := strings.Cut(t[0].text, " "); found && credential.IsScheme(scheme) {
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

// appendSecrets appends a credential, and each part of it that an API may echo alone.
func appendSecrets(secrets []wire.Secret, whole string) []wire.Secret {
	for _, part := range credential.Parts(whole) {
		secrets = appendOnce(secrets, wire.Secret(part))
	}
	return secrets
}

// JudgeVariable says whether the places where the route sends a variable make it a credential.
func (p *Plan) JudgeVariable(name string) credential.Verdict {
	verdict := credential.No
	if scheme := p.auth.scheme; scheme != nil && scheme.login != nil {
		verdict = scheme.login.JudgeVariable(name)
	}
	for _, s := range p.slots {
		if s.source == variable && s.name == name {
			verdict = max(verdict, s.verdict)
		}
	}
	return verdict
}

// collectSecretArguments notes the arguments that are sent as credentials, though their own names may not say so.
func (c *compiler) collectSecretArguments() {
	for _, s := range c.plan.slots {
		if s.source != argument || !s.isSentAsSecret && s.param.WireName() == s.name {
			continue
		}
		sentAs := s.param.WireName()
		isSecretField := credential.OfField(sentAs) == credential.Yes
		onlySoundsSecret := !isSecretField && credential.OfName(sentAs) == credential.Yes // as page_token does
		if isSecretField || s.isSentAsSecret && !onlySoundsSecret {
			c.plan.secretArguments = append(c.plan.secretArguments, s.name)
		}
	}
}

// SecretArguments returns the names of the arguments that are sent as credentials, such as pw in password={{pw}}.
func (p *Plan) SecretArguments() []string { return p.secretArguments }
