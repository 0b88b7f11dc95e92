package cards

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
)

// routeMerger applies the routes and the only of an extending card to each card of its base.
type routeMerger struct {
	merger
	changes   map[string]*document.Node // to routes of the base, by ToolName
	added     []*document.Node
	unmatched []*document.Node // changes that name no route of the base
	dropsAll  bool             // routes is null

	only     *document.Node // nil keeps every route
	patterns []routePattern

	baseNames []string
}

// routePattern is an item of only, spelt as tool names are.
type routePattern struct {
	node    *document.Node
	text    string
	matched bool
}

func newRouteMerger(m merger, config *document.Node, bases []mergedCard) *routeMerger {
	r := &routeMerger{merger: m, changes: map[string]*document.Node{}, dropsAll: isNull(config.Field("routes"))}
	inBase := map[string]bool{}
	for _, base := range bases {
		for _, route := range routesOf(base.node) {
			r.baseNames = append(r.baseNames, nameOf(route))
			inBase[ToolName(nameOf(route))] = true
		}
	}
	for _, route := range config.Field("routes").Items() {
		name := ToolName(nameOf(route))
		switch {
		case name != "" && inBase[name] && r.changes[name] == nil:
			r.changes[name] = route
		case !inBase[name] && hasAnyField(route, "path", "steps"):
			r.added = append(r.added, m.fields(reflect.TypeFor[Route](), nil, route))
		default:
			r.unmatched = append(r.unmatched, route)
		}
	}
	r.readPatterns(config.Field("only"))
	return r
}

func routesOf(card *document.Node) []*document.Node {
	return card.Field("config").Field("routes").Items()
}

func (r *routeMerger) readPatterns(only *document.Node) {
	if only == nil || isNull(only) {
		return
	}
	r.only = only
	if isBlank(only) {
		r.report.Fault(only.At, "only has no value; list the routes to keep, or remove the key to keep all")
	}
	for _, item := range itemsOfOnly(only) {
		r.patterns = append(r.patterns, routePattern{node: item, text: patternOf(item.Text)})
	}
}

// itemsOfOnly returns the names and patterns of an only, which may be nil. Decoding reports any item that is no scalar.
func itemsOfOnly(only *document.Node) []*document.Node {
	if only != nil && only.IsScalar() {
		return []*document.Node{only}
	}
	return slices.DeleteFunc(slices.Clone(only.Items()), func(item *document.Node) bool { return !item.IsScalar() })
}

var betweenWildcards = lazyregexp.New(`[^*?]+`)

// patternOf spells the text between the wildcards as tool names are spelt, so that "List *" matches list_orders.
func patternOf(text string) string {
	if !isWildcard(text) {
		return ToolName(text)
	}
	return betweenWildcards().ReplaceAllStringFunc(strings.TrimSpace(text), func(piece string) string {
		padded := slug("a" + piece + "a") // which keeps a gap at either end
		return padded[1 : len(padded)-1]
	})
}

func isWildcard(text string) bool { return strings.ContainsAny(text, "*?") }

func matchesPattern(pattern, name string) bool {
	matches, _ := path.Match(pattern, name) // a pattern of letters, * and ? is always valid
	return matches
}

// A reason is why a route is kept. A greater one is more deliberate.
type reason int

const (
	dropped reason = iota
	keptByWildcard
	keptByName
	keptByEntry // under routes
)

// choose returns what only makes of a route, and notes which of its items match.
func (r *routeMerger) choose(name string) reason {
	if r.only == nil {
		return keptByWildcard
	}
	result := dropped
	for i := range r.patterns {
		pattern := &r.patterns[i]
		if pattern.text == name {
			pattern.matched = true
			result = keptByName
		} else if isWildcard(pattern.text) && matchesPattern(pattern.text, name) {
			pattern.matched = true
			result = max(result, keptByWildcard)
		}
	}
	return result
}

// apply gives a merged card its routes, and returns their number. New routes join the first card.
func (r *routeMerger) apply(card *mergedCard, base *document.Node, isFirst bool) int {
	var routes []*document.Node
	if !r.dropsAll {
		routes = slices.Clone(routesOf(base))
	}
	inherited := len(routes)
	if isFirst {
		routes = append(routes, r.added...)
	}
	card.withheld = slices.Clone(card.withheld)
	names := make([]string, len(routes))
	reasons := make([]reason, len(routes))
	for i, route := range routes {
		names[i] = ToolName(nameOf(route))
		reasons[i] = r.choose(names[i])
		change := r.changes[names[i]]
		if change != nil || i >= inherited {
			reasons[i] = keptByEntry
		}
		if change == nil {
			continue
		}
		before := r.report.Faults()
		routes[i] = withoutFixedPageSize(r.fields(reflect.TypeFor[Route](), route, change), change)
		r.checkChange(route, change, card.node.Field("config"))
		if r.report.Faults() > before {
			card.withheld = append(card.withheld, names[i])
		}
	}
	if r.only != nil {
		keepNeeded(routes, names, reasons, card.node.Field("config").Field("auth"))
		card.filteredBy = append(slices.Clip(card.filteredBy), r.only.At.File)
	}
	card.withheld = append(card.withheld, r.inDoubt(names, reasons)...)

	var kept []*document.Node
	for i, route := range routes {
		if reasons[i] != dropped {
			kept = append(kept, route)
		}
	}
	card.node = withRoutes(card.node, kept)
	return len(kept)
}

// withoutFixedPageSize takes the parameters that a change makes constants out of the paging.largest that its route inherits.
func withoutFixedPageSize(route, change *document.Node) *document.Node {
	paging := route.Field("paging")
	largest := paging.Field("largest")
	if largest == nil || change.Field("paging") != nil {
		return route
	}
	open := slices.DeleteFunc(slices.Clone(largest.Children), func(argument *document.Node) bool {
		return slices.ContainsFunc(route.Field("parameters").Items(), func(parameter *document.Node) bool {
			return nameOf(parameter) == argument.Key && hasAnyField(parameter, "value", "compute")
		})
	})
	return withMember(route, paging, withMember(paging, largest, withChildren(largest, open)))
}

// keepNeeded also keeps the routes that the kept ones call as steps, and the one that signs in.
// They are not listed, so a model gets no route that only left out.
func keepNeeded(routes []*document.Node, names []string, reasons []reason, auth *document.Node) {
	if !slices.ContainsFunc(reasons, func(r reason) bool { return r != dropped }) {
		return
	}
	var needed []string
	if login := auth.Field("route"); login != nil {
		needed = append(needed, login.String())
	}
	noteSteps := func(route *document.Node) {
		for _, step := range route.Field("steps").Items() {
			needed = append(needed, step.Field("call").String())
		}
	}
	for i, route := range routes {
		if reasons[i] != dropped {
			noteSteps(route)
		}
	}
	for len(needed) > 0 {
		i := slices.Index(names, ToolName(needed[0]))
		needed = needed[1:]
		if i < 0 || reasons[i] != dropped {
			continue
		}
		reasons[i] = keptByName
		noteSteps(routes[i])
		routes[i] = unlisted(routes[i])
	}
}

func unlisted(route *document.Node) *document.Node {
	off := &document.Node{Kind: document.Bool, Key: "listed", Text: "false", At: route.At}
	if listed := route.Field("listed"); listed != nil {
		return withMember(route, listed, off)
	}
	return withChildren(route, append(slices.Clip(route.Children), off))
}

// descriptiveFields tell the model about a route, and hold nothing back from it.
var descriptiveFields = []string{"name", "description", "whenToUse", "responseDescription", "returns", "pinned", "dependsOn", "triggers", "mocks", "tests"}

// restricts reports whether a change may hold something back, as enabled: false, a constant or a transform does.
func restricts(change *document.Node) bool {
	return slices.ContainsFunc(change.Children, func(member *document.Node) bool {
		return !slices.ContainsFunc(descriptiveFields, func(field string) bool { return document.SameName(field, member.Key) })
	})
}

// inDoubt returns the routes that an unmatched restriction may have been meant for: the one that it names a second time,
// or else all that have no entry of their own, since the name may be a slip or the route may have been renamed.
func (r *routeMerger) inDoubt(names []string, reasons []reason) []string {
	var doubtful []string
	doubtedUpTo := dropped
	for _, change := range r.unmatched {
		name := ToolName(nameOf(change))
		switch {
		case r.changes[name] != nil:
			doubtful = append(doubtful, name)
		case !restricts(change):
		case r.isInOnly(name): // a name that is written twice is no slip, so it is not meant for another that only names
			doubtedUpTo = max(doubtedUpTo, keptByWildcard)
		default:
			doubtedUpTo = keptByName
		}
	}
	for i, name := range names {
		if reasons[i] != dropped && reasons[i] <= doubtedUpTo {
			doubtful = append(doubtful, name)
		}
	}
	return doubtful
}

func (r *routeMerger) isInOnly(name string) bool {
	return slices.ContainsFunc(r.patterns, func(pattern routePattern) bool { return pattern.text == name })
}

// checkChange finds the parts of a change to a route that would do nothing, or not what they seem to.
func (r *routeMerger) checkChange(base, change, config *document.Node) {
	for _, header := range change.Field("headers").Members() {
		if isNull(header) && base.Field("headers").Field(header.Key) == nil && config.Field("defaultHeaders").Field(header.Key) != nil {
			r.report.Fault(header.At, "%s is one of the card's defaultHeaders, so a route cannot remove it; write the null there", header.Key)
		}
	}
	var known []string
	for _, parameter := range base.Field("parameters").Items() {
		known = append(known, nameOf(parameter))
	}
	for _, parameter := range change.Field("parameters").Items() {
		name := nameOf(parameter)
		if name == "" || slices.Contains(known, name) {
			continue
		}
		isPlaced := hasAnyField(parameter, "in", "key") || strings.Contains(change.String()+base.String(), "{{"+name+"}}")
		if isPlaced {
			continue
		}
		at := parameter.Field("name").At
		if meant := document.Suggest(name, known); meant != "" && len(name) > 2 {
			r.report.Fault(at, "the base's route has no parameter %q; did you mean %q? To add one, say where it goes with in", name, meant)
		} else {
			r.report.Warn(at, "the base's route has no parameter %q, so it is added; if that is meant, say where it goes with in", name)
		}
	}
}

// reportUnmatched reports the names and patterns that match nothing. Call it after every card has been applied.
func (r *routeMerger) reportUnmatched() {
	for _, pattern := range r.patterns {
		if !pattern.matched {
			r.report.Fault(pattern.node.At, "only names %q, which matches no route of the base; %s", pattern.node.Text, r.advise(pattern.node.Text))
		}
	}
	for _, change := range r.unmatched {
		name := nameOf(change)
		at := document.Origin{Node: change}.At("name")
		consequence := ""
		if restricts(change) {
			consequence = ", so the routes that it may be meant for are withheld"
		}
		switch earlier := r.changes[ToolName(name)]; {
		case earlier != nil:
			r.report.Fault(at, "route %q is changed on line %d too; join the two", name, earlier.At.Line)
		case name == "":
			r.report.Fault(at, "the route has no name%s; write name: and that of the base's route", consequence)
		default:
			r.report.Fault(at, "the base has no route %q%s; %s. A new route needs a path", name, consequence, r.advise(name))
		}
	}
}

func (r *routeMerger) advise(name string) string {
	if meant := document.Suggest(name, r.baseNames); meant != "" {
		return "write " + meant + " if you mean that, or remove it if the API has dropped it"
	}
	return "write the route's name without toolPrefix, or remove it if the API has dropped it"
}
