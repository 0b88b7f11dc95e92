package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// pageBytes is the most that one page of a list holds.
const pageBytes = 100_000

// listFormat says how to write a list of items. The item is a format for fmt, with a number of seven digits.
type listFormat struct {
	contentType                string
	open, item, between, close string
}

const narrowItem = `{"id":%d,"name":"Pen %[1]d","tags":["a","b"]}`

var listFormats = map[string]listFormat{
	"tiny":   {"application/json", "[", `{"id":%d}`, ",", "]"},
	"narrow": {"application/json", "[", narrowItem, ",", "]"},
	"wide":   {"application/json", "[", wideItem(), ",", "]"},
	"ndjson": {"application/x-ndjson", "", narrowItem, "\n", "\n"},
	"sse":    {"text/event-stream", "", "event: item\ndata: " + narrowItem + "\n\n", "", ""},
	"csv":    {"text/csv", "id,name,price,note\r\n", `%d,Fountain pen,12.50,"Blue, with a steel nib"`, "\r\n", "\r\n"},
	"xml":    {"application/xml", "<items>", `<item id="%d"><name>Fountain pen</name><price>12.50</price></item>`, "\n", "</items>"},
	"html": {
		"text/html", "<html><body><main>", `<h2>Item %d</h2><p>A <b>fountain pen</b> with a steel nib. <a href="/pens">See all pens</a></p>`,
		"\n", "</main></body></html>",
	},
}

// wideItem is about 2 KB, with the nested objects, links and prose of an issue tracker's item. Few of its values repeat.
func wideItem() string {
	const user = `{"id":%[1]d,"login":"user%[1]d","email":"%[1]d@example.com","avatar_url":"https://example.com/avatars/%[1]d","is_admin":false,"created":"2026-01-02T15:04:05Z"}`
	var item strings.Builder
	item.WriteString(`{"id":%d,"name":"Fountain pen","state":"open","user":` + user + `,"assignees":[` + user + `]`)
	for i := range 12 {
		fmt.Fprintf(&item, `,"count_%[1]d":%%[1]d,"link_%[1]d_url":"https://example.com/api/items/%%[1]d/%[1]d","closed_%[1]d_at":null`, i)
	}
	return item.String() + `,"body":"Item %[1]d. ` + strings.Repeat(`The nib is bent.\nIt leaks. `, 20) + `"}`
}

const firstItemID = 1_000_000

// itemsIn returns how many items fit in this many bytes.
func (f listFormat) itemsIn(bytes int) int {
	return (bytes - len(f.open) - len(f.close)) / len(fmt.Sprintf(f.item, firstItemID)+f.between)
}

// itemsInPages returns the items in one page and in all of a paged list of this many bytes.
func (f listFormat) itemsInPages(bytes int) (perPage, total int) {
	perPage = f.itemsIn(min(bytes, pageBytes))
	return perPage, perPage * max(1, bytes/pageBytes)
}

func (f listFormat) write(skip, count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(f.item, firstItemID+skip+i)
	}
	return f.open + strings.Join(items, f.between) + f.close
}

// newListAPI serves /FORMAT/BYTES: a list of that size, in pages if there is a ?page. Each reply waits for latency.
func newListAPI(t *testing.T, latency time.Duration) (url string) {
	var mu sync.Mutex
	written := map[string]string{}
	mux := http.NewServeMux()
	mux.HandleFunc("/{format}/{bytes}", func(w http.ResponseWriter, r *http.Request) {
		format := listFormats[r.PathValue("format")]
		bytes, _ := strconv.Atoi(r.PathValue("bytes"))
		skip := 0
		count := format.itemsIn(bytes)
		if page, err := strconv.Atoi(r.FormValue("page")); err == nil {
			perPage, total := format.itemsInPages(bytes)
			skip = (page - 1) * perPage
			count = perPage
			w.Header().Set("X-Total-Count", strconv.Itoa(total))
		}
		mu.Lock()
		if written[r.RequestURI] == "" {
			written[r.RequestURI] = format.write(skip, count)
		}
		reply := written[r.RequestURI]
		mu.Unlock()
		time.Sleep(latency)
		w.Header().Set("Content-Type", format.contentType)
		fmt.Fprint(w, reply)
	})
	api := httptest.NewServer(mux)
	t.Cleanup(api.Close)
	return api.URL
}
