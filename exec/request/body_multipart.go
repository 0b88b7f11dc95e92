package request

import (
	"bytes"
	"cmp"
	"mime/multipart"
	"net/textproto"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
)

var inPart = place{inBody: true}

type multipartBody struct{ entries []entry }

// partPlan is what a parameter says of its part.
type partPlan struct {
	isFile              bool // or a list of files
	filename, mediaType text
}

func (c *compiler) compilePart(s *slot) {
	p := s.param
	s.part.isFile = s.kind == cards.TypeFile || p.Schema.Member("items").Member("contentEncoding").String() == "base64"
	if p.Filename != "" {
		s.part.filename = c.text(p.Filename, p.At("filename"))
	}
	if p.MediaType != "" {
		s.part.mediaType = c.text(p.MediaType, p.At("mediaType"))
		c.checkHeaderValue(s.part.mediaType, p.At("mediaType"))
	}
}

func (b multipartBody) render(r *rendering) ([]byte, string) {
	var data bytes.Buffer
	w := partWriter{multipart.NewWriter(&data)}
	for i := range b.entries {
		e := &b.entries[i]
		if r.leavesOut(e, inPart) {
			continue
		}
		name := string(r.appendName(nil, e, inPart))
		if e.value.only() == nil {
			w.write(name, "", "", r.appendText(nil, e.value, inPart))
		} else {
			w.writeSlot(r, e, name)
		}
	}
	_ = w.Close() // a buffer cannot fail
	return data.Bytes(), w.FormDataContentType()
}

type partWriter struct{ *multipart.Writer }

func (w partWriter) writeSlot(r *rendering, e *entry, name string) {
	s := e.value.only()
	v := r.value(s, inPart)
	style := s.param.Style
	mediaType := r.headerValue(s.part.mediaType, false)
	holdsObject := v.IsObject() || v.IsArray() && v.Get("0").Type == gjson.JSON
	switch {
	case s.part.isFile:
		for _, file := range v.Array() {
			w.write(name, cmp.Or(r.text(s.part.filename, inPart), name), cmp.Or(mediaType, defaultFileType), r.file(s, file))
		}
	case len(e.name) > 0 && (style == cards.StyleJSON || style == "" && holdsObject && (mediaType != "" || s.kind == cards.TypeAny)):
		w.write(name, r.text(s.part.filename, inPart), cmp.Or(mediaType, "application/json"), []byte(jsonText(s, v)))
	case v.Type == gjson.JSON:
		r.spread(e, name, inPart, func(name string, value []byte) { w.write(name, "", mediaType, value) })
	default:
		w.write(name, r.text(s.part.filename, inPart), mediaType, []byte(textOf(v)))
	}
}

// quoteName escapes as browsers do, so that a name cannot end its header.
var quoteName = strings.NewReplacer(`"`, "%22", `\`, `\\`, "\r", "%0D", "\n", "%0A").Replace

func (w partWriter) write(name, filename, mediaType string, content []byte) {
	disposition := `form-data; name="` + quoteName(name) + `"`
	if filename != "" {
		disposition += `; filename="` + quoteName(filename) + `"`
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if mediaType != "" {
		header.Set("Content-Type", mediaType)
	}
	if part, err := w.CreatePart(header); err == nil { // a buffer cannot fail
		_, _ = part.Write(content)
	}
}
