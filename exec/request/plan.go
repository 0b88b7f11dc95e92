// Package request turns a call's arguments into an HTTP request.
//
// [Compile] does all the parsing and finds all the faults. A call only fills slots, and every slot
// is escaped for the place where it stands.
package request

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"mime"
	"net/url"

	"github.com/hookcard/hookcard/exec/wire"
)

// Plan is a compiled route. It does not change, so any number of calls may use it at once.
type Plan struct {
	method  string
	slots   []*slot
	byName  map[string]*slot // the arguments
	target  target
	headers []header
	cookies []entry
	body    body
	auth    auth

	isWrite  bool
	computed []*slot
	extra    *extraArguments // nil when undeclared arguments are refused
	// passesArguments is set when steps or computed values may send an argument that has no place itself.
	passesArguments bool

	secrets         []wire.Secret
	secretArguments []string
	// unresolved says why a ${…} has no value. Only a mock can do without it.
	unresolved []string
	doubts     []doubtfulKey
}

// Secrets returns the credentials that are the same for every call.
func (p *Plan) Secrets() []wire.Secret { return p.secrets }

// Destination returns the scheme and host that requests go to.
func (p *Plan) Destination() *url.URL { return &url.URL{Scheme: p.target.scheme, Host: p.target.host} }

// Accepts reports whether a parameter of this name is the model's to fill.
func (p *Plan) Accepts(name string) bool { return p.byName[name] != nil }

func (p *Plan) render(r *rendering, req *wire.Request) {
	req.Method = p.method
	p.target.render(r, &req.URL)
	req.Header = p.renderHeaders(r)
	if p.body != nil {
		var contentType string
		req.Body, contentType = p.body.render(r)
		if req.Body != nil {
			req.Header["Content-Type"] = []string{contentType}
		}
	}
	p.auth.render(r, req)
	for _, s := range p.slots {
		if r.values[s.index].isSecret && !r.masked && !s.isStatic() {
			r.secrets = appendSecrets(r.secrets, textOf(r.values[s.index].plain))
		}
	}
}

// Digest is equal for two renderings of the same request, and for no others.
func Digest(req *wire.Request) []byte {
	// A multipart boundary is random, so it is left out.
	_, parameters, _ := mime.ParseMediaType(req.Header.Get("Content-Type"))
	boundary := []byte(parameters["boundary"])
	var head bytes.Buffer
	fmt.Fprintln(&head, req.Method, req.URL.String())
	_ = req.Header.Write(&head) // a buffer cannot fail
	hash := sha256.New()
	for _, part := range [][]byte{head.Bytes(), {0}, req.Body} {
		if len(boundary) > 0 {
			part = bytes.ReplaceAll(part, boundary, []byte("boundary"))
		}
		hash.Write(part)
	}
	return hash.Sum(nil)
}
