package openapi_test

import (
	"testing"

	"github.com/hookcard/hookcard/internal/importer/importtest"
)

func TestValuesAreSentAsTheDocumentMeansThem(t *testing.T) {
	writing := func(contentType, schema string) string {
		return "/a: {patch: {requestBody: {content: {" + contentType + ": {schema: " + schema + "}}}}}"
	}
	querying := func(schema string) string {
		return "/a: {get: {parameters: [{name: all, in: querystring, content: {application/x-www-form-urlencoded: {schema: " + schema + "}}}]}}"
	}
	const patch = "{properties: {name: {type: string}, spec: {properties: {size: {type: integer}, labels: {additionalProperties: {type: string}}}}}}"
	const nulls = `{"name":null,"spec":{"size":null,"labels":{"a":null}}}`
	api := importtest.NewAPI(t)
	for name, c := range map[string]struct{ paths, arguments, want string }{
		"int-or-string": {
			posting("{properties: {port: {type: string, format: int-or-string}, ports: {items: {x-kubernetes-int-or-string: true}}}}"),
			`{"port":80,"ports":[8080,"web"]}`, `body: {"port":80,"ports":[8080,"web"]}`,
		},
		"null in a merge patch": {writing("application/merge-patch+json", patch), nulls, "body: " + nulls},
		"base64":                {writing("image/jpeg", "{type: string, format: byte}"), `{"body":"/9j/4AAQ"}`, "body: /9j/4AAQ"},
		"an open body":          {posting("{properties: {a: {}}, additionalProperties: true}"), `{"a":1,"b":2}`, `body: {"a":1,"b":2}`},
		"a resource name":       {"'/{name=farms/*}': {get: {}}", `{"name":"farms/a b"}`, "GET /v/farms/a%20b"},
		"a querystring":         {querying("{properties: {town: {}, n: {type: array}}}"), `{"town":"Ely","n":[1,2]}`, "GET /v/a?town=Ely&n=1&n=2"},
		"a querystring of JSON": {
			"/a: {get: {parameters: [{name: q, in: querystring, content: {application/json: {schema: {type: object}}}}]}}",
			`{"q":{"a":"b&c"}}`, "GET /v/a?%7B%22a%22%3A%22b%26c%22%7D",
		},
		"a querystring of text": {
			"/a: {get: {parameters: [{name: q, in: querystring, content: {application/jsonpath: {schema: {type: string}}}}]}}",
			`{"q":"$.a[1]"}`, "GET /v/a?%24.a%5B1%5D",
		},
		"a free querystring": {querying("{type: object}"), `{"town":"Ely"}`, "GET /v/a?town=Ely"},
	} {
		t.Run(name, func(t *testing.T) {
			api.Call(t, source(c.paths), "", c.arguments).HasLines(t, c.want)
		})
	}
}
