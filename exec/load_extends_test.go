package exec_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hookcard/hookcard/exec"
)

const onlyKept = "extends: base.yaml\nconfig: {only: [kept]}"

func (f *fixture) save(name, text string) {
	f.write(name, text)
	f.Reload()
}

// short prints a value without the fixture's folder.
func (f *fixture) short(value any) string {
	return filepath.ToSlash(strings.ReplaceAll(fmt.Sprint(value), f.dir+string(filepath.Separator), ""))
}

func (f *fixture) mkdir(name string) {
	if err := os.MkdirAll(filepath.Join(f.dir, name), 0o700); err != nil {
		f.Fatal(err)
	}
}

func startOverBase(t *testing.T, card string) *fixture {
	f := newFixture(t)
	f.write("base.yaml", f.card("", "name: kept", "name: secret"))
	f.start(exec.Options{}, card)
	return f
}

func TestABaseIsNeverServedByItself(t *testing.T) {
	f := startOverBase(t, onlyKept)
	f.equal(f.listed(nil)+f.short(f.Notes())+f.short(f.Files()), "kept[base.yaml is not served by itself, as it is the base of card.yaml][base.yaml card.yaml]")
	for _, step := range []struct{ text, listed string }{{"{", "kept"}, {"", ""}, {"{", ""}, {onlyKept, "kept"}} {
		f.save("card.yaml", step.text)
		f.equal(f.listed(nil), step.listed)
	}
	f.save("card.yaml", f.card("", "name: own"))
	f.equal(f.listed(nil), "kept secret own")

	for _, mistaken := range []string{onlyKept + "}", "extend: base.yaml", "extends: bse.yaml", "extends: base.yml", "extends: api/base.yaml"} {
		f := startOverBase(t, mistaken)
		f.equal(f.listed(nil), "")
		f.has(f.short(f.Problems()), "card.yaml:")
	}
}

func TestACardThatLosesItsBaseDoesNotExposeIt(t *testing.T) {
	type files = map[string]string
	const (
		plain     = "config: {baseUrl: 'https://a.test', routes: [{name: kept}, {name: secret}]}"
		overBase  = "extends: base.yaml"
		asks      = "\nconfig: {requireApproval: true}" // which names no route
		chooses   = "\nconfig: {only: [kept]}"
		gone      = "gone"
		elsewhere = "extends: nowhere.yaml"
	)
	direct := files{"base.yaml": plain, "card.yaml": overBase + asks}
	chain := files{"base.yaml": plain, "middle.yaml": overBase, "card.yaml": "extends: middle.yaml" + asks}
	for name, c := range map[string]struct{ before, after files }{
		"the base is renamed":     {direct, files{"base.yaml": gone, "shop.yaml": plain}},
		"a blank path":            {direct, files{"card.yaml": "extends:" + asks}},
		"a wrong path":            {direct, files{"card.yaml": elsewhere + asks}},
		"a stray word":            {direct, files{"card.yaml": "oops"}},
		"the line is lost":        {direct, files{"card.yaml": asks}},
		"the middle is deleted":   {chain, files{"middle.yaml": gone}},
		"the middle is renamed":   {chain, files{"middle.yaml": gone, "team.yaml": overBase}},
		"a circle":                {chain, files{"middle.yaml": "extends: card.yaml"}},
		"a blank path at start":   {files{"base.yaml": plain, "card.yaml": "extends:" + chooses}, nil},
		"a wrong path at start":   {files{"base.yaml": plain, "card.yaml": elsewhere + "\nconfig: {routes: [{name: Secret, enabled: false}]}"}, nil},
		"no line at start":        {files{"base.yaml": plain, "card.yaml": chooses}, nil},
		"a lost middle at start":  {files{"base.yaml": plain, "middle.yaml": elsewhere, "card.yaml": "extends: middle.yaml" + chooses}, nil},
		"a circle at start":       {files{"base.yaml": plain, "middle.yaml": "extends: card.yaml", "card.yaml": "extends: middle.yaml" + chooses}, nil},
		"one card of two at work": {files{"base.yaml": plain, "card.yaml": elsewhere + chooses + "\n---\nextends: other.yaml"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			save := func(texts files) {
				for name, text := range texts {
					f.write(name, text)
					if text == gone {
						_ = os.Remove(filepath.Join(f.dir, name)) // it has just been written
					}
				}
			}
			save(c.before)
			f.write("other.yaml", f.card("", "name: other"))
			f.start(exec.Options{}, c.before["card.yaml"])
			save(c.after)
			f.Reload()
			f.equal(f.listed(nil), "other")
			f.has(f.short(f.Notes()), "is not served by itself, as it may be the missing base of card.yaml")

			f.save("zone.yaml", f.card("", "name: later"))
			f.equal(f.listed(nil), "other later")
			f.save("card.yaml", f.card("", "name: own"))
			f.has(f.listed(nil), "secret")
		})
	}
}

func TestABaseNamedAsAPath(t *testing.T) {
	f := startOverBase(t, onlyKept)
	t.Chdir(f.dir)
	for want, paths := range map[int][]string{1: {"./base.yaml", filepath.Join(f.dir, "card.yaml")}, 2: {"base.yaml"}} {
		runner, err := exec.New(exec.Options{Sources: exec.Sources{Paths: paths}, Mock: true})
		if err != nil || len(runner.Tools(nil).Tools) != want {
			t.Errorf("%v do not give %d tools: %v", paths, want, err)
		}
	}
}

func TestABaseThatBreaksOrGoes(t *testing.T) {
	f := startOverBase(t, onlyKept)
	f.save("base.yaml", "config: [")
	f.equal(f.listed(nil), "kept")
	f.has(f.short(f.Problems()), "[base.yaml:", "not valid YAML")
	if err := os.Remove(filepath.Join(f.dir, "base.yaml")); err != nil {
		t.Fatal(err)
	}
	f.Reload()
	f.equal(f.listed(nil)+f.short(f.Problems()), "[card.yaml:1:1: the base base.yaml does not exist; correct the path, which is relative to this file]")
	f.save("base.yaml", "extends: card.yaml")
	f.has(f.short(f.Problems()), "goes in a circle")
	f.save("base.yaml", f.card("", "name: kept", "name: secret"))
	f.equal(f.listed(nil)+f.short(f.Problems()), "kept[]")
}

func TestTwoCardsOverOneBaseNeedAPrefix(t *testing.T) {
	f := startOverBase(t, "extends: base.yaml")
	f.save("staging.yaml", "extends: base.yaml")
	f.has(f.short(f.Problems()), "card.yaml:1:1: the card at staging.yaml:1:1 gives tools of the same names")
	f.equal(fmt.Sprint(f.listed(nil), len(f.Problems())), "2")
	f.save("staging.yaml", "extends: base.yaml\nconfig: {toolPrefix: s}")
	f.equal(f.listed(nil), "kept secret s_kept s_secret")
}

func TestABaseOutsideThePathsIsWatched(t *testing.T) {
	f := newFixture(t)
	f.mkdir(".team")
	f.write(".team/token", "teams")
	f.write("token", "mine")
	const auth = "auth: {type: bearer, token: '${file:token}'}"
	f.write(".team/base.yaml", f.card(auth, "name: t, path: /old"))
	f.start(exec.Options{}, "extends: .team/base.yaml")
	f.equal(f.call(nil, "t", ""), `"/oldBearer teams"`)

	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { f.Watch(ctx) })
	f.write(".team/base.yaml", f.card(auth, "name: t, path: /new"))
	f.eventually("the base's new path", func() bool { return f.call(nil, "t", "") == `"/newBearer teams"` })
}

func TestCheckFileOfABaseAndOfItsCard(t *testing.T) {
	f := startOverBase(t, onlyKept)
	check := func(name, text string) string { return f.short(f.CheckFile(filepath.Join(f.dir, name), []byte(text))) }
	f.equal(check("base.yaml", f.card("", "name: kept")), "[]")
	f.has(check("base.yaml", f.card("", "name: renamed")), `[base.yaml:1:1: card.yaml:2:17: only names "kept"`)
	f.has(check("base.yaml", f.card("", "name: kept, methd: GET")), "[base.yaml:1:", "methd")
	f.has(check("new.yaml", "version: 1"), "unknown key")
	f.save("base.yaml", f.card("", "name: kept", "name: secret, methd: GET"))
	f.has(check("card.yaml", "name: x\nextends: base.yaml"), "[card.yaml:2:1: base.yaml:2:", "methd")
	f.equal(f.listed(nil)+f.short(f.Problems()), "kept[]")
}

func TestWhatIsNoCardIsSkipped(t *testing.T) {
	f := newFixture(t)
	f.mkdir("node_modules/pad")
	f.write("node_modules/pad/card.yaml", "{")
	f.write("api.yaml", "openapi: 3.1.0")
	f.start(exec.Options{}, f.card("", "name: t"))
	f.equal(f.short(f.Problems())+f.short(f.Files())+f.short(f.Notes()), "[][card.yaml][skipped, as these are not cards: node_modules, api.yaml]")

	named, err := exec.New(exec.Options{Sources: exec.Sources{Paths: []string{f.dir, filepath.Join(f.dir, "api.yaml")}}})
	if err != nil {
		t.Fatal(err)
	}
	f.has(f.short(named.Problems()), "api.yaml:1:1: this is an OpenAPI document")
}
