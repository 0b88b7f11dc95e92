package request_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"
)

const (
	postForm   = "method: POST, contentType: application/x-www-form-urlencoded, "
	postedForm = "POST  | Content-Type: application/x-www-form-urlencoded | "
)

func TestWhenUnfilled(t *testing.T) {
	shared := func(choice string) string {
		return `queryParams: {q: "is:open {{v}}"}, headers: {X-A: "t=1;{{v}}"}, parameters: [{name: v, required: false, whenUnfilled: ` + choice + `}]`
	}
	const empty = "Error: v cannot be empty, as the request would then be sent without it"
	const null = "Error: v cannot be null, as the request would then be sent without it"
	runCases(t, []requestCase{
		{"omit", "", shared("omit"), `{}`, "GET "},
		{"empty", "", shared("empty"), `{"v":""}`, "GET ?q=is%3Aopen%20 | X-A: t=1;"},
		{"filled", "", shared("omit"), `{"v":"x"}`, "GET ?q=is%3Aopen%20x | X-A: t=1;x"},
		{"null in shared text", "", `queryParams: {q: "a {{v}}"}, parameters: [{name: v, nullable: true}]`, `{"v":null}`, null},
		{"null as a write's filter", "", `method: DELETE, parameters: [{name: v, in: query, nullable: true}]`, `{"v":null}`, null},
		{"a blank filter", "", `method: DELETE, parameters: [{name: v, in: query}]`, `{"v":""}`, empty},
		{"a blank in shared text", "", `method: DELETE, path: "/?q=id:{{v}}", parameters: [{name: v}]`, `{"v":""}`, empty},
		{"a list of blanks", "", `method: DELETE, parameters: [{name: v, in: query, type: array}]`, `{"v":["",null]}`, empty},
		{"a blank header", "", `method: DELETE, parameters: [{name: v, in: header}]`, `{"v":" "}`, empty},
		{"a blank cookie", "", `method: DELETE, parameters: [{name: v, in: cookie}]`, `{"v":""}`, empty},
		{"a blank in a read", "", `parameters: [{name: v, in: query}]`, `{"v":""}`, "GET ?v="},
		{"a required blank in a body", "", `method: POST, parameters: [{name: v}]`, `{"v":""}`, `POST  | {"v":""}`},
	})
}

func TestBlanksAndClearFields(t *testing.T) {
	const fields = `parameters: [{name: id, in: query, required: false}, {name: a, required: false}, {name: o, type: object, required: false},
		{name: n, type: integer, required: false, nullable: true}, {name: c, value: 1}]`
	const advice = `to empty a field, pass clear_fields: ["a"]`
	const note, refused = " | Note: Left out for being blank: a; " + advice + ".", "Error: a blank is left out (a), and nothing else was filled; " + advice + ", or else omit it"
	runCases(t, []requestCase{
		{"a blank is told", "", "method: PATCH, " + fields, `{"a":"","o":{"k":""}}`, `PATCH  | {"o":{"k":""},"c":1}` + note},
		{"only blanks", "", "method: POST, " + fields, `{"a":""}`, refused},
		{"an update with only its id", "", "method: PATCH, " + fields, `{"id":"7","a":""}`, refused},
		{"an action with only its id", "", "method: POST, " + fields, `{"id":"7","a":""}`, `POST ?id=7 | {"c":1}` + note},
		{"a read says nothing", "", "method: POST, readOnly: true, " + fields, `{"a":""}`, `POST  | {"c":1}`},
		{"a default beats a blank", "", `method: POST, parameters: [{name: a, defaultValue: d}]`, `{"a":""}`, `POST  | {"a":"d"}`},
		{"cleared", "", "method: PATCH, " + fields, `{"a":"","clear_fields":["a","n"]}`, `PATCH  | {"a":"","n":null,"c":1}`},
		{"cleared in a form", "", postForm + fields, `{"clear_fields":"[\"o\",\"n\"]"}`, postedForm + "o=&n=&c=1"},
		{"cleared in a template", "", `method: PUT, bodyTemplate: {u: {a: "{{a}}"}}, parameters: [{name: a, defaultValue: d}]`, `{"clear_fields":["a"]}`, `PUT  | {"u":{"a":""}}`},
		{"nothing to clear", "", "method: DELETE", `{"clear_fields":[]}`, "DELETE "},
		{"filled and cleared", "", "method: PATCH, " + fields, `{"a":"x","clear_fields":["a"]}`, "Error: a is both filled and in clear_fields; choose one"},
		{"only optionals in the body", "", "method: PATCH, " + fields, `{"clear_fields":["c","id"]}`,
			`Error: clear_fields cannot clear "c" (it takes: a, o, n); clear_fields cannot clear "id" (it takes: a, o, n)`},
		{"not a list", "", "method: PATCH, " + fields, `{"clear_fields":true}`, "Error: clear_fields must be an array of names, not true"},
		{"in a read's body", "", "method: POST, readOnly: true, " + fields, `{"clear_fields":["a"]}`, `POST  | {"a":"","c":1}`},
		{"not in another read", "", "", `{"clear_fields":[]}`, `Error: unknown argument "clear_fields" (accepted: none)`},
		{"null in a merge patch", "", `method: PATCH, contentType: application/merge-patch+json, parameters: [{name: a, required: false, nullable: true}]`, `{"a":null}`,
			`PATCH  | Content-Type: application/merge-patch+json | {"a":null}`},
	})
}

func TestConversionsAtEveryDepth(t *testing.T) {
	with := func(schema string) string {
		return `method: POST, parameters: [{name: v, type: any, schema: ` + schema + `}]`
	}
	const object = `{required: [r], properties: {r: {type: integer}, o: {type: string}, n: {type: string, nullable: true}, free: {}}}`
	const union = `{anyOf: [{type: integer}, {type: array, items: {type: boolean}}]}`
	runCases(t, []requestCase{
		{"members", "", with(`{items: ` + object + `}`), `{"v":[{"r":"3","o":42},{"r":8.0,"n":1,"o":""}]}`, `POST  | {"v":[{"r":3,"o":"42"},{"r":8,"n":"1","o":""}]}`},
		{"null", "", with(object), `{"v":{"r":1,"o":null,"n":null,"free":null,"x":null}}`, `POST  | {"v":{"r":1,"n":null,"free":null,"x":null}}`},
		{"a required null", "", with(object), `{"v":{"r":null}}`, "Error: v does not fit its schema: at '/r': got null, want integer"},
		{"what would lose something", "", with(object), `{"v":{"r":"3.5"}}`, "Error: v does not fit its schema: at '/r': got string, want integer"},
		{"a union", "", with(union), `{"v":"3"}`, `POST  | {"v":3}`},
		{"JSON text in a union", "", with(union), `{"v":"[\"true\", false]"}`, `POST  | {"v":[true,false]}`},
		{"a union without a type", "", `method: POST, parameters: [{name: v, schema: ` + union + `}]`, `{"v":[true]}`, `POST  | {"v":[true]}`},
		{"a union of strings", "", `method: POST, parameters: [{name: v, schema: {anyOf: [{maxLength: 1}, {type: string}]}}]`, `{"v":3}`, `POST  | {"v":"3"}`},
		{"what fits stays", "", with(`{oneOf: [{type: integer}, {type: string}]}`), `{"v":"3"}`, `POST  | {"v":"3"}`},
		{"other members and parts", "", with(`{allOf: [{additionalProperties: {enum: [1, true]}}]}`), `{"v":{"a":"1","b":"true"}}`, `POST  | {"v":{"a":1,"b":true}}`},
		{"a huge number as text", "", with(`{anyOf: [{type: number, minimum: 1}]}`), `{"v":"1e999999"}`, "Error: v does not fit its schema: got string, want number"},
	})
}

func TestArgumentsThatNoParameterDeclares(t *testing.T) {
	const card = `parameters: [{name: tenant}, {name: owner, key: owner_id, value: 7}, {name: f, key: "filter[name]", required: false}, {name: size, compute: "null"}]`
	const body = "method: POST, extraArguments: body, " + card
	var many []string
	for i := range 30 {
		many = append(many, fmt.Sprintf("{name: f%02d, in: query, required: false, listed: false}", i))
	}
	wide := "parameters: [{name: status, in: query, required: false}, " + strings.Join(many, ", ") + "]"
	cases := []requestCase{
		{"a client's own", "", body, `{"wait_for_previous":true}`, `POST  | {"tenant":"ac/me","owner_id":7}`},
		{"a client's own, declared", "", `parameters: [{name: wait_for_previous, in: query}]`, `{"wait_for_previous":"x"}`, "GET ?wait_for_previous=x"},
		{"in a body", "", body, `{"b":{"x": 1.10},"c":null,"filter[site]":""}`, `POST  | {"tenant":"ac/me","owner_id":7,"b":{"x":1.10},"c":null,"filter[site]":""}`},
		{"alone", "", "method: PUT, extraArguments: body", `{"b":1}`, `PUT  | {"b":1}`},
		{"beside a template", "", "method: PUT, extraArguments: body, bodyTemplate: {admin: false}", `{"b":1}`, `PUT  | {"admin":false,"b":1}`},
		{"over a template", "", "method: PUT, extraArguments: query, bodyTemplate: {admin: false}", `{"Admin":1}`, `Error: unknown argument "Admin" is too like a name that the request already has`},
		{"in a form", "", postForm + "extraArguments: body", `{"b":[1,2],"c":{"d":"&"}}`, postedForm + "b=1&b=2&c%5Bd%5D=%26"},
		{"in a query", "", "extraArguments: query, queryParams: {v: 1}", `{"b":[1,2],"c":null,"d":"","e&v":2}`, "GET ?v=1&b=1&b=2&e%26v=2"},
		{"over a key in the query", "auth: {type: api_key, apiKey: k, apiKeyName: k, apiKeyLocation: query}", "extraArguments: query", `{"k":1}`,
			`Error: unknown argument "k" is too like a name that the request already has`},
		{"a wire name", "", body, `{"filter[name]":1}`, `Error: unknown argument "filter[name]" is too like a name that the request already has (did you mean f?)`},
		{"another method", "", body, `{"_method":"DELETE"}`, `Error: "_method" cannot name an argument`},
		{"unlisted", "", wide, `{"f29":"x"}`, "GET ?f29=x"},
		{"the nearest of many", "", wide, `{"stats":1}`, `Error: unknown argument "stats" (nearest: status, f00, f01, f02, f03)`},
	}
	for _, name := range []string{"tenant", "TENANT", " tenant", "[tenant]", "tenant[]", "tenant.id", "owner", "ownerId", "owner.id", "owner id", "filter", "ſize"} {
		cases = append(cases, requestCase{name, "", body, fmt.Sprintf(`{%q:1}`, name), fmt.Sprintf("Error: unknown argument %q is too like a name that the request already has", name)})
	}
	runCases(t, cases)
}

func TestAWriteDoesNotSendTheRedactionMarker(t *testing.T) {
	const refused = "Error: v holds [redacted], which stands for a hidden credential and would overwrite it; leave that part out"
	runCases(t, []requestCase{
		{"in text", "", `method: PUT, parameters: [{name: v}]`, `{"v":"?t=[redacted]"}`, refused},
		{"deep in an object", "", `method: PUT, parameters: [{name: v, type: object}]`, `{"v":{"a":["?t=%5Bredacted%5D"]}}`, refused},
		{"escaped for JSON", "", `method: PUT, parameters: [{name: v, type: object}]`, `{"v":{"a":"\u005bredacted\u005d"}}`, refused},
		{"through a computed value", "", `method: PUT, parameters: [{name: v, in: none}, {name: c, compute: ".v | @base64"}]`, `{"v":"[redacted]"}`, refused},
		{"in a file", "", `method: PUT, parameters: [{name: v, type: file}]`, `{"v":"dD1bcmVkYWN0ZWRd"}`, refused},
		{"as an extra", "", `method: PUT, extraArguments: body`, `{"v":"[redacted]"}`, refused},
		{"a read may", "", `parameters: [{name: v, in: query}]`, `{"v":"[redacted]"}`, "GET ?v=%5Bredacted%5D"},
	})
}

func TestCompute(t *testing.T) {
	with := func(fields string) string {
		return `method: POST, parameters: [{name: text, in: none, required: false}, {name: c, ` + fields + `}]`
	}
	const needed = "Error: the computed value c is null for these arguments, and the request needs it"
	runCases(t, []requestCase{
		{"base64", "", with(`compute: ".text | @base64 # a comment"`), `{"text":"5–7"}`, `POST  | {"c":"NeKAkzc="}`},
		{"its own type", "", with(`compute: "[.text, 1]"`), `{"text":"a"}`, `POST  | {"c":["a",1]}`},
		{"converted", "", with(`type: string, compute: ".text | length"`), `{"text":"a"}`, `POST  | {"c":"1"}`},
		{"null is not encoded", "", with(`compute: ".text | @base64"`), `{}`, `POST  | {}`},
		{"no output", "", with(`compute: "empty", defaultValue: d`), `{}`, `POST  | {"c":"d"}`},
		{"null where it is required", "", with(`compute: .text, required: true`), `{}`, needed},
		{"null as a write's filter", "", with(`compute: .text, in: query`), `{}`, needed},
		{"null in a path", "", `path: "/{{c}}", ` + with(`compute: .text`), `{}`, needed},
		{"the call's clock", "", with(`compute: "now | floor | todate"`), `{}`, `POST  | {"c":"2030-01-02T02:04:05Z"}`},
		{"the model cannot set it", "", with(`compute: .text`), `{"c":"x"}`, `Error: unknown argument "c" (accepted: text)`},
		{"checked", "", with(`type: integer, compute: .text`), `{"text":"a"}`, `Error: the computed value c must be an integer, not "a"`},
	})
	if _, _, failure := render(mustCompile(t, "", with(`compute: ".text + 1"`)), `{"text":"a"}`); failure == nil || !strings.Contains(failure.Detail, "c cannot be worked out") {
		t.Errorf("a program that fails gives %v", failure)
	}
}

func TestArgumentsHoldNoCredential(t *testing.T) {
	plan := mustCompile(t, "", `method: POST, extraArguments: body, path: "/{{project_key}}/{{shop_key}}", parameters: [
		{name: n, type: integer}, {name: d, defaultValue: now, schema: {format: date-time}}, {name: u, required: false}, {name: z, nullable: true},
		{name: room, value: "${ROOM}"}, {name: a, value: "x${API_TOKEN}"}, {name: password, value: p}, {name: o, value: {k: "{{shop_key}}"}}, {name: c, compute: ".n + 1"}]`)
	_, bound, failure := render(plan, `{"n":"1","z":null,"more":[1, 2]}`)
	const want = `{"n":1,"d":"2030-01-02T02:04:05Z","z":null,"c":2,"more":[1,2],"project_key":"PLATFORM","room":"room 4711"}`
	if got := bound.Arguments(); failure != nil || string(got) != want {
		t.Errorf("got %s, %v", got, failure)
	}
}

const timeRoute = `method: POST, parameters: [{name: v, schema: {format: date-time}}]`

func TestRelativeTimes(t *testing.T) {
	cases := []requestCase{
		{"beside a date", "", `method: POST, parameters: [{name: v, schema: {anyOf: [{format: date}, {format: date-time}]}}]`, `{"v":"now"}`, `POST  | {"v":"2030-01-02T02:04:05Z"}`},
		{"among validValues", "", `method: POST, parameters: [{name: v, validValues: [now-1s], schema: {format: date-time}}]`, `{"v":"now-1s"}`, `POST  | {"v":"2030-01-02T02:04:04Z"}`},
		{"at any depth", "", `method: POST, parameters: [{name: v, type: array, schema: {items: {properties: {t: {anyOf: [{type: integer}, {type: string, format: date-time}]}}}}}]`,
			`{"v":[{"t":"now+1s","s":"now"}]}`, `POST  | {"v":[{"t":"2030-01-02T02:04:06Z","s":"now"}]}`},
	}
	for given, want := range map[string]string{
		"now": "2030-01-02T02:04:05Z", "Now + 2h": "2030-01-02T04:04:05Z", "now-1w": "2029-12-26T02:04:05Z", "now-1d30m": "2030-01-01T01:34:05Z",
		"2031-05-06T07:08:09+02:00": "2031-05-06T07:08:09+02:00", "nowhere": "nowhere",
	} {
		cases = append(cases, requestCase{given, "", timeRoute, fmt.Sprintf(`{"v":%q}`, given), fmt.Sprintf(`POST  | {"v":%q}`, want)})
	}
	for _, given := range []string{"now+", "now+2", "now-1M", "now+1.5h", "now+999999w", "now+99999999999999999999s"} {
		cases = append(cases, requestCase{given, "", timeRoute, fmt.Sprintf(`{"v":%q}`, given),
			fmt.Sprintf("Error: v has the time %q, which cannot be read; write one such as now+2h or now-7d (units s, m, h, d and w), or RFC 3339", given)})
	}
	runCases(t, cases)
}

func TestARelativeTimeIsItsDuration(t *testing.T) {
	plan := mustCompile(t, "", timeRoute)
	property.Check(t, func(t *rapid.T) {
		offset := time.Duration(rapid.IntRange(-1e8, 1e8).Draw(t, "seconds")) * time.Second
		written := strings.Replace("now+"+offset.String(), "+-", "-", 1)
		_, bound, failure := render(plan, fmt.Sprintf(`{"v":%q}`, written))
		if got := bound.Argument("v").Str; failure != nil || got != now.Add(offset).UTC().Format(time.RFC3339) {
			t.Fatalf("%s gave %s, %v", written, got, failure)
		}
	})
}

// A time is refused, sent as it is, or resolved to RFC 3339 in UTC.
func FuzzRelativeTime(f *testing.F) {
	for _, seed := range []string{"now", " Now + 2h", "now-1d12h+5s", "now+416000w", "now-2147483647w", "now+", "nowhere"} {
		f.Add(seed)
	}
	plan := mustCompile(f, "", timeRoute)
	f.Fuzz(func(t *testing.T, written string) {
		quoted, err := jsontext.AppendQuote(nil, written)
		if err != nil {
			t.Skip("no JSON string holds it")
		}
		_, bound, failure := render(plan, `{"v":`+string(quoted)+"}")
		if failure != nil {
			return
		}
		got := bound.Argument("v").Str
		if got == written {
			return
		}
		resolved, err := time.Parse(time.RFC3339, got)
		isRelative := strings.HasPrefix(strings.ToLower(strings.TrimSpace(written)), "now")
		if err != nil || resolved.Location() != time.UTC || !isRelative {
			t.Errorf("%q gave %q, %v", written, got, err)
		}
	})
}

func FuzzBind(f *testing.F) {
	f.Add(`{"t":"now-1d+2h","o":{"n":"3","l":["now",null]},"x.y[":1,"clear_fields":["t"]}`)
	plan := mustCompile(f, "", `method: POST, extraArguments: body, parameters: [{name: t, required: false, schema: {format: date-time}},
		{name: o, type: object, required: false, schema: {properties: {n: {type: integer}, l: {items: {format: date-time}}}}}]`)
	f.Fuzz(func(t *testing.T, arguments string) {
		if req, _, failure := render(plan, arguments); failure == nil && !jsontext.Value(req.Body).IsValid() {
			t.Errorf("the body is %s", req.Body)
		}
	})
}
