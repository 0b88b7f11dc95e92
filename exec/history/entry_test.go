package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/internal/property"
)

func readBack(t rapid.TB, r *exec.Record, brief bool) Entry {
	t.Helper()
	line := new(lineWriter).write(r, brief)
	e, ok := parseEntry(line)
	if !ok {
		t.Fatalf("cannot read %s", line)
	}
	return e
}

func TestWhereTheRequestWentIsKept(t *testing.T) {
	r := record("a")
	r.Card, r.Method, r.Host, r.Path, r.Mock, r.Requests, r.Chars = "Shop", "GET", "shop.test", "/orders/7", true, 3, 25
	for brief, want := range map[bool]string{false: "Shop GET shop.test /orders/7 true 3 25", true: "Shop GET shop.test  true 3 25"} {
		e := readBack(t, r, brief)
		if got := strings.TrimSpace(fmt.Sprintln(e.Card, e.Method, e.Host, e.Path, e.Mock, e.Requests, e.Chars)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// The file was written by commit 0c6d7e7, whose lines do not say where a request went.
func TestAnEarlierHistoryOpens(t *testing.T) {
	var got []string
	_, err := Read("testdata/v1", Cursor{}, Filter{}, func(e Entry) error {
		got = append(got, fmt.Sprintf("%s %d %s %t %.12s %q", e.Tool, e.Status, e.Outcome, e.ArgumentsWhole(), string(e.Arguments), e.Result))
		return nil
	})
	want := []string{
		`get_order 200 ok true {"id":"7"} "{\n  \"id\": 7,\n  \"note\": \"Büro\"\n}"`,
		`get_order 404 error true {"id":"9"} "Error: HTTP 404 - {\"error\":\"gone\"}"`,
		`get_order 0 error false  "Error: invalid arguments"`,
		`get_order 200 ok false "{\"id\":\"x "{\n  \"id\": 7,\n  \"note\": \"Büro\"\n}"`,
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and\n%s", err, strings.Join(got, "\n"))
	}
}

func TestCredentialsInResultsAreMasked(t *testing.T) {
	padding := strings.Repeat("x", maxChars-20)
	const ordinary = `{"next_page_token":"CAESBggB","token_type":"Bearer","key":"PLATFORM-123","password":null,"secret":true,"token":""}`
	for result, want := range map[string]string{
		`{"access_token":"a\"b","n":1}`:                           `{"access_token":"[redacted]","n":1}`,
		"{\n  \"password\": 1234,\n  \"n\": 1\n}":                 "{\n  \"password\": \"[redacted]\",\n  \"n\": 1\n}",
		`Error: HTTP 400 - {"credentials":{"a":["}"]},"n":1}`:     `Error: HTTP 400 - {"credentials":"[redacted]","n":1}`,
		`{"body":"{\"password\":\"a\\\"b\",\"n\":1}"}`:            `{"body":"{\"password\":\"[redacted]\",\"n\":1}"}`,
		`{"key":"9f8e7d6c5b4a39281706"}`:                          `{"key":"[redacted]"}`,
		`access_token=abc&scope=repo`:                             `access_token=[redacted]&scope=repo`,
		`<a:Password>abc</a:Password><b>1</b>`:                    `<a:Password>[redacted]</a:Password><b>1</b>`,
		padding[20:] + `"token":"` + strings.Repeat("secret", 20): padding[20:] + `"token":"[redacted]"…`,
		ordinary: ordinary,
	} {
		r := record("a")
		r.Result = []byte(result)
		if got := readBack(t, r, false).Result; got != want || string(r.Result) != result {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestASecretArgumentIsMaskedWhereverItIsEchoed(t *testing.T) {
	r := record("a")
	r.Arguments = []byte(`{"user":{"password":"correct horse"},"note":"is correct horse","pass":"s3cr"}`)
	r.Path, r.Result = "/login/correct%20horse", []byte("Error: correct horse and s3cr are wrong")
	r.Outcome = exec.OutcomeError
	e := readBack(t, r, false)
	got := fmt.Sprintf("%s %s %s", string(e.Arguments), e.Path, e.Result)
	if want := `{"user":{"password":"[redacted]"},"note":"is [redacted]","pass":"[redacted]"} /login/[redacted] Error: [redacted] and [redacted] are wrong`; got != want || e.ArgumentsWhole() {
		t.Errorf("got %s", got)
	}
	if brief := readBack(t, r, true); brief.Result != e.Result {
		t.Errorf("a brief history has %s", brief.Result)
	}
}

func TestAShortSecretArgumentIsMaskedWhenEscaped(t *testing.T) {
	r := record("a")
	r.Arguments = []byte(`{"password":"a b/\"c"}`)
	r.Path = "/login/a%20b%2F%22c"
	r.Result = []byte(`{"url":"?p=a+b%2F%22c","said":"a b/\"c"}`)
	e := readBack(t, r, false)
	if got := e.Path + " " + e.Result; got != `/login/[redacted] {"url":"?p=[redacted]","said":"[redacted]"}` {
		t.Errorf("got %s", got)
	}
}

func TestNoPasswordIsKeptHoweverItIsWrapped(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		password := "QQ" + rapid.StringOfN(rapid.RuneFrom([]rune("Q\"\\{}:=, é\n")), 0, 40, -1).Draw(t, "password") + "Q"
		padding := strings.Repeat("x", rapid.IntRange(0, 2*maxChars).Draw(t, "padding"))
		text := jsontext.Value(fmt.Appendf(nil, `{"a":"%s","password":%s}`, padding, document.AppendQuoted(nil, password)))
		if rapid.Bool().Draw(t, "indented") {
			_ = text.Indent()
		}
		for range rapid.IntRange(0, 2).Draw(t, "wrappings") {
			text = fmt.Appendf(nil, `{"body":%s}`, document.AppendQuoted(nil, []byte(text)))
		}
		r := record("a")
		r.Result = text
		if rapid.Bool().Draw(t, "in the arguments") {
			r.Arguments = text
		}
		if line := readBack(t, r, false).Line; strings.Contains(string(line), "Q") {
			t.Fatalf("%s holds the password", line)
		}
	})
}

func FuzzLine(f *testing.F) {
	f.Add(`{"password":["a",{"b":12345678}]}`, `\"token\": \"a\\\" secret=1 <pwd> x`)
	f.Fuzz(func(t *testing.T, arguments, result string) {
		r := record("a")
		r.Arguments, r.Result = []byte(arguments), []byte(result)
		readBack(t, r, false)
	})
}

func BenchmarkLine(b *testing.B) {
	r, writer := record("a"), new(lineWriter)
	r.Result = []byte(strings.Repeat(`{"id":12345,"name":"Fountain pen","active":true},`, 100))
	for b.Loop() {
		writer.write(r, false)
	}
}

func TestAnArgumentThatIsSentAsASecretIsMasked(t *testing.T) {
	r := record("a")
	r.Arguments = []byte(`{"pw":"correct horse","user":"ann"}`)
	r.SecretArguments = []string{"pw"}
	r.Result = []byte("got correct horse")
	e := readBack(t, r, false)
	if got := string(e.Arguments) + e.Result; got != `{"pw":"[redacted]","user":"ann"}got [redacted]` {
		t.Errorf("got %s", got)
	}
}

func TestASecretInAProgramIsMasked(t *testing.T) {
	r := record("a")
	r.Arguments = []byte(`{"program":"call(\"a\"; {password: \"correct horse\",\npw:\"s3cr\", user: \"ann\"})"}`)
	r.SecretArguments = []string{"pw"}
	r.Result = []byte("got correct horse")
	e := readBack(t, r, false)
	want := `{"program":"call(\"a\"; {password: \"[redacted]\",\npw:\"[redacted]\", user: \"ann\"})"}got [redacted]`
	if got := string(e.Arguments) + e.Result; got != want {
		t.Errorf("got %s", got)
	}
}
