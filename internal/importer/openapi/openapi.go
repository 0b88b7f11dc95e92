// Package openapi reads OpenAPI 2.0 and 3 documents into cards.
//
// It walks the same ordered tree that cards are read from, and only as far as a request needs. So
// properties keep their order and numbers their digits, every complaint has a line, and a fault in
// one operation, or in a part that no request uses, harms nothing else.
package openapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// Options steer the reading of one document.
type Options struct {
	Name             string // of the card; default: the document's title
	BaseURL          string // in place of the document's servers
	Location         string // the URL that the document came from, if any
	Include, Exclude []string

	// Load reads a file by its path from the source's folder, where the source is FileName. Nil reads none.
	Load     func(name string) (*document.Node, error)
	FileName string

	Progress func(done, total int)

	// ToolBytes is the size that each tool is brought down to, as far as it can be; at most MaxToolBytes.
	// Once all tools together are too large for a card file, Read gives up with draft.ErrCardTooLarge.
	ToolBytes int
}

// Recognise reports whether a document says that it is OpenAPI.
func Recognise(root *document.Node) bool {
	return cmp.Or(root.Member("openapi"), root.Member("swagger")).IsScalar()
}

type reader struct {
	*schemas // of requests
	Options
	proseCache
	replies *replyReader
	// leastBytes spares the many operations that share a large schema from each finding out that it does not fit.
	leastBytes map[sizing]int
	root       *document.Node
	set        *draft.Set
	isSwagger  bool
	security   *security
	bytes      int // of the tools so far
}

// operation is one method of one path.
type operation struct {
	method, path string
	node, item   *document.Node // the operation, and the path item that it stands in
}

func (op operation) String() string {
	label := strings.ToUpper(op.method) + " " + op.path
	if id := tree.Text(op.node, "operationId"); id != "" {
		label += " (" + id + ")"
	}
	return label
}

// Read adds a route to set for each operation, or the reason why there is none.
func Read(ctx context.Context, root *document.Node, set *draft.Set, o Options) error {
	version := cmp.Or(root.Member("openapi"), root.Member("swagger"))
	major, _, _ := strings.Cut(version.Text, ".")
	if major != "2" && major != "3" {
		return tree.Fault(version, "OpenAPI %s is not a version that import reads; convert it to 2.0, 3.0 or 3.1", version.Text)
	}
	resolver := newResolver(root, o)
	r := &reader{
		schemas:    newSchemas(resolver, requests),
		Options:    o,
		proseCache: proseCache{},
		replies:    newReplyReader(resolver),
		leastBytes: map[sizing]int{},
		root:       root,
		set:        set,
		isSwagger:  major == "2",
	}
	r.indexHeirs(root)
	r.hidesSubtypes = o.ToolBytes == 0
	set.IsWholeAPI = true
	r.Name = cmp.Or(o.Name, r.prose(strings.Join(strings.Fields(tree.Text(root.Member("info"), "title")), " "), 100), "API")
	operations, err := r.operations()
	if err != nil {
		return err
	}
	r.security = r.newSecurity(operations)
	operations, err = r.choose(operations)
	if err != nil {
		return err
	}
	for i, op := range operations {
		if o.Progress != nil {
			o.Progress(i, len(operations))
		}
		if err := cmp.Or(ctx.Err(), r.add(op)); err != nil {
			return err
		}
	}
	if len(set.Variables) == 0 && len(r.security.schemes) == 0 {
		set.Note("the document names no authentication; if the API needs some, add auth to the card")
	}
	return nil
}

// add returns an error only for what ends the whole import.
func (r *reader) add(op operation) error {
	route := r.set.NewRoute(r.Name)
	err := r.convert(op, route)
	if err == nil {
		err = r.set.Add(route)
	}
	switch {
	case r.work > maxWork:
		return tree.Fault(op.node, "the document's references explode: its schemas merge into over %d parts; leave out %s with --exclude", maxWork, op)
	case errors.Is(err, errNoServer):
		return tree.Fault(cmp.Or(r.root.Member("servers"), r.root), "%v", err)
	case r.bytes > cards.MaxFileBytes:
		return draft.ErrCardTooLarge
	case err != nil:
		r.set.LeaveOut(op.String(), err)
	}
	return nil
}

func (r *reader) operations() ([]operation, error) {
	paths := r.root.Member("paths")
	if len(paths.Members()) == 0 {
		return nil, tree.Fault(cmp.Or(paths, r.root), "the document has no operations under \"paths\", so there is nothing to call")
	}
	// No card file could hold this many, and a path item that is shared by reference costs the source nothing.
	const maxOperations = 200_000
	methods := []string{"get", "post", "put", "patch", "delete", "head", "options", "trace", "connect", "query", "x-amazon-apigateway-any-method"}
	var operations []operation
	for _, entry := range paths.Children {
		if strings.HasPrefix(entry.Key, "x-") {
			continue
		}
		item, err := r.follow(entry)
		if err != nil {
			r.set.LeaveOut(entry.Key, err)
			continue
		}
		if item != entry {
			item = tree.Mapping(slices.Concat(entry.Children, item.Members())...)
		}
		for _, member := range item.Members() {
			if slices.Contains(methods, strings.ToLower(member.Key)) {
				operations = append(operations, operation{member.Key, entry.Key, member, item})
			}
		}
		for _, member := range item.Member("additionalOperations").Members() {
			operations = append(operations, operation{member.Key, entry.Key, member, item})
		}
		r.work += len(item.Members())
		if len(operations) > maxOperations || r.work > maxWork {
			return nil, tree.Fault(entry, "the document is over the limit of %d operations; split it", maxOperations)
		}
	}
	for i, op := range operations {
		if node, err := r.follow(op.node); err == nil { // else convert reports it
			operations[i].node = node
		}
	}
	return operations, nil
}

func (r *reader) convert(op operation, route *draft.Route) error {
	if err := route.SetMethod(op.method); err != nil {
		return err
	}
	if _, err := r.follow(op.node); err != nil {
		return err
	}
	if op.node.Kind != document.Map && op.node.Kind != document.Null {
		return tree.Fault(op.node, "it is not a mapping")
	}
	if marker := r.hidingMarker(op); marker != "" {
		return fmt.Errorf("the document hides it with %s", marker)
	}
	route.Name = routeName(op)
	route.Description = r.description(op)
	if err := r.setServer(op, route); err != nil {
		return err
	}
	taken, err := r.security.apply(op, route)
	if err != nil {
		return err
	}
	parameters, err := r.parameters(op, route)
	if err != nil {
		return err
	}
	b := builder{reader: r, route: route, taken: taken}
	if err := b.build(op, parameters); err != nil {
		return err
	}
	r.setAccept(op, route)
	reply := r.replies.read(op)
	route.Returns = reply.returns(min(maxReturns, r.ToolBytes/8))
	if route.Method == http.MethodGet {
		route.Paging = findPaging(reply, b.queryParameters())
		_, hasList := reply.findPage()
		route.ReadsList = hasList && draft.HasReadVerb(tree.Text(op.node, "operationId"))
	}
	r.bytes += len(route.Returns)
	return nil
}

func routeName(op operation) string {
	// An id in another script leaves nothing, or only its digits.
	if name := draft.SnakeCase(tree.Text(op.node, "operationId")); strings.Trim(name, "0123456789_") != "" {
		return name
	}
	return draft.SnakeCase(fmt.Sprintf("%s %s", strings.ToLower(op.method), strings.ReplaceAll(draft.Redact(op.path), "{", " by ")))
}

func (r *reader) description(op operation) string {
	limit := min(maxProse, max(r.ToolBytes/4, 120))
	summary := r.prose(cmp.Or(tree.Text(op.node, "summary"), tree.Text(op.item, "summary")), limit)
	description := r.prose(tree.Text(op.node, "description"), maxProse)
	if summary == "" && description == "" {
		description = r.prose(tree.Text(op.item, "description"), maxProse)
	}
	if !strings.HasPrefix(strings.ToLower(description), strings.ToLower(strings.TrimRight(summary, "."))) {
		description = sentences(summary, description)
	}
	if tree.IsTrue(op.node, "deprecated") {
		description = sentences("Deprecated.", description)
	}
	return draft.Shorten(description, limit)
}

// setAccept replaces the usual Accept: application/json where the API could answer that only with a 406.
func (r *reader) setAccept(op operation, route *draft.Route) {
	offered := tree.Texts(r.root, "produces")
	if op.node.Member("produces") != nil {
		offered = tree.Texts(op.node, "produces")
	}
	for _, response := range op.node.Member("responses").Members() {
		if strings.HasPrefix(response.Key, "2") {
			response, _ = r.follow(response)
			for _, content := range response.Member("content").Members() {
				offered = append(offered, content.Key)
			}
		}
	}
	offered = slices.DeleteFunc(offered, func(mediaType string) bool { return !draft.IsMediaType(mediaType) })
	admitsJSON := func(mediaType string) bool {
		return slices.Contains([]string{draft.JSON, "*/*", "application/*"}, draft.MediaType(mediaType))
	}
	isGiven := slices.ContainsFunc(route.Headers, func(h document.Pair) bool { return strings.EqualFold(h.Key, "Accept") })
	switch vendorJSON := slices.IndexFunc(offered, draft.IsJSON); {
	case len(offered) == 0 || isGiven || slices.ContainsFunc(offered, admitsJSON):
	case vendorJSON >= 0 && !strings.Contains(offered[vendorJSON], "*"):
		route.SetHeader("Accept", offered[vendorJSON])
	default:
		route.SetHeader("Accept", "*/*")
	}
}
