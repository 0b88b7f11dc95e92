package importer_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer"
	"github.com/hookcard/hookcard/internal/importer/importtest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func mustImport(t *testing.T, source string, o importer.Options) *importer.Result {
	t.Helper()
	result, err := importer.Import(t.Context(), []byte(source), o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// api returns a document with these paths, followed by any further top-level lines.
func api(paths string, more ...string) string {
	return "openapi: 3.0.3\ninfo: {title: Pets}\npaths: {" + paths + "}\n" + strings.Join(more, "\n")
}

const server = "servers: [{url: 'https://api.example.com'}]"

func posting(schema string) string {
	return "/a: {post: {requestBody: {content: {application/json: {schema: " + schema + "}}}}}"
}

func TestGolden(t *testing.T) {
	goldens, _ := filepath.Glob("testdata/*.golden")
	if len(goldens) == 0 {
		t.Fatal("no golden files")
	}
	for _, golden := range goldens {
		source := strings.TrimSuffix(golden, ".golden")
		t.Run(filepath.Base(source), func(t *testing.T) {
			data, err := os.ReadFile(source)
			if err != nil {
				t.Fatal(err)
			}
			result := mustImport(t, string(data), importer.Options{Source: filepath.Base(source)})
			got := string(result.YAML) + "\n" + result.String()
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, _ := os.ReadFile(golden); got != strings.ReplaceAll(string(want), "\r\n", "\n") {
				t.Errorf("differs from %s (run with -update to see how):\n%s", golden, got)
			}
			importtest.Load(t, result)
		})
	}
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	for _, c := range []struct {
		source string
		o      importer.Options
		want   string
	}{
		{source: "", want: "source:1:1: it is empty"},
		{source: "hello", want: "source:1:1: this is not an OpenAPI document"},
		{source: "<!DOCTYPE html>\n<p a: b: c>", want: "this is a web page"},
		{source: "openapi: 3.0.0\npaths:\n  /a: [\n", want: "not valid YAML"},
		{source: "{\"openapi\": \"3.0.0\",\n \"paths\": {\"/a\": {,}}}", want: "source:2:19: not valid JSON"},
		{source: "paths: {}", want: "does not give its version"},
		{source: "\nopenapi: 4.0.0", want: "source:2:1: OpenAPI 4.0.0 is not"},
		{source: api(""), want: "source:3:1: the document has no operations"},
		{source: api("/a: {get: {}}"), want: "--base-url"},
		{source: api("/a: {head: {}}", server), want: "HEAD /a: a card sends"},
		{source: api("/a: {get: {tags: [orders]}}", server), o: importer.Options{Include: []string{"ordres"}}, want: `did you mean "orders"?`},
		{source: api("/a: {get: {tags: [misc, repository]}}", server), o: importer.Options{Include: []string{"repo"}}, want: `did you mean "repository"?`},
		{source: api("/a: {get: {}}", server), o: importer.Options{Exclude: []string{"*"}}, want: "leaves none"},
		{source: api("/a: {get: {}}"), o: importer.Options{BaseURL: "example.com"}, want: "not an http or https URL"},
		{source: api("/a: {get: {}}"), o: importer.Options{BaseURL: "https://u:p@example.com"}, want: "holds credentials"},
		{source: "curl https://example.com", o: importer.Options{Include: []string{"a"}}, want: "--include"},
		{source: api("/a: {get: {security: [{k: []}]}}", server, "components: {securitySchemes: {k: {type: apiKey, in: header, name: My Key}}}"), want: `has the name "My Key"`},
		{source: "curl -s", want: "source:1:1: the command has no URL"},
		{source: "curl 'https://example.com", want: "source:1:6: not a shell command"},
		{source: "curl https://example.com/?a=1&b=2", want: "source:1:30: the shell ends the command at this &"},
		{source: "curl https://example.com\n  -d a=1", want: "source:2:3: this line is not part of the command"},
		{source: "curl https://example.com -H", want: "source:1:26: --header has no value"},
		{source: "curl https://example.com -H Accept: text/plain", want: "source:1:37: this is a second URL"},
		{source: "curl https://example.com -H “Accept:x”", want: "typographic quote"},
		{source: "curl https://example.com --json '{\"a\": }'", want: "source:1:33: at line 1, column 7 of this data: not valid JSON"},
		{source: "curl https://example.com --digest -u a:b", want: "--digest"},
		{source: "curl ftp://example.com/a", want: "only http and https"},
		{source: `{"name": "t", "api_schema": {"method": "GET"}}`, want: "source:1:1: it has no api_schema.url"},
		{source: `{"name": "t", "api_schema": {"url": "https://{host}/a"}}`, want: "may not choose where a request goes"},
	} {
		if _, err := importer.Import(t.Context(), []byte(c.source), c.o); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.source, err, c.want)
		}
	}
}

func TestBaseURL(t *testing.T) {
	const swagger = "swagger: '2.0'\npaths: {/a: {get: {}}}\n"
	with := func(servers string) string { return api("/a: {get: {}}", "servers: "+servers) }
	for _, c := range []struct{ source, flag, fetchedFrom, want string }{
		{source: with("[{url: /v1}, {url: 'https://b.example.com/'}]"), want: "https://b.example.com"},
		{source: with("[{url: 'http://a.example.com'}, {url: 'https://a.example.com'}]"), want: "https://a.example.com"},
		{source: with("[{url: //a.example.com/v1}]"), want: "https://a.example.com/v1"},
		{source: with("[{url: a.example.com/v1}]"), want: "https://a.example.com/v1"},
		{source: with("[{url: 'https://{tenant}.example.com'}]"), want: "https://${CARD_PETS_TENANT}.example.com"},
		{source: with("[{url: 'https://a.example.com/bot{token}', variables: {token: {default: abc}}}]"), want: "https://a.example.com/bot${CARD_PETS_TOKEN}"},
		{source: with("[{url: 'https://${HOME}/a'}]"), want: "https://${CARD_PETS_HOME}/a"},
		{source: with("[{url: 'https://u:p@a.example.com'}]"), want: "https://a.example.com"},
		{source: with("[{url: ../v1.0}]"), fetchedFrom: "http://docs.example.com/a/b/api.yaml", want: "http://docs.example.com/a/v1.0"},
		{source: with("[]"), fetchedFrom: "https://docs.example.com/a/api.yaml", want: "https://docs.example.com"},
		{source: with("[{url: /api/v1}]"), flag: "http://localhost:9090/", want: "http://localhost:9090/api/v1"},
		{source: with("[{url: /api/v1}]"), flag: "http://localhost:9090/api/v1", want: "http://localhost:9090/api/v1"},
		{source: with("[{url: 'https://a.example.com/v1'}]"), flag: "http://localhost:1", want: "http://localhost:1"},
		{source: with("[]"), flag: "${PETS_URL}", want: "${PETS_URL}"},
		{source: swagger + "host: a.example.com\nschemes: [http]\nbasePath: v1/", want: "http://a.example.com/v1"},
		{source: swagger + "basePath: /api/v1", fetchedFrom: "http://localhost:3000/swagger.json", want: "http://localhost:3000/api/v1"},
		{source: "curl localhost:8080/a", want: "http://localhost:8080"},
		{source: "curl api.example.com/a", want: "https://api.example.com"},
		{source: `curl "$BASE/a"`, want: "${BASE}"},
		{source: `curl "http://localhost:$PORT/a"`, want: "http://localhost:${PORT}"},
		{source: `curl 'https://{shop}.example.com/a'`, want: "https://${CARD_EXAMPLE_COM_SHOP}.example.com"},
	} {
		result := mustImport(t, c.source, importer.Options{BaseURL: c.flag, URL: c.fetchedFrom})
		if got := result.Cards[0].Config.BaseURL; got != c.want {
			t.Errorf("%q: got %s, want %s", c.source, got, c.want)
		}
	}
}

func TestFilters(t *testing.T) {
	source := api("/pets: {get: {operationId: listPets, tags: [Pets]}}, '/admin/users/{id}': {delete: {tags: [Admin]}}, /ping: {get: {}}", server)
	for _, c := range []struct{ include, exclude, want string }{
		{include: "pets", want: "list_pets"},
		{include: "listPets /ping", want: "list_pets get_ping"},
		{exclude: "/admin/*", want: "list_pets get_ping"},
		{include: "/p*", exclude: "list_*", want: "get_ping"},
	} {
		var names []string
		for _, route := range mustImport(t, source, importer.Options{Include: strings.Fields(c.include), Exclude: strings.Fields(c.exclude)}).Cards[0].Config.Routes {
			names = append(names, route.Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestReferencesToFiles(t *testing.T) {
	folder := fstest.MapFS{
		"parts/pet.yaml":  {Data: []byte("Pet: {properties: {tag: {$ref: 'tag.json'}, id: {$ref: '../api.yaml#/components/schemas/Id'}}}")},
		"parts/tag.json":  {Data: []byte(`{"type": "boolean"}`)},
		".hidden.yaml":    {Data: []byte("type: string")},
		"credentials.txt": {Data: []byte("type: string")},
	}
	source := func(ref string) string {
		return api(posting("{$ref: '"+ref+"'}")+", /b: {get: {}}", server, "components: {schemas: {Id: {type: integer}}}")
	}
	o := importer.Options{Source: "docs/api.yaml", Folder: folder, File: "api.yaml"}
	got := string(mustImport(t, source("./parts/pet.yaml#/Pet"), o).YAML)
	if !strings.Contains(got, "{name: tag, type: boolean") || !strings.Contains(got, "{name: id, type: integer") {
		t.Errorf("got\n%s", got)
	}
	for _, ref := range []string{"../pet.yaml", "/parts/tag.json", ".hidden.yaml", "credentials.txt", "file:parts/tag.json", "gone.yaml", "parts/pet.yaml#/Gone"} {
		if result := mustImport(t, source(ref), o); len(result.LeftOut) != 1 || !strings.Contains(result.LeftOut[0].Reason, ref) {
			t.Errorf("%s: left out %v", ref, result.LeftOut)
		}
	}
	if result := mustImport(t, source("parts/tag.json"), importer.Options{}); len(result.LeftOut) != 1 {
		t.Error("a file was read for a source that has no folder")
	}
}

// chain returns schemas S0 to Sn, each made from the next by the format.
func chain(n int, format string) string {
	var text strings.Builder
	text.WriteString("components:\n  schemas:\n")
	for i := range n {
		next := fmt.Sprintf("{$ref: '#/components/schemas/S%d'}", i+1)
		fmt.Fprintf(&text, "    S%d: %s\n", i, strings.NewReplacer("NEXT", next, "#N", fmt.Sprint(i)).Replace(format))
	}
	fmt.Fprintf(&text, "    S%d: {type: object, properties: {end: {type: string}}}\n", n)
	return text.String()
}

func TestToolsStaySmall(t *testing.T) {
	const first = "{$ref: '#/components/schemas/S0'}"
	many := func(n int, format string) string {
		parts := make([]string, n)
		for i := range parts {
			parts[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(parts, ", ")
	}
	for name, source := range map[string]string{
		"doubling properties": api(posting(first), server, chain(40, "{properties: {a: NEXT, b: NEXT, c: NEXT, d: NEXT}}")),
		"doubling allOf":      api(posting(first), server, chain(40, "{allOf: [NEXT, NEXT], properties: {p#N: NEXT}}")),
		"doubling oneOf":      api(posting(first), server, chain(40, "{oneOf: [NEXT, {type: array, items: NEXT}]}")),
		"a loop of allOf":     api(posting(first), server, chain(1, "{allOf: ["+first+", NEXT]}")),
		"a loop of oneOf":     api(posting(first), server, chain(1, "{oneOf: ["+first+", NEXT]}")),
		"a long enum":         api(posting("{properties: {a: {enum: ["+many(5000, "value%d")+"]}}}"), server),
		"long descriptions":   api(posting("{properties: {"+many(60, `p%d: {description: '`+strings.Repeat(`"é" `, 500)+`'}`)+"}}"), server),
		"many properties":     api(posting("{properties: {"+many(2000, "p%d: {type: string}")+"}}"), server),
		"many parameters":     api("/a: {get: {parameters: ["+many(2000, "{name: p%d, in: query}")+"]}}", server),
		"long curl data":      "curl example.com --json '{" + many(50, `"p%d": "`+strings.Repeat("x", 1000)+`"`) + "}'",
	} {
		t.Run(name, func(t *testing.T) {
			result := mustImport(t, source, importer.Options{})
			tool := cards.NewTool(result.Cards[0], &result.Cards[0].Config.Routes[0])
			if size := len(tool.InputSchema(func(string) bool { return false })) + len(tool.Description()); size > 15_500 {
				t.Errorf("the tool takes %d bytes", size)
			}
			importtest.Load(t, result)
		})
	}
}

func TestLimits(t *testing.T) {
	var aliases strings.Builder
	aliases.WriteString("openapi: 3.0.0\na0: &a0 [x, x, x, x, x, x, x, x]\n")
	for i := range 12 {
		fmt.Fprintf(&aliases, "a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8))
	}
	var properties, parts strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&properties, "p%d: {}, ", i)
		parts.WriteString("{$ref: '#/wide'}, ")
	}
	for want, source := range map[string]string{
		"64 MiB":             strings.Repeat(" ", importer.MaxSourceBytes+1),
		"values":             "[" + strings.Repeat("0,", 4<<20) + "0]",
		"aliases expand":     aliases.String(),
		"references explode": api(posting("{allOf: ["+parts.String()+"]}"), server, "wide: {properties: {"+properties.String()+"}}"),
		"nested over 100":    api(posting("{$ref: '#/components/schemas/S0'}"), server, chain(200, "{allOf: [NEXT]}")),
		"in a circle":        api("/a: {get: {parameters: [{$ref: '#/p'}]}}", server, "p: {$ref: '#/p'}"),
		"2000 arguments":     "curl example.com" + strings.Repeat(" -s", 2000),
		"nesting is deeper":  "curl example.com/" + strings.Repeat("$(", 100_000),
	} {
		if _, err := importer.Import(t.Context(), []byte(source), importer.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want %q", err, want)
		}
	}
}

func TestAllocationsGrowWithTheOperations(t *testing.T) {
	allocations := func(n int) float64 {
		var paths, schemas strings.Builder
		for i := range n {
			fmt.Fprintf(&paths, "/a%d: {post: {operationId: same, requestBody: {content: {application/json: {schema: {$ref: '#/schemas/S%[1]d'}}}}}}, ", i)
			fmt.Fprintf(&schemas, "S%d: {properties: {name: {type: string}, next: {$ref: '#/schemas/S%d'}}}, ", i, (i+1)%n)
		}
		source := api(paths.String(), server, "schemas: {"+schemas.String()+"}")
		return testing.AllocsPerRun(1, func() { mustImport(t, source, importer.Options{}) })
	}
	if few, many := allocations(30), allocations(300); many > 11*few {
		t.Errorf("30 operations take %.0f allocations and 300 take %.0f", few, many)
	}
}

func TestFetch(t *testing.T) {
	docs := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/v2/api.yaml?key=s3cr3t", http.StatusFound)
		case "/v2/api.yaml":
			_, _ = io.WriteString(w, "the document")
		default:
			http.NotFound(w, r)
		}
	}))
	defer docs.Close()
	data, from, err := importer.Fetch(t.Context(), docs.Client(), docs.URL+"/moved")
	if string(data) != "the document" || from != docs.URL+"/v2/api.yaml" || err != nil {
		t.Errorf("got %q from %s, %v", data, from, err)
	}
	_, _, err = importer.Fetch(t.Context(), docs.Client(), docs.URL+"/gone?key=s3cr3t")
	if err == nil || !strings.Contains(err.Error(), "HTTP 404") || strings.Contains(err.Error(), "s3cr3t") {
		t.Errorf("got %v", err)
	}
}

func TestBrokenSourcesGiveAProblem(t *testing.T) {
	_, err := importer.Import(t.Context(), []byte("openapi: 3.0.0\npaths:\n\t/a: {}"), importer.Options{Source: "api.yaml"})
	if problem, ok := errors.AsType[document.Problem](err); !ok || problem.File != "api.yaml" || problem.Line != 3 {
		t.Errorf("got %v", err)
	}
}
