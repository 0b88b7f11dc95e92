package credential_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/cards/credential"
)

func checkVerdicts(t *testing.T, judge func(string) credential.Verdict, cases map[credential.Verdict]string) {
	t.Helper()
	for want, names := range cases {
		for name := range strings.FieldsSeq(names) {
			if got := judge(name); got != want {
				t.Errorf("%s: got %d, want %d", name, got, want)
			}
		}
	}
}

func TestOfName(t *testing.T) {
	checkVerdicts(t, credential.OfName, map[credential.Verdict]string{
		credential.Yes: "Authorization Cookie X-Api-Key apikey APIKey API_KEYS access_key secret_key private_key appkey Ocp-Apim-Subscription-Key X-Auth-Key x-rapidapi-key " +
			"accessToken SHOP_TOKEN PAGE_TOKEN client_secret DB_PASSWORD HOOK_ID SLACK_WEBHOOK_URL X-Auth AUTH_HEADER sig X-Amz-Signature pwd SMTP_PASS " +
			"GITHUB_PAT client_assertion sessionId X-Session passphrase X-JWT Authentication X-CSRF xsrf appid JSESSIONID token2",
		credential.Maybe: "key keys KEY2 JIRA_PROJECT_KEY spaceKey key_name X-Auth-Email X-Auth-User monkey",
		credential.No: "Accept keyword max_tokens Idempotency-Key sort_key HOOKCARD_CARDS author ROOM session_type SignatureMethod bypass passenger " +
			"authentication_type path order_id id - 7",
	})
}

func TestOfField(t *testing.T) {
	checkVerdicts(t, credential.OfField, map[credential.Verdict]string{
		credential.Yes: "api_key apiKey X-API-Key apikey hapikey access_token page_access_token X-Auth-Token password password_confirmation newPassword " +
			"client_secret Cookie sig X-Signature appid session_id JSESSIONID PHPSESSID ASP.NET_SessionId token2 secretAccessKey",
		credential.Maybe: "key keys project_key signature session",
		credential.No: "page_token nextPageToken NextToken $skiptoken syncToken LastEvaluatedKey max_tokens keyword sort_key Idempotency-Key author " +
			"token_type secret_name hook_id user_id checkout_session_id value -",
	})
}

func TestOfCookie(t *testing.T) {
	checkVerdicts(t, credential.OfCookie, map[credential.Verdict]string{
		credential.Yes:   "JSESSIONID connect.sid _gitlab_session csrftoken auth",
		credential.Maybe: "uid lang inside",
	})
}

func TestWords(t *testing.T) {
	for name, want := range map[string]string{"X-APIKey2": "x api key2", "listIDs": "list ids", "HTTPStatus": "http status", "getOAuthToken": "get oauth token"} {
		if got := credential.Words(name); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q, want %s", name, got, want)
		}
	}
}

func TestLooksRandom(t *testing.T) {
	for want, values := range map[bool]string{
		true: "tok_9f8e7d6c5b4a abcdef1234567890 Zx8Qp3Lm9Vt2Rk7W kQzXbNwPfRtLmVcH prod-eu-9f8e7d6c5b4a3928 7KQ2-M9XD-4TB8-ZP3W",
		false: "temperature PLATFORM-123 10492837104928371049 ann@example.com 2024-01-02T10:00:00Z 20240102T100000Z getUserByIdAndName " +
			"photos/2024/IMG_1234.jpg 3f2b8c1e-9a4d-4e7b-8c6f-1d2e3a4b5c6d summer2024campaignlaunch Überweisungsträger",
	} {
		for value := range strings.FieldsSeq(values) {
			if credential.LooksRandom(value) != want {
				t.Errorf("%s: want %v", value, want)
			}
		}
	}
}

func TestGeneratedKeysLookRandom(t *testing.T) {
	const digits, small, capitals = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{digits + "abcdef", digits + small, digits + small + capitals, digits + small + capitals + "-_"} {
		missed := 0
		for range 1000 {
			key := make([]byte, 32)
			for i := range key {
				key[i] = alphabet[random.IntN(len(alphabet))]
			}
			if !credential.LooksRandom(string(key)) {
				missed++
			}
		}
		if missed > 5 {
			t.Errorf("%d of 1000 keys from %s look ordinary", missed, alphabet)
		}
	}
}

func TestReplace(t *testing.T) {
	secret := strings.Repeat("a1", 16)
	for text, want := range map[string]string{
		"use ghp_" + secret + " or sk-" + secret:                    "use * or *",
		"https://hooks.slack.com/services/T01/B02/" + secret:        "https://hooks.slack.com/services/T01/B02/*",
		"postgres://ann:" + secret + "@db/x":                        "postgres://ann:*@db/x",
		"-----BEGIN PRIVATE KEY-----\n" + secret + "\n-----END":     "-----BEGIN PRIVATE KEY-----*-----END",
		"ann@example.com, task-" + secret + ", /hooks/7, npm_cache": "ann@example.com, task-" + secret + ", /hooks/7, npm_cache",
	} {
		if got := credential.Replace(text, func(string) string { return "*" }); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
