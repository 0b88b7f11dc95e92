package e2e

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const handshakeRevision, sessionlessRevision = "2025-11-25", "2026-07-28"

// A visit is what a client saw as it listed, called, was asked for approval and met a new card. client.ts makes the same one.
type visit struct {
	Revision                          string
	Tools, ToolsAfterReload           []string
	Questions                         []string
	Order, Mistake, Refused, Approved result
}

type result struct {
	Text    string
	IsError bool
}

func TestOfficialClients(t *testing.T) {
	for _, client := range []struct {
		name, revision string
		visit          func(t *testing.T, s *shop, revision, url string) visit
	}{
		{"go", handshakeRevision, visitInGo},
		{"go", sessionlessRevision, visitInGo},
		{"typescript-1", handshakeRevision, visitInTypeScript("1")},
		{"typescript-2", handshakeRevision, visitInTypeScript("2")},
		{"typescript-2", sessionlessRevision, visitInTypeScript("2")},
	} {
		for _, transport := range []string{"stdio", "http"} {
			t.Run(client.name+"/"+client.revision+"/"+transport, func(t *testing.T) {
				t.Parallel()
				s, url := newShop(t), ""
				if transport == "http" {
					url = serveHTTP(t, s.args()...)
				}
				client.visit(t, s, client.revision, url).check(t, client.revision)
				s.expectRequests(t, "GET /orders/A%2F1%20%C3%A9", `POST /refunds {"amount":2.5}`)
			})
		}
	}
}

func (v visit) check(t *testing.T, revision string) {
	t.Helper()
	for what, holds := range map[string]bool{
		"speak " + revision:           v.Revision == revision,
		"list the card's tools":       slices.Equal(v.Tools, []string{"check_order", "refund"}),
		"get the API's reply":         v.Order == result{Text: "done: GET"},
		"be told what is missing":     v.Mistake.IsError && strings.Contains(v.Mistake.Text, "order_id"),
		"be shown each request":       len(v.Questions) == 2 && strings.Contains(v.Questions[0], "99.5") && strings.Contains(v.Questions[1], "/refunds"),
		"be refused after a no":       v.Refused.IsError && strings.HasPrefix(v.Refused.Text, "Error: not approved"),
		"get the reply after a yes":   v.Approved == result{Text: "done: POST"},
		"list the added card's tools": slices.Equal(v.ToolsAfterReload, []string{"check_order", "count_stock", "refund"}),
	} {
		if !holds {
			t.Errorf("the client should %s, but saw %+v", what, v)
		}
	}
}

func visitInTypeScript(major string) func(*testing.T, *shop, string, string) visit {
	return func(t *testing.T, s *shop, revision, url string) (v visit) {
		server := []string{url}
		if url == "" {
			server = append([]string{binary(t), "serve"}, s.args()...)
		}
		decode(t, run(t, node(t, append([]string{"client.ts", major, revision, s.cards}, server...)...)), &v)
		return v
	}
}

func visitInGo(t *testing.T, s *shop, revision, url string) (v visit) {
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: url}
	if url == "" {
		transport = &mcp.CommandTransport{Command: hookcard(t, append([]string{"serve"}, s.args()...)...)}
	}
	questions, changed := make(chan string, 8), make(chan struct{}, 8)
	session := connect(t, transport, revision, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
		ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			questions <- r.Params.Message
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"approve": len(questions) > 1}}, nil
		},
	})

	v.Revision = session.InitializeResult().ProtocolVersion
	v.Tools = toolNames(t, session)
	v.Order = callTool(t, session, "check_order", `{"order_id":"A/1 é"}`)
	v.Mistake = callTool(t, session, "check_order", `{}`)
	v.Refused = callTool(t, session, "refund", `{"amount":99.5}`)
	v.Approved = callTool(t, session, "refund", `{"amount":2.5}`)
	for len(questions) > 0 {
		v.Questions = append(v.Questions, <-questions)
	}
	s.addCard(t, "stock.yaml")
	select {
	case <-changed:
	case <-time.After(patience):
		t.Fatal("no tools/list_changed")
	}
	v.ToolsAfterReload = toolNames(t, session)
	return v
}

func connect(t *testing.T, transport mcp.Transport, revision string, options *mcp.ClientOptions) *mcp.ClientSession {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, options)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

func toolNames(t *testing.T, session *mcp.ClientSession) []string {
	t.Helper()
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	return names
}

func callTool(t *testing.T, session *mcp.ClientSession, name, arguments string) result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	reply, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Fatal(err)
	}
	text, ok := reply.Content[0].(*mcp.TextContent)
	if !ok || len(reply.Content) != 1 {
		t.Fatalf("%s gave %v, want one text", name, reply.Content)
	}
	return result{text.Text, reply.IsError}
}
