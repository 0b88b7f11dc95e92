package request_test

import (
	"strings"
	"testing"
)

func TestCredentialsAreMaskedAndRedacted(t *testing.T) {
	tests := []struct{ name, config, route, shown, redacted, kept string }{
		{"bearer", `auth: {type: bearer, token: literal-token}`, "", "GET  | Authorization: Bearer ***", "literal-token", ""},
		{"basic", `auth: {type: basic, username: somebody, password: long-password}`, "", "GET  | Authorization: Basic ***", "long-password c29tZWJvZHk6bG9uZy1wYXNzd29yZA==", "somebody"},
		{"a key as the user", `auth: {type: basic, username: sk_live_1234}`, "", "GET  | Authorization: Basic ***", "sk_live_1234", ""},
		{"by a header's name", "", `headers: {X-Api-Key: literal-key, X-Keyword: ordinary-word}`, "GET  | X-Api-Key: *** | X-Keyword: ordinary-word", "literal-key", "ordinary-word"},
		{"by an entry's name", "", `path: "/?access_token=lit%2Beral-1"`, "GET /?access_token=***", "lit+eral-1", ""},
		{"each cookie", "", `headers: {Cookie: "a=first-cookie; b=second-cookie"}`, "GET  | Cookie: ***", "first-cookie second-cookie", ""},
		{"by a reference's name", "", `method: POST, bodyTemplate: {a: "x${API_TOKEN}", b: "${ROOM}"}`, `POST  | {"a":"x***","b":"***"}`, "tok/en+123456", "4711"},
		{"a file", "", `path: "/${file:key.txt}"`, "GET /***", "from-a-file", ""},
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
