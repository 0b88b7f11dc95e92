package request_test

import (
	"strings"
	"testing"
)

func TestEachMistakeIsOneProblem(t *testing.T) {
	tests := []struct{ config, route, want string }{
		{"baseUrl: 'ftp://api.test'", "", "not an http or https URL"},
		{"baseUrl: api.test", "", "not an http or https URL"},
		{"baseUrl: 'https://u:hunter2@api.test'", "", "holds credentials"},
		{"baseUrl: 'https://{{tenant}}.api.test'", "", "scheme, host or port"},
		{"baseUrl: 'https://api.test{{h}}'", "parameters: [{name: h}]", "scheme, host or port"},
		{"baseUrl: '${UNSET}'", "", "Webhook base URL not configured: ${UNSET} is not set"},
		{"", `path: "/${UNSET}"`, "warning: ${UNSET} is not set"},
		{"", `headers: {X: "${file:gone}"}`, "warning: ${file:gone} cannot be read"},
		{"", `path: "https://api.test/x"`, "whole URL"},
		{"", `path: /a/../b`, ".. segment"},
		{"", `path: "/{{nobody}}"`, "{{nobody}} is neither a parameter nor a variable"},
		{"", `path: "/{{orderid}}", parameters: [{name: order_id}]`, "did you mean {{order_id}}?"},
		{"", `path: "/{id}", parameters: [{name: id}]`, "{id} has no matching path parameter"},
		{"", `parameters: [{name: id, in: path}]`, "does not appear in the path"},
		{"", `path: "/{{id}}", parameters: [{name: id, required: false}]`, "id is optional"},
		{"", `queryParams: {r: "{{a}}..{{b}}"}, parameters: [{name: a}, {name: b, required: false}]`, "b is optional and shares a query value"},
		{"", `method: DELETE, queryParams: {w: "draft AND t < {{b}}"}, parameters: [{name: b, required: false}]`, "whenUnfilled: empty"},
		{"", `path: "/?w=is:open+{{b}}", parameters: [{name: b, required: false}]`, "b is optional and shares a query value"},
		{`defaultHeaders: {X-Scope: "t={{tenant}};u={{b}}"}`, `parameters: [{name: b, required: false}]`, "b is optional and shares a header"},
		{"", `headers: {Cookie: "t=1; u={{b}}"}, parameters: [{name: b, required: false}]`, "b is optional and shares a header"},
		{"", `parameters: [{name: a, in: query, listed: false}]`, "the model must see it"},
		{"", `parameters: [{name: a, in: query, compute: ".b |"}]`, "compute is not a valid jq program"},
		{"", `parameters: [{name: a, in: query, compute: ".b", value: 1}]`, "both computed and a constant"},
		{"", `parameters: [{name: a, in: query, compute: ""}]`, "has no program"},
		{`auth: {type: bearer, token: "{{t}}"}`, `parameters: [{name: t, in: none, compute: .a}]`, "the model must not choose a credential"},
		{"", `extraArguments: body`, "can join only a body that is a JSON object"},
		{"", `method: POST, extraArguments: body, bodyTemplate: "{{o}}", parameters: [{name: o, type: object}]`, "can join only a body"},
		{"", `extraArguments: query, queryParams: {"{{tenant}}": 1}`, "could replace that entry"},
		{"", `parameters: [{name: a, in: query, schema: {examples: foo}}]`, `write examples: ["foo"]`},
		{"", `parameters: [{name: a, in: query, type: array, schema: {items: {title: 2024}}}]`, `write title: "2024"`},
		{"", `parameters: [{name: a, in: query, schema: {deprecated: soon}}]`, "must be a boolean"},
		{"", `parameters: [{name: a, in: query, schema: {enum: []}}]`, "at least one value"},
		{"", `parameters: [{name: a, in: query, type: object, schema: {properties: {b: {required: true}}}}]`, "the schema of a is not valid"},
		{"", `parameters: [{name: a, in: query, defaultValue: now-1y, schema: {format: date-time}}]`, "which cannot be read"},
		{"", `parameters: [{name: cpf}]`, "in: query to send it, or in: none"},
		{"", `method: POST, bodyTemplate: {a: 1}, parameters: [{name: b}]`, "b goes nowhere"},
		{"", `bodyTemplate: "{}"`, "a GET request has no body"},
		{"", `parameters: [{name: a, in: body}]`, "GET requests cannot have body parameters"},
		{"", `method: POST, bodyTemplate: '{"a": {{a}},}', parameters: [{name: a}]`, "bodyTemplate: not valid JSON: a comma"},
		{"", `method: POST, contentType: text/xml, parameters: [{name: a}]`, "add a bodyTemplate"},
		{"", `parameters: [{name: a, in: query}, {name: b, in: query, key: a}]`, `duplicate query parameter "a"`},
		{"", `queryParams: {a: 1}, parameters: [{name: a, in: query}]`, `duplicate query parameter "a"`},
		{"", `parameters: [{name: a, in: header}, {name: A, in: header}]`, `duplicate header parameter "A"`},
		{"", `method: POST, parameters: [{name: a}, {name: b, key: a}]`, `duplicate body parameter "a"`},
		{"", `method: POST, path: "/o/:id", parameters: [{name: id}]`, "write {{id}}"},
		{"", `method: POST, path: "/o?id={id}", parameters: [{name: id}]`, "warning: {id} is sent as it is written"},
		{"", `path: "/o/{{id}", parameters: [{name: id}]`, "opens no placeholder"},
		{"", `queryParams: {q: {{id}}}, parameters: [{name: id}]`, "unquoted"},
		{"", `path: GET /o`, "starts with a method"},
		{"", `method: POST, contentType: form, bodyTemplate: ""`, "not a media type"},
		{"", `method: POST, contentType: "{{t}}", bodyTemplate: "a {{t}}", parameters: [{name: t}]`, "cannot be escaped"},
		{"", `method: POST, idempotencyHeader: X-K, headers: {x-k: 1}`, "remove one of the two"},
		{"", `method: POST, body: {a: 1}`, `did you mean "bodyTemplate"?`},
		{"", `auth: {type: none}`, `"auth" does not belong here; move it out, beside "baseUrl"`},
		{"", `parameters: [{name: a, in: query, schema: {minimum: 1}}]`, "add type: number"},
		{"auth: {type: bearer, token: $API_TOKEN}", "", "write ${API_TOKEN}"},
		{"auth: {type: Bearer hunter2, token: t}", "", "type cannot be"},
		{"auth: {type: basic, username: u, password: a,hunter2}", "", "put that text in quotes"},
		{"auth: {type: basic, username: u, password: }", "", "password has no value"},
		{"", `headers: {"a b": c}`, "cannot name a header"},
		{"", `headers: {Content-Length: 5}`, "is set by hookcard"},
		{`auth: {type: bearer, token: "{{t}}"}`, `parameters: [{name: t, in: query}]`, "the model must not choose a credential"},
		{`auth: {type: oauth2_client_credentials, tokenUrl: "https://{{tenant}}.test/t", clientId: a, clientSecret: b}`, "", "tokenUrl must be"},
		{"", `parameters: [{name: a, in: query}, {name: b, in: query, value: "{{a}}"}]`, "but no parameter"},
		{"", `parameters: [{name: a, in: query, type: integer, value: x}]`, "not of type integer"},
		{"", `parameters: [{name: a, in: query, schema: {pattern: "(?=x)"}}]`, "the schema of a is not valid"},
		{"", `parameters: [{name: a, in: query, defaultValue: x, schema: {minLength: 2}}]`, "defaultValue does not fit"},
	}
	for _, tt := range tests {
		_, problems := compile(t, tt.config, tt.route)
		if len(problems) != 1 || !strings.Contains(problems[0].Error(), tt.want) || strings.Contains(problems[0].Error(), "hunter2") {
			t.Errorf("%s %s:\n got %v\nwant one with %q", tt.config, tt.route, problems, tt.want)
		}
	}
}
