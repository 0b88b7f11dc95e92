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

// callTool runs every tools/call. It returns an error only when nothing has been sent.
func (s *Server) callTool(ctx context.Context, request mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
	x := exchangeOf(ctx)
	x.protocol = server.RequestProtocolInfoFromContext(ctx)
	defer func() {
		if value := recover(); value != nil {
			s.logPanic(value)
			result = errorResult("internal error in hookcard; the request may have been carried out")
			err = nil
		}
	}()
	if x.direct && !x.headersAgree() {
		return nil, errNeedsTransport
	}

	arguments := []byte(x.arguments)
	if len(arguments) == 0 || x.arguments.Kind() == 'n' {
		arguments = []byte("{}")
	}
	call, err := s.runner.Prepare(x.caller, x.tool, arguments)
	if err != nil {
		return nil, server.NewHandlerError(protocolError{Code: mcp.INVALID_PARAMS, Message: err.Error()})
	}
	if x.peer != nil {
		call.Session = x.peer.id
	}

	switch {
	case !call.NeedsApproval():
	case x.direct:
		return nil, errNeedsTransport
	case x.protocol.Modern:
		if result, err := s.approveByRetry(ctx, call, &request.Params.MultiRoundTripParams, x.protocol.ClientCapabilities); result != nil || err != nil {
			return result, err
		}
	default:
		s.approveInSession(ctx, call, x.peer)
		if s.takenAway(x, call.Tool().Name) {
			return errorResult("not approved: this client lost the tool while the question was open, so nothing was sent"), nil
		}
	}
	if s.options.Trace != nil {
		ctx = s.traced(ctx, x)
	}
	if progress := startProgress(x, s.silence); progress != nil {
		defer progress.stop()
		call.Progress = progress.report
	}
	return toolResult(s.runner.Do(ctx, call), x.revision()), nil
}

// revision is the one that the request speaks, or "" when nothing says.
func (x *exchange) revision() string {
	if x.peer != nil && !x.protocol.Modern {
		if settled := x.peer.handshake.Load(); settled != nil {
			return settled.revision
		}
	}
	return cmp.Or(x.protocol.ProtocolVersion, x.header.Get(mcp.HeaderProtocolVersion))
}

// traced prefers _meta, which belongs to this call, to the headers, which may belong to a proxy.
func (s *Server) traced(ctx context.Context, x *exchange) context.Context {
	parent, state := gjson.ParseBytes(x.traceparent).Str, gjson.ParseBytes(x.tracestate).Str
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
