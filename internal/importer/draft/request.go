package draft

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// Request makes a route from a sample request, as curl and Postman give one.
// Each value of the sample becomes a parameter of its type, with the value as its example.
type Request struct {
	*Route
	// MarkVariables returns a value with a mark for each of the source's own variables. By default it changes nothing.
	MarkVariables func(text string, isCredential bool) string

	variables    map[string]int // by mark, the index of a parameter that AddVariable added
	exampleBytes int            // what is left for examples, which count towards the tool's size
}

// NewRequest starts to fill a route.
func NewRequest(route *Route) *Request {
	return &Request{
		Route:         route,
		MarkVariables: func(text string, _ bool) string { return text },
		variables:     map[string]int{},
		exampleBytes:  8000,
	}
}

// blank matches how documentation marks a part to fill in: {id}, {{id}}, <id>, /:id or /ORDER_ID.
// It also matches ${id}, so that this is not taken for {id}.
var blank = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{+[^{}/]*\}+|\{\{ *\$?[\w.-]+ *\}\}|\{[\w.-]+\}|<[\w. -]+>|/:[A-Za-z_]\w*` +
		`|/(?:OWNER|REPO|ORG|USERNAME|[A-Z_]+_(?:ID|NUMBER|NAME|KEY|TOKEN))\b`)
})

func isBlank(text string) bool {
	return text != "" && text[0] != '$' && blank().FindString(text) == text
}

// AddVariable adds the parameter for one of the source's variables, whose sample value may be empty, and returns its mark.
func (r *Request) AddVariable(p cards.Parameter, sample string) string {
	p.Example = r.example(document.Text(sample))
	mark := r.Placeholder(p)
	r.variables[mark] = len(r.Parameters) - 1
	return mark
}

// Variable returns the parameter that AddVariable added, if marked text is its mark alone.
func (r *Request) Variable(marked string) *cards.Parameter {
	index, ok := r.variables[marked]
	if !ok {
		return nil
	}
	return &r.Parameters[index]
}

// holdsParameter reports whether the model fills a part of marked text, which a constant does not allow.
func (r *Request) holdsParameter(marked string) bool {
	return slices.ContainsFunc(template.Find(r.Template(marked)), func(slot template.Slot) bool { return slot.Kind == template.Placeholder })
}

// markField returns a value of a body with marks for its variables and credentials.
func (r *Request) markField(name, value string) string {
	isCredential := IsCredentialField(name, value)
	marked := r.MarkVariables(value, isCredential)
	if isCredential {
		return r.concealWhole(name, marked, "the value of "+name+" in the body")
	}
	return r.Conceal(marked, name+" in the body")
}

// parameter returns one that takes values like this one.
func (r *Request) parameter(key, in string, value *document.Node) cards.Parameter {
	p := cards.Parameter{Key: key, In: in, Type: typeOf(value), Example: r.example(value)}
	if value.Kind != document.List || len(value.Children) == 0 {
		return p
	}
	kind := broadTypeOf(value.Children[0])
	isMixed := slices.ContainsFunc(value.Children, func(item *document.Node) bool { return broadTypeOf(item) != kind })
	if kind != cards.TypeAny && kind != cards.TypeArray && !isMixed {
		p.Schema = tree.Mapping(tree.Named("items", tree.Mapping(tree.Named("type", document.Text(kind)))))
	}
	return p
}

// TypeNamedBy returns the type that a value such as <integer> names, or "". Samples made from a schema have these.
func TypeNamedBy(value string) string {
	switch value {
	case "<integer>", "<long>":
		return cards.TypeInteger
	case "<number>", "<double>", "<float>":
		return cards.TypeNumber
	case "<boolean>":
		return cards.TypeBoolean
	case "<string>", "<uuid>", "<date>", "<dateTime>", "<email>", "<uri>":
		return cards.TypeString
	}
	return ""
}

func typeOf(value *document.Node) string {
	if named := TypeNamedBy(value.Text); named != "" {
		return named
	}
	switch value.Kind {
	case document.String:
		return cards.TypeString
	case document.Bool:
		return cards.TypeBoolean
	case document.List:
		return cards.TypeArray
	case document.Map:
		return cards.TypeObject
	case document.Number:
		if strings.ContainsAny(value.Text, ".eE") {
			return cards.TypeNumber
		}
		return cards.TypeInteger
	}
	return cards.TypeAny
}

// broadTypeOf takes a whole number for any number. In a list of coordinates or weights, it is whole by accident.
func broadTypeOf(value *document.Node) string {
	return strings.Replace(typeOf(value), cards.TypeInteger, cards.TypeNumber, 1)
}

// typed returns text as the value that it spells. A long run of digits is an id.
func typed(text string) *document.Node {
	const longestNumber = 15
	node := document.Text(text)
	if text == "true" || text == "false" {
		node.Kind = document.Bool
	} else if document.IsNumber(text) && len(text) <= longestNumber && !strings.ContainsAny(text, "eE") {
		node.Kind = document.Number
	}
	return node
}

// example returns the value if it shows something and there is room for it.
func (r *Request) example(value *document.Node) *document.Node {
	written := value.String()
	size := len(document.AppendQuoted(nil, written))
	if written == "" || size > r.exampleBytes || value.Kind == document.Unquoted || isBlank(written) {
		return nil
	}
	r.exampleBytes -= size
	return value
}

// SetOrigin is SetServer for a sample's URL, whose scheme may be missing and whose host may have blanks.
func (r *Request) SetOrigin(u URL, basePath string) error {
	u.Host = blank().ReplaceAllStringFunc(u.Host, func(written string) string {
		name := strings.Trim(written, "${}<> ")
		return r.Own(name, "", "the "+name+" in the server's address")
	})
	return r.SetServer(u.WithScheme(), basePath)
}

// SetPath sets the path of u, with a parameter for each blank, and names the route by its method and that path.
func (r *Request) SetPath(u URL) error {
	path := r.ConcealPath(u)
	if err := CheckPath(path); err != nil {
		return err
	}
	marks := map[string]string{}
	path = blank().ReplaceAllStringFunc(path, func(written string) string {
		name := strings.Trim(written, "{}<>/: ")
		switch {
		case written[0] == '$':
			return written
		case marks[name] != "":
		case IsCredentialField(name, ""):
			marks[name] = r.Own(CredentialSuffix(name), "", "the "+name+" in the URL")
		default:
			marks[name] = r.Placeholder(cards.Parameter{Key: name, In: cards.InPath})
		}
		return written[:strings.Count(written, "/")] + marks[name]
	})
	r.Path = r.PathTemplate(path)
	r.Name = r.nameByPath(path)
	return nil
}

// nameByPath returns get_orders_by_id for GET /api/orders/{id}.
func (r *Request) nameByPath(marked string) string {
	words := mark().ReplaceAllStringFunc(marked, func(mark string) string {
		if r.holdsParameter(mark) {
			return " by " + r.Template(mark)
		}
		return " "
	})
	words = strings.TrimPrefix(strings.TrimSuffix(Unescape(words), ".json"), "/api/")
	return SnakeCase(strings.ToLower(r.Method) + " " + words)
}

// AcceptByDefault gives the route the Accept header that the source's own client sends when the sample has none.
func (r *Request) AcceptByDefault(mediaRange string) {
	isAccept := func(header document.Pair) bool { return strings.EqualFold(header.Key, "Accept") }
	if !slices.ContainsFunc(r.Headers, isAccept) {
		r.SetHeader("Accept", mediaRange)
	}
	// A card asks for JSON by itself.
	r.Headers = slices.DeleteFunc(r.Headers, func(header document.Pair) bool { return isAccept(header) && header.Value == JSON })
	if len(r.Headers) == 0 {
		r.Headers = nil
	}
}
