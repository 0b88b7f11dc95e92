package draft_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

func TestWithScheme(t *testing.T) {
	for want, hosts := range map[string]string{
		"https": "example.com example.com:443 https://localhost",
		"http":  "localhost shop.localhost 10.0.0.1 [::1] example.com:8080 http://example.com",
	} {
		for host := range strings.FieldsSeq(hosts) {
			if got := draft.SplitURL(host + "/a").WithScheme().Scheme; got != want {
				t.Errorf("%s: got %s", host, got)
			}
		}
	}
}

func TestASampleGivesItsTypes(t *testing.T) {
	for contentType, c := range map[string]struct{ body, want string }{
		draft.JSON: {`{"a": 1, "b": 1.0, "c": "1", "d": [], "e": {}, "f": null, "g": {{g}}, "h": "<integer>", "a": true}`, "integer number string array object any any integer"},
		draft.Form: {"a=1&b=1.5&c=007&d=true&e=1234567890123456&f[]=1&g=1&g=2", "integer number string boolean string array array"},
	} {
		request := draft.NewRequest(draft.NewSet("").NewRoute("shop"))
		request.ContentType = contentType
		if err := request.SetRawBody(c.body); err != nil {
			t.Fatal(err)
		}
		var types []string
		for _, p := range request.Parameters {
			types = append(types, p.Type)
		}
		if got := strings.Join(types, " "); got != c.want {
			t.Errorf("%s: got %s", c.body, got)
		}
	}
}

func TestRedactValue(t *testing.T) {
	const sample = `{"access_token":"a","pin":{"password":1234},"next_page_token":"b","url":"/a?sig=c&d=e","key":"SHOP","api":{"key":"3f2b8c1e-9a4d-4e7b-8c6f-1d2e3a4b5c6d"}}`
	const want = `{"access_token":"[redacted]","pin":{"password":"[redacted]"},"next_page_token":"b","url":"/a?sig=[redacted]&d=e","key":"SHOP","api":{"key":"[redacted]"}}`
	values, err := document.ParseJSON("", []byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	draft.RedactValue(values[0])
	if got := values[0].String(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestChoose(t *testing.T) {
	for want, filter := range map[string]draft.Filter{
		"[/a/b] <nil>": {Include: []string{"/A/*"}},
		"[/c] <nil>":   {Exclude: []string{"/a*", "/gone"}},
		`[] --include "/a/d" matches no path; did you mean "/a/b"?`: {Include: []string{"/a/d"}, Subject: "path"},
	} {
		chosen, err := draft.Choose(draft.NewSet(""), filter, []string{"/a/b", "/c"}, strings.Fields)
		if got := fmt.Sprint(chosen, err); got != want {
			t.Errorf("%+v: got %s", filter, got)
		}
	}
}
