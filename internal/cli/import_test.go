package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const importedDocument = `openapi: 3.0.3
info: {title: Shop}
servers: [{url: /v1}]
paths:
  /orders: {get: {operationId: listOrders}}
  /notes: {post: {requestBody: {$ref: note.yaml}}}
`

const importedNote = "content: {application/json: {schema: {properties: {text: {type: string}}}}}"

func runImport(t *testing.T, stdin string, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	input, err := os.Open(importFile(t, t.TempDir(), "stdin", stdin))
	if err != nil {
		t.Fatal(err)
	}
	defer input.Close()
	var out, summary strings.Builder
	a := &app{ctx: t.Context(), stdin: input, stdout: &out, stderr: &summary}
	err = a.run(append([]string{"import"}, args...))
	return out.String(), summary.String(), err
}

func importFile(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestImportKeepsTheCardApartFromTheSummary(t *testing.T) {
	card, summary, err := runImport(t, "curl https://example.com/a -H 'X-Api-Key: abc'", "-", "--name", "ping", "--prefix", "shop")
	if err != nil || !strings.Contains(card, "name: ping") || !strings.Contains(card, "toolPrefix: shop") || strings.Contains(card, "Imported") {
		t.Errorf("got %v and\n%s", err, card)
	}
	if !strings.Contains(summary, "Imported 1 route.") || !strings.Contains(summary, "CARD_EXAMPLE_COM_API_KEY") {
		t.Errorf("the summary is\n%s", summary)
	}
}

func TestImportReplacesAFileOnlyWhenForcedAndAble(t *testing.T) {
	dir := t.TempDir()
	output := importFile(t, dir, "card.yaml", "mine")
	for _, c := range []struct{ source, flag string }{
		{"curl example.com", "--prefix=a"},
		{"not a source", "--force"},
		{`{"info": {}, "item": [{"request": "example.com"}, {"name": "Broken", "request": 7}]}`, "--force"},
	} {
		_, _, err := runImport(t, c.source, "-", "-o", output, c.flag)
		written, _ := os.ReadFile(output)
		entries, _ := os.ReadDir(dir)
		if string(written) != "mine" || err == nil || len(entries) != 1 {
			t.Errorf("%+v: got %v, %d files and %q", c, err, len(entries), written)
		}
	}
}

func TestImportNamesTheFixForAMistakenPath(t *testing.T) {
	dir := t.TempDir()
	for want, args := range map[string][]string{
		"is a folder":           {"-", "-o", dir},
		"give -o a file":        {"-", "-o", dir + "/new/"},
		"must start with https": {"example.com/openapi.json"},
	} {
		_, _, err := runImport(t, "curl example.com", args...)
		entries, _ := os.ReadDir(dir)
		if err == nil || !strings.Contains(err.Error(), want) || len(entries) > 0 {
			t.Errorf("%v: got %v and %d files", args, err, len(entries))
		}
	}
	_, summary, err := runImport(t, "curl example.com", "-", "-o", filepath.Join(dir, "shop"))
	if err != nil || !strings.Contains(summary, "does not end in .yaml") {
		t.Errorf("got %v and\n%s", err, summary)
	}
}

func TestImportKeepsTheOldFileAndNamesWhatChanged(t *testing.T) {
	output := filepath.Join(t.TempDir(), "card.yaml")
	force := func(source string) (summary, card, backup string) {
		t.Helper()
		_, summary, err := runImport(t, source, "-", "-o", output, "--force")
		if err != nil {
			t.Fatal(err)
		}
		written, _ := os.ReadFile(output)
		kept, _ := os.ReadFile(output + ".bak")
		return summary, string(written), string(kept)
	}
	_, first, backup := force("curl example.com/same\ncurl example.com/gone\ncurl example.com/edited")
	if !strings.HasPrefix(first, "# ") || !strings.Contains(first, "extends") || backup != "" {
		t.Errorf("got the backup %q and\n%s", backup, first)
	}
	// The Accept header moves from the card to its routes, which changes none of them.
	const second = "curl example.com/same\ncurl example.com/new -H 'Accept: text/csv'\ncurl example.com/edited?a=1"
	summary, _, backup := force(second)
	if !strings.Contains(summary, "Added 1: get_new\nRemoved 1: get_gone\nChanged 1: get_edited\n") || backup != first {
		t.Errorf("got the backup %q and\n%s", backup, summary)
	}
	summary, _, backup = force(second)
	if !strings.Contains(summary, "Every route is as it was.") || backup != first {
		t.Errorf("a second run gave the backup %q and\n%s", backup, summary)
	}
}

func TestImportReadsOnlyFilesBesideTheSource(t *testing.T) {
	dir := t.TempDir()
	source, note := importFile(t, dir, "api.yaml", importedDocument), importFile(t, dir, "note.yaml", importedNote)
	if _, summary, err := runImport(t, "", source, "--base-url", "https://example.com"); err != nil || !strings.Contains(summary, "Imported 2 routes") {
		t.Errorf("got %v and %s", err, summary)
	}
	os.Remove(note)
	if err := os.Symlink(importFile(t, t.TempDir(), "elsewhere.yaml", importedNote), note); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	if _, summary, err := runImport(t, "", source, "--base-url", "https://example.com"); err != nil || !strings.Contains(summary, "POST /notes") {
		t.Errorf("a link was followed out of the folder: got %v and %s", err, summary)
	}
}

func TestImportFetchesThroughTheGuard(t *testing.T) {
	docs := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/api.yaml" {
			t.Errorf("%s was fetched", r.URL)
		}
		_, _ = io.WriteString(w, importedDocument)
	}))
	defer docs.Close()
	t.Setenv("AGENT_EGRESS_ALLOW", "")
	if _, _, err := runImport(t, "", docs.URL+"/api.yaml"); err == nil || !strings.Contains(err.Error(), "AGENT_EGRESS_ALLOW") {
		t.Errorf("got %v", err)
	}
	t.Setenv("AGENT_EGRESS_ALLOW", "127.0.0.1")
	if card, _, err := runImport(t, "", docs.URL+"/api.yaml"); err != nil || !strings.Contains(card, "baseUrl: "+docs.URL+"/v1\n") {
		t.Errorf("got %v and\n%s", err, card)
	}
}
