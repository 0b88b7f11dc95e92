package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// addPath sets the route's path, with a parameter for each variable in it, declared or not.
func (b *builder) addPath(written string, parameters []parameter) error {
	// Documents tell operations on one path apart by a #fragment or a ?query.
	written, _, _ = strings.Cut(written, "#")
	written, _, _ = strings.Cut(written, "{?")
	path, query, _ := strings.Cut(written, "?")
	path = b.route.Conceal("/"+strings.TrimPrefix(path, "/"), "a path")
	if err := draft.CheckPath(path); err != nil {
		return err
	}

	marks := map[string]string{}
	var failure error
	fill := func(template string) string {
		return inBraces().ReplaceAllStringFunc(template, func(variable string) string {
			inner, _, _ := strings.Cut(strings.Trim(variable, "${}"), ":")
			i := slices.IndexFunc(parameters, func(p parameter) bool {
				return p.in == cards.InPath && (p.name == strings.Trim(variable, "${}") || p.name == strings.Trim(inner, "+*"))
			})
			p := parameter{cards.InPath, strings.Trim(inner, "+*"), nil}
			switch {
			case i >= 0:
				p = parameters[i]
			case strings.HasPrefix(variable, "$") || strings.HasPrefix(variable, "{{"):
				return variable
			}
			if marks[p.name] == "" {
				in, err := b.input(p)
				failure = cmp.Or(failure, err)
				in.KeepSlashes = strings.ContainsAny(inner, "+*") || holdsSlashes(p, strings.HasSuffix(path, variable))
				if strings.Contains(path, "('"+variable+"'") || strings.Contains(path, "='"+variable+"'") {
					in.Escape = "double" // OData
				}
				marks[p.name] = b.route.Mark("{{" + b.add(in) + "}}")
			}
			return variable[:strings.IndexByte(variable, '{')] + marks[p.name]
		})
	}
	b.route.Path = b.route.PathTemplate(fill(colonsToBraces(path, parameters)))

	for _, entry := range draft.SplitQuery(query) {
		isDeclared := slices.ContainsFunc(parameters, func(p parameter) bool { return p.in == cards.InQuery && p.name == entry.Key })
		if isDeclared && (entry.Value == "" || strings.Contains(entry.Value, "{")) {
			continue
		}
		b.taken[placeOf(cards.InQuery, entry.Key)] = true
		b.route.AddQuery(entry.Key, b.route.ConcealNamed(entry.Key, fill(entry.Value), "a path's "+entry.Key))
	}
	return failure
}

// colonsToBraces mends /users/:id, as routers write it, where id is declared.
func colonsToBraces(path string, parameters []parameter) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		name, ok := strings.CutPrefix(segment, ":")
		if ok && slices.ContainsFunc(parameters, func(p parameter) bool { return p.in == cards.InPath && p.name == name }) {
			segments[i] = "{" + name + "}"
		}
	}
	return strings.Join(segments, "/")
}

// holdsSlashes reports whether a path parameter spans segments. OpenAPI cannot say so, and each vendor has its own way.
func holdsSlashes(p parameter, isLast bool) bool {
	marked := func(n *document.Node) bool {
		return tree.IsTrue(n, "x-multi-segment") || tree.IsTrue(n, "x-ms-skip-url-encoding") || tree.IsTrue(n, "allowReserved") || tree.Text(n, "format") == "path"
	}
	if marked(p.node) || marked(p.node.Member("schema")) {
		return true
	}
	wantsEncoding := strings.Contains(strings.ToLower(tree.Text(p.node, "description")), "encode")
	return isLast && !wantsEncoding && strings.HasSuffix(strings.ToLower(p.name), "path")
}
