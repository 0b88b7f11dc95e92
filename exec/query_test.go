package exec_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hookcard/hookcard/exec"
)

func TestWhereQueriesAreOffered(t *testing.T) {
	f := newFixture(t)
	f.write("plain.yaml", f.card("", "name: other, path: /x"))
	f.start(exec.Options{}, f.card("", "name: jq_query"))
	f.equal(fmt.Sprint(f.listed(nil), f.Problems()), "jq_query other[]")

	f.start(exec.Options{}, f.card("query: true", "name: t, path: /x"))
	f.equal(f.listed(nil), "t other jq_query")
	f.equal(f.query(`call("t")`), "/x")
	f.has(f.query(`call("other")`), "not offered to programs")

	f.start(searching, f.card("", "name: jq_query"))
	f.has(fmt.Sprint(f.Problems()), "name of a built-in tool")
	f.has(f.call(nil, exec.CallToolName, `{"name":"other"}`), "/x")
}

func TestTheBuiltInToolsTakeUnder2000Characters(t *testing.T) {
	f := newFixture(t)
	for i := range 30 {
		f.write(fmt.Sprint(i, ".yaml"), fmt.Sprintf("name: %s %d\n", strings.Repeat("A long name ", i%9), i)+f.card("", fmt.Sprint("name: t", i)))
	}
	f.start(searching, f.card("", "name: t"))
	view := f.Tools(nil)
	size := len(view.Instructions) + len("[]")
	for _, tool := range view.Listed {
		size += len(fmt.Sprintf(`{"name":%q,"description":%q,"inputSchema":%s},`, tool.Name, tool.Description, tool.Schema))
	}
	if size > 2000 {
		t.Errorf("they take %d", size)
	}
	f.has(view.Instructions, "A long name 1", " more")
	f.lacks(f.Tools(&exec.Caller{Scope: exec.Scope{Tools: []string{"t"}}}).Instructions, "A long name")
}

func TestAQueryReadsOnlyWhatItsCallerCould(t *testing.T) {
	f := newFixture(t)
	f.start(searching, f.card("auth: {type: bearer, token: "+token+"}", "name: write, method: POST", "name: asks, requireApproval: true",
		"name: hidden, listed: false", "name: narrow, transform: length", "name: wide, executionMode: background, parameters: [{name: id, type: integer, in: query}]"))
	f.has(f.query(`call("write")`), "Error: ", "is a write", "call_tool")
	f.has(f.query(`call_all("asks")`), "approval")
	f.has(f.query(`call("hidden")`), "not found")
	f.has(f.query(`call("jq_query"; {program: "1"})`), "not offered")
	f.has(f.query(`call("wid")`), "Available routes: wide")
	f.has(f.query(`call("wide"; {id: "x"})`), `call("wide"; {"id":"x"}): invalid arguments`, "wide(id: int)")
	f.has(f.call(&exec.Caller{Scope: exec.Scope{Tools: []string{"wide"}}}, exec.QueryName, `{"program":"call(\"narrow\")"}`), "not found")
	f.equal(f.sent(), "")
	f.equal(f.query(`[call("narrow"), (call("wide"; {id: 1}) | ascii_upcase), $ENV]`), `[18,"/BEARER [REDACTED]",{}]`)
}

func TestAQueryCatchesFailuresButNotLimits(t *testing.T) {
	f := newFixture(t)
	f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) {
		w.WriteHeader(number(r, "status", 200))
		fmt.Fprint(w, `{"id":9007199254740993}`)
	})
	f.start(searching, f.card("", "name: t, parameters: [{name: status, in: query}]", "name: limited, maxRequestsPerMinute: 1"))
	f.equal(f.query(`(200, 404) | try call("t"; {status: .}).id catch "none"`), `[9007199254740993,"none"]`)
	f.has(f.query(`call("t"; [{status: 200}, {status: 404}])`), `call("t"; {"status":404}): HTTP 404`)
	f.has(f.query(`[range(2) | try call("limited")] | length`), "Error: ", "rate limit reached")
	f.equal(f.query(`call("t"; [range(200) | {status: 200}]) | length`), "200")
	f.has(f.query(`[range(201) | try call("t"; {status: 200})] | length`), "Error: ", "200 requests")
	f.has(f.query(`[range(1000) | try call("t")] | length`), "Error: ", "200 requests")
	f.has(f.query(`.a |`), "Error: the program failed: unexpected EOF")
}

func TestAQueryFansOutSixAtOnce(t *testing.T) {
	f := newFixture(t)
	var arrived sync.WaitGroup
	arrived.Add(6)
	f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) {
		arrived.Done()
		arrived.Wait()
		fmt.Fprint(w, r.FormValue("id"))
	})
	f.start(searching, f.card("", "name: t, parameters: [{name: id, in: query}]"))
	f.equal(f.query(`call("t"; [range(6) | {id: .}])`), "[0,1,2,3,4,5]")
	f.equal(fmt.Sprint(len(f.records), f.records[6].Tool, f.records[6].Requests), "7jq_query6")
}

func TestAQueryWarnsOfOnePageAndOfAWrongMember(t *testing.T) {
	f := newFixture(t)
	f.answerWith(linked)
	f.start(searching, f.card("", "name: t, path: /x, "+pageParameter, "name: odd, path: /x, transform: 'map(select(.n % 2 == 1).n)'", "name: count, path: /x, transform: length"))
	f.equal(f.query(`call("t") | length`), `{"more":"call(\"t\") read 10 of 25 items; call_all reads all pages","body":10}`)
	f.equal(f.query(`call_all("t") | map(select(.number > 3)) | length`), `{"note":"No reply has a member number, so it read as null. Members: n","body":0}`)
	f.equal(f.query(`call_all("odd"; {}; 7)`), "[1,3,5,7,9,11,13]")
	f.has(f.query(`call_all("count")`), "Error: ", "gives no list")
}

func TestAQueryReadsAtMost64MiB(t *testing.T) {
	f := newFixture(t)
	mebibytes8 := `"` + strings.Repeat("x", 8<<20-2) + `"`
	f.answerWith(func(w http.ResponseWriter, _ *http.Request, _ string) { fmt.Fprint(w, mebibytes8) })
	f.start(searching, f.card("", "name: t"))
	f.equal(f.query(`[range(8) | call("t") | 1] | add`), "8")
	f.has(f.query(`[range(9) | try call("t") | 1] | add`), "Error: ", "64 MiB")
}

func TestCancellingAQueryStopsItsRequests(t *testing.T) {
	f := newFixture(t)
	f.start(searching, f.card("", "name: t, path: /held"))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		f.eventually("the request", func() bool { return f.sent() != "" })
		cancel()
	}()
	f.has(string(f.Do(ctx, f.prepare(nil, exec.QueryName, `{"program":"range(5) | try call(\"t\")"}`)).Text), "Error: cancelled")
	f.equal(f.sent(), "GET /held")
}

// hesitant is a limiter whose windows are full at every second try.
type hesitant struct{ tries int }

func (l *hesitant) Admit(context.Context, []exec.Window) (time.Duration, error) {
	l.tries++
	return time.Duration(1-l.tries%2) * time.Millisecond, nil
}

func TestEachPageIsChargedAndWaitsForRoom(t *testing.T) {
	f := newFixture(t)
	f.answerWith(linked)
	limiter := new(hesitant)
	f.start(exec.Options{Limiter: limiter}, f.card("maxRequestsPerMinute: 9", "name: t, path: /x, allPages: true, transform: length"))
	f.equal(f.call(nil, "t", ""), "25")
	f.equal(fmt.Sprint(limiter.tries), "5")
}

func TestTheResultOfABackgroundCallIsItsReply(t *testing.T) {
	f := newFixture(t)
	f.answerWith(linked)
	f.start(searching, f.card("", "name: t, executionMode: background"))
	id := idIn(f.call(nil, "t", ""))
	f.has(f.call(nil, "get_result", `{"id":"`+id+`"}`), "10 of 25 items")
	f.has(f.query(`result("`+id+`") | length`), "10 of 25 items", `"body":10`)
}

func TestAQuerysRecordNamesTheSecretArgumentsOfItsCalls(t *testing.T) {
	f := newFixture(t)
	f.start(searching, f.card("", "name: t, queryParams: {password: '{{pw}}'}, parameters: [{name: pw}]"))
	f.query(`call("t"; [{pw: "one"}, {pw: "two"}])`)
	last := f.records[len(f.records)-1]
	f.equal(last.Tool+" "+strings.Join(last.SecretArguments, ","), "jq_query pw")
}
