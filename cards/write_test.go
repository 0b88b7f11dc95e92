package cards_test

import (
	"testing"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

func TestMarshalWritesAsAPersonWould(t *testing.T) {
	shop := &cards.Card{Name: "Shop", Config: cards.Config{
		BaseURL: "https://api.example.com/v1",
		Auth:    cards.Auth{Type: cards.AuthBearer, Token: "${SHOP_TOKEN}"},
		Policy:  cards.Policy{Timeout: new(document.Duration(90 * time.Second)), MaxRetries: new(0)},
		Routes: []cards.Route{{
			Name: "get_order", Description: "Looks up an order.\n\nOne at a time.", Method: "GET", Path: "/orders/{{id}}",
			QueryParams: document.Pairs{{Key: "tag", Value: "a"}, {Key: "v", Value: "2"}, {Key: "tag", Value: "no"}},
			Parameters: []cards.Parameter{
				{Name: "id", Type: "string", Required: new(true), Example: document.Text("007")},
				{Name: "limit", Type: "integer", In: "query", Required: new(false), Example: &document.Node{Kind: document.Number, Text: "9007199254740993"}},
			},
			Mocks: []cards.Mock{{StatusCode: 200, Body: document.Text("fine")}},
		}, {Name: "ping", Method: "POST", BodyTemplate: document.Text("")}},
	}}
	empty := &cards.Card{Config: cards.Config{BaseURL: "https://b.example.com", Auth: cards.Auth{Type: cards.AuthNone}}}
	const want = `name: Shop
config:
  baseUrl: https://api.example.com/v1
  auth: {type: bearer, token: "${SHOP_TOKEN}"}
  timeout: 90s
  maxRetries: 0
  routes:
    - name: get_order
      description: |-
        Looks up an order.

        One at a time.
      path: /orders/{{id}}
      queryParams: {tag: [a, "no"], v: "2"}
      parameters:
        - {name: id, example: "007"}
        - {name: limit, type: integer, in: query, required: false, example: 9007199254740993}
      mocks:
        - {body: fine}

    - name: ping
      method: POST
      bodyTemplate: ""
---
config:
  baseUrl: https://b.example.com
  routes: []
`
	got, err := cards.Marshal(shop, empty)
	if err != nil || string(got) != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
	}
	if shop.Config.Routes[0].Parameters[0].Type != "string" {
		t.Error("Marshal changed its argument")
	}
}
