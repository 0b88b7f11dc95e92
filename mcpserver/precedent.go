package mcpserver

import (
	"bytes"
	"context"
	"hash/maphash"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
)

// maxShapeBytes bounds the memory of precedents.
const maxShapeBytes = 2 << 10

// precedent is what mcp-go made of a call that it accepted. A client's calls of one tool all have
// the same shape, and mcp-go would take a third of each call's time to read it again.
type precedent struct {
	shape []byte
	reading
	members mcp.Result // that mcp-go added to the result
}

// precedents is a cache by hash, in which a newcomer replaces what it collides with.
type precedents [256]atomic.Pointer[precedent]

// handle is mcp-go's HandleMessage, with its decisions on calls remembered.
func (s *Server) handle(ctx context.Context, x *exchange) mcp.JSONRPCMessage {
	if x.shape == nil {
		return s.protocol.HandleMessage(ctx, x.rest)
	}
	slot := &s.precedents[maphash.Bytes(hashSeed, x.shape)%uint64(len(s.precedents))]
	if p := slot.Load(); p != nil && bytes.Equal(p.shape, x.shape) {
		x.reading = p.reading
		if result, err := s.call(ctx, x, nil); err == nil {
			result.Result = p.members
			return mcp.JSONRPCResponse{Result: result}
		}
	}
	response := s.protocol.HandleMessage(ctx, x.rest)
	if result, content := finished(response); content != nil {
		slot.Store(&precedent{x.shape, x.reading, result.Result})
	}
	return response
}
