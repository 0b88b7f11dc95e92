package send

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/cards"
)

// cannedServer answers every request alike and allocates nothing, so that the figures are the client's.
func cannedServer(b *testing.B, size int) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = listener.Close() })
	reply := fmt.Appendf(nil, "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", size, strings.Repeat("1", size))
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				for buffer := make([]byte, 4096); ; { // a small request comes in one piece
					if _, err := conn.Read(buffer); err != nil {
						return
					}
					_, _ = conn.Write(reply)
				}
			}()
		}
	}()
	return "http://" + listener.Addr().String() + "/orders/1?expand=items"
}

// BenchmarkSend sets each case beside the least that net/http can do for it.
func BenchmarkSend(b *testing.B) {
	for _, c := range []struct {
		name, method, body string
		size               int
	}{{"GET", "GET", "", 200}, {"POST", "POST", `{"order":1,"note":"leave at the door"}`, 200}, {"100KB", "GET", "", 100_000}} {
		req := request(b, c.method, cannedServer(b, c.size), c.body)
		req.Header.Set("User-Agent", "hookcard")
		req.Header.Set("Authorization", "Bearer 0123456789")

		b.Run(c.name+"/send", func(b *testing.B) {
			p := planFor(b, cards.Route{Method: c.method})
			b.ReportAllocs()
			for b.Loop() {
				if reply, _, failure := p.Send(b.Context(), req, inAMinute()); len(reply.Body) != c.size {
					b.Fatal(failure)
				}
			}
		})
		b.Run(c.name+"/bare", func(b *testing.B) {
			transport := &http.Transport{}
			b.ReportAllocs()
			for b.Loop() {
				bare := http.Request{Method: c.method, URL: &req.URL, Header: req.Header, ContentLength: int64(len(req.Body))}
				if req.Body != nil {
					bare.Body = io.NopCloser(bytes.NewReader(req.Body))
				}
				resp, err := transport.RoundTrip(bare.WithContext(b.Context()))
				if err != nil {
					b.Fatal(err)
				}
				if _, err := io.ReadFull(resp.Body, make([]byte, c.size)); errors.Join(err, resp.Body.Close()) != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkSendWithAToken has the token ready, and as many replaced ones to redact as there can be.
func BenchmarkSendWithAToken(b *testing.B) {
	p, tokens := planFor(b, cards.Route{}), newAPI(b, append(slices.Repeat([]http.HandlerFunc{issue(-1)}, 10), issue(3600))...)
	req := request(b, "GET", cannedServer(b, 200), "")
	req.Auth = clientGrant(tokens).values()
	b.ReportAllocs()
	for b.Loop() {
		req.Redactor = nil
		mustSend(b, p, req)
	}
}
