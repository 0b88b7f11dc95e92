package exec_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec"
)

func TestAFaultWithholdsOnlyItsOwn(t *testing.T) {
	f := newFixture(t)
	f.write("broken.json", "{")
	f.write("faulty.yaml", f.card("auth: {type: bearer}", "name: of_faulty"))
	f.write("other.yaml", f.card("", "name: Twin", "name: kept, dependsOn: [good, nobody]", "name: good, enabled: false"))
	f.start(exec.Options{}, f.card("", "name: good", "name: bad, path: '/{{x}}'", "name: twin", "name: get_result"))
	f.equal(f.listed(nil), "good kept")
	f.has(strings.ReplaceAll(fmt.Sprint(f.Problems()), f.dir+string(filepath.Separator), ""),
		"broken.json:1:2: not valid JSON", "needs token", "card.yaml:2:45: {{x}} is neither", "built-in tool",
		"card.yaml:3:34: tool name twin is also that of the route at other.yaml:1:", "is also that of the route at card.yaml:3:34", `warning: dependsOn names "nobody"`)
	f.equal(fmt.Sprint(len(f.Problems())), "7")
}

func TestScopesBindListsCallsAndSuggestions(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{Scope: exec.Scope{Tools: []string{"check_*", "refund"}}},
		f.card("", "name: check_a", "name: check_b, method: POST", "name: check_off, enabled: false", "name: refund", "name: outside"))
	reader := &exec.Caller{Scope: exec.Scope{Tools: []string{"check_*"}, ReadOnly: true}}
	f.equal(f.listed(nil), "check_a check_b refund")
	f.equal(f.listed(reader), "check_a")
	f.equal(f.listed(&exec.Caller{Scope: exec.Scope{Tools: []string{}}}), "")
	f.equal(f.call(reader, "check_b", ""), "Route 'check_b' not found. Available routes: check_a")
	f.equal(f.call(nil, "refnd", ""), "Route 'refnd' not found. Available routes: refund, check_a, check_b")
	f.equal(f.call(nil, "check_off", ""), "Route 'check_off' is disabled")
	f.equal(f.sent(), "")
}

func TestReload(t *testing.T) {
	f := newFixture(t)
	f.write("token.txt", "first")
	const auth = "auth: {type: bearer, token: '${file:token.txt}'}"
	f.start(exec.Options{}, f.card(auth, "name: t, path: /old"))
	reloads := 0
	f.OnReload(func() { reloads++ })

	inFlight := f.prepare(nil, "t", "")
	f.save("card.yaml", f.card(auth, "name: t, path: /new"))
	f.equal(f.do(inFlight)+f.call(nil, "t", ""), `"/oldBearer first""/newBearer first"`)

	f.Reload() // nothing has changed
	f.save("card.yaml", "config: [")
	f.save("token.txt", "next")
	f.equal(f.call(nil, "t", ""), `"/newBearer next"`)
	f.has(fmt.Sprint(f.Problems()), "not valid YAML")

	f.save("more.yaml", f.card("", "name: added"))
	f.equal(f.listed(nil), "t added")
	f.save("card.yaml", "")
	f.equal(f.listed(nil), "added")
	f.equal(fmt.Sprint(reloads, f.Problems()), "5 []")
}

func TestNoCallFailsWhileCardsAreSaved(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("", "name: t, path: /0"))
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { f.Watch(ctx) })
	for i := range 4 {
		f.write("card.yaml", f.card("", fmt.Sprintf("name: t, path: /%d", i)))
		f.eventually("the new path", func() bool {
			got := f.call(nil, "t", "")
			f.has(got, `"/`)
			return got == fmt.Sprintf(`"/%d"`, i)
		})
	}
	if err := os.Remove(filepath.Join(f.dir, "card.yaml")); err != nil {
		t.Fatal(err)
	}
	f.eventually("the tool go", func() bool { return f.listed(nil) == "" })
}

func TestAKeyBesideItsCardIsNoCard(t *testing.T) {
	f := newFixture(t)
	f.write("key.json", `{"config": "tok_1a2b3c4d5e6f"}`)
	f.start(exec.Options{}, f.card("auth: {type: bearer, token: '${file:key.json}'}", "name: t"))
	f.equal(fmt.Sprint(len(f.Files()), f.Problems(), f.Notes()), "1 [] []")
}

func TestCheckFileChangesNothing(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("", "name: t"))
	twin := []byte(f.card("", "name: t"))
	f.has(fmt.Sprint(f.CheckFile(filepath.Join(f.dir, "new.yaml"), twin)), "new.yaml:1:", "neither is served")
	f.equal(fmt.Sprint(f.CheckFile(f.Files()[0], twin), f.Problems(), f.listed(nil)), "[] []t")
}

func TestCallerVariables(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{Sources: exec.Sources{Variables: map[string]string{"region": "eu"}}},
		f.card("", "name: t, path: '/{{region}}/{{tenant}}', parameters: [{name: tenant}]"))
	f.has(string(f.Tools(nil).Find("t").Schema), "tenant")
	f.SetCallerVariables([]string{"Tenant"})
	f.has(fmt.Sprint(f.Problems()), "warning: the model chooses tenant")
	f.SetCallerVariables([]string{"tenant"})
	f.equal(string(f.Tools(nil).Find("t").Schema), `{"type":"object","properties":{}}`)
	f.equal(f.call(&exec.Caller{Variables: map[string]string{"tenant": "acme", "region": "us"}}, "t", ""), `"/us/acme"`)
	f.has(f.call(nil, "t", ""), "Error: not configured: variable tenant")
}

func TestCardsOfTheFirstReleaseStillLoad(t *testing.T) {
	paths, _ := filepath.Glob("testdata/first-release/*")
	if len(paths) == 0 {
		t.Fatal("the stored cards are missing")
	}
	for _, path := range paths {
		runner, err := exec.New(exec.Options{Sources: exec.Sources{Paths: []string{path}}, Mock: true})
		if err != nil {
			t.Fatal(err)
		}
		hasFault := slices.ContainsFunc(runner.Problems(), func(problem document.Problem) bool { return !problem.Warning })
		if hasFault || len(runner.Tools(nil).Tools) == 0 {
			t.Errorf("%s gives %d tools and %v", path, len(runner.Tools(nil).Tools), runner.Problems())
		}
	}
}

func thousandRoutes() string {
	var card strings.Builder
	card.WriteString("config:\n  baseUrl: https://api.example.com\n  auth: {type: bearer, token: literal-token}\n  routes:\n")
	for i := range 1000 {
		fmt.Fprintf(&card, "    - name: restock %d\n      description: Restocks an item.\n      method: POST\n      path: /stores/%[1]d/items/{{item}}\n"+
			"      bodyTemplate: '{\"count\": {{count}}}'\n      parameters:\n        - {name: item, description: Item number}\n        - {name: count, type: number}\n", i)
	}
	return card.String()
}

// benchmarkFolders runs a benchmark on folders that each give 1,000 tools. large is the path of the file that holds them.
func benchmarkFolders(b *testing.B, run func(b *testing.B, options exec.Options, large string)) {
	yaml := thousandRoutes()
	nodes, err := document.Parse("card.yaml", []byte(yaml))
	if err != nil {
		b.Fatal(err)
	}
	for _, large := range []struct{ name, text string }{{"1000.yaml", yaml}, {"1000.json", nodes[0].String()}} {
		tuned := "extends: " + large.name + "\nconfig: {toolPrefix: shop, only: ['restock_*'], routes: [{name: restock 7, requireApproval: true}]}"
		for _, variant := range []struct{ suffix, card string }{{"", ""}, {"+extends", tuned}} {
			b.Run(large.name+variant.suffix, func(b *testing.B) {
				dir := b.TempDir()
				path := filepath.Join(dir, large.name)
				if err := errors.Join(os.WriteFile(path, []byte(large.text), 0o600), os.WriteFile(filepath.Join(dir, "card.yaml"), []byte(variant.card), 0o600)); err != nil {
					b.Fatal(err)
				}
				b.ReportAllocs()
				run(b, exec.Options{Sources: exec.Sources{Paths: []string{dir}}}, path)
			})
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	benchmarkFolders(b, func(b *testing.B, options exec.Options, _ string) {
		for b.Loop() {
			if runner, err := exec.New(options); err != nil || len(runner.Tools(nil).Tools) != 1000 {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkReload(b *testing.B) {
	benchmarkFolders(b, func(b *testing.B, options exec.Options, large string) {
		runner, err := exec.New(options)
		text, readErr := os.ReadFile(large)
		if err := errors.Join(err, readErr); err != nil {
			b.Fatal(err)
		}
		for b.Loop() {
			text = append(text, '\n')
			if err := os.WriteFile(large, text, 0o600); err != nil {
				b.Fatal(err)
			}
			runner.Reload()
		}
	})
}
