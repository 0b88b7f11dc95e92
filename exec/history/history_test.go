package history

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hookcard/hookcard/exec"
)

func record(id string) *exec.Record {
	return &exec.Record{
		Time: time.Date(2030, 1, 2, 3, 4, 5, 678e6, time.UTC), ID: id, Tool: "check_order", Caller: "local", Mode: "blocking",
		Arguments: []byte(`{"order_id":"PED-10492"}`), Status: 200, Attempts: 1, Duration: 1500 * time.Microsecond,
		Outcome: exec.OutcomeOK, Result: []byte("{\n  \"status\": \"shipped\"\n}"),
	}
}

func write(dir string, records ...*exec.Record) {
	log := Open(dir, Options{})
	defer log.Close()
	for _, r := range records {
		log.Finished(context.Background(), r)
	}
}

func readIDs(t testing.TB, dir string, from Cursor, filter Filter) (ids []string) {
	t.Helper()
	_, err := Read(dir, from, filter, func(e Entry) error { ids = append(ids, e.ID); return nil })
	if err != nil {
		t.Fatal(err)
	}
	return ids
}

func TestLine(t *testing.T) {
	const start = `{"v":1,"time":"2030-01-02T03:04:05.678Z","id":"a","tool":"check_order","caller":"local","mode":"blocking",`
	failed := record("a")
	failed.Outcome, failed.Result = exec.OutcomeError, []byte("Error: no")
	for want, got := range map[string][]byte{
		`"arguments":{"order_id":"PED-10492"},"status":200,"attempts":1,"ms":1.5,"outcome":"ok","result":"{\n  \"status\": \"shipped\"\n}"}`: new(lineWriter).write(record("a"), false),
		`"status":200,"attempts":1,"ms":1.5,"outcome":"ok"}`:                         new(lineWriter).write(record("a"), true),
		`"status":200,"attempts":1,"ms":1.5,"outcome":"error","result":"Error: no"}`: new(lineWriter).write(failed, true),
	} {
		if string(got) != start+want+"\n" {
			t.Errorf("got %s, want it to end in %s", got, want)
		}
	}
}

func TestArgumentsAreWholeOrText(t *testing.T) {
	object := func(chars int) string { return `{"a":"` + strings.Repeat("é", chars-8) + `"}` }
	for _, c := range []struct {
		arguments, want string
		whole           bool
	}{
		{"", "{}", true},
		{"{\n \"n\": 9007199254740993, \"a\": 1.10}", `{"n":9007199254740993,"a":1.10}`, true},
		{object(1000), object(1000), true},
		{object(1001), `"{\"a\":\"` + strings.Repeat("é", 993) + `…"`, false},
		{`{"a":"[redacted]"}`, `{"a":"[redacted]"}`, false},
		{"{\n\xff", "\"{\\n\uFFFD\"", false},
		{`{"a":1,"a":2}`, `"{\"a\":1,\"a\":2}"`, false},
	} {
		r := record("a")
		r.Arguments = []byte(c.arguments)
		e, ok := parseEntry(new(lineWriter).write(r, false))
		if !ok || string(e.Arguments) != c.want || e.ArgumentsWhole() != c.whole || string(r.Arguments) != c.arguments {
			t.Errorf("%q became %s, whole %t", c.arguments, e.Arguments, e.ArgumentsWhole())
		}
	}
}

func TestFilters(t *testing.T) {
	dir := t.TempDir()
	failed, other := record("failed"), record("other")
	failed.Outcome, failed.Arguments = exec.OutcomeCancelled, []byte(`{"tool":"refund","outcome":"ok"}`)
	other.Tool = "refund"
	write(dir, record("ok"), failed, other)
	for filter, want := range map[Filter]string{{}: "ok failed other", {Failed: true}: "failed", {Tool: "refund"}: "other", {"refund", true}: ""} {
		if got := readIDs(t, dir, Cursor{}, filter); strings.Join(got, " ") != want {
			t.Errorf("%+v gave %v", filter, got)
		}
	}
}

// Each Log takes the lock through a file of its own, just as a process does.
func TestWritersShareAndRotate(t *testing.T) {
	const writers, each, small = 4, 300, 40_000
	dir := t.TempDir()
	var done sync.WaitGroup
	for w := range writers {
		done.Go(func() {
			log := Open(dir, Options{})
			log.files.segmentBytes = small
			defer log.Close()
			for i := range each {
				if log.Finished(t.Context(), record(fmt.Sprint(w, "-", i))); i%7 == 0 {
					log.flush()
				}
			}
		})
	}
	done.Wait()
	ids := readIDs(t, dir, Cursor{}, Filter{})
	if distinct := slices.Compact(slices.Sorted(slices.Values(ids))); len(ids) != writers*each || len(distinct) != len(ids) {
		t.Errorf("%d entries, %d distinct", len(ids), len(distinct))
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		info, _ := entry.Info()
		if info.Size() > small || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has %d bytes and mode %s", entry.Name(), info.Size(), info.Mode())
		}
	}
}

func TestTheOldestEntriesGo(t *testing.T) {
	const calls, small = 2000, 10_000
	dir := t.TempDir()
	log := Open(dir, Options{})
	log.files.segmentBytes = small
	for i := range calls {
		log.Finished(t.Context(), record(strconv.Itoa(i)))
	}
	log.Close()
	entries, _, err := Newest(dir, Filter{}, calls)
	total := 0
	for i, e := range entries {
		if total += len(e.Line) + 1; e.ID != strconv.Itoa(calls-1-i) {
			t.Fatalf("entry %d is %s", i, e.ID)
		}
	}
	if err != nil || total > maxSegments*small || total < (maxSegments-2)*small {
		t.Errorf("%d bytes are kept; %v", total, err)
	}
}

func TestATornLineCostsNoOther(t *testing.T) {
	dir := t.TempDir()
	write(dir, record("before"), record("torn"))
	info, _ := os.Stat(segmentPath(dir, 1))
	if err := os.Truncate(segmentPath(dir, 1), info.Size()-20); err != nil {
		t.Fatal(err)
	}
	newest, end, _ := Newest(dir, Filter{}, 5)
	write(dir, record("after"))
	later := readIDs(t, dir, end, Filter{})
	if len(newest) != 1 || newest[0].ID != "before" || !slices.Equal(later, []string{"after"}) {
		t.Errorf("got %v, then %v", newest, later)
	}
}

func TestFollowSeesEntriesWithoutAClose(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not-yet")
	log := Open(dir, Options{})
	log.files.segmentBytes = 300 // one entry each
	defer log.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	log.Finished(ctx, record("0"))
	var ids []string
	err := Follow(ctx, dir, Cursor{}, Filter{}, func(e Entry) error {
		if ids = append(ids, e.ID); len(ids) == 3 {
			cancel()
		} else {
			log.Finished(ctx, record(strconv.Itoa(len(ids))))
		}
		return nil
	})
	if err != nil || strings.Join(ids, "") != "012" {
		t.Errorf("got %v, %v", ids, err)
	}
}

func TestAnUnwritableFolderWarnsOnceAndRecovers(t *testing.T) {
	obstacle := filepath.Join(t.TempDir(), "state")
	if err := os.WriteFile(obstacle, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	var said bytes.Buffer
	log := Open(obstacle, Options{Log: slog.New(slog.NewTextHandler(&said, nil))})
	for _, id := range []string{"lost", "lost too", "kept"} {
		if id == "kept" {
			_ = os.Remove(obstacle)
		}
		log.Finished(t.Context(), record(id))
		log.flush()
	}
	if ids := readIDs(t, obstacle, Cursor{}, Filter{}); strings.Count(said.String(), "\n") != 1 || !slices.Equal(ids, []string{"kept"}) {
		t.Errorf("kept %v and said %s", ids, &said)
	}
}

func BenchmarkFinished(b *testing.B) {
	log, r := Open(b.TempDir(), Options{}), record("0123456789abcdef")
	defer log.Close()
	r.Result = bytes.Repeat([]byte("  \"status\": \"shipped\",\n"), 16)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if log.Finished(b.Context(), r); i%400 == 0 {
			log.flush() // so that the figure includes the disk
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, megabytes := range []int{5, 50} {
		dir, line := b.TempDir(), new(lineWriter).write(record("0123456789abcdef"), false)
		if err := (files{dir, segmentBytes}).append(bytes.Repeat(line, megabytes*999_000/len(line))); err != nil {
			b.Fatal(err)
		}
		for name, read := range map[string]func(){
			"newest":    func() { _, _, _ = Newest(dir, Filter{}, 200) },
			"no-match":  func() { _, _, _ = Newest(dir, Filter{Failed: true}, 200) },
			"every-one": func() { readIDs(b, dir, Cursor{}, Filter{}) },
		} {
			b.Run(fmt.Sprintf("%s/%dMB", name, megabytes), func(b *testing.B) {
				for b.Loop() {
					read()
				}
			})
		}
	}
}
