package request

import (
	"slices"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// sharedKey names a field of a card that all its routes use.
type sharedKey struct {
	card  *cards.Card
	field string
}

// compileShared runs compile once for a card, without any route, and returns the plan that it made.
// It returns nil if the field holds a placeholder or has a problem: each route then compiles it for itself.
func (c *compiler) compileShared(field string, compile func(*compiler)) *Plan {
	key := sharedKey{c.tool.Card, field}
	shared, known := c.env.shared[key]
	if known {
		return shared
	}
	alone := compiler{
		tool: &cards.Tool{Card: c.tool.Card, Route: new(cards.Route)}, env: c.env,
		report: new(document.Report), plan: new(Plan), slots: map[string]*slot{},
	}
	compile(&alone)
	if len(alone.slots) == 0 && len(alone.report.Problems) == 0 {
		shared = alone.plan
	}
	if c.env.shared == nil {
		c.env.shared = map[sharedKey]*Plan{}
	}
	c.env.shared[key] = shared
	return shared
}

// include adds the headers, query entries and credentials of a shared plan.
func (p *Plan) include(shared *Plan) {
	p.headers = append(p.headers, shared.headers...)
	p.target.query = append(p.target.query, shared.target.query...)
	p.secrets = appendOnce(p.secrets, shared.secrets...)
	p.doubts = append(p.doubts, shared.doubts...)
	p.unresolved = appendOnce(p.unresolved, shared.unresolved...)
}

func (c *compiler) includeBase() {
	shared := c.compileShared("baseUrl", (*compiler).compileBase)
	if shared == nil {
		c.compileBase()
		return
	}
	c.plan.include(shared)
	c.plan.target.origin = shared.target.origin
	c.plan.target.path = slices.Clone(shared.target.path) // joinPaths changes it
}

func (c *compiler) includeAuth() {
	route := c.tool.Route
	var shared *Plan
	// A login is sent without auth, and an idempotencyHeader is checked against auth's header.
	if route != c.tool.Card.LoginRoute() && route.IdempotencyHeader == "" {
		shared = c.compileShared("auth", (*compiler).compileAuth)
	}
	if shared == nil {
		c.compileAuth()
		return
	}
	c.plan.include(shared)
	c.plan.auth = shared.auth
}
