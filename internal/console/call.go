package console

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/wire"
)

// maxShownBytes is how much of a reply's body the page gets.
const maxShownBytes = 64 << 10

type callRequest struct {
	Tool      string  `json:"tool"`
	Arguments string  `json:"arguments"` // JSON as it was typed, for the Runner to judge
	Mock      *string `json:"mock"`      // nil is live, and "" the first that matches
	// Confirmed is the digest of the request that the person said yes to.
	Confirmed string `json:"confirmed"`
}

type preview struct {
	Request string `json:"request"`
	Curl    string `json:"curl"`
	Failure string `json:"failure"`
}

func (c *Console) preview(_ context.Context, in callRequest) (preview, error) {
	req, failure, err := c.options.Runner.PrepareDry(nil, in.Tool, []byte(in.Arguments))
	var shown preview
	if failure != nil {
		shown.Failure = failure.Detail
	}
	if req != nil {
		shown.Request, shown.Curl = request.Show(req), curlCommand(req)
	}
	return shown, err
}

// outcome holds a question to confirm, or else the result and any reply.
type outcome struct {
	Question *question `json:"question"`
	Reply    *reply    `json:"reply"`
	Result   string    `json:"result"`
	IsError  bool      `json:"isError"`
	Detail   string    `json:"detail"` // what errorHandling: hide kept from the model
}

type question struct {
	Request string `json:"request"`
	Digest  string `json:"digest"`
}

type reply struct {
	Status       int         `json:"status"` // 0 when none came
	StatusText   string      `json:"statusText"`
	Milliseconds float64     `json:"ms"`
	Attempts     int         `json:"attempts"`
	Headers      http.Header `json:"headers"`
	Body         string      `json:"body"`
	Bytes        int         `json:"bytes"`
	Cut          bool        `json:"cut"`
	Binary       bool        `json:"binary"`
	TooLarge     bool        `json:"tooLarge"`
}

func (c *Console) call(ctx context.Context, in callRequest) (outcome, error) {
	call, err := c.prepare(in)
	if err != nil {
		return outcome{}, err
	}
	if in.Mock == nil && call.Failure() == nil && (!call.Tool().ReadOnly || call.NeedsApproval()) {
		req := call.Preview()
		if digest := hex.EncodeToString(request.Digest(req)); digest != in.Confirmed {
			return outcome{Question: &question{Request: request.Show(req), Digest: digest}}, nil
		}
	}
	call.Approve()
	if !call.Tool().ReadOnly {
		ctx = context.WithoutCancel(ctx) // a write that the page no longer waits for still gets its outcome into the history
	}
	var out outcome
	call.Inspect = func(exchange exec.Exchange) { out.Reply = replyOf(exchange, c.catalog().redactor) }
	result := c.options.Runner.Do(ctx, call)
	out.Result, out.IsError, out.Detail = string(result.Text), result.IsError, string(result.Detail)
	if media := result.Media; media != nil {
		out.Result = fmt.Sprintf("[%s, %d bytes, as an attachment]", media.Type, len(media.Data))
	}
	return out, nil
}

func (c *Console) prepare(in callRequest) (*exec.Call, error) {
	if in.Mock != nil {
		return c.options.Runner.PrepareMock(nil, in.Tool, []byte(in.Arguments), *in.Mock)
	}
	return c.options.Runner.Prepare(nil, in.Tool, []byte(in.Arguments))
}

func replyOf(exchange exec.Exchange, redactor *wire.Redactor) *reply {
	body := redactor.Redact(exchange.Body) // before the cut, which could leave half of a credential
	shown := &reply{
		Status: exchange.Status, StatusText: http.StatusText(exchange.Status), Attempts: exchange.Attempts, Headers: exchange.Header,
		Milliseconds: float64(exchange.Duration.Microseconds()) / 1000,
		Bytes:        len(body), Cut: len(body) > maxShownBytes, TooLarge: exchange.TooLarge, Binary: !isText(body),
	}
	if !shown.Binary {
		shown.Body = strings.ToValidUTF8(string(body[:min(len(body), maxShownBytes)]), "")
	}
	return shown
}

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

// curlCommand writes a masked request for a POSIX shell.
func curlCommand(req *wire.Request) string {
	first := []string{"curl"}
	if req.Method != http.MethodGet || len(req.Body) > 0 {
		first = append(first, "-X", req.Method)
	}
	address := req.URL.String()
	if strings.ContainsAny(address, "[]{}") {
		first = append(first, "--globoff")
	}
	lines := []string{shellCommand(append(first, address)...)}
	for _, name := range slices.Sorted(maps.Keys(req.Header)) {
		for _, value := range req.Header[name] {
			header := name + ": " + value
			if value == "" {
				header = name + ";" // curl's way to send an empty one
			}
			lines = append(lines, shellCommand("-H", header))
		}
	}
	if len(req.Body) > 0 {
		lines = append(lines, shellCommand("--data-raw", string(req.Body)))
	}
	return strings.Join(lines, " \\\n  ")
}

func shellCommand(words ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:,"
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.Trim(word, plain) != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
