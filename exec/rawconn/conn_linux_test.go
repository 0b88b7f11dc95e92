package rawconn

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/nettest"
)

// connect returns the two ends of a loopback connection.
func connect(t *testing.T) (near, far *net.TCPConn) {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	near, err = net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(netip.MustParseAddrPort(listener.Addr().String())))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { near.Close() })
	far, err = listener.AcceptTCP()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { far.Close() })
	return near, far
}

func TestKeepsTheContractOfAConn(t *testing.T) {
	nettest.TestConn(t, func() (net.Conn, net.Conn, func(), error) {
		near, far := connect(t)
		stop := func() {
			near.Close()
			far.Close()
		}
		return newConn(near), newConn(far), stop, nil
	})
}

// Small socket buffers make writes wait, and end short.
func TestMovesEveryByteInOrder(t *testing.T) {
	near, far := connect(t)
	if err := near.SetWriteBuffer(1); err != nil {
		t.Fatal(err)
	}
	source := rand.NewChaCha8([32]byte{})
	sent := make([]byte, 1<<20)
	_, _ = source.Read(sent) // it never fails
	go func() {
		writer := newConn(near)
		defer writer.Close()
		sizes := rand.New(source)
		for rest := sent; len(rest) > 0; {
			size := min(len(rest), sizes.IntN(6000))
			if n, err := writer.Write(rest[:size]); n != size || err != nil {
				t.Errorf("wrote %d of %d bytes: %v", n, size, err)
				return
			}
			rest = rest[size:]
		}
	}()
	received, err := io.ReadAll(newConn(far))
	if err != nil || !bytes.Equal(received, sent) {
		t.Errorf("received %d bytes that are not the %d sent: %v", len(received), len(sent), err)
	}
}

func TestFailsAsPackageNetDoes(t *testing.T) {
	for name, spoil := range map[string]func(near, far *net.TCPConn){
		"closed here":       func(near, _ *net.TCPConn) { near.Close() },
		"closed there":      func(_, far *net.TCPConn) { far.Close() },
		"past its deadline": func(near, _ *net.TCPConn) { _ = near.SetDeadline(time.Unix(1, 0)) },
		"reset": func(_, far *net.TCPConn) {
			_ = far.SetLinger(0)
			far.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			outcome := func(wrap func(net.Conn) net.Conn) string {
				near, far := connect(t)
				spoil(near, far)
				conn := wrap(near)
				read, readErr := conn.Read(make([]byte, 10))
				written, writeErr := conn.Write([]byte("hello"))
				text := fmt.Sprintf("%d %T %v; %d %T %v", read, readErr, readErr, written, writeErr, writeErr)
				return strings.NewReplacer(near.LocalAddr().String(), "near", near.RemoteAddr().String(), "far").Replace(text)
			}
			want := outcome(func(conn net.Conn) net.Conn { return conn })
			if got := outcome(newConn); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}
