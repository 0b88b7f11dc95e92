package postman

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

const maxParameterDescription = 300

// entriesOf returns the entries of a query, a form or a list of headers. A disabled one is optional,
// and is dropped if it is a credential or another entry has its key.
func (c *converter) entriesOf(list *document.Node, in string) []draft.Entry {
	identify := func(key string) string {
		if in == cards.InHeader {
			return strings.ToLower(key)
		}
		return key
	}
	taken := map[string]bool{"": true}
	for _, node := range list.Items() {
		if !isDisabled(node) {
			taken[identify(tree.Text(node, "key"))] = true
		}
	}
	var entries []draft.Entry
	for _, node := range list.Items() {
		entry := c.entryOf(node, in)
		key := identify(tree.Text(node, "key"))
		switch {
		case key == "":
		case !isDisabled(node):
			entries = append(entries, entry)
		case !taken[key] && !c.isCredentialEntry(entry, in) && !strings.Contains(entry.Key, "{{"):
			taken[key] = true
			entry.IsOptional = true
			entry.IsBare = false
			entry.Value = c.sampleOf(entry.Value)
			entries = append(entries, entry)
		}
	}
	return entries
}

func (c *converter) entryOf(node *document.Node, in string) draft.Entry {
	entry := draft.Entry{
		Key:         c.expand(tree.Text(node, "key")),
		Value:       node.Member("value").String(),
		IsBare:      in == cards.InQuery && !node.Member("value").IsScalar(),
		Description: descriptionOf(node, maxParameterDescription),
		IsFile:      tree.Text(node, "type") == "file",
		MediaType:   tree.Text(node, "contentType"),
	}
	// A collection made from OpenAPI enables every entry, with a type for its value, and says which ones are required.
	isRequired := strings.HasPrefix(strings.ToLower(entry.Description), "(required)")
	entry.IsOptional = draft.TypeNamedBy(entry.Value) != "" && !isRequired
	if isRequired && !entry.IsBare {
		entry.Value = cmp.Or(entry.Value, "<string>")
	}
	if in == cards.InQuery { // these are stored as they stand in the URL
		entry.Key = draft.Unescape(entry.Key)
		entry.Value = draft.Unescape(strings.ReplaceAll(strings.TrimRight(entry.Value, "\r\n"), "+", " "))
	}
	if entry.IsFile {
		entry.Value = ""
		entry.Filename = draft.BaseName(cmp.Or(tree.Texts(node, "src")...))
	}
	return entry
}

func (c *converter) isCredentialEntry(entry draft.Entry, in string) bool {
	value := c.expand(entry.Value)
	if in == cards.InHeader && draft.IsCredentialHeader(entry.Key, value) || in == cards.InQuery && draft.IsCredential(entry.Key) || draft.IsCredentialField(entry.Key, value) {
		for _, written := range variablePattern().FindAllString(entry.Value, -1) {
			c.addCredential(nameOf(written))
		}
		return true
	}
	return c.holdsCredential(value)
}

// headersOf returns a list of headers. The format also allows them as lines of text.
func headersOf(n *document.Node) *document.Node {
	headers := tree.List()
	for _, header := range tree.Items(n.Member("header")) {
		if !header.IsScalar() {
			headers.Children = append(headers.Children, header)
		}
		for line := range strings.Lines(header.Text) {
			key, value, _ := strings.Cut(line, ":")
			headers.Children = append(headers.Children, tree.Mapping(tree.Named("key", document.Text(key)), tree.Named("value", document.Text(value))))
		}
	}
	return headers
}

func (c *converter) addHeaders() error {
	headers := headersOf(c.request)
	if err := draft.CheckCount(len(headers.Children), "headers"); err != nil {
		return err
	}
	for _, header := range c.entriesOf(headers, cards.InHeader) {
		if err := c.addHeader(header); err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) addHeader(header draft.Entry) error {
	name := strings.TrimSpace(header.Key)
	value := strings.TrimSpace(header.Value)
	isCredential := draft.IsCredentialHeader(name, c.expand(value))
	isAbout := func(names ...string) bool { return slices.Contains(names, strings.ToLower(name)) }
	switch {
	case name == "" || strings.HasPrefix(name, "//") || draft.IsTransportHeader(name) || isAbout("postman-token") || c.authSets(name):
		return nil
	case draft.IsIdempotencyHeader(name):
		c.IdempotencyHeader = name
		return nil
	case isAbout("content-type", "accept"):
		if header.IsOptional || c.sampleOf(value) == "" {
			return nil
		}
		return c.AddHeader(name, c.sampleOf(value))
	case isCredential:
		return c.AddHeader(name, cmp.Or(c.markVariables(value, true), c.Unset()))
	case header.IsOptional || value == "" || draft.TypeNamedBy(value) != "":
		p := cards.Parameter{Key: name, In: cards.InHeader, Description: header.Description, Required: new(!header.IsOptional && value != "")}
		c.AddVariable(p, value)
		return draft.CheckHeaderName(name)
	}
	marked := c.markVariables(value, false)
	c.Describe(marked, header.Description)
	return c.AddHeader(name, marked)
}
