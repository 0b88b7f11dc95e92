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

// errLongWay sends a call that took a short cut, and has done nothing yet, through the whole of mcp-go.
var errLongWay = errors.New("the call cannot take a short cut")

func (s *Server) callTool(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	x := exchangeOf(ctx)
	x.protocol = server.RequestProtocolInfoFromContext(ctx)
	return s.call(ctx, x, &request.Params.MultiRoundTripParams)
}

// call runs every tools/call; answers is nil for one that follows a precedent.
// It returns an error only when nothing has been sent.
func (s *Server) call(ctx context.Context, x *exchange, answers *mcp.MultiRoundTripParams) (result *mcp.CallToolResult, err error) {
	defer func() {
		if value := recover(); value != nil {
			s.logPanic(value)
			result, err = errorResult("internal error in hookcard; the request may have been carried out"), nil
		}
	}()
	if x.direct && !x.headersAgree() {
		return nil, errLongWay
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
	case !call.NeedsApproval():
	case x.direct || answers == nil:
		return nil, errLongWay
	case x.protocol.Modern:
		if result, err := s.approveByRetry(ctx, call, answers, x.protocol.ClientCapabilities); result != nil || err != nil {
			return result, err
		}
	default:
		s.approveInSession(ctx, call, x.peer)
		if s.takenAway(x, name) {
			return errorResult("not approved: this client lost the tool while the question was open, so nothing was sent"), nil
		}
	}
	if s.options.Trace != nil {
		ctx = s.traced(ctx, x)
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
