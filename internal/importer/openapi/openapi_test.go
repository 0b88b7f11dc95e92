package openapi_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/cards"
)

func TestACardOffersQueriesAndFollowsRedirects(t *testing.T) {
	if config := imported(t, "/orders: {get: {}}").Cards[0].Config; !config.Query || config.FollowRedirects == nil || !*config.FollowRedirects {
		t.Errorf("got %s", compact(&config))
	}
}

func TestSubtypeFields(t *testing.T) {
	schemas := func(mapping string) string {
		return `components: {schemas: {
			Payment: {properties: {kind: {type: string}}, discriminator: {propertyName: kind, mapping: {` + mapping + `}}},
			Card: {allOf: [{$ref: '#/components/schemas/Payment'}, {required: [last4], properties: {last4: {type: string}, code: {type: integer}}}]},
			Debit: {allOf: [{$ref: '#/components/schemas/Card'}, {properties: {pin: {type: string}}}]},
			Bank: {allOf: [{$ref: '#/components/schemas/Payment'}, {properties: {iban: {type: string}, code: {type: string}}}]},
			Cash: {properties: {till: {type: string}}}}}`
	}
	for _, c := range []struct{ body, mapping, names, shown string }{
		{"Payment", "", "kind last4 code iban pin", "Only when kind is Bank."},
		{"Payment", "bank: '#/components/schemas/Bank', cash: Cash", "kind iban code till last4 pin", "Subtypes: bank, cash, Card, Debit."},
		{"Payment", "", "kind last4 code iban pin", `"anyOf":[{"type":"integer"},{"type":"string"}]`},
		{"Card", "debit: Debit", "kind last4 code pin", "Only when kind is debit."},
		{"Bank", "", "kind iban code", `"iban":{"type":"string"}`},
	} {
		result := imported(t, posting("{$ref: '#/components/schemas/"+c.body+"', description: A payment.}"), strings.ReplaceAll(schemas(c.mapping), "\t", " "))
		got := inputSchema(result)
		if strings.Join(listedNames(firstRoute(result)), " ") != c.names || !strings.Contains(got, c.shown) || c.body == "Payment" && strings.Contains(got, "required") {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestOnlyABodyThatSaysSoTakesExtraArguments(t *testing.T) {
	for keyword, want := range map[string]string{
		"additionalProperties: true": "body", "additionalProperties: {}": "body", "additionalProperties: {type: string}": "body",
		"patternProperties: {'^x-': {}}": "body", "additionalProperties: false": "", "type: object": "",
	} {
		if got := firstRoute(imported(t, posting("{properties: {a: {}}, "+keyword+"}"))).ExtraArguments; got != want {
			t.Errorf("%s: got %q, want %q", keyword, got, want)
		}
	}
}

func TestKeepSlashes(t *testing.T) {
	for _, c := range []struct {
		variable, declared string
		want               bool
	}{
		{"{name=farms/*}", "", true},
		{"{name=**}", "", true},
		{"{name=*}", "", false},
		{"{name}", "schema: {type: string, pattern: '^farms/[^/]+$'}", true},
		{"{name}", "schema: {type: string, pattern: '^[^/]+$'}", false},
		{"{name}", "schema: {type: string, pattern: '^arn:aws:s3:::.+/.+$'}", false},
		{"{name}", "description: 'Format: farms/{farm}'", true},
		{"{name}", "description: 'As farms/{farm}, URL-encoded'", false},
	} {
		route := firstRoute(imported(t, "'/v1/"+c.variable+":get': {get: {parameters: [{name: name, in: path, "+c.declared+"}]}}"))
		if route.Path != "/v1/{{name}}:get" || route.Parameters[0].KeepSlashes != c.want {
			t.Errorf("%+v: got %s", c, compact(route))
		}
	}
}

func TestHiddenOperationsAreLeftOutAndNamed(t *testing.T) {
	for item, marker := range map[string]string{
		"delete: {x-mcp: false}":                      "x-mcp",
		"x-mcp: false, delete: {}":                    "x-mcp",
		"delete: {x-speakeasy-ignore: true}":          "x-speakeasy-ignore",
		"delete: {x-speakeasy-mcp: {disabled: true}}": "x-speakeasy-mcp",
	} {
		result := imported(t, "/a: {x-mcp: false, get: {x-mcp: true}}, /b: {"+item+"}")
		if result.Routes != 1 || !strings.Contains(result.String(), "DELETE /b: the document hides it with "+marker) {
			t.Errorf("%s: got %s", item, result)
		}
	}
}

func TestNoParameterIsLeftOutInSilence(t *testing.T) {
	for parameter, want := range map[string]string{
		"{name: shop, in: path}":             `the path parameter "shop" is left out`,
		"{in: query}":                        "it has no name",
		"{name: Content-Length, in: header}": `"Content-Length" is no argument`,
		"{name: 'A B', in: header}":          `"A B" is not a header name`,
		"{name: note, in: formData}":         `"note" is left out, as the operation has another body`,
	} {
		paths := "/a: {post: {parameters: [" + parameter + "], requestBody: {content: {text/plain: {}}}}}"
		if got := imported(t, paths).String(); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", parameter, got)
		}
	}
}

func TestACredentialIsNeverAnExample(t *testing.T) {
	const secret = "1A530637289A03B07199A44E8D531427"
	for _, place := range []string{"name: JSESSIONID, in: cookie", "name: jsessionid, in: query", "name: visit, in: cookie", "name: X-Session-Id, in: header"} {
		result := imported(t, reading("{"+place+", example: "+secret+", schema: {type: string, default: "+secret+"}}", list))
		if strings.Contains(string(result.YAML), secret) {
			t.Errorf("got %s", result.YAML)
		}
	}
}

func TestSigningInIsChosenWhereItIsTheOnlyWayIn(t *testing.T) {
	const schemes = `components: {securitySchemes: {
 code: {type: oauth2, flows: {authorizationCode: {authorizationUrl: 'https://id.example.com/auth', tokenUrl: /token, scopes: {offline_access: a}}}},
 implicit: {type: oauth2, flows: {implicit: {authorizationUrl: /auth}}},
 both: {type: oauth2, flows: {authorizationCode: {authorizationUrl: /auth, tokenUrl: /token}, clientCredentials: {tokenUrl: /token}}},
 token: {type: http, scheme: bearer}}}`
	for security, want := range map[string]string{
		"{code: [read]}":               cards.AuthOAuth2Login,
		"{implicit: [read], code: []}": cards.AuthOAuth2Login,
		"{code: []}, {token: []}":      cards.AuthBearer,
		"{code: []}, {}":               cards.AuthBearer,
		"{both: []}":                   cards.AuthClientCredentials,
	} {
		auth := imported(t, "/a: {get: {}}", schemes, "security: ["+security+"]").Cards[0].Config.Auth
		if auth.Type != want {
			t.Errorf("%s: got %s", security, compact(&auth))
		}
		isComplete := auth.AuthURL == "https://id.example.com/auth" && auth.TokenURL == "https://api.example.com/token" &&
			auth.ClientID == "${CARD_SHOP_CLIENT_ID}" && slices.Equal(auth.Scopes, []string{"read", "offline_access"})
		if want == cards.AuthOAuth2Login && !isComplete {
			t.Errorf("%s: got %s", security, compact(&auth))
		}
	}
}

func TestTheSummaryCountsRoutesWithoutTheCredential(t *testing.T) {
	const paths = "/a: {get: {}}, /b: {get: {}}, /me: {get: {security: [{s: []}]}}"
	for _, scheme := range []string{"{type: http, scheme: bearer}", "{type: apiKey, in: cookie, name: sid}"} {
		if got := imported(t, paths, "components: {securitySchemes: {s: "+scheme+"}}").String(); !strings.Contains(got, "2 of 3 routes go without the credential") {
			t.Errorf("%s: got %s", scheme, got)
		}
	}
}

func TestAReadOfAListUnderAPluralNounIsNoWrite(t *testing.T) {
	for _, c := range []struct {
		path, id, reply string
		isWrite         bool
	}{
		{"/stop-words", "settings.stopWords.get", list, false},
		{"/stop-words", "", list, true},
		{"/stop-jobs", "getStopJobs", "{properties: {ok: {}}}", true},
		{"/sendMessage", "getSendMessage", list, true},
		{"/messages", "sendListOfMessages", list, true},
	} {
		paths := strings.Replace(reading("", c.reply), "/orders: {get: {", c.path+": {get: {operationId: '"+c.id+"', ", 1)
		if isWrite := firstRoute(imported(t, paths)).ReadOnly != nil; isWrite != c.isWrite {
			t.Errorf("%s (%s): a write: %v", c.path, c.id, isWrite)
		}
	}
}

func TestOnlyAGetGoesWithoutAParameterThatLeadsNowhere(t *testing.T) {
	const operation = "{parameters: [{name: status, in: query}, {$ref: '#/gone'}]}"
	result := imported(t, "/tasks: {get: "+operation+", delete: "+operation+"}")
	if routes := result.Cards[0].Config.Routes; len(routes) != 1 || routes[0].Name != "get_tasks" || len(routes[0].Parameters) != 1 {
		t.Errorf("got %s", result.YAML)
	}
	if summary := result.String(); !strings.Contains(summary, "get_tasks: a parameter is left out") || !strings.Contains(summary, "DELETE /tasks") {
		t.Errorf("got %s", summary)
	}
}
