package console

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

// outline is what the form needs of a text: its cards as they are written, and where to edit them.
type outline struct {
	Cards []cardOutline `json:"cards"`
	// Shared are the paths of the values that a YAML anchor shares, which the form cannot change.
	Shared [][]string `json:"shared"`
}

type cardOutline struct {
	Path   []string       `json:"path"`
	JSON   string         `json:"json"` // less its routes; as text, so that the page keeps order and digits
	Routes []routeOutline `json:"routes"`
	Base   string         `json:"base"` // the file that it extends
	// Foreign is set for a Fish Audio tool, whose fields are not the form's.
	Foreign bool `json:"foreign"`
}

type routeOutline struct {
	Path   []string `json:"path"`
	Line   int      `json:"line"`
	JSON   string   `json:"json"`
	Name   string   `json:"name"`
	Method string   `json:"method"`
	Off    bool     `json:"off"`
}

// cardsIn returns the cards below a node, in whatever they are wrapped.
func cardsIn(n *document.Node, path []string) (found []cardOutline) {
	config := n.Field("config")
	switch {
	case strings.HasPrefix(n.Key, "x-"): // it only holds anchors
		return nil
	case config.Field("baseUrl") != nil || config.Field("routes") != nil:
		return []cardOutline{outlineCard(n, path)}
	case n.Field("tool_type") != nil || n.Field("url") != nil && n.Field("arguments") != nil:
		return []cardOutline{{Path: path, JSON: "{}", Foreign: true, Routes: []routeOutline{outlineRoute(n, n, path)}}}
	}
	for i, child := range n.Children {
		found = append(found, cardsIn(child, pathOfChild(path, n, i))...)
	}
	return found
}

func pathOfChild(path []string, parent *document.Node, i int) []string {
	if parent.Kind == document.List {
		return append(slices.Clip(path), strconv.Itoa(i))
	}
	return append(slices.Clip(path), parent.Children[i].Key)
}

func outlineCard(n *document.Node, path []string) cardOutline {
	card := cardOutline{Path: path, Base: n.Field("extends").String()}
	routes := n.Field("config").Field("routes")
	for i, route := range routes.Items() {
		card.Routes = append(card.Routes, outlineRoute(n, route, slices.Concat(path, []string{"config", "routes", strconv.Itoa(i)})))
	}
	card.JSON = string(appendAsWritten(nil, n, routes))
	return card
}

func outlineRoute(card, n *document.Node, path []string) routeOutline {
	enabled, isBool := document.ParseBool(n.Field("enabled").String())
	method := strings.ToUpper(n.Field("method").String())
	if len(n.Field("steps").Items()) > 0 {
		method = stepsLabel
	}
	return routeOutline{
		Path: path, Line: lineIn(card, n), JSON: string(appendAsWritten(nil, n, nil)),
		Name: n.Field("name").String(), Method: method, Off: isBool && !enabled,
	}
}

// appendAsWritten appends a node as JSON, with null for the part to leave out and with an unquoted {{placeholder}} as its text.
func appendAsWritten(dst []byte, n, leftOut *document.Node) []byte {
	switch {
	case n == leftOut:
		return append(dst, "null"...)
	case n.Kind == document.Unquoted:
		return document.AppendQuoted(dst, n.Text)
	case len(n.Children) > 0:
		return n.AppendContainer(dst, func(dst []byte, child *document.Node) []byte { return appendAsWritten(dst, child, leftOut) })
	}
	return n.AppendJSON(dst)
}

// addPaths gives each fault the path of the innermost value that starts on its line, at or before its column.
// The form marks that field.
func addPaths(problems []problem, root *document.Node) {
	faults := map[int][]*problem{} // by line
	for i, p := range problems {
		if !p.Warning {
			faults[p.Line] = append(faults[p.Line], &problems[i])
		}
	}
	if len(faults) == 0 || len(root.Children) == 0 {
		return
	}
	file := root.Children[0].At.File // inherited values stand in another
	var visit func(n *document.Node, path []string)
	visit = func(n *document.Node, path []string) {
		for _, fault := range faults[n.At.Line] {
			if n.At.File == file && n.At.Column <= fault.Column {
				fault.Path = path
			}
		}
		for i, child := range n.Children {
			visit(child, pathOfChild(path, n, i))
		}
	}
	visit(root, nil)
}

// lineIn returns the line of a route in its card's file. One that is only inherited has that of the card.
func lineIn(card, route *document.Node) int {
	if route.At.File != card.At.File {
		return card.At.Line
	}
	return route.At.Line
}
