package access

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/exec"
)

func TestAnEntry(t *testing.T) {
	for _, test := range []struct {
		fields string
		want   exec.Caller
	}{
		{"", exec.Caller{}},
		{"tools:", exec.Caller{Scope: exec.Scope{Tools: []string{}}}},
		{"tools: []", exec.Caller{Scope: exec.Scope{Tools: []string{}}}},
		{`tools: ""`, exec.Caller{Scope: exec.Scope{Tools: []string{}}}},
		{"tools: Check_*, Open Ticket", exec.Caller{Scope: exec.Scope{Tools: []string{"check_*", "open_ticket"}}}},
		{"enabled: true", exec.Caller{}},
		{"read_only: yes", exec.Caller{Scope: exec.Scope{ReadOnly: true}}},
		{`maxRequestsPerMinute: "60"`, exec.Caller{MaxRequestsPerMinute: 60}},
		{
			"variables: {n: 007, e: 'x-${SET}', d: '${UNSET:-d}', f: '${file:secret}', u: 'x-${UNSET}', t: '{{as}} $${typed}'}",
			exec.Caller{Variables: map[string]string{"n": "007", "e": "x-set", "d": "d", "f": "from a file", "u": "", "t": "{{as}} ${typed}"}},
		},
	} {
		path := clientsWith(t, "clients:\n  - name: a\n    keySha256: #a\n    "+test.fields)
		writeFile(t, filepath.Join(filepath.Dir(path), "secret"), "from a file\r\n")
		visitor, _ := show(newGate(t, Options{ClientsFile: path, Getenv: func(name string) string { return map[string]string{"SET": "set"}[name] }}), "key-of-a")
		got := *visitor.Caller
		got.ID = ""
		got.Name = ""
		if len(got.Variables) == 0 {
			got.Variables = nil
		}
		if !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %#v", test.fields, got)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	const first = "clients:\n  - {name: a, keySha256: '#a'}\n"
	for _, test := range []struct {
		text string
		line int
		want string
	}{
		{"", 1, `"clients:"`},
		{"- name: a", 1, `"clients:"`},
		{first + "  - {name: b, keySha256: '#b', tool: [x]}", 3, `did you mean "tools"`},
		{first + "  - {name: a, keySha256: '#b'}", 3, "also on line 2"},
		{first + "  - {name: b, keySha256: '#a'}", 3, "same key"},
		{first + "  - {keySha256: '#b'}", 3, "no name"},
		{first + "  - {name: b, match: }", 3, "neither"},
		{first + "  - {name: b, keySha256: key-of-b}", 3, "not the key"},
		{first + "  - {name: b, keySha256: '#b', match: {sub: b}}", 3, "both"},
		{first + "  - {name: b, match: {groups: []}}", 3, "one value"},
		{first + "  - {name: b, match: {groups: [x, y]}}", 3, "one value"},
		{first + "  - {name: b, match: {groups: }}", 3, "groups"},
		{first + "  - {name: b, match: {groups: ''}}", 3, "every token"},
		{first + "  - {name: b, match: {groups: ['']}}", 3, "every token"},
		{first + "  - {name: b, keySha256: '#b', tools: ['[']}", 3, "not a pattern"},
		{first + "  - {name: b, keySha256: '#b', variables: {t: [x, y]}}", 3, "one value"},
		{first + "  - {name: b, keySha256: '#b', variables: {t: []}}", 3, "one value"},
		{first + "  - {name: b, keySha256: '#b', variables: {t: 'key-of-${'}}", 3, "opens no reference"},
		{first + "  - {name: b, keySha256: '#b', tools: ['!refund']}", 3, "cannot leave a tool out"},
		{first + "  - ", 3, "empty"},
		{first + "  - name: b: c", 3, ""},
	} {
		_, err := New(t.Context(), Options{ClientsFile: clientsWith(t, test.text)})
		got := fmt.Sprint(err)
		if !strings.Contains(got, fmt.Sprintf("clients.yaml:%d:", test.line)) || !strings.Contains(got, test.want) || strings.Contains(got, "key-of") || strings.Contains(got, "\n") {
			t.Errorf("%q: got %s", test.text, got)
		}
	}
}

// logLines is a log that a test can wait on.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func (l logLines) await(t *testing.T, want string) {
	t.Helper()
	for timeout := time.After(30 * time.Second); ; {
		select {
		case line := <-l:
			if strings.Contains(line, want) {
				return
			}
		case <-timeout:
			t.Fatalf("the log never said %q", want)
		}
	}
}

func TestReloading(t *testing.T) {
	path, log := clientsWith(t, "clients: [{name: a, keySha256: '#a', variables: {old: x}}]"), make(logLines, 100)
	g := newGate(t, Options{ClientsFile: path, Log: slog.New(slog.NewTextHandler(log, nil))})
	a, _ := show(g, "key-of-a")
	ctx, stop := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	defer watching.Wait()
	defer stop()
	watching.Go(func() {
		g.Watch(ctx, func(names []string) { log <- fmt.Sprint("declared ", names, " over ", g.Variables()) }, func() { log <- "changed" })
	})

	writeFile(t, path, withHashes("clients: [{name: a, keySha256: '#a'"))
	log.await(t, "does not parse")
	if _, ok := g.Review(a); !ok {
		t.Error("a broken file shut out a client that still stands in it")
	}

	secret := writeFile(t, filepath.Join(filepath.Dir(path), "secret"), "one")
	writeFile(t, path, withHashes("clients: [{name: b, keySha256: '#b', variables: {new: '${file:secret}'}}]"))
	log.await(t, "declared [new old] over [old]")
	log.await(t, "changed")
	if _, response := show(g, "key-of-a"); response.Code != http.StatusUnauthorized {
		t.Errorf("a removed client got status %d", response.Code)
	}
	log.await(t, "not a known key")

	writeFile(t, secret, "two")
	log.await(t, "declared [new old] over [new old]")
	log.await(t, "changed")
	if b, _ := show(g, "key-of-b"); b.Caller.Variables["new"] != "two" {
		t.Errorf("got %v after the file changed", b.Caller.Variables)
	}

	writeFile(t, path, withHashes("clients: [{name: b, keySha256: '#b'}]"))
	log.await(t, "changed")
	log.await(t, "changed") // once the file has been still
	if b, _ := show(g, "key-of-b"); len(b.Caller.Variables) != 0 {
		t.Errorf("got %v after the variable was removed", b.Caller.Variables)
	}
}

func TestRotatingASecretKeepsTheCaller(t *testing.T) {
	for _, test := range []struct {
		variables, before, after string
		isSecret                 bool
	}{
		{"{crm_token: '${file:value}'}", "first-token-123", "second-token-456", true},
		{"{crm: 'Bearer ${file:crm.token}'}", "first-token-123", "second-token-456", true},
		{"{crm: '${file:value}'}", "x9Kq2LmZ7vB4nR8tWc3Y", "Pq7Zr2Nx8Lk4Vb6Mt1Hd", true},
		{"{used_in_auth: '${file:value}'}", "first-value-123", "second-value-456", true},
		{"{tenant: '${file:value}'}", "acme", "globex", false},
		{"{tenant: '${file:value}'}", "0b1f6f0e-3c55-4a8e-9d3b-5a1c2e7f8a90", "7d2c9a41-6b0e-4f3a-8c15-e94b7a3d2f60", false},
	} {
		path := clientsWith(t, "clients: [{name: a, keySha256: '#a', variables: "+test.variables+"}]")
		writeValue := func(value string) {
			writeFile(t, filepath.Join(filepath.Dir(path), "value"), value)
			writeFile(t, filepath.Join(filepath.Dir(path), "crm.token"), value)
		}
		writeValue(test.before)
		g := newGate(t, Options{ClientsFile: path, VarHeaders: map[string]string{"region": "X-Region"}})
		g.JudgeVariablesBy(func(variable string) credential.Verdict {
			if variable == "used_in_auth" {
				return credential.Yes
			}
			return credential.OfName(variable)
		})
		plain, _ := show(g, "key-of-a")
		withHeader, _ := show(g, "key-of-a", "X-Region", "eu")
		writeValue(test.after)
		g.reload(func([]string) {})

		for _, visitor := range []Visitor{plain, withHeader} {
			caller, same := g.Review(visitor)
			if same != test.isSecret || !strings.Contains(fmt.Sprint(caller.Variables), test.after) {
				t.Errorf("%+v: same caller = %v, with %v", test, same, caller.Variables)
			}
		}
		if secrets := g.Secrets(); slices.Contains(secrets, test.before) != test.isSecret || slices.Contains(secrets, test.after) != test.isSecret {
			t.Errorf("%+v: the secrets are %q", test, secrets)
		}
	}
}

// The file uses every field of the first release's manual.
func TestAClientsFileOfTheFirstReleaseOpens(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	o := p.options()
	o.ClientsFile = filepath.Join("testdata", "first-release", "clients.yaml")
	o.Getenv = func(name string) string { return map[string]string{"ACME_CRM_TOKEN": "from the environment"}[name] }
	g := newGate(t, o)
	none := map[string]string{}
	for token, want := range map[string]exec.Caller{
		"test": {
			Name: "first-level", Scope: exec.Scope{Tools: []string{"check_*"}, ReadOnly: true}, MaxRequestsPerMinute: 60,
			Variables: map[string]string{"tenant": "acme", "crm_token": "from the environment"},
		},
		"key-of-b": {
			Name: "no-tools", Scope: exec.Scope{Tools: []string{}},
			Variables: map[string]string{"tenant": "main", "crm_token": "from a file", "unset": ""},
		},
		p.token(fields{"groups": []string{"staff"}}): {Name: "staff/ana", Variables: none},
		p.token(nil): {Name: "anyone/ana", Scope: exec.Scope{Tools: []string{}}, Variables: none},
	} {
		visitor, response := show(g, token)
		if visitor.Caller == nil {
			t.Fatalf("%s got status %d", want.Name, response.Code)
		}
		want.ID = visitor.Caller.ID
		if !reflect.DeepEqual(*visitor.Caller, want) {
			t.Errorf("got %+v, want %+v", *visitor.Caller, want)
		}
	}
}
