//go:build linux && !race

package rawconn

import "net"

// Wrap returns a connection that behaves as inner does.
func Wrap(inner net.Conn) net.Conn { return newConn(inner) }
