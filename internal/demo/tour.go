package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/hookcard/hookcard/examples"
)

const addedRoute = `
    - name: Who Am I
      description: Shows who the shop takes the caller for.
      whenToUse: A call was refused.
      path: /whoami
`

// Tour connects an MCP client to a server of the sample card, and prints each step that it takes.
func (s *Sample) Tour(ctx context.Context, out io.Writer, serve func(in io.Reader, out io.Writer) error) error {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { serverOut.CloseWithError(serve(serverIn, serverOut)) }()

	t := tour{out: out, client: client.NewClient(transport.NewIO(clientIn, clientOut, nil)), changed: make(chan struct{}, 1)}
	defer t.client.Close()
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	steps := []struct {
		title string
		take  func() error
	}{
		{"An MCP client connects, and lists the tools that examples/shop.yaml makes", func() error { return errors.Join(t.connect(ctx), t.list(ctx)) }},
		{"It calls one, and the request reaches the shop's API", func() error { return t.call(ctx, "check_order", `{"order_id": "PED-10492"}`) }},
		{"It counts 126 orders over 7 pages in one turn, and reads only the answer", func() error {
			return t.call(ctx, "jq_query", `{"program": "call_all(\"list_orders\") | group_by(.status) | map({status: .[0].status, orders: length})"}`)
		}},
		{"Wrong arguments send nothing, and the model is told all that it must fix", func() error {
			return t.call(ctx, "open_ticket", `{"order_id": "PED-10492", "priority": "asap"}`)
		}},
		{"Corrected, the write goes out once", func() error {
			return t.call(ctx, "open_ticket", `{"order_id": "PED-10492", "reason": "The box arrived crushed"}`)
		}},
		{"A route is added to the card, and the client hears of it", func() error {
			return errors.Join(s.writeCard(slices.Concat(examples.Shop, []byte(addedRoute))), t.awaitChange(ctx), t.list(ctx))
		}},
		{"That route echoes the API token, which never reaches the model", func() error { return t.call(ctx, "who_am_i", `{}`) }},
	}
	for i, step := range steps {
		fmt.Fprintf(out, "%d. %s\n", i+1, step.title)
		if err := step.take(); err != nil {
			return err
		}
		fmt.Fprintln(out)
	}
	_, err := fmt.Fprintln(out, `Next: "hookcard console --demo" opens this card in a browser, and "hookcard init" starts your own.`)
	return err
}

type tour struct {
	out     io.Writer
	client  *client.Client
	changed chan struct{}
}

func (t tour) connect(ctx context.Context) error {
	t.client.OnNotification(func(notification mcp.JSONRPCNotification) {
		if notification.Method == mcp.MethodNotificationToolsListChanged {
			select {
			case t.changed <- struct{}{}:
			default:
			}
		}
	})
	if err := t.client.Start(ctx); err != nil {
		return err
	}
	_, err := t.client.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
		ProtocolVersion: mcp.ProtocolVersion20251125, ClientInfo: mcp.Implementation{Name: "hookcard demo", Version: "1"},
	}})
	return err
}

func (t tour) list(ctx context.Context) error {
	listed, err := t.client.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return err
	}
	for _, tool := range listed.Tools {
		summary := tool.Description
		if end := strings.IndexAny(summary, "\n:"); end >= 0 {
			summary = summary[:end]
		}
		fmt.Fprintf(t.out, "   %-16s %s\n", tool.Name, summary)
	}
	return nil
}

func (t tour) call(ctx context.Context, tool, arguments string) error {
	fmt.Fprintf(t.out, "   > %s %s\n", tool, arguments)
	result, err := t.client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}})
	if err != nil {
		return err
	}
	for _, content := range result.Content {
		fmt.Fprintf(t.out, "   %s\n", strings.ReplaceAll(mcp.GetTextFromContent(content), "\n", "\n   "))
	}
	return nil
}

func (t tour) awaitChange(ctx context.Context) error {
	saved := time.Now()
	select {
	case <-t.changed:
		fmt.Fprintf(t.out, "   < %s, %d ms after the save\n", mcp.MethodNotificationToolsListChanged, time.Since(saved).Milliseconds())
		return nil
	case <-ctx.Done():
		return fmt.Errorf("the reload was not announced: %w", ctx.Err())
	}
}
