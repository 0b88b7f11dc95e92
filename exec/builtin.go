package exec

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/result"
)

// The names of the built-in tools.
const (
	GetResultName = "get_result"
	SearchName    = "search_tools"
	CallToolName  = "call_tool"
	QueryName     = "jq_query"
)

type builtInTools struct {
	getResult, search, callTool, query *Tool
	// batchOfReads presents the list that each gives. Having no settings, it is shortened.
	batchOfReads *result.Plan
}

var (
	declareBuiltIns sync.Once
	declared        builtInTools
)

// builtIns declares the tools on first use. Every conversation pays for their words, so they are few.
func builtIns() *builtInTools {
	declareBuiltIns.Do(func() {
		declared = builtInTools{getResult: declareGetResult(), search: declareSearch(), callTool: declareCallTool(), query: declareQuery()}
		declared.batchOfReads = result.Compile(cards.NewTool(&cards.Card{}, &cards.Route{}), new(document.Report))
	})
	return &declared
}

// newBuiltIn compiles a tool that is declared as a route, so that its arguments are described and checked like any other's.
func newBuiltIn(route cards.Route, maxChars int, run runFunc) *Tool {
	route.MaxResponseChars = &maxChars
	route.ResponseFormat = "compact"
	source := cards.NewTool(&cards.Card{}, &route)
	noVariable := func(string) bool { return false }
	report := new(document.Report) // a test finds any fault
	tool := newTool(source, noVariable)
	tool.BuiltIn = true
	tool.run = run
	tool.request = compileArguments(source, &request.Environment{IsVariable: noVariable}, report)
	tool.result = result.Compile(source, report)
	return tool
}

// schemaOf returns a built-in parameter's schema from its JSON.
func schemaOf(json string) *document.Node {
	nodes, _ := document.ParseJSON("", []byte(json)) // the text is ours
	return nodes[0]
}

// nameCards lists the cards of these tools, as far as a short sentence has room.
func nameCards(tools []*Tool) string {
	const room, longestName = 130, 60
	var names []string
	for i, tool := range tools {
		card := tool.Source.Card
		if i > 0 && card == tools[i-1].Source.Card {
			continue
		}
		name := cmp.Or(card.Name, strings.TrimSuffix(filepath.Base(card.At("").File), filepath.Ext(card.At("").File)))
		name = fmt.Sprintf("%.*s", longestName, strings.Join(strings.Fields(name), " "))
		// An import numbers the cards of one API that differ in their auth.
		unnumbered := strings.TrimRight(name, " 0123456789")
		if !slices.Contains(names, name) && !slices.Contains(names, unnumbered) {
			names = append(names, name)
		}
	}
	shown := len(names)
	for shown > 1 && len(strings.Join(names[:shown], ", ")) > room {
		shown--
	}
	list := cmp.Or(strings.Join(names[:shown], ", "), "no API yet")
	if shown < len(names) {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	return list
}
