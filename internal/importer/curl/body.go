package curl

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

func (r *request) addBody() error {
	if slices.ContainsFunc(r.data, func(o option) bool { return o.name == "json" }) {
		r.ContentType = cmp.Or(r.ContentType, draft.JSON)
	}
	data := r.joinedData()
	switch trimmed := strings.TrimSpace(data); {
	case len(r.parts) > 0 && len(r.data) > 0:
		return r.parts[0].problem("curl sends -F or -d, never both; keep one")
	case len(r.parts) > 0:
		return r.addParts()
	case r.upload || slices.ContainsFunc(r.data, r.readsFile):
		r.addFileBody()
	case data == "":
		r.SetBody("")
	case draft.IsJSON(r.ContentType):
		return r.addJSON(data)
	case r.ContentType == "" && strings.IndexAny(trimmed, "{[") == 0:
		r.Note("the data is sent as JSON, although curl would have labelled it a form")
		r.ContentType = draft.JSON
		return r.addJSON(data)
	case r.ContentType == "" || draft.MediaType(r.ContentType) == draft.Form:
		return r.addForm(data)
	case draft.MediaType(r.ContentType) == draft.Multipart:
		return r.addCopiedParts(data)
	default:
		r.addText(data)
	}
	return nil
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

func (r *request) setWholeBody(p cards.Parameter) {
	p.Key = "body"
	r.BodyTemplate = r.Constant(r.Placeholder(p))
}

func (r *request) addFileBody() {
	fromJSONFile := slices.ContainsFunc(r.data, func(o option) bool { return strings.HasSuffix(o.text, ".json") })
	switch {
	case draft.IsJSON(r.ContentType) || r.ContentType == "" && fromJSONFile:
		r.SetBody(cmp.Or(r.ContentType, draft.JSON))
		r.setWholeBody(cards.Parameter{Type: cards.TypeAny, Description: "The JSON to send."})
	case draft.IsText(r.ContentType):
		r.SetBody(r.ContentType)
		r.setWholeBody(cards.Parameter{Description: "The text to send, as " + draft.MediaType(r.ContentType) + "."})
	case draft.MediaType(r.ContentType) == draft.Form:
		r.SetBody(draft.Form)
		r.setWholeBody(cards.Parameter{Type: cards.TypeObject, Description: "The fields of the form."})
	default:
		r.SetBody(cmp.Or(r.ContentType, draft.Binary))
		r.setWholeBody(cards.Parameter{Type: cards.TypeFile})
	}
}

func (r *request) addForm(data string) error {
	entries := draft.SplitQuery(data)
	if len(entries) == 1 && entries[0].IsBare || strings.HasPrefix(data, "<") {
		r.Note("the data is sent as text, although curl would have labelled it a form")
		r.ContentType = "text/plain"
		r.addText(data)
		return nil
	}
	r.SetBody(draft.Form)
	return r.addEntries(entries, cards.InBody)
}

var xmlElement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<(?:\w+:)?([\w-]+)(?:\s[^<>]*)?>([^<]+)</`) })

// addText leaves a body to the model, unless it holds a variable or a credential, which the model must not see.
func (r *request) addText(data string) {
	r.SetBody(r.ContentType)
	data = xmlElement().ReplaceAllStringFunc(data, func(element string) string {
		match := xmlElement().FindStringSubmatch(element)
		return strings.TrimSuffix(element, match[2]+"</") + r.concealField(match[1], match[2]) + "</"
	})
	if data = r.Conceal(data, "the body"); draft.IsMarked(data) {
		r.BodyTemplate = r.Constant(data)
		return
	}
	r.setWholeBody(cards.Parameter{Example: r.example(document.Text(data))})
}

func (r *request) concealField(name, value string) string {
	if draft.IsCredentialField(name, value) {
		return r.ConcealNamed(name, value, name+" in the body")
	}
	return r.Conceal(value, name+" in the body")
}

// addEntries adds a parameter for each key of a query or a form. One that is given twice becomes a list.
func (r *request) addEntries(entries []draft.Entry, in string) error {
	var keys []string
	values := map[string][]string{}
	for _, entry := range entries {
		if draft.IsMarked(entry.Key) || entry.Key == "" {
			return errors.New("a query or form entry has no plain name; write name=value, in single quotes if the name holds a $")
		}
		if values[entry.Key] == nil {
			keys = append(keys, entry.Key)
			r.Reserve(entry.Key)
		}
		value := entry.Value
		if in == cards.InQuery {
			value = r.ConcealNamed(entry.Key, value, entry.Key+" in the query")
		} else {
			value = r.concealField(entry.Key, value)
		}
		values[entry.Key] = append(values[entry.Key], value)
	}
	for _, key := range keys {
		r.addEntry(key, values[key], in)
	}
	return nil
}

func (r *request) addEntry(key string, values []string, in string) {
	isFixed, all := slices.ContainsFunc(values, draft.IsMarked), tree.List()
	for _, value := range values {
		if isFixed {
			all.Children = append(all.Children, r.Constant(value))
		} else {
			all.Children = append(all.Children, typed(value))
		}
	}
	value := all
	if len(values) == 1 && !strings.HasSuffix(key, "[]") {
		value = all.Children[0]
	}
	if isFixed {
		r.Add(cards.Parameter{Key: key, In: in, Value: value})
	} else {
		r.Add(r.parameter(key, in, value))
	}
}

// typed returns the text of a query or a form as the value that it spells. A long run of digits is an id.
func typed(text string) *document.Node {
	const longestNumber = 15
	node := document.Text(text)
	if text == "true" || text == "false" {
		node.Kind = document.Bool
	} else if document.IsNumber(text) && len(text) <= longestNumber && !strings.ContainsAny(text, "eE") {
		node.Kind = document.Number
	}
	return node
}

// parameter returns one that takes values like this one.
func (r *request) parameter(key, in string, value *document.Node) cards.Parameter {
	p := cards.Parameter{Key: key, In: in, Type: typeOf(value), Example: r.example(value)}
	if value.String() == "" {
		p.Required, p.Nullable = new(false), value.Kind == document.Null
	}
	if value.Kind != document.List || len(value.Children) == 0 {
		return p
	}
	// Whole numbers in a list of coordinates or weights are an accident of the example.
	itemType := func(item *document.Node) string {
		return strings.Replace(typeOf(item), cards.TypeInteger, cards.TypeNumber, 1)
	}
	kind := itemType(value.Children[0])
	if kind != cards.TypeAny && kind != cards.TypeArray && !slices.ContainsFunc(value.Children, func(item *document.Node) bool { return itemType(item) != kind }) {
		p.Schema = tree.Mapping(tree.Named("items", tree.Mapping(tree.Named("type", document.Text(kind)))))
	}
	return p
}

func typeOf(value *document.Node) string {
	switch value.Kind {
	case document.String:
		return cards.TypeString
	case document.Bool:
		return cards.TypeBoolean
	case document.List:
		return cards.TypeArray
	case document.Map:
		return cards.TypeObject
	case document.Number:
		if strings.ContainsAny(value.Text, ".eE") {
			return cards.TypeNumber
		}
		return cards.TypeInteger
	}
	return cards.TypeAny
}

// example returns the value if it shows something and there is room for it. A {blank} shows nothing.
func (r *request) example(value *document.Node) *document.Node {
	written := value.String()
	size := len(document.AppendQuoted(nil, written))
	if written == "" || size > r.exampleBytes || written[0] != '$' && blank().FindString(written) == written {
		return nil
	}
	r.exampleBytes -= size
	return value
}
