package exec

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"hash"
	"time"

	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/wire"
)

const approvalLife = 5 * time.Minute

// NeedsApproval reports whether a person must still say yes.
func (c *Call) NeedsApproval() bool { return c.needsApproval && c.refusal == nil }

// RequireApproval has the call need a yes, whatever its card says.
func (c *Call) RequireApproval() { c.needsApproval = true }

// Approve records the yes of someone at a terminal or the console. A remote client's goes through [Runner.Answer].
func (c *Call) Approve() { c.needsApproval = false }

// Ask opens an approval. state must come back with the answer. When ok is false, Do says why.
func (r *Runner) Ask(ctx context.Context, call *Call) (state, question string, ok bool) {
	state = rand.Text()
	// The time goes with it, so that "now+2h" is sent as the person saw it.
	asked := binary.BigEndian.AppendUint64(call.digest(), uint64(call.now.UnixNano()))
	if err := r.options.Store.Put(ctx, call.caller.share(), approvalKey(call, state), asked, approvalLife); err != nil {
		call.refusal = unavailable("approval cannot be asked for, so nothing was sent", err)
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
		call.refusal = wire.Failf(wire.NotApproved, "the person did not say yes, so nothing was sent")
	case err != nil:
		call.refusal = unavailable("the approval cannot be checked, so nothing was sent", err)
	case !call.wasAsked(asked):
		call.refusal = wire.Failf(wire.NotApproved, "the approval is unknown, used, expired or for another request, so nothing was sent")
	default:
		call.Approve()
	}
}

func approvalKey(call *Call, state string) string {
	return hashKey("approval", call.caller.ID, call.tool.Name, state)
}

// wasAsked sets the call's clock to that of the question, and reports whether it is then the same call.
func (c *Call) wasAsked(asked []byte) bool {
	const timeBytes = 8
	if len(asked) != sha256.Size+timeBytes {
		return false
	}
	c.now = time.Unix(0, int64(binary.BigEndian.Uint64(asked[sha256.Size:])))
	for _, part := range c.parts() {
		part.now = c.now
		part.bind()
		if part.refusal != nil {
			return false
		}
	}
	return subtle.ConstantTimeCompare(asked[:sha256.Size], c.digest()) == 1
}

// parts returns the calls of a batch, or else the call itself.
func (c *Call) parts() []*Call {
	if c.batch != nil {
		return c.batch
	}
	return []*Call{c}
}

// digest is equal for calls that would send the same.
func (c *Call) digest() []byte {
	sum := sha256.New()
	for _, part := range c.parts() {
		if part.rendered {
			sum.Write(request.Digest(&part.request))
		} else {
			sum.Write(part.stepArguments(part.bound))
			writeDeclaration(sum, part.tool)
		}
	}
	return sum.Sum(nil)
}

// writeDeclaration stands for the requests of steps, which cannot be known before the first has run.
func writeDeclaration(sum hash.Hash, tool *Tool) {
	if route := tool.Source.Route; route.Node != nil {
		sum.Write(route.Node.AppendJSON([]byte(tool.Source.Card.Config.BaseURL)))
	}
	for _, s := range tool.steps {
		writeDeclaration(sum, s.tool)
	}
}
