package auth

import (
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// CookiesOf returns the cookies that a reply sets. Like a browser (RFC 6265, section 5.2), it keeps
// those that net/http drops, such as one whose value is JSON.
func CookiesOf(header http.Header) []*http.Cookie {
	var cookies []*http.Cookie
	for _, line := range header["Set-Cookie"] {
		if cookie := parseSetCookie(line); cookie != nil {
			cookies = append(cookies, cookie)
		}
	}
	return cookies
}

// parseSetCookie returns nil for a line that sets no cookie.
func parseSetCookie(line string) *http.Cookie {
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, hasValue := strings.Cut(pair, "=")
	name = strings.Trim(name, " \t")
	value = strings.Trim(value, " \t")
	if !hasValue || name == "" || !httpguts.ValidHeaderFieldValue(pair) {
		return nil
	}
	cookie, err := http.ParseSetCookie("name=value;" + attributes) // net/http reads only the attributes
	if err != nil {
		return nil
	}
	cookie.Name = name
	cookie.Value = value
	cookie.Quoted = len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"'
	if cookie.Quoted {
		cookie.Value = value[1 : len(value)-1]
	}
	return cookie
}
