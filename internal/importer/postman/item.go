package postman

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// item is a request, a folder or the collection itself.
type item struct {
	node      *document.Node
	name      string
	parent    *item // nil for the collection
	variables map[string]*document.Node
}

func newItem(node *document.Node, parent *item) *item {
	return &item{node: node, name: oneLine(tree.Text(node, "name")), parent: parent, variables: variablesOf(node)}
}

// variablesOf returns the enabled variables of an item or a URL, by name.
func variablesOf(n *document.Node) map[string]*document.Node {
	variables := map[string]*document.Node{}
	for _, variable := range tree.Items(n.Member("variable")) {
		if !isDisabled(variable) {
			variables[cmp.Or(tree.Text(variable, "key"), tree.Text(variable, "id"))] = variable
		}
	}
	return variables
}

func (it *item) isFolder() bool { return it.parent == nil || it.node.Member("item") != nil }

// requestsOf returns the requests in a folder and below it, in order.
func requestsOf(folder *item) []*item {
	var requests []*item
	for _, node := range tree.Items(folder.node.Member("item")) {
		child := newItem(node, folder)
		if child.isFolder() {
			requests = append(requests, requestsOf(child)...)
		} else {
			requests = append(requests, child)
		}
	}
	return requests
}

// folders returns the names of those that the item is in, outermost first.
func (it *item) folders() []string {
	if it.parent == nil || it.parent.parent == nil {
		return nil
	}
	return append(it.parent.folders(), it.parent.name)
}

func (it *item) String() string {
	if it.parent == nil {
		return "the collection"
	}
	name := cmp.Or(it.name, fmt.Sprintf("the request on line %d", it.node.At.Line))
	path := strings.Join(append(it.folders(), name), "/")
	if it.isFolder() {
		return "the folder " + path
	}
	return path
}

// labels are what --include and --exclude match: each folder, alone and with those around it, and the request's name and path.
func (it *item) labels() []string {
	labels := []string{draft.SnakeCase(it.name), addressOf(it.request().Member("url")).Path}
	names := append(it.folders(), it.name)
	for i, name := range names {
		labels = append(labels, name, strings.Join(names[:i+1], "/"))
	}
	return labels
}

// request returns the item's request as a mapping. The format lets a URL stand for a GET of it.
func (it *item) request() *document.Node {
	request := it.node.Member("request")
	if request.IsScalar() {
		return tree.Mapping(tree.Named("url", request))
	}
	return request
}

// variable returns the innermost definition of a variable, or nil.
func (it *item) variable(name string) *document.Node {
	for ; it != nil; it = it.parent {
		if variable := it.variables[name]; variable != nil {
			return variable
		}
	}
	return nil
}

// auth returns the request's own auth, or else that of the nearest folder that has one.
func (it *item) auth() *document.Node {
	if it == nil {
		return nil
	}
	auth := cmp.Or(it.request().Member("auth"), it.node.Member("auth"))
	if kind := tree.Text(auth, "type"); kind == "" || kind == "inherit" {
		return it.parent.auth()
	}
	return auth
}

// behaviour returns a setting of protocolProfileBehavior, which is inherited too.
func (it *item) behaviour(name string) string {
	if it == nil {
		return ""
	}
	return cmp.Or(tree.Text(it.node.Member("protocolProfileBehavior"), name), it.parent.behaviour(name))
}

// hasScript reports whether the item has one with anything in it. Postman saves empty ones.
func (it *item) hasScript() bool {
	return slices.ContainsFunc(tree.Items(it.node.Member("event")), func(event *document.Node) bool {
		script := event.Member("script")
		return !isDisabled(event) && (script.Member("src") != nil || strings.TrimSpace(strings.Join(tree.Texts(script, "exec"), "")) != "")
	})
}

func isDisabled(entry *document.Node) bool {
	return tree.IsTrue(entry, "disabled") || tree.IsFalse(entry, "enabled")
}

// checkFormat refuses a request with a part that is not of the kind that the format gives it, as the part would be lost.
func (it *item) checkFormat() error {
	const text, list, mapping = document.String, document.List, document.Map
	refuse := func(at *document.Node, cause string) error {
		return tree.Fault(at, "%s: %s; export the collection from Postman again, or leave this out with --exclude", it, cause)
	}
	if it.request() == nil || it.request().Kind == document.Null {
		return refuse(it.node, `it has neither "request" nor "item"`)
	}
	request := it.request()
	url := request.Member("url")
	body := request.Member("body")
	for _, part := range []struct {
		node  *document.Node
		kinds []document.Kind
		want  string
	}{
		{it.node.Member("request"), []document.Kind{mapping, text}, "an object or a URL"},
		{request.Member("method"), []document.Kind{text}, "text"},
		{request.Member("auth"), []document.Kind{mapping}, "an object"},
		{request.Member("header"), []document.Kind{list, text}, "a list"},
		{url, []document.Kind{mapping, text}, "an object or text"},
		{url.Member("host"), []document.Kind{list, text}, "a list or text"},
		{url.Member("path"), []document.Kind{list, text}, "a list or text"},
		{url.Member("query"), []document.Kind{list}, "a list"},
		{body.Member("urlencoded"), []document.Kind{list, text}, "a list"},
		{body.Member("formdata"), []document.Kind{list}, "a list"},
		{body, []document.Kind{mapping}, "an object"},
	} {
		if !isEmpty(part.node) && !slices.Contains(part.kinds, part.node.Kind) {
			return refuse(part.node, fmt.Sprintf("its %q is not %s", part.node.Key, part.want))
		}
	}
	return nil
}

// isEmpty reports whether a value is absent, null, "", [] or {}. Exports use each of these for "none".
func isEmpty(n *document.Node) bool {
	return n == nil || n.Kind == document.Null || n.Text == "" && len(n.Children) == 0
}
