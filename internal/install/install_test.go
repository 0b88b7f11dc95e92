package install

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"
)

var (
	plainServer = Server{Name: "hookcard", Command: "/bin/hookcard", Args: []string{"serve"}}
	fullServer  = Server{
		Name: "hookcard", Command: `C:\Program Files\hookcard.exe`, Args: []string{"serve", `/home/zoë/"my" cards & more`},
		Env: map[string]string{"AGENT_EGRESS_ALLOW": "localhost"}, Pass: []string{"SHOP_TOKEN"},
	}
)

func client(t testing.TB, name string) Client {
	t.Helper()
	c, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEachClientsFile(t *testing.T) {
	for _, c := range []struct{ client, os, variable, want string }{
		{"claude-desktop", "darwin", "", "home/Library/Application Support/Claude/claude_desktop_config.json"},
		{"claude-desktop", "windows", "APPDATA", "set/Claude/claude_desktop_config.json"},
		{"claude-desktop", "linux", "", "home/.config/Claude/claude_desktop_config.json"},
		{"claude-code", "windows", "", "home/.claude.json"},
		{"claude-code", "linux", "CLAUDE_CONFIG_DIR", "set/.claude.json"},
		{"cursor", "darwin", "", "home/.cursor/mcp.json"},
		{"vscode", "darwin", "XDG_CONFIG_HOME", "home/Library/Application Support/Code/User/mcp.json"},
		{"vscode", "windows", "", "home/AppData/Roaming/Code/User/mcp.json"},
		{"vscode", "linux", "XDG_CONFIG_HOME", "set/Code/User/mcp.json"},
		{"gemini", "linux", "", "home/.gemini/settings.json"},
		{"gemini", "linux", "GEMINI_CLI_HOME", "set/.gemini/settings.json"},
		{"codex", "windows", "", "home/.codex/config.toml"},
		{"codex", "linux", "CODEX_HOME", "set/config.toml"},
	} {
		getenv := func(name string) string { return map[string]string{c.variable: "set"}[name] }
		if got := filepath.ToSlash(client(t, c.client).File(Machine{c.os, "home", getenv})); got != c.want {
			t.Errorf("%s on %s: got %s, want %s", c.client, c.os, got, c.want)
		}
	}
}

func TestPackagedClaudeDesktopHasItsOwnFolder(t *testing.T) {
	home := t.TempDir()
	dir := filepath.Join(home, "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	got := client(t, "claude-desktop").File(Machine{"windows", home, func(string) string { return "" }})
	if filepath.Dir(got) != dir {
		t.Errorf("got %s, want a file in %s", got, dir)
	}
}

func TestEachClientsEntry(t *testing.T) {
	env := func(token string) table { return table{"AGENT_EGRESS_ALLOW": "localhost", "SHOP_TOKEN": token} }
	allowOnly := table{"AGENT_EGRESS_ALLOW": "localhost"}
	for _, c := range []struct {
		client, servers string
		entry           table
	}{
		{"claude-desktop", "mcpServers", table{"env": allowOnly}},
		{"claude-code", "mcpServers", table{"type": "stdio", "env": allowOnly}},
		{"cursor", "mcpServers", table{"type": "stdio", "env": env("${env:SHOP_TOKEN}")}},
		{"vscode", "servers", table{"type": "stdio", "env": env("${env:SHOP_TOKEN}")}},
		{"gemini", "mcpServers", table{"env": env("${SHOP_TOKEN}")}},
		{"codex", "mcp_servers", table{"env": allowOnly, "env_vars": []any{"SHOP_TOKEN"}}},
	} {
		text, err := client(t, c.client).Snippet(fullServer)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := client(t, c.client).format.decode(text)
		c.entry["command"], c.entry["args"] = fullServer.Command, list(fullServer.Args)
		if want := (table{c.servers: table{"hookcard": c.entry}}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got\n%s\nwant %v", c.client, text, want)
		}
	}
}

var layouts = []struct {
	name, client  string
	server        Server
	before, after string
}{
	{
		"no file", "claude-desktop", plainServer, "",
		"{\n  \"mcpServers\": {\n    \"hookcard\": {\n      \"command\": \"/bin/hookcard\",\n      \"args\": [\n        \"serve\"\n      ]\n    }\n  }\n}\n",
	},
	{
		"comments, tabs, CRLF and a byte-order mark", "claude-desktop", plainServer,
		"\ufeff// mine\r\n{\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {\"n\": 1.10} // one, two\r\n\t}\r\n}",
		"\ufeff// mine\r\n{\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {\"n\": 1.10}, // one, two\r\n\t\t\"hookcard\": {\r\n\t\t\t\"command\": \"/bin/hookcard\",\r\n\t\t\t\"args\": [\r\n\t\t\t\t\"serve\"\r\n\t\t\t]\r\n\t\t}\r\n\t}\r\n}",
	},
	{
		"a trailing comma", "claude-desktop", plainServer,
		"{\"mcpServers\": {\"hookcard\": {\n  \"args\": [\"serve\"],\n}}}",
		"{\"mcpServers\": {\"hookcard\": {\n  \"args\": [\"serve\"],\n  \"command\": \"/bin/hookcard\"\n}}}",
	},
	{
		"what the person added to the entry", "gemini", Server{Name: "hookcard", Command: "new", Args: []string{"serve"}, Pass: []string{"KEY"}},
		`{"mcpServers": {"hookcard": {"command": /* built */ "old", "args": ["serve"], "env": {"KEY": "k"}, "timeout": 5}}}`,
		`{"mcpServers": {"hookcard": {"command": /* built */ "new", "args": ["serve"], "env": {"KEY": "k"}, "timeout": 5}}}`,
	},
	{
		"TOML with other tables", "codex", plainServer,
		"# mine\nnote = '''\n[mcp_servers.hookcard]\n'''\n[mcp_servers.a] # first\ncommand = \"a\"",
		"# mine\nnote = '''\n[mcp_servers.hookcard]\n'''\n[mcp_servers.a] # first\ncommand = \"a\"\n\n[mcp_servers.hookcard]\ncommand = '/bin/hookcard'\nargs = ['serve']\n",
	},
	{
		"a TOML entry with comments and a table of variables", "codex",
		Server{Name: "hookcard", Command: "new", Args: []string{"serve"}, Env: map[string]string{"B": "2"}, Pass: []string{"A", "C", "D"}},
		"[mcp_servers.\"hookcard\"]\r\ncommand = \"old\" # built\r\nenv_vars = [\r\n  \"C\",\r\n]\r\n\r\n# tokens\r\n[mcp_servers.hookcard.env]\r\nA = \"1\" # a\r\n\r\n[tui]\r\n",
		"[mcp_servers.\"hookcard\"]\r\ncommand = 'new' # built\r\nenv_vars = ['C', 'D']\r\nargs = ['serve']\r\n\r\n# tokens\r\n[mcp_servers.hookcard.env]\r\nA = \"1\" # a\r\nB = '2'\r\n\r\n[tui]\r\n",
	},
	{
		"an inline TOML entry", "codex", plainServer,
		"[mcp_servers]\na = { command = \"a\" }\nhookcard = { command = \"old\", enabled = false } # off\n",
		"[mcp_servers]\na = { command = \"a\" }\nhookcard = {args = ['serve'], command = '/bin/hookcard', enabled = false} # off\n",
	},
	{
		"dotted TOML keys", "codex", plainServer,
		"mcp_servers.hookcard.command = \"old\"\n[tui]\n",
		"mcp_servers.hookcard.command = '/bin/hookcard'\nmcp_servers.hookcard.args = ['serve']\n[tui]\n",
	},
}

func TestLayoutSurvives(t *testing.T) {
	for _, c := range layouts {
		t.Run(c.name, func(t *testing.T) {
			got, err := client(t, c.client).edit([]byte(c.before), c.server)
			if err != nil || string(got) != c.after {
				t.Errorf("got %v\n%q, want\n%q", err, got, c.after)
			}
		})
	}
}

func TestRefusalsLeaveTheFileAlone(t *testing.T) {
	for _, c := range []struct{ client, text, command, want string }{
		{"cursor", "{\n broken", "x", "line 2"},
		{"cursor", "[]", "x", "JSON object"},
		{"cursor", "{} /* open", "x", "never closed"},
		{"cursor", `{"mcpServers": []}`, "x", `"mcpServers" holds`},
		{"cursor", `{"mcpServers": {"hookcard": {"url": "https://example.com/mcp"}}}`, "x", "remote server"},
		{"gemini", "{}", "/opt/$HOME/hookcard", "for a variable"},
		{"codex", "a = 1\nb = ", "x", "line 2"},
	} {
		file := writeFile(t, c.text)
		_, err := client(t, c.client).Install(file, Server{Name: "hookcard", Command: c.command})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want an error with %q", c.text, err, c.want)
		}
		if beside, _ := os.ReadDir(filepath.Dir(file)); readFile(t, file) != c.text || len(beside) != 1 {
			t.Errorf("%q: the folder changed", c.text)
		}
	}
}

func TestAnEarlierEntry(t *testing.T) {
	keep := []string{"--history", "--state-dir"}
	for _, c := range []struct {
		earlier string
		server  Server
		want    []string // nil when it is refused
	}{
		{`"serve", "b/", "a", "--mock"`, Server{Args: []string{"serve", "a", "b"}}, []string{"serve", "a", "b"}},
		{`"serve", "a", "b"`, Server{Args: []string{"serve", "a"}}, nil},
		{`"serve", "a", "--env-file", "e", "b"`, Server{Args: []string{"serve", "a"}}, nil},
		{`"run", "-i", "image"`, Server{Args: []string{"serve", "a"}}, nil},
		{`"serve", "b"`, Server{Args: []string{"serve", "a"}, Force: true}, []string{"serve", "a"}},
		{
			`"serve", "a", "--history", "off", "--mock", "--state-dir=/s"`, Server{Args: []string{"serve", "a"}, KeepFlags: keep},
			[]string{"serve", "a", "--history", "off", "--state-dir=/s"},
		},
	} {
		cursor := client(t, "cursor")
		c.server.Name = "shop"
		after, err := cursor.edit([]byte(`{"mcpServers": {"shop": {"command": "x", "args": [`+c.earlier+`]}}}`), c.server)
		settings, _ := cursor.format.decode(after)
		entry, _ := descend(settings, "mcpServers", "shop")
		if got := texts(entry["args"]); !reflect.DeepEqual(got, c.want) || strings.Contains(fmt.Sprint(err), "--force") != (c.want == nil) {
			t.Errorf("over %s: got %q, %v", c.earlier, got, err)
		}
	}
}

func TestInstallKeepsABackupAndThenChangesNothing(t *testing.T) {
	const before = `{"theme": "dark"}`
	file, cursor := writeFile(t, before), client(t, "cursor")
	first, err := cursor.Install(file, fullServer)
	if err != nil || !first.Changed || readFile(t, first.Backup) != before {
		t.Fatalf("first run: %+v, %v", first, err)
	}
	if second, err := cursor.Install(file, fullServer); err != nil || second != (Result{}) {
		t.Errorf("second run: %+v, %v", second, err)
	}
	forced := plainServer
	forced.Force = true
	if _, err := cursor.Install(file, forced); err != nil || readFile(t, first.Backup) != before {
		t.Errorf("a later run lost the first backup: %v", err)
	}
}

func TestInstallWritesThroughALinkAndKeepsTheMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and modes")
	}
	file, link := writeFile(t, "{}"), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(file, link); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(file)
	if _, err := client(t, "cursor").Install(link, plainServer); err != nil {
		t.Fatal(err)
	}
	if after, _ := os.Stat(file); after.Mode() != before.Mode() || !strings.Contains(readFile(t, file), "hookcard") {
		t.Errorf("mode %v, text %s", after.Mode(), readFile(t, file))
	}
}

func TestInstallLeavesALinkToNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links")
	}
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink("gone.json", link); err != nil {
		t.Fatal(err)
	}
	_, err := client(t, "cursor").Install(link, plainServer)
	if target, _ := os.Readlink(link); target != "gone.json" || err == nil || !strings.Contains(err.Error(), target) {
		t.Errorf("link to %q, error %v", target, err)
	}
}

func TestAnyGapBetweenJSONTokensSurvives(t *testing.T) {
	cursor := client(t, "cursor")
	gap := rapid.SampledFrom([]string{"", " ", "\n\t", "\r\n", "/* }, */", "// \",\n"})
	shape := rapid.SampledFrom([]string{
		`~{~}~`, `~{~"a"~:~1~}~`, `~{~"mcpServers"~:~null~,~}~`, `{~"mcpServers"~:~{~"a"~:~[~]~,~}~,~"b"~:~"//"~}`,
		`{"mcpServers":{},~"mcpServers":{~"hookcard"~:~{~"env"~:~{~"A"~:~true~}~}~}~}`,
	})
	property.Check(t, func(t *rapid.T) {
		text := shape.Draw(t, "shape")
		for strings.Contains(text, "~") {
			text = strings.Replace(text, "~", gap.Draw(t, "gap"), 1)
		}
		after, err := cursor.edit([]byte(text), fullServer)
		if err != nil || strings.Count(string(after), "*/") != strings.Count(text, "*/") || strings.Count(string(after), "// ") != strings.Count(text, "// ") {
			t.Fatalf("%v\n%s", err, after)
		}
		checkOnlyTheEntryChanged(t, cursor, []byte(text), after)
	})
}

func FuzzEdit(f *testing.F) {
	for _, c := range layouts {
		f.Add([]byte(c.before))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, c := range []Client{client(t, "cursor"), client(t, "codex")} {
			if after, err := c.edit(text, fullServer); err == nil {
				checkOnlyTheEntryChanged(t, c, text, after)
			}
		}
	})
}

func checkOnlyTheEntryChanged(t rapid.TB, c Client, before, after []byte) {
	t.Helper()
	if again, err := c.edit(after, fullServer); err != nil || string(again) != string(after) {
		t.Fatalf("a second run gave %v\n%s\nafter\n%s", err, again, after)
	}
	rest := func(text []byte) string {
		settings, _ := c.format.decode([]byte(strings.TrimPrefix(string(text), "\ufeff")))
		all := table{}
		maps.Copy(all, settings)
		return fmt.Sprint(put(all, []string{c.servers, fullServer.Name}, nil))
	}
	if rest(before) != rest(after) {
		t.Fatalf("other settings changed:\n%s\n%s", before, after)
	}
}

func writeFile(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "settings")
	if err := os.WriteFile(file, []byte(text), 0o640); err != nil {
		t.Fatal(err)
	}
	return file
}

func readFile(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
