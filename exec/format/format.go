// Package format reads a reply's bytes as what they are: JSON, text, a picture or a file.
package format

import (
	"bytes"
	"cmp"
	"fmt"
	"mime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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

// Content is a reply's body, decoded.
type Content struct {
	Kind      Kind
	Data      []byte
	MediaType string // of Media and Binary, without parameters
}

// Options say how a reply is read.
type Options struct {
	// ResponseType is the route's, or "".
	ResponseType string
	// AsValue is set when a program will read the reply, so that every format that can become JSON does.
	AsValue bool
	// AsSent keeps text as the API wrote it, for a person to read.
	AsSent bool
	// Limit bounds what the reply may grow to by decoding, in bytes. 0 is the default of maxResponseBytes.
	Limit int
	// Redactor removes credentials, before and after each step that could disguise one. nil leaves them in.
	Redactor *wire.Redactor
}

// Decode returns a reply's content, which may share reply.Body. Its error quotes none of the body.
func Decode(reply wire.Reply, o Options) (Content, error) {
	if coding := reply.Header["Content-Encoding"]; len(coding) > 0 && len(reply.Body) > 0 && slices.Contains([]string{"gzip", "deflate", "br", "zstd", "compress"}, coding[0]) {
		return Content{}, fmt.Errorf("it is compressed with %s, which was not asked for", coding[0])
	}
	return readBody(reply, o), nil
}

func readBody(reply wire.Reply, o Options) Content {
	redactor := o.Redactor
	if len(reply.Body) == 0 {
		return Content{}
	}
	mediaType, charset := parseContentType(reply.Header.Get("Content-Type"), redactor)
	isJSON := strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
	binary := !isJSON && isBinary(mediaType, charset, reply.Body)

	var text []byte
	if !binary || o.AsValue && utf8.Valid(reply.Body) {
		text = decodeText(reply.Body, charset, redactor)
	}
	if o.AsValue || isJSON && !o.AsSent {
		if json, ok := rawjson.Compact(text); ok {
			return Content{Kind: JSON, Data: redactor.Redact(json)}
		}
	}
	switch {
	case binary:
		return Content{Media, redactor.Redact(reply.Body), cmp.Or(mediaType, "application/octet-stream")}
	case len(text) == 0:
		return Content{}
	}
	return Content{Kind: Text, Data: redactor.Redact(text)}
}

func parseContentType(header string, redactor *wire.Redactor) (mediaType, charset string) {
	switch header { // nearly every reply, spared the parser's map
	case "application/json", "application/json; charset=utf-8":
		return "application/json", ""
	}
	header = string(redactor.Redact([]byte(header)))
	// Parsed apart, so that a malformed parameter does not lose the type.
	bare, _, _ := strings.Cut(header, ";")
	mediaType, _, _ = mime.ParseMediaType(bare)
	_, parameters, _ := mime.ParseMediaType(header)
	return mediaType, parameters["charset"]
}

func isBinary(mediaType, charset string, data []byte) bool {
	family, subtype, _ := strings.Cut(mediaType, "/")
	switch {
	case family == "text", subtype == "xml", strings.HasSuffix(subtype, "+xml"): // models take SVG only as text
		return false
	case family == "image", family == "audio", family == "video", family == "font", subtype == "pdf", subtype == "octet-stream":
		return true
	}
	// There is no end to the application/ types, and many are text: YAML, CSV, NDJSON, forms.
	return (charset == "" || strings.EqualFold(charset, "utf-8")) && (!utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0)
}

// decodeText returns data as UTF-8. A byte-order mark wins over charset, which is UTF-8 if unknown.
func decodeText(data []byte, charset string, redactor *wire.Redactor) []byte {
	encoding := unicode.UTF8
	if charset != "" {
		if named, err := htmlindex.Get(charset); err == nil {
			encoding = named
		}
	}
	if encoding == unicode.UTF8 && utf8.Valid(data) {
		return bytes.TrimPrefix(data, []byte("\uFEFF"))
	}
	// An API that echoes our bytes under another charset's name would get a garbled credential past.
	// Decoders replace what they cannot read, and so do not fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), redactor.Redact(data))
	return bytes.ToValidUTF8(text, []byte("\uFFFD"))
}

// Summary stands for binary data where it cannot be shown.
func (c Content) Summary() []byte {
	return fmt.Appendf(nil, "%s, %d bytes", c.MediaType, len(c.Data))
}
