// Package rawconn makes small reads and writes cheaper, above all on Linux's TCP connections.
//
// Go announces each read and write to its scheduler in case it blocks, and that wakes the runtime's monitor thread.
// Go's sockets never block, so these connections skip the announcement. Waiting, deadlines and closing stay with package net.
package rawconn

import "net"

// Listener returns a listener whose connections are those of [Wrap].
func Listener(inner net.Listener) net.Listener { return listener{inner} }

type listener struct{ net.Listener }

func (l listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return Wrap(conn), nil
}
