package access

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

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
		if got.ID, got.Name = "", ""; len(got.Variables) == 0 {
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

	writeFile(t, path, "clients: [")
	log.await(t, "last good version stays")
	if _, ok := g.Review(a); !ok {
		t.Error("a broken file shut a client out")
	}

	secret := writeFile(t, filepath.Join(filepath.Dir(path), "secret"), "one")
	writeFile(t, path, withHashes("clients: [{name: b, keySha256: '#b', variables: {new: '${file:secret}'}}]"))
	log.await(t, "declared [new old] over [old]")
	log.await(t, "declared [new] over [new]")
	log.await(t, "changed")
	if _, response := show(g, "key-of-a"); response.Code != http.StatusUnauthorized {
		t.Errorf("a removed client got status %d", response.Code)
	}
	log.await(t, "not a known key")

	writeFile(t, secret, "two")
	log.await(t, "changed")
	if b, _ := show(g, "key-of-b"); b.Caller.Variables["new"] != "two" {
		t.Errorf("got %v after the file changed", b.Caller.Variables)
	}
}
