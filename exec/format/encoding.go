package format

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/wire"
)

// decompress returns the body without the Content-Encoding that net/http has left on it.
func decompress(reply wire.Reply, limit int) ([]byte, error) {
	codings := reply.Header["Content-Encoding"]
	if len(codings) == 0 || len(reply.Body) == 0 {
		return reply.Body, nil
	}
	switch coding := strings.ToLower(codings[0]); coding {
	case "gzip", "x-gzip":
		return gunzip(reply.Body, limit)
	case "deflate", "br", "zstd", "compress":
		return nil, fmt.Errorf("it is compressed with %s, which was not asked for", coding)
	}
	return reply.Body, nil // servers put "identity", "none" and even charsets there
}

func gunzip(packed []byte, limit int) ([]byte, error) {
	var body []byte
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(reader, int64(limit)+1))
	}
	switch {
	case err != nil:
		return nil, errors.New("its gzip data is damaged or cut short")
	case len(body) > limit:
		return nil, fmt.Errorf("it is over %d bytes (%w)", limit, ErrTooLarge)
	}
	return body, nil
}

// decodeText returns the body as UTF-8. A byte-order mark wins over every other sign.
func (d *replyDecoder) decodeText() []byte {
	isUTF8 := utf8.Valid(d.body)
	source := d.encoding(isUTF8)
	if source == unicode.UTF8 && isUTF8 {
		return bytes.TrimPrefix(d.body, []byte("\uFEFF"))
	}
	// An API that echoes our bytes under another charset's name would get a garbled credential past.
	// Decoders replace what they cannot read, and so do not fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(source.NewDecoder()), d.Redactor.Redact(d.body))
	return bytes.ToValidUTF8(text, []byte("\uFFFD"))
}

func (d *replyDecoder) encoding(isUTF8 bool) encoding.Encoding {
	if wide := d.unmarkedUTF16(); wide != nil {
		return wide
	}
	if isUTF8 && d.charset == "utf-8" {
		return unicode.UTF8
	}
	if d.format == cards.ResponseXML {
		if declared, err := htmlindex.Get(declaredEncoding(d.body)); err == nil {
			return declared
		}
	}
	if d.charset != "" {
		if labelled, err := htmlindex.Get(d.charset); err == nil {
			return labelled
		}
	}
	if d.format == cards.ResponseHTML && bytes.IndexByte(d.body, '\x1b') >= 0 {
		// ISO-2022-JP has only escapes and 7 bits, so it passes for UTF-8.
		if found, name, _ := charset.DetermineEncoding(d.body, ""); name == "iso-2022-jp" {
			return found
		}
	}
	if !isUTF8 && (d.format == cards.ResponseHTML || d.format == cards.ResponseCSV) {
		// A page's <meta>, or else Windows-1252, which is also what spreadsheets save.
		found, _, _ := charset.DetermineEncoding(d.body, "")
		return found
	}
	return unicode.UTF8
}

// unmarkedUTF16 returns the encoding of XML in UTF-16 without a byte-order mark (XML 1.0, appendix F), or nil.
func (d *replyDecoder) unmarkedUTF16() encoding.Encoding {
	switch {
	case d.format != cards.ResponseXML:
	case bytes.HasPrefix(d.body, []byte("<\x00?\x00")):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(d.body, []byte("\x00<\x00?")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}
