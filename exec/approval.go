package exec

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"strings"
	"time"

	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	approvalLife = 5 * time.Minute
	// maxQuestionBytes keeps a question within what a client can show.
	maxQuestionBytes = 20_000
)

// NeedsApproval reports whether a person must still say yes.
func (c *Call) NeedsApproval() bool { return c.tool.NeedsApproval && !c.approved && c.failure == nil }

// Approve records the yes of someone at a terminal or the console. A remote client's goes through [Runner.Answer].
func (c *Call) Approve() { c.approved = true }

// Question asks for approval of the call, and shows its request.
func (c *Call) Question() string {
	preview := c.Preview()
	if len(request.Show(preview)) > maxQuestionBytes {
		preview = c.preview(c.bound.Abridged())
	}
	preview.Header.Del("User-Agent")
	preview.Header.Del("Accept")
	shown := request.Show(preview)
	if hidden := len(shown) - maxQuestionBytes; hidden > 0 {
		shown = fmt.Sprintf("%s\n[%d more bytes are sent that are not shown here]\n", shown[:maxQuestionBytes], hidden)
	}
	return strings.ToValidUTF8(fmt.Sprintf("Allow %s to send this request?\n\n%s", c.tool.Name, shown), "\uFFFD")
}

// Ask opens an approval. state must come back with the answer. When ok is false, Do says why.
func (r *Runner) Ask(ctx context.Context, call *Call) (state, question string, ok bool) {
	state = rand.Text()
	if err := r.options.Store.Put(ctx, call.caller.ID, approvalKey(call, state), request.Digest(&call.request), approvalLife); err != nil {
		call.failure = unavailable("approval cannot be asked for, so nothing was sent", err)
		return "", "", false
	}
	return state, call.Question(), true
}

// Answer closes an approval. It holds only for the caller, tool and request that it was asked for, and only once.
func (r *Runner) Answer(ctx context.Context, call *Call, state string, yes bool) {
	if !call.NeedsApproval() {
		return
	}
	asked, err := r.options.Store.Take(ctx, approvalKey(call, state))
	switch {
	case !yes:
		call.failure = wire.Failf(wire.NotApproved, "the person did not say yes, so nothing was sent")
	case err != nil:
		call.failure = unavailable("the approval cannot be checked, so nothing was sent", err)
	case subtle.ConstantTimeCompare(asked, request.Digest(&call.request)) != 1:
		call.failure = wire.Failf(wire.NotApproved, "the approval is unknown, used, expired or for another request, so nothing was sent")
	default:
		call.approved = true
	}
}

func approvalKey(call *Call, state string) string {
	return hashKey("approval", call.caller.ID, call.tool.Name, state)
}
