package draft

import (
	"mime"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

// The media types that choose a body's encoding.
const (
	JSON      = "application/json"
	Form      = "application/x-www-form-urlencoded"
	Multipart = "multipart/form-data"
	Binary    = "application/octet-stream"
)

// MediaType returns a Content-Type in lower case, without its parameters.
func MediaType(contentType string) string {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// IsMediaType reports whether text is a valid Content-Type, with nothing in it that a card would expand.
func IsMediaType(text string) bool {
	_, _, err := mime.ParseMediaType(text)
	return err == nil && strings.Contains(text, "/") && !strings.ContainsFunc(text, func(r rune) bool { return r == '{' || r < ' ' || r > '~' })
}

// IsJSON reports whether a Content-Type is JSON's, or built on it.
func IsJSON(contentType string) bool {
	mediaType := MediaType(contentType)
	return strings.Contains(mediaType, "json") && !strings.Contains(mediaType, "ndjson") && !strings.Contains(mediaType, "jsonl")
}

// SetBody says that the route has a body of this type, or none if the type is empty.
func (r *Route) SetBody(contentType string) {
	r.ContentType = contentType
	r.AllowBody = contentType != "" && !r.ExpectsBody()
	switch {
	case contentType == JSON:
		r.ContentType = ""
	case contentType == "" && r.ExpectsBody():
		r.BodyTemplate = document.Text("")
	}
}

// IsText reports whether a body of this type is text that a model can write.
func IsText(contentType string) bool {
	mediaType := MediaType(contentType)
	return strings.HasPrefix(mediaType, "text/") || slices.ContainsFunc(
		[]string{"json", "jsonl", "jsonlines", "/xml", "+xml", "yaml", "graphql", "sql", "jwt", "javascript", "csv", "query"},
		func(suffix string) bool { return strings.HasSuffix(mediaType, suffix) })
}
