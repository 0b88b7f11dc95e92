//go:build !linux || race

package rawconn

import "net"

// Wrap returns inner as it is. Other systems have no stable system calls,
// and the race detector learns from Go's own calls that a read follows a write.
func Wrap(inner net.Conn) net.Conn { return inner }
