package wire

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Request is ready to send. Its header and URL belong to one call, so a later step may add to them.
type Request struct {
	Method string
	URL    url.URL
	Header http.Header
	Body   []byte // nil for none

	// Auth, when set, says how to get the credential that sending adds.
	Auth *Auth
	// SigningSecret, when set, is the card's signing.secret.
	SigningSecret Secret
	// HasCredential is true when anything in the request, however short, is a credential.
	HasCredential bool
	// Redactor knows the call's credentials. Sending replaces it with one that knows fetched tokens too.
	Redactor *Redactor
	// Memory, when set, bounds the large replies that are read at once.
	Memory Memory
}

// AddCookies adds cookies to the request, in place of any that have the same names.
func (r *Request) AddCookies(cookies []*http.Cookie) {
	if len(cookies) == 0 {
		return
	}
	var pairs []string
	for pair := range strings.SplitSeq(r.Header.Get("Cookie"), ";") {
		pair = strings.TrimSpace(pair)
		name, _, _ := strings.Cut(pair, "=")
		replaced := slices.ContainsFunc(cookies, func(c *http.Cookie) bool { return c.Name == name })
		if pair != "" && !replaced {
			pairs = append(pairs, pair)
		}
	}
	// Each goes back as it came. net/http would drop the quotes within a value, and add some round one with a comma.
	for _, cookie := range cookies {
		value := cookie.Value
		if cookie.Quoted {
			value = `"` + value + `"`
		}
		pairs = append(pairs, cookie.Name+"="+value)
	}
	r.Header.Set("Cookie", strings.Join(pairs, "; "))
}

// Auth is a card's auth with every reference and variable resolved. It does not change once made.
type Auth struct {
	Type string
	// Values holds the fields that the scheme uses, by their keys in the card.
	Values map[string]Secret
	// Login renders the request that signs in, for the scheme that has one.
	Login func() (*Request, *Failure)
	// Digest is equal only where the values and that request are. Such calls share a token.
	Digest string
}

// Value returns a field, or "" where the card is silent.
func (a *Auth) Value(key string) string { return string(a.Values[key]) }
