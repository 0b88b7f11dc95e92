package curl_test

import (
	"strings"
	"testing"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/internal/importer"
	"github.com/hookcard/hookcard/internal/importer/importtest"
)

type requestCase struct {
	command, arguments string
	want               string // whole lines
}

func checkRequests(t *testing.T, cases map[string]requestCase) {
	api := importtest.NewAPI(t)
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			api.Call(t, c.command, "", c.arguments).HasLines(t, strings.Split(c.want, "\n")...)
		})
	}
}

func TestURLsAndHeaders(t *testing.T) {
	checkRequests(t, map[string]requestCase{
		"blanks in the path":   {"curl example.com/:id/'<team>'/{a}/ISSUE_ID/USD", `{"id":"1/2","team":"t","a":"b","ISSUE_ID":"3"}`, "GET /v/1%2F2/t/b/3/USD"},
		"a key in the query":   {"curl 'example.com/a?api_key=abc&q=1&raw'", `{"q":2}`, "GET /v/a?raw&api_key=api-key&q=2"},
		"a repeated entry":     {`curl 'example.com/a?f\[s\]=x&n=1&n=2'`, `{"f_s":"y","n":[3]}`, "GET /v/a?f%5Bs%5D=y&n=3"},
		"data as the query":    {"curl -G example.com/a -d q=shoes", `{"q":"a b"}`, "GET /v/a?q=a%20b"},
		"no Accept":            {"curl example.com", `{}`, "Accept: */*"},
		"the Accept of --json": {"curl example.com --json '{}'", `{}`, "Accept: application/json\nbody: {}"},
		"its own Accept":       {"curl example.com -H 'accept: text/csv'", `{}`, "Accept: text/csv"},
		"a key as the user":    {"curl example.com -u abc:", `{}`, "Authorization: Basic YXBpLWtleTo="},
		"a browser's cookie":   {"curl example.com -b 'a=b; c=d'", `{}`, "Cookie: cookie"},
	})
}

func TestBodies(t *testing.T) {
	const multipart = `curl example.com -H 'content-type: multipart/form-data; boundary=x' --data-raw $'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n--x--\r\n'`
	checkRequests(t, map[string]requestCase{
		"a form":              {`curl example.com -d n=5 -d 'm[o]=007' -d 'e[]=c'`, `{"n":1,"m_o":"o","e":["a"]}`, "body: n=1&m%5Bo%5D=o&e%5B%5D=a"},
		"blanks in JSON":      {`curl example.com -d '{"qty": {{qty}}, "id": <id>, "b": "<b>"}'`, `{"qty":2,"id":"x","b":"y"}`, `body: {"qty":2,"id":"x","b":"y"}`},
		"braces within text":  {`curl example.com -d '{"text": "Hello {{name}}"}'`, `{"text":"Bye {{name}}"}`, `body: {"text":"Bye {{name}}"}`},
		"one blank, twice":    {`curl example.com -d '{"a": <n>, "b": {"c": <n>}}'`, `{"a":1,"c":2}`, `body: {"a":1,"b":{"c":2}}`},
		"null and empty":      {`curl example.com -d '{"assignee":null,"note":""}'`, `{"note":""}`, `body: {"assignee":null,"note":""}`},
		"null in a PATCH":     {`curl -X PATCH example.com -d '{"assignee":null}'`, `{"assignee":null}`, `body: {"assignee":null}`},
		"null, filled":        {`curl example.com -d '{"assignee":null}'`, `{"assignee":"ann"}`, `body: {"assignee":"ann"}`},
		"variables in JSON":   {`curl example.com --json '{"n": '$LIMIT', "m": [{"r": "'$RULES'"}, 1]}'`, `{"m_2":2}`, `body: {"n":7,"m":[{"r":"rules"},2]}`},
		"a PIN":               {`curl example.com --json '{"password":1234,"pass":1}'`, `{"pass":2}`, `body: {"password":"password","pass":2}`},
		"JSON in a form":      {`curl example.com -d 'j={"token":"x"}'`, `{}`, "body: j=%7B%22token%22%3A%22token%22%7D"},
		"several JSON values": {"curl example.com --json '{}\n{\"a\": 1}'", `{"body":"{}\n{\"b\":2}\n"}`, "Content-Type: application/x-ndjson\nbody: {}\n{\"b\":2}"},
		"a DELETE with {}":    {"curl -X DELETE example.com --json '{}'", `{}`, "body: {}"},
		"XML":                 {"curl example.com -H 'Content-Type: text/xml' -d '<a>1</a>'", `{"body":"<b>&amp;</b>"}`, "body: <b>&amp;</b>"},
		"a password in XML":   {"curl example.com -H 'Content-Type: text/xml' -d '<password>x</password>'", `{}`, "body: <password>password</password>"},
		"JSON from a file":    {"curl example.com -d @order.json", `{"body":[1]}`, "Content-Type: application/json\nbody: [1]"},
		"an upload":           {"curl example.com/a -T a.png -H 'Content-Type: image/png'", `{"body":"aGk="}`, "PUT /v/a\nContent-Type: image/png\nbody: hi"},
		"a file part":         {`curl example.com -F 'p=@C:\a\cat.png'`, `{"p":"aGk="}`, `Content-Disposition: form-data; name="p"; filename="cat.png"` + "\nhi"},
		"copied parts":        {multipart, `{"a":2}`, `Content-Disposition: form-data; name="a"` + "\n2"},
	})
}

func TestShells(t *testing.T) {
	const sent = `body: {"a":"x","b":""}`
	const arguments = `{"a":"x","b":""}`
	checkRequests(t, map[string]requestCase{
		"a page's code block":           {"```sh\n$ curl example.com/a \\  \n> -X delete\n```", `{}`, "DELETE /v/a"},
		"spaces that do not break":      {"curl\u00a0-X\u00a0PUT\u00a0example.com/a", `{}`, "PUT /v/a"},
		"a variable in $( )":            {`curl.exe example.com -H "X-A: $($env:A)/b"`, `{}`, "X-A: a/b"},
		"a variable in inner quotes":    {`curl.exe example.com -H "X-A: name eq '$env:A'"`, `{}`, "X-A: name eq 'a'"},
		"an assignment comes first":     {"$a = \"x\"\ncurl.exe example.com -H \"X-A: $a\"", `{}`, "X-A: a"},
		"a here-string":                 {"curl.exe example.com --json @'\n{\"a\": \"it's\"}\n'@ -H 'X-A: b'", `{"a":"c"}`, "X-A: b\nbody: {\"a\":\"c\"}"},
		"a here-string with a variable": {"curl.exe example.com --json @\"\n{\"a\": \"$env:A\"}\n\"@", `{}`, `body: {"a":"a"}`},
		"PowerShell's variables":        {"$env:A = 'x'\r\nPS C:\\> curl.exe example.com `\r\n -H \"X-A: $env:A/${Env:B}\" -H 'X-B: $env:A'", `{}`, "X-A: a/b\nX-B: $env:A"},
		"PowerShell's backslashes":      {`curl.exe example.com -d '{\"a\": \"say \\\"hi\\\"\", \"b\": \"\"}'`, arguments, sent},
		"PowerShell's backticks":        {"curl.exe example.com -d \"{`\"a`\": `\"y`\", `\"b`\": `\"`\"}\"", arguments, sent},
		"PowerShell's doubled pair":     {`curl.exe example.com -d '{""a"": ""y"", ""b"": """"}'`, arguments, sent},
		"PowerShell's apostrophe":       {`curl.exe example.com -H 'X-A: it''s'`, `{}`, "X-A: it's"},
		"cmd's doubled quotes":          {`curl example.com -d "{""a"":""y"",""b"":""""}"`, arguments, sent},
		"cmd's backslashes":             {`curl example.com -d "{\"a\":\"y\",\"b\":\"\"}"`, arguments, sent},
		"cmd's variables":               {`C:\> curl "example.com/%E2%82%ACFOO%20" -H "X-A: %SHOP_ID%"`, `{}`, "GET /v/%E2%82%ACFOO%20\nX-A: shop-id"},
		"cmd's carets":                  {"curl ^\"example.com/a?x=1^&y=2^\" ^\r\n -H ^\"x-p: ^$5^\" ^\r\n -d ^\"^{^\\^\"a^\\^\":1^}^\"", `{"x":1,"y":2,"a":3}`, "POST /v/a?x=1&y=2\nX-P: $5\nbody: {\"a\":3}"},
		"a caret in cmd's quotes":       {"curl example.com ^\n -H \"X-A: a^b\"", `{}`, "X-A: a^b"},
		"percent signs in bash":         {`curl example.com -H "X-A: LIKE %ANN%"`, `{}`, "X-A: LIKE %ANN%"},
		"bash joins its quotes":         {`curl example.com -H "X-A: a""b"'c''d'`, `{}`, "X-A: abcd"},
	})
}

func firstCard(t *testing.T, command string) *cards.Card {
	t.Helper()
	return importtest.Import(t, command, importer.Options{}).Cards[0]
}

func TestEachServiceHasItsOwnVariable(t *testing.T) {
	for host, want := range map[string]string{
		"localhost:3000": "LOCALHOST_3000", "localhost:3001": "LOCALHOST_3001", "127.0.0.1:80": "127_0_0_1_80", "$SHOP": "SHOP",
		"api.example.com": "API_EXAMPLE_COM", "staging.example.com": "STAGING_EXAMPLE_COM", "api.example.org": "API_EXAMPLE_ORG",
	} {
		if got := firstCard(t, "curl "+host+" --oauth2-bearer abc").Config.Auth.Token; got != "${CARD_"+want+"_TOKEN}" {
			t.Errorf("%s: got %s", host, got)
		}
	}
}

func TestRoutesAreNamedByTheirPath(t *testing.T) {
	for path, want := range map[string]string{
		"/tickets": "get_tickets", "/tickets/7": "get_tickets_7", "/tickets/:id": "get_tickets_by_id", "/api/v2/tickets.json": "get_v2_tickets",
		"/tickets/{id}/notes": "get_tickets_by_id_notes", "/bot12:abcdef/getMe": "get_bot_get_me",
	} {
		if got := firstCard(t, "curl example.com"+path).Config.Routes[0].Name; got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestOptions(t *testing.T) {
	const signed = `curl https://s3.eu-west-1.amazonaws.com/b -u "$KEY_ID:abc" -H 'X-Amz-Security-Token: abc' -H 'x-amz-date: 1' --aws-sigv4 `
	for command, want := range map[string][]string{
		"curl api-shop.com -u a:b":            {"${CARD_API__SHOP_COM_PASSWORD}"},
		"curl api.shop.com -u a:b":            {"${CARD_API_SHOP_COM_PASSWORD}"},
		"curl -L example.com":                 {"followRedirects: true"},
		"curl localhost:3000/x":               {"baseUrl: http://localhost:3000"},
		"curl example.com:443/x":              {"baseUrl: https://example.com:443"},
		signed + "aws:amz:us-east-2:es":       {"type: aws_sigv4", "region: us-east-2", "service: es", "accessKey: ${KEY_ID}", "_SECRET_KEY}", "_SESSION_TOKEN}", `headers: {Accept: "*/*"}`},
		signed + "aws:amz":                    {"region: eu-west-1", "service: s3"},
		`curl example.com -d '{"note":""}'`:   {`example: ""`},
		`curl 'example.com?project_key=SHOP'`: {"example: SHOP"},
	} {
		result := importtest.Import(t, command, importer.Options{})
		importtest.Says(t, result, want...)
		importtest.Load(t, result)
	}
	for command, want := range map[string]string{
		"curl localhost --aws-sigv4 aws:amz":       "needs a region and a service",
		"curl localhost --aws-sigv4 goog:goog:a:b": "only as aws:amz",
	} {
		if _, err := importer.Import(t.Context(), []byte(command), importer.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", command, err, want)
		}
	}
}

func TestSessionsAreNotWritten(t *testing.T) {
	const session = "1A530637289A03B0"
	for _, command := range []string{
		"curl 'example.com?JSESSIONID=%s'", "curl 'example.com/a;jsessionid=%s'", "curl example.com -d PHPSESSID=%s", "curl example.com -H 'JSESSIONID: %s'",
		`curl example.com --json '{"JSESSIONID": "%s"}'`, `curl example.com --json '{"jar": "a=b; JSESSIONID=%s"}'`, "curl example.com -H 'X-Session-Ref: %s'",
		"curl 'example.com?next=/a?sig=%s'", "curl example.com -d key=%s",
	} {
		result := importtest.Import(t, strings.ReplaceAll(command, "%s", session), importer.Options{})
		if written := strings.ToUpper(string(result.YAML) + result.String()); strings.Contains(written, session) {
			t.Errorf("%s gave\n%s", command, result.YAML)
		}
	}
}

func TestSigningTakesTheRegionAndServiceFromTheHost(t *testing.T) {
	for host, want := range map[string]string{
		"a1b2.execute-api.eu-west-1.amazonaws.com":       "eu-west-1 execute-api",
		"$API.execute-api.us-gov-west-1.amazonaws.com":   "us-gov-west-1 execute-api",
		"my.bucket.s3.dualstack.us-east-2.amazonaws.com": "us-east-2 s3",
		"sqs.cn-north-1.amazonaws.com.cn:443":            "cn-north-1 sqs",
		"search-logs.eu-west-1.es.amazonaws.com":         "eu-west-1 es",
		"a1b2.lambda-url.eu-west-1.on.aws":               "eu-west-1 lambda",
		"bucket.s3.amazonaws.com":                        "",
		"api.shop.example.com":                           "",
	} {
		result, err := importer.Import(t.Context(), []byte("curl https://"+host+"/a --aws-sigv4 aws:amz"), importer.Options{})
		got := ""
		if err == nil {
			auth := result.Cards[0].Config.Auth
			got = auth.Region + " " + auth.Service
		}
		if got != want {
			t.Errorf("%s: got %q, %v", host, got, err)
		}
	}
}
