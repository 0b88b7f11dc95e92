package shorten_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/exec/shorten"
)

// list returns a JSON list of count items. In item, # stands for the item's number.
func list(count int, item string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i+1))
	}
	return "[" + strings.Join(items, ",") + "]"
}

func TestWhatStays(t *testing.T) {
	prose := strings.Repeat("Some words. ", 100)
	cursor := strings.Repeat("c", 250)
	author := `{"id":7,"login":"ann","email":"ann@example.com","avatar_url":"https://example.com/7.png"}`
	for _, c := range []struct {
		name, reply  string
		room         int
		want         string
		items, shown int
	}{
		{
			name:  "empty members and links go though they fit, and false and 0 stay",
			reply: `{"id":9007199254740993,"url":"https://example.com/1","name":"A","note":null,"tags":[],"extra":{"a":""},"paid":false,"stock":0,"price":1.10}`,
			room:  300,
			want:  `{"id":9007199254740993,"name":"A","paid":false,"stock":0,"price":1.10}`,
		},
		{
			name:  "an object that rows repeat comes as its name",
			reply: list(2, `{"id":#,"title":"T#","user":`+author+`}`),
			room:  2850,
			want:  list(2, `{"id":#,"title":"T#","user":{"login":"ann"}}`),
			items: 2, shown: 2,
		},
		{
			name:  "detail goes before rows",
			reply: list(3, `{"body":"#`+prose+`","size":#000,"state":"open","title":"T#","id":#}`),
			room:  115,
			want:  list(3, `{"state":"open","title":"T#","id":#}`),
			items: 3, shown: 3,
		},
		{
			name:  "rows go before the cursor and the total",
			reply: `{"data":` + list(5000, `{"id":#,"name":"N#"}`) + `,"meta":{"next_cursor":"` + cursor + `","total":9000}}`,
			room:  350,
			want:  `{"data":` + list(2, `{"id":#,"name":"N#"}`) + `,"meta":{"next_cursor":"` + cursor + `","total":9000}}`,
			items: 5000, shown: 2,
		},
		{
			name:  "identity and state are found inside groups",
			reply: `{"items":` + list(2, `{"metadata":{"generation":#0000,"name":"web-#"},"spec":{"node":"node-#"},"status":{"phase":"Running"}}`) + `}`,
			room:  135,
			want:  `{"items":` + list(2, `{"metadata":{"name":"web-#"},"status":{"phase":"Running"}}`) + `}`,
			items: 2, shown: 2,
		},
		{
			name:  "the payload is the main list though another is longer, and the next link stays",
			reply: `{"links":{"self":"https://example.com/a","next":"https://example.com/a?p=2"},"data":[{"id":"1"}],"included":` + list(40, `{"id":"#"}`) + `}`,
			room:  70,
			want:  `{"links":{"next":"https://example.com/a?p=2"},"data":[{"id":"1"}]}`,
			items: 1, shown: 1,
		},
		{
			name:  "a problem beside the rows stays",
			reply: `{"data":{"orders":` + list(90, `{"id":#}`) + `},"errors":[{"message":"No access"}]}`,
			room:  75,
			want:  `{"data":{"orders":[{"id":1},{"id":2}]},"errors":[{"message":"No access"}]}`,
			items: 90, shown: 2,
		},
		{
			name:  "rows without a title are told apart by the text that differs",
			reply: list(2, `{"kind":"reading","weight":#000000,"city":"C#","id":#}`),
			room:  45,
			want:  list(2, `{"city":"C#","id":#}`),
			items: 2, shown: 2,
		},
		{
			name:  "the main text gets the room that is left",
			reply: `{"id":1,"title":"T","body":"` + prose + `","locked":false}`,
			room:  300,
			want:  `{"id":1,"title":"T","body":"` + prose[:254] + `…","locked":false}`,
		},
		{
			name:  "a cut inner list says so",
			reply: `{"id":1,"sizes":` + list(9, `#00000`) + `,"name":"N","token":"` + cursor + `"}`,
			room:  325,
			want:  `{"id":1,"sizes":[100000,200000,300000,"… 6 more"],"name":"N","token":"` + cursor + `"}`,
		},
		{
			name:  "a cut dictionary says so",
			reply: `{"a":1,"b":2,"c":3,"d":4,"e":5,"f":6,"g":7,"h":8}`,
			room:  28,
			want:  `{"a":1,"b":2,"…":"6 more"}`,
		},
		{
			name:  "an id that cannot fit is not cut",
			reply: `{"id":"` + cursor + `","state":"open"}`,
			room:  100,
			want:  `{"state":"open"}`,
		},
		{
			name:  "a lone download link stays",
			reply: `{"id":1,"name":"Export","download_url":"https://example.com/1.zip"}`,
			room:  300,
			want:  `{"id":1,"name":"Export","download_url":"https://example.com/1.zip"}`,
		},
		{
			name:  "links to other sites stay",
			reply: list(2, `{"id":#,"title":"T#","url":"https://site#.example/"}`),
			room:  300,
			want:  list(2, `{"id":#,"title":"T#","url":"https://site#.example/"}`),
			items: 2, shown: 2,
		},
		{name: "an empty main list is the answer", reply: `{"items":[],"next":null}`, room: 300, want: `{"items":[]}`},
		{name: "items keep their places", reply: `[1,null,"",{},2]`, room: 300, want: `[1,null,"",{},2]`, items: 5, shown: 5},
		{name: "room is in characters", reply: `"` + strings.Repeat("語", 500) + `"`, room: 103, want: `"` + strings.Repeat("語", 100) + `…"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := shorten.JSON([]byte(c.reply), c.room)
			if string(got.JSON) != c.want || got.Items != c.items || got.Shown != c.shown {
				t.Errorf("got %d of %d in\n%s\nwant %d of %d in\n%s", got.Shown, got.Items, got.JSON, c.shown, c.items, c.want)
			}
		})
	}
}

func BenchmarkJSON(b *testing.B) {
	const row = `{"id":#,"title":"Order #","state":"open","url":"https://example.com/#","user":{"id":7,"login":"ann"},"tags":["a","b"]}`
	for _, megabytes := range []int{1, 10} {
		size := megabytes << 20
		members := list(size/14, `"k#":#`)
		for name, reply := range map[string]string{
			"rows":    `{"data":` + list(size/len(row), row) + `}`,
			"members": "{" + members[1:len(members)-1] + "}",
			"nested":  strings.Repeat(`{"a":`, 200) + list(size/2, "1") + strings.Repeat("}", 200),
			"text":    `{"id":1,"body":"` + strings.Repeat("word ", size/5) + `"}`,
		} {
			b.Run(fmt.Sprintf("%s/%dMB", name, megabytes), func(b *testing.B) {
				json := []byte(reply)
				b.SetBytes(int64(len(json)))
				for b.Loop() {
					shorten.JSON(json, 2850)
				}
			})
		}
	}
}
