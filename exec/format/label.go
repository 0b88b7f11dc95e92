package format

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookcard/hookcard/cards"
)

const octetStream = "application/octet-stream"

// pictureTypes are those that every model takes. Any other breaks some clients' conversations.
var pictureTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// readLabel notes what the Content-Type and the route say of the body.
func (d *replyDecoder) readLabel(contentType string) {
	switch contentType {
	case "application/json", "application/json; charset=utf-8": // nearly every reply, spared the parser's map
		d.mediaType = "application/json"
	case "":
		d.mediaType, _, _ = strings.Cut(http.DetectContentType(d.body), ";")
	default:
		contentType = string(d.Redactor.Redact([]byte(contentType)))
		// Parsed apart, so that a malformed parameter does not lose the type.
		bare, _, _ := strings.Cut(contentType, ";")
		d.mediaType, _, _ = mime.ParseMediaType(bare)
		_, parameters, _ := mime.ParseMediaType(contentType)
		d.charset = strings.ToLower(parameters["charset"])
	}
	d.format = cmp.Or(d.ResponseType, formatOf(d.mediaType))
	// text/html is the label of many a server that was never told another.
	if d.format == cards.ResponseHTML && d.ResponseType == "" && isXMLButNotHTML(d.body) {
		d.format = cards.ResponseXML
	}
}

func formatOf(mediaType string) string {
	_, subtype, _ := strings.Cut(mediaType, "/")
	switch strings.TrimPrefix(subtype, "x-") {
	case "json":
		return cards.ResponseJSON
	case "html", "xhtml+xml":
		return cards.ResponseHTML
	case "xml":
		return cards.ResponseXML
	case "csv", "comma-separated-values", "tab-separated-values":
		return cards.ResponseCSV
	case "ndjson", "jsonl", "jsonlines", "json-lines", "stream+json":
		return cards.ResponseNDJSON
	case "event-stream":
		return cards.ResponseSSE
	}
	switch {
	case strings.HasSuffix(subtype, "+json"):
		return cards.ResponseJSON
	case strings.HasSuffix(subtype, "+xml"):
		return cards.ResponseXML
	}
	return ""
}

func isXMLButNotHTML(body []byte) bool {
	return bytes.HasPrefix(body, []byte("<?xml")) && !bytes.Contains(body, []byte("<html"))
}

// asBinary returns the body as a picture or as other binary data, if it is not text.
func (d *replyDecoder) asBinary() (Content, bool) {
	if d.format == cards.ResponseJSON && startsContainer(d.body) {
		return Content{}, false
	}
	sniffed := http.DetectContentType(d.body)
	switch {
	case d.isText(sniffed):
		return Content{}, false
	case slices.Contains(pictureTypes, sniffed):
		return Content{Kind: Media, Data: d.body, MediaType: sniffed}, true
	}
	return Content{Kind: Binary, Data: d.body, MediaType: cmp.Or(d.mediaType, octetStream)}, true
}

func (d *replyDecoder) isText(sniffed string) bool {
	if strings.Contains(sniffed, "utf-16") || strings.HasPrefix(d.charset, "utf-16") || d.unmarkedUTF16() != nil {
		return true // though it is full of zero bytes
	}
	family, subtype, _ := strings.Cut(d.mediaType, "/")
	looksLikeText := strings.HasPrefix(sniffed, "text/")
	hasZeroByte := bytes.IndexByte(d.body, 0) >= 0
	switch {
	case d.format != "", family == "text": // SVG too, which models take only as text
		// The label is believed unless two signs speak against it.
		if hasZeroByte {
			return (looksLikeText || sniffed == octetStream) && utf8.Valid(d.body)
		}
		return !slices.Contains(pictureTypes, sniffed) || utf8.Valid(d.body)
	case family == "image", family == "audio", family == "video", family == "font", subtype == "pdf":
		return false
	case hasZeroByte, sniffed == octetStream, sniffed == "application/pdf":
		return false
	}
	// Text may start as some binary format does: "BMW" as a bitmap.
	return looksLikeText || utf8.Valid(d.body)
}

// asFile returns the body as the file that the route asks for.
func (d *replyDecoder) asFile() Content {
	file := Content{Kind: Media, Data: d.body, MediaType: d.mediaType}
	if sniffed := http.DetectContentType(d.body); slices.Contains(pictureTypes, sniffed) {
		file.MediaType = sniffed
	} else if file.MediaType == "" || strings.HasPrefix(file.MediaType, "image/") {
		file.MediaType = octetStream // or it would go out as a picture
	}
	return file
}
