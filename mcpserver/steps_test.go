package mcpserver

import (
	"strings"
	"testing"

	"github.com/hookcard/hookcard/exec"
)

const stepRoutes = routes + `
    - {name: slow_write, listed: false, method: POST, path: /wait}
    - name: close_order
      description: Refunds an order, and tells the customer.
      parameters: [{name: amount, type: number}, {name: at, schema: {format: date-time}, required: false}]
      steps:
        - {call: refund}
        - {call: echo, with: "{value: .at}"}
    - {name: two_writes, description: Writes twice., steps: [{call: slow_write}, {call: echo, with: "{value: 1}"}]}
`

func TestStepsAreApprovedOnceBeforeTheFirst(t *testing.T) {
	t.Parallel()
	onEveryPath(t, setup{search: true}, stepRoutes, func(t *testing.T, f *fixture, connect func(string) *client) {
		const arguments = `{"amount":125,"at":"now+2h"}`
		has(t, connect("{}").call("close_order", arguments).text(), "Error: approval required")
		c := connect(asks)
		for _, call := range []string{callOf("close_order", arguments), callOf(exec.CallToolName, `{"name":"close_order","arguments":`+arguments+`}`)} {
			_, result := c.callAndAnswer(call, `{"action":"decline"}`)
			has(t, result.text(), "Error: not approved")
			same(t, f.requests.Load(), 0)

			question, result := c.callAndAnswer(call, yes)
			same(t, f.requests.Swap(0), 2)
			sentTime := result.text()[len(`{"value":"`) : len(result.text())-len(`"}`)]
			has(t, question, "1. refund: POST /echo", "2. echo: POST /echo", "125", sentTime)
			lacks(t, sentTime, "now")
		}
	})
}

func TestAnApprovalOfStepsHoldsOnlyForThoseThatWereShown(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, stepRoutes)
	c := f.stdio().begin(modern, asks)
	const arguments = `{"amount":5,"at":"now"}`
	ask := func() string { return c.call("close_order", arguments).Result.RequestState }
	answer := func(arguments, state string) string {
		return c.request("tools/call", callOf("close_order", arguments)+answering(state, yes)).text()
	}
	has(t, answer(`{"amount":500,"at":"now"}`, ask()), "Error: not approved")
	state := ask()
	f.reload(strings.Replace(stepRoutes, "{value: .at}", "{value: 2}", 1))
	has(t, answer(arguments, state), "Error: not approved")
	same(t, f.requests.Load(), 0)
}

func TestACancelBetweenTwoWritesStopsTheSecond(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{legacy, modern} {
		f := newFixture(t, setup{}, stepRoutes)
		c := f.stdio()
		c.begin(revision, "{}")
		c.send(c.message("tools/call", callOf("two_writes", "{}")))
		await(t, f.arrived)
		c.send(cancellation(c.lastID))
		c.request("tools/list", "") // its answer shows that the cancel has been read
		f.release()
		c.in.Close()
		same(t, await(t, c.done), nil)
		same(t, len(f.aborted), 0)
		same(t, f.requests.Load(), 1)
	}
}
