package result

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/internal/property"

	"github.com/hookcard/hookcard/exec/wire"
)

// repeated joins n copies of format, each given its number.
func repeated(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ",")
}

func TestCutKeepsWhatIsShortAndFillsTheLimit(t *testing.T) {
	long := strings.Repeat("é", 30_000)
	cursor := `"next":"` + strings.Repeat("c", 900) + `"`
	for name, c := range map[string]struct {
		body string
		want []string
	}{
		"a list":         {`{"items":[` + repeated(5000, `{"id":%d}`) + `],` + cursor + `}`, []string{`$.items shows 1`, ` of 5000 items`, `"items":[{"id":0},`, `}],` + cursor}},
		"two lists":      {`{"a":[` + repeated(9000, "%d") + `],"n":1,"b-c":[` + repeated(9000, "%d") + `]}`, []string{`$.a shows`, `$[\"b-c\"] shows`, `],"n":1,"b-c":[0,1,`}},
		"nested":         {`{"data":{"repo":{"nodes":[` + repeated(9000, "%d") + `],"page":{` + cursor + `}}}}`, []string{"$.data.repo.nodes shows", cursor}},
		"a string":       {`{"text":"` + long + `","id":7}`, []string{"of 30000 characters", `é…","id":7}`}},
		"one large item": {`[{"text":"` + long + `","id":7},2]`, []string{"$[0].text shows", `é…","id":7}]`}},
		"a map":          {`{` + repeated(5000, `"k%d":{"name":"a record"}`) + `,"total":5,` + cursor + `}`, []string{"of 5002 members", `{"k0":{"name":"a record"},`, `"total":5,` + cursor}},
		"many texts":     {`{` + repeated(20, `"k%d":"`+long+`"`) + `}`, []string{"17 more cut", `"k19":"é`}},
	} {
		t.Run(name, func(t *testing.T) {
			got := plan(t, "").shape(t.Context(), jsonReply(c.body), nil, nil).Text
			if chars := utf8.RuneCount(got); !json.Valid(got) || chars > 20_000 || chars < 19_500 {
				t.Errorf("%d characters, valid %t", chars, json.Valid(got))
			}
			for _, want := range append(c.want, `{"truncated":"`, "The rest is not shown") {
				if !strings.Contains(string(got), want) {
					t.Errorf("%.300s lacks %.60s", got, want)
				}
			}
		})
	}
}

func TestTheLimitsAreExact(t *testing.T) {
	list := func(chars int) string { return `["` + strings.Repeat("é", chars-4) + `"]` }
	for chars, opening := range map[int]string{4996: "[\n", 4997: `["`, 20_000: `["`, 20_001: `{"truncated"`} {
		if got := plan(t, "").shape(t.Context(), jsonReply(list(chars)), nil, nil).Text; !strings.HasPrefix(string(got), opening) {
			t.Errorf("%d characters gave %.20s", chars, got)
		}
	}
}

func TestFollowingTheNotesReadsEveryItemOnce(t *testing.T) {
	var kept []byte
	keep := func(whole format.Content) string { kept = whole.Data; return "K" }
	reply := jsonReply(`[` + repeated(500, `{"id":%d,"k":"`+secret+`"}`) + `]`)
	text := plan(t, "maxResponseChars: 2000").shape(t.Context(), reply, redactor, keep).Text
	if strings.Contains(string(kept), secret) {
		t.Error("the credential was kept")
	}
	var items []struct{ ID int }
	for more := true; more; {
		var page struct{ Body []struct{ ID int } }
		next := regexp.MustCompile(`next offset (\d+).* id: K `).FindSubmatch(text)
		if more = next != nil; more {
			_ = json.Unmarshal(text, &page)
			offset, _ := strconv.Atoi(string(next[1]))
			text = part(kept, true, "K", "", offset, 2000).Text
		} else {
			_ = json.Unmarshal(text, &page.Body)
		}
		items = append(items, page.Body...)
	}
	for i := range 500 {
		if len(items) != 500 || items[i].ID != i {
			t.Fatalf("got %v", items)
		}
	}
}

func TestAFailedStoreStillGivesTheStart(t *testing.T) {
	keep := func(format.Content) string { return "" }
	got := plan(t, "").shape(t.Context(), jsonReply(`[`+repeated(9000, "%d")+`]`), nil, keep)
	if got.IsError || strings.Contains(string(got.Text), "get_result") || !strings.Contains(string(got.Text), "[0,1,") {
		t.Errorf("got %.300s", got.Text)
	}
}

func anyValue(t *rapid.T, depth int) any {
	size := rapid.SampledFrom([]int{0, 1, 2, 5, 30}).Draw(t, "size")
	word := func() string {
		return rapid.SampledFrom([]string{"a", "é😀", "\"\\\n\x01", "[{,:", secret}).Draw(t, "word")
	}
	switch rapid.IntRange(0, min(3, max(depth, 0)*2+1)).Draw(t, "kind") {
	case 0:
		return json.Number("1" + strings.Repeat("0", size*size))
	case 1:
		return strings.Repeat(word(), size*3)
	case 2:
		items := make([]any, size)
		for i := range items {
			items[i] = anyValue(t, depth-1-size/30)
		}
		return items
	}
	members := map[string]any{}
	for i := range size {
		members[word()+strconv.Itoa(i)] = anyValue(t, depth-1-size/30)
	}
	return members
}

// checkCut asserts that a JSON reply stays valid JSON, within its limit and free of the credential.
func checkCut(t interface{ Fatalf(string, ...any) }, got wire.Result, limit int) {
	if !json.Valid(got.Text) || !utf8.Valid(got.Text) || utf8.RuneCount(got.Text) > limit || strings.Contains(string(got.Text), "9f8e") {
		t.Fatalf("with a limit of %d, got %d characters: %s", limit, utf8.RuneCount(got.Text), got.Text)
	}
}

func cutReplyIsSound(t *rapid.T) {
	body, _ := json.Marshal(anyValue(t, 3))
	limit := rapid.IntRange(100, 3000).Draw(t, "limit")
	p := &Plan{layout: newLayout(limit, false), envelope: rapid.Bool().Draw(t, "envelope")}
	var keep Keep
	if rapid.Bool().Draw(t, "keep") {
		keep = func(format.Content) string { return "0123456789" }
	}
	checkCut(t, p.shape(t.Context(), jsonReply(string(body)), redactor, keep), limit)
}

func TestACutReplyIsSound(t *testing.T) { property.Check(t, cutReplyIsSound) }

func FuzzCut(f *testing.F) {
	f.Add([]byte(strings.Repeat("\x03\xf1seed", 2000)))
	f.Fuzz(rapid.MakeFuzz(cutReplyIsSound))
}

func FuzzShape(f *testing.F) {
	f.Add(`{"a":["`, `"]}`, "application/json", uint16(0))
	f.Add("\xff", "<p>", "text/html; charset=utf-8", uint16(204))
	f.Fuzz(func(t *testing.T, before, after, contentType string, status uint16) {
		const ascii = "tok_0f1e2d3c4b5a"
		reply := jsonReply(before + ascii + after)
		reply.Status = 200 + int(status%400)
		reply.Header.Set("Content-Type", contentType)
		got := (&Plan{layout: newLayout(100, false)}).shape(t.Context(), reply, redactor.With(ascii), nil)
		if got.Media != nil && strings.Contains(string(got.Media.Data), ascii) || strings.Contains(string(got.Text), ascii) || !utf8.Valid(got.Text) {
			t.Errorf("got %+v", got)
		}
	})
}

func BenchmarkShape(b *testing.B) {
	const row = `{"id":"row-%06d","region":"north-west","product":"Fountain pen","units":120,"revenue":10007.25}`
	for _, c := range []struct {
		name, route string
		sizes       []int
	}{
		{"whole", "maxResponseChars: 1000000", []int{300, 100_000}},
		{"cut", "", []int{1e6, 1e7}},
		{"mapped", "responseMapping: {ids: '$.rows[*].id', next: $.next}", []int{300, 1e6, 1e7}},
		{"filtered", "responseMapping: {ids: '$.rows[?@.units > 100].id'}", []int{1e6, 1e7}},
		{"transformed", "transform: '[.rows[] | {id, units}]'", []int{300, 5e5, 5e6, 1e7}},
		{"errorWhen", "errorWhen: .ok == false", []int{300}},
	} {
		for _, size := range c.sizes {
			b.Run(fmt.Sprintf("%s/%d", c.name, size), func(b *testing.B) {
				p, reply := plan(b, c.route), jsonReply(`{"rows":[`+repeated(size/100, row)+`],"next":"c2"}`)
				b.SetBytes(int64(len(reply.Body)))
				b.ReportAllocs()
				for b.Loop() {
					if got := p.shape(b.Context(), reply, redactor, nil); got.IsError {
						b.Fatalf("%s", got.Text)
					}
				}
			})
		}
	}
}
