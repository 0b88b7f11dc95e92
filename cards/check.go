package cards

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hookcard/hookcard/cards/document"
)

const (
	maxTimeout = 300 * time.Second
	// Some clients cut what is longer.
	portableNameLength        = 49
	portableDescriptionLength = 2000
)

// check finds what is wrong with the card as a whole.
func (c *Card) check(report *document.Report) {
	before := report.Faults()
	config := &c.Config
	config.BaseURL = strings.TrimSpace(config.BaseURL)
	switch {
	case c.Node.Field("baseUrl") != nil || c.Node.Field("routes") != nil: // reported as standing outside config
	case config.BaseURL == "" && len(config.Routes) == 0:
		report.Fault(c.At("config"), "webhook_no_config: the card has neither baseUrl nor routes; add both under config")
	case config.BaseURL == "":
		report.Fault(c.At("config"), "Webhook base URL not configured; add baseUrl under config, such as https://api.example.com")
	case len(config.Routes) == 0 && !config.Faulty:
		report.Warn(c.At("config"), "the card has no routes, so it makes no tool; add one under config.routes")
	}
	if config.ToolPrefix != "" && slug(config.ToolPrefix) == "" {
		report.Warn(config.At("toolPrefix"), "toolPrefix %q leaves nothing to put before the tool names; use Latin letters or digits", config.ToolPrefix)
	}
	checkOnlyHasBase(c.Node, report)
	config.Auth.check(report)
	config.checkTimeout(config.Origin, report)
	if signing := config.Signing; signing != nil && signing.Secret == "" {
		report.Fault(config.At("signing"), "signing has no secret; add secret: ${NAME}")
	}
	c.Faulty = c.Faulty || report.Faults() > before
}

func (p *Policy) checkTimeout(origin document.Origin, report *document.Report) {
	if p.Timeout == nil {
		return
	}
	switch timeout := time.Duration(*p.Timeout); {
	case timeout > maxTimeout:
		report.Fault(origin.At("timeout"), "timeout is %v, over the limit of 300 s; write at most 300000 (milliseconds)", timeout)
	case timeout < 100*time.Millisecond:
		report.Warn(origin.At("timeout"), "timeout is in milliseconds, so this is %v; for seconds write %ds", timeout, timeout.Milliseconds())
	}
}

func (c *Card) warnOfMissingText(report *document.Report) {
	var lacking []*Route
	for i := range c.Config.Routes {
		route := &c.Config.Routes[i]
		if !route.Faulty && first(true, route.Enabled) && first(true, route.Listed) && !c.signsInWith(route) && route.Description == "" && route.WhenToUse == "" {
			lacking = append(lacking, route)
		}
	}
	if len(lacking) == 0 {
		return
	}
	which := fmt.Sprintf("route %q lacks", lacking[0].Name)
	if len(lacking) > 1 {
		which = fmt.Sprintf("route %q and %d more lack", lacking[0].Name, len(lacking)-1)
	}
	report.Warn(lacking[0].At("name"), "%s a description; add one, as the model chooses a tool by it", which)
}

// Check finds what is wrong with the route's name, settings and parameters.
// What concerns the request, the sending or the result is found where those are compiled.
func (t *Tool) Check(report *document.Report) {
	route := t.Route
	switch at := route.At("name"); {
	case route.Name == "":
		report.Fault(at, "the route has no name; add one, such as name: check_order")
	case t.Name == "":
		report.Fault(at, "name %q leaves nothing for a tool name; use Latin letters or digits", route.Name)
	case len(t.Name) > portableNameLength && t.Listed:
		report.Warn(at, "tool name %s is over %d characters, which some clients cut; shorten it", t.Name, portableNameLength)
	}
	if utf8.RuneCountInString(t.Description()) > portableDescriptionLength {
		report.Warn(route.At("description"), "the tool's description is over 2,000 characters, which some clients cut; shorten it")
	}
	route.checkTimeout(route.Origin, report)

	seen := make(map[string]*Parameter, len(route.Parameters))
	for i := range route.Parameters {
		p := &route.Parameters[i]
		if earlier := seen[p.Name]; earlier != nil && p.Name != "" {
			report.Fault(p.At("name"), "parameter %q is on line %d too; give each its own name, and use key for the name on the wire", p.Name, earlier.At("name").Line)
		}
		seen[p.Name] = p
		p.check(report)
	}
	if route.HasSteps() {
		t.checkSteps(report)
	}
	route.checkMocks(report)
	t.checkTests(report)
}

func (r *Route) checkMocks(report *document.Report) {
	for _, mock := range r.Mocks {
		if mock.When == nil {
			continue
		}
		if mock.When.Kind != document.Map {
			report.Fault(mock.When.At, "when is not a mapping; write parameter: value")
		}
		for _, condition := range mock.When.Children {
			if mock.When.Kind == document.Map && r.Parameter(condition.Key) == nil {
				report.Fault(condition.At, "when names %q, which is no parameter of this route; correct or remove it", condition.Key)
			}
		}
	}
}

// checkTests lets the test of a route with steps name a mock of one of their routes.
func (t *Tool) checkTests(report *document.Report) {
	if len(t.Route.Tests) == 0 {
		return
	}
	var names []string
	for _, route := range append(t.Card.Reaches(t.Route), t.Route) {
		for _, mock := range route.Mocks {
			names = append(names, mock.Name)
		}
	}
	for _, test := range t.Route.Tests {
		if test.Mock != "" && !slices.Contains(names, test.Mock) {
			report.Fault(test.At("mock"), "there is no mock %q; name one of this route's (%s)", test.Mock, strings.Join(names, ", "))
		}
	}
}

// Parameter returns the parameter of this name, or nil.
func (r *Route) Parameter(name string) *Parameter {
	for i := range r.Parameters {
		if r.Parameters[i].Name == name {
			return &r.Parameters[i]
		}
	}
	return nil
}

// Mock returns the mock of this name, or nil.
func (r *Route) Mock(name string) *Mock {
	for i := range r.Mocks {
		if r.Mocks[i].Name == name {
			return &r.Mocks[i]
		}
	}
	return nil
}
