package request

import (
	"encoding/base64"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/wire"
)

// minTokenLength tells the token that ends a webhook's URL from an ordinary word there.
const minTokenLength = 16

// underName is asCredential for the value of a header or entry whose name says that it is one.
func (c *compiler) underName(name string, t text) text {
	if cards.IsCredentialName(name) {
		return c.asCredential(t)
	}
	return t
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
			p.slot.credential = p.slot.source != argument
		case p.text == "":
			continue
		case !p.unresolved:
			p.masked = true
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
func appendSecrets(secrets []wire.Secret, credential string) []wire.Secret {
	add := func(part string) {
		if secret := wire.Secret(strings.Trim(part, " \t\r\n\"")); secret != "" && !slices.Contains(secrets, secret) {
			secrets = append(secrets, secret)
		}
	}
	scheme, token, hasScheme := strings.Cut(strings.TrimSpace(credential), " ")
	if !hasScheme || !isScheme(scheme) {
		add(credential)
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
	if strings.HasPrefix(credential, "http") {
		if address, err := url.Parse(credential); err == nil && address.Host != "" {
			add(strings.Trim(address.Path, "/"))
			if last := path.Base(address.Path); len(last) >= minTokenLength {
				add(last)
			}
		}
	}
	if strings.Contains(credential, "=") && !strings.Contains(credential, "\n") {
		for pair := range strings.FieldsFuncSeq(credential, func(r rune) bool { return r == ';' || r == ',' || r == '&' }) {
			_, value, _ := strings.Cut(pair, "=")
			add(strings.TrimLeft(value, "="))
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
