package console

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hookcard/hookcard/exec/wire"
)

func TestAWriteIsSentOnlyAsItWasConfirmed(t *testing.T) {
	f := start(t, "", map[string]string{"shop.yaml": shop + "      contentType: multipart/form-data\n      idempotencyHeader: Idempotency-Key\n"})
	asked := post[outcome](f, "call", callRequest{Tool: "write", Arguments: `{"n":"1"}`}).Question
	other := post[outcome](f, "call", callRequest{Tool: "write", Arguments: `{"n":"2"}`, Confirmed: asked.Digest})
	if other.Question == nil || f.received.Load() != 0 {
		t.Fatalf("got %+v", other)
	}
	if sent := post[outcome](f, "call", callRequest{Tool: "write", Arguments: `{"n":"1"}`, Confirmed: asked.Digest}); sent.Reply == nil || f.received.Load() != 1 {
		t.Errorf("got %+v", sent)
	}
}

func TestALargeReplyIsCutAndFlagged(t *testing.T) {
	f := start(t, "", map[string]string{"shop.yaml": strings.Replace(shop, "/read", "/large", 1)})
	reply := post[outcome](f, "call", callRequest{Tool: "read"}).Reply
	if !reply.Cut || reply.Bytes < 3*maxShownBytes || len(reply.Body) != maxShownBytes-1 || !utf8.ValidString(reply.Body) || reply.Attempts != 1 {
		t.Errorf("got %d of %d bytes, cut: %v", len(reply.Body), reply.Bytes, reply.Cut)
	}
}

func TestOnlyAMissingVariableCanBeSet(t *testing.T) {
	t.Setenv("CONSOLE_TEST_SET", "kept")
	f := start(t, "", map[string]string{"shop.yaml": strings.Replace(shop, "/read", "/${CONSOLE_TEST_SET}/${CONSOLE_TEST_UNSET}", 1)})
	try[struct{}](f, "variable", variableRequest{Name: "CONSOLE_TEST_SET", Value: "replaced"})
	post[struct{}](f, "variable", variableRequest{Name: "CONSOLE_TEST_UNSET", Value: " given\n"})
	if got := post[outcome](f, "call", callRequest{Tool: "read"}).Result; !strings.HasPrefix(got, "GET /kept/given ") {
		t.Error(got)
	}
}

func TestAToolHasItsOwnProblemsAndItsCards(t *testing.T) {
	f := start(t, "", map[string]string{"shop.yaml": strings.NewReplacer("  routes", "  timeout: 5\n  routes", "path:", "pth:").Replace(shop)})
	for id, want := range map[string]string{"read": "timeout: 5|pth: /read", "write": "timeout: 5"} {
		var got []string
		for _, p := range post[toolDetail](f, "tool", toolRequest{ID: id}).Problems {
			if !strings.Contains(p.Message, "whenToUse") {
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
