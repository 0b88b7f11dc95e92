package format_test

import (
	"fmt"
	"testing"

	"github.com/hookcard/hookcard/exec/format"
)

func BenchmarkDecode(b *testing.B) {
	const order = `{"id":#,"title":"A blue kettle","state":"open","total":"19.90"}`
	for _, c := range []struct{ name, label, start, row, end string }{
		{"json", "application/json", "[", order + ",", "{}]"},
		{"ndjson", "application/x-ndjson", "", order + "\n", ""},
		{"sse", "text/event-stream", "", "event: order\ndata: " + order + "\n\n", ""},
		{"csv", "text/csv", "id,title,state,total\n", "#,\"A blue kettle\",open,19.90\n", ""},
		{"xml", "text/xml", "<orders>", `<order id="#"><title>A blue kettle</title><state>open</state></order>`, "</orders>"},
		{"html", "text/html", "<main>", `<div class="order open" data-id="#"><h2 class="title">Order #</h2><p class="note">A <a class="link" href="/items/#">blue kettle</a></p></div>`, "</main>"},
	} {
		for _, kilobytes := range []int{100, 1000, 10_000} { // the larger pages come as plain text
			b.Run(fmt.Sprintf("%s/%dKB", c.name, kilobytes), func(b *testing.B) {
				r := reply(c.label, c.start+numbered(c.row, kilobytes*1000/(len(c.row)+4))+c.end)
				b.SetBytes(int64(len(r.Body)))
				for b.Loop() {
					if _, err := format.Decode(r, asValue); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
