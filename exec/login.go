package exec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/auth"
)

// Login returns the login of a card of type oauth2_login, and the card's name.
// card is the name of a card or of one of its tools. It may be "" when only one card signs in.
func (r *Runner) Login(card string) (login *auth.Login, name string, err error) {
	tools := r.personalTools()
	if len(tools) == 0 {
		return nil, "", errors.New("no card signs in as a person; that takes auth of type oauth2_login, and a route without faults")
	}
	chosen := firstOfEachCard(toolsNamed(tools, card))
	switch {
	case len(chosen) == 0:
		return nil, "", fmt.Errorf("no card or tool named %q signs in as a person; these do: %s", card, listCards(tools))
	case len(chosen) > 1:
		return nil, "", fmt.Errorf("several cards sign in; after PATH, give the name of one, or of one of its tools: %s", listCards(chosen))
	}

	tool := chosen[0]
	values, failure := tool.request.Auth(r.options.Variables)
	if failure != nil {
		return nil, "", failure
	}
	login, err = tool.send.Login(values, tool.request.Destination().Hostname())
	return login, cardLabel(tool), err
}

// SharedLogins returns a warning for each card that signs in as a person, for whoever serves it over HTTP.
func (r *Runner) SharedLogins() []string {
	var warnings []string
	for _, tool := range firstOfEachCard(r.personalTools()) {
		warnings = append(warnings, fmt.Sprintf("%s signs in as a person (oauth2_login): over HTTP, every caller of its tools acts as that one person", cardLabel(tool)))
	}
	return warnings
}

func (r *Runner) personalTools() []*Tool {
	return slices.DeleteFunc(slices.Clone(r.Catalog()), func(tool *Tool) bool {
		return tool.Withheld || tool.request == nil || tool.send == nil || tool.Source.Card.Config.Auth.Type != cards.AuthOAuth2Login
	})
}

// toolsNamed returns the tool of this name, or else the tools of the cards that have it. "" names them all.
func toolsNamed(tools []*Tool, name string) []*Tool {
	if i := slices.IndexFunc(tools, func(tool *Tool) bool { return tool.Name == name }); i >= 0 {
		return tools[i : i+1]
	}
	return slices.DeleteFunc(slices.Clone(tools), func(tool *Tool) bool { return name != "" && !strings.EqualFold(cardLabel(tool), name) })
}

// firstOfEachCard relies on a card's tools standing together.
func firstOfEachCard(tools []*Tool) []*Tool {
	return slices.CompactFunc(slices.Clone(tools), func(a, b *Tool) bool { return a.Source.Card == b.Source.Card })
}

func cardLabel(tool *Tool) string {
	card := tool.Source.Card
	return cmp.Or(card.Name, card.At("config").File)
}

func listCards(tools []*Tool) string {
	var labels []string
	for _, tool := range firstOfEachCard(tools) {
		labels = append(labels, fmt.Sprintf("%q (tool %s)", cardLabel(tool), tool.Name))
	}
	return strings.Join(labels, ", ")
}
