package send

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"github.com/hookcard/hookcard/cards/lazyregexp"
	"github.com/hookcard/hookcard/exec/auth"
	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/wire"
)

const maxRedirects = 5

// hop is an attempt's request as it goes to one URL, and what the redirects so far mean for it.
type hop struct {
	req       *wire.Request
	transport transport
	tls       egress.TLS
	conn      net.Conn // that the latest reply came over

	redirects  int
	jars       originJars
	leftOrigin bool // nothing of the card's goes with the request any more
	publicOnly bool // a public address has redirected it
}

func (c *call) firstHop() hop {
	return hop{req: c.req, transport: c.plan.transport, tls: c.plan.tls}
}

// follow turns h into the request that the latest reply redirects to, if that may be followed.
func (c *call) follow(scope *attemptScope, h *hop) bool {
	if !c.plan.tool.FollowRedirects || h.redirects == maxRedirects {
		return false
	}
	next := redirected(h.req, c.reply, c.plan.tool.ReadOnly)
	if next == nil {
		return false
	}
	leaves := !egress.SameOrigin(&h.req.URL, &next.URL)
	if leaves && !c.mayLeaveOrigin(h.req, next) {
		return false
	}
	cookies := auth.CookiesOf(c.reply.Header)
	c.redact(auth.CookieSecrets(cookies))
	h.jars.set(&h.req.URL, cookies)
	if leaves || h.leftOrigin {
		c.err = c.leaveOrigin(scope, h, next)
	}
	h.req = next
	h.redirects++
	return c.err == nil
}

// redirected returns the request that reply asks for, or nil if that is no redirect or could do harm.
func redirected(req *wire.Request, reply wire.Reply, readOnly bool) *wire.Request {
	location := reply.Header.Get("Location")
	target, err := req.URL.Parse(location)
	if location == "" || err != nil {
		return nil
	}
	next := new(*req)
	next.URL = *target
	moved := reply.Status == http.StatusMovedPermanently || reply.Status == http.StatusFound
	switch {
	case reply.Status == http.StatusTemporaryRedirect, reply.Status == http.StatusPermanentRedirect:
	case moved && req.Method == http.MethodGet:
	case moved && readOnly && egress.SameOrigin(&req.URL, target):
	case reply.Status == http.StatusSeeOther, reply.Status == http.StatusFound && req.Method == http.MethodPost:
		next.Method = http.MethodGet
		next.Body = nil
		next.Header = req.Header.Clone()
		next.Header.Del("Content-Type")
	default: // a write that moved might happen twice if sent again, and would pass for done if turned into a GET
		return nil
	}
	return next
}

var signInAddress = lazyregexp.New(`(?i)\b((service)?log[io]n|sign[_-]?in|auth|authorize|sso|saml2?)\b`)

// checkTargetOfWrite judges the reply to the GET that a write was redirected to. Its status is not the write's.
func (c *call) checkTargetOfWrite(target *url.URL) *attemptError {
	isForSignIn := func(address *url.URL) bool { return signInAddress().MatchString(address.Path) }
	isPage := strings.Contains(c.reply.Header.Get("Content-Type"), "html")
	switch {
	case c.reply.Status/100 != 2:
		return &attemptError{kind: wire.Network, detail: fmt.Sprintf("the API answered with a redirect, whose target gave HTTP %d", c.reply.Status)}
	case isPage && isForSignIn(target) && !isForSignIn(&c.req.URL) && c.plan.tool.Route != c.plan.loginRoute:
		c.rejectCredential() // so that the next call signs in again
		return &attemptError{kind: wire.Network, detail: "the API answered with a redirect to a sign-in page"}
	}
	return nil
}

func (c *call) mayLeaveOrigin(from, to *wire.Request) bool {
	keepsSecurity := to.URL.Scheme == "https" || to.URL.Scheme == "http" && from.URL.Scheme == "http"
	// An API that has moved may copy the query, key and all, into the new address.
	target := []byte(to.URL.String())
	holdsCredential := !bytes.Equal(c.req.Redactor.Redact(target), target)
	return to.Method == http.MethodGet && len(to.Body) == 0 && keepsSecurity && !holdsCredential
}

// leaveOrigin prepares a step to another origin, or any step after that. Even back at the first origin it
// carries nothing of the card's, or a stranger could have the API called in the card's name.
func (c *call) leaveOrigin(scope *attemptScope, h *hop, next *wire.Request) *attemptError {
	if !h.leftOrigin && (c.req.HasCredential || c.credential != nil || c.plan.tls.Cert != "") {
		h.jars = nil // a cookie that was set for a credential may stand for it
	}
	h.leftOrigin = true
	next.Header = http.Header{"User-Agent": {userAgent}, "Accept": {"*/*"}}
	next.HasCredential = false

	h.tls = egress.TLS{CA: c.plan.tls.CA, Fingerprint: c.plan.tls.Fingerprint}
	if next.URL.Hostname() != c.req.URL.Hostname() {
		h.tls = forOtherHost(h.tls)
	}
	guard := c.plan.sender.guard
	if peer, ok := h.conn.RemoteAddr().(*net.TCPAddr); ok && guard.WasPublic(scope, &h.req.URL, peer.AddrPort().Addr()) {
		h.publicOnly = true
	}
	if h.publicOnly {
		guard = guard.PublicOnly()
	}
	var err error
	h.transport, err = guard.Transport(h.tls)
	if err != nil {
		return &attemptError{kind: wire.Network, detail: err.Error()}
	}
	return nil
}

// originJars holds the cookies that redirects set, a jar an origin. One jar would share them among ports and subdomains.
type originJars []originJar

type originJar struct {
	origin *url.URL
	http.CookieJar
}

func (jars originJars) find(address *url.URL) http.CookieJar {
	for _, jar := range jars {
		if egress.SameOrigin(jar.origin, address) {
			return jar
		}
	}
	return nil
}

func (jars originJars) cookies(address *url.URL) []*http.Cookie {
	if jar := jars.find(address); jar != nil {
		return jar.Cookies(address)
	}
	return nil
}

func (jars *originJars) set(address *url.URL, cookies []*http.Cookie) {
	jar := jars.find(address)
	if jar == nil {
		jar, _ = cookiejar.New(nil) // it cannot fail
		*jars = append(*jars, originJar{address, jar})
	}
	jar.SetCookies(address, cookies)
}
