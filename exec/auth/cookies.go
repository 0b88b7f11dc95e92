package auth

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"sync/atomic"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/exec/wire"
)

// CookiesOf returns the cookies that a reply sets.
func CookiesOf(header http.Header) []*http.Cookie { return (&http.Response{Header: header}).Cookies() }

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

func valuesWhere(cookies []*http.Cookie, holds func(*http.Cookie) bool) []wire.Secret {
	var values []wire.Secret
	for _, cookie := range cookies {
		if holds(cookie) {
			values = append(values, wire.Secret(cookie.Value))
		}
	}
	return values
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
