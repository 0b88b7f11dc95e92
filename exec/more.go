package exec

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/paging"
	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

// noteMore tells of what lies beyond the one page that a call read.
func (c *Call) noteMore(ctx context.Context, reply wire.Reply, value *result.Value) {
	plan := c.tool.paging
	counted := *value
	if value.Kind == format.Text {
		// CSV and the like stay text for the model, but their rows can be counted. What cannot be read has no items.
		if content, err := c.tool.result.Decode(reply, c.request.Redactor, true); err == nil {
			counted.Content = content
		}
	}
	more := plan.Beyond(ctx, c.pageOf(reply, counted), c.bound.Argument(plan.Parameter()).String())
	value.Paged = more != nil || plan.Declared()
	showsTotal := slices.ContainsFunc(paging.TotalHeaders[:], func(name string) bool {
		return c.tool.result.ShowsHeader(name) && reply.Header[name] != nil
	})
	if more == nil || more.OnlyTotal && showsTotal {
		return
	}
	value.More = more.Extent
	arguments := c.redact(c.nextArguments(more.Next))
	switch {
	case arguments != "" && !strings.Contains(arguments, wire.Redacted):
		value.More += "; for the next page add " + arguments
	case !more.OnlyTotal && c.view.canQuery(c.tool):
		value.More += "; call_all in jq_query reads all pages"
	case !more.OnlyTotal:
		value.More += "; the list goes on, and no argument reaches the rest"
	}
}

// extentOf returns a value's More without its advice on how to go on.
func extentOf(more string) string {
	extent, _, _ := strings.Cut(more, ";")
	return extent
}

// nextArguments returns the arguments that fetch a page, as in `page: 2`, or "" if none can.
func (c *Call) nextArguments(at paging.Position) string {
	var shown []string
	if at.Arguments != nil {
		for name, value := range rawjson.Children(at.Arguments) {
			shown = append(shown, rawjson.Unquote(name)+": "+string(value))
		}
		return strings.Join(shown, ", ")
	}
	next, err := c.request.URL.Parse(at.URL)
	if err != nil {
		return ""
	}
	sent := c.request.URL.Query()
	linked := next.Query()
	var counts, lacksArgument bool
	for _, entry := range slices.Sorted(maps.Keys(linked)) {
		values := linked[entry]
		argument, isCards := c.tool.request.QueryArgument(entry)
		switch {
		case isCards || slices.Equal(values, sent[entry]):
		case argument == "" || len(values) > 1:
			lacksArgument = true
		default:
			counts = counts || entry == "page" || entry == "offset"
			shown = append(shown, argument+": "+asArgument(values[0]))
		}
	}
	// Beside a page number, an entry that no argument fills is a default that the API spells out. Otherwise it may be the cursor.
	if lacksArgument && !counts {
		return ""
	}
	return strings.Join(shown, ", ")
}

// asArgument returns a query's value as a model would write it.
func asArgument(text string) string {
	if text != "" && text[0] != '0' && strings.Trim(text, "0123456789") == "" {
		return text
	}
	return string(rawjson.Quote(text))
}
