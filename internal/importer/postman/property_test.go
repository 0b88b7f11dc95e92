package postman_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/importer"
	"github.com/hookcard/hookcard/internal/importer/importtest"
	"github.com/hookcard/hookcard/internal/property"
)

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// Whatever text surrounds a variable, and whatever its value, each place gets that text with the value in it.
func TestAVariableIsFilledAsTextWhereverItStands(outer *testing.T) {
	api := importtest.NewAPI(outer)
	pieces := rapid.SampledFrom([]string{"a", "é", " ", "$", "${X}", "&", "=", "+", "%", "#", "//", "/*", "<b>", "} ", "{ "})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 4), func(p []string) string { return "(" + strings.Join(p, "") + ")" })
	property.Check(outer, func(t *rapid.T) {
		before := text.Draw(t, "before")
		after := text.Draw(t, "after")
		value := text.Draw(t, "value") + rapid.SampledFrom([]string{"", `"`, `\`, "{{x}}"}).Draw(t, "ending")
		written := before + "{{x}}" + after
		isJSON := rapid.Bool().Draw(t, "JSON")
		body := `{"mode": "urlencoded", "urlencoded": [{"key": "b", "value": ` + quote(written) + `}]}`
		if isJSON {
			body = `{"mode": "raw", "raw": ` + quote(`{"b": "`+written+`"}`) + `}`
		}
		source := single(fmt.Sprintf(`"method": "POST", "url": %s, "header": [{"key": "X-A", "value": %s}], "body": %s`,
			quote("a?q="+url.QueryEscape(before)+"{{x}}"+url.QueryEscape(after)), quote(written), body))

		got := api.Call(outer, source, "", `{"x": `+quote(value)+`}`)
		form, _ := url.ParseQuery(got.Body)
		sent := struct{ B string }{form.Get("b")}
		if isJSON && json.Unmarshal([]byte(got.Body), &sent) != nil {
			t.Fatalf("%s\nsent no JSON:\n%s", source, got)
		}
		if want := before + value + after; got.URL.Query().Get("q") != want || got.Header.Get("X-A") != want || sent.B != want {
			t.Fatalf("%s\nsent\n%s", source, got)
		}
	})
}

// Whatever is imported must load without a fault.
func FuzzCollection(f *testing.F) {
	desk, err := os.ReadFile("../testdata/desk.postman.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(desk))
	f.Add(posting(`{"mode": "formdata", "formdata": [{"key": "f", "type": "file", "src": ["a"]}, {"key": "g[]", "value": "{{n}}"}]}`, variables))
	f.Add(posting(`{"mode": "graphql", "graphql": {"query": "{ a(b: {{n}}) }", "variables": "{\"c\": [{{dir}}, null]}"}}`, variables))
	f.Add(single(`"url": "a/:b/{{c}}?d={{c}}&d=1&e", "header": "F: {{$guid}}", "auth": {"type": "apikey", "apikey": {"key": "k"}}`))
	f.Fuzz(func(t *testing.T, source string) {
		if result, err := importer.Import(t.Context(), []byte(source), importer.Options{BaseURL: "https://example.com/v"}); err == nil {
			importtest.Load(t, result)
		}
	})
}
