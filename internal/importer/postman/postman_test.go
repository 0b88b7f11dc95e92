package postman_test

import (
	"strings"
	"testing"

	"github.com/hookcard/hookcard/internal/importer"
	"github.com/hookcard/hookcard/internal/importer/importtest"
)

// collection returns one with these items, followed by any further members.
func collection(items string, more ...string) string {
	return `{"info": {"name": "Shop"}, ` + strings.Join(append(more, `"item": [`+items+`]`), ", ") + "}"
}

// single returns a collection of one request with these members.
func single(request string, more ...string) string {
	return collection(`{"name": "t", "request": {`+request+`}}`, more...)
}

func posting(body string, more ...string) string {
	return single(`"method": "POST", "url": "example.com", "body": `+body, more...)
}

func rawJSON(text string) string {
	return `{"mode": "raw", "options": {"raw": {"language": "json"}}, "raw": "` + strings.ReplaceAll(text, `"`, `\"`) + `"}`
}

func withAuth(auth string) string { return single(`"url": "example.com/a"`, `"auth": `+auth) }

const variables = `"variable": [{"key": "n", "value": "3"}, {"key": "dir", "value": "a/b"}, {"key": "base", "value": "https://example.com/v1/"}]`

type requestCase struct {
	source, arguments string
	want              string // whole lines
}

func checkRequests(t *testing.T, cases map[string]requestCase) {
	api := importtest.NewAPI(t)
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { api.Call(t, c.source, "", c.arguments).HasLines(t, strings.Split(c.want, "\n")...) })
	}
}

func TestURLsAndHeaders(t *testing.T) {
	query := func(entries string) string {
		return single(`"url": {"host": "a", "path": "/b", "query": [`+entries+`]}`, variables)
	}
	headers := func(entries string) string { return single(`"url": "a", "header": `+entries, variables) }
	checkRequests(t, map[string]requestCase{
		"a URL for a request":    {collection(`{"request": "https://example.com/a?b=1"}`), `{"b":2}`, "GET /v/a?b=2\nAccept: */*"},
		"parts over raw":         {single(`"url": {"raw": "a/old?x=1", "host": ["a"], "path": ["new", ""]}`), `{}`, "GET /v/new/"},
		"only raw":               {single(`"url": {"raw": "a/b?x=1"}`), `{"x":2}`, "GET /v/b?x=2"},
		"path variables":         {single(`"url": "a/:order-id.json/{{my name}}:run"`), `{"order-id":"A/1","my_name":"b"}`, "GET /v/A%2F1.json/b:run"},
		"a value is the default": {single(`"url": "a/{{dir}}?page={{n}}"`, variables), `{}`, "GET /v/a/b?page=3"},
		"no slash after a base":  {single(`"url": "{{base}}orders"`, variables), `{}`, "GET /v/orders"},
		"one variable, twice":    {single(`"url": "a/{{x}}?q=id:{{x}}&r={{x}}&r=1"`), `{"x":"&"}`, "GET /v/%26?r=%26&r=1&q=id%3A%26"},
		"a flag":                 {query(`{"key": "raw", "value": null}, {"key": "", "value": ""}`), `{}`, "GET /v/b?raw"},
		"disabled, not given":    {query(`{"key": "a", "value": "1"}, {"key": "a", "value": "2", "disabled": true}, {"key": "b", "value": "{{x}}", "disabled": true}`), `{"a":5}`, "GET /v/b?a=5"},
		"disabled, given":        {query(`{"key": "b", "value": "{{n}}", "disabled": true}, {"key": "api_key", "value": "k", "disabled": true}`), `{"b":4}`, "GET /v/b?b=4"},
		"types for values":       {query(`{"key": "a", "value": "<integer>"}, {"key": "b", "value": "<boolean>", "description": "(Required) "}`), `{"b":true}`, "GET /v/b?b=true"},
		"a dynamic variable":     {query(`{"key": "at", "value": "{{$timestamp}}"}`), `{"at":"1"}`, "GET /v/b?at=1"},
		"headers":                {headers(`[{"key": "X-A", "value": "v{{n}}"}, {"key": "X-B", "value": "1", "disabled": true}]`), `{"X-B":"2"}`, "X-A: v3\nX-B: 2"},
		"headers as text":        {headers(`"X-A: 1\nAccept: text/csv\n"`), `{}`, "X-A: 1\nAccept: text/csv"},
	})
}

func TestBodies(t *testing.T) {
	const parts = `{"mode": "formdata", "formdata": [{"key": "f", "type": "file", "src": "/a/cat.png"}, {"key": "g", "value": "{{x}}"}]}`
	const graphQL = `{"mode": "graphql", "graphql": {"query": "query($id: ID) { a(id: $id, b: \"{{x}}\") }", "variables": "{\"id\": 1}"}}`
	onGet := func(behaviour string) string {
		return single(`"url": "a", "body": `+rawJSON(`{"a": 1}`), `"protocolProfileBehavior": `+behaviour)
	}
	checkRequests(t, map[string]requestCase{
		"variables in JSON": {posting(rawJSON(`{"a": "x", "b": {{b}}, "c": {"d": "no. {{e}}"}}`)), `{"a":"y","b":2,"e":"\""}`, `body: {"a":"y","b":2,"c":{"d":"no. \""}}`},
		"bare and quoted":   {posting(rawJSON(`{"a": {{n}}, "b": "{{n}}"}`), variables), `{"n":4}`, `body: {"a":4,"b":"4"}`},
		"comments":          {posting(rawJSON(`{/* a */ "u": "http://a", // b\n}`)), `{"u":"c"}`, `body: {"u":"c"}`},
		"a variable alone":  {posting(rawJSON(`{{order}}`)), `{"order":{"a":1}}`, `body: {"a":1}`},
		"a password":        {posting(rawJSON(`{"user": "{{u}}", "password": "{{p}}"}`)), `{"u":"ann"}`, `body: {"user":"ann","password":"p-secret"}`},
		"a null":            {posting(rawJSON(`{"a": null}`)), `{}`, `body: {"a":null}`},
		"XML":               {posting(`{"mode": "raw", "raw": "<a>{{x}}</a>", "options": {"raw": {"language": "xml"}}}`), `{"x":"<"}`, "Content-Type: application/xml\nbody: <a>&lt;</a>"},
		"text":              {posting(`{"mode": "raw", "raw": "hi"}`), `{"body":"yo"}`, "Content-Type: text/plain\nbody: yo"},
		"a form":            {posting(`{"mode": "urlencoded", "urlencoded": [{"key": "a", "value": "1"}, {"key": "b", "value": "2", "disabled": true}]}`), `{"a":3}`, "body: a=3"},
		"a form's variable": {posting(`{"mode": "urlencoded", "urlencoded": [{"key": "a[b]", "value": "x"}, {"key": "c", "value": "{{d}}!"}]}`), `{"a_b":"&","d":"e"}`, "body: a%5Bb%5D=%26&c=e%21"},
		"multipart":         {posting(parts), `{"f":"aGk=","x":"y"}`, `Content-Disposition: form-data; name="f"; filename="cat.png"` + "\nhi\ny"},
		"a file":            {posting(`{"mode": "file", "file": {"src": "a.bin"}}`), `{"body":"aGk="}`, "body: hi"},
		"GraphQL":           {posting(graphQL), `{"id":2,"x":"\""}`, `body: {"query":"query($id: ID) { a(id: $id, b: \"\\\"\") }","variables":{"id":2}}`},
		"a disabled body":   {posting(`{"mode": "raw", "raw": "hi", "disabled": true}`), `{}`, "body: "},
		"a GET's old body":  {onGet(`{}`), `{}`, "body: "},
		"a GET's own body":  {onGet(`{"disableBodyPruning": true}`), `{"a":2}`, `body: {"a":2}`},
	})
}

func TestAuth(t *testing.T) {
	const bearer = `"auth": {"type": "bearer", "bearer": [{"key": "token", "value": "abc"}]}`
	const ownHeader = `{"request": {"url": "a", "auth": null, "header": [{"key": "Authorization", "value": "Token {{mine}}"}]}}`
	checkRequests(t, map[string]requestCase{
		"through two folders":    {collection(`{"item": [{"item": [`+ownHeader+`]}]}`, bearer), `{}`, "Authorization: Bearer token"},
		"the nearest wins":       {collection(`{"auth": {"type": "noauth"}, "item": [`+ownHeader+`]}`, bearer), `{}`, "Authorization: Token mine-secret"},
		"version 2.0":            {withAuth(`{"type": "basic", "basic": {"username": "a", "password": "b"}}`), `{}`, "Authorization: Basic dXNlcm5hbWU6cGFzc3dvcmQ="},
		"a key in a header":      {withAuth(`{"type": "apikey", "apikey": {"key": "X-Shop", "value": "{{apiKey}}"}}`), `{}`, "X-Shop: api-key"},
		"a key in the query":     {withAuth(`{"type": "apikey", "apikey": {"key": "k", "value": "a", "in": "query"}}`), `{}`, "GET /v/a?k=api-key"},
		"a key in the URL too":   {single(`"url": "a/b?k=a"`, `"auth": {"type": "apikey", "apikey": {"key": "k", "value": "a", "in": "query"}}`), `{}`, "GET /v/b?k=api-key"},
		"a token in the URL too": {single(`"url": "a/b?access_token=a"`, `"auth": {"type": "oauth2", "oauth2": {"addTokenTo": "queryParams"}}`), `{}`, "GET /v/b?access_token=token"},
		"a supplied token":       {withAuth(`{"type": "oauth2", "oauth2": {"accessToken": "a", "headerPrefix": "Zoho "}}`), `{}`, "Authorization: Zoho token"},
	})
}

func TestCards(t *testing.T) {
	server := func(url, value string) string {
		return single(`"url": "`+url+`"`, `"variable": [{"key": "h", "value": "`+value+`"}]`)
	}
	for source, want := range map[string]string{
		server("{{h}}/a", "http://localhost:1/v1/"):                                            "baseUrl: http://localhost:1/v1\n",
		single(`"url": "{{Scheme}}://a"`, `"variable": [{"key": "Scheme", "value": "https"}]`): "baseUrl: https://a\n",
		server("{{h}}/a", "example.com"):                                                       "baseUrl: https://example.com\n",
		server("{{h}}/a", ""):                                                                  "baseUrl: ${CARD_SHOP_H}\n",
		server("{{h}}/a", "{{h}}"):                                                             "baseUrl: ${CARD_SHOP_H}\n",
		server("{{h}}/a", "/"):                                                                 "baseUrl: ${CARD_SHOP_BASE_URL}\n",
		server("{{h}}.example.com:{{port}}/a", "eu"):                                           "://eu.example.com:${CARD_SHOP_PORT}\n",
		server("{{team}}.example.com/a", ""):                                                   "baseUrl: https://${CARD_SHOP_TEAM}.example.com\n",
		`{"collection": ` + single(`"url": "a"`) + `}`:                                         "name: Shop",
		collection(`{"name": "订单", "request": "a/orders"}`):                                    "name: get_orders",
		collection(`{"name": "Ｌｉｓｔ", "request": "a"}`):                                         "name: list",
		collection(`{"request": "a", "response": [{"code": 404.0}]}`):                          "statusCode: 404",

		single(`"method": "DELETE", "url": "a/{{n}}"`, variables):                                                       `{name: "n", example: "3"}`,
		single(`"method": "PATCH", "url": "a", "body": ` + rawJSON(`{"a": null}`)):                                      "description: May be null.",
		single(`"url": "a", "header": [{"key": "Idempotency-Key", "value": "{{$guid}}"}]`):                              "idempotencyHeader: Idempotency-Key",
		posting(`{"mode": "graphql", "graphql": {"query": "{ me }"}}`):                                                  "readOnly: true",
		single(`"url": "a"`, `"protocolProfileBehavior": {"followRedirects": false}`):                                   "followRedirects: false",
		withAuth(`{"type": "awsv4", "awsv4": {"service": "s3"}}`):                                                       "region: us-east-1",
		withAuth(`{"type": "oauth2", "oauth2": {"authUrl": "https://a/b", "accessTokenUrl": "https://a/c"}}`):           "type: oauth2_login",
		withAuth(`{"type": "oauth2", "oauth2": {"grant_type": "client_credentials", "accessTokenUrl": "https://a/c"}}`): "tokenUrl: https://a/c",
	} {
		importtest.Says(t, importtest.Import(t, source, importer.Options{}), want)
	}
}

func TestFoldersAndNamesAreFilters(t *testing.T) {
	source := collection(`{"name": "Orders", "item": [{"name": "Old", "item": [{"name": "List", "request": "a/old"}]}, {"name": "Get order", "request": "a/one"}]},
		{"name": "List", "request": "a/all"}`)
	for _, c := range []struct{ include, exclude, want string }{
		{include: "orders", want: "list_old get_order"},
		{include: "Orders/Old,/all", want: "list_old list"},
		{include: "get_*", want: "get_order"},
		{include: "*", exclude: "old", want: "get_order list"},
	} {
		options := importer.Options{Include: strings.Split(c.include, ","), Exclude: strings.Fields(c.exclude)}
		var names []string
		for _, route := range importtest.Import(t, source, options).Cards[0].Config.Routes {
			names = append(names, route.Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestErrorsNameTheRequestAndTheCause(t *testing.T) {
	besideAGoodOne := func(item string) string {
		return collection(`{"request": "a"}, {"name": "Orders", "item": [` + item + `]}`)
	}
	for source, want := range map[string]string{
		collection(""):                                                    "has no requests",
		besideAGoodOne(`{"name": "t"}`):                                   `Orders/t: it has neither "request" nor "item"`,
		besideAGoodOne(`{"name": "t", "request": 7}`):                     `Orders/t: its "request" is not an object or a URL`,
		besideAGoodOne(`{"name": "t", "request": {"url": ["a"]}}`):        `Orders/t: its "url" is not`,
		besideAGoodOne(`{"request": {"url": "a", "header": {"a": "b"}}}`): `the request on line 1: its "header" is not a list`,
		single(`"method": "GET"`):                                         "t: it has no URL",
		posting(rawJSON(`{"a" 1}`)):                                       "t: its body cannot be read: at line 1, column 6",
		posting(`{"mode": "grpc"}`):                                       `t: its body has the mode "grpc"`,
		withAuth(`{"type": "hawk"}`):                                      `t: its auth is of the type "hawk"`,
		`{"name": "a", "order": [], "requests": []}`:                      "version 1",
		`{"name": "a", "values": []}`:                                     "a Postman environment",
	} {
		if _, err := importer.Import(t.Context(), []byte(source), importer.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestCredentialsAreNotWritten(t *testing.T) {
	const plain = `"variable": [{"key": "v", "value": "%s"}, {"key": "alias", "value": "{{v}}"}]`
	for _, source := range []string{
		single(`"url": "a/{{v}}"`, plain, `"auth": {"type": "bearer", "bearer": {"token": "{{alias}}"}}`),
		collection(`{"request": "a?x={{v}}"}, {"request": {"method": "HEAD", "url": "a?api_key={{v}}"}}`, plain),
		single(`"url": "a/{{v}}", "header": [{"key": "X-Api-Key", "value": "{{v}}", "disabled": true}]`, plain),
		single(`"url": "https://me:{{v}}@a"`, plain),
		single(`"url": "a/{{v}}"`, `"variable": [{"key": "v", "value": "%s", "type": "secret"}]`),
		single(`"url": "{{v}}"`, `"variable": [{"key": "v", "value": "https://hooks.slack.com/services/T1/B1/%s"}]`),
		single(`"url": "{{v}}/a"`, `"variable": [{"key": "v", "value": "https://me:%s@a/b?token=%s"}]`),
		single(`"url": {"host": "a", "path": "/:token", "variable": [{"key": "token", "value": "%s"}]}`),
		single(`"url": {"host": "a", "query": [{"key": "JSESSIONID", "value": "%s", "disabled": true}]}`),
		posting(rawJSON(`{"u": "https://a?token={{v}}"}`), plain),
		posting(`{"mode": "raw", "raw": "<password>{{v}}</password>"}`, plain),
		posting(`{"mode": "graphql", "graphql": {"query": "mutation { login(password: \"{{v}}\") }"}}`, plain),
		posting(`{"mode": "graphql", "graphql": {"query": "mutation { login(password: \"%s\") }"}}`),
		withAuth(`{"type": "oauth2", "oauth2": {"grant_type": "client_credentials", "accessTokenUrl": "https://a", "clientSecret": "%s"}}`),
		withAuth(`{"type": "awsv4", "awsv4": {"accessKey": "%s", "secretKey": "%s", "sessionToken": "%s"}}`),
		collection(`{"name": "a?token=%s", "request": {"url": "a", "description": "Call a?api_key=%s"}, "event": [{"script": {"exec": "a"}}]}`),
		collection(`{"request": "a", "response": [{"body": "{\"token\": \"%s\"}"}, {"body": "<token>%s</token>"}, {"body": "access_token=%s&a=b"}]}`),
	} {
		result := importtest.Import(t, strings.ReplaceAll(source, "%s", "s3cr3t"), importer.Options{})
		if written := string(result.YAML) + result.String(); strings.Contains(written, "s3cr3t") {
			t.Errorf("%s gave\n%s", source, written)
		}
	}
}

func TestACollectionCannotReachTheEnvironment(t *testing.T) {
	source := single(`"method": "POST", "url": "a/${PRIVATE}?a=${PRIVATE}{{x}}", "header": [{"key": "X-A", "value": "${PRIVATE}"}, {"key": "X-Token", "value": "{{HOME}}"}],
		"body": ` + rawJSON(`{"${PRIVATE}": "${file:card.yaml}{{x}}"}`))
	if got := importtest.NewAPI(t).Call(t, source, "", `{"x":"1"}`).String(); strings.Contains(got, "private") || strings.Contains(got, "baseUrl") {
		t.Errorf("sent\n%s", got)
	}
}

func TestTheLimitOnEntries(t *testing.T) {
	for count, isRefused := range map[int]bool{2000: false, 2001: true} {
		for _, request := range []string{`"url": "a?` + strings.Repeat("b&", count) + `"`, `"url": "a", "header": "` + strings.Repeat(`B: c\n`, count) + `"`} {
			_, err := importer.Import(t.Context(), []byte(single(request)), importer.Options{})
			if (err != nil) != isRefused || isRefused && !strings.Contains(err.Error(), "over 2000") {
				t.Errorf("%d in %.20s: got %v", count, request, err)
			}
		}
	}
}

func TestALargeSavedReplyIsNoMock(t *testing.T) {
	for size, want := range map[int]int{64 << 10: 1, 64<<10 + 1: 0} {
		result := importtest.Import(t, collection(`{"request": "a", "response": [{"body": "`+strings.Repeat("a", size)+`"}]}`), importer.Options{})
		if mocks := len(result.Cards[0].Config.Routes[0].Mocks); mocks != want || len(result.Notes) != 1-want {
			t.Errorf("%d bytes gave %d mocks and the notes %q", size, mocks, result.Notes)
		}
	}
}

func TestOAuth2KeepsItsFurtherFields(t *testing.T) {
	const client = `"grant_type": "client_credentials", "accessTokenUrl": "https://a/t", `
	const person = `"authUrl": "https://a/b", "accessTokenUrl": "https://a/t", `
	for settings, want := range map[string]string{
		client + `"audience": "shop"`:                           "params: {audience: shop}",
		client + `"resource": {"3f2a": "shop"}, "audience": {}`: "params: {resource: shop}",
		client + `"tokenRequestParams": [{"key": "a", "value": "b"}, {"key": "c", "value": "d", "enabled": false}]`:                                "params: {a: b}",
		client + `"tokenRequestParams": [{"key": "api_key", "value": "abc"}]`:                                                                      `params: {api_key: "${CARD_SHOP_API_KEY}"}`,
		person + `"scope": "a", "authRequestParams": [{"key": "state", "value": "x"}, {"key": "scope", "value": "b"}, {"key": "c", "value": "d"}]`: "scopes: [a, b]\n    params: {c: d}",
		person + `"authRequestParams": [{"key": "access_type", "value": "offline"}]`:                                                               "params: {access_type: offline}",
		person + `"tokenRequestParams": [{"key": "tenant", "value": "b"}]`:                                                                         "tenant is left out of its token request",
	} {
		source := withAuth(`{"type": "oauth2", "oauth2": {` + settings + `}}`)
		importtest.Says(t, importtest.Import(t, source, importer.Options{}), want)
	}
}
