package shorten

import (
	"bytes"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// This file says what a field looks like, by its name and its values.

// signatureChars is the length from which a link's query or fragment is taken for a signature.
const signatureChars = 60

// idOrder is the field's place among those that may be an id, or -1. So are titleOrder and stateOrder.
func (f *field) idOrder() int { return slices.Index(idNames, f.name.whole) }

func (f *field) titleOrder() int {
	order := slices.Index(titleNames, f.name.whole)
	if order < 0 && (strings.HasSuffix(f.name.whole, "name") || strings.HasSuffix(f.name.whole, "title")) {
		return len(titleNames)
	}
	return order
}

func (f *field) stateOrder() int {
	if f.name.whole == "name" { // as in status: {name: "Done"}
		return slices.Index(stateNames, f.parent.name.whole)
	}
	return slices.Index(stateNames, f.name.whole)
}

// hasIdentity reports whether the objects at this path have an id or a title.
func (f *field) hasIdentity() bool {
	return slices.ContainsFunc(f.children, func(member *field) bool {
		return !member.isItem && len(member.values) > 0 && (member.idOrder() >= 0 || member.titleOrder() >= 0)
	})
}

// isUnder reports whether the field's name, or one on the path to it, has one of the words.
func (f *field) isUnder(words ...string) bool {
	return f != nil && (f.name.has(words...) || f.parent.isUnder(words...))
}

func (f *field) all(holds func(*node) bool) bool {
	return !slices.ContainsFunc(f.values, func(n *node) bool { return !holds(n) })
}

// distinct counts the field's different values.
func (f *field) distinct() int {
	seen := map[string]bool{}
	for _, value := range f.values {
		seen[string(value.json)] = true
	}
	return len(seen)
}

// hasManyHosts reports whether links lead to different sites, as those of search results do.
func (f *field) hasManyHosts() bool {
	first := f.values[0].host()
	return !f.all(func(link *node) bool { return bytes.Equal(link.host(), first) })
}

func (n *node) host() []byte {
	_, rest, _ := bytes.Cut(n.json, []byte("://"))
	host, _, _ := bytes.Cut(rest, []byte("/"))
	return host
}

func (n *node) isLink() bool {
	if bytes.HasPrefix(n.json, []byte(`"/`)) {
		return n.field.name.endsIn(linkWords)
	}
	isURL := bytes.HasPrefix(n.json, []byte(`"https://`)) || bytes.HasPrefix(n.json, []byte(`"http://`))
	return isURL && !bytes.ContainsAny(n.json, ` \`)
}

// isOneWord reports whether a string could be a token. Prose in some scripts has no spaces either.
func (n *node) isOneWord() bool {
	return !slices.ContainsFunc(n.json, func(char byte) bool { return char == ' ' || char == '\\' || char >= utf8.RuneSelf })
}

// isSigned reports whether a link carries something that the model could not work out.
func (n *node) isSigned() bool {
	start := bytes.IndexAny(n.json, "?#")
	return start >= 0 && len(n.json)-start >= signatureChars
}

func (n *node) isZero() bool { return string(n.json) == "0" || string(n.json) == "false" }

func (n *node) isTime() bool {
	if !n.isString() {
		return n.field.name.has("at", "created", "updated", "timestamp")
	}
	if len(n.json) <= len(time.DateTime) || n.json[len(`"2006`)] != '-' {
		return false
	}
	_, err := time.Parse(time.DateOnly, string(n.json[1:1+len(time.DateOnly)]))
	return err == nil && n.isOneWord()
}

// mustStayWhole reports whether a string is an id, a cursor or a link, of which a part is useless.
func (n *node) mustStayWhole() bool {
	const longestWord = 200 // past it, a value under a plain name is data, such as base64
	name := n.field.name
	if name.endsIn(idWords) || name.endsIn(cursorWords) {
		return true
	}
	mayBeID := len(n.json) <= longestWord || name.is(idNames) || name.has(cursorWords...)
	return mayBeID && n.isOneWord() || n.isLink()
}
