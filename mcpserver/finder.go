package mcpserver

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/search"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	searchToolsName = "search_tools"
	callToolName    = "call_tool"

	defaultMatches = 5
	maxMatches     = 50
	maxQueryBytes  = 10_000
)

// standIns is the list under Options.Search. It says nothing of the other tools, so it seldom changes.
func standIns(view *exec.View) []*exec.Tool {
	caller := &exec.Tool{
		Name:        callToolName,
		Description: "Runs a tool that search_tools found.\n\nWHEN TO USE:\nAfter search_tools, with the tool's exact name and arguments that fit its inputSchema.",
		Schema: []byte(`{"type":"object","properties":{"name":{"type":"string","description":"The tool's name"},` +
			`"arguments":{"type":"object","description":"The tool's arguments, as its inputSchema describes them","additionalProperties":true}},"required":["name"]}`),
		ReadOnly: true, Idempotent: true,
	}
	listed := []*exec.Tool{{
		Name: searchToolsName,
		Description: "Finds tools in this server's catalogue, best match first, each with its inputSchema. Run one with call_tool.\n\n" +
			"WHEN TO USE:\nBefore any task that no listed tool covers. If nothing fits, search again in other words.",
		Schema: fmt.Appendf(nil, `{"type":"object","properties":{"query":{"type":"string","description":"What you want to do, in a few words. Example: list open invoices"},`+
			`"limit":{"type":"integer","description":"How many tools to return, at most %d","default":%d}},"required":["query"]}`, maxMatches, defaultMatches),
		ReadOnly: true, Idempotent: true,
	}, caller}
	for _, tool := range view.Tools {
		caller.ReadOnly = caller.ReadOnly && tool.ReadOnly
		caller.Idempotent = caller.Idempotent && tool.Idempotent
		caller.Destructive = caller.Destructive || tool.Destructive
		if tool.Pinned || tool.Source == nil { // results tell the model to call get_result by name
			listed = append(listed, tool)
		}
	}
	return listed
}

func newIndex(view *exec.View) *search.Index {
	documents := make([]search.Document, len(view.Tools))
	for i, tool := range view.Tools {
		documents[i] = search.Document{Name: tool.Name, Description: tool.Description}
		if tool.Source == nil {
			continue
		}
		route := tool.Source.Route
		var parameters []string
		for _, parameter := range route.Parameters {
			parameters = append(parameters, parameter.Name, parameter.Description)
		}
		documents[i] = search.Document{Name: tool.Name, Description: route.Description, WhenToUse: route.WhenToUse, Parameters: strings.Join(parameters, " ")}
	}
	return search.New(documents)
}

func (s *Server) searchTools(caller *exec.Caller, arguments []byte) *mcp.CallToolResult {
	given, problems := readArguments(arguments, "query", "limit")
	query := string(plain(given["query"]))
	if strings.TrimSpace(query) == "" {
		problems = append(problems, `"query" is missing: say in a few words what you want to do`)
	} else if len(query) > maxQueryBytes {
		problems = append(problems, fmt.Sprintf(`"query" is over %d bytes: say in a few words what you want to do`, maxQueryBytes))
	}
	limit := float64(defaultMatches)
	if text := plain(given["limit"]); len(text) > 0 {
		var err error
		if limit, err = strconv.ParseFloat(string(text), 64); err != nil || limit < 1 || limit != math.Trunc(limit) {
			problems = append(problems, fmt.Sprintf(`"limit" must be a whole number from 1 to %d`, maxMatches))
		}
	}
	if problems != nil {
		return errorResult(invalidArguments(problems).Error())
	}
	l := s.listingFor(caller)
	var found []*exec.Tool
	for _, i := range l.index().Find(query, int(min(limit, maxMatches))) {
		found = append(found, l.view.Tools[i])
	}
	return toolResult(wire.Result{Text: encodeList(found)}, "")
}

// unwrapCall reads the arguments of call_tool. Those of the tool keep their bytes.
func unwrapCall(outer []byte) (name string, arguments []byte, err error) {
	given, problems := readArguments(outer, "name", "arguments")
	if name = string(plain(given["name"])); name == "" {
		problems = append(problems, `"name" is missing: give the name of a tool that search_tools found`)
	}
	if problems != nil {
		return "", nil, invalidArguments(problems)
	}
	if arguments = plain(given["arguments"]); len(arguments) == 0 {
		arguments = []byte("{}")
	}
	return name, arguments, nil
}

func readArguments(arguments []byte, accepted ...string) (given map[string]jsontext.Value, problems []string) {
	if err := json.Unmarshal(plain(arguments), &given, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, []string{"they must be one JSON object that gives no name twice"}
	}
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(given)), func(name string) bool { return slices.Contains(accepted, name) })
	if len(unknown) > 0 {
		problems = append(problems, fmt.Sprintf("unknown %.64q: the accepted names are %s", unknown[:min(len(unknown), 10)], strings.Join(accepted, ", ")))
	}
	return given, problems
}

// plain returns the text of a string, nothing for null, and any other value as it is.
// Models send numbers and objects as text, and fill unused optionals with blanks.
func plain(value jsontext.Value) []byte {
	switch value.Kind() {
	case '"':
		return unquote(value)
	case 'n':
		return nil
	}
	return value
}

func invalidArguments(problems []string) error {
	return errors.New("invalid arguments: " + strings.Join(problems, "; "))
}
