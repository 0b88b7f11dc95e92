package exec

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/result"
)

const (
	keptLife    = 15 * time.Minute
	howLongKept = "one is kept for 15 minutes, or less if room runs out"
)

type keptState string

const (
	keptRunning keptState = "running"
	keptResult  keptState = "result" // of a background call, as the model gets it
	keptWhole   keptState = "whole"  // a reply that the model got cut
)

// kept is what get_result reads. It is stored as a line of JSON, then the data.
type kept struct {
	State     keptState `json:"state"`
	IsError   bool      `json:"isError,omitzero"`
	IsPart    bool      `json:"isPart,omitzero"`
	IsJSON    bool      `json:"isJSON,omitzero"`
	MediaType string    `json:"mediaType,omitzero"`
	MaxChars  int       `json:"maxChars,omitzero"`
	More      string    `json:"more,omitzero"`
	data      []byte
}

// json returns what is kept as a program gets it.
func (k *kept) json() []byte {
	if k.MediaType != "" {
		return rawjson.Quote(fmt.Sprintf("(%s, %d bytes)", k.MediaType, len(k.data)))
	}
	// It has been in a store, and the walks over raw JSON trust what they are given.
	if json, ok := rawjson.Compact(k.data); ok && (k.IsJSON || k.State == keptResult) {
		return json
	}
	return rawjson.Quote(k.data)
}

// The caller is part of each key, so that an id is of no use to another.
func keptKey(caller *Caller, id string) string  { return hashKey("result", caller.ID, id) }
func leaseKey(caller *Caller, id string) string { return hashKey("lease", caller.ID, id) }

func (r *Runner) putKept(ctx context.Context, call *Call, id string, k kept, life time.Duration) error {
	k.MaxChars = call.tool.Source.MaxResponseChars
	head, err := json.Marshal(k)
	if err != nil {
		return err
	}
	makeRoomToCopy(len(k.data))
	return r.options.Store.Put(ctx, call.caller.share(), keptKey(call.caller, id), append(append(head, '\n'), k.data...), life)
}

// getKept returns a zero State for an id that is not known.
func (r *Runner) getKept(ctx context.Context, caller *Caller, id string) (k kept, err error) {
	stored, err := r.options.Store.Get(ctx, keptKey(caller, id))
	if stored == nil {
		return k, err
	}
	head, data, _ := bytes.Cut(stored, []byte("\n"))
	err = json.Unmarshal(head, &k)
	k.data = data
	return k, err
}

// wholeSuffix tells a whole reply from the result of the background call that shares its id.
const wholeSuffix = "/whole"

// getWhole returns the whole reply behind an id, or else the result of a background call.
func (r *Runner) getWhole(ctx context.Context, caller *Caller, id string) (kept, error) {
	k, err := r.getKept(ctx, caller, id+wholeSuffix)
	if err != nil || k.State != "" {
		return k, err
	}
	return r.getKept(ctx, caller, id)
}

// keepCut keeps a value for get_result. That of a background call has the call's id.
func (x *execution) keepCut(ctx context.Context, value result.Value) result.Keep {
	if x.call.mode == cards.ModeBackground {
		return x.keeper(ctx, value, func() string { return x.record.ID })
	}
	return x.keeper(ctx, value, rand.Text)
}

// keepShort keeps a value for result(). Its id is short, as the model reads it often and it is of use only to its caller.
func (x *execution) keepShort(ctx context.Context, value result.Value) result.Keep {
	return x.keeper(ctx, value, func() string { return strings.ToLower(rand.Text()[:result.ShortIDLength]) })
}

func (x *execution) keeper(ctx context.Context, value result.Value, newID func() string) result.Keep {
	return func(content format.Content) string {
		if content.Kind != format.JSON && content.Kind != format.Text {
			return "" // a program gets only the type and size of binary data
		}
		id := newID()
		whole := kept{State: keptWhole, IsJSON: content.Kind == format.JSON, More: value.More, data: content.Data}
		if x.call.runner.putKept(ctx, x.call, id+wholeSuffix, whole, keptLife) != nil {
			return "" // the note then offers no id, and the part that fits is still of use
		}
		return id
	}
}
