package mcpserver

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/hookcard/hookcard/exec"
)

// callAndAnswer makes a call, answers its question in the form of the client's revision, and returns both.
func (c *client) callAndAnswer(call, answer string) (question string, result received) {
	c.t.Helper()
	asked := c.request("tools/call", call)
	if c.revision == modern {
		same(c.t, asked.Result.ResultType, "input_required")
		return asked.raw, c.request("tools/call", call+answering(asked.Result.RequestState, answer))
	}
	same(c.t, asked.Method, "elicitation/create")
	c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, asked.ID, answer))
	return asked.raw, c.next()
}

func answering(state, answer string) string {
	return fmt.Sprintf(`,"requestState":%q,"inputResponses":{%q:%s}`, state, approvalKey, answer)
}

func TestOnlyAYesSends(t *testing.T) {
	t.Parallel()
	onEveryPath(t, setup{search: true}, routes, func(t *testing.T, f *fixture, connect func(string) *client) {
		c := connect(asks)
		for _, call := range []string{callOf("refund", `{"amount":125}`), callOf(exec.CallToolName, `{"name":"refund","arguments":{"amount":125}}`)} {
			f.requests.Store(0)
			for _, no := range []string{
				`{"action":"decline","content":{"approve":true}}`, `{"action":"cancel"}`, `{"action":"accept"}`,
				`{"action":"accept","content":{"approve":false}}`, `{"action":"accept","content":{"approve":"true"}}`,
			} {
				_, result := c.callAndAnswer(call, no)
				has(t, result.text(), "Error: not approved")
			}
			same(t, f.requests.Load(), 0)
			question, result := c.callAndAnswer(call, yes)
			has(t, question, "POST", "/echo", "125", `"required":["approve"]`)
			same(t, result.text(), `{"amount":125}`)
			same(t, f.requests.Load(), 1)
		}
	})
}

func TestAClientThatCannotAskSendsNothing(t *testing.T) {
	t.Parallel()
	onEveryPath(t, setup{}, routes, func(t *testing.T, f *fixture, connect func(string) *client) {
		for _, capabilities := range []string{"{}", `{"elicitation":{"url":{}}}`} {
			c := connect(capabilities)
			answer := c.request("tools/call", callOf("refund", `{"amount":5}`)+answering("made-up", yes))
			has(t, answer.text(), "Error: approval required")
			same(t, answer.Error.Code == mcp.MISSING_REQUIRED_CLIENT_CAPABILITY, c.revision == modern)
			has(t, c.call("refund", `{}`).text(), "amount") // a mistake is told first
		}
		same(t, f.requests.Load(), 0)
	})
}

func TestAnInventedAlteredOrReplayedApprovalSendsNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
	c := f.stdio().begin(modern, asks)
	ask := func() string { return c.call("refund", `{"amount":5}`).Result.RequestState }
	retry := func(arguments, state string) string {
		return c.request("tools/call", callOf("refund", arguments)+answering(state, yes)).text()
	}
	has(t, retry(`{"amount":5}`, ""), "Error: not approved")
	has(t, retry(`{"amount":5}`, ask()+"x"), "Error: not approved", `"code":-32602`)
	has(t, retry(`{"amount":5}`, withChecksum("made-up")), "Error: not approved")
	has(t, retry(`{"amount":500}`, ask()), "Error: not approved")
	state := ask()
	same(t, retry(`{"amount":5}`, state), `{"amount":5}`)
	has(t, retry(`{"amount":5}`, state), "Error: not approved")
	same(t, f.requests.Load(), 1)
}

func TestWithoutASessionAnOlderRevisionFailsClosed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
	c := f.serve(HTTPOptions{Stateless: true}).client().begin(legacy, asks)
	has(t, c.call("refund", `{"amount":5}`).text(), "Error: approval required")
	same(t, f.requests.Load(), 0)
}

func TestAQuestionThatCannotBeAnsweredEnds(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
	ask := func(c *client) received {
		question := c.call("refund", `{"amount":5}`)
		same(t, question.Method, "elicitation/create")
		return question
	}

	pipe := f.stdio()
	pipe.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":-1,"message":"no"}}`, ask(pipe.begin(legacy, asks)).ID))
	has(t, pipe.next().text(), "Error: not approved")
	ask(pipe.client)
	pipe.in.Close()
	same(t, pipe.next().Method, "notifications/cancelled")
	has(t, pipe.next().text(), "Error: not approved")

	s := f.serve(HTTPOptions{})
	leaving, staying := s.client().begin(legacy, asks), s.client().begin(legacy, asks)
	ask(leaving.client)
	ask(staying.client)
	same(t, leaving.do(http.MethodDelete, "", nil), http.StatusOK)
	has(t, leaving.next().text(), "Error: not approved")
	s.stop()
	has(t, staying.next().text(), "Error: not approved")
	same(t, f.requests.Load(), 0)
}
