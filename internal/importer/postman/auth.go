package postman

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// settings are the attributes of one kind of auth, by name.
type settings map[string]string

// authSettings returns the kind of the request's auth, and its attributes.
func (c *converter) authSettings() (kind string, s settings) {
	auth := c.item.auth()
	kind = tree.Text(auth, "type")
	s = settings{}
	for _, member := range auth.Member(kind).Members() { // version 2.0
		s[member.Key] = member.String()
	}
	for _, attribute := range auth.Member(kind).Items() { // version 2.1
		s[tree.Text(attribute, "key")] = attribute.Member("value").String()
	}
	return kind, s
}

func (c *converter) addAuth() error {
	kind, s := c.authSettings()
	switch kind {
	case "", "noauth":
	case "bearer":
		c.Auth = cards.Auth{Type: cards.AuthBearer, Token: c.secret("token", s["token"], "the bearer token")}
	case "basic":
		c.addBasic(s)
	case "apikey":
		return c.addAPIKey(s)
	case "oauth2":
		c.addOAuth2(s)
	case "awsv4":
		return c.SetAWS(draft.AWS{
			Region:       cmp.Or(c.markSettings(s["region"]), "us-east-1"),
			Service:      cmp.Or(c.markSettings(s["service"]), "execute-api"),
			AccessKey:    c.markVariables(s["accessKey"], true),
			SecretKey:    c.markVariables(s["secretKey"], true),
			SessionToken: c.markVariables(s["sessionToken"], true),
		})
	default:
		return fmt.Errorf("its auth is of the type %q, which a card cannot send", kind)
	}
	return nil
}

func (c *converter) secret(name, value, purpose string) string {
	return c.Secret(name, c.markVariables(value, true), purpose)
}

func (c *converter) addBasic(s settings) {
	if s["username"]+s["password"] == "" { // exported without its values
		s = settings{"username": c.Unset(), "password": c.Unset()}
	}
	c.SetBasic(c.markVariables(s["username"], true) + ":" + c.markVariables(s["password"], true))
}

func (c *converter) addAPIKey(s settings) error {
	name := strings.TrimSpace(c.sampleOf(s["key"]))
	if name == "" {
		return errors.New("its API key has no name; write that of its header or query entry")
	}
	c.Auth = cards.Auth{Type: cards.AuthAPIKey, APIKeyName: c.Template(name), APIKey: c.secret("api_key", s["value"], "the API key, sent as "+name)}
	if s["in"] == "query" {
		c.Auth.APIKeyLocation = cards.InQuery
		return nil
	}
	return draft.CheckHeaderName(name)
}

// addOAuth2 lets the card fetch its own tokens where the collection says how. Otherwise the person supplies one.
func (c *converter) addOAuth2(s settings) {
	prefix, hasPrefix := s["headerPrefix"]
	prefix = strings.TrimSpace(prefix)
	grant := cmp.Or(s["grant_type"], "authorization_code")
	token := func() string { return c.secret("token", s["accessToken"], "an OAuth2 access token") }
	switch {
	case s["addTokenTo"] == "queryParams":
		c.Auth = cards.Auth{Type: cards.AuthAPIKey, APIKeyName: "access_token", APIKeyLocation: cards.InQuery, APIKey: token()}
	case hasPrefix && !strings.EqualFold(prefix, "Bearer"):
		c.SetAuthorization(c.markSettings(prefix), c.Mark(token()))
	case grant == "client_credentials" && s["accessTokenUrl"] != "":
		c.setClient(cards.AuthClientCredentials, s)
		c.Auth.ClientSecret = c.secret("client_secret", s["clientSecret"], "the OAuth2 client's secret")
	case strings.HasPrefix(grant, "authorization_code") && s["accessTokenUrl"] != "" && s["authUrl"] != "":
		c.setClient(cards.AuthOAuth2Login, s)
		c.Auth.AuthURL = c.setting(s["authUrl"])
		c.Auth.ClientSecret = c.Template(c.OwnOptional("client_secret", "login", "the OAuth2 client's secret"))
	default:
		c.Auth = cards.Auth{Type: cards.AuthBearer, Token: token()}
	}
}

func (c *converter) setClient(authType string, s settings) {
	c.Auth = cards.Auth{
		Type:     authType,
		TokenURL: c.setting(s["accessTokenUrl"]),
		ClientID: c.Template(c.Own("client_id", s["clientId"], "the OAuth2 client")),
		Scopes:   strings.Fields(c.setting(s["scope"])),
	}
	c.addParams(s)
}

// setByTheFlow are the fields that signing in fills by itself.
const setByTheFlow draft.Vocabulary = "grant_type response_type client_id client_secret redirect_uri state code_challenge code_challenge_method"

// addParams carries over the further fields of the token or sign-in request, without which a provider may give a token for another API.
func (c *converter) addParams(s settings) {
	add := func(key, value string) {
		isTaken := slices.ContainsFunc(c.Auth.Params, func(p document.Pair) bool { return p.Key == key })
		if key == "scope" {
			c.Auth.Scopes = append(c.Auth.Scopes, strings.Fields(c.setting(value))...)
			return
		}
		if key == "" || value == "" || isTaken || setByTheFlow.Has(key) {
			return
		}
		marked := c.ConcealNamed(key, c.markSettings(value), "the "+key+" of OAuth2")
		c.Auth.Params = append(c.Auth.Params, document.Pair{Key: c.Template(key), Value: c.Template(marked)})
	}
	for _, key := range []string{"audience", "resource"} {
		for _, value := range valuesOf(s[key]) {
			add(key, value)
		}
	}
	entries := enabledEntries(s["tokenRequestParams"])
	if c.Auth.Type == cards.AuthOAuth2Login {
		for _, entry := range entries {
			c.Note("%s is left out of its token request, as a card adds fields only to the sign-in page's address", tree.Text(entry, "key"))
		}
		entries = enabledEntries(s["authRequestParams"])
	}
	for _, entry := range entries {
		key := tree.Text(entry, "key")
		if tree.Text(entry, "send_as") == "request_header" {
			c.Note("the header %s of its token request is left out, as a card cannot send one", key)
		} else {
			add(key, tree.Text(entry, "value"))
		}
	}
}

func enabledEntries(setting string) []*document.Node {
	lists, _ := document.ParseJSON("", []byte(setting)) // what is no JSON is no list
	return slices.DeleteFunc(cmp.Or(lists...).Items(), isDisabled)
}

// valuesOf returns those of a setting that Postman saves as text, or as an object with an id for each.
func valuesOf(setting string) []string {
	parsed, err := document.ParseJSON("", []byte(setting))
	if err != nil || len(parsed) != 1 || parsed[0].IsScalar() {
		return []string{setting}
	}
	var values []string
	for _, value := range parsed[0].Children {
		values = append(values, value.Text)
	}
	return values
}

func (c *converter) setting(text string) string {
	return c.Template(c.Conceal(c.markSettings(strings.TrimSpace(text)), "the settings of auth"))
}

// authSets reports whether auth sets a header. Postman then drops the request's own.
func (c *converter) authSets(header string) bool {
	switch kind := tree.Text(c.item.auth(), "type"); kind {
	case "", "noauth":
		return false
	case "apikey":
		return c.Auth.APIKeyLocation == "" && strings.EqualFold(header, c.Auth.APIKeyName)
	default:
		return strings.EqualFold(header, "Authorization") || kind == "awsv4" && draft.IsAWSSigningHeader(header)
	}
}

// isSetByAuth reports whether auth sets a query entry. Postman then drops the request's own, which often holds the same key.
func (c *converter) isSetByAuth(entry draft.Entry) bool {
	switch kind, s := c.authSettings(); {
	case kind == "apikey" && s["in"] == "query":
		return entry.Key == strings.TrimSpace(c.sampleOf(s["key"]))
	case kind == "oauth2" && s["addTokenTo"] == "queryParams":
		return entry.Key == "access_token"
	}
	return false
}
