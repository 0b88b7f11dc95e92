package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/exec/wire"
)

// errNeedsTransport sends an HTTP call that was tried directly, and has done nothing yet, through mcp-go's transport.
var errNeedsTransport = errors.New("the call needs mcp-go's transport")

// handle has mcp-go answer a message. A call keeps its own context, which mcp-go has no reason to end:
// each link between two contexts that can be cancelled costs a map and a channel.
func (s *Server) handle(ctx context.Context, req *inbound) mcp.JSONRPCMessage {
	if req.method != mcp.MethodToolsCall {
		return s.protocol.HandleMessage(ctx, req.rest)
	}
	req.callContext = ctx
	defer func() { req.callContext = nil }()
	return s.protocol.HandleMessage(context.WithoutCancel(ctx), req.rest)
}

// callTool runs every tools/call. It returns an error only when nothing has been sent.
func (s *Server) callTool(ctx context.Context, request mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
	req := inboundOf(ctx)
	req.protocol = server.RequestProtocolInfoFromContext(ctx)
	ctx = cmp.Or(req.callContext, ctx)
	defer func() {
		if value := recover(); value != nil {
			s.logPanic(value)
			result = errorResult("internal error in hookcard; the request may have been carried out")
			err = nil
		}
	}()
	if req.direct && !req.headersAgree() {
		return nil, errNeedsTransport
	}

	arguments := []byte(req.arguments)
	if len(arguments) == 0 || req.arguments.Kind() == 'n' {
		arguments = []byte("{}")
	}
	call, err := s.runner.Prepare(req.caller, req.tool, arguments)
	if err != nil {
		return nil, server.NewHandlerError(protocolError{Code: mcp.INVALID_PARAMS, Message: err.Error()})
	}
	call.Review = req.review
	if req.peer != nil {
		call.Session = req.peer.id
	}

	switch {
	case !call.NeedsApproval():
	case req.direct:
		return nil, errNeedsTransport
	case req.protocol.Modern:
		if result, err := s.approveByRetry(ctx, call, &request.Params.MultiRoundTripParams, req.protocol.ClientCapabilities); result != nil || err != nil {
			return result, err
		}
	default:
		s.approveInSession(ctx, call, req.peer)
	}
	if s.options.Trace != nil {
		ctx = s.traced(ctx, req)
	}
	if progress := startProgress(req, s.silence); progress != nil {
		defer progress.stop()
		call.Progress = progress.report
	}
	return toolResult(s.runner.Do(ctx, call), req.revision()), nil
}

// revision is the one that the request speaks, or "" when nothing says.
func (req *inbound) revision() string {
	if req.peer != nil && !req.protocol.Modern {
		if settled := req.peer.handshake.Load(); settled != nil {
			return settled.revision
		}
	}
	return cmp.Or(req.protocol.ProtocolVersion, req.header.Get(mcp.HeaderProtocolVersion))
}

// traced prefers _meta, which belongs to this call, to the headers, which may belong to a proxy.
func (s *Server) traced(ctx context.Context, req *inbound) context.Context {
	parent := gjson.ParseBytes(req.traceparent).Str
	state := gjson.ParseBytes(req.tracestate).Str
	if parent == "" {
		parent = req.header.Get("Traceparent")
		state = req.header.Get("Tracestate")
	}
	if parent == "" {
		return ctx
	}
	return s.options.Trace(ctx, parent, state)
}

func errorResult(text string) *mcp.CallToolResult {
	return toolResult(wire.Result{Text: []byte("Error: " + text), IsError: true}, "")
}

// logPanic shows the value only when it is the runtime's: any other could hold a credential.
func (s *Server) logPanic(value any) {
	cause := fmt.Sprintf("%T", value)
	if err, ok := value.(runtime.Error); ok {
		cause = err.Error()
	}
	s.options.Log.Error("internal error; please report it", "panic", cause, "stack", string(debug.Stack()))
}

// protocolError is a JSON-RPC error with a code of our choice.
type protocolError mcp.JSONRPCErrorDetails

func (e protocolError) Error() string { return e.Message }

func (e protocolError) JSONRPCError() mcp.JSONRPCError {
	return mcp.JSONRPCError{Error: mcp.JSONRPCErrorDetails(e)}
}
