package exec_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/internal/property"
)

func TestAPageSaysThatItIsOne(t *testing.T) {
	f := newFixture(t)
	f.answerWith(linked)
	const counts = "queryParams: {tenant: acme}, transform: length, "
	f.start(exec.Options{}, f.card("responseFormat: compact",
		"name: t, "+counts+pageParameter, "name: no_argument, "+counts, "name: off, paging: false, "+counts, "name: write, method: POST, "+counts,
		"name: shown, responseHeaders: [x-total-count], "+counts+pageParameter, "name: counted, paging: {parameter: page, by: page}, "+counts+pageParameter))
	f.equal(f.call(nil, "t", ""), `{"more":"10 of 25 items; for the next page add page: 2","body":10}`)
	f.equal(f.call(nil, "t", `{"page":3}`), `{"more":"5 of 25 items","body":5}`)
	f.equal(f.call(nil, "counted", `{"page":2}`), `{"more":"10 of 25 items; for the next page add page: 3","body":10}`)
	f.equal(f.call(nil, "counted", `{"page":3}`), `{"more":"5 of 25 items, and there may be more; for the next page add page: 4","body":5}`)
	f.has(f.call(nil, "no_argument", ""), "no argument reaches the rest")
	f.equal(f.call(nil, "off", "")+f.call(nil, "write", ""), "1010")
	f.equal(f.call(nil, "shown", `{"page":3}`), `{"status":200,"ok":true,"headers":{"x-total-count":"25"},"body":5}`)
}

func TestAllPagesKeepTheCardsOwnQueryAndAreOneCall(t *testing.T) {
	f := newFixture(t)
	f.answerWith(linked)
	f.start(exec.Options{}, f.card("auth: {type: api_key, apiKeyName: key, apiKeyLocation: query, apiKey: "+token+"}",
		"name: t, path: /x, allPages: true, queryParams: {tenant: acme}, transform: 'map(.n) | add'"))
	f.equal(f.call(nil, "t", ""), "300")
	own := "tenant=acme&key=" + token
	f.equal(f.sent(), "GET /x?"+own+", GET /x?page=2&"+own+", GET /x?page=3&"+own)
	f.equal(fmt.Sprint(len(f.records), f.records[0].Requests), "1 3")
}

func TestACursorThatHoldsACredentialIsWholeButNotShown(t *testing.T) {
	f := newFixture(t)
	f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) {
		if r.URL.RawQuery == "" {
			fmt.Fprintf(w, `{"data":[{"n":0}],"next":"?after=%s"}`, token)
		} else {
			fmt.Fprint(w, `{"data":[{"n":1}]}`)
		}
	})
	f.start(searching, f.card("auth: {type: bearer, token: "+token+"}, paging: {next: .next}", "name: t, path: /x, parameters: [{name: after, in: query, required: false}]"))
	f.equal(f.query(`call_all("t") | map(.n)`), "[0,1]")
	f.equal(f.sent(), "GET /x, GET /x?after="+token)
	one := f.call(nil, "t", "")
	f.has(one, "call_all")
	f.lacks(one, token)
}

// pagesWithTotals answers with each body, and the total after it.
func pagesWithTotals(pairs ...string) func(http.ResponseWriter, int) {
	return func(w http.ResponseWriter, page int) {
		w.Header().Set("X-Total", pairs[2*page-1])
		fmt.Fprint(w, pairs[2*page-2])
	}
}

func TestGatheringIsWholeOrAnError(t *testing.T) {
	const counted = "paging: {parameter: page, by: page}, "
	for name, c := range map[string]struct {
		route  string
		answer func(w http.ResponseWriter, page int)
		want   string
	}{
		"it never ends":     {counted + "maxPages: 3", func(w http.ResponseWriter, page int) { fmt.Fprint(w, rows(page, page+1)) }, "more than 3 pages"},
		"it ends just so":   {counted + "maxPages: 3", func(w http.ResponseWriter, page int) { fmt.Fprint(w, rows(page, min(page+1, 4))) }, "3"},
		"it ignores pages":  {counted, func(w http.ResponseWriter, _ int) { fmt.Fprint(w, rows(0, 2)) }, "page 2 repeats page 1"},
		"it is too large":   {counted + "maxResponseBytes: 30", func(w http.ResponseWriter, page int) { fmt.Fprint(w, rows(page, page+1)) }, "over 30 bytes"},
		"it has no list":    {counted, func(w http.ResponseWriter, _ int) { fmt.Fprint(w, `{"a":[{}],"b":[{}]}`) }, "no list, or several"},
		"items is mistaken": {"paging: {items: .dta}", func(w http.ResponseWriter, _ int) { fmt.Fprint(w, `{"data":[{}]}`) }, "finds nothing"},
		"it leaves":         {"paging: {next: .next}", func(w http.ResponseWriter, _ int) { fmt.Fprint(w, `{"a":[{}],"next":"http://other.test/y"}`) }, "another origin"},
		"its cursor stays": {"paging: {parameter: page, next: .next}", func(w http.ResponseWriter, _ int) {
			fmt.Fprint(w, `{"a":[],"next":5}`)
		}, "leads back"},
		"only a total tells": {"", func(w http.ResponseWriter, _ int) {
			w.Header().Set("X-Total", "9")
			fmt.Fprint(w, rows(0, 2))
		}, "counts 9 items, but names no next page after 2 of them; the card must say how it pages"},
		"page 7 fails": {counted, func(w http.ResponseWriter, page int) {
			w.Header().Set("X-Total", "9")
			if page == 7 {
				w.WriteHeader(http.StatusInternalServerError)
			}
			fmt.Fprint(w, rows(page, page+1))
		}, "a later page failed, so the list is not given: HTTP 500"},
		"page 2 is an error with status 200": {counted, func(w http.ResponseWriter, page int) {
			fmt.Fprint(w, map[int]string{1: `{"a":[{}]}`, 2: `{"error":"slow down"}`}[page])
		}, "no list"},
		"page 2 is not ready": {counted, func(w http.ResponseWriter, page int) {
			w.WriteHeader(map[int]int{1: http.StatusOK, 2: http.StatusAccepted}[page])
			fmt.Fprint(w, map[int]string{1: "[1]"}[page])
		}, "not ready"},
		"page 2 is of another type": {counted + "responseType: ndjson", func(w http.ResponseWriter, page int) {
			w.Header().Set("Content-Type", map[int]string{1: "application/x-ndjson", 2: "application/json"}[page])
			fmt.Fprint(w, map[int]string{1: "{}\n{}", 2: `{"error":"signed out"}`}[page])
		}, "another Content-Type"},
		"a sign-in page is no CSV": {counted + "responseType: csv", func(w http.ResponseWriter, _ int) {
			fmt.Fprint(w, "<!doctype html>\n<p>Sign in</p>")
		}, "it is an HTML page"},
		"an item is deleted meanwhile": {counted, pagesWithTotals("[1,2]", "5", "[4,5]", "4", "[]", "4"), "went from 5 to 4 items"},
		"an item is put in front":      {counted, pagesWithTotals("[1,2]", "4", "[2,3]", "5", "[4]", "5"), "went from 4 to 5 items"},
		"an item is added at the end":  {counted, pagesWithTotals("[1,2]", "4", "[3,4]", "5", "[5]", "5"), "5"},
		"the total is of what remains": {counted, pagesWithTotals("[1,2]", "3", "[3]", "1"), "3"},
		"the last page leaves its list out": {counted, func(w http.ResponseWriter, page int) {
			fmt.Fprint(w, map[int]string{1: `{"kind":"x","a":[{}]}`, 2: `{"kind":"x"}`}[page])
		}, "1"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) { c.answer(w, number(r, "page", 1)) })
			f.start(exec.Options{}, f.card("", "name: t, path: /x, allPages: true, transform: length, "+pageParameter+", "+c.route))
			got := f.call(nil, "t", "")
			if _, err := strconv.Atoi(c.want); err == nil {
				f.equal(got, c.want)
			} else {
				f.has(got, "Error: ", c.want)
			}
		})
	}
}

func TestAWrongPathToTheNextPageIsNotTheEnd(t *testing.T) {
	for _, c := range []struct{ next, members, sign string }{
		{".next_cursor", `"has_more":true,"meta":{"next_cursor":"c2"}`, ".meta.next_cursor"},
		{".meta.cursor", `"meta":{"hasNextPage":true,"after":"c2"}`, ".meta.hasNextPage"},
		{".links.next", `"nextPageToken":"c2"`, ".nextPageToken"},
		{".nextPageToken", `"nextSyncToken":"s"`, ""},
		{".meta.cursor", `"has_more":false,"next":"c2"`, ""},
		{".meta.cursor", `"meta":{"cursor":null},"next":"c2"`, ""},
		{".meta.cursor // null", `"next":"c2"`, ""},
	} {
		f := newFixture(t)
		f.answerWith(func(w http.ResponseWriter, _ *http.Request, _ string) {
			fmt.Fprintf(w, `{"data":[{"n":0}],%s}`, c.members)
		})
		f.start(searching, f.card("", "name: t, path: /x, paging: {parameter: page, next: '"+c.next+"'}, "+pageParameter))
		one := f.call(nil, "t", "")
		all := f.query(`call_all("t") | length`)
		if c.sign == "" {
			f.lacks(one, `"more"`)
			f.equal(all, "1")
			continue
		}
		f.has(one, "there may be more", c.sign)
		f.has(all, "Error: ", "paging.next reads "+c.next, c.sign)
	}
}

func TestPagingFaults(t *testing.T) {
	f := newFixture(t)
	f.start(exec.Options{}, f.card("paging: {parameter: cursor, next: .next, largest: {limt: 9}}",
		"name: unbound", "name: a, method: POST, allPages: true", "name: b, paging: {parameter: p, by: page}", "name: c, paging: {by: page}",
		"name: d, paging: {parameter: page}, "+pageParameter, "name: e, paging: {next: '.['}", "name: f, paging: {largest: {size: 9}}", "name: g, paging: false, allPages: true"))
	f.equal(f.listed(nil), "unbound")
	f.has(fmt.Sprint(f.Problems()), "card.yaml:2:", "allPages is for reads", `paging.parameter is "p"`, "names no parameter", "does not say what goes into page",
		"paging.next is not a valid jq program", `paging.largest names "size"`, "paging is false", `paging.parameter is "cursor", which no route has`,
		`paging.largest names "limt", which no route has`)
}

// list is an API with a list of any length, which pages in every way at once.
type list struct {
	length    int
	sizes     []int // of successive pages, where the way of paging lets them differ
	withTotal bool
	failAt    int32 // the request that fails, or 0
	requests  atomic.Int32
}

func (l *list) answer(w http.ResponseWriter, r *http.Request) {
	if l.requests.Add(1) == l.failAt {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	start := number(r, "at", 0)
	size := l.sizes[start%len(l.sizes)]
	if r.URL.Path == "/page" {
		size = l.sizes[0]
		start = (start - 1) * size
	}
	end := min(start+size, l.length)
	next, nextURL := "null", "null"
	if end < l.length {
		next, nextURL = strconv.Itoa(end), fmt.Sprintf(`"?at=%d"`, end)
		if r.URL.Path == "/link" {
			w.Header().Set("Link", fmt.Sprintf(`<?at=%d>; rel="next"`, end))
		}
	}
	if l.withTotal {
		w.Header().Set("X-Total-Count", strconv.Itoa(l.length))
	}
	fmt.Fprintf(w, `{"data":%s,"next":%s,"url":%s}`, rows(start, end), next, nextURL)
}

func TestCallAllGivesEveryItemOnceInOrderOrAnError(t *testing.T) {
	f := newFixture(t)
	var current atomic.Pointer[list]
	var lists atomic.Int32
	f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) {
		if number(r, "list", int(lists.Load())) == int(lists.Load()) { // a cancelled request of the last list may come late
			current.Load().answer(w, r)
		}
	})
	kinds := map[string]string{
		"link": "{}", "url": "{next: .url}", "cursor": "{parameter: at, next: .next}",
		"page": "{parameter: at, by: page}", "offset": "{parameter: at, by: offset, items: .data}",
	}
	var routes []string
	for kind, paging := range kinds {
		routes = append(routes, fmt.Sprintf("name: %s, path: /%[1]s, paging: %s, parameters: [{name: at, type: integer, in: query, required: false}, {name: list, in: query}]", kind, paging))
	}
	f.start(searching, f.card("", routes...))
	property.Check(t, func(t *rapid.T) {
		l := &list{
			length: rapid.IntRange(0, 40).Draw(t, "length"), sizes: rapid.SliceOfN(rapid.IntRange(1, 9), 1, 3).Draw(t, "sizes"),
			withTotal: rapid.Bool().Draw(t, "total"), failAt: rapid.SampledFrom([]int32{0, 0, 0, 1, 2, 7}).Draw(t, "failAt"),
		}
		current.Store(l)
		kind := rapid.SampledFrom([]string{"link", "url", "cursor", "page", "offset"}).Draw(t, "kind")
		most := rapid.SampledFrom([]int{1, 7, 1000}).Draw(t, "most")
		got := f.query(fmt.Sprintf(`call_all(%q; {list: %d}; %d)`, kind, lists.Add(1), most))
		failed := l.failAt > 0 && l.requests.Load() >= l.failAt
		if got != rows(0, min(l.length, most)) && (!failed || !strings.HasPrefix(got, "Error: ")) {
			t.Fatalf("got %s", got)
		}
	})
}

func TestTheListIsWhereTheFirstPageHasIt(t *testing.T) {
	const counted = "paging: {parameter: page, by: page"
	const cursor = "paging: {parameter: page, next: .next}"
	const one = `{"data":[{"n":1}],"warnings":[]}`
	for name, c := range map[string]struct {
		route string
		pages []string
		want  string
	}{
		"errors are no items":            {counted + "}", []string{one, `{"errors":[{"message":"slow down"}]}`}, "Error"},
		"nor after a bare list":          {counted + "}", []string{`[{"n":1}]`, `{"faults":[{"message":"slow down"}]}`}, "Error"},
		"nor are warnings":               {counted + "}", []string{one, `{"data":[],"warnings":[{"n":9}]}`}, `[{"n":1}]`},
		"an error is not the end":        {counted + ", items: .data}", []string{one, `{"message":"slow down"}`}, "Error"},
		"nor an empty list":              {counted + ", items: .data}", []string{`{"ok":false,"error":"no"}`}, "Error"},
		"a page that says no":            {counted + "}", []string{`{"success":true,"data":[{}]}`, `{"success":false,"data":null}`}, "Error"},
		"or has the status error":        {counted + "}", []string{`{"status":"ok","data":[{}]}`, `{"status":"error"}`}, "Error"},
		"a null list is the end":         {counted + ", items: .data}", []string{one, `{"data":null}`}, `[{"n":1}]`},
		"a list of nothing, left out":    {counted + ", items: .data}", []string{`{"size":0}`}, "[]"},
		"a wrong path, further down":     {counted + ", items: .data.node}", []string{`{"data":{"nodes":[{}]}}`}, "Error"},
		"an empty list beside the one":   {"", []string{`{"errors":[],"result":{"rows":[{}]}}`}, "Error"},
		"an empty list beside its links": {"", []string{`{"data":[],"meta":{"links":[{"label":"1"}]}}`}, "[]"},
		"links are no items":             {"", []string{`{"data":[],"links":[{"rel":"self"}]}`}, "Error"},
		"an empty XML element": {"responseType: xml, " + counted + ", items: .r.rows.row}",
			[]string{`<r><rows><row>a</row><row>b</row></rows></r>`, `<r><rows><row>c</row></rows></r>`, `<r><rows/></r>`}, `["a","b","c"]`},
		"a transform that finds nothing": {"transform: .dta", []string{one}, "Error"},
		"a transform with one output": {"transform: '.[] | {tags}', " + counted + "}",
			[]string{`[{"tags":[1]},{"tags":[2]}]`, `[{"tags":[3]}]`, `[]`}, `[{"tags":[1]},{"tags":[2]},{"tags":[3]}]`},
		"a transform with one output at first": {"transform: '.[] | select(.tags) | {tags}', " + counted + "}", []string{`[{"tags":[1,2]},{}]`, "[]"}, `[{"tags":[1,2]}]`},
		"a transform that keeps a wrapper":     {"transform: '{rows: [.[] | {n}]}', " + counted + "}", []string{`[{"n":1}]`, "[]"}, `[{"n":1}]`},
		"a transform of an error":              {"transform: '[.data[]?]'", []string{`{"ok":false,"error":"no"}`}, "Error"},
		"a transform of a later error":         {"transform: '[.data[]?]', " + cursor, []string{`{"data":[{}],"next":2}`, `{"message":"expired"}`}, "Error"},
		"an error beside an empty list":        {cursor, []string{`{"data":[{}],"next":2}`, `{"data":[],"errors":[{"message":"late"}]}`}, "Error"},
		"the same on the first page":           {"", []string{`{"data":[],"errors":[{"message":"late"}]}`}, "Error"},
		"a list of errors":                     {cursor, []string{`{"errors":[{"n":1}]}`}, `[{"n":1}]`},
		"a total on the first page only":       {"paging: {parameter: page, next: .next, total: .total}", []string{`{"a":[1],"total":3,"next":2}`, `{"a":[2]}`}, "Error"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) {
				fmt.Fprint(w, c.pages[min(number(r, "page", 1), len(c.pages))-1])
			})
			f.start(searching, f.card("", "name: t, "+pageParameter+", "+c.route))
			got, _, _ := strings.Cut(f.query(`call_all("t")`), ": ")
			f.equal(got, c.want)
		})
	}
}

func TestMoreSaysOnlyWhatIsKnown(t *testing.T) {
	f := newFixture(t)
	f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) {
		switch r.URL.Path {
		case "/csv":
			w.Header().Set("Content-Type", "text/csv")
			w.Header().Set("X-Total-Count", "2")
			fmt.Fprint(w, "a,b\n1,2\n3,4")
		case "/defaults":
			w.Header().Set("Link", `<?page=2&sort=asc>; rel="next"`)
			fmt.Fprint(w, "[1]")
		case "/nested":
			fmt.Fprint(w, `{"a":{"b":[{}]}}`)
		default:
			linked(w, r, "")
		}
	})
	f.start(exec.Options{}, f.card("responseFormat: compact", "name: csv, path: /csv", "name: defaults, path: /defaults, "+pageParameter,
		"name: nested, path: /nested, paging: {parameter: page, by: page}, transform: length, "+pageParameter,
		"name: list", "name: job, steps: [{call: list, as: rows}, {call: csv}], transform: '$rows | length'"))
	f.equal(f.call(nil, "csv", ""), "a,b\n1,2\n3,4")
	f.equal(f.call(nil, "defaults", ""), `{"more":"one page; for the next page add page: 2","body":[1]}`)
	f.equal(f.call(nil, "nested", ""), `{"more":"one page, and there may be more; for the next page add page: 2","body":1}`)
	f.equal(f.call(nil, "job", ""), `{"more":"step 1 (list) read 10 of 25 items","body":10}`)
}

func TestMocksGivePages(t *testing.T) {
	f := newFixture(t)
	options := searching
	options.Mock = true
	f.start(options, f.card("",
		"name: linked, mocks: [{when: {page: 2}, body: [2]}, {headers: {Link: '<?page=2>; rel=next'}, body: [1]}], "+pageParameter,
		"name: example, paging: {parameter: page, by: page, total: .total}, responseExample: {total: 5000, data: [{n: 1}]}, "+pageParameter))
	f.equal(f.query(`[call_all("linked"), call_all("example")]`), `[[1,2],[{"n":1}]]`)
}

func TestAShortfallOfOnePageIsAnErrorOnlyIfThereIsAPageZero(t *testing.T) {
	f := newFixture(t)
	f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) {
		page := number(r, "page", 0)
		total := 5
		if r.URL.Path == "/overstated" {
			page = max(page-1, 0)
			total = 7
		}
		w.Header().Set("X-Total", strconv.Itoa(total))
		fmt.Fprint(w, rows(page*2, min(page*2+2, 5)))
	})
	f.start(searching, f.card("paging: {parameter: page, by: page}", "name: zero, "+pageParameter, "name: overstated, path: /overstated, "+pageParameter))
	f.has(f.query(`call_all("zero") | length`), "Error: ", "first: 0")
	f.equal(f.query(`call_all("overstated") | length`), "5")
}

func TestTryZeroFindsAPageZeroWithoutATotal(t *testing.T) {
	f := newFixture(t)
	f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) {
		page := number(r, "page", 0)
		switch {
		case r.URL.Path == "/zero":
			fmt.Fprint(w, rows(page*2, min(page*2+2, 5)))
		case r.URL.Path == "/short":
			fmt.Fprint(w, rows(page*2, 1))
		case page > 0:
			fmt.Fprint(w, rows(page*2-2, min(page*2, 5)))
		case r.URL.Path == "/same":
			fmt.Fprint(w, rows(0, 2))
		case r.URL.Path == "/last":
			fmt.Fprint(w, rows(4, 5))
		case r.URL.Path == "/all":
			fmt.Fprint(w, rows(0, 5))
		case r.URL.Path == "/empty":
			fmt.Fprint(w, "[]")
		default:
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	fromOne := []string{"same", "last", "all", "empty", "refused"}
	var routes []string
	for _, name := range append(fromOne, "zero", "short") {
		routes = append(routes, fmt.Sprintf("name: %s, path: /%[1]s, %s", name, pageParameter))
	}
	f.start(searching, f.card("paging: {parameter: page, by: page, tryZero: true}", routes...))
	for _, program := range []string{`call_all("zero")`, `call_all("zero"; {}; 1)`, `call_all("short")`} {
		f.has(f.query(program), "Error: ", "first: 0")
	}
	for _, name := range fromOne {
		f.equal(f.query(fmt.Sprintf(`call_all(%q) | length`, name)), "5")
		f.equal(f.query(fmt.Sprintf(`call_all(%q; {}; 1) | length`, name)), "1")
	}
}

func TestAListWithoutPagingSaysWhenItMayGoOn(t *testing.T) {
	f := newFixture(t)
	f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) {
		fmt.Fprintf(w, `{"data":[{"n":0},{"n":1}],"meta":{"has_more":%t}}`, r.URL.Path == "/more")
	})
	f.start(searching, f.card("", "name: whole", "name: told, path: /more", "name: counted, "+pageParameter, "name: off, paging: false, "+pageParameter))
	f.has(f.query(`call_all("told") | length`), `"more":"call_all(\"told\") read one reply, which may be one page of several`, `"body":2`)
	f.has(f.query(`call_all("counted") | length`), "may be one page of several")
	f.equal(f.query(`[call_all("whole"), call_all("off"), call_all("told"; {}; 2)] | map(length)`), "[2,2,2]")
}

func TestCallAllFillsThePagingArgumentsThatAreUnfilled(t *testing.T) {
	f := newFixture(t)
	f.answerWith(func(w http.ResponseWriter, _ *http.Request, _ string) { fmt.Fprint(w, "[]") })
	f.start(searching, f.card("paging: {parameter: page, by: page, largest: {limit: 100}}",
		"name: t, path: /x, parameters: [{name: page, in: query, type: integer}, {name: limit, in: query, type: integer, defaultValue: 5}]"))
	for arguments, limit := range map[string]string{`{}`: "100", `{limit: ""}`: "100", `{limit: null}`: "100", `{limit: 7}`: "7"} {
		f.forget()
		f.equal(f.query(`call_all("t"; `+arguments+`)`), "[]")
		f.equal(f.sent(), "GET /x?page=1&limit="+limit)
	}
	f.has(f.query(`call("t")`), "page is required")
	f.has(f.query(`call_all("t"; {size: 1})`), `unknown argument "size"`)
}

func TestALinkIsRelativeToWhereARedirectLed(t *testing.T) {
	f := newFixture(t)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", "<"+r.FormValue("link")+`>; rel="next"`)
		fmt.Fprint(w, "[1]")
	}))
	defer elsewhere.Close()
	f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) {
		switch {
		case r.FormValue("link") != "":
			link := strings.Replace(r.FormValue("link"), "API", r.Host, 1)
			http.Redirect(w, r, elsewhere.URL+"/file?link="+url.QueryEscape(link), http.StatusFound)
		case r.FormValue("page") != "":
			fmt.Fprint(w, "[2]")
		case r.URL.Path == "/x":
			http.Redirect(w, r, "/v2/items", http.StatusMovedPermanently)
		default:
			w.Header().Set("Link", `<items?page=2>; rel="next"`)
			fmt.Fprint(w, "[1]")
		}
	})
	f.start(searching, f.card("followRedirects: true", "name: t, path: /x, parameters: [{name: link, in: query, required: false}]"))
	f.equal(f.query(`call_all("t")`), "[1,2]")
	f.equal(f.sent(), "GET /x, GET /v2/items, GET /v2/items?page=2")
	f.equal(f.query(`call_all("t"; {link: "?page=2"})`), "[1,2]")
	for _, link := range []string{"/admin?page=2", "http://API/admin?page=2"} {
		f.forget()
		f.has(f.query(`call_all("t"; {link: "`+link+`"})`), "Error: ", "another origin")
		f.lacks(f.sent(), "GET /admin")
	}
}

func TestATokenFetchedForAPageStaysOutOfTheEnvelope(t *testing.T) {
	for way, ask := range map[string]func(f *fixture) string{
		"directly": func(f *fixture) string { return f.call(nil, "all", "") },
		"step":     func(f *fixture) string { return f.call(nil, "outer", "") },
		"batch":    func(f *fixture) string { return f.callTool(`{"name":"all","each":[{}]}`) },
		"query":    func(f *fixture) string { return f.query(`call("all").headers[] | split(" ")[1] | ., .[5:]`) },
	} {
		t.Run(way, func(t *testing.T) {
			f := newFixture(t)
			f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) {
				if r.URL.Path == "/token" {
					fmt.Fprintf(w, `{"access_token":%q,"token_type":"Bearer"}`, token)
					return
				}
				w.Header().Set("X-Echo", r.Header.Get("Authorization"))
				fmt.Fprint(w, `[1]`)
			})
			f.start(searching, f.card("auth: {type: oauth2_client_credentials, tokenUrl: '"+f.url+"/token', clientId: a, clientSecret: b}",
				"name: all, path: /x, allPages: true, responseHeaders: [X-Echo]", "name: outer, "+steps("{call: all}")))
			got := ask(f)
			f.has(got, "[redacted]")
			f.lacks(got, token[5:])
		})
	}
}

func TestAFollowedPageIsShownMaskedAsTheFirstIs(t *testing.T) {
	t.Setenv("ACCOUNT", "acme")
	for link, want := range map[string]string{
		"?page=2&account=acme":                "/***/x?page=2&account=***",
		"/acme/x?page=2":                      "/***/x?page=2&account=***",
		"/elsewhere/acme?account=acme&page=2": "/***?page=2&account=***",
	} {
		f := newFixture(t)
		f.answerWith(func(w http.ResponseWriter, r *http.Request, _ string) {
			if !r.URL.Query().Has("page") {
				w.Header().Set("Link", "<"+link+`>; rel="next"`)
			}
			fmt.Fprintf(w, "[%d]", len(r.URL.RawQuery))
		})
		f.start(exec.Options{}, f.card("responseFormat: compact",
			"name: t, path: '/${ACCOUNT}/x', allPages: true, parameters: [{name: account, in: query, value: '${ACCOUNT}'}]"))
		call := f.prepare(nil, "t", "")
		var shown []string
		call.Inspect = func(x exec.Exchange) { shown = append(shown, x.Request.URL.RequestURI()) }
		f.do(call)
		f.equal(strings.Join(shown, " "), "/***/x?account=*** "+want)
	}
}

func TestAQueryFromAReferenceStaysMaskedOnAFollowedPage(t *testing.T) {
	f := newFixture(t)
	f.answerWith(linked)
	t.Setenv("LIST_URL", f.url+"/x?tenant=acme")
	f.url = "${LIST_URL}"
	f.start(exec.Options{}, f.card("responseFormat: compact", "name: t, allPages: true, transform: length"))
	call := f.prepare(nil, "t", "")
	var shown []string
	call.Inspect = func(x exec.Exchange) { shown = append(shown, x.Request.URL.RawQuery) }
	f.equal(f.do(call), "25")
	f.equal(strings.Join(shown[1:], " "), "page=2&"+shown[0]+" page=3&"+shown[0])
	f.lacks(shown[0], "acme")
}
