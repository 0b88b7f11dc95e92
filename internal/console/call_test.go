package console

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/wire"
)

func TestAWriteIsSentOnlyAsItWasConfirmed(t *testing.T) {
	f := start(t, "", map[string]string{"shop.yaml": shop + "      contentType: multipart/form-data\n      idempotencyHeader: Idempotency-Key\n"})
	send := func(arguments, confirmed string) outcome {
		return post[outcome](f, "call", callRequest{Tool: "write", Arguments: arguments, Confirmed: confirmed})
	}
	if other := send(`{"n":"2"}`, send(`{"n":"1"}`, "").Question.State); !other.Result.IsError || f.received.Load() != 0 {
		t.Fatalf("got %+v", other)
	}
	yes := send(`{"n":"1"}`, "").Question.State
	if first, second := send(`{"n":"1"}`, yes), send(`{"n":"1"}`, yes); first.Result.IsError || !second.Result.IsError || f.received.Load() != 1 {
		t.Errorf("got %+v, then %+v", first, second)
	}
}

func TestALargeReplyIsShownWhole(t *testing.T) {
	f := start(t, "", map[string]string{"shop.yaml": strings.Replace(shop, "/read", "/large", 1)})
	sent := post[outcome](f, "call", callRequest{Tool: "read"})
	if body := post[replyBody](f, "body", bodyRequest{Call: sent.ID}); len(body.Text) < 3<<20 || len(body.Text) != sent.Exchanges[0].Bytes {
		t.Errorf("got %d of %d bytes", len(body.Text), sent.Exchanges[0].Bytes)
	}
}

func TestOlderRepliesMakeRoom(t *testing.T) {
	var kept keptCalls
	add := func(bytes int) string {
		return kept.add(&keptCall{exchanges: []exec.Exchange{{Body: make([]byte, bytes)}}})
	}
	isKept := func(id string) bool {
		_, err := kept.find(id)
		return err == nil
	}
	first := add(maxKeptBytes - 1)
	add(1)
	if !isKept(first) {
		t.Error("a reply went while there was room")
	}
	if huge := add(maxKeptBytes + 1); isKept(first) || !isKept(huge) {
		t.Error("the newest reply is not the only one kept")
	}
}

func TestACallIsRunAgainOnlyToWhereItWent(t *testing.T) {
	f := start(t, "", map[string]string{"shop.yaml": shop})
	post[outcome](f, "call", callRequest{Tool: "read"})
	f.log.Close()
	entry := post[callList](f, "history", historyRequest{Tool: "EA"}).Calls[0]
	same := destination{Card: entry.Card, Method: entry.Method, Host: entry.Host, Path: entry.Path}
	other := same
	other.Host = "api.example.com"
	post[outcome](f, "call", callRequest{Tool: "read", Again: &same})
	if _, refusal := try[outcome](f, "call", callRequest{Tool: "read", Again: &other}); !strings.Contains(refusal, other.Host) || f.received.Load() != 2 {
		t.Errorf("got %q after %d requests", refusal, f.received.Load())
	}
}

func TestOnlyAMissingVariableCanBeSet(t *testing.T) {
	t.Setenv("CONSOLE_TEST_SET", "kept")
	f := start(t, "", map[string]string{"shop.yaml": strings.Replace(shop, "/read", "/${CONSOLE_TEST_SET}/${CONSOLE_TEST_UNSET}", 1)})
	try[struct{}](f, "variable", variableRequest{Name: "CONSOLE_TEST_SET", Value: "replaced"})
	post[struct{}](f, "variable", variableRequest{Name: "CONSOLE_TEST_UNSET", Value: " given\n"})
	if got := post[outcome](f, "call", callRequest{Tool: "read"}).Result.Text; !strings.HasPrefix(got, "GET /kept/given ") {
		t.Error(got)
	}
}

func TestAToolHasItsOwnProblemsAndItsCards(t *testing.T) {
	f := start(t, "", map[string]string{"shop.yaml": strings.NewReplacer("  routes", "  timeout: 5\n  routes", "path:", "pth:").Replace(shop)})
	for id, want := range map[string]string{"read": "timeout: 5|pth: /read", "write": "timeout: 5"} {
		var got []string
		for _, p := range post[toolDetail](f, "tool", toolRequest{ID: id}).Problems {
			if p.Source != "- name: write" && p.Source != "- name: read # a comment" { // which lack descriptions
				got = append(got, p.Source)
			}
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s: got %q, want %q", id, got, want)
		}
	}
}

func TestEveryToolShowsWhyItsFileCannotBeRead(t *testing.T) {
	for want, last := range map[string]string{"not valid YAML": "a: b: c", "not UTF-8": "\xe9", "nesting": strings.Repeat("[", 200) + strings.Repeat("]", 200)} {
		f := start(t, "", map[string]string{"shop.yaml": shop})
		f.writeFile("shop.yaml", strings.Replace(f.readFile("shop.yaml"), "[{name: n}]", last, 1))
		f.options.Runner.Reload()
		problems := post[toolDetail](f, "tool", toolRequest{ID: "read"}).Problems
		if !slices.ContainsFunc(problems, func(p problem) bool { return strings.Contains(p.Message, want) }) {
			t.Errorf("%s: got %+v", want, problems)
		}
	}
}

func TestUsage(t *testing.T) {
	f := start(t, "", map[string]string{"shop.yaml": shop})
	for _, tool := range []string{"read", "write", "read"} {
		post[outcome](f, "call", callRequest{Tool: tool}) // write lacks its argument
	}
	f.log.Close()
	sum := post[usage](f, "usage", historyRequest{})
	charted := 0
	for _, bucket := range sum.Buckets {
		charted += bucket.Calls
	}
	if charted != 3 || sum.All.Failures != 1 || sum.Tools[0].Tool != "read" || sum.Tools[0].Calls != 2 || sum.Tools[1].Failures != 1 {
		t.Errorf("got %+v", sum)
	}
}

func TestCurlCommand(t *testing.T) {
	got := curlCommand(&wire.Request{
		Method: http.MethodPut, URL: url.URL{Scheme: "https", Host: "example.com", RawQuery: "a[]=1"},
		Header: http.Header{"X-Empty": {""}, "X-Text": {"$(it's)"}}, Body: []byte("@file"),
	})
	const want = `curl -X PUT --globoff 'https://example.com?a[]=1' \
  -H 'X-Empty;' \
  -H 'X-Text: $(it'\''s)' \
  --data-raw '@file'`
	if got != want {
		t.Error(got)
	}
}
