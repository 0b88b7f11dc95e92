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
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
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

	secrets []wire.Secret
	// unresolved says why a ${…} has no value. Only a mock can do without it.
	unresolved []string
}

// Secrets returns the credentials that are the same for every call.
func (p *Plan) Secrets() []wire.Secret { return p.secrets }

// Destination returns the scheme and host that requests go to.
func (p *Plan) Destination() *url.URL { return &url.URL{Scheme: p.target.scheme, Host: p.target.host} }

// Bound is a plan with a value for each slot.
type Bound struct {
	plan   *Plan
	input  Input
	note   string
	values []value
}

// Argument returns a parameter's value, converted and with its default. It does not exist when unfilled.
func (b Bound) Argument(name string) gjson.Result {
	for _, s := range b.plan.slots {
		if s.name == name {
			return b.values[s.index].plain
		}
	}
	return gjson.Result{}
}

// Note returns what the model should be told of its arguments beside the result, or "".
func (b Bound) Note() string { return b.note }

// Request renders the request into req, and adds the call's own credentials to req.Redactor.
func (b Bound) Request(req *wire.Request) *wire.Failure {
	r := rendering{input: &b.input, values: b.values}
	b.plan.render(&r, req)
	req.HasCredential = b.plan.HasCredential()
	if len(r.secrets) > 0 {
		req.Redactor = req.Redactor.With(r.secrets...)
	}
	return r.problems.failure()
}

// Masked renders the request to be shown: without credentials, ${…} values or the bytes of files.
func (b Bound) Masked() *wire.Request {
	r := rendering{input: &b.input, values: slices.Clone(b.values), masked: true}
	for _, s := range b.plan.slots {
		s.mask(&r)
	}
	req := new(wire.Request)
	b.plan.render(&r, req)
	return req
}

// Abridged returns b with each long argument cut short, to be shown where one must not crowd out the others.
func (b Bound) Abridged() Bound {
	const most = 1000
	b.values = slices.Clone(b.values)
	for _, s := range b.plan.byName {
		v := &b.values[s.index]
		if text := textOf(v.plain); len(text) > most && !s.part.isFile {
			v.plain = cards.StringValue(fmt.Sprintf("%s… [and %d more bytes]", strings.ToValidUTF8(text[:most], ""), len(text)-most))
			v.body = v.plain
		}
	}
	return b
}

func (p *Plan) render(r *rendering, req *wire.Request) {
	req.Method = p.method
	p.target.render(r, &req.URL)
	req.Header = p.renderHeaders(r)
	if p.body != nil {
		var contentType string
		if req.Body, contentType = p.body.render(r); req.Body != nil {
			req.Header["Content-Type"] = []string{contentType}
		}
	}
	p.auth.render(r, req)
	for _, s := range p.slots {
		if s.credential && !r.masked && !s.isStatic() {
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
