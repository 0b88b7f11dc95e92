package request_test

import (
	"strings"
	"testing"
)

func TestArguments(t *testing.T) {
	const typed = `method: POST, parameters: [{name: n, type: number}, {name: i, type: integer}, {name: f, type: boolean}, {name: s}, {name: a, type: array}, {name: o, type: object}]`
	const optional = `parameters: [{name: n, type: number, required: false}, {name: s, required: false}, {name: e, validValues: [x], required: false}, {name: z, required: false}]`
	const defaults = `parameters: [{name: limit, in: query, type: integer, defaultValue: "20"}, {name: size, defaultValue: 007}]`
	runCases(t, []requestCase{
		{"lossless conversions", "", typed, `{"n":"1.10","i":8.0e1,"f":"True","s":42,"a":"[1, 2]","o":"{\"k\": 1}"}`, `POST  | {"n":1.10,"i":80,"f":true,"s":"42","a":[1,2],"o":{"k":1}}`},
		{"every problem at once", "", typed, `{"n":"many","i":8.5,"f":1,"s":{},"a":null,"colour":1}`,
			`Error: n must be a number, not "many"; i must be an integer, not 8.5; f must be true or false, not 1; s must be a string, not {}; a is required; o is required; unknown argument "colour" (accepted: n, i, f, s, a, o)`},
		{"a huge integer is not written out", "", `path: "/{{i}}", parameters: [{name: i, type: integer}]`, `{"i":1e999999999}`, "Error: i must be an integer, not 1e999999999"},
		{"a key given twice", "", `path: "/{{i}}", parameters: [{name: i}]`, `{"i":"1","i":"2"}`, `Error: the arguments are not valid JSON: duplicate object member name "i"`},
		{"not an object", "", "", `[1]`, "Error: the arguments must be a JSON object, not [1]"},
		{"blanks in a query", "", `queryParams: {n: "{{n}}", s: "{{s}}", e: "{{e}}", z: "{{z}}"}, ` + optional, `{"n":0,"s":"","e":"","z":null}`, "GET ?n=0"},
		{"defaults", "", "method: PUT, " + defaults, ``, `PUT ?limit=20 | {"size":"007"}`},
		{"no default in a PATCH body", "", "method: PATCH, " + defaults, `{}`, "PATCH ?limit=20 | {}"},
		{"valid numbers", "", `parameters: [{name: n, in: query, type: number, validValues: ["1", 2.5]}]`, `{"n":2.50}`, "GET ?n=2.50"},
		{"valid items", "", `parameters: [{name: a, in: query, type: array, validValues: [x, y]}]`, `{"a":["x","z"]}`, `Error: a must be one of x, y, not ["x","z"]`},
		{"a schema", "", `method: POST, parameters: [{name: a, type: array, schema: {items: {properties: {qty: {minimum: 1}}}}}]`, `{"a":[{"qty":0}]}`,
			"Error: a does not fit its schema: at '/0/qty': minimum: got 0, want 1"},
		{"nullable in a schema", "", `method: POST, parameters: [{name: a, type: array, schema: {items: {type: string, enum: [1], nullable: true}}}]`, `{"a":["1",null]}`, `POST  | {"a":["1",null]}`},
		{"an enum of a string", "", `parameters: [{name: a, in: query, schema: {enum: [1, 2]}}]`, `{"a":1}`, "GET ?a=1"},
		{"a number too large to check", "", `method: POST, parameters: [{name: n, type: number, schema: {minimum: 1}}]`, `{"n":1e999999}`, "Error: n holds a number that is too large or too small to check"},
		{"a number too long to check", "", `method: POST, parameters: [{name: n, type: number, schema: {minimum: 1}}]`, `{"n":` + strings.Repeat("9", 1001) + `}`,
			"Error: n holds a number that is too large or too small to check"},
		{"arguments are never expanded", "", `method: POST, parameters: [{name: a}, {name: b}]`, `{"a":"{{b}}","b":"${API_TOKEN}"}`, `POST  | {"a":"{{b}}","b":"${API_TOKEN}"}`},
		{"a variable takes its parameter", "", `path: "/{{tenant}}", parameters: [{name: tenant}]`, `{"tenant":"x"}`, `Error: unknown argument "tenant" (accepted: none)`},
		{"a missing variable, even for an optional", "", `parameters: [{name: absent, in: query, required: false}]`, `{}`, "Error: variable absent has no value for this caller, and the model cannot supply it"},
		{"constants", "", `method: POST, parameters: [{name: a, value: 5}, {name: b, type: string, value: 1.10}, {name: c, type: integer, value: "${N}"}, {name: d, value: {t: "{{tenant}}"}}]`, `{}`,
			`POST  | {"a":5,"b":"1.10","c":5,"d":{"t":"ac/me"}}`},
	})
}

func TestURL(t *testing.T) {
	const one = `, parameters: [{name: v}]`
	in := func(where, fields string) string { return `parameters: [{name: v, in: ` + where + `, ` + fields + `}]` }
	runCases(t, []requestCase{
		{"one segment", "baseUrl: 'https://api.test/v1/'", `path: "o/{{ v }}/é x"` + one, `{"v":"a/b?c#d é%2F"}`, "GET /v1/o/a%2Fb%3Fc%23d%20%C3%A9%252F/%C3%A9%20x"},
		{"typed escapes stay", "", `path: "/a%2Fb/100%/x:y/"`, ``, "GET /a%2Fb/100%25/x:y/"},
		{"no path keeps the base's slash", "baseUrl: 'https://api.test/hook/'", ``, ``, "GET /hook/"},
		{"empty segment", "", `path: "/o/{{v}}"` + one, `{"v":""}`, "Error: v cannot be empty, as it is part of the path"},
		{"dot segment", "", `path: "/o/{{v}}/x"` + one, `{"v":".."}`, `Error: v cannot make a path segment "." or ".."`},
		{"dot segment with the card's dot", "", `path: "/o/.{{v}}"` + one, `{"v":"."}`, `Error: v cannot make a path segment "." or ".."`},
		{"dots within a segment", "", `path: "/o/{{v}}.json"` + one, `{"v":".."}`, "GET /o/...json"},
		{"kept slashes", "", `path: "/f/{v}", ` + in("path", "keepSlashes: true"), `{"v":"docs/a b.md"}`, "GET /f/docs/a%20b.md"},
		{"kept slashes do not climb", "", `path: "/f/{v}", ` + in("path", "keepSlashes: true"), `{"v":"a/../../b"}`, `Error: v cannot make a path segment "." or ".."`},
		{"queries combine", "baseUrl: 'https://api.test/v1?version=2'", `path: "/s?flag&q={{v}}&x=a b", queryParams: {"$top": 5, l: [1, "a&b"]}` + one, `{"v":"a&b=c+d e"}`,
			"GET /v1/s?version=2&flag&q=a%26b%3Dc%2Bd%20e&x=a%20b&%24top=5&l=1&l=a%26b"},
		{"references", "", `path: "/${ROOM}?k=${API_TOKEN}&d=${UNSET:-x}&e=$${X}"`, ``, "GET /room%204711?k=tok%2Fen%2B123456&d=x&e=$%7BX%7D"},
		{"a whole URL from a reference", "baseUrl: '${HOOK_URL}'", ``, ``, "GET https://hooks.test/services/T1/abcdefgh?sig=s%2Bx&v=1"},
		{"a whole path from a reference", "", `path: "${UNSET:-/hook?code=a%2Fb}"`, ``, "GET /hook?code=a%2Fb"},
		{"an unset reference", "", `path: "/${UNSET}"`, ``, "Error: ${UNSET} is not set; set it in the environment or with --env-file, and restart, since the env file is read only at start-up"},
		{"repeat", "", in("query", "type: array"), `{"v":["x","y z"]}`, "GET ?v=x&v=y%20z"},
		{"an empty list", "", in("query", "type: array"), `{"v":[]}`, "GET "},
		{"comma", "", in("query", "type: array, style: comma"), `{"v":["a,b",2]}`, "GET ?v=a%2Cb,2"},
		{"space", "", in("query", "type: array, style: space"), `{"v":[1,2]}`, "GET ?v=1%202"},
		{"pipe", "", in("query", "type: object, style: pipe"), `{"v":{"a":1}}`, "GET ?v=a%7C1"},
		{"brackets", "", in("query", "type: array, style: brackets"), `{"v":[1,2]}`, "GET ?v%5B%5D=1&v%5B%5D=2"},
		{"deep object", "", in("query", "type: object"), `{"v":{"a":[{"b":1}]}}`, "GET ?v%5Ba%5D%5B0%5D%5Bb%5D=1"},
		{"json", "", in("query", "type: object, style: json"), `{"v":{"a": 1}}`, "GET ?v=%7B%22a%22%3A1%7D"},
		{"a spread object", "", in("query", "type: object, style: repeat"), `{"v":{"a":1,"b":[2,3]}}`, "GET ?a=1&b=2&b=3"},
		{"a spread object cannot replace an entry", "", `queryParams: {tenant: "{{tenant}}"}, ` + in("query", "type: object, style: repeat"), `{"v":{"tenant":"other"}}`,
			`Error: v cannot use the name "tenant", which the request already has`},
		{"an object cannot replace a member", "", `queryParams: {"v[tenant]": "{{tenant}}"}, ` + in("query", "type: object"), `{"v":{"a":1,"tenant":["other"]}}`,
			`Error: v cannot use the name "v[tenant][0]", which the request already has`},
		{"a write keeps its filter", "", "method: DELETE, " + in("query", "type: array"), `{"v":[]}`, "Error: v cannot be empty, as the request would then be sent without it"},
		{"names that dwarf the value", "", in("query", "type: object"), `{"v":{"` + strings.Repeat("k", 9000) + `":[` + strings.Repeat("1,", 9000) + `1]}}`,
			"Error: v is too large or too deep to be written as names and values"},
		{"a literal reference in a path", "", `path: "/$${B}"`, ``, "GET /$%7BB%7D"},
		{"a list in a path", "", `path: "/{v}", ` + in("path", "type: array"), `{"v":[1,"a b"]}`, "GET /1,a%20b"},
		{"label", "", `path: "/x{v}", ` + in("path", "type: array, style: label, explode: true"), `{"v":[1,2]}`, "GET /x.1.2"},
		{"matrix", "", `path: "/x{v}", ` + in("path", "type: array, style: matrix, explode: true"), `{"v":[1,2]}`, "GET /x;v=1;v=2"},
	})
}

func TestQuotes(t *testing.T) {
	filter := func(text, escape string) string {
		return `queryParams: {q: "` + text + `"}, parameters: [{name: v, escape: "` + escape + `"}]`
	}
	const refused = "Error: v stands between quotes in a filter, so it cannot hold ' or a backslash"
	runCases(t, []requestCase{
		{"a quote", "", filter("n eq '{{v}}'", ""), `{"v":"O'B"}`, refused},
		{"a backslash", "", filter("n like '%{{v}}%'", ""), `{"v":"a\\"}`, refused},
		{"after an apostrophe", "", filter("it's '{{v}}'", ""), `{"v":"O'B"}`, refused},
		{"percent-encoded quotes", "", `path: "/People(%27{{v}}%27)", parameters: [{name: v}]`, `{"v":"O'B"}`, refused},
		{"the other quote", "", filter("'{{v}}'", ""), `{"v":"\""}`, "GET ?q=%27%22%27"},
		{"outside quotes", "", filter("'a' and {{v}} or 'b'", ""), `{"v":"'"}`, "GET ?q=%27a%27%20and%20%27%20or%20%27b%27"},
		{"double", "", filter("'{{v}}'", "double"), `{"v":"O'B"}`, "GET ?q=%27O%27%27B%27"},
		{"backslash", "", filter("'{{v}}'", "backslash"), `{"v":"'\\"}`, "GET ?q=%27%5C%27%5C%5C%27"},
		{"in a body", "", `method: POST, bodyTemplate: {q: "n = '{{v}}'", p: "{{v}}"}, parameters: [{name: v, escape: double}]`, `{"v":"O'B"}`, `POST  | {"q":"n = 'O''B'","p":"O'B"}`},
	})
}

func TestHeaders(t *testing.T) {
	runCases(t, []requestCase{
		{"layers", `defaultHeaders: {X-A: card, X-B: card, Content-Type: text/xml}, auth: {type: bearer, token: t}`,
			`headers: {x-b: 2, authorization: no, X-H: "{{h}}"}, parameters: [{name: h, required: false}]`, ``, "GET  | Authorization: Bearer t | X-A: card | X-B: 2"},
		{"an unfilled parameter leaves the card's", `defaultHeaders: {X-A: card}`, `parameters: [{name: a, in: header, key: X-A, required: false}]`, ``, "GET  | X-A: card"},
		{"a line break", "", `parameters: [{name: h, in: header}]`, `{"h":"a\r\nX: 1"}`, "Error: h goes into a header, so it cannot hold a line break or control character"},
		{"a line break in a reference", "", `headers: {X-A: "${BROKEN}"}`, ``, "Error: ${BROKEN} holds a line break or control character, which a header cannot; remove it from the value"},
		{"a list", "", `parameters: [{name: h, in: header, type: array}]`, `{"h":[1,"b"]}`, "GET  | H: 1,b"},
		{"cookies", "", `headers: {Cookie: "a=1; l={{l}}"}, parameters: [{name: c, in: cookie}, {name: l}]`, `{"c":"x; y=é","l":";z"}`, "GET  | Cookie: a=1; l=%3Bz; c=x%3B%20y=%C3%A9"},
		{"a secret parameter", "", `parameters: [{name: X-K, in: header, secret: "${file:key.txt}"}]`, ``, "GET  | X-K: from-a-file"},
		{"a token pasted with its scheme", `auth: {type: bearer, token: Bearer t}`, ``, ``, "GET  | Authorization: Bearer t"},
		{"an optional credential", `auth: {type: bearer, token: "${UNSET:-}"}`, ``, ``, "GET "},
		{"an optional credential in a header", "", `headers: {Authorization: "Bearer ${UNSET:-}"}`, ``, "GET "},
		{"a key in the query", `auth: {type: api_key, apiKey: k+2, apiKeyName: k, apiKeyLocation: query}`, ``, ``, "GET ?k=k%2B2"},
		{"a key in a header", `auth: {type: api_key, apiKey: k, apiKeyName: X-K}`, ``, ``, "GET  | X-K: k"},
		{"a custom header", `auth: {type: custom_header, customHeaderName: X-K, customHeaderValue: "Token {{crm}}"}`, ``, ``, "GET  | X-K: Token crm-secret-1"},
		{"basic", `auth: {type: basic, username: a, password: "sé:"}`, ``, ``, "GET  | Authorization: Basic YTpzw6k6"},
		{"basic from a variable", `auth: {type: basic, username: a, password: "{{crm}}"}`, ``, ``, "GET  | Authorization: Basic YTpjcm0tc2VjcmV0LTE="},
	})
}

func TestJSONBodies(t *testing.T) {
	const u = `, parameters: [{name: u, required: false}]`
	const sparse = `bodyTemplate: '{"u": {{u}}, "o": {"in": {"u": "{{u}}"}}, "l": [{"u": {{u}} }], "slots": [{{u}}, 1], "none": []}'` + u
	const leftOut, nulls = `{"slots":[null,1],"none":[]}`, `{"u":null,"o":{"in":{"u":null}},"l":[{"u":null}],"slots":[null,1],"none":[]}`
	runCases(t, []requestCase{
		{"the quoting rule", "", `method: POST, bodyTemplate: '["{{s}}", {{s}}, "<{{s}}|{{a}}>", {{n}}, "{{n}}", "{{f}}", "{{a}}", ${N}, "${N}", ${ROOM}]',
			parameters: [{name: s}, {name: n, type: number}, {name: f, type: boolean}, {name: a, type: array}]`, `{"s":"\",\n","n":19.90,"f":true,"a":["x"]}`,
			`POST  | ["\",\n","\",\n","<\",\n|[\"x\"]>",19.90,"19.90",true,["x"],5,"5","room 4711"]`},
		{"a mapping", "", `method: POST, bodyTemplate: {o: {n: "{{n}}", t: "#{{n}}"}, zip: 01234}, parameters: [{name: n, type: number}]`, `{"n":3}`, `POST  | {"o":{"n":3,"t":"#3"},"zip":"01234"}`},
		{"POST text sends null", "", "method: POST, " + sparse, ``, "POST  | " + nulls},
		{"PUT leaves out", "", "method: PUT, " + sparse, ``, "PUT  | " + leftOut},
		{"omitUnfilled true", "", "method: POST, omitUnfilled: true, " + sparse, ``, "POST  | " + leftOut},
		{"omitUnfilled false", "", "method: PUT, omitUnfilled: false, " + sparse, ``, "PUT  | " + nulls},
		{"nullable", "", `method: PATCH, parameters: [{name: a, required: false}, {name: b, required: false, nullable: true}]`, `{"a":null,"b":null}`, `PATCH  | {"b":null}`},
		{"the rest is the body", "", `method: POST, path: "/{{a}}/{{b}}", parameters: [{name: a}, {name: b, in: body}, {name: c, key: "c d"}, {name: ok, in: none}]`,
			`{"a":"1","b":"2","c":"3","ok":"y"}`, `POST /1/2 | {"b":"2","c d":"3"}`},
		{"a whole body", "", `method: DELETE, allowBody: true, bodyTemplate: "{{ids}}", parameters: [{name: ids, type: array}]`, `{"ids":[1]}`, "DELETE  | [1]"},
		{"an unfilled whole body", "", `method: POST, bodyTemplate: "{{u}}"` + u, ``, "POST "},
		{"no body", "", `method: POST, bodyTemplate: ""`, ``, "POST "},
		{"a chosen key", "", `method: PUT, bodyTemplate: {admin: false, "{{u}}": 1}` + u, `{"u":"x"}`, `PUT  | {"admin":false,"x":1}`},
		{"a chosen key cannot replace a member", "", `method: PUT, bodyTemplate: {admin: false, "{{u}}": 1}` + u, `{"u":"admin"}`, `Error: u cannot use the name "admin", which the request already has`},
	})
}

func TestOtherBodies(t *testing.T) {
	const form, sentForm = "method: POST, contentType: application/x-www-form-urlencoded, ", "POST  | Content-Type: application/x-www-form-urlencoded | "
	const xml, sentXML = "method: POST, headers: {content-type: text/xml}, parameters: [{name: s}], ", "POST  | Content-Type: text/xml | "
	runCases(t, []requestCase{
		{"a form of parameters", "", form + `parameters: [{name: to}, {name: m, type: array}, {name: u, required: false}]`, `{"to":"+1 &","m":[{"k":"v"}]}`, sentForm + "to=%2B1%20%26&m%5B0%5D%5Bk%5D=v"},
		{"a form as text", "", form + `bodyTemplate: "to={{to}}&u={{u}}&v=1", parameters: [{name: to}, {name: u, required: false}]`, `{"to":"a&v=2"}`, sentForm + "to=a%26v%3D2&v=1"},
		{"a form as a mapping", "", form + `bodyTemplate: {a: {b: "{{to}}"}, l: [1, 2]}, parameters: [{name: to}]`, `{"to":"x"}`, sentForm + "a%5Bb%5D=x&l=1&l=2"},
		{"an object as the form", "", form + `bodyTemplate: "{{o}}", parameters: [{name: o, type: object}]`, `{"o":{"a":1,"b":{"c":2}}}`, sentForm + "a=1&b%5Bc%5D=2"},
		{"a gap in a form's text", "", form + `bodyTemplate: {t: "a {{u}}"}, parameters: [{name: u, required: false}]`, ``, sentForm + "t=a%20"},
		{"a content type as a parameter", "", `method: POST, parameters: [{name: Content-Type, in: header, value: application/x-www-form-urlencoded}, {name: a}]`, `{"a":"1"}`, sentForm + "a=1"},
		{"a slot after the media type", "", `method: POST, contentType: "application/json; t={{tenant}}", bodyTemplate: '["{{s}}"]', parameters: [{name: s}]`, `{"s":"\""}`,
			`POST  | Content-Type: application/json; t=ac/me | ["\""]`},
		{"JSON lines", "", `method: POST, contentType: application/x-ndjson, bodyTemplate: "{\"id\": {{s}} }\n{{o}}", parameters: [{name: s}, {name: o, type: object}]`, `{"s":"a\n","o":{"b":
1}}`,
			`POST  | Content-Type: application/x-ndjson | {"id":"a\n"} | {"b":1}`},
		{"XML", "", xml + `bodyTemplate: "<a b='{{s}}'>{{s}}</a>"`, `{"s":"<'&"}`, sentXML + "<a b='&lt;&#39;&amp;'>&lt;&#39;&amp;</a>"},
		{"CDATA", "", xml + `bodyTemplate: "<a><![CDATA[{{s}}]]></a>"`, `{"s":"]]>"}`, sentXML + "<a><![CDATA[]]>]]&gt;<![CDATA[]]></a>"},
		{"what XML cannot carry", "", xml + `bodyTemplate: "<a>{{s}}</a>"`, `{"s":"\u0001"}`, "Error: s holds a control character, which XML cannot carry"},
		{"text", "", `method: PUT, contentType: text/plain, bodyTemplate: "Hi {{s}}", parameters: [{name: s}]`, `{"s":"<\"&"}`, `PUT  | Content-Type: text/plain | Hi <"&`},
		{"a file as the body", "", `method: PUT, parameters: [{name: f, type: file, mediaType: image/png}]`, `{"f":"data:image/png;base64,aGk="}`, "PUT  | Content-Type: image/png | hi"},
		{"a file is never a path", "", `method: PUT, parameters: [{name: f, type: file}]`, `{"f":"./secret.txt"}`, "Error: f must be the file's content in base64"},
	})
}
