package credential_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/cards/credential"
)

func TestOfFile(t *testing.T) {
	checkVerdicts(t, credential.OfFile, map[credential.Verdict]string{
		credential.Yes:   "token.txt crm.token smtp_pass.txt /run/secrets/crm .secrets/crm",
		credential.Maybe: "tenant.txt value secrets-of-sales/tenant",
	})
}

func TestSecrets(t *testing.T) {
	for _, tt := range []struct {
		verdict credential.Verdict
		value   string
		want    []string
	}{
		{credential.Yes, "Bearer plain-words", []string{"plain-words"}},
		{credential.Yes, "Basic YW5uOmhvcnNl", []string{"YW5uOmhvcnNl", "horse"}},
		{credential.Yes, "lang=en; token=plain", []string{"lang=en; token=plain", "token=plain", "plain"}},
		{credential.Yes, "https://h.test/in/sixteen-letters-x", []string{"https://h.test/in/sixteen-letters-x", "in/sixteen-letters-x", "sixteen-letters-x"}},
		{credential.Maybe, "plain-words", nil},
		{credential.No, "x9Kq2LmZ7vB4nR8tWc3Y", nil},
		{credential.No, "for ghp_abcdefghijkl only", []string{"ghp_abcdefghijkl"}},
		{credential.No, "/hooks/list-failed-deliveries", nil},
	} {
		if got := tt.verdict.Secrets(tt.value); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", tt.value, got, tt.want)
		}
	}
}

func FuzzCredential(f *testing.F) {
	for _, seed := range []string{"X-APIKey2", "next_page_token", "Basic YW5uOmhvcnNl", "https://u:p@hooks.slack.com/a/b/c?sig=1", "ghp_abcdefghijkl"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		verdict := max(credential.OfName(text), credential.OfField(text), credential.OfCookie(text), credential.OfFile(text))
		if slices.Contains(verdict.Secrets(text), "") {
			t.Error("an empty secret")
		}
		if got := credential.Replace(text, strings.Clone); got != text {
			t.Errorf("replacing each secret with itself gave %q", got)
		}
	})
}
