package exec_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/rawjson"
)

var searching = exec.Options{Scope: exec.Scope{Search: true}}

// answerWith replaces the fixture's API. Requests are noted with their bodies.
func (f *fixture) answerWith(answer func(w http.ResponseWriter, r *http.Request, body string)) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		f.mu.Lock()
		f.requests = append(f.requests, strings.TrimSpace(r.Method+" "+r.URL.RequestURI()+" "+string(body)))
		f.mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		answer(w, r, string(body))
	}))
	f.Cleanup(api.Close)
	f.url = api.URL
}

func (f *fixture) forget() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.requests = nil
	f.records = nil
}

func (f *fixture) query(program string) string {
	return f.call(nil, exec.QueryName, string(rawjson.Object("program", rawjson.Quote(program))))
}

func (f *fixture) lacks(got, part string) {
	f.Helper()
	if strings.Contains(got, part) {
		f.Errorf("%.500q holds %q", got, part)
	}
}

// rows returns the list of the items from start up to end.
func rows(start, end int) string {
	var items []string
	for n := start; n < end; n++ {
		items = append(items, fmt.Sprintf(`{"n":%d}`, n))
	}
	return "[" + strings.Join(items, ",") + "]"
}

func number(r *http.Request, name string, fallback int) int {
	if n, err := strconv.Atoi(r.URL.Query().Get(name)); err == nil {
		return n
	}
	return fallback
}

// linked answers with 25 items, ten a page, with a link and a total.
func linked(w http.ResponseWriter, r *http.Request, _ string) {
	page := number(r, "page", 1)
	w.Header().Set("X-Total-Count", "25")
	if page < 3 {
		w.Header().Set("Link", fmt.Sprintf(`<http://behind-a-proxy.test%s?page=%d&tenant=other>; rel="next"`, r.URL.Path, page+1))
	}
	fmt.Fprint(w, rows(page*10-10, min(page*10, 25)))
}

const pageParameter = "parameters: [{name: page, type: integer, in: query, required: false}]"
