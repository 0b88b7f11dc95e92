package send

import (
	"bytes"
	"crypto/tls"
	"flag"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/http2"
	"golang.org/x/sync/errgroup"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

var faultWrites = flag.Int("writes", 600, "how many writes TestFaultRun sends, over both protocols")

const faultTimeout = 100 * time.Millisecond

// faultProxy passes bytes on to a server, and now and then breaks the connection, before or after
// the server has the request. Its HTTP/2 frames lie: they deny requests that the server has received.
type faultProxy struct {
	net.Listener
	target string
	tls    *tls.Config // set for HTTP/2
	kinds  []string
	oneIn  int

	mu     sync.Mutex
	random *mathrand.Rand
	faults map[string]int
}

func (p *faultProxy) serve() {
	for conn, err := p.Accept(); err == nil; conn, err = p.Accept() {
		socket, _ := conn.(*net.TCPConn)
		go p.relay(socket)
	}
}

// choose returns a fault one time in so many, and how much of size bytes the server gets first.
func (p *faultProxy) choose(oneIn, size int, faults ...string) (fault string, passed int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.random.IntN(oneIn) > 0 {
		return "", size
	}
	fault = faults[p.random.IntN(len(faults))]
	p.faults[fault]++
	return fault, []int{0, size / 2, size, size}[p.random.IntN(4)]
}

// read returns what comes next: on HTTP/2 one whole frame, so that others can be put between them.
func (p *faultProxy) read(from io.Reader) ([]byte, error) {
	if p.tls == nil {
		data := make([]byte, 4096)
		n, err := from.Read(data)
		return data[:n], err
	}
	var frame bytes.Buffer
	header, err := http2.ReadFrameHeader(io.TeeReader(from, &frame))
	if err == nil {
		_, err = io.CopyN(&frame, from, int64(header.Length))
	}
	return frame.Bytes(), err
}

func (p *faultProxy) relay(socket *net.TCPConn) {
	defer socket.Close()
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		return
	}
	defer server.Close()
	client := net.Conn(socket)
	if p.tls != nil {
		if fault, _ := p.choose(5, 0, "close in the handshake"); fault != "" {
			return
		}
		client = tls.Server(socket, p.tls)
		_, _ = io.CopyN(server, client, int64(len(http2.ClientPreface)))
		settings, _ := p.read(server) // no other frame may come first
		_, _ = client.Write(settings)
	}
	var silent atomic.Bool
	go func() {
		for data, err := p.read(server); err == nil && !silent.Load(); data, err = p.read(server) {
			_, _ = client.Write(data)
		}
	}()

	frames := http2.NewFramer(client, nil)
	for data, err := p.read(client); err == nil; data, err = p.read(client) {
		var stream uint32
		if p.tls != nil {
			header, _ := http2.ReadFrameHeader(bytes.NewReader(data))
			if stream = header.StreamID; stream == 0 {
				_, _ = server.Write(data)
				continue
			}
		}
		fault, passed := p.choose(p.oneIn, len(data), p.kinds...)
		switch fault {
		case "reset", "close", "stall":
			silent.Store(true)
			_, _ = server.Write(data[:passed])
			if fault == "reset" {
				_ = socket.SetLinger(0)
			}
			if fault == "stall" {
				time.Sleep(faultTimeout * 3 / 2)
			}
			time.Sleep(time.Millisecond) // lets the server act on it
			return
		case "half-close":
			_ = socket.CloseWrite()
		case "GOAWAY":
			_ = frames.WriteGoAway(0, http2.ErrCodeNo, nil)
		case "graceful GOAWAY":
			_ = frames.WriteGoAway(stream, http2.ErrCodeNo, nil)
		case "REFUSED_STREAM":
			_ = frames.WriteRSTStream(stream, http2.ErrCodeRefusedStream)
		case "PROTOCOL_ERROR":
			_ = frames.WriteRSTStream(stream, http2.ErrCodeProtocol)
		}
		_, _ = server.Write(data)
	}
}

func TestFaultRun(t *testing.T) {
	breaks := []string{"reset", "close", "half-close", "stall"}
	denials := []string{"GOAWAY", "graceful GOAWAY", "REFUSED_STREAM", "PROTOCOL_ERROR"}
	for _, run := range []struct {
		name, protocol string
		faults         []string
		oneIn          int
		writes         int
	}{
		{"HTTP1 breaks", "HTTP/1.1", breaks, 4, *faultWrites / 2},
		// A broken connection takes every stream with it, and would hide the denials.
		{"HTTP2 breaks", "HTTP/2.0", breaks, 20, *faultWrites / 4},
		{"HTTP2 denials", "HTTP/2.0", denials, 6, *faultWrites / 4},
	} {
		t.Run(run.name, func(t *testing.T) {
			faulty := NewFaultyAPI(t, ok, run.protocol == "HTTP/2.0", run.oneIn, run.faults)
			failures := sendThroughFaults(t, faulty, run.writes)
			deliveries, faults := faulty.Stop()
			for _, r := range faulty.api.requests() {
				same(t, "protocol", r.Proto, run.protocol)
			}
			counts := map[string]int{}
			for n, failure := range failures {
				delivered := deliveries[fmt.Sprint("/", n)]
				outcome := "answered"
				if failure != nil {
					outcome = map[bool]string{true: "may have arrived", false: "unsent"}[failure.MayHaveArrived]
				}
				if delivered > 1 || outcome == "answered" && delivered == 0 || outcome == "unsent" && delivered > 0 {
					t.Errorf("write %d was delivered %d times, and reported as %s (%v)", n, delivered, outcome, failure)
				}
				counts[fmt.Sprintf("%s, delivered %d", outcome, delivered)]++
			}
			t.Logf("%d writes: %v; faults: %v", len(failures), counts, faults)
			if len(deliveries) == 0 || len(faults) == 0 {
				t.Error("the run lacks deliveries or faults, so it proves nothing")
			}
		})
	}
}

// sendThroughFaults returns each write's failure.
func sendThroughFaults(t *testing.T, faulty *FaultyAPI, writes int) []*wire.Failure {
	p := compile(t, newSender(t, "127.0.0.1", nil), cards.Config{TLS: &cards.TLS{CAFile: faulty.CAFile}},
		cards.Route{Method: "POST", Policy: cards.Policy{Timeout: new(document.Duration(faultTimeout))}})

	// Each of these but the first is one that net/http would repeat on HTTP/1.1 too.
	kinds := []struct{ method, body, key string }{{"POST", "{}", ""}, {"POST", "{}", "k"}, {"DELETE", "", "k"}, {"GET", "", ""}}
	failures := make([]*wire.Failure, writes)
	var group errgroup.Group
	group.SetLimit(8)
	for n := range writes {
		kind := kinds[n%len(kinds)]
		req := request(t, kind.method, fmt.Sprint(faulty.URL, "/", n), kind.body)
		if kind.key != "" {
			req.Header.Set("Idempotency-Key", kind.key)
		}
		group.Go(func() error {
			_, _, failures[n] = p.Send(t.Context(), req, inAMinute())
			return nil
		})
	}
	_ = group.Wait()
	return failures
}

// refusingServer speaks just enough HTTP/2 to refuse every stream.
func refusingServer(t *testing.T, id identity, streams *atomic.Int32) string {
	server := httptest.NewUnstartedServer(nil)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{id.Certificate}, NextProtos: []string{"h2"}}
	server.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){"h2": func(_ *http.Server, conn *tls.Conn, _ http.Handler) {
		_, _ = io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
		frames := http2.NewFramer(conn, conn)
		_ = frames.WriteSettings()
		for frame, err := frames.ReadFrame(); err == nil; frame, err = frames.ReadFrame() {
			if frame.Header().Type == http2.FrameHeaders {
				streams.Add(1)
				_ = frames.WriteRSTStream(frame.Header().StreamID, http2.ErrCodeRefusedStream)
			}
		}
	}}
	server.StartTLS()
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}

func TestRefusedStreamIsRepeatedOnceAndOnlyWhenThatIsSafe(t *testing.T) {
	id := newIdentity(t)
	for method, want := range map[string]int32{"GET": 2, "DELETE": 1} {
		var streams atomic.Int32
		p := compile(t, newSender(t, "127.0.0.1", nil), cards.Config{TLS: &cards.TLS{CAFile: id.certFile}},
			cards.Route{Method: method, Policy: cards.Policy{RetryOnError: new(false)}})
		mustFail(t, p, request(t, method, refusingServer(t, id, &streams), ""), wire.Network)
		same(t, method, streams.Load(), want)
	}
}
