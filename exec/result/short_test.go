package result

import (
	"runtime"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/exec/format"
)

func TestShorteningDoesNotCopyTheReply(t *testing.T) {
	value := JSONValue([]byte("[" + strings.Repeat(`{"id":1},`, 1<<20) + "{}]"))
	keep := func(format.Content) string { return "id" }
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	new(Plan).showShort(wrapper{note: "6 of 6 done"}, value.Content, keep)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated >= uint64(len(value.Data)) {
		t.Errorf("it allocated %d bytes for a reply of %d", allocated, len(value.Data))
	}
}
