package cards

import (
	"cmp"
	"net/http"

	"github.com/hookcard/hookcard/cards/document"
)

// Tool is a route with its card's settings and the defaults applied. It does not change once made.
type Tool struct {
	Card  *Card
	Route *Route
	Settings

	Name    string // as the model calls it
	Method  string // "" for a route with steps
	Mode    string
	Enabled bool
	Listed  bool // false for a route that only steps and logins use

	ReadOnly, Destructive, Idempotent bool
}

// NewTool applies the defaults. It checks nothing.
func NewTool(card *Card, route *Route) *Tool {
	t := &Tool{
		Card:     card,
		Route:    route,
		Settings: settings(&route.Policy, &card.Config.Policy),
		Name:     card.ToolName(route.Name),
		Mode:     cmp.Or(route.ExecutionMode, ModeBlocking),
		Enabled:  first(true, card.Config.Enabled) && first(true, route.Enabled),
		Listed:   first(true, route.Listed) && !card.signsInWith(route),
	}
	if route.HasSteps() {
		t.inheritFromSteps()
		return t
	}
	t.Method = cmp.Or(route.Method, http.MethodGet)
	t.ReadOnly = first(t.Method == http.MethodGet && !first(false, route.Destructive), route.ReadOnly)
	t.Destructive = first(!t.ReadOnly, route.Destructive)
	t.Idempotent = first(t.ReadOnly, route.Idempotent)
	return t
}

// At returns where a field stands: on the route, else on the card, else the route itself.
func (t *Tool) At(field string) document.Position {
	if t.Route.Node.Field(field) == nil && t.Card.Config.Node.Field(field) != nil {
		return t.Card.Config.At(field)
	}
	return t.Route.At(field)
}

// Route returns the card's route that a step or a login names, or nil.
func (c *Card) Route(name string) *Route {
	wanted := slug(name)
	for i := range c.Config.Routes {
		if route := &c.Config.Routes[i]; slug(route.Name) == wanted {
			return route
		}
	}
	return nil
}

func (c *Card) signsInWith(route *Route) bool {
	return c.Config.Auth.Type == AuthLogin && slug(c.Config.Auth.Route) == slug(route.Name)
}
