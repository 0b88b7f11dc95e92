package postman

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// addressOf returns a request's URL. As in Postman, its parts count, and raw only where it has none.
func addressOf(url *document.Node) draft.URL {
	if url.IsScalar() {
		return draft.SplitURL(url.Text)
	}
	host := strings.Join(tree.Texts(url, "host"), ".")
	if host == "" {
		return draft.SplitURL(tree.Text(url, "raw"))
	}
	if protocol := tree.Text(url, "protocol"); protocol != "" {
		host = strings.TrimSuffix(protocol, "://") + "://" + host
	}
	if port := tree.Text(url, "port"); port != "" {
		host += ":" + port
	}
	segments := []string{""}
	for _, segment := range tree.Items(url.Member("path")) {
		segments = append(segments, cmp.Or(segment.Text, tree.Text(segment, "value")))
	}
	path := strings.Join(segments, "/")
	if url.Member("path").IsScalar() {
		path = "/" + strings.TrimLeft(path, "/")
	}
	address := draft.SplitURL(host + path)
	if user := url.Member("auth"); user != nil {
		address.User = tree.Text(user, "user") + ":" + tree.Text(user, "password")
	}
	return address
}

func (c *converter) addURL() error {
	url := c.request.Member("url")
	address := addressOf(url)
	if address.Host+address.Path == "" {
		return errors.New("it has no URL")
	}
	server, err := c.setServer(&address)
	if err != nil {
		return err
	}
	server.Path = c.markPath(address.Path, variablesOf(url))
	if err := c.SetPath(server); err != nil {
		return err
	}
	query := draft.SplitQuery(server.Query)
	if listed := url.Member("query"); !isEmpty(listed) {
		query = append(query, c.entriesOf(listed, cards.InQuery)...)
	} else {
		query = append(query, draft.SplitQuery(address.Query)...)
	}
	return c.AddQueryEntries(slices.DeleteFunc(query, c.isSetByAuth))
}

// setServer sets baseUrl from the host of an address, where a variable may hold a scheme and a path too.
// It returns the server, and moves to the address's path what follows such a path, as in {{base}}orders.
func (c *converter) setServer(address *draft.URL) (draft.URL, error) {
	if end := strings.LastIndex(address.Host, "}}") + len("}}"); end > 1 && end < len(address.Host) && strings.HasSuffix(c.expand(address.Host[:end]), "/") {
		address.Path = "/" + address.Host[end:] + address.Path
		address.Host = address.Host[:end]
	}
	if c.Options.BaseURL != "" {
		c.Route.BaseURL = strings.TrimRight(c.Options.BaseURL, "/")
		if address.User != "" {
			c.SetBasic(c.markVariables(address.User, true))
		}
		return draft.URL{Host: draft.SplitURL(c.expand(address.Host)).Host}, nil
	}
	if address.Host == "" {
		return draft.URL{}, errors.New("its URL has no host; give one with --base-url")
	}
	server := draft.SplitURL(c.markSettings(address.Host))
	if server.Host == "" { // the value is only a path, as in a collection made from a document without servers
		server = draft.URL{Host: c.Own("base_url", "", "the server's address, such as https://api.example.com"), Path: server.Path}
	}
	server.Scheme = cmp.Or(server.Scheme, strings.ToLower(c.markSettings(address.Scheme)))
	server.User = cmp.Or(c.markVariables(address.User, true), server.User)
	return server, c.SetOrigin(server, c.ConcealPath(server))
}

// pathVariable matches /:name. As in Postman, a dot ends the name.
var pathVariable = lazyregexp.New(`/:[^/.:{}]+`)

// markPath returns a path with marks for its :name and {{name}} variables. declared holds the values and descriptions of the first kind.
func (c *converter) markPath(path string, declared map[string]*document.Node) string {
	marks := map[string]string{}
	path = pathVariable().ReplaceAllStringFunc(path, func(written string) string {
		name := written[len("/:"):]
		if marks[name] == "" {
			marks[name] = c.pathParameter(name, declared[name])
		}
		return "/" + marks[name]
	})
	path = c.markVariables(path, false)
	for i := range c.Parameters {
		p := &c.Parameters[i]
		p.KeepSlashes = strings.Contains(p.DefaultValue.String()+p.Example.String(), "/")
	}
	return path
}

func (c *converter) pathParameter(name string, variable *document.Node) string {
	value := tree.Text(variable, "value")
	if draft.IsCredentialField(name, value) || c.holdsCredential(value) {
		if variablePattern().FindString(value) == value && value != "" {
			return c.credential(nameOf(value))
		}
		return c.Own(draft.CredentialSuffix(name), value, "the "+name+" in the URL")
	}
	p := cards.Parameter{Key: name, In: cards.InPath, Description: descriptionOf(variable, maxParameterDescription)}
	return c.AddVariable(p, c.sampleOf(value))
}
