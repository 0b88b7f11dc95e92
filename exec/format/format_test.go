package format_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/wire"
)

const png = "\x89PNG\r\n\x1a\n\x00\x00"

var asValue = format.Options{AsValue: true}

func reply(contentType, body string) wire.Reply {
	return wire.Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)}
}

func named(responseType string) format.Options { return format.Options{ResponseType: responseType} }

func wantContent(t *testing.T, r wire.Reply, o format.Options, kind format.Kind, want string) {
	t.Helper()
	got, err := format.Decode(r, o)
	if err != nil || got.Kind != kind || string(got.Data) != want {
		t.Errorf("%.200q gave kind %d, error %v and\n%.400s\nwant kind %d and\n%.400s", r.Body, got.Kind, err, got.Data, kind, want)
	}
}

// wantError also checks that the error quotes none of the body, where "private" may stand.
func wantError(t *testing.T, r wire.Reply, o format.Options, want string) {
	t.Helper()
	got, err := format.Decode(r, o)
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "private") || got.Data != nil {
		t.Errorf("%.200q gave %.200q and error %v, want an error with %q", r.Body, got.Data, err, want)
	}
}

func TestKindOfReply(t *testing.T) {
	for _, c := range []struct {
		name, label, body string
		options           format.Options
		kind              format.Kind
		want              string
	}{
		{name: "no body", label: "application/json", kind: format.Empty},
		{name: "JSON", label: "application/vnd.api+json", body: "\uFEFF{ \"a\": 1.10 }", kind: format.JSON, want: `{"a":1.10}`},
		{name: "a JSON scalar", label: "application/json", body: `"a"`, kind: format.JSON, want: `"a"`},
		{name: "JSON called HTML", label: "text/html", body: ` {"a":"<b>"}`, kind: format.JSON, want: `{"a":"<b>"}`},
		{name: "JSON called a picture", label: "image/png", body: `[1]`, kind: format.JSON, want: `[1]`},
		{name: "JSON in place of CSV", body: `{"a":1}`, options: named("csv"), kind: format.JSON, want: `{"a":1}`},
		{name: "JSON in UTF-16", label: "application/json", body: "\xff\xfe[\x001\x00]\x00", kind: format.JSON, want: `[1]`},
		{name: "JSON asked for as text", label: "application/json", body: `[ 1 ]`, options: named("text"), kind: format.Text, want: `[ 1 ]`},
		{name: "JSON for a person", label: "application/json", body: `[ 1 ]`, options: format.Options{AsSent: true}, kind: format.Text, want: `[ 1 ]`},
		{name: "broken JSON", label: "application/json", body: `[NaN]`, kind: format.Text, want: `[NaN]`},
		{name: "a number as text", label: "text/plain", body: `12`, kind: format.Text, want: `12`},
		{name: "a number for a program", label: "text/plain", body: `12`, options: asValue, kind: format.JSON, want: `12`},
		{name: "text for a program", label: "text/plain", body: `[a]`, options: asValue, kind: format.Text, want: `[a]`},
		{name: "Latin-1", label: "text/plain; charset=ISO-8859-1", body: "S\xe3o", kind: format.Text, want: "São"},
		{name: "CSV stays text", label: "text/csv", body: "a,b\n1,2", kind: format.Text, want: "a,b\n1,2"},
		{name: "SVG stays text", label: "image/svg+xml", body: "<svg/>", kind: format.Text, want: "<svg/>"},
		{name: "XML called HTML", label: "text/html", body: `<?xml version="1.0"?><a>1</a>`, options: asValue, kind: format.JSON, want: `{"a":"1"}`},
		{name: "a log called binary", label: "binary/octet-stream", body: "\x1b[1mpassed\n", kind: format.Text, want: "\x1b[1mpassed\n"},
		{name: "text that starts like a bitmap", label: "application/octet-stream", body: "BMW,3", kind: format.Text, want: "BMW,3"},
		{name: "no rows", label: "application/x-ndjson", options: asValue, kind: format.JSON, want: `[]`},
	} {
		t.Run(c.name, func(t *testing.T) { wantContent(t, reply(c.label, c.body), c.options, c.kind, c.want) })
	}
}

func TestBinaryReplies(t *testing.T) {
	const tiff, zip = "II*\x00\xff", "PK\x03\x04\x00"
	for _, c := range []struct {
		label, body, responseType string
		kind                      format.Kind
		mediaType                 string
	}{
		{"image/jpeg", png, "", format.Media, "image/png"},
		{"text/plain", png, "", format.Media, "image/png"},
		{"", "GIF89a\x01\x00", "", format.Media, "image/gif"},
		{"application/octet-stream", "\xff\xd8\xff\xe0\x00", "", format.Media, "image/jpeg"},
		{"image/webp", "RIFF\x00\x00\x00\x00WEBPVP8 ", "", format.Media, "image/webp"},
		{"image/png", tiff, "", format.Binary, "image/png"},
		{"text/html", zip, "", format.Binary, "text/html"},
		{"application/octet-stream", "%PDF-1.4 text", "", format.Binary, "application/octet-stream"},
		{"application/zip", zip, "file", format.Media, "application/zip"},
		{"application/json", `{}`, "file", format.Media, "application/json"},
		{"image/tiff", tiff, "file", format.Media, "application/octet-stream"},
		{"application/pdf", png, "file", format.Media, "image/png"},
	} {
		got, err := format.Decode(reply(c.label, c.body), named(c.responseType))
		if err != nil || got.Kind != c.kind || got.MediaType != c.mediaType || string(got.Data) != c.body {
			t.Errorf("%+v gave %+v, %v", c, got, err)
		}
	}
}

func TestARefusalIsReadByItsOwnLabel(t *testing.T) {
	for _, responseType := range []string{"json", "csv", "file"} {
		refusal := reply("text/html", `<nav>Menu</nav><h1>The pool is <a href="/pool">full</a></h1>`)
		refusal.Status = http.StatusServiceUnavailable
		wantContent(t, refusal, format.Options{ResponseType: responseType, AsValue: true}, format.Text, "The pool is full")
	}
}

func TestGzip(t *testing.T) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	text := strings.Repeat("a", 1000)
	_, _ = writer.Write([]byte(text))
	writer.Close()
	r := reply("text/plain", packed.String())
	r.Header.Set("Content-Encoding", "X-Gzip")

	wantContent(t, r, format.Options{Limit: 1000}, format.Text, text)
	if _, err := format.Decode(r, format.Options{Limit: 999}); !errors.Is(err, format.ErrTooLarge) {
		t.Errorf("past the limit, got %v", err)
	}
	r.Body = r.Body[:len(r.Body)-4]
	wantError(t, r, format.Options{}, "cut short")
	r.Header.Set("Content-Encoding", "br")
	wantError(t, r, format.Options{}, "compressed with br")
}

func TestRedactionHoldsThroughDecoding(t *testing.T) {
	redactor := (*wire.Redactor)(nil).With(`sk_*live*_9f8e"7d,6c`, "123456789012")
	for _, c := range []struct{ label, body, want string }{
		{"text/csv", "a\n\"sk_*live*_9f8e\"\"7d,6c\"", `[{"a":"[redacted]"}]`},
		{"text/csv", "a\nsk_*live*_9f8e\"7d,6c", `[{"a":"[redacted]"}]`},
		{"text/xml", `<a>sk_*li<![CDATA[ve*_9f]]>8e&#x000022;7d<!-- -->,6c</a>`, `{"a":"[redacted]"}`},
		{"application/x-ndjson", "[123456789012]\n1", `[["[redacted]"],1]`},
		{"text/event-stream", "data: 123456789012\n\n", `[{"event":"message","data":"[redacted]"}]`},
		{"text/plain; charset=utf-16le", "k\x001\x002\x003\x004\x005\x006\x007\x008\x009\x000\x001\x002\x00", `k[redacted]`},
		{"text/html", `<p>sk&UnderBar;*live*_9f8e&quot;7d,6c</p>`, `[redacted]`},
		{"text/html", `<p>Key: sk_*li<b>ve*_9f</b><a href="/">8e"7d,6c</a></p>`, `Key: [redacted]`},
		{"text/html", `<a href='/?k=sk&UnderBar;*live*_9f8e"7d,6c'>a</a>`, `[a](/?k=[redacted])`},
	} {
		got, err := format.Decode(reply(c.label, c.body), format.Options{AsValue: true, Redactor: redactor})
		if err != nil || strings.NewReplacer("%5B", "[", "%5D", "]").Replace(string(got.Data)) != c.want {
			t.Errorf("%q gave %s, %v, want %s", c.body, got.Data, err, c.want)
		}
	}
}
