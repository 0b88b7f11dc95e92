package curl_test

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/importer"
	"github.com/hookcard/hookcard/internal/importer/importtest"
	"github.com/hookcard/hookcard/internal/property"
)

// However a command is quoted and spelled, its tool, called with its examples, sends what curl would.
func TestACommandSendsWhatCurlWould(outer *testing.T) {
	api := importtest.NewAPI(outer)
	pieces := []string{"a", "é", " ", "'", `"`, `\`, "$X", "${X}", "{{x}}", "&", "=", "+", "%", "#", "`", "!", "~", "*", "\n", ";"}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5), func(p []string) string { return "<" + strings.Join(p, "") + "<" })
	fields := rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "a[b]", "$c", "a b", "é"}), text, 1, 3)
	property.Check(outer, func(t *rapid.T) {
		query, body := fields.Draw(t, "query"), fields.Draw(t, "body")
		header := strings.ReplaceAll(text.Draw(t, "header"), "\n", "")
		isJSON := rapid.Bool().Draw(t, "JSON")
		options := [][]string{{"--url", "https://example.com/a?" + encode(query)}, {rapid.SampledFrom([]string{"-H", "--header", "-sH"}).Draw(t, "-H"), "X-Note: " + header}}
		if data, _ := json.Marshal(body); isJSON {
			options = append(options, []string{"--json", string(data)})
		} else {
			for _, key := range slices.Sorted(maps.Keys(body)) {
				options = append(options, []string{"--data-urlencode", url.QueryEscape(key) + "=" + body[key]})
			}
		}
		words := []string{rapid.SampledFrom([]string{"curl", "$ curl", "# a call\ncurl"}).Draw(t, "opening")}
		for _, option := range rapid.Permutation(options).Draw(t, "options") {
			quoted, err := syntax.Quote(option[1], syntax.LangBash)
			if err != nil {
				t.Fatal(err)
			}
			words = append(words, rapid.SampledFrom([]string{"", "\\\n ", "\\\r\n\t"}).Draw(t, "gap"), option[0], quoted)
		}
		command := strings.Join(words, " ")

		examples := map[string]string{}
		for _, p := range importtest.Import(outer, command, importer.Options{}).Cards[0].Config.Routes[0].Parameters {
			examples[p.Name] = p.Example.String()
		}
		arguments, _ := json.Marshal(examples)
		got := api.Call(outer, command, "", string(arguments))
		sentBody := map[string]string{}
		if form, _ := url.ParseQuery(got.Body); !isJSON {
			for key := range form {
				sentBody[key] = form.Get(key)
			}
		} else if err := json.Unmarshal([]byte(got.Body), &sentBody); err != nil {
			t.Fatal(err)
		}
		if got.URL.Query().Encode() != encode(query) || got.Header.Get("X-Note") != header || !maps.Equal(sentBody, body) {
			t.Fatalf("%s\nsent\n%s", command, got)
		}
	})
}

func encode(fields map[string]string) string {
	values := url.Values{}
	for key, value := range fields {
		values.Set(key, value)
	}
	return values.Encode()
}
