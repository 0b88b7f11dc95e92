package format_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/wire"
	"github.com/hookcard/hookcard/internal/property"
)

var awkwardText = rapid.StringOfN(rapid.RuneFrom([]rune("a1é ,;\t|\"'<&\\\n")), 0, 8, -1)

func wantDecoded[T any](t *rapid.T, label, body string, want T) {
	content, err := format.Decode(reply(label, body), asValue)
	var got T
	if err != nil || json.Unmarshal(content.Data, &got) != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%q gave %s, %v, want %v", body, content.Data, err, want)
	}
}

func TestAnyTableComesBackAsItWasWritten(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var table strings.Builder
		writer := csv.NewWriter(&table)
		writer.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator")
		writer.UseCRLF = rapid.Bool().Draw(t, "CRLF")
		records := [][]string{{"a", "id", "b"}}
		want := []map[string]string{}
		for i := range rapid.IntRange(0, 5).Draw(t, "rows") {
			row := []string{awkwardText.Draw(t, "a"), fmt.Sprint(i), awkwardText.Draw(t, "b")}
			records = append(records, row)
			want = append(want, map[string]string{"a": row[0], "id": row[1], "b": row[2]})
		}
		_ = writer.WriteAll(records)
		wantDecoded(t, "text/csv", table.String(), want)
	})
}

func TestAnyXMLTextComesBackAsItWasWritten(t *testing.T) {
	type list struct {
		Name  string   `xml:"name,attr" json:"@name"`
		Items []string `xml:"item" json:"item"`
	}
	property.Check(t, func(t *rapid.T) {
		want := list{Name: awkwardText.Draw(t, "name")}
		for range rapid.IntRange(2, 5).Draw(t, "items") {
			want.Items = append(want.Items, "x"+awkwardText.Draw(t, "item"))
		}
		document, _ := xml.MarshalIndent(want, "", " ")
		wantDecoded(t, "text/xml", string(document), map[string]list{"list": want})
	})
}

func TestNoMarkupHidesACredential(t *testing.T) {
	const secret = "sk_*9f8e[7d]6c"
	redactor := (*wire.Redactor)(nil).With(secret)
	tags := rapid.SampledFrom([]string{"", "", "<b>", "</b>", "<i>", "<code>", "<span>", "<wbr>", "<!-- -->", `<a href="/">`})
	property.Check(t, func(t *rapid.T) {
		var page strings.Builder
		page.WriteString("<p>")
		for _, char := range secret {
			spellings := []string{html.EscapeString(string(char)), fmt.Sprintf("&#x%08x;", char)}
			page.WriteString(rapid.SampledFrom(spellings).Draw(t, "spelling") + tags.Draw(t, "tag"))
		}
		content, err := format.Decode(reply("text/html", page.String()), format.Options{Redactor: redactor})
		if err != nil || string(content.Data) != wire.Redacted {
			t.Fatalf("%s gave %q, %v", page.String(), content.Data, err)
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("a;b\n1;\"2\"\n"))
	f.Add([]byte("{\"a\":1}\n[2]"))
	f.Add([]byte("event: a\ndata: 1\n\n"))
	f.Add([]byte(`<table a="1"><tr><td rowspan="2"><b>a</b></td></tr><ul><li>b</li></ul></table>`))
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, responseType := range []string{"", "json", "xml", "csv", "ndjson", "sse", "html"} {
			content, _ := format.Decode(reply("", string(body)), named(responseType))
			if (content.Kind == format.Text || content.Kind == format.JSON) && !utf8.Valid(content.Data) {
				t.Fatalf("as %s, %q is not UTF-8", responseType, content.Data)
			}
			if compact, _ := rawjson.Compact(content.Data); content.Kind == format.JSON && !bytes.Equal(compact, content.Data) {
				t.Fatalf("as %s, %q is not compact JSON", responseType, content.Data)
			}
		}
	})
}
