package credential

import (
	"slices"
	"strings"
)

var callersKeyEndings = []string{"apikey", "apitoken", "apisecret", "accesstoken", "authtoken", "authkey", "privatetoken", "subscriptionkey", "oauthtoken"}

// IsCallersKey reports whether a parameter of this name says who is calling. Other credentials,
// such as an invitation's token or a new user's password, are what a call is about.
func IsCallersKey(name string, isHeader bool) bool {
	joined := strings.Join(Words(name), "")
	if isHeader && (joined == "token" || joined == "authorization") {
		return true
	}
	return slices.ContainsFunc(callersKeyEndings, func(ending string) bool { return strings.HasSuffix(joined, ending) })
}
