package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// listener is a session or a subscription that is told when its own list of tools changes.
type listener struct {
	peer         *peer
	session      server.ClientSession
	subscription any    // the id of its subscriptions/listen request; nil on older revisions
	digest       uint64 // of the list that it knows
}

// listen keeps a listener until ctx ends.
func (s *Server) listen(ctx context.Context, p *peer, session server.ClientSession, subscription any) {
	l := &listener{peer: p, session: session, subscription: subscription}
	s.listenersMu.Lock()
	defer s.listenersMu.Unlock()
	s.review(l)
	s.listeners[l] = struct{}{}
	context.AfterFunc(ctx, func() {
		s.listenersMu.Lock()
		defer s.listenersMu.Unlock()
		delete(s.listeners, l)
	})
}

// announce follows a change to the cards or to the clients.
func (s *Server) announce() {
	s.listenersMu.Lock()
	defer s.listenersMu.Unlock()
	for l := range s.listeners {
		if s.review(l) {
			l.notify()
		}
	}
}

// review reports whether the listener's list has changed. It ends a peer that is no longer let in.
func (s *Server) review(l *listener) (changed bool) {
	caller, admitted := l.peer.caller()
	if !admitted {
		l.peer.end()
		return false
	}
	known := l.digest
	l.digest = s.listingFor(caller).digest
	return l.digest != known
}

func (l *listener) notify() {
	notification := mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION}
	notification.Method = mcp.MethodNotificationToolsListChanged
	if l.subscription != nil {
		notification.Params.Meta = map[string]any{mcp.MetaKeySubscriptionID: l.subscription}
	}
	// One that is still waiting says the same, so a client that reads none collects no more.
	if queue := l.session.NotificationChannel(); len(queue) == 0 || l.subscription != nil {
		select {
		case queue <- notification:
		default:
		}
	}
}
