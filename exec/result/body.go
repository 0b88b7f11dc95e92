package result

import (
	"bytes"
	"cmp"
	"fmt"
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hookcard/hookcard/exec/result/internal/rawjson"
	"github.com/hookcard/hookcard/exec/wire"
)

type bodyKind uint8

const (
	noBody bodyKind = iota
	textBody
	jsonBody
	binaryBody
)

// body is a reply's content, free of credentials. Text is UTF-8, and JSON is compact too.
type body struct {
	kind      bodyKind
	data      []byte
	mediaType string
}

// jsonRule says which replies are read as JSON, provided that they parse.
type jsonRule uint8

const (
	neverJSON jsonRule = iota
	labelledJSON
	anyJSON
)

// Body returns a reply's body for a person to read: redacted, and as UTF-8 unless it is binary.
func Body(reply wire.Reply, redactor *wire.Redactor) []byte {
	return readBody(reply, redactor, neverJSON).data
}

func readBody(reply wire.Reply, redactor *wire.Redactor, rule jsonRule) body {
	if len(reply.Body) == 0 {
		return body{}
	}
	mediaType, charset := parseContentType(reply.Header.Get("Content-Type"), redactor)
	isJSON := strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
	binary := !isJSON && isBinary(mediaType, charset, reply.Body)

	var text []byte
	if !binary || rule == anyJSON && utf8.Valid(reply.Body) {
		text = decodeText(reply.Body, charset, redactor)
	}
	if rule == anyJSON || rule == labelledJSON && isJSON {
		if json, ok := rawjson.Compact(text); ok {
			return body{kind: jsonBody, data: redactor.Redact(json)}
		}
	}
	switch {
	case binary:
		return body{binaryBody, redactor.Redact(reply.Body), cmp.Or(mediaType, "application/octet-stream")}
	case len(text) == 0:
		return body{}
	}
	return body{kind: textBody, data: redactor.Redact(text)}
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

// summary stands for binary data where it cannot be shown.
func (b body) summary() []byte {
	return fmt.Appendf(nil, "%s, %d bytes", b.mediaType, len(b.data))
}

// firstChars returns the first n characters of text.
func firstChars(text []byte, n int) []byte {
	if len(text) <= n {
		return text
	}
	end := 0
	for ; n > 0 && end < len(text); n-- {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	return text[:end:end]
}

// fits reports whether text has at most limit characters. It counts only when it must.
func fits(text []byte, limit int) bool {
	return len(text) <= limit || len(text)/utf8.UTFMax <= limit && utf8.RuneCount(text) <= limit
}
