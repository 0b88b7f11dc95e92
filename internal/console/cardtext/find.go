package cardtext

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"go.yaml.in/yaml/v4"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
)

type vocabulary struct {
	// secret says, for each folded field name of a card, whether its value is a credential.
	secret map[string]bool

	scheme, authorization, curlUser, userInfo, entry, member, opaque, comment, key, word *regexp.Regexp
}

var known = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{
		secret:        map[string]bool{"url": false, "label": false, "kind": false, "tooltype": false, "hassecret": false, "id": false},
		scheme:        regexp.MustCompile(`(?i)^\s*(bearer|basic|token) `),
		authorization: regexp.MustCompile(`\bBearer +([\w.~+/-]{7,}[\w=]+)|\bBasic +([A-Za-z\d+/=]{12,})`),
		curlUser:      regexp.MustCompile(`\s(?:-u|--user) +["']?([^\s"':]*:[^\s"']*)`),
		// A password may hold a slash, but a port and a path are no password.
		userInfo: regexp.MustCompile(`:\\?/\\?/([^/\s"']+|[\w.-]+:\d*[^\d/\s"'][^\s"']*)@`),
		entry:    regexp.MustCompile(`(?:^|[?&;\s"']|\\u0026)([\w.%\[\]-]+)=((?:\{\{[^{}]*\}\}|[^&\s"'#\\])+)`),
		member:   regexp.MustCompile(`([\w.-]+)(?:\\?"\s*:\s*\\?"((?:[^"\\]|\\[^"])+)|>([^<>]+)</)`),
		opaque:   regexp.MustCompile(`/([\w-]{20,})`),
		comment:  regexp.MustCompile(`([\w.-]+)["']?: *("[^"]*"|'[^']*'|(?:(?i:bearer|basic|token) )?(?:[^\s,{}]+ *(?:[,}#]|$)|[^\s,{}"']*\d[^\s,{}"']*))`),
		key:      regexp.MustCompile(`([\w$.-]*)["']? *:`),
		word:     regexp.MustCompile(`^[\s"'{\[-]*([\w-]+)`),
	}
	v.learn(reflect.TypeFor[cards.Card]())
	return v
})

func (v *vocabulary) learn(t reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		v.learn(t.Elem())
	case reflect.Struct:
		for _, field := range document.Fields(t) {
			v.secret[document.Fold(field.Key)] = field.Secret
			v.learn(field.Type)
		}
	default:
	}
}

// found is a credential's place, and the quote that it stands between, if any.
type found struct {
	span
	quote     byte
	certainty certainty
}

// certainty says how sure it is that a value is a credential.
type certainty uint8

const (
	certain  certainty = iota
	likely             // a comment or a broken line names it as one
	doubtful           // it is hidden only because its file does not parse
)

// finder looks for credentials in a text of any shape, so that it also sees those in the parts of
// a file that are faulty, switched off or not served. Hiding too much is harmless, so in doubt it hides.
type finder struct {
	*vocabulary
	text  string
	found []found

	quote           byte
	certainty       certainty
	isWebhook       bool               // the card's address is itself the credential
	visited         map[visit]bool     // aliases can lead to a part very often
	constants       map[string][]*part // the value of each parameter, by name
	credentialSlots map[string]bool    // the placeholders that stand for a credential
}

// setting is what the keys around a value mean.
type setting uint8

const (
	inFields setting = iota // they are a card's own
	inAuth
	inFree   // they are sent: headers, query entries, a body
	inReply  // they describe or imitate data
	inSecret // all is hidden
)

type visit struct {
	*part
	setting
}

// slowToSearch is the size from which a text's places are remembered. A base is masked again for each edit of a card that extends it.
const slowToSearch = 100 << 10

var recentPlaces, _ = lru.New[string, []found](4) // it fails only for a size below 1

// findCredentials returns the places of the credentials that are written out in a text, in no order.
func findCredentials(text string) []found {
	if len(text) < slowToSearch {
		return searchText(text)
	}
	places, isKnown := recentPlaces.Get(text)
	if !isKnown {
		places = searchText(text)
		recentPlaces.Add(text, places)
	}
	return slices.Clone(places)
}

func searchText(text string) []found {
	f := finder{vocabulary: known(), text: text, visited: map[visit]bool{}, constants: map[string][]*part{}, credentialSlots: map[string]bool{}}
	documents, err := parse(text)
	for _, root := range documents {
		f.walk(root, inFields)
	}
	for name, values := range f.constants {
		if f.credentialSlots[name] {
			for _, value := range values {
				f.walk(value, inSecret)
			}
		}
	}
	f.quote = 0
	// Text that is not a mapping or a list is a card that has lost its structure.
	if err != nil || slices.ContainsFunc(documents, func(root *part) bool { return root.node.Kind == yaml.ScalarNode }) {
		f.searchLines()
	}
	f.certainty = likely
	f.searchComments()
	return f.found
}

// findShapes returns the places of the credentials that their look gives away, wherever they stand.
func findShapes(text string) []found {
	f := finder{text: text}
	for _, shape := range credential.Find(text) {
		f.hideLiteral(span{shape.Start, shape.End})
	}
	return f.found
}

func (f *finder) walk(p *part, in setting) {
	if p.target != nil {
		if !f.visited[visit{p.target, in}] {
			f.visited[visit{p.target, in}] = true
			f.walk(p.target, in)
		}
		return
	}
	if p.node.Kind == yaml.ScalarNode {
		inside := f.inside(p)
		if in == inSecret && p.node.ShortTag() != "!!null" {
			f.hide(inside)
		} else {
			f.search(inside)
		}
		return
	}
	if in == inFields || in == inAuth {
		f.inspectFields(p)
	} else if value := p.member("value"); in == inFree && value != nil && p.namesCredential() {
		f.walk(value, inSecret)
	}
	for _, child := range p.children {
		if child.key == nil {
			f.walk(child, in)
			continue
		}
		f.inspectKey(child, in)
		if in == inAuth && p.findsTokenWith(child) {
			continue
		}
		f.walk(child, f.settingOf(child, in))
	}
}

// findsTokenWith reports whether a member of auth is a login's jq program, which has the key that a bearer token has.
func (p *part) findsTokenWith(member *part) bool {
	return p.textOf("type") == cards.AuthLogin && member == p.member("token") && strings.HasPrefix(member.node.Value, ".")
}

// inside returns a scalar less its quotes or its block header.
func (f *finder) inside(p *part) span {
	f.quote = 0
	switch {
	case p.isQuoted():
		f.quote = f.text[p.start]
		return span{p.start + 1, p.end - 1}
	case p.isBlockText():
		return span{lineEnd(f.text, p.start), p.end}
	}
	return p.span
}

func (f *finder) settingOf(member *part, in setting) setting {
	key := member.key.node.Value
	name := document.Fold(key)
	secret, isField := f.secret[name]
	switch {
	case in == inSecret || in == inReply || key == "<<":
		return in
	case in == inFree && member.isCredentialUnder(key):
		return inSecret
	case in == inFree:
		return inFree
	case secret, !isField && (in == inAuth || member.isCredentialUnder(key) && !resolved(member).isMap()):
		return inSecret
	}
	switch name {
	case "auth", "signing":
		if !resolved(member).isMap() {
			return inSecret
		}
		return inAuth
	case "headers", "defaultheaders":
		headers := resolved(member)
		switch {
		case headers.isMap():
			return inFree
		case len(headers.children) > 0 && resolved(headers.children[0]).isMap(): // Fish Audio's: a name and a value each
			return inFields
		}
		return inSecret // names and values have run together
	case "queryparams", "query", "params", "bodytemplate", "value":
		return inFree
	case "responsemapping", "responseexample", "mocks", "mockresponses", "schema", "example":
		return inReply
	}
	return inFields
}

func resolved(p *part) *part {
	if p.target != nil {
		return p.target
	}
	return p
}

// inspectKey finds a credential that a missing space or a comma has turned into a key.
func (f *finder) inspectKey(member *part, in setting) {
	key := f.inside(member.key)
	_, isField := f.secret[document.Fold(member.key.node.Value)]
	if colon := strings.IndexByte(f.textAt(key), ':'); colon >= 0 && member.start == member.end {
		f.hide(span{key.start + colon + 1, key.end})
	} else if in == inAuth && !isField && member.start == member.end {
		f.hide(key)
	}
}

// inspectFields finds what is a credential because of the fields beside it.
func (f *finder) inspectFields(p *part) {
	if address := p.textOf("baseurl") + p.textOf("url"); address != "" {
		f.isWebhook = strings.Contains(address, "hook")
	}
	// An API that takes its key as the user takes no password.
	if user := p.member("username"); user != nil && len(p.textOf("password")) <= 1 {
		f.walk(user, inSecret)
	}
	if key := p.member("key"); key != nil && p.member("name") == nil { // it is no parameter's
		f.walk(key, inSecret)
	}
	value := p.member("value")
	if value == nil {
		return
	}
	name := p.textOf("name")
	f.constants[name] = append(f.constants[name], value)
	if name == "" || p.member("<<") != nil || p.namesCredential() {
		f.walk(value, inSecret)
	}
}

// namesCredential reports whether the other members of a mapping say that its "value" is one.
func (p *part) namesCredential() bool {
	return strings.EqualFold(p.textOf("hassecret"), "true") ||
		slices.ContainsFunc([]string{p.textOf("name"), p.textOf("key"), p.textOf("in"), p.textOf("kind")}, p.member("value").isCredentialUnder)
}

// isCredentialUnder reports whether the value, or an item of it, is a credential when it has this name.
func (p *part) isCredentialUnder(name string) bool {
	value := resolved(p)
	isCredential := func(item *part) bool { return credential.Is(name, resolved(item).node.Value) }
	return isCredential(value) || slices.ContainsFunc(value.children, isCredential)
}

func (f *finder) textAt(s span) string { return f.text[s.start:s.end] }

func (p *part) textOf(name string) string {
	if member := p.member(name); member != nil {
		return resolved(member).node.Value
	}
	return ""
}
