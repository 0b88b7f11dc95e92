package cards

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookcard/hookcard/cards/document"
)

// ShortestPause is the least time between two reads of a step with until, so that none floods its API.
const ShortestPause = 50 * time.Millisecond

// HasSteps reports whether the route runs other routes in place of a request of its own.
func (r *Route) HasSteps() bool { return r.Steps != nil }

// Reaches returns the routes that a route's steps run, directly or through other steps, each once.
func (c *Card) Reaches(route *Route) []*Route {
	var reached []*Route
	var visit func(from *Route)
	visit = func(from *Route) {
		for _, step := range from.Steps {
			if next := c.Route(step.Call); next != nil && !slices.Contains(reached, next) {
				reached = append(reached, next)
				visit(next)
			}
		}
	}
	visit(route)
	return reached
}

// inheritFromSteps gives a tool with steps the effects of their routes. The card's timeout, errorWhen and
// responseFormat already apply to each request, so only the route's own apply to the whole.
func (t *Tool) inheritFromSteps() {
	route := t.Route
	readOnly, destructive := true, false
	for _, reached := range t.Card.Reaches(route) {
		if reached.HasSteps() {
			t.RequireApproval = t.RequireApproval || first(false, reached.RequireApproval, t.Card.Config.RequireApproval)
			continue
		}
		step := NewTool(t.Card, reached)
		readOnly = readOnly && step.ReadOnly
		destructive = destructive || step.Destructive
		t.RequireApproval = t.RequireApproval || step.RequireApproval
	}
	t.ReadOnly = readOnly
	t.Destructive = first(destructive, route.Destructive)
	t.Idempotent = first(readOnly, route.Idempotent)
	t.Timeout = time.Duration(first(0, route.Timeout))
	t.ErrorWhen = route.ErrorWhen
	if t.ResponseFormat == "envelope" {
		t.ResponseFormat = cmp.Or(route.ResponseFormat, "auto")
	}
}

// requestFields say how one request is made, and so mean nothing beside steps.
var requestFields = []string{
	"method", "path", "queryParams", "headers", "contentType", "bodyTemplate", "allowBody", "omitUnfilled", "extraArguments", "idempotencyHeader",
	"retryOnError", "maxRetries", "retryOnStatus", "followRedirects", "responseType", "paging", "allPages", "maxPages",
}

func (t *Tool) checkSteps(report *document.Report) {
	route := t.Route
	if len(route.Steps) == 0 {
		report.Fault(route.At("steps"), "steps is empty; add one, such as {call: Get order}")
	}
	for _, field := range requestFields {
		if route.Node.Field(field).String() != "" {
			report.Fault(route.At(field), "a route with steps sends no request of its own, so it has no %s; move that to the route that a step calls", field)
		}
	}
	if route.ReadOnly != nil && *route.ReadOnly && !t.ReadOnly {
		report.Fault(route.At("readOnly"), "readOnly is true, but a step writes; remove it, or mark that step's route readOnly if it changes nothing")
	}
	if route.ReadOnly != nil && !*route.ReadOnly && t.ReadOnly {
		report.Warn(route.At("readOnly"), "a route with steps is read-only when all its steps are; put readOnly: false on the step's route that changes data")
	}
	for i := range route.Parameters {
		if p := &route.Parameters[i]; p.Secret != "" {
			report.Fault(p.At("secret"), "a credential is never handed to a step; move this parameter to the route that sends it")
		}
	}
	for i := range route.Steps {
		t.checkStep(&route.Steps[i], report)
		route.checkWith(&route.Steps[i], report)
	}
}

func (t *Tool) checkStep(step *Step, report *document.Report) {
	at := step.At("call")
	called := t.Card.Route(step.Call)
	switch {
	case step.Faulty:
	case step.Call == "":
		report.Fault(at, "the step has no call; name a route of this card")
	case called == nil:
		report.Fault(at, "the step calls %q, which is no route of this card; %s", step.Call, t.suggestRoute(step.Call))
	case called == t.Route || slices.Contains(t.Card.Reaches(called), t.Route):
		report.Fault(at, "the step calls %q, which leads back to this route; remove the circle", step.Call)
	case !first(true, called.Enabled):
		report.Fault(at, "the step calls %q, which is disabled; to keep a route for steps only, write listed: false on it", step.Call)
	case t.Card.signsInWith(called):
		report.Fault(at, "the step calls %q, which is the card's login and runs by itself; remove the step", step.Call)
	case step.Until != "" && !NewTool(t.Card, called).ReadOnly:
		report.Fault(step.At("until"), "until would repeat %q, which is a write; poll in a further step that reads", step.Call)
	case step.Every != nil && step.Until == "":
		report.Fault(step.At("every"), "every is the pause between the reads of until; add until, or remove it")
	case step.Every != nil && time.Duration(*step.Every) < ShortestPause:
		report.Warn(step.At("every"), "every is %v, but reads are at least %v apart; a number without a unit is milliseconds", time.Duration(*step.Every), ShortestPause)
	}
}

func (t *Tool) suggestRoute(unknown string) string {
	var others []string
	for i := range t.Card.Config.Routes {
		if route := &t.Card.Config.Routes[i]; route != t.Route {
			others = append(others, route.Name)
		}
	}
	if others == nil {
		return "add it under routes"
	}
	return fmt.Sprintf("did you mean %q?", document.Nearest(unknown, others)[0])
}

// checkWith finds a placeholder in a jq program, which would be sent as it stands.
func (r *Route) checkWith(step *Step, report *document.Report) {
	for i := range r.Parameters {
		if name := r.Parameters[i].Name; strings.Contains(step.With, `"{{`+name+`}}"`) {
			report.Fault(step.At("with"), "with is jq, which does not fill {{%s}}; write .%[1]s, without quotes", name)
		}
	}
}
