package mcpserver

import (
	"net"
	"testing"
)

func TestAQueuedConnectionOutlivesTheRefusalOfNewOnes(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	queued, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer queued.Close()
	if !tieToNothing(listener) {
		t.Skip("needs Linux 5.7")
	}
	if late, err := net.Dial("tcp", listener.Addr().String()); err == nil {
		late.Close()
		t.Error("a new connection was taken")
	}
	accepted, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer accepted.Close()
	same(t, accepted.RemoteAddr().String(), queued.LocalAddr().String())
}
