package result

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
	"github.com/hookcard/hookcard/internal/property"
)

const secret = "tök/9f8e7d6c5b4a"

var redactor = (*wire.Redactor)(nil).With(secret)

// compile takes a route's fields, as YAML.
func compile(t testing.TB, fields string) (*Plan, []document.Problem) {
	t.Helper()
	nodes, err := document.Parse("card.yaml", []byte("{name: t, "+fields+"}"))
	if err != nil {
		t.Fatal(err)
	}
	var route cards.Route
	var report document.Report
	document.Decode(nodes[0], &route, &report)
	return Compile(cards.NewTool(&cards.Card{}, &route), &report), report.Problems
}

func plan(t testing.TB, fields string) *Plan {
	t.Helper()
	p, problems := compile(t, fields)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return p
}

// shape takes a reply the whole way to the model. keep may be nil.
func (p *Plan) shape(ctx context.Context, reply wire.Reply, redactor *wire.Redactor, keep Keep) wire.Result {
	env := Env{Redactor: redactor}
	value, failure := p.Read(ctx, reply, env, false)
	if failure == nil {
		value, failure = p.Reduce(ctx, value, env)
	}
	if failure != nil {
		return failure.Result
	}
	return p.Present(value, env, Delivery{KeepCut: keep})
}

// part is Part with its error as get_result words it.
func part(whole []byte, isJSON bool, id, path string, offset, maxChars int) wire.Result {
	text, err := Part(whole, isJSON, id, path, offset, maxChars, "")
	if err != nil {
		return Errorf(wire.BadArguments, "invalid arguments: %v", err).Result
	}
	return wire.Result{Text: text}
}

func jsonReply(body string) wire.Reply {
	return wire.Reply{Status: 200, Header: http.Header{"Content-Type": {"application/json"}}, Body: []byte(body)}
}

func utf16LE(text string) (encoded string) {
	for _, char := range text {
		encoded += string([]byte{byte(char), byte(char >> 8)})
	}
	return encoded
}

func TestShape(t *testing.T) {
	const accepted = "The API accepted the request, so do not send it again. Its reply cannot be shown: "
	for _, c := range []struct {
		name, route       string
		status            int
		contentType, body string
		header            http.Header
		tooLarge          bool
		want, detail      string
		isError           bool
	}{
		{name: "JSON", body: `{"z": 1.10, "a": ["\u00e9"]}`, want: "{\n  \"z\": 1.10,\n  \"a\": [\n    \"é\"\n  ]\n}"},
		{name: "+json with a BOM", contentType: "Application/Problem+JSON; x", body: "\uFEFF[1]", want: "[\n  1\n]"},
		{name: "compact", route: "responseFormat: compact", body: "[ 1 ]", want: "[1]"},
		{name: "compact where indenting would pass the limit", route: "maxResponseChars: 8", body: "[1,2]", want: "[1,2]"},
		{name: "broken JSON", body: `{"a":`, want: `{"a":`},
		{name: "JSON sent as text", contentType: "text/plain", body: "[ 1 ]", want: "[\n  1\n]"},
		{name: "no body", status: 204, want: "OK (HTTP 204)"},
		{name: "Latin-1", contentType: "text/plain; charset=ISO-8859-1", body: "S\xe3o t\xf6k/9f8e7d6c5b4a", want: "São [redacted]"},
		{name: "UTF-8 called Latin-1", contentType: "text/plain; charset=latin1", body: secret, want: "[redacted]"},
		{name: "UTF-16", body: utf16LE("\uFEFF\"" + secret + `"`), want: `"[redacted]"`},
		{name: "bad bytes", contentType: "text/plain; charset=nonsense", body: "a\xffb", want: "a\uFFFDb"},
		{name: "an unknown type that is text", contentType: "application/x-ndjson", body: "1\n2", want: "1\n2"},
		{name: "SVG", contentType: "image/svg+xml", body: "<svg/>", want: "<svg/>"},
		{name: "cut text", route: "maxResponseChars: 3", contentType: "text/plain", body: "éééé", want: "ééé\n[Truncated: 3 of 4 characters are shown.]"},
		{name: "a file", contentType: "application/pdf", body: "%PDF-\x00", want: "OK (HTTP 200): application/pdf, 6 bytes"},
		{name: "a large file", route: "responseType: file", contentType: "application/pdf", body: strings.Repeat("\x00", maxMediaBytes+1),
			want: "OK (HTTP 200): application/pdf, 740001 bytes, which is too large to pass on (the limit is 740000 bytes)"},

		{name: "a write behind a gateway", route: "method: POST", status: 504, want: "Error: HTTP 504 - (no body). " + mayHaveArrived, isError: true},
		{name: "a read behind a gateway", status: 504, want: "Error: HTTP 504 - (no body)", isError: true},
		{name: "a hidden write's 500", route: "method: POST, errorHandling: hide", status: 500, body: "x",
			want: "Error: the call failed. " + mayHaveArrived, detail: "Error: HTTP 500 - x. " + mayHaveArrived, isError: true},
		{name: "a write's 303", route: "method: POST", status: 303, header: http.Header{"Location": {"/7"}},
			want: "Error: HTTP 303 - a redirect to /7, which was not followed. " + mayHaveArrived, isError: true},
		{name: "a write's 500 in an envelope", route: "method: POST, responseFormat: envelope, maxResponseChars: 120", status: 500,
			want: `{"note":"` + mayHaveArrived + `","status":500,"ok":false,"body":null}`, isError: true},
		{name: "a write that was turned away", route: "method: POST", status: 503, header: http.Header{"Retry-After": {"120"}},
			want: "Error: HTTP 503 - (no body). Retry-After: 120 seconds.", isError: true},
		{name: "errorWhen that cannot judge a write", route: "method: POST, errorWhen: .error.code", body: `{"error":"no funds"}`,
			want:   "Error: errorWhen failed (HTTP 200): expected an object but got: string. " + mayHaveArrived,
			detail: `Error: errorWhen failed (HTTP 200): expected an object but got: string ("no funds")`, isError: true},
		{name: "errorWhen on JSON behind a notice", route: "errorWhen: .bad", contentType: "text/plain", body: `Notice: x {"bad":1}`,
			want: "Error: errorWhen failed (HTTP 200): the reply holds JSON, but is not valid JSON", isError: true},
		{name: "a transform of text", route: "transform: .a", contentType: "text/plain", body: "private",
			want: "Error: transform failed (HTTP 200): the reply is not JSON, nor another format that it can read", isError: true},
		{name: "a transform of text that was asked for", route: "transform: length, responseType: text", body: "four", want: "4"},

		{name: "an error", status: 404, body: `{"error": "no"}`, want: `Error: HTTP 404 - {"error": "no"}`, isError: true},
		{name: "redaction comes before the cut", status: 401, body: strings.Repeat("é", 495) + secret,
			want: "Error: HTTP 401 - " + strings.Repeat("é", 495) + "[reda", isError: true},
		{name: "an empty error", status: 500, want: "Error: HTTP 500 - (no body)", isError: true},
		{name: "a redirect", status: 302, header: http.Header{"Location": {"https://u:p@example.com/t%C3%B6k%2f9f8e7d6c5b4a/@me?sig=1"}},
			want: "Error: HTTP 302 - a redirect to https://example.com/[redacted]/@me, which was not followed", isError: true},
		{name: "hidden", route: "errorHandling: hide, responseFormat: envelope", status: 500, body: "trace",
			want: "Error: the call failed", detail: "Error: HTTP 500 - trace", isError: true},
		{name: "too large", route: "maxResponseBytes: 9", tooLarge: true,
			want: "Error: response too large (HTTP 200): it is over 9 bytes (maxResponseBytes)", isError: true},
		{name: "too large after a write", route: "method: POST, maxResponseBytes: 9", status: 201, tooLarge: true,
			want: "OK (HTTP 201). " + accepted + "response too large: it is over 9 bytes (maxResponseBytes)"},

		{name: "errorWhen", route: "errorWhen: .ok == false, responseMapping: {a: $.ok}", body: `{"ok":false}`, want: `Error: HTTP 200 - {"ok":false}`, isError: true},
		{name: "errorWhen on mislabelled JSON", route: "errorWhen: .bad", contentType: "text/html", body: `{"bad":1}`, want: `Error: HTTP 200 - {"bad":1}`, isError: true},
		{name: "errorWhen on a list", route: "errorWhen: .ok == false", body: `[]`, want: "[]"},
		{name: "errorWhen on a write's text", route: "method: POST, errorWhen: .ok == false", contentType: "text/plain", body: "ok", want: "ok"},
		{name: "errorWhen that waits for a yes", route: "method: POST, errorWhen: .ok != true", contentType: "text/html", body: "<h1>Sign in</h1>",
			want: "Error: errorWhen failed (HTTP 200): the reply is text, not the JSON that would show success. " + mayHaveArrived, isError: true},
		{name: "errorWhen on text that was asked for", route: `responseType: text, errorWhen: 'startswith("ERROR")'`, contentType: "text/plain", body: "ERROR: quota",
			want: "Error: HTTP 200 - ERROR: quota", isError: true},
		{name: "errorWhen on JSON where text was asked for", route: "method: POST, responseType: text, errorWhen: .ok != true", body: `{"ok":false}`,
			want: `Error: HTTP 200 - {"ok":false}`, isError: true},
		{name: "the same route's text", route: "method: POST, responseType: text, errorWhen: .ok != true", body: "OK", want: "OK"},
		{name: "errorWhen on text", route: "errorWhen: .bad", contentType: "text/plain", body: "ok", want: "ok"},
		{name: "a transform, then the mapping", route: "transform: .a, responseMapping: {x: $.b}, responseFormat: compact", body: `{"a":{"b":1}}`, want: `{"x":1}`},
		{name: "a transform sees no credential", route: "transform: '.[:6]'", body: `"` + secret + `"`, want: `"[redac"`},
		{name: "nor can it make one", route: "transform: add", body: `["tök/9f8e","7d6c5b4a"]`, want: `"[redacted]"`},
		{name: "a failed transform", route: `transform: 'error("no")'`, body: "1", want: "Error: transform failed (HTTP 200): error: no", isError: true},
		{name: "a failed transform after a write", route: `method: PUT, errorHandling: hide, transform: 'error("no")'`, body: "1",
			want: "OK (HTTP 200). " + accepted + "transform failed", detail: accepted + "transform failed: error: no"},

		{name: "an envelope", route: "responseFormat: envelope, maxResponseChars: 45", status: 410, contentType: "text/plain", body: "gone",
			want: `{"status":410,"ok":false,"body":"gone"}`, isError: true},
		{name: "headers", route: "responseHeaders: [link, X-Absent], responseFormat: compact", header: http.Header{"Link": {"a", secret}, "Set-Cookie": {"s"}},
			want: `{"status":200,"ok":true,"headers":{"link":"a, [redacted]"},"body":null}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			reply := wire.Reply{Status: cmp.Or(c.status, 200), Header: http.Header{}, Body: []byte(c.body), TooLarge: c.tooLarge}
			if c.header != nil {
				reply.Header = c.header
			}
			reply.Header.Set("Content-Type", cmp.Or(c.contentType, "application/json"))
			got := plan(t, c.route).shape(t.Context(), reply, redactor, nil)
			if string(got.Text) != c.want || got.IsError != c.isError || string(got.Detail) != c.detail {
				t.Errorf("got  %s (error %t, detail %q)\nwant %s", got.Text, got.IsError, got.Detail, c.want)
			}
			if string(reply.Body) != c.body {
				t.Error("the reply was written to")
			}
		})
	}
}

func TestAFileThatTheRouteAsksForBecomesMedia(t *testing.T) {
	reply := wire.Reply{Status: 200, Header: http.Header{"Content-Type": {"application/zip"}}, Body: []byte("\x89\x00" + secret)}
	got := plan(t, "responseType: file").shape(t.Context(), reply, redactor, nil).Media
	if got == nil || got.Type != "application/zip" || string(got.Data) != "\x89\x00[redacted]" {
		t.Errorf("got %+v", got)
	}
}

func TestNoResultPassesAMillionCharacters(t *testing.T) {
	for _, body := range []string{`"` + strings.Repeat("x", 2*MaxChars) + `"`, strings.Repeat("x", 2*MaxChars)} {
		got := plan(t, "maxResponseChars: 5000000").shape(t.Context(), jsonReply(body), nil, nil).Text
		if len(got) > MaxChars+2 || len(got) < MaxChars*9/10 { // the ellipsis is one character of three bytes
			t.Errorf("got %d bytes", len(got))
		}
	}
}

func TestNoReplyGetsPastATransform(t *testing.T) {
	const private = "078-05-1120"
	plans := []*Plan{plan(t, "transform: '{name}'"), plan(t, "method: POST, transform: '{name: (.name + 1)}'"), plan(t, "transform: '.ssn[0] | {name}', responseFormat: envelope")}
	property.Check(t, func(t *rapid.T) {
		one := func(name string, of ...string) string { return rapid.SampledFrom(of).Draw(t, name) }
		body := one("before", "", "[", "<b>Notice</b>: x\n", "\x89PNG\r\n\x1a\n", "\uFEFF", "\xff\xfe", "data: ", "a,b\n", "<a>") +
			`{"name":"Ann","ssn":"` + private + `"` + one("after", "}", `,"n":NaN}`, "}]", "}\n{}", ",}", "}\x00", "}\n\n", "}</a>")
		reply := jsonReply(body[:rapid.IntRange(len(body)-3, len(body)).Draw(t, "length")])
		reply.Header.Set("Content-Type", one("type", "application/json", "text/html", "text/plain", "image/png", "text/csv", "text/xml",
			"application/x-ndjson", "text/event-stream", "application/octet-stream", ""))
		got := rapid.SampledFrom(plans).Draw(t, "plan").shape(t.Context(), reply, nil, nil)
		if got.Media != nil || strings.Contains(string(got.Text), private) {
			t.Fatalf("the model got %q, %v", got.Text, got.Media)
		}
	})
}

func TestBodyIsDecodedBeforeItIsRedacted(t *testing.T) {
	if got := Body(jsonReply(utf16LE("\uFEFF[ \""+secret+`" ]`)), redactor); string(got) != `[ "[redacted]" ]` {
		t.Errorf("got %q", got)
	}
}

func TestFail(t *testing.T) {
	hiding := plan(t, "errorHandling: hide")
	for _, c := range []struct {
		plan    *Plan
		failure wire.Failure
		want    string
	}{
		{nil, wire.Failure{Kind: wire.TokenFailed, Detail: "bad " + secret + "\xff"}, "Error: could not get an access token: bad [redacted]\uFFFD"},
		{nil, wire.Failure{Kind: wire.Timeout, Detail: "no answer.", MayHaveArrived: true}, "Error: Timeout: no answer. " + mayHaveArrived},
		{hiding, wire.Failure{Kind: wire.Network, Detail: "example.com", MayHaveArrived: true}, "Error: the call failed. " + mayHaveArrived},
		{hiding, wire.Failure{Kind: wire.BadArguments, Detail: "id is missing"}, "Error: invalid arguments: id is missing"},
	} {
		if got := c.plan.Fail(&c.failure, redactor); string(got.Text) != c.want || !got.IsError {
			t.Errorf("got %s, want %s", got.Text, c.want)
		}
	}
	for kind := wire.BadArguments; kind <= wire.BadReply; kind++ {
		if got := (*Plan)(nil).Fail(&wire.Failure{Kind: kind}, nil); !strings.HasPrefix(string(got.Text), "Error: ") {
			t.Errorf("kind %d is worded %q", kind, got.Text)
		}
	}
}

func TestFaultsNameTheirCure(t *testing.T) {
	for fields, want := range map[string]string{
		"responseMapping: {a: $.first-name}":                      "write $['first-name']",
		"responseMapping: {a: $.user.@id.x}":                      "write $.user['@id'].x",
		"responseMapping: {a: items.0.sku}":                       "write $.items[0].sku",
		"responseMapping: {a: '.items[].sku'}":                    "write $.items[*].sku",
		"responseMapping: {a: '$.items[?'}":                       "write it like $.order.id",
		"responseMapping: {a: [$.a, $.b]}":                        "several paths",
		"responseMapping: {a: '$[?@.id > 1234567890123456789]'}":  "use == or a transform",
		"responseMapping: {a: '$[?1234567890123456789 <= @.id]'}": "use == or a transform",
		"transform: '.a |'":                                       "transform is not a valid jq program",
		"errorWhen: .ok = false":                                  "compare with ==",
		"responseHeaders: [a b]":                                  "not a header's name",
		"errorWhen: nosuch":                                       "errorWhen is not a valid jq program",
	} {
		if _, problems := compile(t, fields); len(problems) != 1 || !strings.Contains(problems[0].Message, want) || problems[0].Column < 10 {
			t.Errorf("%s: got %v, want %q at the field", fields, problems, want)
		}
	}
}
