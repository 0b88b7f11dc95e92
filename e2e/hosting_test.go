package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEditsOfTheClientsFileShowInTheLogAndTheMetrics(t *testing.T) {
	const (
		ann = "clients:\n  - {name: ann, keySha256: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08}\n"
		bot = "  - {name: bot, match: {sub: bot}, variables: {order_id: A1}}\n"
	)
	clients := filepath.Join(t.TempDir(), "clients.yaml")
	writeFile(t, clients, ann)
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	metrics := freeAddress(t)
	cmd := hookcard(t, append([]string{"serve", "--http", "0", "--clients", clients, "--metrics", metrics}, newShop(t).args()...)...)
	cmd.Stderr = log
	start(t, cmd)
	awaitLog := func(want string) {
		eventually(t, want, func() bool { return strings.Contains(readFile(t, log.Name()), want) })
	}
	awaitLog("serving MCP")

	writeFile(t, clients, ann+bot)
	awaitLog(`client "ann" has no value for the variable order_id`)

	writeFile(t, clients, ann+"  - {")
	awaitLog("does not parse")
	response, err := http.Get("http://" + metrics + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), "\nhookcard_clients_file_broken 1\n") {
		t.Errorf("the metrics are\n%s", page)
	}
}

func TestInstallAddsSearchPastAHundredTools(t *testing.T) {
	for _, test := range []struct {
		tools int
		flag  string
		added bool
	}{
		{100, "--print", false},
		{101, "--print", true},
		{101, "--no-search", false},
		{101, "--search=false", false},
	} {
		var card strings.Builder
		card.WriteString("name: Many\nconfig:\n  baseUrl: https://api.example.com\n  routes:\n")
		for i := range test.tools {
			fmt.Fprintf(&card, "    - {name: t%d, description: Reads., whenToUse: Asked to., path: /t, keepResult: true}\n", i)
		}
		path := filepath.Join(t.TempDir(), "many.yaml")
		writeFile(t, path, card.String())
		var notes strings.Builder
		cmd := hookcard(t, "install", "cursor", path, "--print", test.flag)
		cmd.Stderr = &notes
		entry, err := cmd.Output()
		if err != nil || strings.Contains(string(entry), `"--search"`) != test.added || strings.Contains(notes.String(), "--search was added") != test.added {
			t.Errorf("%+v: %v\n%s%s", test, err, entry, &notes)
		}
	}
}
