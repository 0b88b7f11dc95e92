package exec

import (
	"context"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/result"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	maxMatches     = 50
	maxSearchBytes = 10_000
)

func declareSearch() *Tool {
	return newBuiltIn(cards.Route{
		Name: SearchName,
		Parameters: []cards.Parameter{
			{Name: "query"},
			{Name: "limit", Type: cards.TypeInteger, Required: new(false)},
		},
	}, result.MaxChars, (*execution).searchTools)
}

func newSearchTool(cardNames string) *Tool {
	tool := *builtIns().search
	tool.Description = "Finds tools of " + cardNames + `. Give a few keywords for each thing that you need, all in one query ("list orders, cancel order"), which is enough for a call. Exact tool names give every detail.`
	return &tool
}

func searchInstructions(cardNames string) string {
	return "Tools for " + cardNames + ". Find them with search_tools, read with jq_query, write with call_tool."
}

func (x *execution) searchTools(_ context.Context, call *Call) (result.Value, *result.Failure) {
	query := call.bound.Argument("query").Str
	limit := call.bound.Argument("limit")
	var problem *wire.Failure
	switch {
	case strings.TrimSpace(query) == "":
		problem = wire.Failf(wire.BadArguments, "query is empty; say in a few words what you want to do")
	case len(query) > maxSearchBytes:
		problem = wire.Failf(wire.BadArguments, "query is over %d bytes; say in a few words what you want to do", maxSearchBytes)
	case limit.Float() < 0:
		problem = wire.Failf(wire.BadArguments, "limit must be from 1 to %d", maxMatches)
	default:
		return result.TextValue(call.view.catalog().Search(query, int(min(limit.Float(), maxMatches)))), nil
	}
	return result.Value{}, call.fail(problem)
}
