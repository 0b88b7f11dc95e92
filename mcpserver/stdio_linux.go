package mcpserver

import (
	"io"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// polled has Go's poller wait for a pipe or socket. A blocking read holds on to a thread, and the call
// that it has just started must wait for another to be woken, which is much of a lone call's cost.
func polled(in io.Reader, out io.Writer) (reader io.Reader, restore func()) {
	unchanged := func() {}
	file, ok := in.(*os.File)
	if !ok || !hasOwnFlags(file, out, os.Stderr) {
		return in, unchanged
	}
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return in, unchanged
	}
	flags, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	_ = unix.SetNonblock(fd, true) // if it fails, reads block as they did
	duplicate := os.NewFile(uintptr(fd), file.Name())
	return duplicate, func() {
		_ = duplicate.Close() // which ends a read that is waiting
		_, _ = unix.FcntlInt(file.Fd(), unix.F_SETFL, flags)
	}
}

// widen lets a pipe take a large answer whole. At 64 KiB, the write would block its thread until the client had read some.
func widen(out io.Writer) {
	const size = 256 << 10 // pipes count against a user's quota, which is 64 MiB
	if file, ok := out.(syscall.Conn); ok {
		if conn, err := file.SyscallConn(); err == nil {
			_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, size) }) // it may be no pipe
		}
	}
}

// hasOwnFlags is false of a terminal, which the shell shares, and of a socket that is also an output.
func hasOwnFlags(file *os.File, outputs ...io.Writer) bool {
	info, err := file.Stat()
	if err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0 {
		return false
	}
	for _, output := range outputs {
		if other, ok := output.(*os.File); ok {
			if otherInfo, err := other.Stat(); err == nil && os.SameFile(info, otherInfo) {
				return false
			}
		}
	}
	return true
}
