package request

import (
	"strings"
	"sync"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// methodOverride is the name by which Rails and Laravel let a request claim another method.
const methodOverride = "_method"

// extraArguments is where the arguments that no parameter declares go.
type extraArguments struct {
	slot *slot // holds them all, as one object
	// reserved is made at the first extra argument, as a route may have hundreds of names.
	reserved func() reservedNames
}

func (p *Plan) isExtra(s *slot) bool { return p.extra != nil && s == p.extra.slot }

func (c *compiler) compileExtra() {
	place := c.tool.Route.ExtraArguments
	if place == "" {
		return
	}
	at := c.tool.Route.At("extraArguments")
	names := c.ownNames(at)
	s := c.addSlot("an extra argument", &cards.Parameter{Type: cards.TypeObject, Required: new(false)})
	c.plan.extra = &extraArguments{slot: s, reserved: sync.OnceValue(func() reservedNames { return reserve(names) })}
	members := entry{value: text{{slot: s}}}
	if place == cards.InQuery {
		c.plan.target.query = append(c.plan.target.query, members)
		return
	}
	s.inBody = true
	switch body := c.plan.body.(type) {
	case formBody:
		c.plan.body = formBody{append(body.entries, members), body.contentType}
		return
	case multipartBody:
		c.plan.body = multipartBody{append(body.entries, members)}
		return
	case jsonBody:
		if body.root.kind == document.Map {
			body.root.extra = s
			return
		}
	}
	if !c.hasFault() {
		c.report.Fault(at, "extra arguments can join only a body that is a JSON object or a form; write bodyTemplate as a mapping, or extraArguments: query")
	}
}

// ownNames returns every name that the card gives, in any place, since many servers pool the path, the query and the body.
func (c *compiler) ownNames(at document.Position) []string {
	var names []string
	for _, s := range c.plan.slots {
		names = append(names, s.name, s.param.WireName())
	}
	keys := entryNames(c.plan.target.query)
	switch body := c.plan.body.(type) {
	case formBody:
		keys = append(keys, entryNames(body.entries)...)
	case multipartBody:
		keys = append(keys, entryNames(body.entries)...)
	case jsonBody:
		for _, member := range body.root.children {
			keys = append(keys, member.key)
		}
	}
	for _, key := range keys {
		name, static := key.static()
		if !static {
			c.report.Fault(at, "a placeholder chooses a name in this request, so an extra argument could replace that entry; write the name out, or remove extraArguments")
		}
		names = append(names, name)
	}
	return names
}

func entryNames(entries []entry) []text {
	names := make([]text, len(entries))
	for i, e := range entries {
		names[i] = e.name
	}
	return names
}

// reservedNames holds folded names. A whole name is true, and one that only leads to a member, as a does to a[b], is false.
type reservedNames map[string]bool

func reserve(names []string) reservedNames {
	reserved := reservedNames{}
	for _, name := range names {
		paths := foldedPaths(name)
		for i, path := range paths {
			reserved[path] = reserved[path] || i == len(paths)-1
		}
	}
	return reserved
}

// covers reports whether a server might read a name as a reserved one, as a member of it, or as what holds it.
func (r reservedNames) covers(name string) bool {
	paths := foldedPaths(name)
	for i, path := range paths {
		if isWhole, found := r[path]; isWhole || found && i == len(paths)-1 {
			return true
		}
	}
	return false
}

// foldedPaths returns a name and the names that hold it, without letter case and punctuation,
// which servers variously ignore: Owner[user_id] gives owner and owneruserid.
func foldedPaths(name string) []string {
	var paths []string
	var folded strings.Builder
	for _, r := range name + "." {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			folded.WriteRune(unicode.ToLower(unicode.ToUpper(r)))
		case strings.ContainsRune(".[]\x00", r) && folded.Len() > 0:
			if len(paths) == 0 || len(paths[len(paths)-1]) < folded.Len() {
				paths = append(paths, folded.String())
			}
		}
	}
	return paths
}

func (b *binding) takeExtra(name string, given gjson.Result) {
	const maxNameLength = 256
	s := b.plan.extra.slot
	switch {
	case b.problems.isFull():
	case name == "" || len(name) > maxNameLength || name == methodOverride:
		b.problems.addGeneral("%q cannot name an argument", brief(name))
	case b.plan.extra.reserved().covers(name):
		b.problems.addGeneral("unknown argument %q is too like a name that the request already has%s", brief(name), b.plan.suggestion(name))
	case b.plan.isWrite && hasRedaction(given):
		b.problems.addGeneral("%s %s", brief(name), holdsRedacted)
	case s.inBody || textOf(given) != "":
		b.extra = appendMember(b.extra, name, compact(given).Raw)
		b.countFilled(s)
	}
}

func (p *Plan) suggestion(name string) string {
	for _, s := range p.slots {
		if p.byName[s.name] == s && (document.SameName(name, s.name) || document.SameName(name, s.param.WireName())) {
			return " (did you mean " + s.name + "?)"
		}
	}
	return ""
}

func (b *binding) bindExtra() value {
	if b.extra == nil {
		return value{}
	}
	object := gjson.ParseBytes(closeObject(b.extra))
	return value{plain: object, body: object}
}

// appendMember adds a member to a JSON object that is not yet closed. An empty object has not been opened either.
func appendMember(object []byte, name, rawValue string) []byte {
	separator := byte(',')
	if len(object) == 0 {
		separator = '{'
	}
	object = document.AppendQuoted(append(object, separator), name)
	return append(append(object, ':'), rawValue...)
}

func closeObject(object []byte) []byte {
	if len(object) == 0 {
		return []byte("{}")
	}
	return append(object, '}')
}
