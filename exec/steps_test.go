package exec_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookcard/hookcard/exec"
)

// stepRoutes are for the steps of these tests to call.
var stepRoutes = []string{
	"name: start, listed: false, method: POST, path: /start, parameters: [{name: what, required: false}]",
	"name: look, listed: false, path: '/look/{{id}}', parameters: [{name: id, type: integer}]",
	"name: tell, listed: false, method: POST, path: /tell, parameters: [{name: what, required: false}]",
	"name: broken, listed: false, method: POST, path: /broken",
	"name: missing, listed: false, path: /missing",
}

const (
	startStep = "{call: start, as: started}"
	pollStep  = `{call: look, with: '{id: $started.id}', until: '.state == "done"', every: 50ms}`
)

// stepsAPI starts a job that is done at the third look. Job 0 never ends.
func stepsAPI() func(http.ResponseWriter, *http.Request, string) {
	var looks atomic.Int32
	return func(w http.ResponseWriter, r *http.Request, body string) {
		switch path := r.URL.Path; {
		case path == "/start" && strings.Contains(body, "endless"):
			fmt.Fprint(w, `{"id":0}`)
		case path == "/start":
			fmt.Fprint(w, `{"id":9007199254740993}`)
		case strings.HasPrefix(path, "/look") && (path == "/look/0" || looks.Add(1) < 3):
			w.Header().Set("Retry-After", r.FormValue("wait"))
			fmt.Fprint(w, `{"state":"running"}`)
		case strings.HasPrefix(path, "/look"):
			fmt.Fprint(w, `{"state":"done"}`)
		case path == "/broken":
			http.Error(w, "a private trace", http.StatusInternalServerError)
		case path == "/missing", strings.Contains(body, "refuse"):
			http.Error(w, "a private trace", http.StatusNotFound)
		case path == "/empty":
			w.WriteHeader(http.StatusNoContent)
		case path == "/text", path == "/csv":
			w.Header().Set("Content-Type", map[string]string{"/text": "text/plain", "/csv": "text/csv"}[path])
			fmt.Fprint(w, "a,b\n1,2")
		case path == "/rows":
			linked(w, r, body)
		default:
			fmt.Fprintf(w, `{"path":%q,"authorization":%q}`, path, r.Header.Get("Authorization"))
		}
	}
}

// withSteps serves stepRoutes and these routes, and fails on any problem in the card.
func withSteps(t *testing.T, options exec.Options, config string, routes ...string) *fixture {
	t.Helper()
	f := newFixture(t)
	f.answerWith(stepsAPI())
	if !strings.Contains(config, "responseFormat") {
		config = "responseFormat: compact, " + config
	}
	f.start(options, f.card(config, append(routes, stepRoutes...)...))
	for _, problem := range f.Problems() {
		t.Fatal(problem)
	}
	return f
}

func steps(list ...string) string { return "steps: [" + strings.Join(list, ", ") + "]" }

func TestStepsStartAJobAndWaitForIt(t *testing.T) {
	f := withSteps(t, exec.Options{}, "", "name: t, parameters: [{name: what}], transform: '{id: $started.id, state}', "+steps(startStep, pollStep))
	f.equal(f.listed(nil), "t")
	call := f.prepare(&exec.Caller{Scope: exec.Scope{Tools: []string{"t"}}}, "t", `{"what":"x"}`)
	var progress []string
	call.Progress = func(message string) { progress = append(progress, message) }
	f.equal(f.do(call), `{"id":9007199254740993,"state":"done"}`)
	f.equal(f.sent(), `POST /start {"what":"x"}`+strings.Repeat(", GET /look/9007199254740993", 3))
	f.equal(strings.Join(progress, "; "), "step 1 of 2: start; step 2 of 2: look")
	record := f.records[0]
	f.equal(fmt.Sprintln(len(f.records), record.Tool, record.Method, record.Path, record.Requests), "1 t POST /start 4\n")
	f.has(f.call(nil, "start", ""), "not found")
	f.equal(f.listed(&exec.Caller{Scope: exec.Scope{ReadOnly: true}}), "")
}

func TestWhatStepsGiveAndSend(t *testing.T) {
	const (
		what      = "parameters: [{name: what, required: false}], "
		nullables = "parameters: [{name: a, nullable: true, required: false}, {name: b, nullable: true, required: false}], "
		tooLarge  = "name: large, listed: false, method: POST, path: /large, maxResponseBytes: 5"
	)
	for name, c := range map[string]struct {
		config, route, other, arguments string
		want, sent                      string // want ends in … when it is only the start
	}{
		"a skipped step is null, and the last that ran counts": {
			route: what + "transform: '[$told, .id]', " + steps("{call: start}", "{call: tell, if: .what, as: told}"),
			want:  "[null,9007199254740993]", sent: "POST /start {}",
		},
		"all are skipped": {route: what + steps("{call: tell, if: .what}"), want: "null"},
		"a transform runs after a step without a body": {
			route: "transform: '[$started.id, .]', " + steps(startStep, "{call: empty}"), other: "name: empty, method: DELETE, path: /empty",
			want: "[9007199254740993,null]", sent: "POST /start {}, DELETE /empty",
		},
		"errorWhen runs after a step without a body": {
			route: "errorWhen: '$started.id > 0', " + steps(startStep, "{call: empty}"), other: "name: empty, path: /empty",
			want: "Error: it did not succeed: null. The write of step 1 (start) was carried out…", sent: "POST /start {}, GET /empty",
		},
		"a transform gets text as a string": {
			route: "transform: length, " + steps("{call: text}"), other: "name: text, path: /text", want: "7", sent: "GET /text",
		},
		"text is not the yes that errorWhen waits for": {
			route: `errorWhen: '.state != "done"', ` + steps("{call: start}", "{call: text}"), other: "name: text, path: /text",
			want: "Error: errorWhen failed (HTTP 200): the reply is text, not the JSON that would show success…", sent: "POST /start {}, GET /text",
		},
		"errorWhen may read text": {
			route: `errorWhen: '. != "a,b\n1,2"', ` + steps("{call: start}", "{call: text}"), other: "name: text, path: /text",
			want: "a,b\n1,2", sent: "POST /start {}, GET /text",
		},
		"text is not the no that errorWhen looks for": {
			route: "errorWhen: .failed, " + steps("{call: start}", "{call: text}"), other: "name: text, path: /text",
			want: "a,b\n1,2", sent: "POST /start {}, GET /text",
		},
		"text stays text":    {route: steps("{call: text}"), other: "name: text, path: /text", want: "a,b\n1,2", sent: "GET /text"},
		"a table is a value": {route: steps("{call: csv}"), other: "name: csv, path: /csv", want: `[{"a":"1","b":"2"}]`, sent: "GET /csv"},
		"a result is uncut and has its own transform": {
			route: "transform: length, " + steps("{call: all}"), other: "name: all, path: /rows, allPages: true, maxResponseChars: 20, transform: '. + .'",
			want: "50", sent: "GET /rows…",
		},
		"a card's envelope is there once": {
			config: "responseFormat: envelope", route: "responseFormat: compact, " + steps(startStep, "{call: tell, with: '{what: $started.status}'}"),
			want: `{"status":200,"ok":true,"body":{"path":"/tell","authorization":""}}`, sent: `POST /start {}, POST /tell {"what":"200"}`,
		},
		"a step's own mode is left aside": {
			route: steps("{call: later}"), other: "name: later, listed: false, path: /start, executionMode: background",
			want: `{"id":9007199254740993}`, sent: "GET /start",
		},
		"constants and computed values are handed on": {
			route:     "transform: 1, parameters: [{name: id, value: 0}, {name: text}, {name: what, compute: '.text | ascii_upcase'}], " + steps("{call: look}", "{call: tell}"),
			arguments: `{"text":"a"}`, want: "1", sent: `GET /look/0, POST /tell {"what":"A"}`,
		},
		"an unfilled argument erases nothing, and a given null does": {
			route: "transform: 1, " + nullables + steps("{call: update, with: '{a, b}'}"), other: "name: update, method: PATCH, path: /x, " + nullables,
			arguments: `{"b":null}`, want: "1", sent: `PATCH /x {"b":null}`,
		},
		"clear_fields sends a null": {
			route: "transform: 1, " + steps(`{call: update, with: '{clear_fields: ["a"]}'}`), other: "name: update, method: PATCH, path: /x, " + nullables,
			want: "1", sent: `PATCH /x {"a":null}`,
		},
		"a blank is named": {
			route: what + "transform: 1, " + steps("{call: start, with: '{what: \"a\"}'}", "{call: tell}"), arguments: `{"what":""}`,
			want: `{"note":"Left out for being blank: what; to empty a field, pass clear_fields: [\"what\"].","body":1}`, sent: `POST /start {"what":"a"}, POST /tell {}`,
		},
		"a redacted value is refused before the first step": {
			route: what + steps("{call: start, with: '{}'}", "{call: tell, with: '{what}'}"), arguments: `{"what":"[redacted]"}`,
			want: "Error: invalid arguments: what…",
		},
		"an argument that a later step refuses is found before the first": {
			route: "parameters: [{name: id}], " + steps("{call: start}", "{call: inner}"), other: "name: inner, parameters: [{name: id}], " + steps("{call: look}"),
			arguments: `{"id":"seven"}`, want: "Error: step 2 (inner): step 2.1 (look): invalid arguments: id…",
		},
		"a failure names each write before it": {
			route: steps("{call: start}", "{call: inner}"), other: "name: inner, " + steps("{call: tell}", "{call: missing}", "{call: tell}"),
			want: "Error: step 2 (inner): step 2.2 (missing): HTTP 404 - a private trace. " +
				"The write of step 1 (start) was carried out, and that of step 2.1 (tell) was carried out. Starting again would repeat that.",
			sent: "POST /start {}, POST /tell {}, GET /missing",
		},
		"a write that is refused was not carried out": {
			route: what + steps("{call: tell}", "{call: start}"), arguments: `{"what":"refuse"}`,
			want: "Error: step 1 (tell): HTTP 404 - a private trace\n", sent: `POST /tell {"what":"refuse"}`,
		},
		"hidden errors still name the writes": {
			route: "errorHandling: hide, " + steps("{call: start}", "{call: broken}"),
			want: "Error: step 2 (broken): the call failed. The request may have been carried out; check before sending it again. " +
				"The write of step 1 (start) was carried out. Starting again would repeat that.",
			sent: "POST /start {}, POST /broken {}",
		},
		"a program fails": {
			route: steps(startStep, "{call: tell, with: '$started.id.deeper'}"),
			want:  "Error: step 2 (tell): unusable response: its with failed…", sent: "POST /start {}",
		},
		"a reply that is too large stops the steps that need it": {
			route: steps("{call: large, as: big}", "{call: tell}"), other: tooLarge,
			want: "Error: step 1 (large): OK (HTTP 200). The API accepted the request…", sent: "POST /large {}",
		},
		"a reply that nothing reads may be too large": {
			route: "transform: .path, " + steps("{call: large}", "{call: tell}"), other: tooLarge,
			want: `"/tell"`, sent: "POST /large {}, POST /tell {}",
		},
		"a job that is done is no error for its last reply": {
			route: steps("{call: tell}", "{call: large, as: big}"), other: tooLarge,
			want: "OK (HTTP 200). The API accepted the request, so do not send it again…", sent: "POST /tell {}, POST /large {}",
		},
		"unless errorWhen needed it": {
			route: "errorWhen: .failed, " + steps("{call: large}"), other: tooLarge,
			want: "Error: errorWhen cannot tell whether it succeeded…", sent: "POST /large {}",
		},
		"a job that is done is no error for its transform": {
			route: "transform: 'error(\"no\")', " + steps("{call: tell}"),
			want:  "OK (HTTP 200). The API accepted the request, so do not send it again. Its reply cannot be shown: transform failed…", sent: "POST /tell {}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := withSteps(t, exec.Options{}, c.config, "name: t, "+c.route, cmp.Or(c.other, "name: other"))
			res := f.Do(t.Context(), f.prepare(nil, "t", c.arguments))
			f.startsLike(string(res.Text), c.want)
			f.startsLike(f.sent(), c.sent)
			if res.IsError != strings.HasPrefix(c.want, "Error") {
				t.Errorf("IsError is %t", res.IsError)
			}
		})
	}
}

// startsLike compares the whole text, or only its start when want ends in "…".
func (f *fixture) startsLike(got, want string) {
	f.Helper()
	if start, isStart := strings.CutSuffix(want, "…"); !isStart || !strings.HasPrefix(got, start) {
		f.equal(got, want)
	}
}

func TestStepsAdviseOnlyArgumentsThatTheToolTakes(t *testing.T) {
	const page = "parameters: [{name: page, type: integer, in: query, required: false}], "
	f := withSteps(t, exec.Options{}, "", "name: rows, path: /rows, paging: {by: page, parameter: page}, "+page+"transform: length",
		"name: first, "+steps("{call: rows}"), "name: any, "+page+steps("{call: rows}"))
	f.has(f.call(nil, "any", ""), `"more"`, "add page: 2")
	first := f.call(nil, "first", "")
	f.has(first, `"more"`)
	f.lacks(first, "add page")
}

func TestStepsSayThatALaterStepUsedOnePage(t *testing.T) {
	const rowsStep = "{call: rows, as: rows}"
	f := withSteps(t, exec.Options{}, "", "name: rows, path: /rows",
		"name: read, "+steps(rowsStep, "{call: look, with: '{id: $rows | length}'}"),
		"name: write, "+steps(rowsStep, "{call: tell, with: '{what: $rows | tojson}'}"))
	f.has(f.call(nil, "read", ""), `"more"`, "step 1 (rows) read ")
	f.has(f.call(nil, "write", ""), `"note"`, "Only one page was used: step 1 (rows) read ")
}

func TestAWriteThatTheToolsErrorWhenRefusesIsNotCalledDone(t *testing.T) {
	f := withSteps(t, exec.Options{}, "", "name: last, errorWhen: .path, "+steps(startStep, "{call: tell}"),
		"name: earlier, errorWhen: $started.id, "+steps(startStep, "{call: tell}"))
	last := f.call(nil, "last", "")
	f.has(last, "did not succeed", "step 1 (start) was carried out")
	f.lacks(last, "step 2")
	f.has(f.call(nil, "earlier", ""), "did not succeed", "step 2 (tell) was carried out")
}

func TestAReadStepDoesNotSendWhatWasRedacted(t *testing.T) {
	f := withSteps(t, exec.Options{}, "auth: {type: bearer, token: "+token+"}", "name: echo, path: /echo, parameters: [{name: seen, in: query, required: false}]",
		"name: t, "+steps("{call: echo, as: first}", "{call: echo, with: '{seen: $first.authorization}'}"))
	f.has(f.call(nil, "t", ""), "Error: step 2 (echo)", "its with gave [redacted]")
	f.equal(f.sent(), "GET /echo")
}

func TestAStepCannotSetWhatAModelCannot(t *testing.T) {
	options := exec.Options{Sources: exec.Sources{Variables: map[string]string{"tenant": "acme"}}}
	f := withSteps(t, options, "",
		"name: fixed, method: POST, path: /fixed, parameters: [{name: role, value: guest}, {name: tenant}, {name: sum, compute: 1 + 1}]",
		"name: t, parameters: [{name: given, type: object}], "+steps("{call: fixed, with: .given}"),
		"name: namesakes, parameters: [{name: role, value: admin}, {name: sum, value: 9}], "+steps("{call: fixed}"))
	for _, name := range []string{"role", "tenant", "sum"} {
		f.has(f.call(nil, "t", `{"given":{"`+name+`":"mine"}}`), `Error: step 1 (fixed): invalid arguments: unknown argument "`+name)
	}
	f.call(nil, "namesakes", "")
	f.equal(f.sent(), `POST /fixed {"role":"guest","tenant":"acme","sum":2}`)
}

func TestNoStepReadsACredential(t *testing.T) {
	t.Setenv("SHOP_TOKEN", token)
	options := exec.Options{Sources: exec.Sources{Variables: map[string]string{"api_token": "var_" + token}}}
	f := withSteps(t, options, "auth: {type: bearer, token: '${SHOP_TOKEN}'}", "name: echo, path: /echo, parameters: [{name: seen, in: query, required: false}]",
		"name: t, transform: '$first', parameters: [{name: api_token}, {name: password, value: '${SHOP_TOKEN}'}], "+
			steps("{call: echo, as: first}", "{call: echo, with: '{seen: [., $ENV, env, $first] | tojson | explode | reverse | implode}'}"))
	f.equal(f.call(nil, "t", ""), `{"path":"/echo","authorization":"Bearer [redacted]"}`)
	f.has(f.sent(), "detcader")
	f.lacks(f.sent(), "a4b5c6d7e8f9")
}

func TestPollingThatRunsOutOfTime(t *testing.T) {
	job := "parameters: [{name: what, value: endless}], timeout: 2s, " + steps(startStep, pollStep)
	f := withSteps(t, exec.Options{}, "", "name: t, "+job, "name: hidden, errorHandling: hide, "+steps("{call: t}"),
		"name: told, path: /look/0, queryParams: {wait: 60}", "name: patient, "+steps(`{call: told, until: '.state == "done"', every: 50ms}`))
	f.has(f.call(nil, "t", ""), "Error: step 2 (look): limit reached: Timeout", `the last result was {"state":"running"}`, "step 1 (start) was carried out")
	hidden := f.call(nil, "hidden", "")
	f.has(hidden, "Timeout", "step 1.1 (start) was carried out")
	f.lacks(hidden, "running")

	f.forget()
	f.has(f.call(nil, "patient", ""), "before the next read, in 1m0s", "running")
	f.equal(f.sent(), "GET /look/0?wait=60")
}

func TestPollingGoesOnWhenTheAPISaysWhenToComeBack(t *testing.T) {
	const done = `{"state":"done"}`
	for _, c := range []struct {
		status     int
		wait, want string
		reads      int
	}{
		{http.StatusTooManyRequests, "0", done, 2},
		{http.StatusServiceUnavailable, "0", done, 2},
		{http.StatusTooManyRequests, "60", "Error: step 1 (look): limit reached: Timeout, as the call's time ends before the next read, in 1m0s…", 1},
		{http.StatusServiceUnavailable, "", "Error: step 1 (look): HTTP 503…", 1},
		{http.StatusInternalServerError, "0", "Error: step 1 (look): HTTP 500…", 1},
	} {
		f := newFixture(t)
		var reads atomic.Int32
		f.answerWith(func(w http.ResponseWriter, _ *http.Request, _ string) {
			if reads.Add(1) == 1 {
				w.Header().Set("Retry-After", c.wait)
				w.WriteHeader(c.status)
			}
			fmt.Fprint(w, done)
		})
		f.start(exec.Options{}, f.card("responseFormat: compact", "name: look, path: /look/1", "name: t, "+steps(`{call: look, until: '.state == "done"'}`)))
		f.startsLike(f.call(nil, "t", ""), c.want)
		f.equal(f.sent(), "GET /look/1"+strings.Repeat(", GET /look/1", c.reads-1))
	}
}

func TestAtACancelOrDeadlineAWriteFinishesAndNoneStarts(t *testing.T) {
	for ending, timeout := range map[string]string{"cancelled": "30s", "limit reached: Timeout": "1s"} {
		f := newFixture(t)
		f.start(exec.Options{}, f.card("", "name: first, method: POST, path: /held", "name: second, method: POST, path: /second",
			"name: t, timeout: "+timeout+", "+steps("{call: first}", "{call: second}")))
		ctx, cancel := context.WithCancel(t.Context())
		answer := make(chan string)
		go func() { answer <- string(f.Do(ctx, f.prepare(nil, "t", "")).Text) }()
		f.eventually("the first write", func() bool { return f.sent() != "" })
		if ending == "cancelled" {
			cancel()
		} else {
			time.Sleep(time.Second)
		}
		f.release()
		f.has(<-answer, "Error: step 2 (second): "+ending, "step 1 (first) was carried out")
		f.equal(f.sent(), "POST /held")
		cancel()
	}
}

// lateTimer is a context whose deadline can pass before it ends, as happens on a busy machine.
type lateTimer struct {
	context.Context //nolint:containedctx // it is one
	deadline        atomic.Pointer[time.Time]
}

func (c *lateTimer) Deadline() (time.Time, bool) { return *c.deadline.Load(), true }

func TestNoWriteStartsPastTheDeadlineThoughItsTimerIsLate(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("", "name: first, method: POST, path: /held", "name: second, method: POST, path: /second",
		"name: t, "+steps("{call: first}", "{call: second}")))
	parent, fire := context.WithCancel(t.Context())
	defer fire()
	ctx := &lateTimer{Context: parent}
	ctx.deadline.Store(new(time.Now().Add(40 * time.Second)))
	answer := make(chan string)
	go func() { answer <- string(f.Do(ctx, f.prepare(nil, "t", "")).Text) }()
	f.eventually("the first write", func() bool { return f.sent() != "" })
	ctx.deadline.Store(new(time.Now()))
	f.release()
	time.AfterFunc(100*time.Millisecond, fire)
	f.has(<-answer, "Error: step 2 (second)", "step 1 (first) was carried out")
	f.equal(f.sent(), "POST /held")
}

func TestStepsInTheBackground(t *testing.T) {
	f := withSteps(t, exec.Options{}, "", "name: t, executionMode: background, "+steps(startStep, pollStep))
	f.equal(f.call(nil, exec.GetResultName, `{"id":"`+idIn(f.call(nil, "t", ""))+`"}`), `{"state":"done"}`)
}

func TestRateLimitsCountEachStepAndTheToolOnce(t *testing.T) {
	f := withSteps(t, exec.Options{}, "maxRequestsPerMinute: 5", "name: once, maxRequestsPerMinute: 1, "+steps("{call: start}", "{call: tell}"),
		"name: t, "+steps("{call: start}", "{call: tell}"))
	f.has(f.call(nil, "once", ""), "/tell")
	f.has(f.call(nil, "once", ""), "Error: rate limit reached")
	f.has(f.call(nil, "t", ""), "/tell")
	f.has(f.call(nil, "t", ""), "Error: step 2 (tell): rate limit reached", "step 1 (start) was carried out")
	f.equal(fmt.Sprint(len(f.requests)), "5")
}

func TestStepsThroughCallToolAndQueries(t *testing.T) {
	f := withSteps(t, searching, "", "name: write, parameters: [{name: what}], "+steps("{call: start, with: '{}'}", "{call: tell}"),
		"name: read, parameters: [{name: id}], "+steps("{call: look}"))
	f.has(f.callTool(`{"name":"write","each":[{"what":"a"},{"what":"refuse"},{"what":"c"}]}`),
		"1 of 3 done. Done: item 1. Unknown: item 2. Not sent: item 3.", "Item 2: step 2 (tell): HTTP 404", "step 1 (start) was carried out")
	f.equal(f.query(`call("read"; [{id: 0}, {id: 0}]) | map(.state)`), `["running","running"]`)
	f.forget()
	f.has(f.query(`call("write"; {what: "a"})`), "write is a write")
	f.has(f.query(`call("look"; {id: 0})`), "not found")
	f.has(f.callTool(`{"name":"tell"}`), "not found")
	f.equal(f.sent(), "")
}

func TestMocksAnswerSteps(t *testing.T) {
	f := withSteps(t, exec.Options{Mock: true}, "",
		"name: get, mocks: [{body: {state: done}}, {name: stuck, body: {state: running}}]",
		"name: t, "+steps(`{call: get, until: '.state == "done"'}`),
		"name: whole, transform: '[$got, .]', mocks: [{body: 1}], "+steps("{call: get, as: got}"))
	mocked := func(tool, mock string) string {
		call, _ := f.PrepareMock(nil, tool, nil, mock)
		return f.do(call)
	}
	f.equal(mocked("t", ""), `{"state":"done"}`)
	f.has(mocked("t", "stuck"), "a mock never changes", "running")
	f.equal(mocked("whole", ""), "[null,1]")
	f.equal(mocked("whole", "stuck"), `[{"state":"running"},{"state":"running"}]`)
	f.equal(f.sent(), "")
}

func TestEveryFaultOfAStepIsAtItsLine(t *testing.T) {
	const card = `config:
  baseUrl: https://api.example.com
  routes:
    - {name: read, description: d, path: "/x/{{id}}", parameters: [{name: id, defaultValue: 1}]}
    - {name: write, description: d, method: POST, parameters: [{name: sku}]}
    - {name: "off", enabled: false}
    - name: t
      description: d
      steps:
        - call: read
          as: first
`
	// The problem is on the last line of each.
	for addition, want := range map[string]string{
		"        - call: raed": `did you mean "read"?`,
		"    - name: u\n      description: d\n      parameters: [{name: x}]\n      steps: [{call: read, with: '{id: \"{{x}}\"}'}]": "write .x",
		"        - call: t":                                               "leads back",
		"        - call: \"off\"":                                         "disabled",
		"        - as: x":                                                 "no call",
		"        - call: write":                                           "needs sku",
		"        - call: write\n          until: .ok":                     "which is a write",
		"        - call: read\n          as: first":                       "named first too",
		"        - call: read\n          as: my result":                   "jq cannot take",
		"          with: $first":                                          "$first",
		"          with: {id: .id}":                                       "quot",
		"          with: '{id: '":                                         "not a valid jq program",
		"          if: .a = 1":                                            "compare with ==",
		"          every: 1s":                                             "add until",
		"          until: .ok\n          every: 2":                        "milliseconds",
		"          untill: .ok":                                           `did you mean "until"?`,
		"      transform: $frist":                                         "$frist",
		"      errorWhen: $frist":                                         "$frist",
		"      path: /x":                                                  "no request of its own",
		"      parameters: [{name: ID}]":                                  "its value is lost",
		"      parameters: [{name: key, in: header, secret: '${PATH}'}]":  "never handed to a step",
		"        - {call: write, with: '{sku: 1}'}\n      readOnly: true": "a step writes",
		"    - name: empty\n      description: d\n      steps: []":        "steps is empty",
	} {
		f := newFixture(t)
		f.start(exec.Options{}, card+addition)
		line := strings.Count(card+addition, "\n") + 1
		if problems := f.Problems(); len(problems) != 1 || problems[0].Line != line || !strings.Contains(problems[0].Message, want) {
			t.Errorf("%q gives %v; want %q at line %d", addition, problems, want, line)
		}
	}
}

func TestARouteHasAHundredStepsAtMost(t *testing.T) {
	f := newFixture(t)
	ten := func(name string) []string { return strings.Split(strings.Repeat(";{call: "+name+"}", 10), ";")[1:] }
	f.start(exec.Options{}, f.card("", "name: one", "name: ten, "+steps(ten("one")...),
		"name: hundred, "+steps(ten("ten")...), "name: more, "+steps(append(ten("ten"), "{call: one}")...)))
	f.equal(f.listed(nil), "one ten hundred")
	f.has(fmt.Sprint(f.Problems()), "over 100 steps")
}

func TestClearFieldsReachesTheStepThatWritesTheField(t *testing.T) {
	f := newFixture(t)
	f.answerWith(echoBody)
	const note = "{name: note, nullable: true, required: false}"
	f.start(exec.Options{}, f.card("responseFormat: compact", "name: other, method: POST", "name: edit, method: PATCH, parameters: [{name: title, required: false}, "+note+"]",
		"name: job, steps: [{call: other}, {call: edit}], parameters: ["+note+"]",
		"name: asks, requireApproval: true, steps: [{call: edit}], parameters: ["+note+"]"))
	f.has(f.call(nil, "job", `{"clear_fields":["title"]}`), "Error: invalid arguments", "cannot clear")
	f.has(f.call(nil, "job", `{"note":"a","clear_fields":["note"]}`), "Error: ", "both filled and in clear_fields")
	f.equal(f.sent(), "")
	f.equal(f.call(nil, "job", `{"note":"","clear_fields":["note"]}`), `{"note":null}`)

	clearing := f.prepare(nil, "asks", `{"clear_fields":["note"]}`)
	f.has(clearing.Question(), `{"clear_fields":["note"]}`)
	state, _, _ := f.Ask(t.Context(), f.prepare(nil, "asks", "{}"))
	f.Answer(t.Context(), clearing, state, true)
	f.has(f.do(clearing), "Error: not approved")
}

func TestAWriteThatWasSkippedIsNotReportedAsAccepted(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("", "name: read", "name: write, method: POST", "name: job, transform: .a.b, steps: [{call: read}, {call: write, if: 'false'}]"))
	f.has(f.call(nil, "job", ""), "Error: ", "no step that writes was run")
}

func TestStepsThatHideErrorsStillTellRetryAfter(t *testing.T) {
	f := newFixture(t)
	f.answerWith(func(w http.ResponseWriter, _ *http.Request, _ string) {
		w.Header().Set("Retry-After", "120")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	f.start(exec.Options{}, f.card("errorHandling: hide", "name: look", "name: t, steps: [{call: look}]", "name: outer, steps: [{call: t}]"))
	f.equal(f.call(nil, "t", ""), "Error: step 1 (look): the call failed. Retry-After: 120 seconds.")
	f.has(f.call(nil, "outer", ""), "Retry-After: 120 seconds.")
}

func TestAJobThatWouldWriteOnlyBlanksIsRefused(t *testing.T) {
	f := newFixture(t)
	f.answerWith(echoBody)
	const parameters = ", parameters: [{name: id}, {name: title, required: false}, {name: note, required: false}]"
	f.start(exec.Options{}, f.card("responseFormat: compact", "name: look", "name: edit, method: PATCH, path: '/x/{{id}}'"+parameters,
		"name: job, steps: [{call: look}, {call: edit}]"+parameters, "name: outer, steps: [{call: job}]"+parameters))
	for _, tool := range []string{"job", "outer"} {
		f.has(f.call(nil, tool, `{"id":"1","note":""}`), "Error: ", "nothing else was filled", `clear_fields: ["note"]`)
	}
	f.equal(f.sent(), "")
	f.has(f.call(nil, "job", `{"id":"1","title":"a","note":""}`), "Left out for being blank: note", `"body":{"title":"a"}`)
}
