package exec_test

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/hookcard/hookcard/exec"
)

func TestNoCredentialIsInAnyOutput(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("auth: {type: bearer, token: "+token+"}", "name: t, method: POST, path: /x, requireApproval: true, parameters: [{name: note}]"))
	call := f.prepare(nil, "t", `{"note":"`+token+`"}`)
	var shown string
	call.Inspect = func(x exec.Exchange) { shown = string(x.Body) }
	call.Approve()
	f.equal(f.do(call), `"/xBearer [redacted]"`)
	record := f.records[0]
	if all := shown + call.Question() + string(record.Arguments) + string(record.Result); strings.Contains(all, token) {
		t.Errorf("the token is in %s", all)
	}
	f.equal(fmt.Sprintln(record.Tool, record.Mode, record.Status, record.Attempts, record.Outcome), "t blocking 200 1 ok\n")
}

func TestACallRunsOnce(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("", "name: t, method: POST, path: /pay"))
	call := f.prepare(nil, "t", "")
	f.do(call)
	f.has(f.do(call), "already run")
	f.equal(f.sent(), "POST /pay")
}

func TestACallThatIsAlreadyCancelledIsNotDispatched(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("", "name: t, method: POST, executionMode: fire_and_forget"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	f.has(string(f.Do(ctx, f.prepare(nil, "t", "")).Text), "Error: cancelled")
	f.Close()
	f.equal(f.sent(), "")
}

func TestADispatchedWriteTellsOfItsBlanks(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("", "name: t, method: POST, executionMode: fire_and_forget, parameters: [{name: a, required: false}, {name: z}]"))
	f.has(f.call(nil, "t", `{"a":"","z":"1"}`), "dispatched", `clear_fields: ["a"]`)
	f.Close()
}

func TestRateWindowsAreExactAndOutlastAReload(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("maxRequestsPerMinute: 5", "name: own, path: /own, maxRequestsPerMinute: 2", "name: t"))
	var calls sync.WaitGroup
	for range 10 {
		calls.Go(func() { f.call(nil, "own", "") })
	}
	calls.Wait()
	f.equal(f.sent(), "GET /own, GET /own")
	f.call(nil, "t", `{"wrong":1}`) // is not charged
	f.write("card.yaml", f.card("maxRequestsPerMinute: 5", "name: renamed, path: /x"))
	f.Reload()
	limited := &exec.Caller{Name: "a", MaxRequestsPerMinute: 1}
	f.equal(f.call(limited, "renamed", ""), `"/x"`)
	f.has(f.call(limited, "renamed", ""), "Error: rate limit reached", "seconds")
	f.equal(f.call(nil, "renamed", "")+f.call(nil, "renamed", ""), `"/x""/x"`)
	f.has(f.call(nil, "renamed", ""), "Error: rate limit reached")
}

func TestBeyondMaxInFlightACallFailsAtOnce(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{MaxInFlight: 1}, f.card("", "name: t, path: /held"))
	first := make(chan string)
	go func() { first <- f.call(nil, "t", "") }()
	f.eventually("the request", func() bool { return f.sent() != "" })
	f.has(f.call(nil, "t", ""), "Error: server busy")
	f.release()
	f.equal(<-first+f.call(nil, "t", ""), `"/held""/held"`)
}

func TestApprovalHoldsForOneRequestOnce(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("requireApproval: true", "name: t, method: POST, path: /refund, parameters: [{name: amount}]"))
	const five = `{"amount":"5"}`
	ask := func() string {
		state, question, ok := f.Ask(t.Context(), f.prepare(nil, "t", five))
		f.has(fmt.Sprint(ok, question), "true", "POST "+f.url+"/refund", five)
		return state
	}
	answer := func(caller *exec.Caller, arguments, state string, yes bool) string {
		call := f.prepare(caller, "t", arguments)
		f.Answer(t.Context(), call, state, yes)
		return f.do(call)
	}
	f.has(f.call(nil, "t", five), "Error: approval required")
	declined := ask()
	for name, got := range map[string]string{
		"declined":           answer(nil, five, declined, false),
		"declined, then yes": answer(nil, five, declined, true),
		"invented":           answer(nil, five, "made-up", true),
		"altered":            answer(nil, `{"amount":"500"}`, ask(), true),
		"another caller's":   answer(&exec.Caller{ID: "other"}, five, ask(), true),
	} {
		f.has(name+": "+got, "Error: not approved")
	}
	f.equal(f.sent(), "")

	state := ask()
	var replays sync.WaitGroup
	for range 8 {
		replays.Go(func() { answer(nil, five, state, true) })
	}
	replays.Wait()
	f.equal(f.sent(), "POST /refund")
}

func TestALongArgumentDoesNotHideAnotherFromTheQuestion(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("", "name: t, method: POST, parameters: [{name: memo}, {name: amount}]"))
	f.has(f.prepare(nil, "t", `{"memo":"`+strings.Repeat("x", 30_000)+`","amount":"9999"}`).Question(), `[and 29000 more bytes]","amount":"9999"}`)
}

func idIn(text string) string { return regexp.MustCompile(`id: (\w+)`).FindStringSubmatch(text)[1] }

func TestBackgroundResultsBelongToTheirCaller(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("", "name: slow, path: /held, executionMode: background"))
	f.equal(f.listed(nil), "slow get_result")
	answer := f.call(nil, "slow", "")
	f.has(answer, "Do not guess", "get_result")
	fetch := `{"id":"` + idIn(answer) + `"}`
	f.has(f.call(&exec.Caller{ID: "other"}, "get_result", fetch), "no result has this id")
	time.AfterFunc(20*time.Millisecond, f.release)
	f.equal(f.call(nil, "get_result", fetch), `"/held"`)
}

func TestBlockingOverridesTheModes(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{Blocking: true}, f.card("", "name: slow, path: /x, executionMode: background"))
	f.equal(f.listed(nil)+f.call(nil, "slow", ""), `slow"/x"`)
}

func TestWhenASessionEndsReadsAreCancelledAndWritesFinish(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("", "name: read, path: /held, executionMode: background",
		"name: write, method: POST, path: /held, executionMode: background", "name: fire, path: /held, executionMode: fire_and_forget"))
	inSession := func(session, tool string) string {
		call := f.prepare(nil, tool, "")
		call.Session = session
		return f.do(call)
	}
	for range 9 {
		inSession("a", "read")
	}
	inSession("a", "write")
	f.has(inSession("a", "read"), "Error: server busy", "10 background calls")
	f.has(inSession("b", "write")+inSession("a", "fire"), "id: ", "dispatched")
	outcomes := func() map[string]int {
		f.mu.Lock()
		defer f.mu.Unlock()
		counts := map[string]int{}
		for _, record := range f.records {
			counts[record.Tool+" "+string(record.Outcome)]++
		}
		return counts
	}
	f.EndSession("a")
	f.eventually("the cancelled reads", func() bool { return outcomes()["read cancelled"] == 9 })
	time.AfterFunc(20*time.Millisecond, f.release)
	f.Close()
	f.equal(fmt.Sprint(outcomes()), "map[fire ok:1 read cancelled:9 read error:1 write ok:2]")
}

func TestTheRestOfAKeptResult(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("", "name: t, path: /long, keepResult: true", "name: later, path: /long, keepResult: true, executionMode: background"))
	id := idIn(f.call(nil, "t", ""))
	f.equal(f.call(nil, "get_result", `{"id":"`+id+`","path":"$.items","offset":"5000"}`), "[\n  \"last\"\n]")
	f.equal(f.sent(), "GET /long")

	id = idIn(f.call(nil, "later", ""))
	f.has(f.call(nil, "get_result", `{"id":"`+id+`"}`), "truncated", id)
	f.equal(f.call(nil, "get_result", `{"id":"`+id+`","path":"$.items[-1]"}`), `"last"`)
}

func TestMocks(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{Mock: true}, f.card("auth: {type: bearer, token: '${UNSET_TOKEN}'}",
		`name: t, parameters: [{name: id, in: query}], mocks: [{when: {id: 007}, body: {n: 1.10}}, {name: gone, when: {id: x}, statusCode: 404, body: gone}]`,
		"name: example, responseExample: [1]"))
	f.equal(f.call(nil, "t", `{"id":"007"}`), "{\n  \"n\": 1.10\n}")
	f.equal(f.call(nil, "t", `{"id":"x"}`), "Error: HTTP 404 - gone")
	f.has(f.call(nil, "t", `{"id":"7"}`), "no mock of t matches")
	f.equal(f.call(nil, "example", ""), "[\n  1\n]")
	f.equal(fmt.Sprint(f.sent(), f.Problems()), "[]")
}

func TestTheMemoryLimiterSlides(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter, window := exec.NewMemoryLimiter(), []exec.Window{{Key: "k", Limit: 2}}
		var waits []time.Duration
		for _, pause := range []int{0, 40, 10, 10, 0, 200} {
			time.Sleep(time.Duration(pause) * time.Second)
			wait, _ := limiter.Admit(t.Context(), window)
			waits = append(waits, wait)
		}
		if got := fmt.Sprint(waits); got != "[0s 0s 10s 0s 40s 0s]" {
			t.Errorf("got %s", got)
		}
	})
}

func TestTheMemoryStoreIsBounded(t *testing.T) {
	store, value := exec.NewMemoryStore(), make([]byte, 50<<20)
	for _, key := range []string{"a", "b", "c"} {
		if err := store.Put(t.Context(), "owner", key, value, time.Minute); err != nil {
			t.Fatal(err)
		}
	}
	for key, want := range map[string]bool{"a": false, "b": true, "c": true} {
		if got, _ := store.Take(t.Context(), key); (got != nil) != want {
			t.Errorf("%s: kept is not %v", key, want)
		}
	}
}

func TestTheMemoryStoreLetsGoOfWhatItRemoves(t *testing.T) {
	store := exec.NewMemoryStore()
	var removed weak.Pointer[byte]
	for i := range 100 { // among many timers, the runtime is slow to drop a stopped one
		value := make([]byte, 1024)
		if i == 50 {
			removed = weak.Make(&value[0])
		}
		if err := store.Put(t.Context(), "owner", fmt.Sprint(i), value, time.Minute); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := store.Take(t.Context(), "50"); err != nil {
		t.Fatal(err)
	}
	runtime.GC()
	if removed.Value() != nil {
		t.Error("the value is still in memory")
	}
}

func Example() {
	runner, err := exec.New(exec.Options{Sources: exec.Sources{Paths: []string{"../examples/shop.yaml"}}, Mock: true})
	if err != nil {
		panic(err)
	}
	defer runner.Close()
	call, err := runner.Prepare(nil, "check_order", []byte(`{"order_id": "PED-10492"}`))
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s", runner.Do(context.Background(), call).Text)
	// Output:
	// {
	//   "id": "PED-10492",
	//   "status": "shipped"
	// }
}
