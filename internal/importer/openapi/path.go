package openapi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// pathVariable matches what inBraces does, and a variable with a template of its own: {name=farms/*}.
var pathVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(inBraces().String() + `|\{[\w.]+=[^{}]+\}`) })

// pathFiller replaces the variables of one path by placeholders.
type pathFiller struct {
	*builder
	path     string
	declared []parameter       // those in the path
	marks    map[string]string // by the name of the parameter
	err      error
}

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
	filler := pathFiller{builder: b, path: path, marks: map[string]string{}}
	filler.declared = filter(parameters, func(p parameter) bool { return p.in == cards.InPath })
	b.route.Path = b.route.PathTemplate(filler.fill(colonsToBraces(path, parameters)))

	for _, entry := range draft.SplitQuery(query) {
		isDeclared := slices.ContainsFunc(parameters, func(p parameter) bool { return p.in == cards.InQuery && p.name == entry.Key })
		if isDeclared && (entry.Value == "" || strings.Contains(entry.Value, "{")) {
			continue
		}
		b.taken[placeOf(cards.InQuery, entry.Key)] = true
		b.route.AddQuery(entry.Key, b.route.ConcealNamed(entry.Key, filler.fill(entry.Value), "a path's "+entry.Key))
	}
	for _, p := range filler.declared {
		if filler.marks[p.name] == "" {
			b.route.Note("the path parameter %q is left out, as the path has no place for it", p.name)
		}
	}
	return filler.err
}

func (f *pathFiller) fill(text string) string {
	return pathVariable().ReplaceAllStringFunc(text, f.placeholder)
}

// placeholder returns the mark for a variable, and adds its parameter when it is first met.
func (f *pathFiller) placeholder(variable string) string {
	whole := strings.Trim(variable, "${}")
	inner, _, _ := strings.Cut(whole, ":")
	inner, form, _ := strings.Cut(inner, "=")
	p := parameter{cards.InPath, strings.Trim(inner, "+*"), nil}
	i := slices.IndexFunc(f.declared, func(declared parameter) bool { return declared.name == whole || declared.name == p.name })
	switch {
	case i >= 0:
		p = f.declared[i]
	case strings.HasPrefix(variable, "$") || strings.HasPrefix(variable, "{{"):
		return variable
	}
	if f.marks[p.name] == "" {
		in, err := f.input(p)
		f.err = cmp.Or(f.err, err)
		if strings.Contains(form, "/") {
			in.Description = sentences("As in "+form+".", cmp.Or(in.Description, in.schema.description))
		}
		in.KeepSlashes = strings.ContainsAny(inner, "+*") || strings.Contains(form, "/") || form == "**" ||
			holdsSlashes(p, in.schema, strings.HasSuffix(f.path, variable))
		if strings.Contains(f.path, "('"+variable+"'") || strings.Contains(f.path, "='"+variable+"'") {
			in.Escape = "double" // OData
		}
		f.marks[p.name] = f.route.Mark("{{" + f.add(in) + "}}")
	}
	return variable[:strings.IndexByte(variable, '{')] + f.marks[p.name]
}

// colonsToBraces fixes /users/:id, as routers write it, where id is declared.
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
func holdsSlashes(p parameter, s *schema, isLast bool) bool {
	marked := func(n *document.Node) bool {
		return tree.IsTrue(n, "x-multi-segment") || tree.IsTrue(n, "x-ms-skip-url-encoding") || tree.IsTrue(n, "allowReserved") || tree.Text(n, "format") == "path"
	}
	if marked(p.node) || marked(p.node.Member("schema")) {
		return true
	}
	description := cmp.Or(tree.Text(p.node, "description"), s.description)
	if strings.Contains(strings.ToLower(description), "encode") {
		return false
	}
	isResourceName := resourceParameters.Has(p.name) && saysResourceName().MatchString(description)
	return isResourceName || needsSlash(s.keyword("pattern")) || isLast && strings.HasSuffix(strings.ToLower(p.name), "path")
}

// resourceParameters hold a name such as farms/1/fields/2 in APIs that follow Google's guidelines.
const resourceParameters draft.Vocabulary = "name parent resource"

var (
	saysResourceName = phrase(`\b[a-z]+s/[{*<\[]|\bresource name\b.*\b[a-z]+s/\w`)
	characterClass   = phrase(`\[(\\.|[^\]])*\]|\(\?:`)
)

// needsSlash reports whether a pattern spells out a slash. With a colon it is a URL or an ARN, which APIs want as one segment.
func needsSlash(pattern string) bool {
	literal := characterClass().ReplaceAllString(pattern, "")
	return strings.Contains(literal, "/") && !strings.Contains(literal, ":")
}
