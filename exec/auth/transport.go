package auth

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/exec/wire"
)

// secretStyle is a way to give a provider the client's secret.
type secretStyle uint8

const (
	unknownStyle secretStyle = iota
	basicEscaped             // RFC 6749, section 2.3.1, obliges every provider to take this one
	inForm
	basicPlain // for providers that do not unescape
)

// providerTransport carries the requests of x/oauth2. It adds the client's secret, and tidies the answers.
//
// x/oauth2's own search for the style would also resend after a network failure, when a refresh token
// may already be spent. It also sends no secret to a device endpoint, as RFC 8628, section 3.1, asks.
type providerTransport struct {
	oauth  *oauthClient
	client Client
}

// RoundTrip implements [http.RoundTripper].
func (t providerTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(req.Body)
	if err := errors.Join(err, req.Body.Close()); err != nil {
		return nil, err
	}
	form, err := url.ParseQuery(string(body))
	if err != nil {
		return nil, err
	}
	reply, err := t.post(req.Context(), req.URL, form)
	if err != nil {
		return nil, err
	}
	tidyAnswer(&reply)
	return &http.Response{StatusCode: reply.Status, Header: reply.Header, Body: io.NopCloser(bytes.NewReader(reply.Body))}, nil
}

// post tries each style until one is not refused. If all are, it returns the refusal that says most.
func (t providerTransport) post(ctx context.Context, address *url.URL, form url.Values) (wire.Reply, error) {
	var refusals []wire.Reply
	for _, style := range t.oauth.styles() {
		reply, err := t.client.SendToProvider(ctx, t.oauth.newRequest(address, form, style))
		if err != nil || !isRefusal(reply.Status) {
			return reply, err
		}
		code := errorCode(reply)
		if reply.Status/100 == 2 && code == "" || code == "authorization_pending" || code == "slow_down" {
			t.oauth.style = style
			return reply, nil
		}
		refusals = append(refusals, reply)
	}
	// A provider that reads no secret in some style calls the request or the client invalid.
	vagueness := func(reply wire.Reply) int {
		return slices.Index([]string{"invalid_client", "invalid_request", ""}, errorCode(reply))
	}
	return slices.MinFunc(refusals, func(a, b wire.Reply) int { return vagueness(a) - vagueness(b) }), nil
}

func errorCode(reply wire.Reply) string {
	if gjson.ValidBytes(reply.Body) {
		return gjson.GetBytes(reply.Body, "error").String()
	}
	form, _ := url.ParseQuery(string(reply.Body)) // what is no form has no code
	return form.Get("error")
}

func (o *oauthClient) styles() []secretStyle {
	switch {
	case o.secret == "": // a public client
		return []secretStyle{inForm}
	case o.style != unknownStyle:
		return []secretStyle{o.style}
	case o.basic(basicEscaped) == o.basic(basicPlain):
		return []secretStyle{basicEscaped, inForm}
	}
	return []secretStyle{basicEscaped, inForm, basicPlain}
}

func (o *oauthClient) basic(style secretStyle) string {
	pair := o.id + ":" + string(o.secret)
	if style == basicEscaped {
		pair = url.QueryEscape(o.id) + ":" + url.QueryEscape(string(o.secret))
	}
	return base64.StdEncoding.EncodeToString([]byte(pair))
}

func (o *oauthClient) newRequest(address *url.URL, form url.Values, style secretStyle) *wire.Request {
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	form = maps.Clone(form)
	if style != inForm {
		form.Del("client_id")
		header.Set("Authorization", "Basic "+o.basic(style))
	} else if o.secret != "" {
		form.Set("client_secret", string(o.secret))
	}
	return &wire.Request{Method: http.MethodPost, URL: *address, Header: header, Body: []byte(form.Encode())}
}

// tidyAnswer fixes what x/oauth2 would not read: JSON under another label, and seconds such as 3600.0 or "3600".
func tidyAnswer(reply *wire.Reply) {
	var members map[string]json.RawMessage
	if json.Unmarshal(reply.Body, &members) != nil {
		return
	}
	for _, name := range []string{"expires_in", "interval"} {
		if value, ok := members[name]; ok {
			seconds := min(math.Ceil(gjson.ParseBytes(value).Float()), math.MaxInt32)
			members[name] = strconv.AppendInt(nil, int64(seconds), 10)
		}
	}
	reply.Body, _ = json.Marshal(members) // each member is valid
	reply.Header.Set("Content-Type", "application/json")
}
