//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	slowDelay  = 200 * time.Millisecond
	reportRows = 1000 // about 100 KB
)

// upstream is the loopback API that the servers under test call.
type upstream struct {
	url      string
	dir      string       // holds each server's working directory
	requests atomic.Int64 // well-formed API requests
	conns    atomic.Int64 // connections accepted
	latency  atomic.Int64 // of the routes that jobs read, as a time.Duration
	server   *http.Server
}

// marker is the text that a correct reply to one call of a workload must hold.
func marker(workload, id string) string {
	switch workload {
	case "get":
		return "order-" + id + "-ok"
	case "post":
		return "ticket-" + id + "-ok"
	case "report":
		return fmt.Sprintf("row-%04d-ok", reportRows)
	default:
		return "slept-ok"
	}
}

func startUpstream() (*upstream, error) {
	dir, err := os.MkdirTemp("", "hookcard-bench-")
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	u := &upstream{url: "http://" + listener.Addr().String(), dir: dir}
	report := reportBody()

	mux := http.NewServeMux()
	mux.HandleFunc("GET /orders/{id}", u.order)
	mux.HandleFunc("POST /tickets", u.ticket)
	mux.HandleFunc("GET /report", func(w http.ResponseWriter, _ *http.Request) { u.reply(w, report) })
	mux.HandleFunc("GET /slow", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(slowDelay):
			u.reply(w, fmt.Appendf(nil, `{"status":%q}`, marker("slow", "")))
		case <-r.Context().Done():
		}
	})
	u.addJobRoutes(mux)
	u.server = &http.Server{Handler: mux, ConnState: func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			u.conns.Add(1)
		}
	}}
	go func() { _ = u.server.Serve(listener) }() // until close
	return u, nil
}

func (u *upstream) close() {
	u.server.Close()
	os.RemoveAll(u.dir)
}

func (u *upstream) order(w http.ResponseWriter, r *http.Request) {
	if r.URL.Query().Get("verbose") != "true" {
		http.Error(w, "want verbose=true", http.StatusBadRequest)
		return
	}
	u.reply(w, fmt.Appendf(nil, `{"id":%q,"status":"shipped","total":149.9,"currency":"EUR",`+
		`"customer":{"name":"Jane Example","email":"jan@example.com"},`+
		`"items":[{"sku":"A-100","name":"Notebook","quantity":2},{"sku":"B-200","name":"Fountain pen","quantity":1}],`+
		`"shippedAt":"2026-01-02T15:04:05Z","paid":true}`, marker("get", r.PathValue("id"))))
}

func (u *upstream) ticket(w http.ResponseWriter, r *http.Request) {
	var ticket struct{ Subject string }
	if err := json.NewDecoder(r.Body).Decode(&ticket); err != nil || ticket.Subject == "" {
		http.Error(w, "want a JSON body with a subject", http.StatusBadRequest)
		return
	}
	u.reply(w, fmt.Appendf(nil, `{"id":%q,"subject":%q,"status":"open"}`, marker("post", ticket.Subject), ticket.Subject))
}

func (u *upstream) reply(w http.ResponseWriter, body []byte) {
	u.requests.Add(1)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // a reply that is lost fails its call
}

func reportBody() []byte {
	rows := make([]string, reportRows)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"id":"row-%04d-ok","region":"north-west","product":"Fountain pen","units":%d,"revenue":%d.25}`, i+1, 100+i, 10000+7*i)
	}
	return []byte("[" + strings.Join(rows, ",") + "]")
}
