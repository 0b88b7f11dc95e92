package draft

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// Entry is a decoded entry of a query, a form or a multipart body.
type Entry struct {
	Key, Value  string
	IsBare      bool // it has no "="
	IsOptional  bool
	Description string

	// These are for the parts of a multipart body.
	IsFile              bool
	Filename, MediaType string
}

// CheckCount refuses more of something than a route can hold, before any work is spent on it.
func CheckCount(count int, what string) error {
	if count > maxSlots {
		return fmt.Errorf("it has over %d %s", maxSlots, what)
	}
	return nil
}

// byKey groups the entries that share a key, in the order of the first of each.
func (r *Request) byKey(entries []Entry) ([][]Entry, error) {
	var groups [][]Entry
	indexes := map[string]int{}
	for _, entry := range entries {
		if IsMarked(entry.Key) || entry.Key == "" || strings.Contains(entry.Key, "{{") {
			return nil, errors.New("a query or form entry has no plain name; write name=value, with no variable in the name")
		}
		index, ok := indexes[entry.Key]
		if !ok {
			index = len(groups)
			indexes[entry.Key] = index
			groups = append(groups, nil)
			r.Reserve(entry.Key)
		}
		groups[index] = append(groups[index], entry)
	}
	return groups, nil
}

// AddQueryEntries adds a parameter for each key of a query. One that is given twice becomes a list.
func (r *Request) AddQueryEntries(entries []Entry) error {
	if err := CheckCount(len(entries), "query entries"); err != nil {
		return err
	}
	hasValue := map[string]bool{}
	for _, entry := range entries {
		hasValue[entry.Key] = hasValue[entry.Key] || !entry.IsBare
	}
	var valued []Entry
	for _, entry := range entries {
		if !hasValue[entry.Key] {
			r.appendToPath(r.Conceal(r.MarkVariables(entry.Key, false), "the URL"))
			continue
		}
		marked := r.MarkVariables(entry.Value, IsCredential(entry.Key))
		entry.Value = r.ConcealNamed(entry.Key, marked, entry.Key+" in the query")
		valued = append(valued, entry)
	}
	groups, err := r.byKey(valued)
	for _, group := range groups {
		switch {
		case !r.hasVariable(group):
			r.addEntry(group, cards.InQuery)
		case len(group) == 1:
			r.AddQuery(group[0].Key, group[0].Value)
		default: // queryParams holds each key once
			for _, entry := range group {
				r.appendToPath(entry.Key, entry.Value)
			}
		}
	}
	return err
}

var escapeEntry = strings.NewReplacer("%", "%25", "&", "%26", "#", "%23", " ", "%20", "+", "%2B", "=", "%3D").Replace

// appendToPath writes a marked key, or a key and its value, into the query of the route's path.
func (r *Request) appendToPath(keyAndValue ...string) {
	separator := "?"
	if strings.Contains(r.Path, "?") {
		separator = "&"
	}
	r.Path = cmp.Or(r.Path, "/")
	for _, marked := range keyAndValue {
		r.Path += separator + r.PathTemplate(escapeEntry(marked))
		separator = "="
	}
}

// hasVariable reports whether a variable's parameter fills a part of some entry. One that fills all of it takes its description.
func (r *Request) hasVariable(group []Entry) bool {
	for _, entry := range group {
		r.Describe(entry.Value, entry.Description)
	}
	return slices.ContainsFunc(group, func(entry Entry) bool { return r.holdsParameter(entry.Value) })
}

// Describe gives a description to the variable that marked text stands for, if it has none.
func (r *Request) Describe(marked, description string) {
	if p := r.Variable(marked); p != nil {
		p.Description = cmp.Or(p.Description, description)
	}
}

// SetForm makes the entries the body, which is URL-encoded or multipart.
func (r *Request) SetForm(mediaType string, entries []Entry) error {
	r.SetBody(mediaType)
	entries = slices.Clone(entries)
	for i, entry := range entries {
		entries[i].Value = r.markField(entry.Key, entry.Value)
		if !IsMediaType(entry.MediaType) {
			entries[i].MediaType = ""
		}
	}
	groups, err := r.byKey(entries)
	// A variable may stand in several places, so only a template can place it.
	needsTemplate := slices.ContainsFunc(entries, func(entry Entry) bool { return r.holdsParameter(entry.Value) })
	fields := tree.Mapping()
	for _, group := range groups {
		if r.hasVariable(group) {
			fields.Children = append(fields.Children, tree.Named(r.Template(group[0].Key), valueOf(group, r.Constant)))
			continue
		}
		index := len(r.Parameters)
		r.addEntry(group, cards.InBody)
		if needsTemplate {
			p := &r.Parameters[index]
			p.In = ""
			p.Key = ""
			fields.Children = append(fields.Children, tree.Named(r.Template(group[0].Key), document.Text("{{"+p.Name+"}}")))
		}
	}
	if needsTemplate {
		r.BodyTemplate = fields
	}
	return err
}

// addEntry adds the parameter for the entries of one key.
func (r *Request) addEntry(group []Entry, in string) {
	first := group[0]
	var p cards.Parameter
	switch {
	case slices.ContainsFunc(group, func(entry Entry) bool { return IsMarked(entry.Value) }):
		r.Add(cards.Parameter{Key: first.Key, In: in, Value: valueOf(group, r.Constant), MediaType: first.MediaType})
		return
	case first.IsFile:
		p.Key = first.Key
	default:
		p = r.parameter(first.Key, in, valueOf(group, typed))
	}
	p.Description = first.Description
	p.MediaType = first.MediaType
	if first.IsOptional || !first.IsFile && !isList(group) && first.Value == "" {
		p.Required = new(false)
	}
	if first.IsFile {
		r.AddFile(p, isList(group), first.Filename)
	} else {
		r.Add(p)
	}
}

func isList(group []Entry) bool { return len(group) > 1 || strings.HasSuffix(group[0].Key, "[]") }

// valueOf returns the value of the entries of one key, each converted.
func valueOf(group []Entry, convert func(string) *document.Node) *document.Node {
	if !isList(group) {
		return convert(group[0].Value)
	}
	list := tree.List()
	for _, entry := range group {
		list.Children = append(list.Children, convert(entry.Value))
	}
	return list
}
