package cardtext

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

type vocabulary struct {
	// secret says, for each folded field name of a card, whether its value is a credential.
	secret map[string]bool

	reference, scheme, authorization, curlUser, userInfo, entry, member, opaque, botToken, privateKey, comment, key, word *regexp.Regexp
}

var known = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{
		secret:        map[string]bool{"url": false, "label": false, "kind": false, "tooltype": false, "hassecret": false, "id": false},
		reference:     regexp.MustCompile(`\$\$\{|\$\{([^{}]*?)(?::-([^{}]*))?\}|\{\{ *([\w.-]+) *\}\}`),
		scheme:        regexp.MustCompile(`(?i)^\s*(bearer|basic|token) `),
		authorization: regexp.MustCompile(`\bBearer +([\w.~+/-]{7,}[\w=]+)|\bBasic +([A-Za-z\d+/=]{12,})`),
		curlUser:      regexp.MustCompile(`\s(?:-u|--user) +["']?([^\s"':]*:[^\s"']*)`),
		// A password may hold a slash, but a port and a path are no password.
		userInfo:   regexp.MustCompile(`:\\?/\\?/([^/\s"']+|[\w.-]+:\d*[^\d/\s"'][^\s"']*)@`),
		entry:      regexp.MustCompile(`(?:^|[?&;\s"']|\\u0026)([\w.%\[\]-]+)=((?:\{\{[^{}]*\}\}|[^&\s"'#\\])+)`),
		member:     regexp.MustCompile(`([\w.-]+)(?:\\?"\s*:\s*\\?"((?:[^"\\]|\\[^"])+)|>([^<>]+)</)`),
		opaque:     regexp.MustCompile(`/([\w-]{20,})`),
		botToken:   regexp.MustCompile(`/bot(\d+:[\w-]{20,})`),
		privateKey: regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY-----((?:[\w+/=\s#]|\\.)+)`),
		comment:    regexp.MustCompile(`([\w.-]+)["']?: *("[^"]*"|'[^']*'|(?:(?i:bearer|basic|token) )?(?:[^\s,{}]+ *(?:[,}#]|$)|[^\s,{}"']*\d[^\s,{}"']*))`),
		key:        regexp.MustCompile(`([\w$.-]*)["']? *:`),
		word:       regexp.MustCompile(`^[\s"'{\[-]*([\w-]+)`),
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
	quote   byte
	isGuess bool // it may as well be an ordinary word
}

// finder looks for credentials in a text of any shape, so that it also sees those in the parts of
// a file that are faulty, switched off or not served. Hiding too much is harmless, so in doubt it hides.
type finder struct {
	*vocabulary
	text  string
	found []found

	quote      byte
	guessing   bool
	isWebhook  bool               // the card's address is itself the credential
	visited    map[visit]bool     // aliases can lead to a part very often
	constants  map[string][]*part // the value of each parameter, by name
	credential map[string]bool    // the placeholders that stand for a credential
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

// findCredentials returns the places of the credentials that are written out in a text, in no order.
func findCredentials(text string) []found {
	f := finder{vocabulary: known(), text: text, visited: map[visit]bool{}, constants: map[string][]*part{}, credential: map[string]bool{}}
	documents, err := parse(text)
	for _, root := range documents {
		f.walk(root, inFields)
	}
	for name, values := range f.constants {
		if f.credential[name] {
			for _, value := range values {
				f.walk(value, inSecret)
			}
		}
	}
	f.quote, f.guessing = 0, true
	// Text that is not a mapping or a list is a card that has lost its structure.
	if err != nil || slices.ContainsFunc(documents, func(root *part) bool { return root.node.Kind == yaml.ScalarNode }) {
		f.searchLines()
	}
	f.searchComments()
	f.each(f.privateKey, span{0, len(text)}, func(groups []span) { f.hide(groups[1]) })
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
		if inside := f.inside(p); in == inSecret && p.node.ShortTag() != "!!null" {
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
		f.walk(child, f.settingOf(child, in))
	}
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
	case in == inFree && cards.IsCredentialName(key):
		return inSecret
	case in == inFree:
		return inFree
	case secret, !isField && (in == inAuth || cards.IsCredentialName(key) && !resolved(member).isMap()):
		return inSecret
	}
	switch name {
	case "auth", "signing":
		if !resolved(member).isMap() {
			return inSecret
		}
		return inAuth
	case "headers", "defaultheaders":
		switch headers := resolved(member); {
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
	if colon := strings.IndexByte(f.text[key.start:key.end], ':'); colon >= 0 && member.start == member.end {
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
		slices.ContainsFunc([]string{p.textOf("name"), p.textOf("key"), p.textOf("in"), p.textOf("kind")}, cards.IsCredentialName)
}

func (p *part) textOf(name string) string {
	if member := p.member(name); member != nil {
		return resolved(member).node.Value
	}
	return ""
}

// search finds the credentials within a longer text, such as a URL or a body.
func (f *finder) search(s span) {
	text := f.text[s.start:s.end]
	named := func(groups []span) {
		if cards.IsCredentialName(f.text[groups[1].start:groups[1].end]) {
			for _, value := range groups[2:] {
				f.hide(value)
			}
		}
	}
	if strings.Contains(text, ":-") {
		f.each(f.reference, s, func(groups []span) { named(groups[:3]) })
	}
	if strings.Contains(text, "=") {
		f.each(f.entry, s, named)
	}
	if strings.ContainsAny(text, `"<`) {
		f.each(f.member, s, named)
	}
	if strings.Contains(text, "@") {
		f.each(f.userInfo, s, func(groups []span) { f.hide(groups[1]) })
	}
	if strings.Contains(text, "Bearer ") || strings.Contains(text, "Basic ") {
		f.each(f.authorization, s, f.hideUnlessWords)
	}
	if strings.Contains(text, "curl ") {
		f.each(f.curlUser, s, func(groups []span) { f.hide(groups[1]) })
	}
	if strings.Contains(text, "/bot") {
		f.each(f.botToken, s, func(groups []span) { f.hide(groups[1]) })
	}
	if f.isWebhook || strings.Contains(text, "hook") {
		f.each(f.opaque, s, f.hideUnlessWords)
	}
}

// hideUnlessWords hides each group of a match that has a digit, or a capital after its start, and is no VARIABLE_NAME.
func (f *finder) hideUnlessWords(groups []span) {
	for _, group := range groups[1:] {
		text := f.text[group.start:group.end]
		if text == "" || strings.Contains(text, "_") && text == strings.ToUpper(text) {
			continue
		}
		if strings.ContainsAny(text, "0123456789") || text[1:] != strings.ToLower(text[1:]) {
			f.hide(group)
		}
	}
}

// each visits the matches in a span. A group that took no part is empty.
func (f *finder) each(pattern *regexp.Regexp, s span, visit func(groups []span)) {
	for _, match := range pattern.FindAllStringSubmatchIndex(f.text[s.start:s.end], -1) {
		var groups []span
		for pair := range slices.Chunk(match, 2) {
			groups = append(groups, span{s.start + max(pair[0], 0), s.start + max(pair[1], 0)})
		}
		visit(groups)
	}
}

// hide takes a value that is a credential, and leaves its scheme, ${references} and {{placeholders}} in sight.
func (f *finder) hide(s span) {
	s.start += len(f.scheme.FindString(f.text[s.start:s.end]))
	at := s.start
	f.each(f.reference, s, func(groups []span) {
		if f.text[groups[0].start:groups[0].end] == "$${" {
			return
		}
		f.credential[f.text[groups[3].start:groups[3].end]] = true
		f.hideLiteral(span{at, groups[0].start})
		f.hideLiteral(groups[2])
		at = groups[0].end
	})
	f.hideLiteral(span{at, s.end})
}

// hideLiteral hides line by line, so that every line keeps its number.
func (f *finder) hideLiteral(s span) {
	for at := s.start; at < s.end; {
		line := span{at, at + lineEnd(f.text[at:s.end], 0)}
		at = line.end + 1
		line = f.trim(line, " \t")
		// What is left between references is often only punctuation.
		content := f.text[line.start:line.end]
		if len(content) > 2 || strings.ContainsFunc(content, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			f.found = append(f.found, found{line, f.quote, f.guessing})
		}
	}
}

func (f *finder) trim(s span, characters string) span {
	s.start = s.end - len(strings.TrimLeft(f.text[s.start:s.end], characters))
	s.end = s.start + len(strings.TrimRight(f.text[s.start:s.end], characters))
	return s
}
