package request

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/exec/wire"
)

// auth holds what takes more than a header or a query entry.
type auth struct {
	basic   *basic
	scheme  *schemeValues
	signing text
}

type basic struct{ user, password text }

// SigningSecret returns the card's signing secret, if it is known before any call.
func (p *Plan) SigningSecret() (secret wire.Secret, known bool) {
	fixed, static := p.auth.signing.static()
	return wire.Secret(fixed), static && fixed != "" && len(p.unresolved) == 0
}

// HasCredential reports whether requests carry a credential.
func (p *Plan) HasCredential() bool {
	return len(p.secrets) > 0 || p.auth.scheme != nil || slices.ContainsFunc(p.slots, (*slot).isCredential)
}

func (c *compiler) compileAuth() {
	card := c.tool.Card
	if c.tool.Route != card.LoginRoute() { // the login is sent without auth
		c.compileFixedAuth(&card.Config.Auth)
		c.compileScheme(card)
	}
	if signing := card.Config.Signing; signing != nil {
		c.plan.auth.signing = c.asCredential(c.authText(signing.Secret, signing.At("secret")))
	}
}

// compileFixedAuth compiles the types whose credential is only a header or a query entry.
func (c *compiler) compileFixedAuth(a *cards.Auth) {
	secret := func(key, source string) text { return c.asCredential(c.authText(source, a.At(key))) }
	switch {
	case a.Type == cards.AuthBearer && !c.isAbsent(a.Token):
		token := secret("token", a.Token)
		// A token that was pasted with its scheme does not get a second one.
		if len(token) == 0 || !strings.HasPrefix(strings.ToLower(token[0].text), "bearer ") {
			token = append(literal("Bearer "), token...)
		}
		c.addHeader("Authorization", token, a.At("token"))
	case a.Type == cards.AuthAPIKey && !c.isAbsent(a.APIKey):
		key := secret("apiKey", a.APIKey)
		if a.APIKeyLocation == cards.InQuery {
			c.plan.target.query = append(c.plan.target.query, entry{name: literal(a.APIKeyName), value: key, at: a.At("apiKeyName")})
		} else if a.APIKeyName != "" {
			c.addHeader(a.APIKeyName, key, a.At("apiKeyName"))
		}
	case a.Type == cards.AuthCustomHeader && !c.isAbsent(a.CustomHeaderValue) && a.CustomHeaderName != "":
		c.addHeader(a.CustomHeaderName, secret("customHeaderValue", a.CustomHeaderValue), a.At("customHeaderName"))
	case a.Type == cards.AuthBasic && !c.isAbsent(a.Username+a.Password):
		c.compileBasic(&basic{user: c.authText(a.Username, a.At("username")), password: secret("password", a.Password)})
	}
}

// isAbsent is true of a credential that is optional, as in ${TOKEN:-}, and has no value.
func (c *compiler) isAbsent(credential string) bool {
	parts, _ := template.Parse(credential)
	parts = slices.DeleteFunc(parts, func(part template.Part) bool { return part.Kind == template.Literal })
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(part template.Part) bool {
		if !part.HasDefault {
			return true
		}
		resolved, _ := c.lookUp(part)
		return resolved != ""
	})
}

// authText compiles a field in which variables may stand, but no argument.
func (c *compiler) authText(source string, at document.Position) text {
	if name, shellStyle := strings.CutPrefix(source, "$"); shellStyle && template.IsName(name) && c.env.Getenv(name) != "" {
		c.report.Fault(at, "$%s would be sent as it is written; write ${%[1]s} for the variable's value", name)
	}
	t := c.text(strings.TrimRight(source, "\r\n"), at)
	for _, p := range t {
		if p.slot != nil && p.slot.source == argument {
			c.report.Fault(at, "{{%s}} is a parameter, and the model must not choose a credential; use ${NAME}, or make it a variable", p.slot.name)
		}
	}
	return t
}

func (c *compiler) compileBasic(b *basic) {
	user, userStatic := b.user.static()
	password, passwordStatic := b.password.static()
	if !userStatic || !passwordStatic {
		c.plan.auth.basic = b
		return
	}
	c.addHeader("Authorization", literal(basicHeader(user, password)), c.tool.Card.Config.At("auth"))
}

func basicHeader(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

func (a *auth) render(r *rendering, req *wire.Request) {
	switch {
	case a.basic != nil && r.masked:
		req.Header.Set("Authorization", "Basic "+wire.Mask)
	case a.basic != nil:
		value := basicHeader(r.text(a.basic.user, place{}), r.text(a.basic.password, place{}))
		req.Header.Set("Authorization", value)
		r.secrets = appendSecrets(r.secrets, value)
	case a.scheme != nil && r.masked:
		req.Header.Set(a.scheme.header, a.scheme.prefix+wire.Mask)
	case a.scheme != nil:
		a.scheme.render(r, req)
	}
	if a.signing != nil && !r.masked {
		req.SigningSecret = wire.Secret(r.text(a.signing, place{}))
	}
}
