package importer_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/internal/importer"
	"github.com/hookcard/hookcard/internal/importer/importtest"
)

func TestRequests(t *testing.T) {
	file := func(name string) string {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	shop, forge, docs := file("shop.openapi.yaml"), file("forge.swagger.json"), file("docs.curl.sh")
	api := importtest.NewAPI(t)
	for _, c := range []struct {
		source, tool, arguments string
		want                    []string // whole lines
	}{
		{shop, "list_order_ids", `{}`, []string{"GET /v/orders", "Authorization: Bearer token"}},
		{
			shop, "list_order_ids", `{"query_top":5,"status":["open","paid"],"tag":["a","b"],"created":{"after":1},"page":{"size":2},"where":{"a":1},"region":"eu"}`,
			[]string{"GET /v/orders?%24top=5&status=open,paid&tag%5B%5D=a&tag%5B%5D=b&created%5Bafter%5D=1&size=2&where=%7B%22a%22%3A1%7D", "Cookie: region=eu"},
		},
		{shop, "list_order_ids", `{"created":5}`, []string{"GET /v/orders?created=5"}},
		{shop, "create_order", `{"lines":[{"sku":"a","size":null}],"speed":null}`, []string{`body: {"lines":[{"sku":"a","size":null}],"speed":null}`}},
		{shop, "patch_orders_by_id", `{"id":1,"body_id":"x"}`, []string{"PATCH /v/orders/1", "Content-Type: application/merge-patch+json", `body: {"id":"x"}`}},
		{shop, "create_order_2", `{"id":"1","body":["a"]}`, []string{"DELETE /v/orders/1", `body: ["a"]`}},
		{shop, "cancel", `{"id":"1"}`, []string{"Accept: */*", "body: "}},
		{shop, "put_file", `{"filepath":"a/b c","body":"aGk="}`, []string{"PUT /v/files/a/b%20c", "body: hi"}},
		{shop, "upload", `{"filepath":"a","photo":"aGk=","photo_filename":"p.png","extras":["eA=="]}`, []string{
			`Content-Disposition: form-data; name="photo"; filename="p.png"`, "Content-Type: image/png", "hi", `Content-Disposition: form-data; name="extras"; filename="extras"`, "x",
		}},
		{shop, "map", `{"point":{"x":1,"y":2},"colours":["r","g"]}`, []string{"GET /v/map/;x=1;y=2/.r,g"}},
		{forge, "", `{"owner":"me","labels":["a","b"],"ids":[1,2],"sort":["new","old"]}`, []string{
			"GET /v/repos/me/issues?labels=a,b&ids=1&ids=2&sort=new%7Cold", "Authorization: token token",
		}},
		{forge, "call_tool_2", `{"title":"t"}`, []string{"POST /v/issues?action=create", `body: {"title":"t"}`}},
		{docs, "post_v1_charges_by_charge_id_refunds", `{"charge_id":"c","amount":1,"metadata_order":"o","expand":["a"],"reason":"r&"}`, []string{
			"Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("api-key:")), "body: amount=1&metadata%5Border%5D=o&expand%5B%5D=a&reason=r%26",
		}},
		{docs, "post_v1_chat", `{"model":"m","role":"r","messages_2":{}}`, []string{
			"Authorization: Bearer llm-token", `body: {"model":"m","max_tokens":7,"messages":[{"role":"r","content":"rules"},{}]}`,
		}},
		{docs, "post_services_t000_b000", `{"text":"t"}`, []string{"POST /v/services/T000/B000/token-2"}},
		{file("browser.curl.sh"), "", `{"filter_state":"s","n":[1],"title":"t","price":1.10,"tags":[],"owner":null}`, []string{
			"PATCH /v/api/items?raw&filter%5Bstate%5D=s&n=1", "Cookie: cookie", `body: {"title":"t","price":1.10,"tags":[],"owner":null,"password":"password"}`,
		}},
		{file("agent.elevenlabs.json"), "book_table", `{"place":"p","guests":2,"name":"n"}`, []string{
			"POST /v/places/p/7?source=voice&api_key=api-key&lang=en", "X-Caller: 7", `body: {"guests":2,"customer":{"name":"n","id":7}}`,
		}},
		{file("agent.elevenlabs.json"), "leave_note", `{"text":"t"}`, []string{"X-Note: ${HOME}", "body: text=t&priority=2&user_id=7"}},
		{"curl ^\"https://example.com/a?x=1^&y=2^\" ^\r\n  -H ^\"x-price: ^$5^\" ^\r\n  --data-raw ^\"^{^\\^\"a^\\^\":1^}^\"", "", `{"x":1,"y":2,"a":3}`, []string{
			"POST /v/a?x=1&y=2", "X-Price: $5", `body: {"a":3}`,
		}},
		{"```sh\ncurl.exe example.com/a `\n  -X DELETE\n```", "", `{}`, []string{"DELETE /v/a"}},
		{"curl example.com/users/:id/'<team>' \\  \n> -X delete -d why=x", "", `{"id":"1","team":"t","why":"y"}`, []string{"DELETE /v/users/1/t", "body: why=y"}},
		{"curl example.com -H 'Content-Type: text/xml' -d '<a>1</a>'", "", `{"body":"<b>&amp;</b>"}`, []string{"body: <b>&amp;</b>"}},
		{"curl example.com -H 'Content-Type: text/xml' -d '<a><password>x</password></a>'", "", `{}`, []string{"body: <a><password>password</password></a>"}},
		{"curl\u00a0-X\u00a0PUT\u00a0example.com/a", "", `{}`, []string{"PUT /v/a"}},
		{"curl example.com --json '\n{\"index\": {}}\n{\"a\": 1}\n'", "", `{"body":"{}\n{\"b\":2}\n"}`, []string{"Content-Type: application/x-ndjson", "body: {}", `{"b":2}`}},
		{`curl example.com -d 'j={"a":"b","token":"x"}'`, "", `{}`, []string{"body: j=%7B%22a%22%3A%22b%22%2C%22token%22%3A%22token%22%7D"}},
		{`curl example.com --json '{"password":1234,"pass":1}'`, "", `{"pass":2}`, []string{`body: {"password":"password","pass":2}`}},
		{`curl example.com --json '{"u":"https://a.example.com/?page_token=1&key=a"}'`, "", `{"u":"x"}`, []string{`body: {"u":"x"}`}},
		{"curl example.com/OWNER/ISSUE_ID/USD", "", `{"OWNER":"o","ISSUE_ID":"1"}`, []string{"GET /v/o/1/USD"}},
		{"curl example.com --json @order.json", "", `{"body":[1]}`, []string{"body: [1]"}},
		{"curl example.com/a -T photo.png -H 'Content-Type: image/png'", "", `{"body":"aGk="}`, []string{"PUT /v/a", "Content-Type: image/png", "body: hi"}},
		{
			`curl example.com -H 'content-type: multipart/form-data; boundary=x' --data-raw $'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n--x--\r\n'`,
			"", `{"a":2}`, []string{`Content-Disposition: form-data; name="a"`, "2"},
		},
	} {
		t.Run(c.tool, func(t *testing.T) {
			api.Call(t, c.source, c.tool, c.arguments).HasLines(t, c.want...)
		})
	}
}

func TestAResponseFilterHidesTheRest(t *testing.T) {
	const tool = `{"name": "t", "api_schema": {"url": "https://example.com", "response_filter": {"mode": "allow", "filters": ["booking.id", "booking.id.0"]}}}`
	if answer := importtest.NewAPI(t).Call(t, tool, "t", "{}").Answer; !strings.Contains(answer, `"booking.id": 5`) || strings.Contains(answer, "cost") {
		t.Errorf("got %s", answer)
	}
}

func TestATimeoutThatIsNoNumberIsTold(t *testing.T) {
	const tool = `{"type": "Webhook", "name": "t", "response_timeout_secs": "n/a", "api_schema": {"url": "https://example.com"}}`
	if summary := importtest.Import(t, tool, importer.Options{}).String(); !strings.Contains(summary, `"n/a"`) {
		t.Errorf("got %s", summary)
	}
}

func TestSourcesCannotReachTheEnvironment(t *testing.T) {
	const bait = "${PRIVATE}{{x}}${file:card.yaml}"
	recorder := importtest.NewAPI(t)
	for _, source := range []string{
		api(`'/a/BAIT?BAIT=BAIT': {post: {summary: 'BAIT', security: [{a: [], b: []}], requestBody: {content: {application/json: {schema: {properties: {'BAIT': {default: 'BAIT'}}}}}},
			responses: {200: {content: {'BAIT/json': {}}}}}}`,
			`components: {securitySchemes: {a: {type: apiKey, in: header, name: PRIVATE}, b: {type: http, scheme: bearer}}}`),
		`curl 'example.com/${PRIVATE}?BAIT' -H 'X-A: BAIT' -b 'BAIT' --json '{"a": {"BAIT": "'$MINE' BAIT"}}'`,
		`curl example.com -H 'Content-Type: text/plain' -d "$MINE"' BAIT'`,
		`{"name": "t", "api_schema": {"url": "https://example.com/${PRIVATE}?a=${PRIVATE}", "method": "POST", "request_headers": {"X-A": "${PRIVATE}", "X-Key": "{{PRIVATE}}"},
			"request_body_schema": {"properties": {"a": {"constant_value": "${PRIVATE}"}}}}}`,
	} {
		got := recorder.Call(t, strings.ReplaceAll(source, "BAIT", bait), "", "{}")
		if text := strings.ReplaceAll(got.String(), "private-secret", ""); strings.Contains(text, "private") || strings.Contains(text, "baseUrl") {
			t.Errorf("%s sent\n%s", source, got)
		}
	}
}

func TestCredentialsAreNotWritten(t *testing.T) {
	const secret = "s3cr3tS3CR3Ts3cr3tS3CR3T"
	for _, source := range []string{
		"curl https://me:%s@example.com", "curl example.com -u %s:", "curl example.com --oauth2-bearer %s", "curl example.com -H 'Authorization: %s'",
		"curl example.com -H 'Authorization: Token token=%s'", "curl example.com -H 'X-Shop-Key: %s'", "curl example.com -b a=%s", "curl 'example.com?key=%s'",
		`curl example.com -b "a=%s; b=$B"`, "curl example.com -d client_secret=%s", "curl example.com -F token=%s", `curl example.com --json '{"a": [{"password": "%s"}]}'`,
		`curl example.com --json '{"url": "https://hooks.slack.com/services/T1/B1/%s"}'`, "curl https://api.telegram.org/bot12:%s/getMe",
		`curl example.com -H "Authorization: Bearer ${TOKEN:-%s}"`, `curl example.com -H "Authorization: Basic $(echo me:%s | base64)"`,
		`curl example.com --json '{"token": ["%s"]}'`, `curl example.com -F 'meta={"api_key": "a\"%s"}'`, "curl 'example.com?next=/a%3Faccess_token%3D%s'",
		`curl example.com -H 'Content-Type: text/plain' -d '{"password":"%s"}'`, `curl example.com -d 'j={"url":"https://example.com?a=1&token=%s"}'`,
		`{"name": "t", "api_schema": {"url": "https://example.com", "request_headers": {"X-Context": "{\"secret\": \"%s\"}"}}}`,
		api("/a: {get: {}}", "servers: [{url: 'https://hooks.slack.com/services/T1/B1/%s'}, {url: 'https://b.example.com'}]"),
		api("/a: {get: {}}", "servers: [{url: 'https://a.example.com/?key=%s'}, {url: 'https://b.example.com'}]"),
		api("/bot12:%s/getMe: {get: {description: 'Try sk_live_%s.'}, head: {}}", server),
		api(posting("{properties: {password: {type: string, example: %s, default: %s}, a: {example: {api_key: %s}}}}"), server),
		`{"name": "t", "api_schema": {"url": "https://example.com/a?token=%s", "request_headers": {"Authorization": "Bearer %s"}}}`,
	} {
		result := importtest.Import(t, strings.ReplaceAll(source, "%s", secret), importer.Options{})
		if written := strings.ToLower(string(result.YAML) + result.String()); strings.Contains(written, "s3cr3t") {
			t.Errorf("%s gave\n%s", source, written)
		}
	}
}
