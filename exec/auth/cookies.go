package auth

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/exec/wire"
)

// CookieSecrets returns the values that are credentials by their name or their look. The others are ordinary data.
func CookieSecrets(cookies []*http.Cookie) []wire.Secret {
	return valuesWhere(cookies, func(c *http.Cookie) bool { return credential.OfCookie(c.Name).Holds(c.Value) })
}

// sessionSecrets is CookieSecrets for a login's cookies, one of which is known to be a credential.
func sessionSecrets(cookies []*http.Cookie) []wire.Secret {
	mayBeSession := func(c *http.Cookie) bool { return credential.MayBeSession(c.Name, c.Value) }
	noneStandsOut := !slices.ContainsFunc(cookies, mayBeSession)
	return valuesWhere(cookies, func(c *http.Cookie) bool { return noneStandsOut || mayBeSession(c) })
}

// valuesWhere returns the values of the cookies that hold, and the credentials within any.
func valuesWhere(cookies []*http.Cookie, holds func(*http.Cookie) bool) []wire.Secret {
	var values []wire.Secret
	for _, cookie := range cookies {
		if holds(cookie) {
			values = append(values, wire.Secret(cookie.Value))
		}
		values = append(values, secretMembers(cookie.Value)...)
	}
	return values
}

// secretMembers returns the credentials within a value that is a JSON object, as an API may echo one alone.
func secretMembers(value string) []wire.Secret {
	if decoded, err := url.PathUnescape(value); err == nil {
		value = decoded
	}
	if !strings.HasPrefix(value, "{") {
		return nil
	}
	var secrets []wire.Secret
	var name string
	decoder := jsontext.NewDecoder(strings.NewReader(value))
	for {
		next, err := decoder.ReadToken()
		if err != nil {
			return secrets
		}
		within, count := decoder.StackIndex(decoder.StackDepth())
		switch text := next.String(); {
		case next.Kind() != '"':
		case within == '{' && count%2 == 1:
			name = text
		case credential.OfCookie(name).Holds(text):
			secrets = append(secrets, wire.Secret(text))
		}
	}
}

// sessionJar is a standard jar that notes whether a cookie was set, which the standard one tells only for a given URL.
type sessionJar struct {
	*cookiejar.Jar
	wasSet atomic.Bool
}

func newSessionJar() *sessionJar {
	jar, _ := cookiejar.New(nil) // it cannot fail, and serves one origin, so it needs no list of suffixes
	return &sessionJar{Jar: jar}
}

// update takes the cookies that a reply sets, and returns what must be redacted.
func (j *sessionJar) update(address *url.URL, header http.Header) []wire.Secret {
	cookies := CookiesOf(header)
	j.SetCookies(address, cookies)
	if slices.ContainsFunc(cookies, func(c *http.Cookie) bool { return c.Value != "" && c.MaxAge >= 0 }) {
		j.wasSet.Store(true)
	}
	// The older cookies are named again, so that one which changes with every reply cannot push them out of the list.
	return sessionSecrets(append(j.Cookies(address), cookies...))
}
