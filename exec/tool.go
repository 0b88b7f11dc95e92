package exec

import (
	"bytes"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/send"
	"github.com/hookcard/hookcard/exec/wire"
)

// Tool is a compiled route, or get_result. It must not be changed.
type Tool struct {
	Name, Description string
	Schema            []byte // the JSON Schema of its arguments, compact

	ReadOnly, Destructive, Idempotent bool
	Pinned, NeedsApproval             bool
	Withheld                          bool        // for a fault
	Source                            *cards.Tool // nil for get_result

	request  *request.Plan
	send     *send.Plan
	result   *result.Plan
	redactor *wire.Redactor // knows the credentials of the whole card
	windows  []Window
}

func (t *Tool) isDisabled() bool { return t.Source != nil && !t.Source.Enabled }

// listedAlike reports whether a client would see no difference.
func (t *Tool) listedAlike(other *Tool) bool {
	return t == other || t.Name == other.Name && t.Description == other.Description && bytes.Equal(t.Schema, other.Schema) &&
		t.ReadOnly == other.ReadOnly && t.Destructive == other.Destructive && t.Idempotent == other.Idempotent && t.Pinned == other.Pinned
}
