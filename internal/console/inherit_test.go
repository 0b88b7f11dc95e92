package console

import (
	"slices"
	"strings"
	"testing"
)

const base = `name: Base
config:
  baseUrl: API
  auth: {type: basic, username: me, password: S8C-in-the-base}
  routes:
    - {name: first, path: /1, description: One.}
    - name: second
      path: /2/{{id}}
      headers: {X-A: a, X-B: b}
      parameters: [{name: id}]
`

func TestAnEditOfAnInheritedValueGoesIntoTheExtendingCard(t *testing.T) {
	const own = "extends: base.yaml\nconfig:\n  routes:\n    - {name: first, description: Mine.} # why\n"
	f := start(t, "", map[string]string{"base.yaml": base, "own.yaml": own})
	opened := post[draft](f, "open", draftRequest{File: "own.yaml"})
	for _, c := range []struct{ path, json, want string }{
		{"routes/1/description", `"Two."`, own + "    - {name: second, description: Two.}\n"},
		{"routes/1/parameters/0/value", `7`, own + "    - {name: second, parameters: [{name: id, value: 7}]}\n"},
		{"routes/1/headers", `{"X-A":"a","X-C":"c"}`, own + "    - {name: second, headers: {X-C: c, X-B: null}}\n"},
		{"routes/0/path", "", strings.Replace(own, "Mine.", "Mine., path: null", 1)},
		{"routes/0/description", "", strings.Replace(own, ", description: Mine.", "", 1)},
		{"routes/0/description", "null", strings.Replace(own, "Mine.", "null", 1)},
		{"routes/-", `{"name":"third","path":"/3"}`, own + "    - {name: third, path: /3}\n"},
		{"auth/username", `"you"`, own + "  auth:\n    type: basic\n    username: you\n    password: ${CARD_OWN_PASSWORD}\n"},
		{"routes/1/name", `"other"`, "comes from the base"},
		{"routes/0", "", "comes from the base"},
	} {
		request := opened.request()
		request.Edit = &editRequest{Path: slices.Concat(opened.Cards[0].Path, strings.Split("config/"+c.path, "/")), Value: c.json}
		if edited, refusal := try[draft](f, "edit", request); !strings.Contains(edited.Text+refusal, c.want) {
			t.Errorf("%s: got\n%s%s", c.path, edited.Text, refusal)
		}
	}
	if strings.Contains(f.answers.String(), "S8C") {
		t.Error("the base's password was shown")
	}
}

func TestAnInheritedToolIsInTheExtendingFileAndHasItsBasesFaults(t *testing.T) {
	f := start(t, "", map[string]string{"base.yaml": strings.Replace(base, "path: /1", "timeout: abc", 1), "own.yaml": "extends: base.yaml\n"})
	for id, want := range map[string]bool{"first": true, "second": false} {
		tool := post[toolDetail](f, "tool", toolRequest{ID: id})
		if hasFault := slices.ContainsFunc(tool.Problems, func(p problem) bool { return !p.Warning }); tool.Row.File != "own.yaml" || hasFault != want {
			t.Errorf("%s: got %+v", id, tool)
		}
	}
}

func TestSwitchingARouteOnOverridesOnlyABaseThatHasItOff(t *testing.T) {
	const own = "extends: base.yaml\nconfig:\n  routes:\n    - {name: first, enabled: false}\n    - {name: second, enabled: false}\n"
	f := start(t, "", map[string]string{"base.yaml": strings.Replace(base, "path: /1", "enabled: false", 1), "own.yaml": own})
	opened := post[draft](f, "open", draftRequest{File: "own.yaml"})
	for i, want := range []string{"{name: first, enabled: true}", "{name: second}"} {
		request := opened.request()
		request.Edit = &editRequest{Path: append(opened.Cards[0].Routes[i].Path, "enabled")}
		if edited := post[draft](f, "edit", request); !strings.Contains(edited.Text, want) || edited.Cards[0].Routes[i].Off {
			t.Errorf("want %s, got\n%s", want, edited.Text)
		}
	}
}
