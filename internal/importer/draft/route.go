package draft

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// Route is a route in the making, with the server and credentials that decide its card.
//
// Readers work on marked text: the source's own text, in which a mark stands for each reference or
// placeholder that the reader meant. Only [Route.Template] turns marks into template syntax, and it
// escapes all the rest, so nothing in a source is ever expanded by accident.
type Route struct {
	cards.Route
	BaseURL string
	Auth    cards.Auth
	// ReadsList is set when the source itself names the route as a read, and shows a list as its reply.
	ReadsList bool

	set       *Set
	card      string
	stem      string // of its variables' names
	names     distinct
	reserved  map[string]bool
	marks     []string
	variables []Variable
	notes     []string
}

// A mark is a number between two of the characters that Unicode keeps for a program's internal use.
const markStart, markEnd = "\uFDD0", "\uFDD1"

var mark = lazyregexp.New(markStart + `(\d+)` + markEnd)

// NewRoute starts a route for the card of this name.
func (s *Set) NewRoute(card string) *Route {
	return &Route{set: s, card: card, stem: card, names: distinct{}, reserved: map[string]bool{}}
}

// NewRouteOn starts a route for the card that is named after a server.
// A hyphen is two underscores in its variables, or api-shop.com would get the token of api.shop.com.
func (s *Set) NewRouteOn(server URL) *Route {
	r := s.NewRoute(server.CardName())
	r.stem = strings.ReplaceAll(r.card, "-", "__")
	return r
}

// SetMethod accepts the five methods that a card can send.
func (r *Route) SetMethod(method string) error {
	r.Method = strings.ToUpper(method)
	if !slices.Contains([]string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}, r.Method) {
		return fmt.Errorf("a card sends GET, POST, PUT, PATCH or DELETE, not %s", r.Method)
	}
	return nil
}

// ExpectsBody reports whether the method is one that has a body unless told otherwise.
func (r *Route) ExpectsBody() bool {
	return r.Method != http.MethodGet && r.Method != http.MethodDelete
}

// sendsCredential reports whether the route has auth, or a credential in a header, a query entry or its URL.
func (r *Route) sendsCredential() bool {
	return r.Auth.Type != "" || slices.ContainsFunc(r.variables, func(v Variable) bool { return credential.OfName(v.Name) == credential.Yes })
}

// Note records something to tell the person if the route is added.
func (r *Route) Note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// Reserve keeps a name for the parameter that has it on the wire, so that $top does not take it from top.
func (r *Route) Reserve(key string) { r.reserved[key] = true }

// Add appends a parameter whose Key is its name on the wire, and returns the safe name that it got.
func (r *Route) Add(p cards.Parameter) string {
	name := SafeName(p.Key)
	if name != p.Key && r.reserved[name] || r.names[name] > 0 {
		name = SafeName(cmp.Or(p.In, cards.InBody) + "_" + name)
	}
	if r.names[name] > 0 {
		name = name[:min(len(name), maxNameLength-len("_99999"))]
	}
	p.Name = r.names.claim(name, "_", asIs)
	isPlaceholder := p.In == "" || p.In == cards.InNone || p.In == cards.InPath && p.Style != cards.StyleMatrix
	if p.Key == p.Name || isPlaceholder {
		p.Key = ""
	}
	if p.In == cards.InPath || p.In == cards.InBody && r.ExpectsBody() {
		p.In = "" // where it would go anyway
	}
	r.Parameters = append(r.Parameters, p)
	return p.Name
}

// Placeholder adds a parameter and returns the mark that stands for it.
func (r *Route) Placeholder(p cards.Parameter) string { return r.Mark("{{" + r.Add(p) + "}}") }

// Mark returns the mark for a piece of template syntax.
func (r *Route) Mark(syntax string) string {
	r.marks = append(r.marks, syntax)
	return markStart + strconv.Itoa(len(r.marks)-1) + markEnd
}

// Environment returns the mark for an environment variable of exactly this name.
func (r *Route) Environment(name, purpose string) string {
	r.variables = append(r.variables, Variable{Name: name, Purpose: purpose})
	return r.Mark("${" + name + "}")
}

// Own returns the mark for an environment variable that is named after the card, so that a source
// cannot choose one of the user's. Values with different identities get different variables.
func (r *Route) Own(suffix, identity, purpose string) string {
	return r.Environment(r.ownName(suffix, identity), purpose)
}

// OwnOptional is Own for a variable that may stay unset.
func (r *Route) OwnOptional(suffix, identity, purpose string) string {
	name := r.ownName(suffix, identity)
	r.variables = append(r.variables, Variable{Name: name, Purpose: "if the API asks for it: " + purpose})
	return r.Mark("${" + name + ":-}")
}

func (r *Route) ownName(suffix, identity string) string {
	key := [3]string{r.card, suffix, identity}
	name, ok := r.set.variable[key]
	if !ok {
		name = "CARD_" + cmp.Or(cards.ToolName(r.stem), "api") + "_" + cmp.Or(SnakeCase(suffix), "value")
		name = r.set.variables.claim(strings.ToUpper(name), "_", asIs)
		r.set.variable[key] = name
	}
	return name
}

// Take keeps any parameter from having this name.
func (r *Route) Take(name string) { r.names[SafeName(name)] = 1 }

// Flag returns the mark for a variable that --var supplies.
func (r *Route) Flag(name, purpose string) string {
	name = SafeName(name)
	r.variables = append(r.variables, Variable{Name: name, Purpose: purpose, IsFlag: true})
	return r.Mark("{{" + name + "}}")
}

// IsMarked reports whether text holds a mark.
func IsMarked(text string) bool { return strings.Contains(text, markStart) }

// CutMark returns the mark that text starts with, or "".
func CutMark(text string) string {
	if end := strings.Index(text[:min(len(text), 20)], markEnd); end >= 0 && strings.HasPrefix(text, markStart) {
		return text[:end+len(markEnd)]
	}
	return ""
}

// Template returns marked text as a card's template.
func (r *Route) Template(marked string) string {
	return r.unmark(marked, func(text string, _ bool) string { return template.Escape(text) })
}

// unmark replaces each mark by its syntax, and passes the text around marks through literal.
func (r *Route) unmark(marked string, literal func(text string, beforeMark bool) string) string {
	var out strings.Builder
	done := 0
	for _, at := range mark().FindAllStringSubmatchIndex(marked, -1) {
		// A source may imitate a mark. Dropping that would join the text on both sides after it was escaped.
		if i, err := strconv.Atoi(marked[at[2]:at[3]]); err == nil && i < len(r.marks) {
			out.WriteString(literal(marked[done:at[0]], true) + r.marks[i])
			done = at[1]
		}
	}
	return out.String() + literal(marked[done:], false)
}

// Constant returns marked text as the value of a parameter or a leaf of a body template.
func (r *Route) Constant(marked string) *document.Node { return document.Text(r.Template(marked)) }

// AddQuery adds a fixed query entry.
func (r *Route) AddQuery(key, marked string) {
	r.QueryParams = append(r.QueryParams, document.Pair{Key: r.Template(key), Value: r.Template(marked)})
}

// AddFile adds two parameters: a multipart file or a list of them, and the file name, by which many APIs store it or tell its type.
func (r *Route) AddFile(p cards.Parameter, isList bool, filename string) {
	p.In = cards.InBody
	p.Type = cards.TypeFile
	if isList {
		item := tree.Mapping(tree.Named("type", document.Text(cards.TypeString)), tree.Named("contentEncoding", document.Text("base64")))
		p.Type = cards.TypeArray
		p.Schema = tree.Mapping(tree.Named("items", item))
	}
	name := r.Add(p)
	if IsMarked(filename) || filename == "" {
		filename = name
	}
	nameOfName := r.Add(cards.Parameter{
		Key: name + "_filename", In: cards.InNone, DefaultValue: document.Text(filename),
		Description: "The name of the file, with its extension.",
	})
	r.Parameters[len(r.Parameters)-2].Filename = "{{" + nameOfName + "}}"
}
