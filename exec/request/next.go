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
// entries replace those of the same name, so that no reply can drop or change them.
func (b Bound) Follow(req *wire.Request, next *url.URL) {
	req.URL.Path = next.Path
	req.URL.RawPath = next.RawPath
	own := b.ownQuery(&rendering{input: &b.input, values: b.values})
	req.URL.RawQuery = nextQuery(next, own, own)
}

// FollowMasked is [Bound.Follow] for a request from [Bound.Masked].
func (b Bound) FollowMasked(req *wire.Request, next *url.URL) {
	plain := &rendering{input: &b.input, values: b.values}
	req.URL.RawQuery = nextQuery(next, b.ownQuery(plain), b.ownQuery(b.maskedRendering()))
	var first url.URL
	b.plan.target.render(plain, &first)
	switch {
	case next.Path == first.Path: // it is shown as the first page's is
	case b.masksPath(): // the masked value may stand anywhere in it
		req.URL.Path = "/" + wire.Mask
		req.URL.RawPath = req.URL.Path
	default:
		req.URL.Path = next.Path
		req.URL.RawPath = next.RawPath
	}
}

// ownQuery renders the query entries in which the card has a say.
func (b Bound) ownQuery(r *rendering) string {
	own := slices.DeleteFunc(slices.Clone(b.plan.target.query), func(e entry) bool { return !e.isCards() })
	return string(r.appendEntries(nil, own, inQuery, "&"))
}

// nextQuery returns the query of next without the names in own, and with replacement at its end.
func nextQuery(next *url.URL, own, replacement string) string {
	replaced, _ := url.ParseQuery(own) // what it cannot read, it leaves out
	var pairs []string
	for pair := range strings.SplitSeq(next.RawQuery, "&") {
		escapedName, _, _ := strings.Cut(pair, "=")
		name, _ := url.QueryUnescape(escapedName)
		if pair != "" && !replaced.Has(name) {
			pairs = append(pairs, asTyped(pair, keptInQuery))
		}
	}
	if replacement != "" {
		pairs = append(pairs, replacement)
	}
	return strings.Join(pairs, "&")
}

func (b Bound) masksPath() bool {
	return slices.ContainsFunc(b.plan.target.path, func(p piece) bool { return p.masked || p.slot != nil && p.slot.isMasked(b.values) })
}

// MaskedTarget returns the host and path of a rendered request, as [Bound.Masked] shows them.
func (b Bound) MaskedTarget(req *wire.Request) (host, path string) {
	address := &req.URL
	if b.masksPath() {
		address = &b.Masked().URL
	}
	if b.plan.target.hostMasked {
		return wire.Mask, address.RawPath
	}
	return address.Host, address.RawPath
}
