package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/wire"
)

// The replies of the last calls are kept, so that a transform can be tried on them without a new request.
const (
	maxKeptCalls = 50
	maxKeptBytes = 64 << 20
)

var errNotKept = errors.New("this reply is no longer kept; send the call again")

// keptCall does not change once it is kept.
type keptCall struct {
	id        string
	tool      *exec.Tool
	exchanges []exec.Exchange
}

// canTransform reports whether the call's one reply is what its transform reads, which is not so for steps or gathered pages.
func (k *keptCall) canTransform() bool {
	if len(k.exchanges) != 1 || k.tool.Source.Route.AllPages {
		return false
	}
	exchange := k.exchanges[0]
	return exchange.Tool == k.tool.Name && exchange.Status/100 == 2 && len(exchange.Body) > 0
}

type keptCalls struct {
	mutex sync.Mutex
	calls []*keptCall // newest first
}

// add keeps a call, however large, and lets older ones go to make room.
func (k *keptCalls) add(call *keptCall) (id string) {
	call.id = rand.Text()
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.calls = slices.Insert(k.calls, 0, call)
	bytes := 0
	for i, kept := range k.calls {
		for _, exchange := range kept.exchanges {
			bytes += len(exchange.Body)
		}
		if i > 0 && (i == maxKeptCalls || bytes > maxKeptBytes) {
			k.calls = slices.Delete(k.calls, i, len(k.calls))
			break
		}
	}
	return call.id
}

func (k *keptCalls) find(id string) (*keptCall, error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	i := slices.IndexFunc(k.calls, func(call *keptCall) bool { return call.id == id })
	if i < 0 {
		return nil, errNotKept
	}
	return k.calls[i], nil
}

type bodyRequest struct {
	Call  string `json:"call"`
	Index int    `json:"index"`
}

type replyBody struct {
	// JSON is the value that a transform reads. Text is the body when it is not that itself, as with XML or CSV.
	JSON    string `json:"json"`
	Text    string `json:"text"`
	Picture string `json:"picture"`
	Binary  bool   `json:"binary"`
}

func (c *Console) showBody(_ context.Context, in bodyRequest) (replyBody, error) {
	call, err := c.kept.find(in.Call)
	if err != nil || in.Index < 0 || in.Index >= len(call.exchanges) {
		return replyBody{}, errNotKept
	}
	exchange := call.exchanges[in.Index]
	body := c.catalog().redactor.Redact(exchange.Body) // before it is escaped again, as a string of the answer
	if jsontext.Value(body).IsValid(jsontext.AllowDuplicateNames(true)) {
		return replyBody{JSON: string(body)}, nil
	}
	options := format.Options{ResponseType: call.tool.Source.Route.ResponseType, AsValue: true, Limit: maxKeptBytes}
	content, err := format.Decode(wire.Reply{Status: exchange.Status, Header: exchange.Header, Body: body}, options)
	switch {
	case content.Kind == format.Media:
		return replyBody{Binary: true, Picture: pictureURL(content.MediaType, body)}, nil
	case content.Kind == format.JSON && err == nil:
		return replyBody{Text: string(body), JSON: string(content.Data)}, nil
	}
	return replyBody{Text: string(body)}, nil
}

// mockBody returns a reply as the JSON of a mock's body. A token that the API gave out is not written to the card.
func (c *Console) mockBody(ctx context.Context, in bodyRequest) (string, error) {
	shown, err := c.showBody(ctx, in)
	if err != nil {
		return "", err
	}
	text := cmp.Or(shown.Text, shown.JSON)
	body := document.Text(text)
	if values, err := document.ParseJSON("", []byte(text)); shown.Text == "" && err == nil && len(values) == 1 && !values[0].IsScalar() {
		body = values[0]
	}
	c.options.Redact(body)
	return string(body.AppendJSON(nil)), nil
}

// pictureURL returns a data URL, or "" for what is no picture. An img element runs no script, even of an SVG.
func pictureURL(mediaType string, data []byte) string {
	if !strings.HasPrefix(mediaType, "image/") {
		return ""
	}
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data)
}
