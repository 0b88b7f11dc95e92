package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

// recipe writes the card of docs/workflows.md that has this name, and returns its path.
func recipe(t *testing.T, name string) string {
	t.Helper()
	for _, block := range blocks(readFile(t, "../docs/workflows.md"), "yaml") {
		if strings.HasPrefix(block, "name: "+name+"\n") {
			path := filepath.Join(t.TempDir(), "card.yaml")
			writeFile(t, path, block)
			return path
		}
	}
	t.Fatalf("the page has no card named %s", name)
	return ""
}

func TestADryRunOfStepsShowsTheFirstRequestAndThePlan(t *testing.T) {
	got := run(t, hookcard(t, "call", recipe(t, "Handbook"), "propose_page", "path=a/b.md", "text=hi", "branch=b", "title=t", "--dry-run"))
	const plan = `{"content":"aGk=","new_branch":"b","message":"t"}

Steps:
1. create_file: POST /contents/{{path}}
2. open_pull_request: POST /pulls
3. ask_for_review: POST /pulls/{{number}}/requested_reviewers, if .reviewer
`
	if !strings.HasPrefix(got, "POST https://git.example.com/api/v1/repos/acme/handbook/contents/a/b.md\n") || !strings.HasSuffix(got, plan) {
		t.Errorf("got %s", got)
	}
}

func TestThePageShowsTheErrorOfAFailureHalfWay(t *testing.T) {
	path := recipe(t, "Handbook")
	writeFile(t, path, strings.Replace(readFile(t, path), "- {body: {number: 4", "- {when: {title: other}, body: {number: 4", 1))
	got, err := hookcard(t, "call", path, "propose_page", "path=a.md", "text=hi", "branch=b", "title=t", "--mock", "--yes").Output()
	if err == nil || len(got) == 0 || !strings.Contains(readFile(t, "../docs/workflows.md"), "```\n"+string(got)+"```") {
		t.Errorf("got %s (%v)", got, err)
	}
}

func TestATableGivesTheSameRowsHoweverItWasSaved(t *testing.T) {
	const rows = `[{"sku":"007","name":"Büro, oak"}]` + "\n"
	saved := map[string]struct{ body, want string }{
		"commas":     {"sku,name\n007,\"Büro, oak\"\n", rows},
		"semicolons": {"\ufeffsku;name\r\n007;Büro, oak\r\n;\r\n", rows},
		"tabs":       {"sku\tname\n007\tBüro, oak", rows},
		"windows":    {"sep=;\r\nsku;name\r\n007;B\xfcro, oak\r\n", rows},
		"title":      {"Stock\nsku,name\n007,oak\n", "cannot be read as CSV: line 2"},
	}
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/csv")
		fmt.Fprint(w, saved[r.FormValue("as")].body)
	}))
	defer api.Close()
	path := filepath.Join(t.TempDir(), "card.yaml")
	writeFile(t, path, "config: {baseUrl: '"+api.URL+"', responseFormat: compact, routes: [{name: stock, description: d, transform: ., parameters: [{name: as, in: query}]}]}")
	for name, file := range saved {
		got, err := hookcard(t, "call", path, "stock", "as="+name).Output()
		if !strings.Contains(string(got), file.want) || (err == nil) != (file.want == rows) {
			t.Errorf("%s: got %s (%v)", name, got, err)
		}
	}
}
