package curl

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

// addParts reads -F: name=value, name=@file or name=<file, each perhaps with ;type= and ;filename=.
func (r *request) addParts() error {
	var parts []part
	for _, o := range r.parts {
		name, value, ok := strings.Cut(o.text, "=")
		if !ok {
			return o.problem("this form field has no value; write name=value")
		}
		p := part{name: name, value: value}
		if o.name == "form" {
			p = formPart(name, value)
		}
		parts = append(parts, p)
	}
	return r.addMultipart(parts)
}

// part is a field of a multipart body. One with a filename is a file.
type part struct{ name, value, filename, mediaType string }

var partOption = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`; *(type|filename)=("[^"]*"|[^;]*)`) })

func formPart(name, value string) part {
	p := part{name: name}
	options := map[string]string{}
	for _, match := range partOption().FindAllStringSubmatch(value, -1) {
		options[match[1]] = strings.Trim(match[2], `"`)
	}
	p.mediaType, value = options["type"], partOption().ReplaceAllString(value, "")
	switch {
	case strings.HasPrefix(value, "@"):
		p.filename = cmp.Or(options["filename"], path.Base(strings.ReplaceAll(strings.Trim(value[1:], `"`), `\`, "/")))
	case strings.HasPrefix(value, "<"):
	case len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"':
		p.value = strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(value[1 : len(value)-1])
	default:
		p.value = value
	}
	return p
}

// addCopiedParts reads a multipart body as a browser copies it: whole, with its boundary.
func (r *request) addCopiedParts(data string) error {
	_, parameters, _ := mime.ParseMediaType(r.ContentType) // without a boundary, the reader says so
	reader := multipart.NewReader(strings.NewReader(data), parameters["boundary"])
	var parts []part
	for {
		next, err := reader.NextPart()
		if errors.Is(err, io.EOF) && parts != nil {
			return r.addMultipart(parts)
		}
		var value []byte
		if err == nil {
			value, err = io.ReadAll(next)
		}
		if err != nil {
			return r.data[0].problem("the data is not a whole multipart body (%v); give each field with -F", err)
		}
		parts = append(parts, part{next.FormName(), string(value), next.FileName(), next.Header.Get("Content-Type")})
	}
}

func (r *request) addMultipart(parts []part) error {
	r.SetBody(draft.Multipart)
	byName := map[string][]part{}
	for _, p := range parts {
		byName[p.name] = append(byName[p.name], p)
	}
	for _, p := range parts {
		same := byName[p.name]
		if delete(byName, p.name); same == nil {
			continue
		}
		if !draft.IsMediaType(p.mediaType) {
			p.mediaType = ""
		}
		if slices.ContainsFunc(same, func(p part) bool { return p.filename != "" }) && p.name != "" {
			r.AddFile(cards.Parameter{Key: p.name, MediaType: p.mediaType}, len(same) > 1 || strings.HasSuffix(p.name, "[]"), p.filename)
			continue
		}
		var entries []draft.Entry
		for _, p := range same {
			entries = append(entries, draft.Entry{Key: p.name, Value: p.value})
		}
		if err := r.addEntries(entries, cards.InBody); err != nil {
			return err
		}
		r.Parameters[len(r.Parameters)-1].MediaType = p.mediaType
	}
	return nil
}
