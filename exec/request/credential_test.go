package request_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/internal/property"
)

func TestOrdinaryTextUnderAMaybeIsNeverAltered(t *testing.T) {
	ordinary := rapid.OneOf(
		rapid.StringMatching(`[A-Z]?[a-z]{1,14}([ _.-][A-Z]?[a-z]{1,14}){0,4}`),
		rapid.StringMatching(`[a-z]{2,8}([A-Z][aeiou][a-z]{1,6}){1,5}`),
		rapid.StringMatching(`[0-9]{1,30}`),
		rapid.StringMatching(`[A-Z]{2,12}[0-9]?(-[0-9]{1,6})?`),
		rapid.StringMatching(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`),
	).Filter(func(text string) bool { return !credential.HasShape(text) }) // words can spell a prefix such as sk-
	routes := []string{
		`queryParams: {key: %q}`, `queryParams: {keys: %q}`, `headers: {X-Auth-Email: %q}`, `headers: {Cookie: "uid=%.0s${ORDINARY_KEY}"}`,
		`path: "/%.0s${ORDINARY_KEY}"`, `path: "/%.0s{{space_key}}"`, `method: POST, bodyTemplate: {projectKey: %q}`,
		`parameters: [{name: uid, in: cookie, value: %q}]`,
	}
	defer delete(environment, "ORDINARY_KEY")
	defer delete(variables, "space_key")
	property.Check(t, func(r *rapid.T) {
		text := ordinary.Draw(r, "text")
		environment["ORDINARY_KEY"] = text
		variables["space_key"] = text
		req, _, failure := render(mustCompile(t, "", fmt.Sprintf(rapid.SampledFrom(routes).Draw(r, "route"), text)), "")
		if got := req.Redactor.Redact([]byte(text)); failure != nil || string(got) != text {
			r.Fatalf("%s became %s, %v", text, got, failure)
		}
	})
}

func TestCredentialsAreMaskedAndRedacted(t *testing.T) {
	tests := []struct{ name, config, route, shown, redacted, kept string }{
		{"bearer", `auth: {type: bearer, token: literal-token}`, "", "GET  | Authorization: Bearer ***", "literal-token", ""},
		{"basic", `auth: {type: basic, username: somebody, password: long-password}`, "", "GET  | Authorization: Basic ***", "long-password c29tZWJvZHk6bG9uZy1wYXNzd29yZA==", "somebody"},
		{"a key as the user", `auth: {type: basic, username: sk_live_1234}`, "", "GET  | Authorization: Basic ***", "sk_live_1234", ""},
		{"by a header's name", "", `headers: {X-Api-Key: literal-key, X-Keyword: ordinary-word}`, "GET  | X-Api-Key: *** | X-Keyword: ordinary-word", "literal-key", "ordinary-word"},
		{"by an entry's name", "", `path: "/?access_token=lit%2Beral-1"`, "GET /?access_token=***", "lit+eral-1", ""},
		{"each cookie", "", `headers: {Cookie: "sid=first-cookie; uid=10492837; b=9f8e7d6c5b4a"}`, "GET  | Cookie: sid=***; uid=10492837; b=***", "first-cookie 9f8e7d6c5b4a", "10492837"},
		{"a cookie as a constant", "", `parameters: [{name: uid, in: cookie, value: "10492837"}]`, "GET  | Cookie: uid=10492837", "", "10492837"},
		{"a project key", "", `queryParams: {project: "${JIRA_PROJECT_KEY}", keys: temperature}`, "GET ?project=***&keys=temperature", "", "PLATFORM-123 temperature"},
		{"a random key", "", `queryParams: {shop: "${SHOP_KEY}", key: a1b2c3d4e5f6}`, "GET ?shop=***&key=***", "Zx8Qp3Lm9Vt2Rk7W a1b2c3d4e5f6", ""},
		{"who signs in", "", `headers: {X-Auth-Email: ann@example.com}`, "GET  | X-Auth-Email: ann@example.com", "", "ann@example.com"},
		{"a caller's project key", "", `path: "/{{project_key}}"`, "GET /PLATFORM", "", "PLATFORM-123"},
		{"a caller's random key", "", `path: "/{{shop_key}}"`, "GET /***", "9f8e7d6c5b4a3928", ""},
		{"a file under a plain name", "", `path: "/${file:team.txt}"`, "GET /***", "", "from-a-file"},
		{"a file among secrets", "", `path: "/${file:/run/secrets/shop.txt}"`, "GET /***", "from-a-file", ""},
		{"in a body", "", `method: POST, bodyTemplate: {u: {password: open-sesame}, api_keys: [first-key], token_type: refreshing}`,
			`POST  | {"u":{"password":"***"},"api_keys":["***"],"token_type":"refreshing"}`, "open-sesame first-key", "refreshing"},
		{"in XML", "", `method: POST, contentType: text/xml, bodyTemplate: "<s:Password t='1'>open&amp;sesame</s:Password>"`,
			"POST  | Content-Type: text/xml | <s:Password t='1'>open&amp;sesame</s:Password>", "open&sesame", ""},
		{"by its shape", "", `headers: {X-Note: "use ghp_abcdefghijkl"}`, "GET  | X-Note: use ghp_abcdefghijkl", "ghp_abcdefghijkl", ""},
		{"a path like a webhook's", "", `path: /hooks/list-failed-deliveries`, "GET /hooks/list-failed-deliveries", "", "list-failed-deliveries"},
		{"by a reference's name", "", `method: POST, bodyTemplate: {a: "x${API_TOKEN}", b: "${ROOM}"}`, `POST  | {"a":"x***","b":"***"}`, "tok/en+123456", "4711"},
		{"a file", "", `path: "/${file:token.txt}"`, "GET /***", "from-a-file", ""},
		{"a webhook's URL", `baseUrl: "${HOOK_URL}"`, "", "GET https://***/***?***=***&***=***", "services/T1/abcdefgh", ""},
		{"a constant", "", `parameters: [{name: api_key, in: query, value: constant-key}]`, "GET ?api_key=***", "constant-key", ""},
		{"a constant by its own name", "", `path: "/bot{{token}}", parameters: [{name: token, value: constant-key}]`, "GET /bot***", "constant-key", ""},
		{"a sort key", "", `queryParams: {sort_key: created_at}`, "GET ?sort_key=created_at", "", "created_at"},
		{"a constant that holds a reference", "", `method: POST, parameters: [{name: a, value: "${API_TOKEN}"}]`, `POST  | {"a":"***"}`, "tok/en+123456", ""},
		{"a caller's variable", `auth: {type: bearer, token: "{{crm}}"}`, `path: "/{{crm}}"`, "GET /*** | Authorization: Bearer ***", "crm-secret-1", ""},
		{"OAuth2", `auth: {type: oauth2_client_credentials, tokenUrl: "https://t.test", clientId: the-client, clientSecret: client-secret}`, "", "GET  | Authorization: Bearer ***", "client-secret", "the-client"},
		{"never an argument", "", `parameters: [{name: page_token, in: query, defaultValue: CAESBggBEAEYAg}]`, "GET ?page_token=CAESBggBEAEYAg", "", "CAESBggBEAEYAg"},
		{"never an idempotency key", "", `headers: {Idempotency-Key: fixed-key-1}`, "GET  | Idempotency-Key: fixed-key-1", "", "fixed-key-1"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			req, bound, failure := render(mustCompile(t, tt.config, tt.route), "")
			if failure != nil {
				t.Fatal(failure)
			}
			if got := oneLine(bound.Masked()); got != tt.shown {
				t.Errorf("shown as %s; want %s", got, tt.shown)
			}
			if req.HasCredential != (tt.redacted != "") {
				t.Errorf("HasCredential is %v", req.HasCredential)
			}
			for secret := range strings.FieldsSeq(tt.redacted) {
				if got := string(req.Redactor.Redact([]byte(secret))); got != "[redacted]" {
					t.Errorf("an echo of %s gives %s", secret, got)
				}
			}
			if got := string(req.Redactor.Redact([]byte(tt.kept))); got != tt.kept {
				t.Errorf("an echo of %s gives %s", tt.kept, got)
			}
		})
	}
}

func TestAUUIDUnderADoubtfulNameIsAskedAbout(t *testing.T) {
	_, problems := compile(t, "", `queryParams: {key: "${MAPS_KEY}"}`)
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "${MAPS_KEY} is a UUID") {
		t.Errorf("as a plain key: %v", problems)
	}
	if _, problems := compile(t, `auth: {type: bearer, token: "${MAPS_KEY}"}`, ""); len(problems) > 0 {
		t.Errorf("as a token: %v", problems)
	}
}

func TestArgumentsThatAreSentAsSecrets(t *testing.T) {
	for route, want := range map[string]string{
		`method: POST, parameters: [{name: pw, key: password}, {name: user}]`:                "pw",
		`method: POST, bodyTemplate: {password: "{{pw}}"}, parameters: [{name: pw}]`:         "pw",
		`headers: {Authorization: "Bearer {{t}}"}, parameters: [{name: t}]`:                  "t",
		`parameters: [{name: page_token, in: query}, {name: at, key: nextToken, in: query}]`: "",
	} {
		if got := strings.Join(mustCompile(t, "", route).SecretArguments(), " "); got != want {
			t.Errorf("%s: got %q; want %q", route, got, want)
		}
	}
}
