package format_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hookcard/hookcard/exec/format"
)

// numbered repeats part, in which # stands for 1, 2 and so on.
func numbered(part string, count int) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(part, "#", fmt.Sprint(i+1)))
	}
	return text.String()
}

func wantValues(t *testing.T, label string, cases map[string]string) {
	t.Helper()
	for body, want := range cases {
		wantContent(t, reply(label, body), asValue, format.JSON, want)
	}
}

func wantErrors(t *testing.T, label string, cases map[string]string) {
	t.Helper()
	for body, want := range cases {
		wantError(t, reply(label, body), asValue, want)
	}
}

func TestBrokenJSON(t *testing.T) {
	wantErrors(t, "application/json", map[string]string{
		"{\"private\":\n NaN}":      "JSON: line 2: there is something that JSON does not allow",
		"<b>private</b>\n{}":        "line 1: there is something",
		"[\"private\",\n\n":         "it ends too soon",
		"{\"private\":1}\n{}":       "responseType: ndjson",
		"{} private":                "other text follows",
		strings.Repeat("[", 10_000): "nested over 256 deep",
	})
}

func TestNDJSON(t *testing.T) {
	wantValues(t, "application/x-ndjson", map[string]string{
		"{\"a\": 1.10}\r\n\r\n[2]\n3": `[{"a":1.10},[2],3]`,
		"{\"a\":1}\n":                 `[{"a":1}]`,
		"{\n\"a\":1\n}":               `{"a":1}`,
	})
	wantErrors(t, "application/jsonl", map[string]string{"{}\n\n{\"private\":": "NDJSON: line 3"})
}

func TestSSE(t *testing.T) {
	long := strings.Repeat("a", 100_000)
	wantValues(t, "text/event-stream", map[string]string{
		": hi\n\nevent: tick\ndata: {\"n\":\ndata: 1}\n\n": `[{"event":"tick","data":{"n":1}}]`,
		"id: 1\r\n\r\ndata: a\r\ndata: b\r\n\r\n":          `[{"event":"message","data":"a\nb"}]`,
		"data: [DONE]":       `[{"event":"message","data":"[DONE]"}]`,
		"data: " + long:      `[{"event":"message","data":"` + long + `"}]`,
		": ping\nretry: 5\n": `[]`,
	})
	wantErrors(t, "text/event-stream", map[string]string{"\nprivate failure": "SSE: line 2"})
}

func TestXML(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("<a>", depth) + strings.Repeat("</a>", depth) }
	wantValues(t, "application/xml", map[string]string{
		`<s:L xmlns="urn:y" xmlns:s="urn:x" s:n="2"><K>1</K><J/><s:K>007</s:K></s:L>`: `{"L":{"@n":"2","K":["1","007"],"J":""}}`,
		"<a>\n <b c=\"1\">\n  x\n </b>\n <d> y </d>\n</a>\n":                          `{"a":{"b":{"@c":"1","#text":"x"},"d":" y "}}`,
		`<!DOCTYPE a SYSTEM "a.dtd"><a>&lt;&eacute;<![CDATA[<&]]></a>`:                `{"a":"<é<&"}`,
		"<?xml version='1.1' encoding='windows-1251'?><a>\xe4\xe0</a>":                `{"a":"да"}`,
		`<?xml version="1.0" encoding="UTF-16"?><a>é</a>`:                             `{"a":"é"}`,
		"\xff\xfe<\x00a\x00/\x00>\x00":                                                `{"a":""}`,
		nested(100):                                                                   strings.Repeat(`{"a":`, 100) + `""` + strings.Repeat("}", 100),
	})
	wantErrors(t, "text/xml", map[string]string{
		"<?xml version=\"1.0\"?>\n<private>\n</a>":                        "XML: line 3: an end tag does not match",
		`<!DOCTYPE a [<!ENTITY private "a">]><a>&private;</a>`:            "those of a DTD are not expanded",
		`<!DOCTYPE a [<!ENTITY private SYSTEM "a.txt">]><a>&private;</a>`: "those of a DTD are not expanded",
		"<private>":        "it ends too soon",
		"<a/><private/>":   "a second root",
		"private<a/>":      "text outside the root",
		"<!-- private -->": "no element",
		"<a private></a>":  "a tag is malformed",
		nested(101):        "nested over 100 deep",
		"<a>" + numbered("<b#/>", 16_385) + "</a>":     "over 16384",
		"<a" + strings.Repeat(` b=""`, 100_001) + "/>": "over 100000",
	})
}

func TestXMLInUTF16WithoutAMark(t *testing.T) {
	for name, order := range map[string]unicode.Endianness{"UTF-16LE": unicode.LittleEndian, "UTF-16BE": unicode.BigEndian} {
		body, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(`<?xml version="1.0" encoding="` + name + `"?><a>é</a>`)
		wantValues(t, "application/xml", map[string]string{body: `{"a":"é"}`})
		wantValues(t, "text/xml; charset=utf-16", map[string]string{body: `{"a":"é"}`})
	}
}

func TestCSV(t *testing.T) {
	const plain = `[{"a":"1","b":"2"}]`
	wantValues(t, "text/csv", map[string]string{
		"\uFEFFsku;note\r\n007;\"a;b\"\r\n":   `[{"sku":"007","note":"a;b"}]`,
		"a\tb\n1\t2":                          plain,
		"a|b\n1|2":                            plain,
		"a, b\n1, \"2\"":                      plain,
		"a,b\r1,2\r":                          plain,
		"a,b\r\"x\ny\",2\r3,4\r":              `[{"a":"x\ny","b":"2"},{"a":"3","b":"4"}]`,
		"a,b\n\"x\ry\",2\n":                   `[{"a":"x\ry","b":"2"}]`,
		"sep=;\na;b\n1;2":                     plain,
		"\n,,\n a ,b,\n \n1,2,\n,,\n":         plain,
		"Price, net;Name\n1,5;x":              `[{"Price, net":"1,5","Name":"x"}]`,
		"a;b,c\n1,2":                          `[{"a;b":"1","c":"2"}]`,
		"a,b\n5\" disk,\"x\"\"y\"\n\"1\n2\",": `[{"a":"5\" disk","b":"x\"y"},{"a":"1\n2","b":""}]`,
		"a,a,a_2,a\n1,2,3,4":                  `[{"a":"1","a_3":"2","a_2":"3","a_4":"4"}]`,
		",a\n0,1":                             `[{"":"0","a":"1"}]`,
		"a\nB\xfcro":                          `[{"a":"Büro"}]`,
		"a\n1;2\n3\n4":                        `[{"a":"1;2"},{"a":"3"},{"a":"4"}]`,
		"a\nb\x00":                            `[{"a":"b\u0000"}]`,
		"12\n13":                              `[{"12":"13"}]`,
		"a,b\n":                               `[]`,
		strings.Repeat("a,", 16_383) + "a":    `[]`,
	})
	wantErrors(t, "text/csv", map[string]string{
		"a,b\n1,2\nprivate\n":              "CSV: line 3: it has 1 of the header's 2 columns",
		"a,b\n1,2,private":                 "line 2: column 3 has a value, but no name",
		"private report,\na,b\n1,2":        "the first row must be the header",
		"private report\na;b\n1;2":         "the first row must be the header",
		"# private\n# b\na,b\n1,2":         "line 3: column 2 has a value",
		"a,b\n1,\"private\n2,3":            "line 2: a quoted value is not closed",
		strings.Repeat("a,", 16_384) + "a": "over 16384 columns",
	})
}

func TestAValueMayGrowToFourTimesTheLimit(t *testing.T) {
	table := reply("text/csv", strings.Repeat("h", 91)+strings.Repeat("\n1", 40)) // 100 bytes a row as JSON
	if _, err := format.Decode(table, format.Options{AsValue: true, Limit: 1000}); err != nil {
		t.Errorf("at the limit, got %v", err)
	}
	if _, err := format.Decode(table, format.Options{AsValue: true, Limit: 999}); !errors.Is(err, format.ErrTooLarge) {
		t.Errorf("past the limit, got %v", err)
	}
}
