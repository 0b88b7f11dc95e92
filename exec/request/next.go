package request

import (
	"net/url"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/exec/wire"
)

// QueryArgument returns the argument that is the whole value of the query entry of this name, or "".
// isCards is true when the card has a say in that entry.
func (p *Plan) QueryArgument(entryName string) (argumentName string, isCards bool) {
	for i := range p.target.query {
		e := &p.target.query[i]
		if name, _ := e.name.static(); name != entryName {
			continue
		}
		if e.isCards() {
			return "", true
		}
		return e.value.only().name, false
	}
	return "", false
}

// isCards is true of an entry that holds anything but one argument: a constant, a variable or a credential.
func (e *entry) isCards() bool {
	s := e.value.only()
	return s == nil || s.source != argument
}

// Follow points a rendered request at the path and query of a next page. The card's own query
// entries replace those of the same name, so that no reply can drop or change them. masked is for a request from [Bound.Masked].
func (b Bound) Follow(req *wire.Request, next *url.URL, masked bool) {
	own := slices.DeleteFunc(slices.Clone(b.plan.target.query), func(e entry) bool { return !e.isCards() })
	r := rendering{input: &b.input, values: b.values, masked: masked}
	ownQuery := string(r.appendEntries(nil, own, inQuery, "&"))
	replaced, _ := url.ParseQuery(ownQuery) // what it cannot read, it leaves out

	var pairs []string
	for pair := range strings.SplitSeq(next.RawQuery, "&") {
		escapedName, _, _ := strings.Cut(pair, "=")
		name, _ := url.QueryUnescape(escapedName)
		if pair != "" && !replaced.Has(name) {
			pairs = append(pairs, asTyped(pair, keptInQuery))
		}
	}
	if ownQuery != "" {
		pairs = append(pairs, ownQuery)
	}
	req.URL.Path = next.Path
	req.URL.RawPath = next.RawPath
	req.URL.RawQuery = strings.Join(pairs, "&")
}

// MaskedTarget returns the host and path of a rendered request, as [Bound.Masked] shows them.
func (b Bound) MaskedTarget(req *wire.Request) (host, path string) {
	address := &req.URL
	hasMask := slices.ContainsFunc(b.plan.target.path, func(p piece) bool { return p.masked || p.slot != nil && p.slot.isMasked(b.values) })
	if hasMask {
		address = &b.Masked().URL
	}
	if b.plan.target.hostMasked {
		return wire.Mask, address.RawPath
	}
	return address.Host, address.RawPath
}
