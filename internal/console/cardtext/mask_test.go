package cardtext

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/property"
)

// In these texts, each credential holds S3C and nothing else does.
var withCredentials = map[string]string{
	"auth":          "config:\n  auth:\n    type: bearer\n    token: S3C\n",
	"quoted":        `auth: {password: "a\"S3C", username: shown, custom_header_value: 'it''s S3C'}`,
	"key as user":   "auth: {type: basic, username: S3C}",
	"misspelt":      "auth:\n  type: bearer\n  tokn: S3C\n",
	"no space":      "auth: {type: bearer, token:S3C}\nconfig:\n  auth:\n    token:S3C2\n",
	"comma":         "auth: {password: ab,S3C}",
	"block":         "auth:\n  privateKey: |\n    S3C one\n    S3C two\n  issuer: shown\n",
	"account":       "auth:\n  serviceAccount: {private_key: S3C, x: [S3C2]}\n",
	"signing":       "signing: {secret: whsec_S3C}",
	"headers":       "defaultHeaders:\n  Authorization: Bearer S3C\n  Cookie: [a=S3C, b=S3C2]\nroutes:\n  - path: /shown\n    headers: {X-Api-Key: S3C}\n",
	"run together":  "headers:\n  X-Api-Key S3C\ndefaultHeaders: [\"X-Api-Key: S3C2\"]\nqueryParam: {api_key: S3C3}\n",
	"query":         "queryParams: {key: S3Cx7Qp2Lm9Zr4Tb, keys: shown, q: shown}",
	"beside a name": `auth: {token: "${SHOWN}S3C"}`,
	"default":       "auth: {token: \"${T:-S3C}\"}\npath: /shown/${API_TOKEN:-S3C2}\n",
	"URL":           "baseUrl: https://me:S3C@shown.example/v1?api_key=S3C2&q=1\npath: /a?access_token=S3C3\n",
	"webhook":       "baseUrl: https://hooks.example/shown\nroutes:\n  - path: /services/S3C00000000000000000000\n",
	"bot":           "path: /bot123456789:S3C" + strings.Repeat("a1B2", 8) + "/shown",
	"constants":     "parameters:\n  - {name: api_key, value: S3C}\n  - {name: k, key: X-Token, value: S3C2}\n  - {name: c, in: cookie, value: S3C3}\n  - {name: s, secret: S3C4}\n",
	"used constant": "headers: {Authorization: \"Bearer {{t}}\"}\nparameters:\n  - {name: t, value: S3C}\n",
	"body":          "bodyTemplate: '{\"password\": \"S3C\", \"q\": \"shown\"}'\n---\nbodyTemplate: {a: {secret: S3C2}}\n---\nbodyTemplate: a=1&token=S3C3\n",
	"anchors":       "x-a: &a S3C\nx-b: &b {X-Api-Key: S3C2}\nx-c: &c {type: bearer, token: S3C3}\nauth: {token: *a}\nheaders: {<<: *b}\n",
	"comments":      "# token: S3C\nname: shown # was https://a.example/?api_key=S3C2\n#  auth: {type: bearer, token: \"S3C3\"}\n",
	"curl comments": "# curl -H 'Authorization: Bearer S3C' -H \"X-Api-Key: S3C2\" -u me:S3C3 https://shown.example\n",
	"old values":    "# token: S3C (shown)\n# Authorization: Token S3C2\n# - {name: api_key, value: S3C3}\n",
	"any bearer":    "description: Send Bearer S3C-long-one. Basic Shownotes.\nheaders: {X-Upstream: Bearer S3C-long-two}\n",
	"slash in URL":  "baseUrl: https://me:S3C/S3C@shown.example\ntokenUrl: https://shown.example:8080/shown/@me\n",
	"named entries": "queryParams: [{name: token, value: S3C}, {name: q, value: shown}]\n",
	"has_secret":    `{"tool_type": "webhook", "headers": [{"name": "X-Shop", "value": "S3C", "has_secret": true}]}`,
	"known shape":   "queryParams: {x: ghp_S3C" + strings.Repeat("a1B", 11) + ", q: shown}\n",
	"login":         "auth: {type: login, route: in, token: .shown}\n---\nauth: {type: login, token: S3C}\n",
	"repeated":      "auth: {token: S3C-long-one}\ndescription: shown S3C-long-one\n",
	"Fish Audio":    `{"tool_type": "webhook", "url": "https://shown.example?token=S3C", "headers": [{"name": "X-Api-Key", "value": "S3C2"}, {"name": "x", "kind": "authorization_bearer", "value": "S3C3"}]}`,
	"HINOW":         `{"nodes": [{"type": "webhook", "data": {"label": "shown \ud83d\ude00", "config": {"auth": {"apiKey": "S3C\/"}}}}]}`,
}

func checkMask(t interface{ Fatalf(string, ...any) }, text string) string {
	masker := NewMasker([]byte("key"))
	masked, _ := masker.Mask(text)
	if restored, err := masker.Restore(masked); err != nil || restored != text || strings.Count(masked, "\n") != strings.Count(text, "\n") {
		t.Fatalf("%q was masked as %q and restored as %q, %v", text, masked, restored, err)
	}
	return masked
}

func TestMask(t *testing.T) {
	for name, text := range withCredentials {
		for state, text := range map[string]string{"whole": text, "broken": text + "\n\t]: {"} {
			t.Run(name+"/"+state, func(t *testing.T) {
				masked := checkMask(t, text)
				if strings.Contains(masked, "S3C") {
					t.Errorf("a credential is left in\n%s", masked)
				}
				if state == "whole" && strings.Count(strings.ToLower(masked), "shown") != strings.Count(strings.ToLower(text), "shown") {
					t.Errorf("too much is hidden in\n%s", masked)
				}
			})
		}
	}
}

func TestMaskLeavesACardWithoutCredentials(t *testing.T) {
	const text = `# The token: ask for one in the dashboard. It is for Bearer authentication, as in Bearer API_KEY.
config:
  baseUrl: https://api.example.com/v1
  auth: {type: api_key, apiKeyName: X-Api-Key, apiKey: "${KEY}", tokenUrl: "https://example.com/token"}
  routes:
    - path: /a?page_token={{page_token}}
      headers: {Authorization: "Bearer ${file:token.txt}"}
      parameters: [{name: page_token, key: pageToken, example: abc}, {name: v, value: 2}]
      responseMapping: {token: $.next}
      mocks: [{body: {next_token: abc}}]
`
	if masked := checkMask(t, text); masked != text {
		t.Error(masked)
	}
}

func TestAWordIsHiddenOnlyWhereItIsACredential(t *testing.T) {
	masked, secrets := NewMasker(nil).Mask("name: reset_password\nauth: {password: password}\n")
	if !strings.HasPrefix(masked, "name: reset_password\nauth: {password: ••••") || len(secrets) > 0 {
		t.Errorf("got %q and %d secrets", masked, len(secrets))
	}
}

func TestMaskSurvivesAnySlip(t *testing.T) {
	const text = "name: a\nconfig:\n  auth:\n    type: bearer\n    token: \"S3C\"\n  defaultHeaders:\n    X-Api-Key: S3C\n  routes:\n    - name: b\n      parameters:\n        - {name: api_key, value: S3C}\n"
	property.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(text)-1).Draw(t, "at")
		slipped := text[:at] + rapid.SampledFrom([]string{"", "\t", `"`, "{", "[", ": ", " "}).Draw(t, "typed") + text[at+rapid.IntRange(0, 1).Draw(t, "deleted"):]
		if _, err := document.Parse("card.yaml", []byte(slipped)); err != nil && strings.Contains(checkMask(t, slipped), "S3C") {
			t.Fatalf("a credential is left in\n%s", checkMask(t, slipped))
		}
	})
}

func TestRestore(t *testing.T) {
	masker := NewMasker([]byte("key"))
	masked, _ := masker.Mask(`auth: {token: "a\"b"}`)
	mark := masked[len(`auth: {token: "`) : len(masked)-len(`"}`)]

	node := document.Text("Bearer " + mark)
	if err := masker.RestoreValue(node); err != nil || node.Text != `Bearer a"b` {
		t.Errorf("got %q, %v", node.Text, err)
	}
	_, err := masker.Restore("a: 1\nb: " + mark[:len(mark)-1] + "\n")
	if problem, _ := errors.AsType[document.Problem](err); problem.Line != 2 || problem.Column != 4 {
		t.Errorf("a damaged mark gave %v", err)
	}
	if got, err := masker.Restore("card ••••4242"); err != nil || got != "card ••••4242" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAMarkIsRestoredOnlyInACredentialsPlace(t *testing.T) {
	for _, text := range []string{"password: pw1\n", "password: S3C-long-one\n", "password: pw1\n]: {\n", "# password: pw1\n"} {
		masker := NewMasker(nil)
		masked, _ := masker.MaskSaved(text)
		mark := regexp.MustCompile(markPrefix + `\w+`).FindString(masked)
		if _, err := masker.Restore("auth: {token: " + mark + "}\n"); err != nil {
			t.Errorf("%q: %v", text, err)
		}
		_, err := masker.Restore("password: " + mark + "\ndescription: " + mark + "\n")
		if problem, _ := errors.AsType[document.Problem](err); problem.Line != 2 {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestWhatABrokenFileHidComesBackOnceItIsFixed(t *testing.T) {
	masker := NewMasker(nil)
	masked, _ := masker.MaskSaved("pth: /orders\n]: {\n")
	line, _, _ := strings.Cut(masked, "\n")
	if got, err := masker.Restore(strings.Replace(line, "pth", "path", 1)); err != nil || got != "path: /orders" {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzMask(f *testing.F) {
	for _, text := range withCredentials {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkMask(t, text) })
}

func TestALargeTextIsMaskedAlikeWhenItsPlacesAreRemembered(t *testing.T) {
	text := strings.Repeat("# filler\n", slowToSearch/8) + "# token: S3C2\nauth: {type: bearer, token: S3C}\n"
	first, _ := NewMasker(nil).Mask(text)
	again, _ := NewMasker(nil).Mask(text)
	if strings.Contains(first, "S3C") || again != first {
		t.Errorf("it ends in %q, and then in %q", first[len(first)-80:], again[len(again)-80:])
	}
}
