//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
)

const protocolVersion = "2025-06-18"

// client speaks MCP's JSON-RPC. A transport sets send and passes what arrives to receive.
type client struct {
	send    func(ctx context.Context, message []byte) error
	lastID  atomic.Int64
	pending sync.Map // request id, as JSON text -> chan *reply
}

// reply is a message from the server: the fields the driver reads, and all its bytes.
type reply struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Error  *struct{}       `json:"error"`
	Result *struct {
		IsError    bool       `json:"isError"`
		Tools      []struct{} `json:"tools"`
		NextCursor string     `json:"nextCursor"`
	} `json:"result"`
	raw []byte
}

// receive hands a response to the request that waits for it and drops anything else.
func (c *client) receive(message []byte) {
	r := &reply{raw: message}
	if json.Unmarshal(message, r) != nil || r.Method != "" {
		return
	}
	pending, _ := c.pending.LoadAndDelete(string(r.ID))
	if waiter, ok := pending.(chan *reply); ok {
		waiter <- r
	}
}

// request sends one request and waits for its response. An error response is an error.
func (c *client) request(ctx context.Context, method, params string) (*reply, error) {
	id := strconv.FormatInt(c.lastID.Add(1), 10)
	waiter := make(chan *reply, 1)
	c.pending.Store(id, waiter)
	defer c.pending.Delete(id)

	message := `{"jsonrpc":"2.0","id":` + id + `,"method":"` + method + `","params":` + params + "}\n"
	if err := c.send(ctx, []byte(message)); err != nil {
		return nil, errors.Join(err, context.Cause(ctx))
	}
	select {
	case r := <-waiter:
		if r.Error != nil || r.Result == nil || r.Result.IsError {
			return r, fmt.Errorf("%s failed: %.300s", method, r.raw)
		}
		return r, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("%s: %w", method, context.Cause(ctx))
	}
}

func (c *client) initialize(ctx context.Context) error {
	params := `{"protocolVersion":"` + protocolVersion + `","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`
	if _, err := c.request(ctx, "initialize", params); err != nil {
		return err
	}
	return c.send(ctx, []byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"))
}

// countTools lists the tools, through every page.
func (c *client) countTools(ctx context.Context) (int, error) {
	count := 0
	params := "{}"
	for {
		r, err := c.request(ctx, "tools/list", params)
		if err != nil {
			return 0, err
		}
		count += len(r.Result.Tools)
		if r.Result.NextCursor == "" {
			return count, nil
		}
		params = fmt.Sprintf(`{"cursor":%q}`, r.Result.NextCursor)
	}
}
