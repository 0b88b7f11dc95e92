package draft_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"

	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

func TestSnakeCase(t *testing.T) {
	for name, want := range map[string]string{
		"getPetById": "get_pet_by_id", "getHTTPStatus": "get_http_status", "listIDs": "list_ids", "listIDsByName": "list_ids_by_name",
		"repos/get-content": "repos_get_content", "find pet by id": "find_pet_by_id", "Users_List": "users_list",
		"getOAuth2Token": "get_oauth2_token", "readCoreV1Pod": "read_core_v1_pod", "créerÉté": "creer_ete", "获取": "",
	} {
		if got := draft.SnakeCase(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestSafeName(t *testing.T) {
	for key, want := range map[string]string{
		"filter[name]": "filter_name", "$top": "top", "match[]": "match", "X-Trace": "X-Trace", "@odata.type": "odata.type",
		"DateSent<": "DateSent_lt", "DateSent>=": "DateSent_gte", "größe": "gro_e", "名前": "value", strings.Repeat("a", 70): strings.Repeat("a", 64),
	} {
		if got := draft.SafeName(key); got != want {
			t.Errorf("%s: got %q, want %q", key, got, want)
		}
	}
}

func TestIsCredential(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "key api_key apiKey X-API-Key apikey access_token X-Auth-Token password password_confirmation client_secret Cookie sig appid session_id token2",
		false: "page_token nextPageToken $skiptoken max_tokens keyword sort_key Idempotency-Key author token_type secret_name user_id",
	} {
		for name := range strings.FieldsSeq(names) {
			if draft.IsCredential(name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}

func TestRedact(t *testing.T) {
	secret := strings.Repeat("a1", 16)
	for _, form := range []string{
		"https://hooks.slack.com/services/T01/B02/%s", "https://hooks.slack.com/triggers/T01/2/%s", "https://api.telegram.org/bot12:%s/getMe",
		"https://discord.com/api/webhooks/12/%s", "https://x.webhook.office.com/webhookb2/a/IncomingWebhook/%s/b", "https://hooks.zapier.com/hooks/catch/1/%s/",
		"https://maker.ifttt.com/trigger/a/with/key/%s", "https://hook.eu1.make.com/%s", "http://home.local/api/webhook/%s", "postgres://me:%s@db",
		"use sk_live_%s", "ghp_%s", "xoxb-%s", "sk-%s", "AIza%s", "eyJ%s.%s.%s",
	} {
		if got := draft.Redact(strings.ReplaceAll(form, "%s", secret)); strings.Contains(got, secret) {
			t.Errorf("%s: got %s", form, got)
		}
	}
	for _, plain := range []string{"/repos/a/b/hooks/12", "/bots/list", "a task-based-approach-to-everything", "me@example.com"} {
		if got := draft.Redact(plain); got != plain {
			t.Errorf("%s: got %s", plain, got)
		}
	}
}

func TestTemplatesExpandOnlyWhatWasMarked(t *testing.T) {
	pieces := []string{"$", "{", "}", "{{", "}}", "${", "HOME", "'", "\uFDD0", "\uFDD1", "\uFDD07\uFDD1", "\uFDD00\uFDD1"}
	property.Check(t, func(t *rapid.T) {
		route := draft.NewSet("").NewRoute("shop")
		route.Own("token", "", "")
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		for _, written := range []string{route.Template(text), route.PathTemplate(text)} {
			parts, err := template.Parse(written)
			if err != nil {
				t.Fatalf("%q: %v", written, err)
			}
			for _, part := range parts {
				if part.Kind != template.Literal && part.Text != "CARD_SHOP_TOKEN" {
					t.Fatalf("%q expands %q", written, part.Text)
				}
			}
		}
	})
}
