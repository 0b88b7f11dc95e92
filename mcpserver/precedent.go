package mcpserver

import (
	"bytes"
	"context"
	"hash/maphash"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
)

// maxEnvelopeBytes bounds the memory of precedents.
const maxEnvelopeBytes = 2 << 10

// precedent is what mcp-go made of a call that it accepted. Most clients repeat a call byte for byte
// but for its id and arguments, and mcp-go would take a fifth of each call's time to read it again.
type precedent struct {
	beforeID, afterID []byte
	reading
	members mcp.Result // that mcp-go added to the result
}

// precedents is a cache by hash, in which a newcomer replaces what it collides with.
type precedents [256]atomic.Pointer[precedent]

// handle is mcp-go's HandleMessage, with its decisions on calls remembered.
func (s *Server) handle(ctx context.Context, x *exchange) mcp.JSONRPCMessage {
	if x.method != mcp.MethodToolsCall || len(x.rest) > maxEnvelopeBytes || !isPlainID(x.id) {
		return s.protocol.HandleMessage(ctx, x.rest)
	}
	beforeID, afterID := x.rest[:x.idAt], x.rest[x.idAt+len(x.id):]
	slot := &s.precedents[(maphash.Bytes(hashSeed, beforeID)^maphash.Bytes(hashSeed, afterID))%uint64(len(s.precedents))]
	if p := slot.Load(); p != nil && bytes.Equal(p.beforeID, beforeID) && bytes.Equal(p.afterID, afterID) {
		x.reading = p.reading
		if result, err := s.call(ctx, x, nil); err == nil {
			result.Result = p.members
			return mcp.JSONRPCResponse{Result: result}
		}
	}
	response := s.protocol.HandleMessage(ctx, x.rest)
	if result, content := finished(response); content != nil {
		slot.Store(&precedent{bytes.Clone(beforeID), bytes.Clone(afterID), x.reading, result.Result})
	}
	return response
}

// isPlainID holds for a string and for a run of digits, all of which mcp-go treats alike.
func isPlainID(id []byte) bool {
	return len(id) > 0 && (id[0] == '"' || len(bytes.Trim(id, "0123456789")) == 0)
}
