package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
)

// stdioSession is how mcp-go reaches the client on stdio.
type stdioSession struct {
	out           *lineWriter
	notifications chan mcp.JSONRPCNotification
	lastQuestion  atomic.Int64
	questions     sync.Map // a request's id → chan *mcp.ElicitationResult
}

func newStdioSession(out *lineWriter) *stdioSession {
	return &stdioSession{out: out, notifications: make(chan mcp.JSONRPCNotification, 8)}
}

// SessionID is empty, as the peer keeps the requests in flight.
func (s *stdioSession) SessionID() string { return "" }
func (s *stdioSession) Initialize()       {}
func (s *stdioSession) Initialized() bool { return true }

func (s *stdioSession) NotificationChannel() chan<- mcp.JSONRPCNotification { return s.notifications }

// forward writes notifications until done is closed and none is waiting.
func (s *stdioSession) forward(done <-chan struct{}) {
	for {
		select {
		case notification := <-s.notifications:
			s.out.write(marshal(notification))
		case <-done:
			if len(s.notifications) == 0 {
				return
			}
		}
	}
}

// RequestElicitation implements server.SessionWithElicitation.
func (s *stdioSession) RequestElicitation(ctx context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	id, answer := s.lastQuestion.Add(1), make(chan *mcp.ElicitationResult, 1)
	key := strconv.FormatInt(id, 10)
	s.questions.Store(key, answer)
	defer s.questions.Delete(key)
	s.out.write(marshal(mcp.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION,
		ID:      mcp.NewRequestId(id),
		Request: mcp.Request{Method: string(mcp.MethodElicitationCreate)},
		Params:  request.Params,
	}))
	select {
	case result := <-answer:
		if result == nil {
			return nil, errors.New("the client gave no answer")
		}
		return result, nil
	case <-ctx.Done():
		withdrawal := mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION}
		withdrawal.Method = string(mcp.MethodNotificationCancelled)
		withdrawal.Params.AdditionalFields = map[string]any{"requestId": id}
		s.out.write(marshal(withdrawal))
		return nil, ctx.Err()
	}
}

// receive passes a response to the question that waits for it, and reports whether it was a response.
func (s *stdioSession) receive(message []byte) bool {
	var response struct{ ID, Result, Error json.RawMessage }
	if json.Unmarshal(message, &response) != nil || response.Result == nil && response.Error == nil {
		return false
	}
	waiting, _ := s.questions.LoadAndDelete(string(response.ID))
	if answer, ok := waiting.(chan *mcp.ElicitationResult); ok {
		var result *mcp.ElicitationResult
		if response.Error != nil || json.Unmarshal(response.Result, &result) != nil {
			result = nil
		}
		answer <- result
	}
	return true
}
