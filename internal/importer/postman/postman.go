// Package postman reads Postman collections, versions 2.0 and 2.1, into cards. Their scripts are never run.
package postman

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// Options steer the reading of a collection.
type Options struct {
	Name             string // of the card; default: the collection's
	BaseURL          string // in place of each request's server
	Include, Exclude []string
	Progress         func(done, total int) // optional
}

// Recognise reports whether a document is a collection.
func Recognise(root *document.Node) bool {
	root = unwrap(root)
	return root.Member("info") != nil && (root.Member("item") != nil || strings.Contains(tree.Text(root.Member("info"), "schema"), "postman"))
}

// unwrap returns the collection of a reply from Postman's own API.
func unwrap(root *document.Node) *document.Node { return cmp.Or(root.Member("collection"), root) }

// reader holds what the requests of one collection share.
type reader struct {
	Options
	// credentials are the variables that stand for a credential somewhere. Each is then one everywhere.
	credentials map[string]bool
	namesakes   map[string]int // how many requests have each name
}

// Read adds a route to set for each request, or the reason why there is none. A request that breaks the format is an error.
func Read(ctx context.Context, root *document.Node, set *draft.Set, o Options) error {
	root = unwrap(root)
	o.Name = cmp.Or(o.Name, draft.Shorten(oneLine(tree.Text(root.Member("info"), "name")), 100), "API")
	r := &reader{Options: o, credentials: map[string]bool{}, namesakes: map[string]int{}}
	all := requestsOf(newItem(root, nil))
	if len(all) == 0 {
		return tree.Fault(root, `the collection has no requests under "item", so there is nothing to call`)
	}
	for _, it := range all {
		r.namesakes[draft.SnakeCase(it.name)]++
	}
	filter := draft.Filter{Include: o.Include, Exclude: o.Exclude, Subject: "folder, request or path"}
	chosen, err := draft.Choose(set, filter, all, (*item).labels)
	if err != nil {
		return err
	}
	if err := r.findCredentials(ctx, all); err != nil {
		return err
	}
	set.IsWholeAPI = true
	for i, it := range chosen {
		if o.Progress != nil {
			o.Progress(i, len(chosen))
		}
		if err := cmp.Or(ctx.Err(), it.checkFormat()); err != nil {
			return err
		}
		if err := r.add(it, set); err != nil {
			set.LeaveOut(it.String(), err)
		}
	}
	noteScripts(set, chosen)
	return nil
}

// findCredentials converts every request once and throws the routes away, which fills r.credentials.
func (r *reader) findCredentials(ctx context.Context, all []*item) error {
	scratch := draft.NewSet("")
	for _, it := range all {
		if err := ctx.Err(); err != nil {
			return err
		}
		_, _ = r.convert(it, scratch) // the real reading reports what is wrong
	}
	return nil
}

func (r *reader) add(it *item, set *draft.Set) error {
	c, err := r.convert(it, set)
	if err != nil {
		return err
	}
	c.addReplies()
	if c.Auth.Type == cards.AuthOAuth2Login {
		set.Note("the API needs a person to sign in: set the variables, and run hookcard login on the card")
	}
	return set.Add(c.Route)
}

// noteScripts names the requests that have a script, and the folders whose script Postman runs for all that is in them.
func noteScripts(set *draft.Set, requests []*item) {
	var names []string
	seen := map[*item]bool{}
	for _, request := range requests {
		for it := request; it != nil && !seen[it]; it = it.parent {
			seen[it] = true
			if it.hasScript() {
				names = append(names, it.String())
			}
		}
	}
	if len(names) > 0 {
		set.Note("scripts are not run, so what they set must come from a parameter or a variable. These have one: " + strings.Join(names, "; "))
	}
}

// converter makes the route of one request.
type converter struct {
	*reader
	*draft.Request
	item    *item
	request *document.Node
	marks   map[string]string // by variable, for those that are parameters
}

func (r *reader) convert(it *item, set *draft.Set) (*converter, error) {
	c := &converter{reader: r, Request: draft.NewRequest(set.NewRoute(r.Name)), item: it, request: it.request(), marks: map[string]string{}}
	c.MarkVariables = c.markFieldVariables
	// A request with a method that no card sends is still read, so that findCredentials sees its credentials.
	methodErr := c.SetMethod(cmp.Or(tree.Text(c.request, "method"), http.MethodGet))

	for _, step := range []func() error{c.addURL, c.addAuth, c.addHeaders, c.addBody} {
		if err := step(); err != nil {
			return nil, cmp.Or(methodErr, err)
		}
	}
	c.AcceptByDefault("*/*")
	if it.behaviour("followRedirects") == "false" {
		c.FollowRedirects = new(false)
	}
	c.describe()
	return c, methodErr
}

// describe names the route after the request, and its folder where another request has that name.
// If the name is an address or in another script, the route keeps the name of its path.
func (c *converter) describe() {
	const maxBytes = 1000
	c.Description = cmp.Or(descriptionOf(c.request, maxBytes), descriptionOf(c.item.node, maxBytes))
	title := c.item.name
	if title == "" || strings.Contains(title, "://") || strings.HasPrefix(title, "{{") || strings.HasPrefix(title, "/") {
		return
	}
	folders := c.item.folders()
	c.Description = cmp.Or(c.Description, draft.Shorten(strings.Join(append(folders, title), ": "), maxBytes))
	name := draft.SnakeCase(title)
	if strings.Trim(name, "0123456789_") == "" {
		return
	}
	if c.namesakes[name] > 1 && len(folders) > 0 {
		name = draft.SnakeCase(name + " " + folders[len(folders)-1])
	}
	c.Route.Name = name
}

// descriptionOf returns a node's description, which is text or has it as its content.
func descriptionOf(n *document.Node, limit int) string {
	text := cmp.Or(tree.Text(n, "description"), tree.Text(n.Member("description"), "content"))
	if text == "" {
		return ""
	}
	return draft.Shorten(draft.RedactNamed(draft.PlainText(text[:min(len(text), 4*limit)])), limit)
}

// oneLine returns a name without credentials. Postman names an unnamed request by its whole URL, which may hold one.
func oneLine(name string) string {
	return draft.RedactNamed(strings.Join(strings.Fields(norm.NFKC.String(name)), " "))
}
