package console

import (
	"slices"
	"strings"
	"testing"
)

const baseWithSecrets = `name: Base
config:
  baseUrl: API
  auth:
    type: oauth2_jwt
    issuer: me
    privateKey: |
      S8C-first-line
      S8C-second-line
  routes:
    - name: first
      method: POST
      path: /1/{{id}}?api_key=S8C-in-the-path
      headers: {Authorization: Bearer S8C-in-a-header, X-Api-Key: "${KEY:-S8C-as-a-default}"}
      bodyTemplate: {id: "{{id}}", user: {password: S8C-of-the-user}, admin: {password: S8C-of-the-admin}}
      parameters: [{name: id}, {name: token, in: query, value: S8C-as-a-constant}]
`

func TestNoEditCopiesACredentialOfTheBase(t *testing.T) {
	const own = "extends: base.yaml\nconfig:\n  routes:\n    - {name: first, queryParams: {secret: OWN-1234-abcd}}\n"
	f := start(t, "", map[string]string{"base.yaml": baseWithSecrets, "own.yaml": own})
	opened := post[draft](f, "open", draftRequest{File: "own.yaml"})
	duplicate := strings.Replace(opened.Cards[0].Routes[0].JSON, `"first"`, `"copy"`, 1)
	for _, c := range []struct {
		path, json string
		want       []string
	}{
		{"auth/issuer", `"you"`, []string{"${CARD_OWN_PRIVATEKEY}"}},
		{"routes/0/bodyTemplate/id", `"1"`, []string{"${CARD_OWN_PASSWORD}", "${CARD_OWN_PASSWORD_2}"}},
		{"routes/0/description", `"Copies nothing."`, nil},
		{"routes/-", duplicate, []string{"api_key=${CARD_OWN_PATH}", "Bearer ${CARD_OWN_AUTHORIZATION}", "${KEY}", "${CARD_OWN_TOKEN}"}},
	} {
		request := opened.request()
		request.Edit = &editRequest{Path: slices.Concat(opened.Cards[0].Path, strings.Split("config/"+c.path, "/")), Value: c.json}
		edited := post[draft](f, "edit", request)
		f.writeFile("own.yaml", own)
		post[draft](f, "save", edited.request())
		saved := f.readFile("own.yaml")
		isMissing := func(want string) bool { return !strings.Contains(saved, want) }
		if strings.Contains(saved, "S8C") || isMissing("OWN-1234-abcd") || slices.ContainsFunc(c.want, isMissing) || saved == own {
			t.Errorf("%s: got\n%s", c.path, saved)
		}
		if hasNotes := len(edited.Notes) > 0; hasNotes != (c.want != nil) {
			t.Errorf("%s: the notes are %q", c.path, edited.Notes)
		}
	}
}
