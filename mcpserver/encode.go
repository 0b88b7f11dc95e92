package mcpserver

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

// block is a result as MCP content. It writes itself, so a long text is passed over once.
type block struct {
	mcp.Content // only to be one
	result      wire.Result
	revision    string
}

func toolResult(result wire.Result, revision string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&block{result: result, revision: revision}}, IsError: result.IsError}
}

// MarshalJSON serves mcp-go's own transport.
func (b *block) MarshalJSON() ([]byte, error) { return b.appendTo(nil), nil }

func (b *block) appendTo(dst []byte) []byte {
	media := b.result.Media
	if media == nil {
		return append(appendText(append(dst, `{"type":"text","text":`...), b.result.Text), '}')
	}
	var opening string
	closing := "}"
	switch {
	case strings.HasPrefix(media.Type, "image/"):
		opening = `{"type":"image","data":"`
	case strings.HasPrefix(media.Type, "audio/") && b.revision != mcp.ProtocolVersion20241105: // which has no audio
		opening = `{"type":"audio","data":"`
	default:
		opening = `{"type":"resource","resource":{"uri":"hookcard://reply","blob":"`
		closing = "}}"
	}
	dst = base64.StdEncoding.AppendEncode(append(dst, opening...), media.Data)
	return append(document.AppendQuoted(append(dst, `","mimeType":`...), media.Type), closing...)
}

// finished returns the result of a call that ran to its end, and nil for any other response.
func finished(response mcp.JSONRPCMessage) (*mcp.CallToolResult, *block) {
	success, _ := response.(mcp.JSONRPCResponse)
	result, _ := success.Result.(*mcp.CallToolResult)
	if result == nil || len(result.Content) != 1 {
		return nil, nil
	}
	content, _ := result.Content[0].(*block)
	return result, content
}

// appendResponse appends mcp-go's response to the message as JSON.
func (req *inbound) appendResponse(dst []byte, response mcp.JSONRPCMessage) []byte {
	result, content := finished(response)
	if content == nil {
		for _, part := range req.withListing(marshal(response)) {
			dst = append(dst, part...)
		}
		return dst
	}
	dst = append(append(dst, `{"jsonrpc":"2.0","id":`...), req.id...)
	dst = append(content.appendTo(append(dst, `,"result":{"content":[`...)), ']')
	if result.IsError {
		dst = append(dst, `,"isError":true`...)
	}
	if result.ResultType != "" { // mcp-go has added the members that newer revisions require
		members := marshal(result.Result)
		dst = append(append(dst, ','), members[1:len(members)-1]...)
	}
	return append(dst, "}}"...)
}

// withListing returns what mcp-go encoded, in parts, with the caller's tools in place of the empty list that it was given.
func (req *inbound) withListing(encoded []byte) [][]byte {
	const empty = `"tools":[]`
	at := bytes.LastIndex(encoded, []byte(empty))
	if at < 0 || req.listing == nil {
		return [][]byte{encoded}
	}
	member := req.listing.json[len("{") : len(req.listing.json)-len("}")]
	return [][]byte{encoded[:at], member, encoded[at+len(empty):]}
}

// marshal encodes one of mcp-go's values. They hold only what came from JSON, so it cannot fail.
func marshal[T any](value T) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}

// refusal is the answer to a message that mcp-go could not be given.
func (m *message) refusal(code int, text string) mcp.JSONRPCError {
	var id mcp.RequestId
	_ = id.UnmarshalJSON(m.id) // null, when it cannot be read
	return mcp.NewJSONRPCError(id, code, text, nil)
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// withBuffer lends an empty buffer, and takes it back as it has grown.
func withBuffer(use func(buffer []byte) []byte) {
	buffer, _ := buffers.Get().(*[]byte)
	*buffer = use((*buffer)[:0])
	if cap(*buffer) <= 1<<20 {
		buffers.Put(buffer)
	}
}
