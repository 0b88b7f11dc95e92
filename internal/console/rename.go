package console

import (
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/internal/console/cardtext"
)

// carryRename widens an edit of the name of a route, a parameter or a mock to all that refers to it. Any other edit stays as it is.
// It changes root.
func carryRename(root *document.Node, edit cardtext.Edit) cardtext.Edit {
	last := len(edit.Path) - 1
	if last < 4 || edit.Path[last] != "name" || edit.Value == nil {
		return edit
	}
	list := edit.Path[last-2]
	if list != "routes" && list != "parameters" && list != "mocks" {
		return edit
	}
	name := cardtext.Find(root, edit.Path)
	if name.String() == "" || name.Text == "" { // nothing refers to a list or a mapping
		return edit
	}
	from, to := name.Text, edit.Value.Text
	*name = document.Node{Kind: document.String, Key: name.Key, Text: to}
	ownerPath := edit.Path[:last-2]
	owner := cardtext.Find(root, ownerPath)
	switch {
	case slices.ContainsFunc(owner.Field(list).Items(), func(item *document.Node) bool { return item.Field("name").String() == from }):
		return edit // the references mean its twin
	case list == "routes":
		renameRoute(owner, from, to)
	case list == "mocks":
		for _, test := range owner.Field("tests").Items() {
			if mock := test.Field("mock"); mock.String() == from {
				mock.Text = to
			}
		}
	case template.IsName(to):
		renameParameter(owner, from, to)
	}
	return cardtext.Edit{Path: ownerPath, Value: owner}
}

func renameRoute(config *document.Node, from, to string) {
	references := []*document.Node{config.Field("auth").Field("route")}
	for _, route := range config.Field("routes").Items() {
		for _, key := range []string{"dependsOn", "triggers"} {
			references = append(references, route.Field(key))
			references = append(references, route.Field(key).Items()...)
		}
		for _, step := range route.Field("steps").Items() {
			references = append(references, step.Field("call"))
		}
	}
	for _, reference := range references {
		if reference.IsScalar() && cards.ToolName(reference.Text) == cards.ToolName(from) {
			reference.Text = to
		}
	}
}

func renameParameter(route *document.Node, from, to string) {
	for _, key := range []string{"path", "queryParams", "headers", "bodyTemplate", "parameters"} {
		renamePlaceholders(route.Field(key), from, to)
	}
	if path := route.Field("path"); path.IsScalar() {
		path.Text = strings.ReplaceAll(path.Text, "/{"+from+"}", "/{"+to+"}")
	}
	paging := route.Field("paging")
	if parameter := paging.Field("parameter"); parameter.String() == from {
		parameter.Text = to
	}
	argumentSets := []*document.Node{paging.Field("largest")}
	for _, test := range route.Field("tests").Items() {
		argumentSets = append(argumentSets, test.Field("arguments"))
	}
	for _, mock := range route.Field("mocks").Items() {
		argumentSets = append(argumentSets, mock.Field("when"))
	}
	for _, arguments := range argumentSets {
		if argument := arguments.Member(from); argument != nil && arguments.Member(to) == nil {
			argument.Key = to
		}
	}
}

func renamePlaceholders(n *document.Node, from, to string) {
	if n == nil {
		return
	}
	for _, slot := range slices.Backward(template.Find(n.Text)) {
		if slot.Kind == template.Placeholder && slot.Text == from {
			n.Text = n.Text[:slot.Start] + strings.Replace(n.Text[slot.Start:], from, to, 1)
		}
	}
	for _, child := range n.Children {
		renamePlaceholders(child, from, to)
	}
}
