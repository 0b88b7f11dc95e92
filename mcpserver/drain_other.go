//go:build !linux

package mcpserver

import "net"

func refuseNewConnections(listener net.Listener) { _ = listener.Close() }
