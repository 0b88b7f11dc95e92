package exec_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/exec"
)

func (f *fixture) callTool(arguments string) string { return f.call(nil, exec.CallToolName, arguments) }

func TestALongReplyComesShortAndIsKeptForItsCaller(t *testing.T) {
	f := newFixture(t)
	f.answerWith(func(w http.ResponseWriter, _ *http.Request, _ string) {
		fmt.Fprintf(w, `{"id": 7, "state": "open", "note": null, "text": %q}`, strings.Repeat("word ", 2000))
	})
	f.start(searching, f.card("", "name: read", "name: write, method: POST", "name: tuned, maxResponseChars: 30000"))
	for name, limit := range map[string]int{"read": 3000, "write": 400} {
		short := f.callTool(`{"name":"` + name + `"}`)
		f.has(short, `{"shortened":"`, `"body":{"id":7,"state":"open"`)
		if chars := len([]rune(short)); chars > limit {
			t.Errorf("%s gave %d characters", name, chars)
		}
		program := fmt.Sprintf(`result(%q).text | length`, idIn(short))
		f.equal(f.query(program), "10000")
		f.has(f.call(&exec.Caller{ID: "other"}, exec.QueryName, fmt.Sprintf(`{"program":%q}`, program)), "no result has the id")
	}
	f.lacks(f.callTool(`{"name":"tuned"}`), "shortened")
	f.lacks(f.call(nil, "read", ""), "shortened")
}

func TestAKeptPageStillSaysThatItIsOne(t *testing.T) {
	f := newFixture(t)
	f.answerWith(func(w http.ResponseWriter, _ *http.Request, _ string) {
		w.Header().Set("X-Total-Count", "2000")
		fmt.Fprint(w, rows(0, 1000))
	})
	f.start(searching, f.card("", "name: t"))
	short := f.callTool(`{"name":"t"}`)
	f.has(short, `{"more":"1000 of 2000 items","shortened":"`, " of 1000 items in brief")
	f.has(f.query(fmt.Sprintf(`result(%q) | length`, idIn(short))), "1000 of 2000 items", `"body":1000`)
}

func echoBody(w http.ResponseWriter, r *http.Request, body string) {
	w.WriteHeader(number(r, "status", http.StatusOK))
	fmt.Fprint(w, body)
}

const echoRoute = "name: t, method: POST, path: /x, parameters: [{name: status, in: query, required: false}, {name: text, required: false}, {name: files, type: array, required: false}]"

func TestJQAndBase64(t *testing.T) {
	f := newFixture(t)
	f.answerWith(echoBody)
	f.start(searching, f.card("", echoRoute))
	f.has(f.callTool(`{"name":"t","arguments":{"text":"a"},"jq":".["}`), "Error: invalid arguments: jq does not compile")
	f.has(f.callTool(`{"name":"t","arguments":{"text":"a"},"base64":["txt"]}`), `base64 names "txt"`)
	f.has(f.callTool(`{"name":"t","arguments":{"txt":"a"}}`), "unknown argument", "Signature: t(")
	f.equal(f.sent(), "")
	f.equal(f.callTool(`{"name":"t","arguments":{"text":"5–7","files":[{"data":"a"}]},"base64":["text","files.data","text"],"wait_for_previous":true}`),
		`{"text":"NeKAkzc=","files":[{"data":"YQ=="}]}`)
	f.equal(f.callTool(`{"name":"t","arguments":"{\"text\":\"a\"}","jq":".text"}`), "a")
	failed := f.callTool(`{"name":"t","arguments":{"text":"a"},"jq":".text + 1"}`)
	f.has(failed, "OK (HTTP 200). The API accepted the request", "cannot add")
	f.equal(f.query(fmt.Sprintf("result(%q).text", idIn(failed))), "a")
}

func TestEach(t *testing.T) {
	f := newFixture(t)
	f.answerWith(echoBody)
	f.start(searching, f.card("", echoRoute))
	each := func(items string) string {
		f.forget()
		return f.callTool(`{"name":"t","arguments":{"text":"a"},"jq":".text","each":[` + items + `]}`)
	}
	f.equal(each(`{},{"text":"b"}`), `{"note":"2 of 2 done","body":["a","b"]}`)
	f.equal(fmt.Sprint(f.records[0].Tool, f.records[1].Tool, f.records[2].Tool), "ttcall_tool")
	f.has(each(`{},{"txt":1}`), "invalid arguments: item 2 of each", "nothing was sent")
	f.equal(f.sent(), "")
	f.has(each(""), "each has 0 objects")
	f.has(each(strings.Repeat("{},", 100)+"{}"), "each has 101 objects")
	f.has(each(strings.Repeat("{},", 99)+"{}"), "100 of 100 done")
	f.has(each(`{},{},{"status":422},{},{}`), "Error: 2 of 5 done. Done: items 1-2. Failed: item 3. Not sent: items 4-5.", "Item 3: HTTP 422")
	f.equal(fmt.Sprint(strings.Count(f.sent(), "POST")), "3")
	f.has(each(`{"status":504},{}`), "Error: 0 of 2 done. Unknown: item 1. Not sent: item 2.", "may have been carried out")
}

func TestACancelLetsTheWriteInFlightFinishAndStartsNoOther(t *testing.T) {
	f := newFixture(t)
	f.start(searching, f.card("", "name: t, method: POST, path: /held"))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		f.eventually("the request", func() bool { return f.sent() != "" })
		cancel()
		f.release()
	}()
	f.has(string(f.Do(ctx, f.prepare(nil, exec.CallToolName, `{"name":"t","each":[{},{}]}`)).Text), "1 of 2 done", "Not sent: item 2", "cancelled")
	f.equal(f.sent(), "POST /held")
}

func TestOneApprovalCoversExactlyTheBatchThatItShowed(t *testing.T) {
	f := newFixture(t)
	f.answerWith(echoBody)
	f.start(searching, f.card("requireApproval: true", "name: t, method: POST, parameters: [{name: n}, {name: at, schema: {format: date-time}}]"))
	batch := func(last string) *exec.Call {
		return f.prepare(nil, exec.CallToolName, `{"name":"t","arguments":{"at":"now"},"each":[{"n":"first"},{"n":"`+last+`"}]}`)
	}
	answer := func(call *exec.Call) (question, result string) {
		state, question, _ := f.Ask(t.Context(), batch("second"))
		f.Answer(t.Context(), call, state, true)
		return question, f.do(call)
	}
	_, altered := answer(batch("other"))
	f.has(altered, "Error: not approved")
	f.has(f.do(batch("second")), "Error: approval required")
	f.equal(f.sent(), "")
	question, result := answer(batch("second"))
	f.has(result, "2 of 2 done")
	f.has(question, "these 2 requests", strings.TrimPrefix(f.requests[0], "POST / "), strings.TrimPrefix(f.requests[1], "POST / "))
}

func TestEveryCardsCredentialIsRedactedAlsoAfterItIsReplaced(t *testing.T) {
	f := newFixture(t)
	f.write("other.yaml", f.card("enabled: false, auth: {type: bearer, token: "+token+"}", "name: other"))
	f.start(exec.Options{}, f.card("", "name: t, path: '/{{text}}', parameters: [{name: text}]"))
	echo := func(text string) string { return f.call(nil, "t", `{"text":"`+text+`"}`) }
	f.equal(echo(token), `"/[redacted]"`)
	f.write("other.yaml", "")
	f.Reload()
	f.AddSecrets("a-callers-own")
	f.equal(echo(token)+echo("a-callers-own"), `"/[redacted]""/[redacted]"`)
}

func TestAWithheldRouteSaysThatItHasAFault(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("", "name: bad, path: '/{{x}}'"))
	f.has(f.call(nil, "bad", ""), "has a fault")
	f.has(f.call(&exec.Caller{Scope: exec.Scope{Tools: []string{"other"}}}, "bad", ""), "not found")
}

func TestOneCallerLeavesAQuarterOfTheCallsInFlight(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{MaxInFlight: 4}, f.card("", "name: slow, path: /held", "name: t, path: /x"))
	flooding := &exec.Caller{Name: "a"}
	results := make(chan string)
	for range 3 {
		go func() { results <- f.call(flooding, "slow", "") }()
	}
	f.eventually("the requests", func() bool { return strings.Count(f.sent(), "GET") == 3 })
	f.has(f.call(flooding, "t", ""), "Error: server busy")
	f.equal(f.call(&exec.Caller{Name: "b"}, "t", ""), `"/x"`)
	f.release()
	f.equal(<-results+<-results+<-results, `"/held""/held""/held"`)
}

func TestReshapeTriesATransformOnAKeptReply(t *testing.T) {
	f := newFixture(t)
	f.answerWith(linked)
	f.start(exec.Options{}, f.card("responseFormat: compact, paging: false", "name: t, transform: length"))
	call := f.prepare(nil, "t", "")
	var exchange exec.Exchange
	call.Inspect = func(x exec.Exchange) { exchange = x }
	f.equal(f.do(call), "10")
	f.equal(string(f.Reshape(t.Context(), "t", ".[1]", exchange).Text), `{"n":1}`)
	f.has(string(f.Reshape(t.Context(), "t", ".[", exchange).Text), "not a valid jq program")
	f.equal(f.sent(), "GET /")
}

func TestAFetchedTokenIsRedactedInAnotherCardsReply(t *testing.T) {
	f := newFixture(t)
	f.answerWith(func(w http.ResponseWriter, _ *http.Request, _ string) {
		fmt.Fprintf(w, `{"access_token":%q}`, token)
	})
	f.write("other.yaml", f.card("auth: {type: oauth2_client_credentials, tokenUrl: '"+f.url+"', clientId: a, clientSecret: b}", "name: other"))
	f.start(exec.Options{}, f.card("", "name: t, transform: .access_token"))
	f.call(nil, "other", "")
	f.equal(f.call(nil, "t", ""), `"[redacted]"`)
}

func TestBase64HidesNothingFromTheChecks(t *testing.T) {
	f := newFixture(t)
	f.start(searching, f.card("", echoRoute))
	f.has(f.callTool(`{"name":"t","arguments":{"text":"key=[redacted]"},"base64":["text"]}`), "Error: invalid arguments: text holds [redacted]")
	f.has(f.callTool(`{"name":"t","each":[{"text":"a"},{"text":7}],"base64":["text"]}`), `Error: invalid arguments: base64 names "text"`)
	f.equal(f.sent(), "")
}

func TestEachCannotMultiplyTheLimitsOfAQuery(t *testing.T) {
	f := newFixture(t)
	f.start(searching, f.card("", "name: t"))
	f.has(f.callTool(`{"name":"jq_query","each":[{"program":"1"},{"program":"2"}]}`), "each is not for jq_query")
}

func TestJQNeitherKeepsBinaryDataNorInvitesASecondWrite(t *testing.T) {
	f := newFixture(t)
	f.answerWith(func(w http.ResponseWriter, _ *http.Request, _ string) {
		w.Header().Set("Content-Type", "application/pdf")
		fmt.Fprint(w, "%PDF-\x00\x01")
	})
	f.start(searching, f.card("", "name: t, method: POST"))
	f.lacks(f.callTool(`{"name":"t","jq":".id"}`), "result(id)")
	f.has(f.callTool(`{"name":"t","jq":"[range(9000)]"}`), "truncated", "do not send it again")
}

func TestSearchShowsNoParameterThatAVariableFills(t *testing.T) {
	f := newFixture(t)
	options := searching
	options.Variables = map[string]string{"tenant": "acme"}
	f.start(options, f.card("", "name: t, parameters: [{name: tenant, in: query, required: false, listed: false}, {name: sort, in: query, required: false, listed: false}]"))
	f.has(f.call(nil, exec.SearchName, `{"query":"t"}`), "t(sort?)")
}

func TestALongTextComesShortAndIsKept(t *testing.T) {
	f := newFixture(t)
	f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) {
		w.Header().Set("Content-Type", "text/plain")
		fmt.Fprint(w, strings.Repeat("é", number(r, "page", 0)))
	})
	f.start(searching, f.card("", "name: read, "+pageParameter, "name: write, method: POST, "+pageParameter))
	for name, limit := range map[string]int{"read": 3000, "write": 400} {
		textOf := func(chars int) string {
			return f.callTool(fmt.Sprintf(`{"name":%q,"arguments":{"page":%d}}`, name, chars))
		}
		f.equal(textOf(limit), strings.Repeat("é", limit))
		short := textOf(limit + 1)
		f.equal(fmt.Sprint(len([]rune(short))), fmt.Sprint(limit))
		f.equal(f.query(fmt.Sprintf(`result(%q) | length`, idIn(short))), fmt.Sprint(limit+1))
	}
}
