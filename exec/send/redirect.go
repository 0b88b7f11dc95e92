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
	moved := reply.Status == http.StatusMovedPermanently || reply.Status == http.StatusFound
	switch {
	case reply.Status == http.StatusTemporaryRedirect, reply.Status == http.StatusPermanentRedirect:
	case moved && (readOnly || h.method == http.MethodGet):
	case reply.Status == http.StatusSeeOther, reply.Status == http.StatusFound && h.method == http.MethodPost:
		h.method, h.body, h.header = http.MethodGet, nil, h.header.Clone()
		h.header.Del("Content-Type")
	default: // a write that moved might happen twice if sent again, and would pass for done if turned into a GET
		return false
	}
	h.url = target
	return true
}
