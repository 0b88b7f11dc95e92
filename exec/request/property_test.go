package request_test

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"

	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/wire"
)

// received returns a request as a server reads it.
func received(req *wire.Request) (*http.Request, error) {
	sent, err := http.NewRequest(req.Method, req.URL.String(), bytes.NewReader(req.Body))
	if err != nil {
		return nil, err
	}
	sent.Header = req.Header
	var stream bytes.Buffer
	if err := sent.Write(&stream); err != nil {
		return nil, err
	}
	return http.ReadRequest(bufio.NewReader(&stream))
}

func readForm(r *http.Request) []string {
	_ = r.ParseMultipartForm(1 << 20) // for a form that is not multipart, it fills PostForm all the same
	return append(r.PostForm["v"], append(r.PostForm["fixed"], fmt.Sprint(len(r.PostForm)))...)
}

// Each place reads back the argument, the card's own neighbouring value, and how many values there are.
var places = map[string]struct {
	route string
	read  func(*http.Request) []string
}{
	"path": {`path: "/x{{v}}/1"`, func(r *http.Request) []string {
		segments := strings.Split(r.URL.EscapedPath(), "/")[1:]
		value, _ := url.PathUnescape(segments[0][1:])
		return []string{value, segments[1], fmt.Sprint(len(segments))}
	}},
	"query": {`path: "/?v={{v}}&fixed=1"`, func(r *http.Request) []string {
		return append(r.URL.Query()["v"], r.URL.Query().Get("fixed"), fmt.Sprint(len(r.URL.Query())))
	}},
	"cookie": {`headers: {Cookie: "v={{v}}; fixed=1"}`, func(r *http.Request) []string {
		value, _ := url.PathUnescape(r.Cookies()[0].Value)
		return []string{value, r.Cookies()[1].Value, fmt.Sprint(len(r.Cookies()))}
	}},
	"JSON": {`method: POST, bodyTemplate: '{"fixed": "1", "v": "x{{v}}"}'`, func(r *http.Request) []string {
		var body map[string]string
		_ = json.NewDecoder(r.Body).Decode(&body)
		return []string{strings.TrimPrefix(body["v"], "x"), body["fixed"], fmt.Sprint(len(body))}
	}},
	"form":      {`method: POST, contentType: application/x-www-form-urlencoded, bodyTemplate: "v={{v}}&fixed=1"`, readForm},
	"multipart": {`method: POST, contentType: multipart/form-data, bodyTemplate: {v: "{{v}}", fixed: 1}`, readForm},
	"XML": {`method: POST, contentType: text/xml, bodyTemplate: "<r><e>{{v}}</e><e>1</e></r>"`, func(r *http.Request) []string {
		var body struct {
			E []string `xml:"e"`
		}
		_ = xml.NewDecoder(r.Body).Decode(&body)
		return append(body.E, fmt.Sprint(len(body.E)))
	}},
}

// arrivesUnchanged returns a check that an argument reaches every place as it was given.
func arrivesUnchanged(t testing.TB) func(value string) error {
	plans := map[string]*request.Plan{}
	for name, place := range places {
		plans[name] = mustCompile(t, "", place.route+", parameters: [{name: v}]")
	}
	return func(value string) error {
		arguments, err := json.Marshal(map[string]string{"v": value})
		if err != nil {
			return err
		}
		for name, place := range places {
			req, _, failure := render(plans[name], string(arguments))
			if failure != nil && (name == "XML" || value == "" && name == "path") {
				continue // refused, as other tests show
			} else if failure != nil {
				return fmt.Errorf("%s: %w", name, failure)
			}
			r, err := received(req)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if got := place.read(r); !reflect.DeepEqual(got, []string{value, "1", "2"}) {
				return fmt.Errorf("%s: %q arrived as %q", name, value, got)
			}
		}
		return nil
	}
}

func TestAnyArgumentArrivesUnchangedAndInItsOwnPlace(t *testing.T) {
	check := arrivesUnchanged(t)
	awkward := rapid.StringOf(rapid.SampledFrom([]rune("\"'\\/?#&=;%+ \r\n<>{}$.,-é📦")))
	property.Check(t, func(t *rapid.T) {
		if err := check(rapid.OneOf(awkward, rapid.String()).Draw(t, "value")); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzArgument(f *testing.F) {
	check := arrivesUnchanged(f)
	f.Add(`", "admin": true, "x": "&fixed=2`)
	f.Fuzz(func(t *testing.T, value string) {
		if err := check(value); err != nil && utf8.ValidString(value) {
			t.Fatal(err)
		}
	})
}

const upload = `method: POST, contentType: multipart/form-data, parameters: [
	{name: title}, {name: meta, type: object, style: json}, {name: doc, type: file, filename: "{{name}}", mediaType: text/csv}, {name: name}]`

func TestMultipart(t *testing.T) {
	plan := mustCompile(t, "", upload)
	const arguments = `{"title":"hi","meta":{"a":1},"doc":"AP8K","name":"a\"\r\n.csv"}`
	req, bound, failure := render(plan, arguments)
	r, err := received(req)
	if failure != nil || err != nil {
		t.Fatal(failure, err)
	}
	parts, err := r.MultipartReader()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		content, _ := io.ReadAll(part)
		got = append(got, fmt.Sprintf("%s|%s|%s|%q", part.FormName(), part.FileName(), part.Header.Get("Content-Type"), content))
	}
	if want := []string{`title|||"hi"`, `meta||application/json|"{\"a\":1}"`, `doc|a%22%0D%0A.csv|text/csv|"\x00\xff\n"`}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
	if shown := string(bound.Masked().Body); !strings.Contains(shown, "[a file of 3 bytes]") {
		t.Errorf("shown as %s", shown)
	}

	again, _, _ := render(plan, arguments)
	other, _, _ := render(plan, strings.Replace(arguments, "AP8K", "AP8L", 1))
	if !bytes.Equal(request.Digest(req), request.Digest(again)) || bytes.Equal(request.Digest(req), request.Digest(other)) {
		t.Error("a digest must depend on the content, and not on the boundary")
	}
}

func BenchmarkRender(b *testing.B) {
	file := base64.StdEncoding.EncodeToString(make([]byte, 5<<20))
	for _, bb := range []struct{ name, route, arguments string }{
		{"get", `path: "/orders/{{id}}", queryParams: {verbose: "{{verbose}}"}, parameters: [{name: id}, {name: verbose, type: boolean}]`, `{"id":"A1","verbose":true}`},
		{"post", `method: POST, bodyTemplate: '{"subject": "{{subject}}"}', parameters: [{name: subject}]`, `{"subject":"Late"}`},
		{"upload 5 MB", upload, `{"title":"hi","meta":{},"name":"a","doc":"` + file + `"}`},
	} {
		plan := mustCompile(b, "", bb.route)
		b.Run(bb.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, _, failure := render(plan, bb.arguments); failure != nil {
					b.Fatal(failure)
				}
			}
		})
	}
}
