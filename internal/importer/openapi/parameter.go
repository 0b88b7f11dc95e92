package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// The places of a parameter that a card does not have.
const (
	inFormData    = "formdata"
	inQueryString = "querystring"
)

// place is where a parameter stands. No two of an operation's share one.
type place struct{ in, name string }

func placeOf(in, name string) place {
	if in == cards.InHeader {
		name = strings.ToLower(name)
	}
	return place{in, name}
}

// parameter is an entry of an operation's parameters, with its reference followed.
type parameter struct {
	in, name string
	node     *document.Node
}

// parameters returns the path's and then the operation's, which win.
func (r *reader) parameters(op operation, route *draft.Route) ([]parameter, error) {
	nodes, err := r.parameterNodes(op, route)
	if err != nil {
		return nil, err
	}
	var all []parameter
	for _, node := range nodes {
		p := parameter{strings.ToLower(strings.TrimSpace(tree.Text(node, "in"))), tree.Text(node, "name"), node}
		switch {
		case len(node.Members()) == 0:
		case p.in == "" && p.name != "" && strings.Contains(op.path, "{"+p.name+"}"):
			all = append(all, parameter{cards.InPath, p.name, node})
		case p.in == inQueryString && !isForm(node):
			all = append(all, parameter{inQueryString, cmp.Or(p.name, "query"), node})
		case p.in == inQueryString:
			entries, err := r.queryEntries(node, route)
			if err != nil {
				return nil, err
			}
			all = append(all, entries...)
		case !slices.Contains([]string{cards.InPath, cards.InQuery, cards.InHeader, cards.InCookie, cards.InBody, inFormData}, p.in):
			return nil, tree.Fault(node, "parameter %q is in %q, which is no place that a card can put it", p.name, p.in)
		case p.name != "" || p.in == cards.InBody:
			all = append(all, p)
		case tree.IsTrue(node, "required"):
			return nil, tree.Fault(node, "a required parameter has no name")
		default:
			route.Note("an optional parameter is left out: %v", tree.Fault(node, "it has no name"))
		}
	}
	r.work += len(all)
	key := func(p parameter) string { return p.in + " " + placeOf(p.in, p.name).name }
	return union(nil, all, key, keepLast), nil
}

// parameterNodes follows the references among an operation's parameters. A GET that has others goes without one that
// leads nowhere. A write does not, as that parameter may be what limits it.
func (r *reader) parameterNodes(op operation, route *draft.Route) ([]*document.Node, error) {
	var nodes []*document.Node
	var broken []error
	for _, entry := range slices.Concat(tree.Items(op.item.Member("parameters")), tree.Items(op.node.Member("parameters"))) {
		node, err := r.follow(entry)
		if err != nil {
			broken = append(broken, err)
		} else {
			nodes = append(nodes, node)
		}
	}
	for _, err := range broken {
		if route.Method != http.MethodGet || len(nodes) == 0 {
			return nil, err
		}
		route.Note("a parameter is left out: %v", err)
	}
	return nodes, nil
}

func isForm(querystring *document.Node) bool {
	content := querystring.Member("content").Members()
	return len(content) > 0 && draft.MediaType(content[0].Key) == draft.Form
}

// queryEntries turns a querystring parameter, which describes the whole query as a form, into one parameter an entry.
func (r *reader) queryEntries(node *document.Node, route *draft.Route) ([]parameter, error) {
	media, err := r.follow(node.Member("content").Members()[0])
	if err != nil {
		return nil, err
	}
	form := r.get(media.Member("schema"))
	if form.err != nil {
		return nil, form.err
	}
	properties := r.allProperties(form)
	if !form.closed && (form.open || len(properties) == 0) {
		route.ExtraArguments = cards.InQuery
	}
	var entries []parameter
	for _, p := range properties {
		isRequired := slices.Contains(form.required, p.name) && tree.IsTrue(node, "required")
		entry := tree.Mapping(tree.Named("schema", p.schema), tree.Named("required", document.Text(strconv.FormatBool(isRequired))))
		entry.Children = append(entry.Children, media.Member("encoding").Member(p.name).Members()...)
		entries = append(entries, parameter{cards.InQuery, p.name, entry})
	}
	return entries, nil
}

// builder makes the request of one route.
type builder struct {
	*reader
	route  *draft.Route
	taken  map[place]bool
	inputs []input // one for each of the route's parameters
}

func (b *builder) build(op operation, parameters []parameter) error {
	body, err := b.body(op, parameters)
	if err != nil {
		return err
	}
	for _, p := range parameters {
		b.route.Reserve(p.name)
	}
	if body != nil {
		for _, p := range body.schema.properties {
			b.route.Reserve(p.name)
		}
	}
	if err := b.addPath(op.path, parameters); err != nil {
		return err
	}
	for _, p := range parameters {
		if err := b.addParameter(p); err != nil {
			return err
		}
	}
	if err := b.addBody(body); err != nil {
		return err
	}
	return b.fit()
}

func (b *builder) add(in input) string {
	b.inputs = append(b.inputs, in)
	return b.route.Add(in.Parameter)
}

// addWholeQuery adds a querystring parameter that is one value, such as JSON or a JSONPath, as all that follows the "?".
func (b *builder) addWholeQuery(p parameter) error {
	in, err := b.input(p)
	if err != nil {
		return err
	}
	in.In = ""
	b.route.Path += "?{{" + b.add(in) + "}}"
	return nil
}

func (b *builder) addParameter(p parameter) error {
	if p.in == inQueryString {
		return b.addWholeQuery(p)
	}
	if p.in != cards.InQuery && p.in != cards.InHeader && p.in != cards.InCookie {
		return nil
	}
	if b.taken[placeOf(p.in, p.name)] {
		b.noteSupplied(input{Parameter: cards.Parameter{Key: p.name, In: p.in}}, byCard)
		return nil
	}
	in, err := b.input(p)
	if err != nil {
		return err
	}
	if p.in == cards.InHeader {
		if err := draft.CheckHeaderName(p.name); err != nil && *in.Required {
			return err
		} else if err != nil {
			b.route.Note("an optional parameter is left out: %v", err)
			return nil
		}
	}
	if reason := b.supply(in); reason != "" {
		b.noteSupplied(in, reason)
		return nil
	}
	b.add(in)
	return nil
}

func (b *builder) input(p parameter) (input, error) {
	in := input{Parameter: cards.Parameter{
		Key: p.name, In: p.in, Description: tree.Text(p.node, "description"),
		Required: new(p.in == cards.InPath || tree.IsTrue(p.node, "required")),
		Example:  b.exampleOf(p.node),
	}}
	node := cmp.Or(p.node.Member("schema"), p.node) // in 2.0 a parameter is its own schema
	isJSON := false
	if content := p.node.Member("content").Members(); len(content) > 0 {
		node = nil
		isJSON = draft.IsJSON(content[0].Key)
		if isJSON {
			node = content[0].Member("schema")
		}
	}
	s := *b.get(node)
	s.deprecated = s.deprecated || tree.IsTrue(p.node, "deprecated")
	if s.isAny() && !isJSON {
		s.kind = cards.TypeString
	}
	in.schema = &s
	if isJSON {
		in.Style = cards.StyleJSON
		return in, nil
	}
	return in, b.setStyle(&in, p.node)
}

// setStyle translates style and explode, or 2.0's collectionFormat, as the node gives them.
func (b *builder) setStyle(in *input, n *document.Node) error {
	isList := b.mayBe(in.schema, cards.TypeArray)
	isObject := b.mayBe(in.schema, cards.TypeObject)
	style := tree.Text(n, "style")
	explode := tree.IsTrue(n, "explode")
	if format := tree.Text(n, "collectionFormat"); format != "" || b.isSwagger && isList {
		style = cmp.Or(format, "csv")
		explode = format == "multi"
	} else if style == "" || style == "form" {
		explode = explode || !tree.IsFalse(n, "explode") && in.In != cards.InPath && in.In != cards.InHeader
	}
	if in.In == cards.InPath && (style == cards.StyleLabel || style == cards.StyleMatrix) {
		in.Style = style
		in.Explode = explode && (isList || isObject)
		return nil
	}
	if !isList && !isObject {
		return nil
	}
	joined := map[string]string{"spaceDelimited": cards.StyleSpace, "ssv": cards.StyleSpace, "pipeDelimited": cards.StylePipe, "pipes": cards.StylePipe}[style]
	isEntry := in.In == cards.InQuery || in.In == cards.InBody
	switch {
	case style == "tsv" || !isEntry && joined != "":
		return tree.Fault(n, "%q is a list in the style %s, which a card cannot write in its %s", in.Key, style, in.In)
	case in.In == cards.InPath || in.In == cards.InHeader:
		in.Explode = explode && isObject
	case style == cards.StyleDeepObject && isEntry && !strings.HasSuffix(in.Key, "[]"):
		in.Style = cards.StyleDeepObject
	// A name that ends in [] is made to be repeated, whatever the document says.
	case explode || strings.HasSuffix(in.Key, "[]"):
		if isObject || !isEntry {
			in.Style = cards.StyleRepeat
		}
	default:
		in.Style = cmp.Or(joined, cards.StyleComma)
	}
	return nil
}

// mayBe reports whether a schema, or one of its variants, is of this kind.
func (b *builder) mayBe(s *schema, kind string) bool {
	return s.kind == kind || slices.ContainsFunc(s.variants, func(n *document.Node) bool { return b.get(n).kind == kind })
}
