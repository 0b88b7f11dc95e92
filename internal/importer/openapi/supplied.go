package openapi

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

// The reasons why a parameter is not the model's to fill.
const (
	byCard       = "the card sets it"
	byCredential = "the card sends its own credential"
)

// noteSupplied tells of such a parameter once, however many operations have it.
func (b *builder) noteSupplied(in input, reason string) {
	b.set.Note(fmt.Sprintf("the %s parameter %q is no argument, as %s", in.In, in.Key, reason))
}

// supply deals with a parameter that is not the model's to fill, and returns why it is not. For any other it returns "".
func (b *builder) supply(in input) string {
	name := strings.ToLower(in.Key)
	isHeader := in.In == cards.InHeader
	switch {
	case isHeader && (draft.IsTransportHeader(name) || name == "content-type"):
	case isHeader && name == "accept":
		if value := cmp.Or(in.schema.fallback, cmp.Or(in.schema.enum...)); *in.Required && value.IsScalar() {
			_ = b.route.AddHeader("Accept", value.Text) // a value that HTTP refuses is only not asked for
		}
	case isHeader && draft.IsIdempotencyHeader(name):
		b.route.IdempotencyHeader = in.Key
	case b.isCopyOfToken(in.Key, in.Description):
		return byCredential
	case !isAPIKey(in):
		return ""
	case b.route.Auth.Type != "" && (!*in.Required || isHeader && name == "authorization"):
		return byCredential
	case isHeader && name == "authorization":
		b.security.use(&scheme{kind: authorization, prefix: prefixInProse(in.Description)}, nil, b.route)
	default:
		value := b.route.Own(draft.CredentialSuffix(in.Key), fmt.Sprint(placeOf(in.In, in.Key), ""), "the API key, sent as "+in.Key)
		moveKey(cards.Auth{APIKey: b.route.Template(value), APIKeyName: in.Key, APIKeyLocation: in.In}, b.route)
	}
	return byCard
}

// isCopyOfToken reports whether a parameter is another place for the token that auth sends, as all of Slack's are.
func (b *builder) isCopyOfToken(name, description string) bool {
	sendsToken := b.route.Auth.Type == cards.AuthBearer || b.route.Auth.Type == cards.AuthOAuth2Login
	return name == "token" && sendsToken && strings.HasPrefix(strings.ToLower(description), "authentication token")
}

// isAPIKey reports whether a plain parameter takes the caller's own key.
func isAPIKey(in input) bool {
	if in.In == cards.InCookie || in.schema.kind != cards.TypeString {
		return false
	}
	return credential.IsCallersKey(in.Key, in.In == cards.InHeader)
}
