package send

import (
	"net/http"
	"net/url"

	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/wire"
)

const maxRedirects = 5

// hop is a request as it goes to one URL.
type hop struct {
	method string
	url    *url.URL
	header http.Header
	body   []byte
}

// follow turns h into the request that a redirect asks for, if reply is one that may be followed.
func (h *hop) follow(reply wire.Reply, readOnly bool) bool {
	location := reply.Header.Get("Location")
	target, err := h.url.Parse(location)
	if location == "" || err != nil || !egress.SameOrigin(h.url, target) {
		return false
	}
	switch reply.Status {
	case http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
	case http.StatusMovedPermanently:
		// A write sent again might happen twice, and one turned into a GET would pass for done.
		if !readOnly {
			return false
		}
	case http.StatusFound, http.StatusSeeOther:
		h.method, h.body, h.header = http.MethodGet, nil, h.header.Clone()
		h.header.Del("Content-Type")
	default:
		return false
	}
	h.url = target
	return true
}
