package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/hookcard/hookcard/exec"
)

const (
	approvalKey    = "approval"
	approvalSchema = `{"type":"object","properties":{"approve":{"type":"boolean","title":"Approve","description":"Send this request"}},"required":["approve"]}`
	// approvalWait is as long as the Runner keeps a question.
	approvalWait = 5 * time.Minute
)

// canAsk reports whether a client can show a form. One that names no mode of elicitation means forms.
func canAsk(capabilities *mcp.ClientCapabilities) bool {
	elicitation := capabilities.Elicitation
	return elicitation != nil && (elicitation.Form != nil || elicitation.URL == nil)
}

// approveByRetry asks as 2026-07-28 does: the question is the call's result, and the answer comes
// with a second call. It returns neither result nor error when the Runner can now decide.
func (s *Server) approveByRetry(ctx context.Context, call *exec.Call, params *mcp.MultiRoundTripParams, capabilities *mcp.ClientCapabilities) (*mcp.CallToolResult, error) {
	if !canAsk(capabilities) {
		return nil, server.NewHandlerError(protocolError{
			Code:    mcp.MISSING_REQUIRED_CLIENT_CAPABILITY,
			Message: "Error: approval required, and this client cannot ask for it; nothing was sent",
			Data:    json.RawMessage(`{"requiredCapabilities":{"elicitation":{"form":{}}}}`),
		})
	}
	if params.RequestState != "" || len(params.InputResponses) > 0 {
		state, _, _ := strings.Cut(params.RequestState, ".")
		if params.RequestState != "" && params.RequestState != withChecksum(state) {
			return nil, server.NewHandlerError(protocolError{
				Code:    mcp.INVALID_PARAMS,
				Message: "Error: not approved: requestState is not as this server gave it, so nothing was sent",
			})
		}
		s.runner.Answer(ctx, call, state, isYes(server.ElicitationResponse(params.InputResponses, approvalKey)))
		return nil, nil
	}
	state, question, ok := s.runner.Ask(ctx, call)
	if !ok {
		return nil, nil
	}
	return server.NewInputRequestBuilder(withChecksum(state)).Elicit(approvalKey, form(question)).ToolResult(), nil
}

// withChecksum guards nothing, as the Runner knows its states. It tells a damaged state, which MCP
// makes a protocol error, from one that is used or expired, which the model should read about.
func withChecksum(state string) string {
	return fmt.Sprintf("%s.%08x", state, crc32.ChecksumIEEE([]byte(state)))
}

// approveInSession asks as older revisions do, by a request of our own while the call waits.
// It does not leave that to mcp-go, which would wait for ever, and for a client that cannot answer.
func (s *Server) approveInSession(ctx context.Context, call *exec.Call, p *peer) {
	if p == nil {
		return
	}
	if settled := p.handshake.Load(); settled == nil || !settled.canAsk {
		return
	}
	state, question, ok := s.runner.Ask(ctx, call)
	if !ok {
		return
	}
	waiting, stop := context.WithTimeout(ctx, approvalWait)
	defer stop()
	defer context.AfterFunc(p.reachable, stop)()
	answer, err := s.protocol.RequestElicitation(waiting, mcp.ElicitationRequest{Params: form(question)})
	s.runner.Answer(ctx, call, state, err == nil && isYes(answer))
}

func form(question string) mcp.ElicitationParams {
	return mcp.ElicitationParams{Message: question, RequestedSchema: json.RawMessage(approvalSchema)}
}

func isYes(answer *mcp.ElicitationResult) bool {
	if answer == nil || answer.Action != mcp.ElicitationResponseActionAccept {
		return false
	}
	content, _ := answer.Content.(map[string]any)
	return content["approve"] == true
}
