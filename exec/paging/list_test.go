package paging

import (
	"bytes"
	"testing"

	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/rawjson"
)

// FuzzFindList checks that the items of any two pages are parts of those pages.
func FuzzFindList(f *testing.F) {
	f.Add([]byte(`{"data":[{"n":1}],"errors":[]}`), []byte(`{"data":null,"meta":{"links":[{}]}}`), true)
	f.Add([]byte(`[1]`), []byte(`{"error":"no"}`), false)
	f.Add([]byte("{\"\xac\":[{}]}"), []byte("0"), true)
	f.Fuzz(func(t *testing.T, firstText, laterText []byte, named bool) {
		var plan Plan
		var first *list
		for _, text := range [][]byte{firstText, laterText} {
			body, isJSON := rawjson.Compact(text)
			if !isJSON {
				return
			}
			plan.items = ""
			if named && body[0] == '{' { // on anything else it would need a worker
				plan.items = ".data"
			}
			found, err := plan.findList(t.Context(), &Page{Input: jq.Input{JSON: body}}, first)
			if err != nil {
				return
			}
			if list := rawjson.Array(found.items); !bytes.Contains(body, list[1:len(list)-1]) {
				t.Fatalf("%s gave %s", body, list)
			}
			first = &found
		}
	})
}
