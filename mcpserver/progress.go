package mcpserver

import (
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
)

// silentTime is how long a call may say nothing. Clients give up after a silent minute.
const silentTime = 5 * time.Second

// outlet carries messages to a client ahead of a call's answer.
type outlet interface {
	// sendAhead writes one message. A nil one only shows that the call is alive.
	sendAhead(message []byte)
}

// progress keeps a client waiting for a long call: by notifications if it asked for them, and else by keep-alives.
type progress struct {
	outlet outlet
	token  jsontext.Value // nil when the client asked for none

	mu      sync.Mutex
	timer   *time.Timer
	reports float64
	message string
	stopped bool
}

// startProgress returns nil when there is nothing to send, which is so on stdio without a token.
func startProgress(req *inbound, silence time.Duration) *progress {
	if req.outlet == nil || req.progressToken == nil && req.header == nil {
		return nil
	}
	p := &progress{outlet: req.outlet, token: req.progressToken}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(silence, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.send()
		if !p.stopped {
			p.timer.Reset(silence)
		}
	})
	return p
}

// report tells a client that asked for progress what the call is doing now.
func (p *progress) report(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.message = message
	if p.token != nil {
		p.send()
	}
}

func (p *progress) send() {
	if p.stopped {
		return
	}
	if p.token == nil {
		p.outlet.sendAhead(nil)
		return
	}
	p.reports++
	notification := mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION}
	notification.Method = string(mcp.MethodNotificationProgress)
	notification.Params.AdditionalFields = map[string]any{"progressToken": p.token, "progress": p.reports}
	if p.message != "" {
		notification.Params.AdditionalFields["message"] = p.message
	}
	p.outlet.sendAhead(marshal(notification))
}

// stop returns once nothing more will be sent, so that no notification follows the answer.
func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	p.timer.Stop()
}
