package curl

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/lazyregexp"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

func (r *request) addBody() error {
	fromFile := slices.IndexFunc(r.data, r.readsFile)
	switch {
	case len(r.parts) > 0 && len(r.data) > 0:
		return r.parts[0].problem("curl sends -F or -d, never both; keep one")
	case len(r.parts) > 0:
		return r.addParts()
	case r.upload:
		r.SetFileBody("")
	case fromFile >= 0:
		r.SetFileBody(r.data[fromFile].text)
	default:
		data := r.joinedData()
		r.chooseContentType(data)
		if err := r.SetRawBody(data); err != nil {
			return r.data[0].problem("%v", err)
		}
	}
	return nil
}

// chooseContentType labels data as a form, as curl does, unless it plainly is none.
func (r *request) chooseContentType(data string) {
	entries := draft.SplitQuery(data)
	isText := len(entries) == 1 && entries[0].IsBare || strings.HasPrefix(data, "<")
	switch {
	case r.ContentType == "" && draft.LooksLikeJSON(data):
		r.Note("the data is sent as JSON, although curl would have labelled it a form")
		r.ContentType = draft.JSON
	case r.ContentType != "" && draft.MediaType(r.ContentType) != draft.Form:
	case isText:
		r.Note("the data is sent as text, although curl would have labelled it a form")
		r.ContentType = "text/plain"
	default:
		r.ContentType = draft.Form
	}
}

// readsFile reports whether curl would take an option's data from a file, which import never reads.
func (r *request) readsFile(o option) bool {
	return o.name != "data-raw" && o.name != "data-urlencode" && strings.HasPrefix(o.text, "@") && (o.text != "@-" || r.stdin == nil)
}

func (r *request) joinedData() string {
	var data strings.Builder
	for i, o := range r.data {
		if i > 0 && o.name != "json" {
			data.WriteByte('&')
		}
		switch {
		case o.name == "data-urlencode":
			data.WriteString(urlEncoded(o.text))
		case o.text == "@-" && r.stdin != nil && o.name != "data-raw":
			data.WriteString(strings.TrimSuffix(r.stdin.text, "\n"))
		default:
			data.WriteString(o.text)
		}
	}
	return data.String()
}

// urlEncoded does what --data-urlencode does. A value that would come from a file is left empty.
func urlEncoded(text string) string {
	if name, value, ok := strings.Cut(text, "="); ok {
		return strings.TrimPrefix(name+"="+url.QueryEscape(value), "=")
	}
	if name, _, ok := strings.Cut(text, "@"); ok {
		return name + "="
	}
	return url.QueryEscape(text)
}

// addParts reads -F: name=value, name=@file or name=<file, each perhaps with ;type= and ;filename=.
func (r *request) addParts() error {
	var entries []draft.Entry
	for _, o := range r.parts {
		name, value, ok := strings.Cut(o.text, "=")
		if !ok {
			return o.problem("this form field has no value; write name=value")
		}
		entry := draft.Entry{Key: name, Value: value}
		if o.name == "form" {
			entry = formPart(name, value)
		}
		entries = append(entries, entry)
	}
	return r.SetForm(draft.Multipart, entries)
}

var partOption = lazyregexp.New(`; *(type|filename)=("[^"]*"|[^;]*)`)

func formPart(name, value string) draft.Entry {
	options := map[string]string{}
	for _, match := range partOption().FindAllStringSubmatch(value, -1) {
		options[match[1]] = strings.Trim(match[2], `"`)
	}
	entry := draft.Entry{Key: name, MediaType: options["type"]}
	value = partOption().ReplaceAllString(value, "")
	switch {
	case strings.HasPrefix(value, "@"):
		entry.IsFile = true
		entry.Filename = cmp.Or(options["filename"], draft.BaseName(strings.Trim(value[1:], `"`)))
	case strings.HasPrefix(value, "<"):
	case len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"':
		entry.Value = strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(value[1 : len(value)-1])
	default:
		entry.Value = value
	}
	return entry
}
