package access

import (
	"fmt"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/internal/property"
)

func edit(t *testing.T, g *Gate, text string) {
	t.Helper()
	writeFile(t, g.file.path, text)
	g.reload(func([]string) {})
}

func admittedKeys(g *Gate) (names string) {
	for _, name := range []string{"a", "b"} {
		if _, response := show(g, "key-of-"+name); response.Code == http.StatusOK {
			names += name
		}
	}
	return names
}

func TestTakingAKeyAway(t *testing.T) {
	const (
		a, b         = "clients:\n  - name: a\n    keySha256: #a\n", "  - name: b\n    keySha256: #b\n"
		jsonA, jsonB = `{"clients": [{"name": "a", "variables": {"u": "https://a.test"}, "keySha256": "#a"},`, `{"name": "b", "keySha256": "#b"}`
		broken       = "  - name: c: d\n"
	)
	for _, test := range []struct {
		text, admitted string
		faults         int
		unparsed       bool
	}{
		{a, "a", 0, false},
		{a + b + "    enabled: false\n", "a", 0, false},
		{a + b + "    enabled:\n", "a", 1, false},
		{a + b + "    tool: [x]\n", "a", 1, false},
		{a + b + "    tools: ['!x']\n", "a", 1, false},
		{a + "  - name: b\n    # keySha256: #b\n", "a", 1, false},
		{a + b + "  - {name: copy, keySha256: '#b'}\n", "a", 1, false},
		{"", "", 1, false},
		{"# " + strings.ReplaceAll(a+b, "\n", "\n# "), "", 1, false},
		{a + b + broken, "ab", 1, true},
		{strings.ReplaceAll(a+"# c\n"+b+broken, "\n", "\r\n"), "ab", 1, true},
		{a + broken, "a", 1, true},
		{a + "  - name: b\n    # keySha256: #b\n" + broken, "a", 1, true},
		{a + "  - name: b\n    keySha256: old-#b\n" + broken, "a", 1, true},
		{a + b + "    tools:\n      - x\n    enabled: false\n" + broken, "a", 1, true},
		{a + b + "   enabled: false\n", "a", 1, true},
		{jsonA + jsonB, "ab", 1, true},
		{jsonA + "\n// " + jsonB + "\n]", "a", 1, true},
		{jsonA + "/*\n" + jsonB + "\n*/]", "a", 1, true},
		{jsonA + `{"name": "b", "enabled": false "keySha256": "#b"}`, "a", 1, true},
	} {
		g := newGate(t, Options{ClientsFile: clientsWith(t, a+b)})
		edit(t, g, withHashes(test.text))
		faults, unparsed := g.ClientFaults()
		if got := admittedKeys(g); got != test.admitted || faults != test.faults || unparsed != test.unparsed {
			t.Errorf("%q lets in %q, with %d faults and unparsed = %v", test.text, got, faults, unparsed)
		}
		edit(t, g, withHashes(a+b))
		g.reload(func([]string) {}) // the file has been still
		if faults, _ := g.ClientFaults(); admittedKeys(g) != "ab" || faults != 0 {
			t.Errorf("%q was not undone", test.text)
		}
	}
}

func TestAHalfWrittenFileGivesItsLastClientNothingMore(t *testing.T) {
	const a, b = "  - name: a\n    keySha256: #a\n", "  - name: b\n    keySha256: #b\n"
	for _, restriction := range []string{"tools: [x]", "readOnly: true", "maxRequestsPerMinute: 1", "variables: {tenant: acme}", "enabled: false"} {
		g := newGate(t, Options{ClientsFile: clientsWith(t, "clients:\n"+a+b+"    "+restriction)})
		before, _ := show(g, "key-of-b")
		edit(t, g, withHashes("clients:\n"+b))
		if during, _ := show(g, "key-of-b"); !reflect.DeepEqual(during.Caller, before.Caller) || strings.Contains(admittedKeys(g), "a") {
			t.Errorf("%s: b became %+v, and %q are let in", restriction, during.Caller, admittedKeys(g))
		}
		if g.file.heldUntil.IsZero() {
			t.Errorf("%s: no reload is due", restriction)
		}
		g.reload(func([]string) {}) // the file has been still
		if after, _ := show(g, "key-of-b"); reflect.DeepEqual(after.Caller, before.Caller) || !g.file.heldUntil.IsZero() {
			t.Errorf("%s: the edit never took effect", restriction)
		}
	}
}

func TestAMissingFileAdmitsOnlyTheSharedToken(t *testing.T) {
	g := newGate(t, Options{Token: "shared", ClientsFile: clientsWith(t, "clients: [{name: a, keySha256: '#a', variables: {tenant: acme}}]")})
	if err := os.Remove(g.file.path); err != nil {
		t.Fatal(err)
	}
	g.reload(func([]string) {})
	_, shared := show(g, "shared")
	if faults, _ := g.ClientFaults(); admittedKeys(g) != "" || faults != 1 || shared.Code != http.StatusOK {
		t.Errorf("it lets in %q, with %d faults, and the token gets status %d", admittedKeys(g), faults, shared.Code)
	}
	if names := g.Variables(); !slices.Equal(names, []string{"tenant"}) {
		t.Errorf("the hidden names are %q", names)
	}
}

func TestATokenThatIsShutOutDoesNotPassUnderALaterEntry(t *testing.T) {
	t.Parallel()
	const (
		temps  = "clients:\n  - name: temps\n    match: {groups: temps}\n"
		anyone = "  - name: anyone\n    match: {}\n"
		broken = "  - name: c: d\n"
	)
	p := newProvider(t)
	for text, want := range map[string]int{
		temps + "    enabled: false\n" + anyone:                            http.StatusForbidden,
		temps + "    tool: [x]\n" + anyone:                                 http.StatusForbidden,
		strings.Replace(temps, "match", "# match", 1) + anyone:             http.StatusForbidden,
		strings.Replace(temps, "temps}", "}", 1) + anyone:                  http.StatusForbidden,
		strings.Replace(temps, "temps}", "[x, y]}", 1) + anyone:            http.StatusForbidden,
		strings.Replace(temps, "match", "# match", 1) + anyone + broken:    http.StatusForbidden,
		strings.Replace(temps, "temps\n", "temps2\n", 1) + anyone + broken: http.StatusForbidden,
		temps + anyone + broken:                                            http.StatusOK,
	} {
		o := p.options()
		o.ClientsFile = clientsWith(t, temps+anyone)
		g := newGate(t, o)
		edit(t, g, text)
		edit(t, g, text+"\n")
		_, temp := show(g, p.token(fields{"groups": "temps"}))
		_, other := show(g, p.token(nil))
		if temp.Code != want || other.Code != http.StatusOK {
			t.Errorf("%q: a temp got status %d, and another %d", text, temp.Code, other.Code)
		}
	}
}

// layouts are clients files with each key on a line of its own. KEY stands for the keys of a and then b.
var layouts = []string{
	"clients:\n  - name: a\n    keySha256: KEY\n    tools: [x]\n  - name: b\n    keySha256: KEY\n    readOnly: true\n",
	"clients:\n- {name: a, keySha256: 'KEY'}\n- {name: b, keySha256: 'KEY'}\n",
	"{\"clients\": [\n  {\"name\": \"a\",\n   \"keySha256\": \"KEY\"},\n  {\"name\": \"b\",\n   \"keySha256\": \"KEY\"}\n]}\n",
}

func withKeys(layout string) string {
	return strings.Replace(strings.Replace(layout, "KEY", hashOf("a"), 1), "KEY", hashOf("b"), 1)
}

func readClients(previous *clients, text string) *clients {
	reader := clientsReader{previous: previous, resolve: func(template.Part) (string, error) { return "value", nil }}
	return reader.read("clients.yaml", []byte(text))
}

func admitsHash(listed *clients, hash string) bool {
	for key, entry := range listed.byKey {
		if fmt.Sprintf("%x", key) == hash && !entry.shutOut {
			return true
		}
	}
	return false
}

func TestNoEditThatRemovesAKeyLeavesItAdmitted(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := withKeys(rapid.SampledFrom(layouts).Draw(t, "layout"))
		hash := hashOf(rapid.SampledFrom([]string{"a", "b"}).Draw(t, "client"))
		listed := readClients(new(clients), text)
		if !admitsHash(listed, hash) {
			t.Fatal("the key was not let in to begin with")
		}

		lines := strings.Split(text, "\n")
		at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, hash) })
		line := lines[at]
		lines[at] = rapid.SampledFrom([]string{
			"", "#" + line, "  # " + line, "//" + line, "/* " + line + " */", "; " + line, "<!-- " + line + " -->",
			strings.Replace(line, hash, "", 1), strings.Replace(line, hash, hash[1:], 1), strings.Replace(line, hash, "0"+hash, 1),
			strings.Replace(line, hash, "#"+hash, 1), strings.Replace(line, hash, "", 1) + " # was " + hash,
		}).Draw(t, "removal")
		for range rapid.IntRange(0, 3).Draw(t, "typos") {
			i := rapid.IntRange(0, len(lines)-1).Filter(func(i int) bool { return i != at }).Draw(t, "line")
			cut := rapid.IntRange(0, len(lines[i])).Draw(t, "column")
			lines[i] = lines[i][:cut] + rapid.SampledFrom([]string{"", "\t", ": ", "[", "{", "}", `"`, "'", "\n- ", "\x00", "\xff"}).Draw(t, "typo")
		}
		edited := strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end"))
		if rapid.Bool().Draw(t, "cut short") {
			edited = edited[:rapid.IntRange(0, len(edited)).Draw(t, "length")]
		}
		if admitsHash(readClients(listed, edited), hash) {
			t.Fatalf("the key is still let in by\n%s", edited)
		}
	})
}

func FuzzClientsFile(f *testing.F) {
	for _, layout := range layouts {
		f.Add(withKeys(layout) + "]")
	}
	listed := readClients(new(clients), withKeys(layouts[0]))
	f.Fuzz(func(t *testing.T, text string) {
		next := readClients(listed, text)
		inText := strings.Contains(strings.ToLower(strings.ReplaceAll(text, "\x00", "")), hashOf("a")) // UTF-16 too
		if next.unparsed && admitsHash(next, hashOf("a")) && !inText {
			t.Errorf("a key that is not in the text is let in")
		}
	})
}
