package request

import (
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
)

// checkLookalikes finds a parameter's name in another tool's notation, which would be sent as it is written.
func (c *compiler) checkLookalikes(source string, at document.Position) {
	path, query, _ := strings.Cut(source, "?")
	for _, s := range c.plan.slots {
		if !strings.Contains(source, s.name) || hasPlaceholder(source, s.name) {
			continue
		}
		if slices.Contains(strings.Split(path, "/"), ":"+s.name) {
			s.placed = true // one typo gives one fault
			c.report.Fault(at, ":%s would be sent as it is written; write {{%[1]s}} for the parameter's value", s.name)
		} else if strings.Contains(query, "{"+s.name+"}") {
			c.report.Warn(at, "{%s} is sent as it is written; write {{%[1]s}} for the parameter's value", s.name)
		}
	}
}

// hasPlaceholder reports whether a placeholder of this name opens in a text, even a broken one.
func hasPlaceholder(source, name string) bool {
	return slices.ContainsFunc(template.Find(source), func(s template.Slot) bool { return s.Kind == template.Placeholder && s.Text == name })
}

// mentions reports whether a placeholder of this name opens anywhere in a route's templates.
func mentions(route *document.Node, name string) bool {
	var within func(n *document.Node) bool
	within = func(n *document.Node) bool {
		return n != nil && (hasPlaceholder(n.Text, name) || slices.ContainsFunc(n.Children, within))
	}
	return slices.ContainsFunc([]string{"path", "queryParams", "headers", "bodyTemplate"}, func(field string) bool { return within(route.Field(field)) })
}
