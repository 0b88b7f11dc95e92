//go:build linux

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	salesPages   = 20
	salesPerPage = 900 // about 100 KB
	customers    = 30
	jobLatency   = 100 * time.Millisecond
)

// A job is a question that a model answers with one program.
type job struct {
	name     string
	task     string // names its programs in a subject's file
	latency  time.Duration
	requests int
	answer   int
}

var jobs = []job{
	{name: "count", task: "count", requests: salesPages, answer: salesPages * salesPerPage / 3},
	{name: "count at 100 ms", task: "count", latency: jobLatency, requests: salesPages, answer: salesPages * salesPerPage / 3},
	{name: "fan-out at 100 ms", task: "fan-out", latency: jobLatency, requests: customers, answer: 7 * customers * (customers + 1) / 2},
}

// styles are the two ways in which a model writes a peer's program: all requests at once, or one after another.
var styles = []string{"gathered", "in a loop"}

// addJobRoutes serves sales, of which every third is open, and customers, whose balance is seven times their id.
func (u *upstream) addJobRoutes(mux *http.ServeMux) {
	pages := map[string][]byte{}
	for page := range salesPages {
		pages[strconv.Itoa(page+1)] = salesPage(page)
	}
	mux.HandleFunc("GET /sales", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(time.Duration(u.latency.Load()))
		w.Header().Set("X-Total-Count", strconv.Itoa(salesPages*salesPerPage))
		u.reply(w, pages[r.FormValue("page")])
	})
	mux.HandleFunc("GET /customers/{id}", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(time.Duration(u.latency.Load()))
		id, _ := strconv.Atoi(r.PathValue("id")) // a wrong id gives a wrong answer
		u.reply(w, fmt.Appendf(nil, `{"id":%d,"name":"Jane Example","email":"jane@example.com","balance":%d}`, id, 7*id))
	})
}

func salesPage(pagesBefore int) []byte {
	states := []string{"open", "paid", "refunded"}
	sales := make([]string, salesPerPage)
	for i := range sales {
		id := pagesBefore*salesPerPage + i
		sales[i] = fmt.Sprintf(`{"id":%d,"state":%q,"region":"north-west","product":"Fountain pen","units":%d,"revenue":%d.25}`, id, states[id%3], 100+i, 10000+7*id)
	}
	return fmt.Appendf(nil, `{"total":%d,"items":[%s]}`, salesPages*salesPerPage, strings.Join(sales, ","))
}

// measureJobs gives the subjects that can run programs turns at each job.
func (b *bench) measureJobs(transport string) {
	subjects := slices.DeleteFunc(slices.Clone(b.subjects), func(s *subject) bool { return s.Programs == nil })
	servers := b.startAll(subjects, vars{Transport: transport, Jobs: true})
	defer stopAll(servers)
	for _, s := range servers {
		_, err := s.runJob(b.upstream, jobs[0], styles[0]) // only to warm it up
		b.results.ok(s.subject.Name, transport+" first job", err)
	}
	for _, j := range jobs {
		for _, style := range styles {
			b.measureJob(servers, transport, j, style)
		}
	}
}

func (b *bench) measureJob(servers []*server, transport string, j job, style string) {
	label := fmt.Sprintf("%s %s, %s", transport, j.name, style)
	for range b.Rounds {
		for _, s := range servers {
			m, err := s.runJob(b.upstream, j, style)
			if b.results.ok(s.subject.Name, label, err) {
				b.results.add(s.subject.Name, label, "ms/job", millis(m.wall))
				b.results.add(s.subject.Name, label, "CPU ms/job", millis(m.cpu))
			}
		}
	}
}

// runJob runs the subject's program, and checks its answer and how many requests it made.
func (s *server) runJob(up *upstream, j job, style string) (sample, error) {
	programs := s.subject.Programs
	program, err := subjectFiles.ReadFile("subjects/programs/" + programs.Files[j.task+", "+style])
	if err != nil {
		return sample{}, err
	}
	quoted, err := json.Marshal(string(program))
	if err != nil {
		return sample{}, err
	}
	params := fmt.Sprintf(`{"name":%q,"arguments":{%q:%s}}`, programs.Tool, programs.Argument, quoted)
	ctx, cancel := context.WithTimeout(s.ctx, callLimit)
	defer cancel()
	up.latency.Store(int64(j.latency))
	requests := up.requests.Load()

	cpuBefore, errBefore := cpuTime(s.pid)
	began := time.Now()
	r, err := s.request(ctx, "tools/call", params)
	wall := time.Since(began)
	cpuAfter, errAfter := cpuTime(s.pid)
	if err := cmp.Or(err, errBefore, errAfter); err != nil {
		return sample{}, err
	}
	if want := fmt.Sprintf("answer=%d;", j.answer); !bytes.Contains(r.raw, []byte(want)) {
		return sample{}, fmt.Errorf("reply lacks %q: %.300s", want, r.raw)
	}
	return sample{wall: wall, cpu: cpuAfter - cpuBefore}, up.expectRequests(requests, j.requests)
}
