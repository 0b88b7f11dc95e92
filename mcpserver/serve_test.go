package mcpserver

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestASilentStreamIsKeptAlive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		response := httptest.NewRecorder()
		stream := &responseWriter{ResponseWriter: response, inbound: &inbound{}}
		stream.Flush()
		time.Sleep(2*heartbeat + time.Second)
		stream.close()
		time.Sleep(2 * heartbeat)
		same(t, response.Body.String(), ": keep-alive\n\n: keep-alive\n\n")
	})
}

func TestAStreamOpensWithAnEventIDWhereTheRevisionAllows(t *testing.T) {
	t.Parallel()
	handler := newFixture(t, setup{}, routes).handler(HTTPOptions{Stateless: true})
	ended, end := context.WithCancel(t.Context())
	end()
	for revision, want := range map[string]bool{"2025-11-25": true, legacy: false} {
		request, response := httptest.NewRequestWithContext(ended, http.MethodGet, "http://localhost/mcp", nil), httptest.NewRecorder()
		request.Header.Set("Mcp-Protocol-Version", revision)
		handler.ServeHTTP(response, request)
		same(t, strings.HasPrefix(response.Body.String(), "id: "), want)
		same(t, response.Header().Get("Connection"), "close")
	}
}

func TestDrainingAnswersEveryCall(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
	s := f.serve(HTTPOptions{})
	c := s.client().begin(legacy, "{}")
	streams := []<-chan int{c.subscribe(), s.client().begin(modern, "{}").subscribe()}
	same(t, s.get("/readyz"), http.StatusOK)
	c.send(c.message("tools/call", `"name":"wait"`))
	await(t, f.arrived)

	s.stop()
	eventually(t, "/readyz to fail", func() bool { return s.get("/readyz") == http.StatusServiceUnavailable })
	same(t, s.get("/healthz"), http.StatusOK)
	same(t, c.call("echo", `{"value":1}`).text(), `{"value":1}`)
	eventually(t, "connections to be refused", func() bool { return s.get("/healthz") == 0 })
	same(t, len(s.done), 0)

	f.release()
	same(t, c.next().text(), "done")
	same(t, await(t, s.done), nil)
	for _, stream := range streams {
		same(t, await(t, stream), http.StatusOK)
	}
}

func TestTLS(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
	donor := httptest.NewUnstartedServer(nil)
	donor.EnableHTTP2 = true
	donor.StartTLS()
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	same(t, err, nil)
	o := HTTPOptions{
		TLSCert: f.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}))),
		TLSKey:  f.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))),
	}
	s := f.serve(o)
	s.url, s.pool = strings.Replace(s.url, "http", "https", 1), donor.Client()
	c := s.client().begin(legacy, asks)
	_, result := c.callAndAnswer(callOf("refund", `{"amount":5}`), yes)
	same(t, result.text(), `{"amount":5}`)
	s.pool.CloseIdleConnections()

	has(t, await(t, f.serve(HTTPOptions{TLSCert: o.TLSCert}).done).Error(), "--tls-key")
	has(t, await(t, f.serve(HTTPOptions{TLSCert: o.TLSKey, TLSKey: o.TLSKey}).done).Error(), "--tls-cert")

	synctest.Test(t, func(t *testing.T) {
		config, _ := tlsConfig(o.TLSCert, o.TLSKey, f.options.Log)
		later := func() *tls.Certificate {
			time.Sleep(2 * certificateAge)
			certificate, _ := config.GetCertificate(nil)
			return certificate
		}
		first, reread := later(), later()
		same(t, first != reread, true)
		f.write("cert.pem", "half written")
		same(t, later(), reread)
	})
}

// pipeListener has connections without buffers, which synctest can see through.
type pipeListener struct {
	incoming chan net.Conn
	close    func()
}

func (l pipeListener) Accept() (net.Conn, error) {
	if connection, open := <-l.incoming; open {
		return connection, nil
	}
	return nil, net.ErrClosed
}

func (l pipeListener) Addr() net.Addr { return &net.UnixAddr{} }

func (l pipeListener) Close() error {
	l.close()
	return nil
}

func TestSlowClientsAreCutOff(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	whole := fmt.Sprintf("POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", len(ping), ping)
	f := newFixture(t, setup{}, routes)
	for _, test := range []struct {
		name, sent string
		reads      bool
		want       time.Duration
	}{
		{"half its headers", whole[:25], true, headerTimeout},
		{"half its body", whole[:len(whole)-5], true, requestTimeout},
		{"takes no answer", whole, false, writeTimeout},
		{"refused, and takes no answer", strings.Replace(whole, "localhost", "elsewhere", 1), false, writeTimeout},
		{"idle", whole, true, idleTimeout},
	} {
		synctest.Test(t, func(t *testing.T) {
			incoming := make(chan net.Conn)
			ctx, stop := context.WithCancel(t.Context())
			var running sync.WaitGroup
			defer running.Wait()
			defer stop()
			running.Go(func() {
				_ = f.Serve(ctx, pipeListener{incoming, sync.OnceFunc(func() { close(incoming) })}, HTTPOptions{})
			})
			client, server := net.Pipe()
			defer client.Close()
			incoming <- server
			_, _ = io.WriteString(client, test.sent)
			if test.reads {
				running.Go(func() { _, _ = io.Copy(io.Discard, client) })
			}
			closedAfter := func(wait time.Duration) bool {
				time.Sleep(wait)
				return client.SetReadDeadline(time.Time{}) != nil
			}
			if early, inTime := closedAfter(test.want-time.Second), closedAfter(2*time.Second); early || !inTime {
				t.Errorf("%s: closed early: %v, in time: %v", test.name, early, inTime)
			}
		})
	}
}
