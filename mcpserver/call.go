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

	"github.com/hookcard/hookcard/exec/wire"
)

// errNotDirect sends an HTTP call that has done nothing yet round again, through mcp-go's transport.
var errNotDirect = errors.New("the call needs the full transport")

// callTool handles every tools/call. It returns an error only when nothing has been sent.
func (s *Server) callTool(ctx context.Context, request mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
	defer func() {
		if value := recover(); value != nil {
			s.logPanic(value)
			result, err = errorResult("internal error in hookcard; the request may have been carried out"), nil
		}
	}()
	x, info := exchangeOf(ctx), server.RequestProtocolInfoFromContext(ctx)
	if x.direct && !headersAgree(x, info) {
		return nil, errNotDirect
	}

	name, arguments := x.tool, []byte(x.arguments)
	if len(arguments) == 0 || x.arguments.Kind() == 'n' {
		arguments = []byte("{}")
	}
	switch {
	case s.options.Search && name == searchToolsName:
		return s.searchTools(x.caller, arguments), nil
	case s.options.Search && name == callToolName:
		if name, arguments, err = unwrapCall(arguments); err != nil {
			return errorResult(err.Error()), nil
		}
	}
	call, err := s.runner.Prepare(x.caller, name, arguments)
	switch {
	case err != nil && s.options.Search && x.tool == callToolName: // which itself was found
		return errorResult(err.Error()), nil
	case err != nil:
		return nil, server.NewHandlerError(protocolError{Code: mcp.INVALID_PARAMS, Message: err.Error()})
	case x.peer != nil:
		call.Session = x.peer.id
	}

	switch {
	case !call.NeedsApproval() || call.Failure() != nil:
	case x.direct:
		return nil, errNotDirect
	case info.Modern:
		if result, err := s.approveByRetry(ctx, call, &request.Params, info.ClientCapabilities); result != nil || err != nil {
			return result, err
		}
	default:
		s.approveInSession(ctx, call, x.peer)
	}
	if s.options.Trace != nil {
		ctx = s.traced(ctx, x, request.Params.Meta)
	}
	return toolResult(s.runner.Do(ctx, call), x.revision(info)), nil
}

// revision is the one that the request speaks, or "" when nothing says.
func (x *exchange) revision(info *server.RequestProtocolInfo) string {
	if x.peer != nil && !info.Modern {
		if settled := x.peer.handshake.Load(); settled != nil {
			return settled.revision
		}
	}
	return cmp.Or(info.ProtocolVersion, x.header.Get(mcp.HeaderProtocolVersion))
}

// traced prefers _meta, which belongs to this call, to the headers, which may belong to a proxy.
func (s *Server) traced(ctx context.Context, x *exchange, meta *mcp.Meta) context.Context {
	parent, _ := meta.GetMetaField("traceparent").(string)
	state, _ := meta.GetMetaField("tracestate").(string)
	if parent == "" {
		parent, state = x.header.Get("Traceparent"), x.header.Get("Tracestate")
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
