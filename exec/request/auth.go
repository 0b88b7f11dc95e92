package request

import (
	"encoding/base64"
	"net/url"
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
	grant   *grant
	signing text
}

type basic struct{ user, password text }

type grant struct {
	kind                                               string
	tokenURL, scopes, clientID, clientSecret, refresh  text
	issuer, subject, audience, keyID, key, accountJSON text
	params                                             []entry
}

// SigningSecret returns the card's signing secret, if it is known before any call.
func (p *Plan) SigningSecret() (secret wire.Secret, known bool) {
	fixed, static := p.auth.signing.static()
	return wire.Secret(fixed), static && fixed != "" && len(p.unresolved) == 0
}

// HasCredential reports whether requests carry a credential.
func (p *Plan) HasCredential() bool {
	return len(p.secrets) > 0 || p.auth.grant != nil || slices.ContainsFunc(p.slots, func(s *slot) bool { return s.credential })
}

func (c *compiler) compileAuth() {
	config := &c.tool.Card.Config
	a := &config.Auth
	plain := func(field, source string) text { return c.authText(source, a.At(field)) }
	secret := func(field, source string) text { return c.asCredential(plain(field, source)) }
	kind := a.Type
	if c.isAbsent(map[string]string{
		cards.AuthBearer: a.Token, cards.AuthAPIKey: a.APIKey, cards.AuthCustomHeader: a.CustomHeaderValue, cards.AuthBasic: a.Username + a.Password,
	}[kind]) {
		kind = cards.AuthNone
	}
	switch kind {
	case cards.AuthBearer:
		token := secret("token", a.Token)
		// A token that was pasted with its scheme does not get a second one.
		if len(token) == 0 || !strings.HasPrefix(strings.ToLower(token[0].text), "bearer ") {
			token = append(literal("Bearer "), token...)
		}
		c.addHeader("Authorization", token, a.At("token"))
	case cards.AuthAPIKey:
		if key := secret("apiKey", a.APIKey); a.APIKeyLocation == cards.InQuery {
			c.plan.target.query = append(c.plan.target.query, entry{name: literal(a.APIKeyName), value: key, at: a.At("apiKeyName")})
		} else if a.APIKeyName != "" {
			c.addHeader(a.APIKeyName, key, a.At("apiKeyName"))
		}
	case cards.AuthCustomHeader:
		if a.CustomHeaderName != "" {
			c.addHeader(a.CustomHeaderName, secret("customHeaderValue", a.CustomHeaderValue), a.At("customHeaderName"))
		}
	case cards.AuthBasic:
		c.compileBasic(&basic{plain("username", a.Username), secret("password", a.Password)})
	case cards.AuthClientCredentials, cards.AuthJWT, cards.AuthRefreshToken:
		c.compileGrant(&grant{
			kind: a.Type, tokenURL: plain("tokenUrl", a.TokenURL), scopes: plain("scopes", strings.Join(a.Scopes, " ")),
			clientID: plain("clientId", a.ClientID), clientSecret: secret("clientSecret", a.ClientSecret), refresh: secret("refreshToken", a.RefreshToken),
			issuer: plain("issuer", a.Issuer), subject: plain("subject", a.Subject), audience: plain("audience", a.Audience),
			keyID: plain("keyId", a.KeyID), key: secret("privateKey", a.PrivateKey), accountJSON: c.serviceAccount(a),
		})
	}
	if signing := config.Signing; signing != nil {
		c.plan.auth.signing = c.asCredential(c.authText(signing.Secret, signing.At("secret")))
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

// serviceAccount takes a key that is written out as it is: its braces are JSON's.
func (c *compiler) serviceAccount(a *cards.Auth) text {
	source := a.ServiceAccount
	if strings.Contains(source, `"private_key"`) {
		source = template.Escape(source)
	}
	return c.asCredential(c.authText(source, a.At("serviceAccount")))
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

func (c *compiler) compileGrant(g *grant) {
	a := &c.tool.Card.Config.Auth
	for _, pair := range a.Params {
		g.params = append(g.params, c.entry(literal(pair.Key), c.authText(pair.Value, pair.At), pair.At))
	}
	c.plan.auth.grant = g
	if key, static := g.key.static(); static && key != "" && key != wire.Mask && !strings.Contains(key, "PRIVATE KEY") {
		c.report.Fault(a.At("privateKey"), "privateKey is not a key in PEM form; to read one from a file, write ${file:key.pem}")
	}
	if a.TokenURL == "" || slices.ContainsFunc(g.tokenURL, func(p piece) bool { return p.unresolved }) {
		return
	}
	// A slot is written as a space, which a URL's host cannot hold and its path can.
	var shape strings.Builder
	for _, p := range g.tokenURL {
		if shape.WriteString(p.text); p.slot != nil {
			shape.WriteByte(' ')
		}
	}
	if parsed, err := url.Parse(shape.String()); err != nil || parsed.Host == "" || parsed.User != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		c.report.Fault(a.At("tokenUrl"), "tokenUrl must be an http or https URL, without credentials and with no {{placeholder}} in its host; correct it")
	}
}

func (a *auth) render(r *rendering, req *wire.Request) {
	plain := func(t text) string { return r.text(t, place{}) }
	secret := func(t text) wire.Secret { return wire.Secret(plain(t)) }
	switch g := a.grant; {
	case a.basic != nil && r.masked:
		req.Header.Set("Authorization", "Basic "+wire.Mask)
	case a.basic != nil:
		value := basicHeader(plain(a.basic.user), plain(a.basic.password))
		req.Header.Set("Authorization", value)
		r.secrets = appendSecrets(r.secrets, value)
	case g != nil && r.masked:
		req.Header.Set("Authorization", "Bearer "+wire.Mask)
	case g != nil:
		req.Grant = &wire.Grant{
			Type: g.kind, TokenURL: r.tokenURL(g.tokenURL), Scopes: plain(g.scopes), Params: wire.Secret(r.appendEntries(nil, g.params, inQuery, "&")),
			ClientID: plain(g.clientID), ClientSecret: secret(g.clientSecret), RefreshToken: secret(g.refresh),
			Issuer: plain(g.issuer), Subject: plain(g.subject), Audience: plain(g.audience), KeyID: plain(g.keyID),
			PrivateKey: secret(g.key), ServiceAccount: secret(g.accountJSON),
		}
	}
	if a.signing != nil && !r.masked {
		req.SigningSecret = secret(a.signing)
	}
}

func (r *rendering) tokenURL(t text) string {
	var address []byte
	for i := range t {
		if p := &t[i]; p.slot == nil {
			address = append(address, p.text...)
		} else if address = r.appendPiece(address, p, inSegment); isDotSegment(textOf(r.value(p.slot, inSegment))) {
			r.problems.add(p.slot, `cannot make a path segment "." or ".."`)
		}
	}
	return string(address)
}
