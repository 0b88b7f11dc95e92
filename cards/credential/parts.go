package credential

import (
	"encoding/base64"
	"net/url"
	"path"
	"slices"
	"strings"
)

// minTokenLength tells a token, such as one that ends a webhook's URL, from an ordinary word or number.
const minTokenLength = 16

// Secrets returns what must be redacted of a value that stands under a name with this verdict.
func (v Verdict) Secrets(value string) []string {
	if v.Holds(value) {
		return append(Parts(value), Shaped(value)...)
	}
	return Shaped(value)
}

// Parts returns a credential, and each part of it that an API may echo alone.
func Parts(whole string) []string {
	var parts []string
	scheme, token, hasScheme := strings.Cut(strings.TrimSpace(whole), " ")
	if !hasScheme || !IsScheme(scheme) {
		parts = append(parts, whole)
	}
	if hasScheme && !strings.Contains(token, " ") {
		parts = append(parts, token)
	}
	if strings.EqualFold(scheme, "basic") {
		parts = append(parts, basicSecret(token))
	}
	parts = append(parts, urlSecrets(whole)...)
	parts = append(parts, pairSecrets(whole)...)
	for i, part := range parts {
		parts[i] = strings.Trim(part, " \t\r\n\"")
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// IsScheme reports whether a word stands before a credential in an Authorization header, and is no part of it.
func IsScheme(word string) bool {
	return slices.Contains([]string{"bearer", "basic", "token"}, strings.ToLower(word))
}

// basicSecret returns the half of Basic credentials that is secret. APIs that take a key as the user take no password.
func basicSecret(encoded string) string {
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return ""
	}
	user, password, _ := strings.Cut(string(decoded), ":")
	if len(password) <= 1 {
		return user
	}
	return password
}

// urlSecrets returns the path of a secret URL, and the token that ends it.
func urlSecrets(text string) []string {
	if !strings.HasPrefix(text, "http") {
		return nil
	}
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return nil
	}
	secrets := []string{strings.Trim(address.Path, "/")}
	if last := path.Base(address.Path); len(last) >= minTokenLength {
		secrets = append(secrets, last)
	}
	return secrets
}

// pairSecrets returns the credentials in a list such as a=1; token=2.
func pairSecrets(text string) []string {
	if !strings.Contains(text, "=") || strings.Contains(text, "\n") {
		return nil
	}
	var secrets []string
	for pair := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || r == ',' || r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		if OfCookie(name).Holds(value) {
			secrets = append(secrets, strings.TrimLeft(value, "="))
		}
	}
	return secrets
}

// Shaped returns the credentials of a known shape in a text, less those that may be ordinary data.
func Shaped(text string) []string {
	if len(text) < minTokenLength {
		return nil
	}
	var secrets []string
	for _, span := range Find(text) {
		secret := text[span.Start:span.End]
		// A path such as /hooks/list-failed-deliveries has a webhook's shape too.
		if !strings.HasSuffix(text[:span.Start], "/") || LooksRandom(secret) {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}
