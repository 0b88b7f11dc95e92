package request

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	schemes "github.com/hookcard/hookcard/exec/auth"
	"github.com/hookcard/hookcard/exec/wire"
)

// schemeValues is the compiled form of a [wire.Auth].
type schemeValues struct {
	authType       string
	fields         []schemeField
	login          *Plan
	header, prefix string // for previews

	slots      []*slot  // that the fields name
	unresolved []string // why a ${…} of theirs has no value

	varies bool                      // with the caller's variables
	fixed  atomic.Pointer[wire.Auth] // the first rendering, unless it varies
}

type schemeField struct {
	key    string
	render func(*rendering) string
}

func (c *compiler) compileScheme(card *cards.Card) {
	a := &card.Config.Auth
	if scheme := schemes.For(a.Type); scheme != nil {
		c.plan.auth.scheme = &schemeValues{authType: a.Type}
		scheme.Compile(card, schemeCompiler{compiler: c, auth: a, values: c.plan.auth.scheme}, c.report)
	}
}

// schemeCompiler implements [schemes.Fields].
type schemeCompiler struct {
	*compiler
	auth   *cards.Auth
	values *schemeValues
}

func (c schemeCompiler) field(source string, at document.Position) text {
	t := c.authText(source, at)
	c.values.slots = append(c.values.slots, t.slots()...)
	c.values.varies = c.values.varies || len(t.slots()) > 0
	parts, _ := template.Parse(source) // authText has reported the error
	for _, part := range parts {
		if part.Kind == template.Env || part.Kind == template.File {
			if _, problem := c.lookUp(part); problem != "" {
				c.values.unresolved = append(c.values.unresolved, problem)
			}
		}
	}
	return t
}

func (c schemeCompiler) add(key string, render func(*rendering) string) {
	c.values.fields = append(c.values.fields, schemeField{key, render})
}

func (c schemeCompiler) addText(key string, t text) (known string) {
	c.add(key, func(r *rendering) string { return r.text(t, place{}) })
	return knownValue(t)
}

// knownValue returns a text's value if that is known at load, and else "".
func knownValue(t text) string {
	if hasUnresolved(t) {
		return ""
	}
	value, _ := t.static()
	return value
}

func hasUnresolved(t text) bool {
	return slices.ContainsFunc(t, func(p piece) bool { return p.unresolved })
}

func (c schemeCompiler) Text(key, source string) string {
	return c.addText(key, c.field(source, c.auth.At(key)))
}

func (c schemeCompiler) Secret(key, source string) string {
	return c.addText(key, c.asCredential(c.field(source, c.auth.At(key))))
}

func (c schemeCompiler) Literal(key, value string) { c.addText(key, literal(value)) }

func (c schemeCompiler) URL(key, source string) {
	t := c.field(source, c.auth.At(key))
	c.add(key, func(r *rendering) string { return r.endpoint(t) })
	// A slot is written as a space, which a URL's host cannot hold and its path can.
	var shape strings.Builder
	for _, p := range t {
		shape.WriteString(p.text)
		if p.slot != nil {
			shape.WriteByte(' ')
		}
	}
	if shape.Len() == 0 || hasUnresolved(t) {
		return
	}
	parsed, err := url.Parse(shape.String())
	if err != nil || parsed.Host == "" || parsed.User != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		c.report.Fault(c.auth.At(key), "%s must be an http or https URL, without credentials and with no {{placeholder}} in its host; correct it", key)
	}
}

// endpoint renders a URL whose slots each stay within a segment of the path.
func (r *rendering) endpoint(t text) string {
	var address []byte
	for i := range t {
		p := &t[i]
		if p.slot == nil {
			address = append(address, p.text...)
			continue
		}
		address = r.appendPiece(address, p, inSegment)
		if isDotSegment(textOf(r.value(p.slot, inSegment))) {
			r.problems.add(p.slot, `cannot make a path segment "." or ".."`)
		}
	}
	return string(address)
}

func (c schemeCompiler) Form(key string, pairs document.Pairs) {
	var entries []entry
	for _, pair := range pairs {
		entries = append(entries, c.entry(literal(pair.Key), c.field(pair.Value, pair.At), pair.At))
	}
	c.add(key, func(r *rendering) string { return string(r.appendEntries(nil, entries, inQuery, "&")) })
}

func (c schemeCompiler) Show(header, prefix string) {
	c.values.header = header
	c.values.prefix = prefix
}

func (c schemeCompiler) Login(route *cards.Route) {
	tool := cards.NewTool(c.tool.Card, route)
	login := Compile(tool, c.env, c.report)
	if route.Faulty {
		c.report.Fault(c.auth.At("route"), "no call can sign in, as the route %q has a fault; fix that", route.Name)
	}
	for _, s := range login.slots {
		if login.byName[s.name] == s {
			c.report.Fault(s.param.At("name"), "a login takes no arguments, as the model must not choose a credential; remove %s, and write ${NAME} or a variable in its place", s.name)
		}
		if s.source == variable {
			c.values.varies = true
		}
	}
	c.values.login = login
	c.plan.secrets = append(c.plan.secrets, login.secrets...)
	c.plan.unresolved = appendOnce(c.plan.unresolved, login.unresolved...)
}

func (s *schemeValues) render(r *rendering, req *wire.Request) {
	req.Auth = s.fixed.Load()
	if req.Auth != nil {
		return
	}
	req.Auth = &wire.Auth{Type: s.authType, Values: make(map[string]wire.Secret, len(s.fields))}
	digest := sha256.New()
	fmt.Fprintf(digest, "%q", s.authType)
	for _, field := range s.fields {
		value := field.render(r)
		req.Auth.Values[field.key] = wire.Secret(value)
		fmt.Fprintf(digest, "%q%q", field.key, value)
	}
	if s.login != nil {
		input := Input{Variables: r.input.Variables, Offline: r.input.Offline}
		req.Auth.Login = func() (*wire.Request, *wire.Failure) { return s.login.renderLogin(input, time.Now(), nil) }
		// At a fixed time, so that a login with a computed timestamp is still the same login.
		login, failure := s.login.renderLogin(input, time.Unix(0, 0), req.Redactor)
		if failure != nil {
			r.problems.configuration = append(r.problems.configuration, "in the login, "+failure.Detail)
			return
		}
		req.Redactor = login.Redactor
		digest.Write(Digest(login))
	}
	req.Auth.Digest = string(digest.Sum(nil))
	if !s.varies && !r.input.Offline {
		s.fixed.Store(req.Auth)
	}
}

func (p *Plan) renderLogin(input Input, now time.Time, redactor *wire.Redactor) (*wire.Request, *wire.Failure) {
	input.Now = now
	bound, failure := p.Bind(input)
	if failure != nil {
		return nil, failure
	}
	login := &wire.Request{Redactor: redactor}
	return login, bound.Request(login)
}

// Auth returns the values of the card's scheme for these variables. It needs none of the route's arguments or references.
func (p *Plan) Auth(variables map[string]string) (*wire.Auth, *wire.Failure) {
	scheme := p.auth.scheme
	if len(scheme.unresolved) > 0 {
		return nil, wire.Failf(wire.NotConfigured, "%s", strings.Join(scheme.unresolved, ". "))
	}
	r := rendering{input: &Input{}, values: make([]value, len(p.slots))}
	for _, s := range scheme.slots {
		if s.isStatic() {
			r.values[s.index] = *s.fixed
			continue
		}
		text := variables[s.name]
		if text == "" {
			return nil, wire.Failf(wire.NotConfigured, "auth needs the variable %s; give --var %[1]s=VALUE", s.name)
		}
		r.values[s.index].plain = cards.StringValue(text)
	}
	var req wire.Request
	scheme.render(&r, &req)
	return req.Auth, r.problems.failure()
}
