package cards

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

func isNodeOfType(n *document.Node, kind string) bool {
	return strings.EqualFold(n.Field("type").String(), kind)
}

// readWebhookNode reads the card in a node's data, less what only the canvas uses.
func readWebhookNode(n *document.Node, report *document.Report) *Card {
	data := *cmp.Or(n.Field("data"), &document.Node{Kind: document.Map, At: n.At})
	data.Children = slices.DeleteFunc(slices.Clone(data.Children), func(member *document.Node) bool {
		return slices.Contains([]string{"label", "description", "type", "icon", "color"}, member.Key)
	})
	card := readCard(&data, report)
	if card.Extends != "" {
		report.Fault(card.At("extends"), "a webhook node cannot extend a card; write a card that extends this file instead")
		card.Faulty = true
	}
	for i := range card.Config.Routes {
		// The builder saves "" for a route that has no template.
		if route := &card.Config.Routes[i]; route.BodyTemplate.String() == "" {
			route.BodyTemplate = nil
		}
	}
	return card
}

type workflow struct {
	nodes, edges []*document.Node
}

// readWorkflow returns one agent's view of a HINOW workflow. Without agents, that is every card.
func readWorkflow(n *document.Node, wanted string, report *document.Report) []*Card {
	n = cmp.Or(n.Field("workflow"), n)
	w := workflow{nodes: n.Field("nodes").Items(), edges: n.Field("edges").Items()}
	if w.nodes == nil {
		report.Fault(n.At, "the workflow has no nodes; export it whole, with nodes and edges")
		return nil
	}
	agent, ok := w.chooseAgent(wanted, n.At, report)
	if !ok {
		return nil
	}
	asksApproval := slices.ContainsFunc(w.nodes, func(node *document.Node) bool {
		return strings.Contains(strings.ToLower(node.Field("type").String()), "approv")
	})
	wired := w.wiredTo(agent)
	var cards []*Card
	for _, node := range w.ofType("webhook") {
		if id := node.Field("id").String(); agent != nil && !wired[id] {
			if !slices.ContainsFunc(w.edges, func(edge *document.Node) bool { return edge.Field("source").String() == id }) {
				report.Warn(node.At, "webhook node %q is wired to no agent, so it makes no tool; add an edge from it to an agent's slot", id)
			}
			continue
		}
		card := readWebhookNode(node, report)
		card.StartVariables = w.startVariables()
		if asksApproval {
			requireApprovalOfWrites(card)
		}
		cards = append(cards, card)
	}
	applyToolsFilter(agent.Field("data").Field("config").Field("tools_filter"), cards, report)
	return cards
}

func (w workflow) ofType(kind string) []*document.Node {
	return slices.DeleteFunc(slices.Clone(w.nodes), func(node *document.Node) bool { return !isNodeOfType(node, kind) })
}

func (w workflow) chooseAgent(wanted string, at document.Position, report *document.Report) (agent *document.Node, ok bool) {
	agents := w.ofType("agent")
	if len(agents) == 0 {
		return nil, true
	}
	var chosen []*document.Node
	var names []string
	for _, agent := range agents {
		id, name := agent.Field("id").String(), agent.Field("data").Field("name").String()
		names = append(names, id+labelled(" (", name, ")"))
		if wanted == "" || wanted == id || strings.EqualFold(wanted, name) {
			chosen = append(chosen, agent)
		}
	}
	switch {
	case len(chosen) == 1:
		return chosen[0], true
	case len(chosen) == 0:
		report.Fault(at, "the workflow has no agent %q; give --agent one of %s", wanted, strings.Join(names, ", "))
	default:
		report.Fault(at, "the workflow has several agents, each with its own tools; choose with --agent one of %s", strings.Join(names, ", "))
	}
	return nil, false
}

// wiredTo returns the ids of the nodes that feed an agent: directly, or through a pipeline that ends in a slot.
func (w workflow) wiredTo(agent *document.Node) map[string]bool {
	agents := map[string]bool{}
	for _, node := range w.ofType("agent") {
		agents[node.Field("id").String()] = true
	}
	into := map[string][]*document.Node{}
	for _, edge := range w.edges {
		target := edge.Field("target").String()
		into[target] = append(into[target], edge)
	}
	wired := map[string]bool{}
	followed := map[string]bool{}
	var follow func(id string)
	follow = func(id string) {
		if followed[id] || agents[id] {
			return
		}
		wired[id] = true
		followed[id] = true
		for _, edge := range into[id] {
			follow(edge.Field("source").String())
		}
	}
	for _, edge := range into[agent.Field("id").String()] {
		source := edge.Field("source").String()
		wired[source] = true
		if strings.HasPrefix(edge.Field("targetHandle").String(), "slot") {
			follow(source)
		}
	}
	return wired
}

func (w workflow) startVariables() []string {
	var names []string
	for _, start := range w.ofType("start") {
		for _, variable := range start.Field("data").Field("variables").Items() {
			names = append(names, variable.Field("name").String())
		}
	}
	return names
}

func requireApprovalOfWrites(card *Card) {
	for i := range card.Config.Routes {
		if route := &card.Config.Routes[i]; !NewTool(card, route).ReadOnly {
			route.RequireApproval = new(true)
		}
	}
}

func applyToolsFilter(filter *document.Node, cards []*Card, report *document.Report) {
	if filter == nil || filter.Kind == document.Null {
		return
	}
	var names []string
	document.Decode(filter, &names, report)
	if len(names) == 0 {
		report.Warn(filter.At, "tools_filter is empty, so the agent has no tools; remove it to allow all")
	}
	allowed := map[string]bool{}
	known := map[string]bool{}
	for _, name := range names {
		allowed[ToolName(name)] = true
	}
	for _, card := range cards {
		card.Config.Routes = slices.DeleteFunc(card.Config.Routes, func(route Route) bool {
			plain, prefixed := ToolName(route.Name), card.ToolName(route.Name)
			known[plain] = true
			known[prefixed] = true
			return !allowed[plain] && !allowed[prefixed]
		})
	}
	for _, name := range names {
		if !known[ToolName(name)] {
			report.Warn(filter.At, "tools_filter names %q, which is no route of the agent's webhooks; correct it, unless it is another kind of tool", name)
		}
	}
}
