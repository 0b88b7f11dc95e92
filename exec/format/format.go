// Package format reads a reply's bytes as what they are: JSON, text, a picture or a file.
// It turns XML, CSV, NDJSON and SSE into JSON for programs, and HTML into Markdown for models.
package format

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/wire"
)

// Kind is what a reply holds.
type Kind uint8

// The kinds.
const (
	Empty  Kind = iota
	Text        // UTF-8
	JSON        // compact, as package rawjson needs it
	Media       // bytes that go to the model as they are: a picture that models take, or a file that the route asks for
	Binary      // bytes that the model is only told of
)

const defaultLimit = 10 << 20

// ErrTooLarge is in the error for a reply that outgrows Options.Limit.
var ErrTooLarge = errors.New("maxResponseBytes")

// Content is a reply's body, decoded.
type Content struct {
	Kind      Kind
	Data      []byte
	MediaType string // of Media and Binary, without parameters
}

// Summary stands for binary data where it cannot be shown.
func (c Content) Summary() []byte {
	return fmt.Appendf(nil, "%s, %d bytes", c.MediaType, len(c.Data))
}

// Options say how a reply is read. ResponseType and AsValue describe the route's successful
// replies, so a reply with a status of 300 or more is read by its own label, and never as a value.
type Options struct {
	// ResponseType is the route's, or "".
	ResponseType string
	// AsValue is set when a program will read the reply, so that every format that can become JSON does.
	AsValue bool
	// AsSent keeps text as the API wrote it, for a person to read.
	AsSent bool
	// Limit bounds what the reply may grow to by unpacking, in bytes; as JSON it may take four times that.
	// 0 is the default of maxResponseBytes.
	Limit int
	// Redactor removes credentials, before and after each step that could disguise one. nil leaves them in.
	Redactor *wire.Redactor
}

// Decode returns a reply's content, which may share reply.Body. Its error quotes none of the body.
func Decode(reply wire.Reply, o Options) (Content, error) {
	o.Limit = cmp.Or(o.Limit, defaultLimit)
	body, err := decompress(reply, o.Limit)
	if err != nil {
		return Content{}, err
	}
	d := replyDecoder{Options: o, body: body, status: reply.Status}
	if d.isRefusal() {
		d.AsValue = false
		if d.ResponseType != cards.ResponseText {
			d.ResponseType = ""
		}
	}
	d.readLabel(reply.Header.Get("Content-Type"))
	content, err := d.decode()
	if err != nil {
		return Content{}, err
	}
	content.Data = o.Redactor.Redact(content.Data)
	return content, nil
}

// replyDecoder is one reply on its way to being Content.
type replyDecoder struct {
	Options
	body   []byte
	status int

	mediaType, charset string
	format             string // what the route or else the label says it is: a value of ResponseType, or ""
}

func (d *replyDecoder) isRefusal() bool { return d.status >= http.StatusMultipleChoices }

func (d *replyDecoder) wantsValue() bool { return !d.AsSent && (d.AsValue || d.ResponseType != "") }

// decode returns the content, not yet redacted.
func (d *replyDecoder) decode() (Content, error) {
	switch {
	case len(d.body) == 0:
		return d.noContent(), nil
	case d.format == cards.ResponseFile:
		return d.asFile(), nil
	}
	binary, isBinary := d.asBinary()
	if isBinary && !startsContainer(d.body) {
		return binary, nil
	}
	text := d.decodeText()
	if json, ok := d.asJSON(text); ok {
		return Content{Kind: JSON, Data: json}, nil
	}
	if isBinary {
		return binary, nil
	}
	return d.fromText(text)
}

// noContent is Empty, but for the formats in which that is how a list of nothing is written.
func (d *replyDecoder) noContent() Content {
	isList := d.format == cards.ResponseCSV || d.format == cards.ResponseNDJSON || d.format == cards.ResponseSSE
	if isList && d.wantsValue() && d.status != http.StatusNoContent {
		return Content{Kind: JSON, Data: []byte("[]")}
	}
	return Content{}
}

func (d *replyDecoder) fromText(text []byte) (Content, error) {
	if len(text) == 0 {
		return d.noContent(), nil
	}
	if d.format == cards.ResponseHTML && !d.AsSent {
		markdown, err := readHTML(d.Redactor.Redact(text), d.Redactor, d.isRefusal())
		return Content{Kind: Text, Data: markdown}, err
	}
	if !d.wantsValue() {
		return Content{Kind: Text, Data: text}, nil
	}
	if d.format == cards.ResponseCSV && strings.HasPrefix(http.DetectContentType(text), "text/html") { // any text is valid CSV
		return Content{}, unreadable("CSV", 1, "it is an HTML page")
	}

	limit := valueLimit(d.Limit)
	var json []byte
	var err error
	switch d.format {
	case cards.ResponseJSON:
		err = explainJSON(text)
	case cards.ResponseNDJSON:
		json, err = readNDJSON(text)
	case cards.ResponseSSE:
		json, err = readSSE(text, limit)
	// A credential that is echoed unescaped would be split at a comma or a "<" in it.
	case cards.ResponseCSV:
		json, err = readCSV(d.Redactor.Redact(text), limit)
	case cards.ResponseXML:
		json, err = readXML(d.Redactor.Redact(text))
	default:
		return Content{Kind: Text, Data: text}, nil
	}
	return Content{Kind: JSON, Data: json}, err
}

// asJSON returns text as compact JSON, if it is JSON and counts as that.
func (d *replyDecoder) asJSON(text []byte) ([]byte, bool) {
	if d.AsSent || d.ResponseType == cards.ResponseText {
		return nil, false
	}
	if d.format == cards.ResponseNDJSON && d.wantsValue() && isOneLine(text) {
		return nil, false // a list of one
	}
	// Text such as 404 or true is JSON only where that is expected.
	takesScalar := d.format == cards.ResponseJSON || d.AsValue && (d.format == "" || d.format == cards.ResponseHTML)
	if !takesScalar && !startsContainer(text) {
		return nil, false
	}
	return rawjson.Compact(text)
}
