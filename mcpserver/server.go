// Package mcpserver serves a Runner's tools over MCP, on stdio and on streamable HTTP.
//
// mcp-go decides everything about the protocol. The code here carries messages to it, and keeps
// what is large (arguments, results, the list of tools) as bytes that it never has to decode.
package mcpserver

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/hookcard/hookcard/exec"
)

// Options configures a Server. Its zero value is ready.
type Options struct {
	Version string
	// Log defaults to silence.
	Log *slog.Logger
	// Trace, when set, is given the W3C trace context that came with a call. The call runs in its result.
	Trace func(ctx context.Context, traceparent, tracestate string) context.Context
}

// Server speaks MCP for one Runner, to any number of clients at once.
type Server struct {
	runner   *exec.Runner
	options  Options
	protocol *server.MCPServer
	listings sync.Map // *exec.View → *listing, until the next reload

	listenersMu sync.Mutex
	listeners   map[*listener]struct{}

	silence time.Duration // silentTime, which tests shorten
}

// dispatcher is the one tool that mcp-go knows. Every call is routed to it, so a reload changes
// nothing in mcp-go, and the Runner alone decides who may call what.
const dispatcher = "dispatcher"

// New returns a Server that follows the runner's reloads.
func New(runner *exec.Runner, o Options) *Server {
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	s := &Server{runner: runner, options: o, listeners: map[*listener]struct{}{}, silence: silentTime}
	s.protocol = server.NewMCPServer("hookcard", cmp.Or(o.Version, "dev"), server.WithToolCapabilities(true), server.WithHooks(s.hooks()))
	s.protocol.AddTool(mcp.Tool{Name: dispatcher}, s.callTool)
	runner.OnReload(func() {
		s.listings.Clear()
		s.announce()
	})
	return s
}

// Runner returns the Runner whose tools are served.
func (s *Server) Runner() *exec.Runner { return s.runner }

func (s *Server) hooks() *server.Hooks {
	var hooks server.Hooks
	hooks.AddAfterInitialize(func(ctx context.Context, _ any, request *mcp.InitializeRequest, result *mcp.InitializeResult) {
		result.Instructions = s.runner.Tools(inboundOf(ctx).caller).Instructions
		if p := inboundOf(ctx).peer; p != nil {
			p.handshake.Store(&handshake{result.ProtocolVersion, canAsk(&request.Params.Capabilities)})
		}
		// mcp-go would keep whatever a client says of itself, however large, for as long as its session.
		if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
			session.SetClientInfo(mcp.Implementation{})
			session.SetClientCapabilities(mcp.ClientCapabilities{})
		}
	})
	hooks.AddAfterDiscover(func(ctx context.Context, _ any, _ *mcp.DiscoverRequest, result *mcp.DiscoverResult) {
		result.Instructions = s.runner.Tools(inboundOf(ctx).caller).Instructions
	})
	hooks.AddOnRegisterSession(func(ctx context.Context, session server.ClientSession) {
		p := inboundOf(ctx).peer
		s.listen(p.alive, p, session, nil)
	})
	hooks.AddBeforeSubscriptionsListen(func(ctx context.Context, id any, request *mcp.SubscriptionsListenRequest) {
		if request.Params.Notifications.ToolsListChanged {
			s.listen(ctx, inboundOf(ctx).peer, server.ClientSessionFromContext(ctx), id)
		}
	})
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcp.ListToolsRequest, result *mcp.ListToolsResult) {
		req := inboundOf(ctx)
		req.listing = s.listingFor(req.caller)
		result.Tools = []mcp.Tool{}
	})
	hooks.AddBeforeCallTool(func(ctx context.Context, _ any, request *mcp.CallToolRequest) {
		inboundOf(ctx).tool = request.Params.Name
		request.Params.Name = dispatcher
	})
	return &hooks
}

// inbound is one message on its way through mcp-go: what the transport knows and the hooks need,
// and what they leave for the answer.
type inbound struct {
	message
	caller *exec.Caller
	peer   *peer         // nil for an HTTP request outside any session
	header http.Header   // nil on stdio
	review exec.Reviewer // nil where access cannot be taken away
	// direct is set while an HTTP call is tried without mcp-go's transport.
	direct bool
	outlet outlet // nil when the client cannot take messages ahead of the answer
	// callContext is nil when mcp-go's transport carries the call.
	callContext context.Context

	// These are left by mcp-go's hooks.
	tool     string
	protocol *server.RequestProtocolInfo
	listing  *listing
}

type inboundKey struct{}

func (req *inbound) into(ctx context.Context) context.Context {
	return context.WithValue(ctx, inboundKey{}, req)
}

func inboundOf(ctx context.Context) *inbound {
	req, _ := ctx.Value(inboundKey{}).(*inbound)
	return req
}
