// Package importtest lets the tests of a reader follow a source down to the request that its card sends.
package importtest

import (
	"cmp"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/internal/importer"
)

// Import converts a source, and fails the test on an error.
func Import(t testing.TB, source string, o importer.Options) *importer.Result {
	t.Helper()
	result, err := importer.Import(t.Context(), []byte(source), o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Load serves the cards as the summary says to, and fails the test on any fault.
// A variable's value is its name in lower case without CARD_ and the card's name, as in "api-key"; that of a flag or of LIMIT is 7.
// Any other variable of the environment is "private".
func Load(t testing.TB, result *importer.Result) *exec.Runner {
	t.Helper()
	file := filepath.Join(t.TempDir(), "card.yaml")
	if err := os.WriteFile(file, result.YAML, 0o600); err != nil {
		t.Fatal(err)
	}
	environment := map[string]string{"LIMIT": "7"}
	flags := map[string]string{}
	ownPrefix := "card_" + cards.ToolName(result.Cards[0].Name) + "_"
	for _, v := range result.Variables {
		if v.IsFlag {
			flags[v.Name] = "7"
		} else if environment[v.Name] == "" {
			environment[v.Name] = strings.ReplaceAll(strings.TrimPrefix(strings.ToLower(v.Name), ownPrefix), "_", "-")
		}
	}
	guard, err := egress.New(egress.Options{Allow: "127.0.0.1", Getenv: func(string) string { return "" }})
	if err != nil {
		t.Fatal(err)
	}
	getenv := func(name string) string { return cmp.Or(environment[name], "private") }
	runner, err := exec.New(exec.Options{Sources: exec.Sources{Paths: []string{file}, Getenv: getenv, Variables: flags}, Guard: guard, Blocking: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(runner.Close)
	for _, problem := range runner.Problems() {
		if !problem.Warning {
			t.Errorf("%v in\n%s", problem, result.YAML)
		}
	}
	return runner
}

// API is a loopback server that records what it is sent.
type API struct {
	url      string
	requests chan Exchange
}

// Exchange is a request that arrived, and what the model read of its reply.
type Exchange struct {
	*http.Request
	Body, Answer string
}

// NewAPI starts a server that answers everything with one booking.
func NewAPI(t testing.TB) API {
	requests := make(chan Exchange, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- Exchange{Request: r, Body: string(body)}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"booking": {"id": 5, "cost": 9}}`)
	}))
	t.Cleanup(server.Close)
	return API{server.URL, requests}
}

// Call imports a source with the server's /v as its base URL, and calls one of its tools: by default, the first.
func (api API) Call(t testing.TB, source, tool, arguments string) Exchange {
	t.Helper()
	result := Import(t, source, importer.Options{BaseURL: api.url + "/v"})
	runner := Load(t, result)
	call, err := runner.Prepare(nil, cmp.Or(tool, result.Cards[0].Config.Routes[0].Name), []byte(arguments))
	if err != nil {
		t.Fatal(err)
	}
	answer := runner.Do(t.Context(), call)
	if answer.IsError {
		t.Fatalf("%s from\n%s", answer.Text, result.YAML)
	}
	exchange := <-api.requests
	exchange.Answer = string(answer.Text)
	return exchange
}

// String returns the request as text, with B for a multipart boundary.
func (e Exchange) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s\n", e.Method, e.RequestURI)
	_ = e.Header.Write(&text)
	written := strings.ReplaceAll(text.String()+"body: "+e.Body+"\n", "\r", "")
	if _, parameters, _ := mime.ParseMediaType(e.Header.Get("Content-Type")); parameters["boundary"] != "" {
		return strings.ReplaceAll(written, parameters["boundary"], "B")
	}
	return written
}

// HasLines fails the test for each line that the request's text lacks.
func (e Exchange) HasLines(t testing.TB, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains("\n"+e.String(), "\n"+line+"\n") {
			t.Errorf("%s lacks %s", e, line)
		}
	}
}

// Says fails the test for each part that neither the cards nor the summary hold.
func Says(t testing.TB, result *importer.Result, parts ...string) {
	t.Helper()
	written := string(result.YAML) + result.String()
	for _, part := range parts {
		if !strings.Contains(written, part) {
			t.Errorf("%s\nlacks %s", written, part)
		}
	}
}
