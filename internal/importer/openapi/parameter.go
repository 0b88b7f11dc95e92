package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

const inFormData = "formdata"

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
func (r *reader) parameters(op operation) ([]parameter, error) {
	var all []parameter
	for _, entry := range slices.Concat(tree.Items(op.item.Member("parameters")), tree.Items(op.node.Member("parameters"))) {
		node, err := r.follow(entry)
		if err != nil {
			return nil, err
		}
		p := parameter{strings.ToLower(strings.TrimSpace(tree.Text(node, "in"))), tree.Text(node, "name"), node}
		switch {
		case len(tree.Members(node)) == 0:
		case p.in == "" && p.name != "" && strings.Contains(op.path, "{"+p.name+"}"):
			all = append(all, parameter{cards.InPath, p.name, node})
		case !slices.Contains([]string{cards.InPath, cards.InQuery, cards.InHeader, cards.InCookie, cards.InBody, inFormData}, p.in):
			return nil, problem(node, "parameter %q is in %q, which is no place that a card can put it", p.name, p.in)
		case p.name != "" || p.in == cards.InBody:
			all = append(all, p)
		case tree.IsTrue(node, "required"):
			return nil, problem(node, "a required parameter has no name")
		}
	}
	r.work += len(all)
	key := func(p parameter) string { return p.in + " " + placeOf(p.in, p.name).name }
	return union(nil, all, key, func(_, later parameter) parameter { return later }), nil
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
	return b.inline(b.route, b.inputs)
}

func (b *builder) add(in input) string {
	b.inputs = append(b.inputs, in)
	return b.route.Add(in.Parameter)
}

func (b *builder) addParameter(p parameter) error {
	if p.in != cards.InQuery && p.in != cards.InHeader && p.in != cards.InCookie || b.taken[placeOf(p.in, p.name)] {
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
	if !b.supply(in) {
		b.add(in)
	}
	return nil
}

// supply deals with a parameter that is not the model's to fill, and reports whether this is one.
func (b *builder) supply(in input) bool {
	name, isHeader := strings.ToLower(in.Key), in.In == cards.InHeader
	switch {
	case isHeader && (draft.IsTransportHeader(name) || name == "content-type"):
	case isHeader && name == "accept":
		if value := cmp.Or(in.schema.fallback, cmp.Or(in.schema.enum...)); *in.Required && value.IsScalar() {
			_ = b.route.AddHeader("Accept", value.Text) // a value that HTTP refuses is only not asked for
		}
	case isHeader && draft.IsIdempotencyHeader(name):
		b.route.IdempotencyHeader = in.Key
	case b.isCopyOfToken(in.Key, in.Description):
	case !isAPIKey(in):
		return false
	case b.route.Auth.Type != "" && (!*in.Required || isHeader && name == "authorization"):
	case isHeader && name == "authorization":
		b.security.use(&scheme{kind: authorization, prefix: prefixInProse(in.Description)}, nil, b.route)
	default:
		value := b.route.Own(draft.CredentialSuffix(in.Key), fmt.Sprint(placeOf(in.In, in.Key), ""), "the API key, sent as "+in.Key)
		moveKey(cards.Auth{APIKey: b.route.Template(value), APIKeyName: in.Key, APIKeyLocation: in.In}, b.route)
	}
	return true
}

// isCopyOfToken reports whether a parameter is another place for the token that auth sends, as all of Slack's are.
func (b *builder) isCopyOfToken(name, description string) bool {
	return name == "token" && b.route.Auth.Type == cards.AuthBearer && strings.HasPrefix(strings.ToLower(description), "authentication token")
}

// isAPIKey finds the credentials that documents declare as plain parameters.
func isAPIKey(in input) bool {
	name := strings.ReplaceAll(draft.SnakeCase(in.Key), "_", "")
	endsIn := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	return in.In != cards.InCookie && in.schema.kind == cards.TypeString && (in.In == cards.InHeader && (name == "token" || name == "authorization") ||
		slices.ContainsFunc([]string{"apikey", "apitoken", "apisecret", "accesstoken", "authtoken", "authkey", "privatetoken", "subscriptionkey", "oauthtoken"}, endsIn))
}

func (b *builder) input(p parameter) (input, error) {
	in := input{Parameter: cards.Parameter{
		Key: p.name, In: p.in, Description: tree.Text(p.node, "description"),
		Required: new(p.in == cards.InPath || tree.IsTrue(p.node, "required")),
		Example:  b.exampleOf(p.node),
	}}
	node, isJSON := cmp.Or(p.node.Member("schema"), p.node), false // in 2.0 a parameter is its own schema
	if content := tree.Members(p.node.Member("content")); len(content) > 0 {
		if node, isJSON = content[0].Member("schema"), draft.IsJSON(content[0].Key); !isJSON {
			node = nil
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
	isList, isObject := b.mayBe(in.schema, cards.TypeArray), b.mayBe(in.schema, cards.TypeObject)
	style, explode := tree.Text(n, "style"), tree.IsTrue(n, "explode")
	if format := tree.Text(n, "collectionFormat"); format != "" || b.isSwagger && isList {
		style, explode = cmp.Or(format, "csv"), format == "multi"
	} else if style == "" || style == "form" {
		explode = explode || !tree.IsFalse(n, "explode") && in.In != cards.InPath && in.In != cards.InHeader
	}
	if in.In == cards.InPath && (style == cards.StyleLabel || style == cards.StyleMatrix) {
		in.Style, in.Explode = style, explode && (isList || isObject)
		return nil
	}
	if !isList && !isObject {
		return nil
	}
	joined := map[string]string{"spaceDelimited": cards.StyleSpace, "ssv": cards.StyleSpace, "pipeDelimited": cards.StylePipe, "pipes": cards.StylePipe}[style]
	isEntry := in.In == cards.InQuery || in.In == cards.InBody
	switch {
	case style == "tsv" || !isEntry && joined != "":
		return problem(n, "%q is a list in the style %s, which a card cannot write in its %s", in.Key, style, in.In)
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
