package mcpserver

import (
	"math"
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// refuseNewConnections leaves those that the kernel has already queued to be accepted, where closing
// would reset them. It ties the socket to a network interface that does not exist.
func refuseNewConnections(listener net.Listener) {
	if !tieToNothing(listener) {
		_ = listener.Close()
	}
}

func tieToNothing(listener net.Listener) (ok bool) {
	socket, isSocket := listener.(syscall.Conn)
	if !isSocket {
		return false
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return false
	}
	_ = raw.Control(func(fd uintptr) {
		ok = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_BINDTOIFINDEX, math.MaxInt32) == nil
	})
	return ok
}
