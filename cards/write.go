package cards

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/hookcard/hookcard/cards/document"
)

// Marshal writes cards as YAML documents, without empty fields or those that restate a default.
func Marshal(cards ...*Card) ([]byte, error) {
	var out []byte
	for i, card := range cards {
		if i > 0 {
			out = append(out, "---\n"...)
		}
		var err error
		out, err = card.appendYAML(out)
		if err != nil {
			return nil, fmt.Errorf("writing card %q: %w", card.Name, err)
		}
	}
	return out, nil
}

// appendYAML writes one route at a time, so that a large card never needs one large tree.
func (c *Card) appendYAML(out []byte) ([]byte, error) {
	if c.Config.BaseURL == "" {
		return nil, errors.New("it has no baseUrl")
	}
	head := *c
	head.Config.Routes = nil
	omit(&head.Config.Auth.Type, AuthNone)
	omit(&head.Config.Auth.APIKeyLocation, "header")
	node := asBlock(document.Encode(&head).YAML())
	asBlock(node.Content[len(node.Content)-1]) // config
	text, err := document.MarshalYAML(node)
	if err != nil {
		return nil, err
	}
	out = append(out, text...)
	if len(c.Config.Routes) == 0 {
		return append(out, "  routes: []\n"...), nil
	}
	out = append(out, "  routes:\n"...)
	for i := range c.Config.Routes {
		text, err := document.MarshalYAML(c.Config.Routes[i].YAML())
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, '\n')
		}
		indent := "    - "
		for line := range bytes.Lines(text) {
			if len(line) > 1 {
				out = append(out, indent...)
			}
			out = append(out, line...)
			indent = "      "
		}
	}
	return out, nil
}

// YAML returns the route as Marshal writes it, for adding to a file that keeps its comments.
func (r *Route) YAML() *yaml.Node {
	route := *r
	omit(&route.Method, http.MethodGet)
	omit(&route.ExecutionMode, ModeBlocking)
	route.Parameters = slices.Clone(r.Parameters)
	route.Mocks = slices.Clone(r.Mocks)
	for i := range route.Parameters {
		p := &route.Parameters[i]
		omit(&p.Type, TypeString)
		if p.Required != nil && *p.Required == (p.DefaultValue == nil) {
			p.Required = nil
		}
	}
	for i := range route.Mocks {
		route.Mocks[i].omitDefaults()
	}
	node := asBlock(document.Encode(&route).YAML())
	for member := range slices.Chunk(node.Content, 2) {
		if slices.Contains([]string{"parameters", "mocks", "tests"}, member[0].Value) {
			asBlock(member[1]) // one a line, so that another is easy to add
		}
	}
	return node
}

// YAML returns the mock as Marshal writes it.
func (m *Mock) YAML() *yaml.Node {
	mock := *m
	mock.omitDefaults()
	return document.Encode(&mock).YAML()
}

func (m *Mock) omitDefaults() {
	omit(&m.StatusCode, http.StatusOK)
	omit(&m.ContentType, "application/json")
}

func omit[T comparable](field *T, defaultValue T) {
	if *field == defaultValue {
		*field = *new(T)
	}
}

func asBlock(node *yaml.Node) *yaml.Node {
	node.Style = 0
	return node
}
