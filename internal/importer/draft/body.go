package draft

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// SetRawBody reads a sample body by the route's content type.
func (r *Request) SetRawBody(data string) error {
	switch mediaType := MediaType(r.ContentType); {
	case strings.TrimSpace(data) == "":
		r.SetBody("")
	case IsJSON(mediaType):
		return r.setJSON(data)
	case mediaType == Form:
		return r.SetForm(Form, SplitQuery(data))
	case mediaType == Multipart:
		return r.setWholeMultipart(data)
	default:
		r.setText(data)
	}
	return nil
}

// LooksLikeJSON reports whether a body without a content type opens as an object or a list does.
func LooksLikeJSON(data string) bool { return strings.IndexAny(strings.TrimSpace(data), "{[") == 0 }

// SetFileBody leaves the whole body to the model, where the sample takes it from a file.
func (r *Request) SetFileBody(filename string) {
	if r.ContentType == "" && strings.HasSuffix(filename, ".json") {
		r.ContentType = JSON
	}
	r.SetBody(cmp.Or(r.ContentType, Binary))
	switch contentType := cmp.Or(r.ContentType, JSON); {
	case IsJSON(contentType):
		r.setWholeBody(anyJSON)
	case IsText(contentType):
		r.setWholeBody(cards.Parameter{Description: "The text to send, as " + MediaType(contentType) + "."})
	case MediaType(contentType) == Form:
		r.setWholeBody(cards.Parameter{Type: cards.TypeObject, Description: "The fields of the form."})
	default:
		r.setWholeBody(cards.Parameter{Type: cards.TypeFile})
	}
}

var anyJSON = cards.Parameter{Type: cards.TypeAny, Description: "The JSON to send."}

func (r *Request) setWholeBody(p cards.Parameter) {
	p.Key = "body"
	r.BodyTemplate = r.Constant(r.Placeholder(p))
}

// setText leaves a body to the model, unless it holds a variable or a credential. Then it is the template.
func (r *Request) setText(data string) {
	r.SetBody(r.ContentType)
	data = r.Conceal(r.MarkVariables(data, false), "the body")
	if IsMarked(data) {
		r.BodyTemplate = r.Constant(data)
		return
	}
	r.setWholeBody(cards.Parameter{Example: r.example(document.Text(data))})
}

// setWholeMultipart reads a multipart body as a browser copies it, with its boundary.
func (r *Request) setWholeMultipart(data string) error {
	_, parameters, _ := mime.ParseMediaType(r.ContentType) // without a boundary, the reader says so
	reader := multipart.NewReader(strings.NewReader(data), parameters["boundary"])
	var entries []Entry
	for {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) && entries != nil {
			return r.SetForm(Multipart, entries)
		}
		var value []byte
		if err == nil {
			value, err = io.ReadAll(part)
		}
		if err != nil {
			return fmt.Errorf("the data is not a whole multipart body (%w); give each field by itself", err)
		}
		entry := Entry{Key: part.FormName(), Filename: part.FileName(), IsFile: part.FileName() != "", MediaType: part.Header.Get("Content-Type")}
		if !entry.IsFile {
			entry.Value = string(value)
		}
		entries = append(entries, entry)
	}
}

// BaseName returns the name of a file without its folder, on any system.
func BaseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }
