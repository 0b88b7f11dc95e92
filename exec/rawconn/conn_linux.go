package rawconn

import (
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"unsafe"
)

// smallMessage is the size of net/http's buffers. More data takes Go's ordinary calls:
// it can mean long work, and the monitor thread must be awake to let other goroutines run meanwhile.
const smallMessage = 4 << 10

// newConn returns any but a TCP connection as it is.
func newConn(inner net.Conn) net.Conn {
	tcp, isTCP := inner.(*net.TCPConn)
	if !isTCP {
		return inner
	}
	raw, err := tcp.SyscallConn()
	if err != nil {
		return inner
	}
	return &conn{
		TCPConn: tcp,
		reads:   newDirection("read", syscall.SYS_READ, raw.Read),
		writes:  newDirection("write", syscall.SYS_WRITE, raw.Write),
	}
}

type conn struct {
	*net.TCPConn
	reads, writes *direction
	// lastRead is the size of the previous read. reads.mu guards it.
	lastRead int
}

func (c *conn) Read(buffer []byte) (n int, err error) {
	c.reads.mu.Lock()
	defer c.reads.mu.Unlock()
	defer func() { c.lastRead = n }()
	if len(buffer) == 0 || c.lastRead >= smallMessage {
		return c.TCPConn.Read(buffer)
	}
	n, err = c.transfer(c.reads, buffer)
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return n, err
}

func (c *conn) Write(data []byte) (written int, err error) {
	c.writes.mu.Lock()
	defer c.writes.mu.Unlock()
	if len(data) > 0 && len(data) < smallMessage {
		YieldBeforeWrite()
		written, err = c.transfer(c.writes, data)
		if err != nil || written == len(data) {
			return written, err
		}
	}
	rest, err := c.TCPConn.Write(data[written:])
	return written + rest, err
}

// transfer moves some of buffer, which is not empty. Its errors are those of package net, since net/http looks into them.
func (c *conn) transfer(d *direction, buffer []byte) (int, error) {
	d.buffer = buffer
	err := d.whenReady(d.attempt)
	d.buffer = nil
	if waitErr, failed := errors.AsType[*net.OpError](err); failed {
		waitErr.Op = d.name
		return 0, waitErr
	}
	if d.errno != 0 {
		return 0, &net.OpError{Op: d.name, Net: "tcp", Source: c.LocalAddr(), Addr: c.RemoteAddr(), Err: os.NewSyscallError(d.name, d.errno)}
	}
	return d.moved, err
}

// direction is a connection's reading or its writing. It holds the call under way, which a closure would allocate each time.
type direction struct {
	name      string
	whenReady func(attempt func(fd uintptr) (done bool)) error
	attempt   func(fd uintptr) (done bool)

	mu     sync.Mutex
	buffer []byte
	moved  int
	errno  syscall.Errno
}

func newDirection(name string, systemCall uintptr, whenReady func(func(uintptr) bool) error) *direction {
	d := &direction{name: name, whenReady: whenReady}
	d.attempt = func(fd uintptr) (done bool) {
		for {
			moved, _, errno := syscall.RawSyscall(systemCall, fd, uintptr(unsafe.Pointer(&d.buffer[0])), uintptr(len(d.buffer)))
			d.moved = int(moved)
			d.errno = errno
			if errno != syscall.EINTR {
				return errno != syscall.EAGAIN
			}
		}
	}
	return d
}
