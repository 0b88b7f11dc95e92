package e2e

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/internal/needs"
)

const tutorial = "../docs/tutorial.md"

func pages(t *testing.T) []string {
	var all []string
	for _, pattern := range []string{"../*.md", "../docs/*.md", "../docs/*/*.md", "../examples/*.md", "../examples/*/*.md"} {
		found, err := filepath.Glob(pattern)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, found...)
	}
	return all
}

// keepTables compares the table under each marker with the code's. With UPDATE=1 it writes them.
func keepTables(t *testing.T, page string, tables map[string]string) {
	t.Helper()
	text := readFile(t, page)
	want := text
	for marker, table := range tables {
		comment := "<!-- " + marker + " -->\n"
		if !strings.Contains(text, comment) {
			t.Errorf("%s lacks %s", page, comment)
		}
		want = regexp.MustCompile(regexp.QuoteMeta(comment)+`(\|.*\n)*`).ReplaceAllLiteralString(want, comment+table)
	}
	if os.Getenv("UPDATE") != "" {
		writeFile(t, page, want)
	} else if text != want {
		t.Errorf("%s is out of step with the code; run this test with UPDATE=1", page)
	}
}

func TestTheCardReferenceIsInStep(t *testing.T) {
	tables := map[string]string{}
	var add func(of reflect.Type)
	add = func(of reflect.Type) {
		table := []byte("| Field | Meaning |\n|---|---|\n")
		for _, field := range document.Fields(of) {
			if len(field.Index) > 1 {
				continue // of Policy, which has its own table
			}
			meaning := field.Doc
			if field.Enum != nil {
				meaning = "`" + strings.Join(field.Enum, "`, `") + "`. " + meaning
			}
			if field.Required {
				meaning = "Required. " + meaning
			}
			table = fmt.Appendf(table, "| `%s` | %s |\n", field.Key, meaning)
			inner := field.Type
			for inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice {
				inner = inner.Elem()
			}
			if inner.PkgPath() == of.PkgPath() {
				add(inner)
			}
		}
		tables["fields: "+of.Name()] = string(table)
	}
	add(reflect.TypeFor[cards.Card]())
	add(reflect.TypeFor[cards.Policy]())
	keepTables(t, "../docs/fields.md", tables)
}

func TestTheSettingsTableIsInStep(t *testing.T) {
	var settings struct {
		config.Process
		config.Loading
		config.Listing
		config.State
		config.Server
	}
	flags := map[string]string{}
	for _, flag := range kong.Must(&settings).Model.Flags {
		flags[flag.Tag.Get(config.VariableTag)] = "`--" + strings.TrimSpace(flag.Name+" "+flag.PlaceHolder) + "`"
	}
	table := []byte("| Flag | Variable | Meaning |\n|---|---|---|\n")
	for _, field := range reflect.VisibleFields(reflect.TypeOf(settings)) {
		if variable := field.Tag.Get(config.VariableTag); variable != "" {
			table = fmt.Appendf(table, "| %s | `%s` | %s |\n", cmp.Or(flags[variable], "none"), variable, field.Tag.Get("help"))
		}
	}
	keepTables(t, "../docs/commands.md", map[string]string{"settings": string(table)})
}

func TestEveryCommandIsDocumentedAndHasAnExample(t *testing.T) {
	page := readFile(t, "../docs/commands.md")
	commands := regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(run(t, hookcard(t, "--help")), -1)
	if len(commands) == 0 {
		t.Fatal("the help lists no command")
	}
	for _, command := range commands {
		if !strings.Contains(page, "\n| `"+command[1]) {
			t.Errorf("commands.md lacks %s", command[1])
		}
		if _, example, _ := strings.Cut(run(t, hookcard(t, command[1], "--help")), "Example"); !strings.Contains(example, "hookcard "+command[1]) {
			t.Errorf("the help of %s has no example", command[1])
		}
	}
}

func blocks(text, language string) []string {
	var found []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// asCard returns a whole card for a block that is one, or a part of a route.
func asCard(block string) string {
	if strings.Contains(block, "\nconfig:") {
		return block
	}
	if !strings.Contains(block, "parameters:") {
		block += "path: /orders/{{order_id}}\nparameters: [{name: order_id}]"
	}
	return "config:\n  baseUrl: https://api.example.com/v1\n  routes:\n    - name: shown\n      " + strings.ReplaceAll(block, "\n", "\n      ")
}

func isClientsFile(block string) bool { return strings.Contains("\n"+block, "\nclients:\n") }

func TestEveryCardShownLoadsAndFitsTheSchema(t *testing.T) {
	parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(cards.JSONSchema()))
	compiler := jsonschema.NewCompiler()
	if err := cmp.Or(err, compiler.AddResource("urn:card", parsed)); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("urn:card")
	fits := func(card string) error {
		documents, err := document.Parse("card.yaml", []byte(card))
		if err != nil {
			return err
		}
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(documents[0].AppendJSON(nil)))
		return cmp.Or(err, schema.Validate(value))
	}
	if fits(asCard("methd: GET\n")) == nil {
		t.Error("the schema allows an unknown key")
	}
	base := blocks(readFile(t, "../docs/extends.md"), "yaml")[0]
	for _, page := range pages(t) {
		if page == tutorial {
			continue // its files depend on its commands, so it has a test of its own
		}
		for i, block := range blocks(readFile(t, page), "yaml") {
			if isClientsFile(block) {
				continue
			}
			t.Run(fmt.Sprint(filepath.Base(page), i), func(t *testing.T) {
				dir := t.TempDir()
				card := asCard(block)
				writeFile(t, filepath.Join(dir, "gitea.generated.yaml"), base)
				writeFile(t, filepath.Join(dir, "card.yaml"), card)
				run(t, hookcard(t, "test", filepath.Join(dir, "card.yaml")))
				if err := fits(card); err != nil {
					t.Error(err)
				}
			})
		}
	}
}

func TestEveryClientsFileShownLoads(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "clients.yaml")
	writeFile(t, filepath.Join(dir, "acme.token"), "a-token-of-acme")
	shown := blocks(readFile(t, "../docs/hosting.md"), "yaml")
	if !slices.ContainsFunc(shown, isClientsFile) {
		t.Fatal("the page shows no clients file")
	}
	for _, block := range shown {
		if isClientsFile(block) {
			writeFile(t, path, block)
			run(t, hookcard(t, "check", "../examples/shop.yaml", "--clients", path))
		}
	}
}

func TestTheCardsPageShowsTheToolThatItsCardBecomes(t *testing.T) {
	page := readFile(t, "../docs/cards.md")
	path := filepath.Join(t.TempDir(), "card.yaml")
	writeFile(t, path, blocks(page, "yaml")[0])
	got := gjson.Get(run(t, hookcard(t, "list", path, "--json")), "tools.0")
	if !cards.Equal(got, gjson.Parse(blocks(page, "json")[0])) {
		t.Errorf("the tool is %s", got.Raw)
	}
}

// TestTheTutorialCanBeFollowed goes down the page. It saves each YAML block under the name in its first line,
// and runs the commands of each console block. In the output that the page shows, … stands for any text.
func TestTheTutorialCanBeFollowed(t *testing.T) {
	shell := needs.Program(t, "sh")
	dir := t.TempDir()
	env := append(environment(t), "PATH="+filepath.Dir(binary(t))+string(filepath.ListSeparator)+os.Getenv("PATH"))
	commands := 0
	for _, block := range blocks(readFile(t, tutorial), "(?:yaml|console)") {
		if file, isFile := strings.CutPrefix(block, "# "); isFile {
			name, _, _ := strings.Cut(file, "\n")
			writeFile(t, filepath.Join(dir, name), block)
			continue
		}
		for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(block, -1)[1:] {
			command, shown, _ := strings.Cut(step, "\n")
			cmd := exec.Command(shell, "-c", command)
			cmd.Dir = dir
			cmd.Env = env
			output, err := cmd.CombinedOutput()
			pattern := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(shown), "…", ".*") + "$"
			if err != nil || !regexp.MustCompile(pattern).Match(output) {
				t.Fatalf("$ %s\n%s(%v)\nThe page shows:\n%s", command, output, err, shown)
			}
			commands++
		}
	}
	if commands == 0 {
		t.Error("the page has no command")
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(readFile(t, page), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if heading := "(?im)^#+ \\W*" + strings.ReplaceAll(link[2], "-", `\W+`) + `\W*$`; link[2] != "" && !regexp.MustCompile(heading).MatchString(readFile(t, target)) {
				t.Errorf("%s: %s has no heading #%s", page, target, link[2])
			}
		}
	}
}
