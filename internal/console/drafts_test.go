package console

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func link(t *testing.T, target, name string) {
	if err := os.Symlink(target, name); err != nil {
		t.Skip("links cannot be made here:", err)
	}
}

func TestNothingOutsidePathIsReadOrWritten(t *testing.T) {
	const outside = "name: outside\n"
	f := start(t, "", map[string]string{"../outside.yaml": outside, ".env": outside, ".hidden.yaml": outside, "notes.txt": outside})
	parent := filepath.Dir(f.dir)
	link(t, "../outside.yaml", filepath.Join(f.dir, "link.yaml"))
	link(t, "../new.yaml", filepath.Join(f.dir, "dangling.yaml"))
	link(t, parent, filepath.Join(f.dir, "up"))
	for _, name := range []string{
		"../outside.yaml", "../new.yaml", "a/../../outside.yaml", `..\outside.yaml`, filepath.Join(parent, "outside.yaml"),
		"link.yaml", "dangling.yaml", "up/outside.yaml", "up/new.yaml", ".env", ".hidden.yaml", "notes.txt", "",
	} {
		for _, handler := range []string{"open", "check", "edit", "save"} {
			if _, refusal := try[any](f, handler, draftRequest{File: name, Text: "name: changed\n"}); refusal == "" {
				t.Errorf("%s took %q", handler, name)
			}
		}
	}
	entries, err := os.ReadDir(parent)
	must(t, err)
	if len(entries) != 2 || f.readFile("../outside.yaml") != outside || strings.Contains(f.answers.String(), "name: outside") {
		t.Errorf("the parent holds %v, and the answers were %s", entries, &f.answers)
	}
}

func TestASingleFileIsTheOnlyOne(t *testing.T) {
	f := start(t, "shop.yaml", map[string]string{"shop.yaml": shop, "other.yaml": shop})
	if _, refusal := try[draft](f, "open", draftRequest{File: "other.yaml"}); refusal == "" {
		t.Error("a neighbour was opened")
	}
	before := f.readFile("shop.yaml")
	made := post[draft](f, "create", createRequest{Form: shortForm{Name: "Second", URL: "api.example.com/a"}})
	post[draft](f, "save", made.request())
	want := before + `---
name: Second
config:
  baseUrl: https://api.example.com
  routes:
    - name: Second
      path: /a
`
	if got := f.readFile("shop.yaml"); got != want || f.options.Runner.Tools(nil).Find("second") == nil {
		t.Errorf("got\n%s", got)
	}
}

func TestTheShortFormKeepsWhatWasTypedAsText(t *testing.T) {
	got := shortForm{Name: "A shop", Method: "POST", URL: "-x/$(id)", Body: "@it's", Auth: "api_key", KeyHeader: "X-$Key"}.curl()
	if want := `curl -X POST --url '-x/$(id)' --data-raw '@it'\''s' -H 'X-$Key: '"${CARD_A_SHOP_API_KEY}"`; got != want {
		t.Error(got)
	}
}

func TestARenameCarries(t *testing.T) {
	const card = `config:
  baseUrl: API
  auth: {type: login, route: OLD}
  routes:
    - name: OLD # a comment
      path: /a/{{was}}/{{wasp}}
      headers: {X-A: "{{ was }}"}
      bodyTemplate: {was: ['{{was}}']}
      paging: {parameter: was, by: page}
      parameters: [{name: was}, {name: wasp}]
      mocks: [{name: hit, when: {was: 1}}]
      tests: [{mock: hit, arguments: {was: 1, wasp: 2}}]
    - {name: other, dependsOn: OLD, triggers: [OLD], steps: [{call: OLD}]}
`
	f := start(t, "", map[string]string{"card.yaml": card})
	edited := post[draft](f, "open", draftRequest{File: "card.yaml"})
	want := strings.NewReplacer("OLD", "NEW", "hit", "found", "wasp", "wasp", "{was: [", "{was: [", "was", "is").Replace(edited.Text)
	for path, name := range map[string]string{"name": `"NEW"`, "mocks/0/name": `"found"`, "parameters/0/name": `"is"`} {
		request := edited.request()
		request.Edit = &editRequest{Path: strings.Split("0/config/routes/0/"+path, "/"), Value: name}
		edited = post[draft](f, "edit", request)
	}
	if edited.Text != want {
		t.Error(edited.Text)
	}
}

func TestAFaultNamesItsValue(t *testing.T) {
	f := start(t, "", map[string]string{"shop.yaml": strings.Replace(shop, "{name: n}", "{name: n, type: int, in: query}", 1)})
	problems := post[draft](f, "open", draftRequest{File: "shop.yaml"}).Problems
	if !slices.ContainsFunc(problems, func(p problem) bool { return strings.Join(p.Path, "/") == "0/config/routes/1/parameters/0/type" }) {
		t.Errorf("got %+v", problems)
	}
}

func TestTheFormShowsCardsAndEveryPlaceInTheirRoutes(t *testing.T) {
	const text = "x-shared: {config: {baseUrl: a}}\n---\nconfig:\n  routes:\n    -\n    - text\n    - name: third\n"
	outlines := newSource(text, text, nil).outline().Cards
	if len(outlines) != 1 || len(outlines[0].Routes) != 3 || outlines[0].Routes[2].Line != 7 {
		t.Errorf("got %+v", outlines)
	}
}

func TestANewCardTakesAFreeName(t *testing.T) {
	f := start(t, "", map[string]string{"shop.yaml": shop})
	made := post[draft](f, "create", createRequest{Form: shortForm{Name: "Shop", URL: "https://example.com"}, Unsaved: []draftRequest{{File: "shop-2.yaml"}}})
	if made.File != "shop-3.yaml" {
		t.Errorf("got %q", made.File)
	}
}

func TestSaveKeepsLinkAndPermissions(t *testing.T) {
	f := start(t, "", map[string]string{".target": shop})
	target := filepath.Join(f.dir, ".target")
	link(t, target, filepath.Join(f.dir, "shop.yaml"))
	must(t, os.Chmod(target, 0o660))
	opened := post[draft](f, "open", draftRequest{File: "shop.yaml"})
	opened.Text += "# more\n"
	post[draft](f, "save", opened.request())

	info, err := os.Stat(target)
	must(t, err)
	entries, err := os.ReadDir(f.dir)
	must(t, err)
	if f.readFile(".target") != opened.Text || len(entries) != 2 || runtime.GOOS != "windows" && info.Mode() != 0o660 {
		t.Errorf("got %v, mode %v, with\n%s", entries, info.Mode(), f.readFile(".target"))
	}
}

func TestSaveRefusesAFileThatChanged(t *testing.T) {
	f := start(t, "", map[string]string{"changed.yaml": shop, "removed.yaml": shop})
	var drafts []draft
	for _, name := range []string{"changed.yaml", "removed.yaml", "made.yaml"} {
		drafts = append(drafts, post[draft](f, "open", draftRequest{File: name}))
	}
	f.writeFile("changed.yaml", "# theirs\n")
	f.writeFile("made.yaml", "# theirs\n")
	must(t, os.Remove(filepath.Join(f.dir, "removed.yaml")))
	for _, mine := range drafts {
		mine.Text = "# mine\n"
		disk := post[draft](f, "save", mine.request())
		if !disk.Conflict || disk.Text == mine.Text {
			t.Errorf("%s: got %+v", mine.File, disk)
		}
		mine.Version = disk.Version
		if post[draft](f, "save", mine.request()).Conflict || f.readFile(mine.File) != mine.Text {
			t.Errorf("%s was not overwritten when asked", mine.File)
		}
	}
}

func TestFormEditsACardInsideAWorkflow(t *testing.T) {
	const workflow = `{"nodes": [{"id": "a", "type": "webhook", "data": {"config": {"base_url": "API", "routes": [{"name": "r"}]}}}], "edges": []}`
	f := start(t, "", map[string]string{"flow.json": workflow})
	opened := post[draft](f, "open", draftRequest{File: "flow.json"})
	request := opened.request()
	request.Edit = &editRequest{Path: append(opened.Cards[0].Routes[0].Path, "enabled"), Value: "false"}
	if got := post[draft](f, "edit", request).Text; got != strings.Replace(opened.Text, `"r"}`, `"r", "enabled": false}`, 1) {
		t.Error(got)
	}
}

// Each credential here starts with S8C, which no random id holds: rand.Text has no 8.
const withCredentials = `x-key: &key S8C-anchored
name: Secret
config:
  baseUrl: API/hooks/S8C0000000000000000000000?api_key=S8C-in-the-url
  auth: {type: bearer, token: "S8C-\"bearer"}
  defaultHeaders: {X-Api-Key: *key}
  routes:
    - name: leaky
      description: Uses S8C-anchored.
      method: POST
      path: /a?token=S8C-in-the-path
      bodyTemplate: '{"password": "S8C-in-the-body"}'
      parameters: [{name: access_token, in: query, value: S8C-constant}]
    - name: faulty
      enabled: S8C-anchored
`

func TestACardBehindALinkKeepsItsCredentials(t *testing.T) {
	f := start(t, "", map[string]string{"../outside.yaml": withCredentials})
	link(t, "../outside.yaml", filepath.Join(f.dir, "link.yaml"))
	f.options.Runner.Reload()
	post[toolList](f, "catalog", struct{}{})
	if shown := post[preview](f, "preview", callRequest{Tool: "leaky"}); shown.Curl == "" || strings.Contains(f.answers.String(), "S8C") {
		t.Error(&f.answers)
	}
}

func TestALiteralCredentialIsInNoResponse(t *testing.T) {
	f := start(t, "", map[string]string{
		"card.yaml":   withCredentials,
		"fish.json":   `{"tool_type": "webhook", "name": "fish", "url": "API", "headers": [{"name": "Authorization", "value": "Bearer S8C-of-a-fish"}]}`,
		"broken.yaml": "config:\n  auth:\n    password: *S8C\n",
		"comma.yaml":  "config:\n  auth: {type: basic, password: a,S8C}\n",
	})
	visitAll := func() {
		list := post[toolList](f, "catalog", struct{}{})
		for _, row := range list.Tools {
			post[toolDetail](f, "tool", toolRequest{ID: row.ID})
			try[preview](f, "preview", callRequest{Tool: row.Name})
			if asked, _ := try[outcome](f, "call", callRequest{Tool: row.Name}); asked.Question != nil {
				sent := post[outcome](f, "call", callRequest{Tool: row.Name, Confirmed: asked.Question.State})
				post[replyBody](f, "body", bodyRequest{Call: sent.ID})
			}
		}
		for _, name := range list.Files {
			opened, refusal := try[draft](f, "open", draftRequest{File: name})
			if strings.Contains(refusal, "not UTF-8") {
				continue
			}
			request := opened.request()
			post[[]problem](f, "check", request)
			post[draft](f, "edit", request)
			try[draft](f, "save", request)
			request.Edit = &editRequest{Path: []string{"0", "config", "defaultHeaders"}, Value: `{"X-Plain": "` + regexp.MustCompile(`••••\w{10}`).FindString(opened.Text) + `"}`}
			try[draft](f, "edit", request)
		}
		f.log.Close()
		post[any](f, "history", historyRequest{Limit: 100})
	}
	before := f.readFile("card.yaml")
	visitAll()
	if after := f.readFile("card.yaml"); after != before {
		t.Errorf("a save changed the card to\n%s", after)
	}
	for _, damage := range []string{"  oops: [\n", "# caf\xe9\n"} {
		f.writeFile("card.yaml", before+damage)
		f.options.Runner.Reload()
		visitAll()
	}

	if before, after, found := strings.Cut(f.answers.String(), "S8C"); found || f.received.Load() != 6 {
		t.Errorf("after %d calls: %sS8C%.40s", f.received.Load(), before[max(0, len(before)-200):], after)
	}
}

func TestAMalformedNameCanBeCorrected(t *testing.T) {
	const card = "config:\n  baseUrl: API\n  routes:\n    - name: a\n      parameters: [{name: [id]}]\n      mocks: [{name: [id]}]\n      tests: [{arguments: {}}]\n"
	f := start(t, "", map[string]string{"card.yaml": card})
	edited := post[draft](f, "open", draftRequest{File: "card.yaml"})
	want := strings.ReplaceAll(edited.Text, "[id]", "id")
	for _, list := range []string{"parameters", "mocks"} {
		request := edited.request()
		request.Edit = &editRequest{Path: []string{"0", "config", "routes", "0", list, "0", "name"}, Value: `"id"`}
		edited = post[draft](f, "edit", request)
	}
	if edited.Text != want {
		t.Error(edited.Text)
	}
}

func TestTheOutlineLabelsStepsAsTheCatalogDoes(t *testing.T) {
	const card = "config:\n  routes:\n    - {name: a, method: post}\n    - {name: b, steps: [{call: a}]}\n"
	f := start(t, "", map[string]string{"card.yaml": card})
	routes := post[draft](f, "open", draftRequest{File: "card.yaml"}).Cards[0].Routes
	if routes[0].Method != http.MethodPost || routes[1].Method != "STEPS" {
		t.Errorf("got %+v", routes)
	}
}
